package sandboa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/toolspec/signature"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// PythonTool makes a tool of the last top-level function in source whose name
// does not start with an underscore. Its annotations and docstring give the stub, and
// it gets its arguments as the annotated types. The source may be indented.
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
		session, err := caller.session.toolSession.Get(ctx)
		if err != nil {
			return nil, err
		}
		if prepare := session.Describe().Prepare; prepare != nil { // the source is not the code that Call runs
			if err := prepare(ctx, sandbox.Request{Code: source}); err != nil {
				return nil, err
			}
		}
		return function.Call(ctx, session.Run, arguments)
	}
	return t, t.Check()
}
