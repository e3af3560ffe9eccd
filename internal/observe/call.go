package observe

import (
	"context"
	"io"
	"unicode/utf8"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/tool"
)

// Call tells of a call's start, its question and its end, and gives it a span. The call has its
// ID and its Caller, name is what that caller knows the tool by, and do passes it through a gate.
func (s *Stream) Call(ctx context.Context, call tool.Call, name string, do func(context.Context, tool.Call) (tool.Result, error)) (result tool.Result, err error) {
	ctx, span := telemetry.StartCall(ctx, &call, name)
	if span != nil {
		defer func() { span.EndCall(ctx, &result, err) }()
	}
	if s == nil {
		return do(ctx, call)
	}
	started := event.Event{Kind: event.CallStarted, ScriptID: call.ScriptID, CallID: call.ID, Tool: name, Caller: call.Caller, Arguments: call.Arguments}
	if call.Tool != nil {
		started.Source = call.Tool.Source
	}
	s.Send(started)
	call.OnQuestion = func(reason, scope string) {
		asked := started
		asked.Kind, asked.Reason, asked.Scope = event.QuestionAsked, reason, scope
		s.Send(asked)
	}
	result, err = do(ctx, call)
	ended := started
	ended.Kind, ended.Result, ended.Err = event.CallEnded, result.Value, result.Failure
	if err != nil {
		ended.Err = err
	}
	for _, image := range result.Images {
		ended.Images = append(ended.Images, protocol.Image(image))
	}
	s.Send(ended)
	return result, err
}

// Output is a writer that passes a script's output on, and tells a stream of it in whole characters.
type Output struct {
	To     io.Writer
	Stream *Stream
	// Event is sent with each piece of output.
	Event event.Event

	partial []byte // the start of a character
}

func (o *Output) Write(text []byte) (int, error) {
	n, err := o.To.Write(text)
	pending := append(o.partial, text[:n]...)
	whole := len(pending)
	for start := whole - 1; start >= max(0, whole-utf8.UTFMax); start-- {
		if utf8.RuneStart(pending[start]) {
			if !utf8.FullRune(pending[start:]) {
				whole = start
			}
			break
		}
	}
	o.send(pending[:whole])
	o.partial = append(pending[:0], pending[whole:]...)
	return n, err
}

// Flush tells of a last character that was never completed.
func (o *Output) Flush() {
	o.send(o.partial)
	o.partial = nil
}

func (o *Output) send(text []byte) {
	if len(text) > 0 {
		e := o.Event
		e.Output = string(text)
		o.Stream.Send(e)
	}
}
