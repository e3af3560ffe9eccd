package sandboa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sandboa/sandboa/internal/toolspec/signature"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// PythonTool makes a tool of the last top-level function in source whose name
// does not start with an underscore. Its annotations and docstring give the stub.
// The source may be indented.
//
// Only scripts can call it, and each call passes the gate. It runs inside their
// sandbox, with the same files and packages, but in a Python session apart, where
// they cannot redefine it. Calls run one at a time, and what they print is dropped.
func PythonTool(source string) (*tool.Tool, error) {
	source = dedent(source)
	function, err := signature.Read(source)
	if err != nil {
		return nil, fmt.Errorf("a Python tool: %w", err)
	}
	t := &tool.Tool{Name: function.Name, Description: function.Doc, InputSchema: function.Input, OutputSchema: function.Output, Callers: tool.Sandbox}
	t.Handler = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		caller, ok := tool.CallFrom(ctx).Workspace.(sessionFiles)
		if !ok || tool.CallFrom(ctx).Caller != tool.Sandbox {
			return nil, errors.New("it runs inside a sandbox, so only a script can call it")
		}
		return callInPython(ctx, caller.session.toolSession, source, function, arguments)
	}
	return t, t.Check()
}

// callPythonTool keeps each tool's globals between calls.
const callPythonTool = `
_call = await _take()
_scope = globals().setdefault("_scopes", {}).get(_call["source"])
if _scope is None:
    _scope = {"__name__": _call["name"]}
    exec(compile(_call["source"], _call["name"], "exec"), _scope)
    _scopes[_call["source"]] = _scope
_result = _scope[_call["name"]](**_call["arguments"])
await _give(await _result if hasattr(_result, "__await__") else _result)
del _call, _result
`

func callInPython(ctx context.Context, session sandbox.Session, source string, function signature.Function, arguments json.RawMessage) (json.RawMessage, error) {
	given := make(chan json.RawMessage, 1)
	result, err := session.Run(ctx, sandbox.Request{Code: callPythonTool, Stdout: io.Discard, Stderr: io.Discard, Functions: []sandbox.Function{
		{Name: "_take", Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
			return json.Marshal(map[string]any{"source": source, "name": function.Name, "arguments": arguments})
		}},
		{Name: "_give", Signature: function.Name + " returns plain data", Params: []sandbox.Param{{Name: "result"}},
			Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
				var in struct{ Result json.RawMessage }
				err := json.Unmarshal(arguments, &in)
				select {
				case given <- in.Result:
				default:
				}
				return nil, err
			}},
	}})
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
