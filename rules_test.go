package sandboa_test

import (
	"context"
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func sourced(source, name string) *tool.Tool {
	t := tool.New(name, "Name the source.", func(context.Context, struct{}) (string, error) { return source, nil })
	t.Source = source
	return t
}

func TestHiddenTool(t *testing.T) {
	type Payroll struct{ Total int }
	payroll := tool.New("payroll", "", func(context.Context, struct{}) (Payroll, error) { return Payroll{7}, nil })
	var hiding atomic.Bool
	rule := tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
		if hiding.Load() && (t == payroll || t.Source == "web") {
			return tool.Verdict{Action: tool.Hide}, nil
		}
		return tool.Verdict{}, nil
	}}
	session := open(t, sandboa.Options{
		Tools: []*tool.Tool{payroll, sourced("web", "search"), sourced("files", "search"), sourced("files", "read")},
		Gate:  &tool.Gate{Rules: []tool.Rule{rule}},
	})
	expect(t, session, "saved = payroll\n[await saved(), await web_search(), await read()]", "=> [{'Total': 7}, 'web', 'files']")

	hiding.Store(true)
	expect(t, session, "await payroll()", "Error: NameError…")
	expect(t, session, "await saved()", "Error: PermissionError…")
	expect(t, session, "await files_search()", "=> 'files'")
	if prompt := session.Prompt(t.Context()); strings.Contains(prompt, "ayroll") || strings.Contains(prompt, "web_") || !strings.Contains(prompt, "def files_search(") {
		t.Error(prompt)
	}
	hiding.Store(false)
	expect(t, session, "await saved()", "=> {'Total': 7}")
}

func TestToolThatAsksFirst(t *testing.T) {
	erase := sourced("files", "erase")
	gate := &tool.Gate{
		Rules:   []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "erase")},
		Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.ForChat, nil },
	}
	session := open(t, sandboa.Options{Tools: []*tool.Tool{erase}, Gate: gate})
	listed := func() bool { return strings.Contains(session.Prompt(t.Context()), "def erase(") }
	expect(t, session, "await erase()", "Error: PermissionError: erase: it needs the user's approval, which Python cannot ask for; call it directly…")
	if listed() {
		t.Error("it is listed before it is allowed")
	}
	if _, err := gate.Call(t.Context(), tool.Call{Tool: erase}); err != nil || !listed() {
		t.Error("it is not listed once allowed:", err)
	}
	expect(t, session, "await erase()", "=> 'files'")
}

func TestRulesFromPython(t *testing.T) {
	rule := tool.RuleFuncs{
		Call: func(_ context.Context, call tool.Call) (tool.Verdict, error) {
			if strings.Contains(string(call.Arguments), "panic") {
				panic("bug")
			}
			return map[string]tool.Verdict{`{"x":"ask"}`: {Action: tool.Ask}, `{"x":"deny"}`: {Action: tool.Deny, Reason: "no"}}[string(call.Arguments)], nil
		},
		Result: func(_ context.Context, _ tool.Call, result json.RawMessage) (json.RawMessage, error) {
			if strings.Contains(string(result), "block") {
				return nil, &tool.RefusedError{Reason: "private"}
			}
			return result, nil
		},
	}
	gate := &tool.Gate{Rules: []tool.Rule{rule, tool.Redact(regexp.MustCompile(`\d{4}`), "****")}}
	session := open(t, sandboa.Options{Tools: []*tool.Tool{echo("f", `{"properties":{"x":true}}`)}, Gate: gate})
	expect(t, session, `
for x in "ask", "deny", "panic", "block", ["card 1234", 5678, 1.0]:
    try:
        print(await f(x))
    except PermissionError as e:
        print(e)`, `f: it needs the user's approval, which Python cannot ask for; call it directly
f: a rule declined this call (no)
f: a rule declined this call (the rule failed)
f: it ran, but a rule blocked its result (private)
{'x': ['card ****', 5678, 1.0]}
`)
	if got := session.Run(t.Context(), "await f('block')"); !strings.HasSuffix(got, "not undone: f (1 blocked).") {
		t.Error(got)
	}
}

func TestApprovalInScripts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers := []tool.Answer{tool.Once, tool.No, tool.ForChat}
		gate := &tool.Gate{
			Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "erase", "wipe")}, ApproveInScripts: true,
			Approve: func(ctx context.Context, _ tool.Call, _ string) (answer tool.Answer, err error) {
				select {
				case <-time.After(time.Hour):
					answer, answers = answers[0], answers[1:]
				case <-ctx.Done():
				}
				return answer, nil
			},
		}
		session := open(t, sandboa.Options{
			Tools: []*tool.Tool{sourced("files", "erase"), sourced("files", "wipe"), sourced("files", "read")}, Gate: gate,
			Sandbox: sandbox.Config{Limits: sandbox.Limits{Timeout: 10 * time.Second, MaxDuration: 5 * time.Second}},
		})
		if !strings.Contains(session.Prompt(t.Context()), "def erase(") {
			t.Error("a tool that a script can ask for is not listed")
		}
		expect(t, session, `
import asyncio
question = asyncio.create_task(erase())
await asyncio.sleep(60)
print(await read(), question.done())
print(await question)
try:
    await erase()
except PermissionError as e:
    print(e)
print(await asyncio.gather(erase(), erase(), erase()))`,
			"files False\nfiles\nerase: the user did not allow this call\n['files', 'files', 'files']\n")

		// Giving up on a question starts the clock again.
		expect(t, session, `
try:
    await asyncio.wait_for(wipe(), 30)
except TimeoutError:
    await asyncio.sleep(11)`, "Error: TimeoutError: the call took longer than 10 s…")
	})
}

func TestOnlyResultsEnterTheSandbox(t *testing.T) {
	type tokenKey struct{}
	whoami := tool.New("whoami", "", func(ctx context.Context, _ struct{}) (bool, error) { return ctx.Value(tokenKey{}) == "secret", nil })
	session := open(t, sandboa.Options{Tools: []*tool.Tool{whoami}})
	t.Setenv("API_TOKEN", "secret")
	got := session.Run(context.WithValue(t.Context(), tokenKey{}, "secret"), "import os\nawait whoami(), os.environ.get('API_TOKEN')")
	if got != "=> (True, None)" {
		t.Error(got)
	}
}

func TestExecutePython(t *testing.T) {
	session := open(t, sandboa.Options{Structured: true, MaxOutputChars: 400})
	executePython := session.Tool()
	if prompt := session.Prompt(t.Context()); executePython.Name != "execute_python" || strings.Contains(prompt, "run_python") {
		t.Error(executePython.Name, prompt)
	}
	for code, want := range map[string]string{
		"import sys; print('<a>'); print('b', file=sys.stderr); 1.0": `^{"stdout":"<a>\\n","stderr":"b\\n","value":"1.0","error":null}$`,
		"pass":                   `^{"stdout":"","stderr":"","value":null,"error":null}$`,
		"1 +":                    `"value":null,"error":{"type":"SyntaxError"`,
		"print('x' * 9999); 1/0": `^{"stdout":"x{99,400}\.\.\. \[\d+ chars truncated\]","stderr":"","value":null,"error":{"type":"ZeroDivisionError","message":"division by zero","traceback":"Traceback`,
	} {
		arguments, _ := json.Marshal(map[string]string{"code": code})
		got, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: executePython, Arguments: arguments})
		if err != nil || !regexp.MustCompile(want).Match(got) {
			t.Errorf("%s: %s, %v", code, got, err)
		}
	}
	view, _ := session.WithTools(executePython.WithCallers(0))
	expect(t, view, "await execute_python('1')", "Error: NameError…")
}

func TestLinksNoClient(t *testing.T) {
	for _, name := range []string{".", "./agent"} {
		packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", name).Output()
		if client := regexp.MustCompile(`openai|anthropic|modelcontextprotocol|moby|k8s\.io`).Find(packages); client != nil || err != nil {
			t.Errorf("%s links %s: %v", name, client, err)
		}
	}
}
