package sandboa

import (
	"context"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const toolName = "run_python"

// Run executes code as run_python does, and returns the text that the model
// reads: what was printed, then "=> " and the repr of the last expression. A
// failure of any kind is text too, with a line that starts with "Error:" or
// "SyntaxError:". The code may be indented or in a Markdown fence.
func (s *Session) Run(ctx context.Context, code string) string {
	printed := &cappedOutput{limit: s.maxChars}
	result, err := s.Execute(ctx, sandbox.Request{Code: cleanCode(code), Stdout: printed, Stderr: printed})
	printed.add(result.Stdout)
	printed.add(result.Stderr)
	return render(printed.part(), result, err, s.maxChars)
}

// Tool returns run_python, to hand to a model. Its result is the text of
// [Session.Run] as a JSON string. Scripts cannot call it.
func (s *Session) Tool() *tool.Tool {
	type arguments struct {
		Code string `json:"code" jsonschema:"Python source; top-level await is allowed"`
	}
	runPython := tool.New(toolName,
		"Run Python code in a sandboxed session that keeps its variables between calls. "+
			"Returns what the code printed and the value of its last expression.",
		func(ctx context.Context, in arguments) (string, error) { return s.Run(ctx, in.Code), nil })
	runPython.Callers = tool.Direct
	return runPython
}

// Result is the outcome of [Session.Execute].
type Result struct {
	sandbox.Result
	// ToolCalls lists the calls that reached a tool, in the order in which they started.
	ToolCalls []ToolCall
}

// Execute runs a request as it is, with the session's tools added to its
// functions, and neither renders nor truncates the outcome. An error means that
// ctx ended or the sandbox failed; the Result still holds what happened until then.
func (s *Session) Execute(ctx context.Context, request sandbox.Request) (result Result, err error) {
	var log callLog
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the sandbox panicked: %v", cause)
		}
		result.ToolCalls = log.calls()
	}()
	request.Functions = slices.Grow(slices.Clip(request.Functions), len(s.stubs.Stubs))
	for _, stub := range s.stubs.Stubs {
		stub.Function.Call = log.bridge(stub.Function.Name, stub.Tool)
		request.Functions = append(request.Functions, stub.Function)
	}
	result.Result, err = s.sandbox.Run(ctx, request)
	return result, err
}
