package sandboa

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/internal/toolspec/preflight"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// Result is the outcome of [Session.Execute].
type Result struct {
	sandbox.Result
	// ScriptID is the id that the script's events and tool calls carry.
	ScriptID string
	// ToolCalls lists the calls that reached a tool, in the order in which they started.
	ToolCalls []ToolCall
	// Pending lists the calls that the script waits for, if it is Suspended: see [Session.Resume].
	Pending []Pending
}

// Execute runs a request as it is, with the tools that are not hidden added to
// its functions, and neither renders nor truncates the outcome. An error means that
// ctx ended or the sandbox failed; the Result still holds what happened until then.
//
// If the code awaits a name that is not defined, or gives a tool arguments that it would
// refuse, nothing runs: the Result's Error is the first such mistake, and its Traceback lists them all.
func (s *Session) Execute(ctx context.Context, request sandbox.Request) (Result, error) {
	return s.newScript().execute(ctx, request, true)
}

// script is one piece of code on its way through a session.
type script struct {
	session *Session
	id      string
	events  *observe.Stream // nil if nobody listens
	durable *durableScript  // nil if the session is not durable

	lock       sync.Mutex
	entries    [][]loggedCall
	blockNotes []string
}

var errScriptEnded = errors.New("the script ended before the call did, so it may or may not have had its effect")

func (s *Session) newScript() *script {
	p := &script{session: s, id: ids.New("script")}
	if s.durable != nil {
		p.durable = new(durableScript)
	}
	return p
}

// execute lists the calls of a script that succeeds only if it is asked to.
func (p *script) execute(ctx context.Context, request sandbox.Request, listsCalls bool) (result Result, err error) {
	s := p.session
	ctx, span := telemetry.StartScript(ctx, s.id, p.id, request.Code)
	if span != nil {
		defer func() { span.EndScript(ctx, result.ExitCode, scriptFault(result.Error), err) }()
	}
	if len(s.listeners) > 0 {
		end := p.startEvents(ctx, &request)
		defer func() { end(&result, err) }()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the sandbox panicked: %v", cause)
		}
		result.ScriptID = p.id
		if p.durable != nil {
			result.ToolCalls, result.Pending = p.durable.calls(), p.durable.outcome.Pending
		} else if listsCalls || err != nil || result.Error != nil {
			result.ToolCalls = p.calls()
		}
	}()
	if len(s.stubs.Stubs) > 0 {
		ctx = schema.WithAllowance(ctx, sync.OnceValue(func() time.Duration { return s.sandbox.Describe().Limits.MaxDuration }))
	}
	if len(s.gate.Rules) > 0 && request.MayInstall == nil && strings.Contains(request.Code, "import") {
		request.MayInstall = s.mayInstall
	}
	if p.durable != nil {
		result.Result, err = p.runDurably(ctx, request)
		return result, err
	}
	request.Functions = p.appendFunctions(ctx, request.Functions)
	result.Result, err = s.runChecked(ctx, request, s.sandbox.Run, s.sandbox.Run)
	return result, err
}

type runner = func(context.Context, sandbox.Request) (sandbox.Result, error)

// runChecked runs a request, unless it has a call that is certain to fail. To be certain, it may ask the session about its names.
func (s *Session) runChecked(ctx context.Context, request sandbox.Request, ask, run runner) (sandbox.Result, error) {
	checked, err := preflight.Confirm(ctx, preflight.Check(ctx, &request, &s.history, s.stubs.Input), ask)
	if checked.Reset {
		s.history.Restart()
	}
	if err != nil || checked.Error != nil {
		return checked, err
	}
	s.history.Add(request.Code)
	result, err := run(ctx, request)
	if result.Reset {
		s.history.Restart()
	}
	result.Reset, result.Warnings = result.Reset || checked.Reset, append(checked.Warnings, result.Warnings...)
	return result, err
}

func (p *script) appendFunctions(ctx context.Context, functions []sandbox.Function) []sandbox.Function {
	s := p.session
	if len(s.stubs.Stubs) == 0 {
		return functions
	}
	functions = slices.Grow(slices.Clip(functions), len(s.stubs.Stubs)+1)
	for i := range s.stubs.Stubs {
		stub := &s.stubs.Stubs[i]
		if s.gate.Standing(ctx, stub.Tool) == tool.Hide && !p.durable.mayAwait(stub) {
			continue
		}
		function := stub.Function
		function.Doc = appendObserved(stub.Help, s.shapes.text(stub))
		functions = append(functions, p.connect(function, stub))
		if stub.Alias != "" {
			function.Name = stub.Alias
			functions = append(functions, p.connect(function, stub))
		}
	}
	search := s.searchFunction()
	if call := search.Call; p.durable != nil { // it may be made twice, so it needs no intent
		search.CallNumbered = func(ctx context.Context, _ uint64, arguments json.RawMessage) (json.RawMessage, error) {
			return call(ctx, arguments)
		}
	}
	return append(functions, search)
}

func (p *script) connect(function sandbox.Function, to *stub.Stub) sandbox.Function {
	if p.durable != nil {
		function.CallNumbered = p.numberedBridge(function.Name, to)
	} else {
		function.Call = p.bridge(function.Name, to)
	}
	return function
}

// startEvents tells of the script's start and of its output. The function that it returns tells of the end.
func (p *script) startEvents(ctx context.Context, request *sandbox.Request) func(*Result, error) {
	s := p.session
	p.events = observe.New(s.send, observe.LogPanic(nil))
	callID := tool.CallFrom(ctx).ID
	p.events.Send(event.Event{Kind: event.ScriptStarted, ScriptID: p.id, CallID: callID, Code: request.Code})

	var held [2]heldOutput
	var outputs [2]observe.Output
	for i, writer := range []*io.Writer{&request.Stdout, &request.Stderr} {
		if *writer == nil {
			held[i].limit = s.sandbox.Describe().Limits.MaxMemory
			*writer = &held[i]
		}
		printed := event.Event{Kind: event.OutputPrinted, ScriptID: p.id, Stream: [...]string{"stdout", "stderr"}[i]}
		outputs[i] = observe.Output{To: *writer, Stream: p.events, Event: printed}
		*writer = &outputs[i]
	}
	return func(result *Result, err error) {
		for i, text := range []*string{&result.Stdout, &result.Stderr} {
			if *text != "" { // the sandbox does not stream
				_, _ = io.WriteString(&outputs[i], *text)
			}
			outputs[i].Flush()
			*text = held[i].text.String()
		}
		ended := event.Event{Kind: event.ScriptEnded, ScriptID: p.id, CallID: callID, Value: result.Value, Err: failureOf(result, err)}
		if callID == "" { // otherwise the end of that call has them, once the rules have passed them
			ended.Images = result.Images
		}
		p.events.End(cmp.Or(err, errScriptEnded), ended)
	}
}

// failureOf returns why a script failed, or nil.
func failureOf(result *Result, err error) error {
	if err == nil && result.Error != nil {
		return result.Error
	}
	if err == nil && result.Suspended {
		return &SuspendedError{result.Pending}
	}
	return err
}

// heldOutput holds what the sandbox would have held itself, had nobody been listening, and within the same limit.
type heldOutput struct {
	text  strings.Builder
	limit int64
}

func (o *heldOutput) Write(text []byte) (int, error) {
	if o.limit > 0 && int64(o.text.Len()+len(text)) > o.limit {
		return 0, errors.New("it is over the memory limit")
	}
	return o.text.Write(text)
}
