package sandboa

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/tool"
)

// ToolCall records one call that a script made.
type ToolCall struct {
	// Tool is the tool's own name, and Function the one that it has in Python.
	Tool, Function string
	Status         CallStatus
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

	callStopped CallStatus = "" // by the gate, before the tool ran
)

// callLog carries one script's calls through the gate, and remembers them.
type callLog struct {
	gate    *tool.Gate
	lock    sync.Mutex
	entries []ToolCall
}

func (l *callLog) bridge(function string, t *tool.Tool) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	return func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		l.lock.Lock()
		entry := len(l.entries)
		l.entries = append(l.entries, ToolCall{t.Name, function, CallInterrupted})
		l.lock.Unlock()

		result, err := l.gate.Call(ctx, tool.Call{Tool: t, Arguments: arguments, Caller: tool.Sandbox})
		status, err := classify(ctx, err)

		l.lock.Lock()
		l.entries[entry].Status = status
		l.lock.Unlock()
		return result, err
	}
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
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return CallInterrupted, err
	}
	return CallFailed, err
}

func (l *callLog) calls() []ToolCall {
	l.lock.Lock()
	defer l.lock.Unlock()
	return slices.DeleteFunc(slices.Clone(l.entries), func(call ToolCall) bool { return call.Status == callStopped })
}
