package telemetry_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/internal/testing/spantest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const secret = "hunter2"

type words struct {
	Text string `json:"text"`
}

func tools() []*tool.Tool {
	return []*tool.Tool{
		tool.New("echo", "", func(_ context.Context, in words) (string, error) { return in.Text, nil }),
		tool.New("fail", "", func(_ context.Context, in words) (string, error) { return "", errors.New(in.Text) }),
		tool.New("crash", "", func(_ context.Context, in words) (string, error) { panic(in.Text) }),
		tool.New("typed_nil", "", func(context.Context, words) (string, error) { return "", (*fs.PathError)(nil) }),
		tool.New("denied", "", func(context.Context, words) (string, error) { return "", nil }),
	}
}

var rules = []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny, Reason: secret}, "denied")}

func open(t *testing.T, options sandboa.Options) *sandboa.Session {
	options.Sandbox.Workspace = t.TempDir()
	session, err := sandboa.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// turns is a model that makes one call a step, given as "name arguments", and then answers.
type turns []string

func (calls turns) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	telemetry.DescribeModel(ctx, telemetry.Model{Provider: "acme", Name: "m1"})
	response := agent.Response{Usage: agent.Usage{InputTokens: 10, CachedTokens: 1, OutputTokens: 2}}
	if step := len(request.Messages) / 2; step < len(calls) {
		name, arguments, _ := strings.Cut(calls[step], " ")
		response.Message.Calls = []agent.ToolCall{{ID: "theirs", Name: name, Arguments: arguments}}
	} else {
		response.Message.Text = secret
	}
	return response, nil
}

func run(t *testing.T, options agent.Options) error {
	options.Tools, options.Rules, options.Code = tools(), rules, new(sandboa.Options)
	a, err := agent.New(options)
	if err != nil {
		t.Fatal(err)
	}
	_, err = a.NewChat(agent.ChatOptions{Workspace: t.TempDir()}).Run(t.Context(), agent.Input{Text: secret})
	return err
}

func TestARunIsOneTreeWithNoData(t *testing.T) {
	spans := spantest.Record(t)
	model := turns{`run_python {"code": "print(await echo('hunter2')); await fail('hunter2')"}`, `echo {"text": 5}`, `hunter2 {}`}
	if err := run(t, agent.Options{Model: model, Instructions: secret}); err != nil {
		t.Fatal(err)
	}
	spans.ExpectTree(`
invoke_agent
  chat m1
  execute_tool run_python !tool_error
    run_script !ToolError
      execute_tool echo
      execute_tool fail !tool_error
  chat m1
  execute_tool echo !invalid_arguments
  chat m1
  execute_tool unknown !tool_error
  chat m1`)
	spans.Expect("invoke_agent", "gen_ai.operation.name=invoke_agent", "gen_ai.provider.name=acme", "gen_ai.usage.input_tokens=40")
	spans.Expect("chat m1", "gen_ai.request.model=m1", "gen_ai.usage.output_tokens=2", "gen_ai.usage.cache_read.input_tokens=1")
	spans.Expect("execute_tool run_python", "gen_ai.operation.name=execute_tool", "gen_ai.tool.name=run_python", "gen_ai.tool.call.id=theirs")
	spans.ExpectNo(secret)
}

func TestARunSaysWhyItFailed(t *testing.T) {
	spans := spantest.Record(t)
	if err := run(t, agent.Options{Model: turns{`denied {"text": ""}`}, MaxSteps: 1}); !errors.Is(err, agent.ErrStepLimit) {
		t.Fatal(err)
	}
	spans.ExpectTree("\ninvoke_agent !step_limit\n  chat m1\n  execute_tool denied !refused")
}

func TestFailuresHaveATypeAndNoText(t *testing.T) {
	for _, kind := range []string{"embedded", "subprocess"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "subprocess" {
				testenv.NeedsJail(t, sandbox.Config{})
			}
			spans := spantest.Record(t)
			session := open(t, sandboa.Options{Tools: tools(), Gate: &tool.Gate{Rules: rules}, Sandbox: sandbox.Config{Type: kind}})
			for _, code := range []string{"{}['hunter2']", "hunter2 = (", "raise type('hunter2', (Exception,), {})()",
				"await crash('hunter2')", "await typed_nil('')", "await denied('hunter2')"} {
				session.Run(t.Context(), code)
			}
			ctx, cancel := context.WithCancelCause(t.Context())
			cancel(errors.New(secret))
			session.Run(ctx, "1")
			spans.ExpectTree(`
run_script !KeyError
run_script !SyntaxError
run_script !_OTHER
run_script !ToolError
  execute_tool crash !tool_error
run_script !ToolError
  execute_tool typed_nil !tool_error
run_script !PermissionError
  execute_tool denied !refused
run_script !cancelled`)
			spans.ExpectNo(secret)
		})
	}
}

func TestASnippetHasASpan(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	spans := spantest.Record(t)
	if _, err := sandboa.ExecuteCode(t.Context(), "echo hunter2; exit 3", sandboa.CodeOptions{Language: "sh", RunIn: &sandbox.Config{}}); err != nil {
		t.Fatal(err)
	}
	spans.Expect("run_snippet", "error.type=exit_code", "sandboa.script.exit_code=3", "sandboa.sandbox.type=subprocess")
	spans.ExpectNo(secret)
}

func TestSpansHaveTheIDsOfEvents(t *testing.T) {
	spans := spantest.Record(t)
	session := open(t, sandboa.Options{Tools: tools()})
	result, err := session.Execute(t.Context(), sandbox.Request{Code: "await echo('')"})
	if err != nil {
		t.Fatal(err)
	}
	spans.Expect("run_script", "sandboa.session.id="+session.ID(), "sandboa.script.id="+result.ScriptID)
	spans.Expect("execute_tool echo", "gen_ai.tool.call.id="+result.ToolCalls[0].ID, "sandboa.call.caller=sandbox")
}

func TestContentIsRecordedOnRequest(t *testing.T) {
	for value, on := range map[string]bool{"True": true, "SPAN_ONLY": true, "span_and_event": true, "false": false, "NO_CONTENT": false, "EVENT_ONLY": false} {
		t.Run(value, func(t *testing.T) {
			spans := spantest.Record(t)
			t.Setenv(spantest.CaptureVariable, value)
			if err := run(t, agent.Options{Model: turns{`run_python {"code":"await echo('hunter2')"}`}}); err != nil {
				t.Fatal(err)
			}
			if !on {
				spans.ExpectNo(secret)
				return
			}
			spans.Expect("run_script", "sandboa.script.code=await echo('hunter2')")
			spans.Expect("execute_tool echo", `gen_ai.tool.call.arguments={"text":"hunter2"}`, `gen_ai.tool.call.result="hunter2"`)
			spans.Expect("chat m1", `gen_ai.input.messages=[{"role":"user","parts":[{"content":"hunter2","type":"text"}]}]`,
				`gen_ai.output.messages=[{"role":"assistant","parts":[{"arguments":{"code":"await echo('hunter2')"},`+
					`"id":"theirs","name":"run_python","type":"tool_call"}],"finish_reason":"tool_call"}]`)
		})
	}
}

func TestRecordedContentIsRedactedAndBounded(t *testing.T) {
	spans := spantest.Record(t)
	t.Setenv(spantest.CaptureVariable, "true")
	redact := tool.RuleFuncs{Result: func(_ context.Context, _ tool.Call, result json.RawMessage) (json.RawMessage, error) {
		return json.RawMessage(strings.ReplaceAll(string(result), secret, "*")), nil
	}}
	leak := tool.New("leak", "", func(context.Context, struct{}) (string, error) { return secret + strings.Repeat("€", 1e5), nil })
	open(t, sandboa.Options{Tools: []*tool.Tool{leak}, Gate: &tool.Gate{Rules: []tool.Rule{redact}}}).Run(t.Context(), "await leak()")
	spans.ExpectNo(secret)
	for _, a := range spans.Expect("execute_tool leak").Attributes() {
		if text := a.Value.AsString(); len(text) > 17<<10 || !utf8.ValidString(text) {
			t.Errorf("%s has %d bytes, or is not UTF-8", a.Key, len(text))
		}
	}
}

func untraced(ctx context.Context) {
	ctx, span := telemetry.StartScript(ctx, "session", "script", "code")
	_, err := (*observe.Stream)(nil).Call(ctx, tool.Call{ID: "id"}, "name", func(context.Context, tool.Call) (tool.Result, error) { return tool.Result{}, nil })
	span.EndScript(ctx, 0, "", err)
}

func TestNoProviderCostsNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { untraced(t.Context()) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkScriptAndCallWithNoProvider(b *testing.B) {
	b.ReportAllocs()
	ctx := b.Context()
	for b.Loop() {
		untraced(ctx)
	}
}
