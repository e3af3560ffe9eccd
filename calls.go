package sandboa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/tool"
)

// ToolCall records one call that a script made.
type ToolCall struct {
	// Tool is the tool's own name, and Function the one that it has in Python.
	Tool, Function string
	Status         CallStatus
	// ID is the call's [tool.Call.ID].
	ID string
}

// CallStatus says how a tool call ended.
type CallStatus string

const (
	// CallSucceeded means that the tool returned a result.
	CallSucceeded CallStatus = "succeeded"
	// CallFailed means that the tool returned an error or panicked.
	CallFailed CallStatus = "failed"
	// CallBlocked means that the tool ran, and a rule withheld its result.
	CallBlocked CallStatus = "blocked"
	// CallInterrupted means that the call was cancelled, and may or may not have had its effect.
	CallInterrupted CallStatus = "interrupted"
	// CallPending means that the tool has said [tool.ErrLater], and has not been given its result.
	CallPending CallStatus = durable.StatusPending

	callStopped  CallStatus = ""         // by the gate, before the tool ran
	callDeferred CallStatus = "deferred" // until the script is resumed
)

// bridge returns the function that carries a script's calls of a tool through the gate.
func (p *script) bridge(function string, of *stub.Stub) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	named := &ToolCall{Tool: of.Tool.Name, Function: function}
	return func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		value, _, raised := p.call(ctx, named, of, arguments, nil)
		return value, raised
	}
}

// call makes a call and remembers it. attempt is nil unless the session is durable.
func (p *script) call(ctx context.Context, named *ToolCall, of *stub.Stub, arguments json.RawMessage, attempt *durable.Attempt) (_ json.RawMessage, status CallStatus, raised error) {
	call := tool.Call{Tool: of.Tool, Arguments: arguments, Caller: tool.Sandbox, ScriptID: p.id, Workspace: p.session.Files()}
	if attempt != nil {
		call.ID = attempt.ID
	} else {
		call.ID = ids.New("call")
	}
	entry := p.log(loggedCall{named, call.ID, CallInterrupted})

	result, _ := p.events.Call(ctx, call, named.Function, func(ctx context.Context, call tool.Call) (result tool.Result, err error) {
		if attempt != nil {
			result, err = attempt.Do(ctx, p.session.gate, call)
		} else {
			result, err = p.session.gate.Do(ctx, call, nil)
		}
		status, raised = classify(ctx, err)
		return result, err
	})

	if status == CallSucceeded && of.Untyped {
		p.session.shapes.learn(of.Tool, arguments, result.Value)
	}
	p.lock.Lock()
	entry.status = status
	p.lock.Unlock()
	return p.resultForScript(named.Function, result), status, raised
}

// classify gives a call's status, and the error that raises the right exception in Python.
func classify(ctx context.Context, err error) (CallStatus, error) {
	if err == nil {
		return CallSucceeded, nil
	}
	// Not errors.As: a tool that wraps such an error from a call of its own has already run.
	switch err := err.(type) {
	case *tool.ArgumentError:
		return callStopped, &python.CallError{Kind: python.WrongArguments, Message: err.Problem}
	case *tool.RefusedError:
		status := callStopped
		if err.Ran {
			status = CallBlocked
		}
		return status, &python.CallError{Kind: python.Refused, Message: err.Reason}
	}
	if errors.Is(err, tool.ErrLater) {
		return callDeferred, err
	}
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return CallInterrupted, err
	}
	return CallFailed, err
}

// loggedCall is a [ToolCall] whose names are shared with the others of its function.
type loggedCall struct {
	named  *ToolCall
	id     string
	status CallStatus
}

// log keeps a call in the last block, or in a new one, so that the log is never copied as it grows.
func (p *script) log(call loggedCall) *loggedCall {
	const maxBlock = 64
	p.lock.Lock()
	defer p.lock.Unlock()
	last := len(p.entries) - 1
	if last < 0 || len(p.entries[last]) == cap(p.entries[last]) {
		last++
		p.entries = append(p.entries, make([]loggedCall, 0, min(2+8*last, maxBlock)))
	}
	p.entries[last] = append(p.entries[last], call)
	return &p.entries[last][len(p.entries[last])-1]
}

// calls returns those that reached their tools.
func (p *script) calls() (calls []ToolCall) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, block := range p.entries {
		for _, entry := range block {
			if entry.status != callStopped && entry.status != callDeferred {
				calls = append(calls, ToolCall{Tool: entry.named.Tool, Function: entry.named.Function, Status: entry.status, ID: entry.id})
			}
		}
	}
	return calls
}

// tally counts calls by function and status.
type tally struct {
	order  []string
	counts map[string]map[CallStatus]int
}

func (t *tally) add(calls []ToolCall) {
	for _, call := range calls {
		if t.counts == nil {
			t.counts = map[string]map[CallStatus]int{}
		}
		if t.counts[call.Function] == nil {
			t.order, t.counts[call.Function] = append(t.order, call.Function), map[CallStatus]int{}
		}
		t.counts[call.Function][call.Status]++
	}
}

// String returns a text such as "pay (2 succeeded, 1 interrupted), notify (1 failed)".
func (t tally) String() string {
	functions := make([]string, len(t.order))
	for i, function := range t.order {
		var counts []string
		for _, status := range []CallStatus{CallSucceeded, CallFailed, CallBlocked, CallInterrupted, CallPending} {
			if n := t.counts[function][status]; n > 0 {
				counts = append(counts, fmt.Sprint(n, " ", status))
			}
		}
		functions[i] = function + " (" + strings.Join(counts, ", ") + ")"
	}
	return strings.Join(functions, ", ")
}
