package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/rawjson"
)

// Gate is what every tool call passes: it checks who calls, validates the
// arguments, runs the handler and turns its panic into an error. The zero Gate
// is that of the model's own calls.
type Gate struct {
	// Caller is where the calls come from. Zero means Direct.
	Caller Caller
}

// ArgumentError says that a tool did not run, because its arguments are wrong.
// A handler may return one too, before it has had any effect.
type ArgumentError struct {
	Problem string
}

func (e *ArgumentError) Error() string { return "invalid arguments: " + e.Problem }

// RefusedError says that the gate did not let a call through.
type RefusedError struct {
	Reason string
}

func (e *RefusedError) Error() string { return e.Reason }

// Call runs a tool and returns its JSON result. Empty arguments are an empty object.
func (g *Gate) Call(ctx context.Context, t *Tool, arguments json.RawMessage) (result json.RawMessage, err error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	if err := g.admit(t); err != nil {
		return nil, err
	}
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	if err := t.validate(arguments); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("panic: %v", cause)
		}
	}()
	result, err = t.Handler(ctx, arguments)
	if err != nil {
		return nil, err
	}
	if len(result) == 0 {
		result = json.RawMessage("null")
	}
	return result, nil
}

func (g *Gate) admit(t *Tool) error {
	switch {
	case g.Caller == Sandbox && !t.Allows(Sandbox):
		return &RefusedError{t.Name + " cannot be called from Python; call it directly"}
	case g.Caller != Sandbox && !t.Allows(Direct):
		return &RefusedError{t.Name + " can be called only from Python"}
	}
	return nil
}

func (t *Tool) validate(arguments json.RawMessage) error {
	value, err := rawjson.Parse(arguments)
	if err != nil {
		return &ArgumentError{"not JSON: " + err.Error()}
	}
	if value.Kind() != rawjson.Object {
		return &ArgumentError{"expected a JSON object"}
	}
	if found := t.input.Validate(value); found != nil {
		return &ArgumentError{found.Error()}
	}
	return nil
}

func decodingProblem(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &ArgumentError{fmt.Sprintf("%s: %.60s does not fit %s", mismatch.Field, mismatch.Value, mismatch.Type.Kind())}
	}
	return &ArgumentError{err.Error()}
}
