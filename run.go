package sandboa

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/figures"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const (
	runPython     = "run_python"
	executePython = "execute_python"
)

// Run executes code as run_python does, and returns the text that the model
// reads: what was printed, then "=> " and the repr of the last expression. A
// failure of any kind is text too, with a line that starts with "Error:" or
// "SyntaxError:". The code may be indented or in a Markdown fence.
func (s *Session) Run(ctx context.Context, code string) string {
	printed := &cappedOutput{limit: s.maxChars}
	result, err := s.Execute(ctx, sandbox.Request{Code: cleanCode(code), Stdout: printed, Stderr: printed, DiscardJSON: true})
	printed.add(result.Stdout)
	printed.add(result.Stderr)
	return render(printed.part(), result, err, s.maxChars)
}

// Tool returns run_python, to hand to a model: its result is the text of
// [Session.Run] as a JSON string. With Options.Structured it returns
// execute_python, whose result is an object of stdout, stderr, value and error.
// Scripts can call neither.
func (s *Session) Tool() *tool.Tool {
	type arguments struct {
		Code string `json:"code" jsonschema:"Python source; top-level await is allowed"`
	}
	const summary = "Run Python code in a sandboxed session that keeps its variables between calls. "
	var t *tool.Tool
	if s.structured {
		t = tool.New(executePython, summary+"Returns its stdout, its stderr, the value of its last expression, and its error or null.",
			func(ctx context.Context, in arguments) (json.RawMessage, error) {
				return rawjson.Marshal(s.runStructured(ctx, in.Code))
			})
		t.OutputSchema = nil
	} else {
		t = tool.New(runPython, summary+"Returns what the code printed and the value of its last expression.",
			func(ctx context.Context, in arguments) (string, error) { return s.Run(ctx, in.Code), nil })
	}
	t.Callers = tool.Direct
	return t
}

// Result is the outcome of [Session.Execute].
type Result struct {
	sandbox.Result
	// ToolCalls lists the calls that reached a tool, in the order in which they started.
	ToolCalls []ToolCall

	imagesShown bool
}

// Execute runs a request as it is, with the tools that are not hidden added to
// its functions, and neither renders nor truncates the outcome. An error means that
// ctx ended or the sandbox failed; the Result still holds what happened until then.
func (s *Session) Execute(ctx context.Context, request sandbox.Request) (result Result, err error) {
	log := callLog{gate: s.gate}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the sandbox panicked: %v", cause)
		}
		result.ToolCalls = log.calls()
	}()
	request.Functions = slices.Grow(slices.Clip(request.Functions), len(s.stubs.Stubs)+1)
	for _, stub := range s.stubs.Stubs {
		if s.gate.Standing(ctx, stub.Tool) == tool.Hide {
			continue
		}
		stub.Function.Call = log.bridge(stub.Function.Name, stub.Tool)
		stub.Function.Doc = stub.Help
		request.Functions = append(request.Functions, stub.Function)
	}
	if len(s.stubs.Stubs) > 0 {
		request.Functions = append(request.Functions, s.searchFunction())
	}
	result.Result, err = s.sandbox.Run(context.WithValue(figures.WithoutTray(ctx), toolHostKey{}, &s.find(ctx).Tools), request)
	result.imagesShown = len(result.Images) > 0 && figures.Offer(ctx, result.Images)
	return result, err
}
