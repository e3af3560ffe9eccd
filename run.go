package sandboa

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/fit"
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
//
// If a durable session's script is suspended, the text names the calls that are pending. [Session.Execute] and [Session.Stored] give them as values.
func (s *Session) Run(ctx context.Context, code string) string {
	text, _ := s.newScript().runToText(ctx, code, false)
	return text
}

func (p *script) runToText(ctx context.Context, code string, showsImages bool) (string, outcome) {
	s := p.session
	printed := &fit.Capped{Limit: s.maxChars}
	o := p.runForModel(ctx, code, printed, printed, showsImages)
	return render(printed.Part(), o, s.maxChars), o
}

// outcome is what became of a script that a model sent.
type outcome struct {
	Result
	code  string
	err   error
	notes string
}

func (p *script) runForModel(ctx context.Context, code string, stdout, stderr *fit.Capped, showsImages bool) (o outcome) {
	s := p.session
	s.unheard.begin(ctx, p)
	if p.durable != nil {
		p.durable.keepForModel(stdout, stderr)
		defer p.durable.restoreForModel(stdout, stderr)
	}
	o.code = cleanCode(code)
	o.Result, o.err = p.execute(ctx, sandbox.Request{Code: o.code, Stdout: stdout, Stderr: stderr, DiscardJSON: true}, false)
	stdout.Add(o.Stdout)
	stderr.Add(o.Stderr)
	o.notes = s.renderNotes(ctx, o, s.unheard.end(ctx, p), showsImages)
	o.notes = strings.TrimSpace(o.notes + "\n" + p.notesOnBlocks())
	return o
}

// Answer does the work of a call of [Session.Tool], for a caller that can show the
// model images: pass it to [tool.Gate.Do]. The result has those that the script displayed.
// If the script is suspended, the error is a [SuspendedError], and [Session.Continue] gives the answer.
func (s *Session) Answer(ctx context.Context, call tool.Call) (tool.Result, error) {
	return s.answer(ctx, call.Arguments, true)
}

type scriptArguments struct {
	Code string `json:"code" jsonschema:"Python source; top-level await is allowed"`
}

func (s *Session) answer(ctx context.Context, arguments json.RawMessage, showsImages bool) (tool.Result, error) {
	var in scriptArguments
	if json.Unmarshal(arguments, &in) != nil {
		return tool.Result{}, &tool.ArgumentError{Problem: "code must be a string"}
	}
	return s.newScript().answer(ctx, in.Code, showsImages)
}

func (p *script) answer(ctx context.Context, code string, showsImages bool) (result tool.Result, err error) {
	var value any
	var o outcome
	if p.session.structured {
		value, o = p.runStructured(ctx, code, showsImages)
	} else {
		value, o = p.runToText(ctx, code, showsImages)
	}
	if o.Suspended {
		return result, &SuspendedError{o.Pending}
	}
	if d := p.durable; d != nil && d.resumed && o.err != nil && !d.outcome.Over {
		return result, o.err
	}
	for _, image := range o.Images {
		result.Images = append(result.Images, tool.Image(image))
	}
	result.Failure = failureOf(&o.Result, o.err)
	result.Value, err = rawjson.Marshal(value)
	return result, err
}

// Tool returns run_python, to hand to a model: its result is the text of
// [Session.Run] as a JSON string. With Options.Structured it returns
// execute_python, whose result is an object of stdout, stderr, value and error.
// Scripts can call neither.
func (s *Session) Tool() *tool.Tool {
	const summary = "Run Python code in a sandboxed session that keeps its variables between calls. "
	t := &tool.Tool{
		Name: runPython, Description: summary + "Returns what the code printed and the value of its last expression.",
		InputSchema: scriptSchema(), OutputSchema: json.RawMessage(`{"type":"string"}`), Callers: tool.Direct,
		Handler: func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			result, err := s.answer(ctx, arguments, false)
			return result.Value, err
		},
	}
	if s.structured {
		t.Name, t.OutputSchema = executePython, nil
		t.Description = summary + "Returns its stdout, its stderr, the value of its last expression, and its error or null."
	}
	return t
}

var scriptSchema = sync.OnceValue(func() json.RawMessage {
	return tool.New(runPython, "", func(context.Context, scriptArguments) (string, error) { return "", nil }).InputSchema
})
