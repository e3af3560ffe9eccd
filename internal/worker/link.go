package worker

import (
	"io"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
)

const (
	// marker is a worker's only argument.
	marker = "--sandboa-worker"
	// greeting ends whatever the binary's other init functions may print. Frames follow it.
	greeting = "\x00sandboa worker\x00"

	// outputPiece is the most output in one frame, and outputWindow the most that the host may not yet have
	// written. A writer that blocks so holds up its own script, and not the sessions that share the pipe.
	outputPiece, outputWindow = 32 << 10, 256 << 10

	// interruptTimeout is the payload of an interrupt that is due to the session's timeout.
	interruptTimeout = "timeout"

	// exitOutOfMemory is the status of a worker that has passed its memory limit.
	exitOutOfMemory = 86
)

// settings are a worker's own, which the host sends first.
type settings struct {
	// Capacity is the live memory that its sessions may hold together, and HardLimit what the whole process may. Zero is no limit.
	Capacity, HardLimit int64
}

// opening is the content of the frame that opens a session.
type opening struct {
	Workspace  string
	Mounts     []protocol.Mount `json:",omitempty"`
	PythonPath []string         `json:",omitempty"`
	Limits     protocol.Limits
	Used       protocol.Usage `json:",omitzero"`
}

// sender writes the frames of many sessions to one stream. It is safe for concurrent use.
type sender struct {
	lock    sync.Mutex
	to      io.Writer
	session uint32 // whose the last frames were
	buffer  []byte
}

// send writes a session's frames, in one piece unless one is large. The other end notices a stream that has broken.
func (s *sender) send(session uint32, frames ...protocol.Frame) {
	const large = 64 << 10
	s.lock.Lock()
	defer s.lock.Unlock()
	data := s.buffer[:0]
	if session != s.session {
		data, s.session = protocol.Frame{Kind: protocol.FrameSession, ID: session}.Append(data), session
	}
	for _, f := range frames {
		data = f.AppendHeader(data)
		if len(data)+len(f.Payload) <= large {
			data = append(data, f.Payload...)
			continue
		}
		_, _ = s.to.Write(data)
		_, _ = s.to.Write(f.Payload)
		data = data[:0]
	}
	if len(data) > 0 {
		_, _ = s.to.Write(data)
	}
	s.buffer = data
}
