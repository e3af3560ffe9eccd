package worker

import (
	"encoding/json"
	"io"
	"sync"
	"time"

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

	// closeAwaited is the id of a frame that closes a session, if the host waits for the answer.
	closeAwaited = 1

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
	// Limits is the JSON of a protocol.Limits. Sessions nearly always repeat it, so each end keeps the last.
	Limits json.RawMessage
	Used   protocol.Usage `json:",omitzero"`
}

// sender writes the frames of many sessions to one stream. It is safe for concurrent use.
type sender struct {
	lock    sync.Mutex
	to      io.Writer
	session uint32 // whose the last frames were
	buffer  []byte // holds the frames that sendSoon has put off
	soon    *time.Timer
}

// sendSoon sends a small frame with the next ones, or within a millisecond. That spares the other end from waking for it alone.
func (s *sender) sendSoon(session uint32, f protocol.Frame) {
	s.lock.Lock()
	defer s.lock.Unlock()
	first := len(s.buffer) == 0
	s.buffer = f.Append(s.addressed(session))
	switch {
	case s.soon == nil:
		s.soon = time.AfterFunc(time.Millisecond, s.flush)
	case first:
		s.soon.Reset(time.Millisecond)
	}
}

func (s *sender) flush() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.buffer) > 0 {
		_, _ = s.to.Write(s.buffer)
		s.buffer = s.buffer[:0]
	}
}

// addressed returns the buffer, ready for a session's frames.
func (s *sender) addressed(session uint32) []byte {
	if session == s.session {
		return s.buffer
	}
	s.session = session
	return protocol.Frame{Kind: protocol.FrameSession, ID: session}.Append(s.buffer)
}

// send writes a session's frames, in one piece unless one is large. The other end notices a stream that has broken.
func (s *sender) send(session uint32, frames ...protocol.Frame) {
	const large = 64 << 10
	s.lock.Lock()
	defer s.lock.Unlock()
	data := s.addressed(session)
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
	s.buffer = data[:0]
}
