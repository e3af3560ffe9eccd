package signature

import (
	"context"
	_ "embed" // call.py
	"encoding/json"
	"errors"
	"io"

	"github.com/sandboa/sandboa/internal/protocol"
)

//go:embed call.py
var callSource string

const callCode = `
if "_caller" not in globals():
    _scope = {}
    exec(_call_source, _scope)
    _caller = _scope["call"]
try:
    await _give(await _caller(_tool, _arguments))
finally:
    del _arguments
`

// resultSchema takes anything, and has each Decimal written as a string: as a number it would reach the calling script as a float.
const resultSchema = `{"format":"decimal","items":{"$ref":"#"},"additionalProperties":{"$ref":"#"}}`

// Runner runs a request in a Python session.
type Runner func(context.Context, protocol.Request) (protocol.Result, error)

// Call runs the function in a session that serves only such calls, and returns its result. What it prints is dropped.
func (f *Function) Call(ctx context.Context, run Runner, arguments json.RawMessage) (json.RawMessage, error) {
	given := make(chan json.RawMessage, 1)
	give := protocol.Function{
		Name: "_give", Signature: f.Name + " returns data", Params: []protocol.Param{{Name: "result"}}, Schema: json.RawMessage(resultSchema),
		Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			var in struct{ Result json.RawMessage }
			err := json.Unmarshal(arguments, &in)
			select {
			case given <- in.Result:
			default:
			}
			return nil, err
		},
	}
	result, err := run(ctx, protocol.Request{
		Code: callCode, Stdout: io.Discard, Stderr: io.Discard, Functions: []protocol.Function{give},
		Inputs: map[string]any{"_call_source": callSource, "_tool": f.plan, "_arguments": arguments},
	})
	switch {
	case err != nil:
		return nil, err
	case result.Error != nil:
		return nil, result.Error
	case len(given) == 0:
		return nil, errors.New("it exited without a result")
	}
	return <-given, nil
}
