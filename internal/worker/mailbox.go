package worker

import (
	"sync"
	"sync/atomic"

	"github.com/sandboa/sandboa/internal/protocol"
)

// mailbox holds a session's frames until it takes them, so that a slow session holds up no other.
type mailbox struct {
	limit    int64
	arrived  chan struct{}
	reported atomic.Uint32 // the last request whose report has arrived

	lock   sync.Mutex
	frames []protocol.Frame
	bytes  int64
}

// put reports false if the worker has sent more than an honest one could have.
func (m *mailbox) put(f protocol.Frame) bool {
	const overhead = 64
	if f.Kind == protocol.FrameDone {
		m.reported.Store(f.ID)
	}
	m.lock.Lock()
	m.frames = append(m.frames, f)
	m.bytes += int64(len(f.Payload)) + overhead
	honest := m.bytes <= m.limit
	m.lock.Unlock()
	select {
	case m.arrived <- struct{}{}:
	default:
	}
	return honest
}

// holdsReport reports whether the worker has finished a request, and only the host has yet to take its last word.
func (m *mailbox) holdsReport(request uint32) bool { return m.reported.Load() == request }

func (m *mailbox) take() []protocol.Frame {
	m.lock.Lock()
	defer m.lock.Unlock()
	frames := m.frames
	m.frames, m.bytes = nil, 0
	return frames
}
