package protocol

import (
	"encoding/binary"
	"errors"
	"io"
)

// Frame is one message between a host and a worker in another process. On the
// wire it is a kind, a 32-bit id and a 32-bit length, and then that many bytes.
type Frame struct {
	Kind    byte
	ID      uint32
	Payload []byte
}

// The kinds of frame. The Python worker has the same list, up to those for many sessions.
const (
	// From the host.
	FrameRun       = 'R'
	FrameInterrupt = 'I'
	FrameResult    = 'A'
	FrameFailure   = 'F'
	// From the worker.
	FrameReady  = 'h'
	FrameStdout = 'o'
	FrameStderr = 'e'
	FrameCall   = 'c'
	FrameCancel = 'x'
	FrameFiles  = 'w'
	FrameImage  = 'p'
	FrameValue  = 'v'
	FrameDone   = 'd'
	// FrameSave asks for a checkpoint, and FrameLoad gives one. Its bytes go in either direction as frames of FramePart, ahead of the load or the report.
	FrameSave = 'S'
	FrameLoad = 'L'
	FramePart = 'k'

	// The rest are for a worker that holds many sessions.

	// FrameSession says, in either direction, whose the next frames are.
	FrameSession = 's'
	FrameOpen    = 'O'
	FrameClose   = 'C'
	FrameClosed  = 'z'
	// FrameWritten says how many bytes of output the host has written.
	FrameWritten = 'W'
	// FrameMemory says how much memory the worker's sessions hold, and FrameWithhold how much of its capacity others need.
	FrameMemory   = 'm'
	FrameWithhold = 'M'
	// FrameJournal is a worker's use of its script's journal, and FrameJournaled the host's answer. Their ids say which use.
	FrameJournal   = 'j'
	FrameJournaled = 'J'
)

const (
	headerBytes = 9
	// MaxFrameBytes bounds the payload of a worker's frame.
	MaxFrameBytes = 64 << 20
	// firstPiece is what a reader sets aside on a header's word alone.
	firstPiece = 64 << 10
)

// ErrFrame says that a worker does not keep to the protocol.
var ErrFrame = errors.New("it sent something that the host does not understand")

// AppendHeader appends what comes before the payload.
func (f Frame) AppendHeader(data []byte) []byte {
	data = append(data, f.Kind)
	data = binary.BigEndian.AppendUint32(data, f.ID)
	return binary.BigEndian.AppendUint32(data, uint32(len(f.Payload)))
}

// Append appends the frame as it is sent.
func (f Frame) Append(data []byte) []byte { return append(f.AppendHeader(data), f.Payload...) }

// ReadWorkerFrame reads a frame from a worker, which is not trusted.
func ReadWorkerFrame(from io.Reader) (Frame, error) {
	f, size, err := readHeader(from)
	if err != nil {
		return Frame{}, err
	}
	switch f.Kind {
	case FrameReady, FrameStdout, FrameStderr, FrameCall, FrameCancel, FrameFiles, FrameImage, FrameValue, FrameDone, FrameSession, FrameClosed, FrameMemory,
		FrameJournal, FramePart:
	default:
		return Frame{}, ErrFrame
	}
	if size > MaxFrameBytes {
		return Frame{}, ErrFrame
	}
	f.Payload, err = readPayload(from, int(size))
	return f, err
}

// ReadHostFrame reads a frame from the host, which is trusted.
func ReadHostFrame(from io.Reader) (Frame, error) {
	f, size, err := readHeader(from)
	if err == nil {
		f.Payload = make([]byte, size)
		_, err = io.ReadFull(from, f.Payload)
	}
	return f, err
}

func readHeader(from io.Reader) (f Frame, size uint32, err error) {
	var header [headerBytes]byte
	_, err = io.ReadFull(from, header[:])
	return Frame{Kind: header[0], ID: binary.BigEndian.Uint32(header[1:])}, binary.BigEndian.Uint32(header[5:]), err
}

// readPayload grows its buffer as the bytes arrive, so that a false length costs little.
func readPayload(from io.Reader, size int) ([]byte, error) {
	payload := make([]byte, min(size, firstPiece))
	for filled := 0; ; {
		if _, err := io.ReadFull(from, payload[filled:]); err != nil {
			return nil, err
		}
		filled = len(payload)
		if filled == size {
			return payload, nil
		}
		larger := make([]byte, min(size, 8*filled))
		copy(larger, payload)
		payload = larger
	}
}
