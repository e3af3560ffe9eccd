package agent

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sandboa/sandboa/tool"
)

// Event is something that happens during a run. Its Kind says which fields are set.
type Event struct {
	Kind EventKind
	Text string
	// Usage is that of one model call.
	Usage Usage

	// Call numbers a run's calls from 1, and pairs the start of one with its end, since calls overlap.
	Call int
	// Tool is the name that the model knows the tool by.
	Tool   string
	Caller tool.Caller
	// Arguments are as the caller wrote them, and may not be JSON.
	Arguments json.RawMessage
	// Result and Err are what the caller got, after the rules.
	Result json.RawMessage
	Err    error
	// Images are the figures that a script drew, beside its Result.
	Images []Image
}

// EventKind says what happened. There may be more kinds in time.
type EventKind int

const (
	// TextArrived carries a piece of the model's Text.
	TextArrived EventKind = iota + 1
	// ModelReplied ends a model call, and carries its Usage.
	ModelReplied
	// CallStarted tells of a tool call, the model's or a script's, before the rules have judged it.
	CallStarted
	// CallEnded has the fields of CallStarted, and Result or Err.
	CallEnded
)

// events delivers a run's events one at a time.
type events struct {
	lock    sync.Mutex
	deliver func(Event)
	calls   atomic.Int64
}

func (e *events) send(event Event) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.deliver != nil {
		e.deliver(event)
	}
}

// end drops what comes later, from a tool that is slow to notice that it was cancelled.
func (e *events) end() {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.deliver = nil
}

func (e *events) startCall(name string, caller tool.Caller, arguments json.RawMessage, drawn *drawing) func(json.RawMessage, error) {
	event := Event{Kind: CallStarted, Call: int(e.calls.Add(1)), Tool: name, Caller: caller, Arguments: arguments}
	e.send(event)
	return func(result json.RawMessage, err error) {
		event.Kind, event.Result, event.Err = CallEnded, result, err
		if drawn != nil {
			event.Images = drawn.shownWith(result)
		}
		e.send(event)
	}
}

func (c *Chat) observe(ctx context.Context, call tool.Call) func(json.RawMessage, error) {
	s, ok := ctx.Value(c).(*step)
	if !ok {
		return nil
	}
	name := call.Tool.Name
	if i := slices.Index(s.tools, call.Tool); i >= 0 {
		name = s.names[i]
	}
	var drawn *drawing
	if call.Tool == s.code {
		drawn = ctx.Value(drawingKey{}).(*drawing)
	}
	return s.events.startCall(name, call.Caller, call.Arguments, drawn)
}
