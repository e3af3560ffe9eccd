package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

type modelFunc func(context.Context, agent.Request) (agent.Response, error)

func (f modelFunc) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	return f(ctx, request)
}

// puppet makes the calls that the user writes, one to a line as "name arguments"
// or as ">>> code", and answers with their results.
type puppet struct{ requests []agent.Request }

func (p *puppet) Generate(_ context.Context, request agent.Request) (agent.Response, error) {
	p.requests = append(p.requests, request)
	response := agent.Response{Usage: agent.Usage{InputTokens: 10, CachedTokens: 1, OutputTokens: 2}}
	var results []string
	for _, message := range slices.Backward(request.Messages) {
		if message.Role != agent.RoleTool {
			break
		}
		results = slices.Insert(results, 0, strings.SplitN(message.Text, "\n", 2)[0])
	}
	if response.Message.Text = strings.Join(results, " | "); len(results) > 0 {
		return response, nil
	}
	for line := range strings.SplitSeq(request.Messages[len(request.Messages)-1].Text, "\n") {
		name, arguments, _ := strings.Cut(line, " ")
		if name == ">>>" {
			encoded, _ := json.Marshal(map[string]string{"code": arguments})
			name, arguments = request.Tools[0].Name, string(encoded)
		}
		response.Message.Calls = append(response.Message.Calls, agent.ToolCall{Name: name, Arguments: arguments})
	}
	return response, nil
}

func (p *puppet) offered(step int) string {
	var names []string
	for _, definition := range p.requests[step].Tools {
		names = append(names, definition.Name)
	}
	return strings.Join(names, " ")
}

func newAgent(t *testing.T, options agent.Options) *agent.Agent {
	t.Helper()
	if options.Model == nil {
		options.Model = new(puppet)
	}
	a, err := agent.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func newChat(t *testing.T, options agent.Options) *agent.Chat {
	t.Helper()
	return newAgent(t, options).NewChat(agent.ChatOptions{Workspace: t.TempDir()})
}

func say(t *testing.T, chat *agent.Chat, text, want string) {
	t.Helper()
	result, err := chat.Run(t.Context(), agent.Input{Text: text})
	if start, open := strings.CutSuffix(want, "…"); err != nil || result.Text != want && !(open && strings.HasPrefix(result.Text, start)) {
		t.Errorf("%s\n got %q, %v\nwant %q", text, result.Text, err, want)
	}
}

func constant(source, name string, callers tool.Caller) *tool.Tool {
	t := tool.New(name, "Say its name.", func(context.Context, struct {
		N int `json:"n,omitempty" jsonschema:"a number to ignore"`
	}) (string, error) {
		return source + name, nil
	})
	t.Source, t.Callers = source, callers
	return t
}

func TestCallers(t *testing.T) {
	model := new(puppet)
	chat := newChat(t, agent.Options{
		Model: model, Instructions: "Be brief.", Code: &sandboa.Options{},
		Tools: []*tool.Tool{constant("", "both", 0), constant("", "inside", tool.Sandbox), constant("", "outside", tool.Direct)},
	})
	say(t, chat, "both\noutside\ninside\n>>> await both() + await inside()", "both | outside | Error: it can be called only from Python | => 'bothinside'")
	say(t, chat, ">>> outside", "Error: NameError…")
	say(t, chat, ">>> run_python", "Error: NameError…")
	system := model.requests[0].System
	if model.offered(0) != "run_python both outside" || !strings.HasPrefix(system, "Be brief.\n\n## Python\n") ||
		strings.Contains(system, "def outside") || strings.Count(system, "a number to ignore") != 1 {
		t.Error(model.offered(0), system)
	}
}

func TestWithoutCode(t *testing.T) {
	model := new(puppet)
	bare := &tool.Tool{Name: "bare", Handler: func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		return fmt.Appendf(nil, `{"id":9007199254740993,"off":%t}`, agent.SessionFrom(ctx) == nil), nil
	}}
	say(t, newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{bare}}), "bare", `{"id":9007199254740993,"off":true}`)
	if r := model.requests[0]; r.System != "" || len(r.Tools) != 1 || string(r.Tools[0].InputSchema) != `{"type":"object","properties":{}}` {
		t.Errorf("%+v", r)
	}
}

func TestNamesThatProvidersAccept(t *testing.T) {
	model, long := new(puppet), strings.Repeat("x", 70)
	chat := newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{
		constant("a", "find", 0), constant("b", "find", 0), constant("", "get.it", 0), constant("", "get_it", 0), constant("", long+"1", 0), constant("", long+"2", 0),
	}})
	say(t, chat, "b_find\nget_it_2\nget_it", "bfind | get.it | get_it")
	if want := "a_find b_find get_it_2 get_it " + long[:64] + " " + long[:62] + "_2"; model.offered(0) != want {
		t.Error(model.offered(0))
	}
}

func TestRulesApplyAfreshToEachModelCall(t *testing.T) {
	var unlocked atomic.Bool
	unlock := tool.New("unlock", "", func(context.Context, struct{}) (bool, error) { return unlocked.Swap(true), nil })
	model := new(puppet)
	chat := newChat(t, agent.Options{
		Model: model, Code: &sandboa.Options{}, Tools: []*tool.Tool{unlock, constant("", "vault", 0)},
		Rules: []tool.Rule{tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
			if t.Name == "vault" && !unlocked.Load() {
				return tool.Verdict{Action: tool.Hide}, nil
			}
			return tool.Verdict{}, nil
		}}},
	})
	// Python has the tools of the model call that it runs in.
	say(t, chat, "vault\n>>> await unlock()\n>>> await vault()",
		`Error: there is no tool named "vault"; the tools are: run_python, unlock | => False | Error: NameError…`)
	if model.offered(0) != "run_python unlock" || strings.Contains(model.requests[0].System, "vault") ||
		model.offered(1) != "run_python unlock vault" || !strings.Contains(model.requests[1].System, "def vault") {
		t.Error(model.offered(0), "then", model.offered(1))
	}
}

func TestToolsThatComeAndGo(t *testing.T) {
	model, lists := new(puppet), [][]*tool.Tool{{constant("a", "first", 0)}, {constant("a", "second", tool.Sandbox)}}
	chat := newChat(t, agent.Options{Model: model, Code: &sandboa.Options{MaxStubChars: 100}, MoreTools: func(context.Context) ([]*tool.Tool, error) {
		return lists[min(len(model.requests), 1)], nil
	}})
	say(t, chat, ">>> await first()", "=> 'afirst'")
	say(t, chat, `search_tools {"query": "second"}`, "async def second(…")
	if model.offered(0) != "run_python first" || model.offered(1) != "run_python search_tools" {
		t.Error(model.offered(0), "then", model.offered(1))
	}
}

func TestAllowancesBelongToTheChat(t *testing.T) {
	erase, asked := constant("", "erase", 0), 0
	a := newAgent(t, agent.Options{
		Code: &sandboa.Options{}, Tools: []*tool.Tool{erase}, Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "erase")},
		Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { asked++; return tool.ForChat, nil },
	})
	first := a.NewChat(agent.ChatOptions{})
	say(t, first, ">>> await erase()", "Error: PermissionError: erase: it needs the user's approval, which Python cannot ask for; call it directly")
	say(t, first, "erase", "erase")
	say(t, first, "erase\n>>> await erase()", "erase | => 'erase'")

	second := a.NewChat(agent.ChatOptions{Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.No, nil }})
	say(t, second, "erase\n>>> await erase()", "Error: the user did not allow this call | Error: PermissionError…")
	second.Allow(erase)
	say(t, second, ">>> await erase()", "=> 'erase'")
	if asked != 1 || len(first.History()) != 4+4+5 {
		t.Errorf("asked %d times; history %v", asked, first.History())
	}
}

func TestParallelCalls(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	meet := tool.New("meet", "", func(_ context.Context, in struct{ N int }) (int, error) {
		arrived.Done()
		arrived.Wait()
		return in.N, nil
	})
	chat := newChat(t, agent.Options{Code: &sandboa.Options{}, Tools: []*tool.Tool{meet}})
	say(t, chat, "meet {\"N\":1}\n>>> x = [await meet(2)]\n>>> x.append(4)\n>>> x\nmeet {\"N\":3}", "1 | (no output) | (no output) | => [2, 4] | 3")
	history := chat.History()
	for i, call := range history[1].Calls {
		if call.ID == "" || history[2+i].CallID != call.ID || i > 0 && call.ID == history[1].Calls[0].ID {
			t.Errorf("call %d: %+v", i, history)
		}
	}
}

func TestFaultsGoBackToTheModel(t *testing.T) {
	crash := tool.New("crash", "", func(context.Context, struct{}) (int, error) { panic("oops") })
	tools := []*tool.Tool{constant("", "f", 0), crash}
	chat := newChat(t, agent.Options{Tools: tools})
	say(t, chat, `f {"n": `, "Error: invalid arguments: not JSON…")
	say(t, chat, `f {"n": "one"}`, "Error: invalid arguments: n: …")
	say(t, chat, "f [1]\ncrash", "Error: invalid arguments: expected a JSON object | Error: panic: oops")
	if history := chat.History(); !history[2].Failed {
		t.Errorf("%+v", history[2])
	}

	cutOff := modelFunc(func(ctx context.Context, request agent.Request) (agent.Response, error) {
		response, err := new(puppet).Generate(ctx, request)
		response.Truncated = true
		return response, err
	})
	say(t, newChat(t, agent.Options{Model: cutOff, Tools: tools}), "f {}\nf", "f | Error: your reply reached its length limit…")
}

func TestEventsAndUsage(t *testing.T) {
	chat := newChat(t, agent.Options{Code: &sandboa.Options{}, Tools: []*tool.Tool{constant("", "f", 0)}})
	var events []string
	result, err := chat.Run(t.Context(), agent.Input{Text: ">>> await f(1)", OnEvent: func(e agent.Event) {
		switch e.Kind {
		case agent.TextArrived:
			events = append(events, e.Text)
		case agent.ModelReplied:
			events = append(events, fmt.Sprint(e.Usage))
		case agent.CallStarted, agent.CallEnded:
			events = append(events, fmt.Sprintf("%d %s %t %s %s", e.Call, e.Tool, e.Caller == tool.Sandbox, e.Arguments, e.Result))
		}
	}})
	want := []string{
		"{10 1 2}", `1 run_python false {"code":"await f(1)"} `, `2 f true {"n":1} `, `2 f true {"n":1} "f"`,
		`1 run_python false {"code":"await f(1)"} "=> 'f'"`, "=> 'f'", "{10 1 2}",
	}
	if err != nil || !slices.Equal(events, want) || result.Steps != 2 || result.Usage != (agent.Usage{InputTokens: 20, CachedTokens: 2, OutputTokens: 4}) {
		t.Errorf("%q, %+v, %v", events, result, err)
	}
}

func TestRunGoesOnAfterALimit(t *testing.T) {
	full := true
	model := modelFunc(func(ctx context.Context, request agent.Request) (agent.Response, error) {
		if full && len(request.Messages) > 1 {
			return agent.Response{}, agent.ErrContextFull
		}
		return new(puppet).Generate(ctx, request)
	})
	chat := newChat(t, agent.Options{Model: model, MaxSteps: 1, Tools: []*tool.Tool{constant("", "f", 0)}})
	if result, err := chat.Run(t.Context(), agent.Input{Text: "f"}); !errors.Is(err, agent.ErrStepLimit) || result.Steps != 1 {
		t.Error(result, err)
	}
	if _, err := chat.Run(t.Context(), agent.Input{}); !errors.Is(err, agent.ErrContextFull) || len(chat.History()) != 3 {
		t.Error(err, chat.History())
	}
	full = false
	say(t, chat, "", "f")
	if _, err := chat.Run(t.Context(), agent.Input{Text: " "}); err == nil {
		t.Error("an empty message was sent")
	}
}

func TestVariablesEndWithTheRunAndFilesDoNot(t *testing.T) {
	peek := tool.New("peek", "", func(ctx context.Context, _ struct{}) (string, error) {
		return agent.SessionFrom(ctx).Run(ctx, "open('note').read()"), nil
	})
	a := newAgent(t, agent.Options{Code: &sandboa.Options{}, Tools: []*tool.Tool{peek}})
	chat, other := a.NewChat(agent.ChatOptions{Workspace: t.TempDir()}), a.NewChat(agent.ChatOptions{Workspace: t.TempDir()})
	say(t, chat, ">>> x = open('note', 'w').write('kept')\n>>> x", "(no output) | => 4")
	say(t, chat, "peek\n>>> x", "=> 'kept' | Error: NameError…")
	say(t, chat, ">>> await peek()", `=> 'Error: the script was stopped: a host function cannot run code…`)
	say(t, other, "peek", "Error: FileNotFoundError…")
}

func TestExecutePython(t *testing.T) {
	chat := newChat(t, agent.Options{Code: &sandboa.Options{Structured: true}})
	say(t, chat, `execute_python {"code": "print(1); 2"}`, `{"stdout":"1\n","stderr":"","value":"2","error":null}`)
}

type countedSession struct{ sandbox.Session }

var opened, closed atomic.Int32

func (s countedSession) Close() error {
	closed.Add(1)
	return s.Session.Close()
}

func init() {
	sandbox.Register("counted", func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		opened.Add(1)
		config.Type = "embedded"
		inner, err := sandbox.Open(ctx, config)
		return countedSession{inner}, err
	})
}

func TestSandboxIsClosedHoweverTheRunEnds(t *testing.T) {
	failure := errors.New("failure")
	for name, c := range map[string]struct {
		model agent.Model
		text  string
		event func(agent.Event)
		want  any
	}{
		"answer":       {text: ">>> 1"},
		"error":        {model: modelFunc(func(context.Context, agent.Request) (agent.Response, error) { return agent.Response{}, failure }), want: "failure"},
		"cancellation": {text: ">>> await stop(); [0 for _ in iter(int, 1) if 0]", want: "context canceled"},
		"panic":        {model: modelFunc(func(context.Context, agent.Request) (agent.Response, error) { panic("bug") }), want: "bug"},
		"panic in OnEvent": {text: ">>> 1", want: "bug", event: func(e agent.Event) {
			if e.Kind == agent.CallStarted {
				panic("bug")
			}
		}},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		stop := tool.New("stop", "", func(context.Context, struct{}) (any, error) { cancel(); return nil, nil })
		chat := newChat(t, agent.Options{Model: c.model, Tools: []*tool.Tool{stop}, Code: &sandboa.Options{Sandbox: sandbox.Config{Type: "counted"}}})
		opened.Store(0)
		closed.Store(0)
		got := func() (outcome any) {
			defer func() {
				if cause := recover(); cause != nil {
					outcome = cause
				}
			}()
			if _, err := chat.Run(ctx, agent.Input{Text: c.text + " #", OnEvent: c.event}); err != nil {
				return err.Error()
			}
			return nil
		}()
		if got != c.want || opened.Load() != 1 || closed.Load() != 1 {
			t.Errorf("%s: %v; opened %d, closed %d", name, got, opened.Load(), closed.Load())
		}
		if c.model == nil {
			if history := chat.History(); history[2].CallID != history[1].Calls[0].ID {
				t.Errorf("%s: a call has no answer: %+v", name, history)
			}
			say(t, chat, ">>> 2", "=> 2")
		}
		cancel()
	}
}

func TestSuppliedSessionIsLeftOpen(t *testing.T) {
	session, err := sandboa.New(t.Context(), sandboa.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	session.Run(t.Context(), "x = 'own '")
	chat := newAgent(t, agent.Options{
		Code: &sandboa.Options{}, Tools: []*tool.Tool{constant("", "f", 0), constant("", "g", 0)},
		Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, "g")},
	}).NewChat(agent.ChatOptions{})
	result, err := chat.Run(t.Context(), agent.Input{Text: ">>> x += await f(); await g()", Session: session})
	if got := session.Run(t.Context(), "x"); got != "=> 'own f'" || err != nil || !strings.HasPrefix(result.Text, "Error: PermissionError") {
		t.Error(got, result, err)
	}
}

func TestBadOptions(t *testing.T) {
	f := constant("", "f", 0)
	for want, options := range map[string]agent.Options{
		"MaxResultChars": {MaxResultChars: -1},
		"MaxSteps":       {Model: new(puppet), MaxSteps: -1},
		"two tools":      {Model: new(puppet), Tools: []*tool.Tool{f, f}},
		"nil":            {Model: new(puppet), Tools: []*tool.Tool{nil}},
		"not in its Cod": {Model: new(puppet), Code: &sandboa.Options{Tools: []*tool.Tool{f}}},
	} {
		if _, err := agent.New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
