// Package observe delivers events to a listener, and tells it of the tool calls that pass a gate.
package observe

import (
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa/event"
)

// Stream delivers events one at a time, numbers the calls, and keeps a listener's
// panic from whatever sent the event. It is safe for concurrent use. A nil Stream drops every event.
type Stream struct {
	onPanic func(cause any)

	lock     sync.Mutex
	listener func(event.Event) // nil once the stream has ended
	open     map[string]event.Event
	calls    int
}

// New returns a stream, which is nil if the listener is. onPanic is called on the listener's stack.
func New(listener func(event.Event), onPanic func(cause any)) *Stream {
	if listener == nil {
		return nil
	}
	return &Stream{listener: listener, onPanic: onPanic, open: map[string]event.Event{}}
}

// LogPanic returns an onPanic that logs, and lets the work go on. A nil logger is the default one.
func LogPanic(logger *slog.Logger) func(any) {
	return func(cause any) {
		to := logger
		if to == nil {
			to = slog.Default()
		}
		to.Error("sandboa: the event listener panicked", "panic", cause, "stack", string(debug.Stack()))
	}
}

// Send delivers an event.
func (s *Stream) Send(e event.Event) {
	if s == nil {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.send(e)
}

func (s *Stream) send(e event.Event) {
	if s.listener == nil {
		return
	}
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	switch e.Kind {
	case event.CallStarted:
		s.calls++
		e.Call = s.calls
		s.open[e.CallID] = e
	case event.QuestionAsked:
		e.Call = s.open[e.CallID].Call
	case event.CallEnded:
		e.Call = s.open[e.CallID].Call
		delete(s.open, e.CallID)
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.onPanic(cause)
		}
	}()
	s.listener(e)
}

// End ends the calls that are still open with an error, sends the last events,
// and drops what comes later, as from a tool that is slow to notice that it was cancelled.
func (s *Stream) End(interrupted error, last ...event.Event) {
	if s == nil {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, e := range slices.SortedFunc(maps.Values(s.open), func(a, b event.Event) int { return a.Call - b.Call }) {
		e.Kind, e.Time, e.Err = event.CallEnded, time.Time{}, interrupted
		s.send(e)
	}
	for _, e := range last {
		s.send(e)
	}
	s.listener = nil
}
