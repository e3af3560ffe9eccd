package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sandboa/sandboa/tool"
)

// counted returns a tool that answers with its arguments, and how often it has run.
func counted(name string) (*tool.Tool, *atomic.Int32) {
	runs := new(atomic.Int32)
	return &tool.Tool{
		Name: name, InputSchema: []byte(`{"properties":{"n":{"type":"integer"}}}`),
		Handler: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			runs.Add(1)
			return arguments, nil
		},
	}, runs
}

func onCall(verdict tool.Verdict, err error) tool.Rule {
	return tool.RuleFuncs{Call: func(context.Context, tool.Call) (tool.Verdict, error) { return verdict, err }}
}

func onResult(replacement string, err error) tool.Rule {
	return tool.RuleFuncs{Result: func(context.Context, tool.Call, json.RawMessage) (json.RawMessage, error) {
		return []byte(replacement), err
	}}
}

func always(action tool.Action) tool.Rule { return tool.Glob(tool.Verdict{Action: action}, "*") }

func TestVerdicts(t *testing.T) {
	secret := errors.New("the password is hunter2")
	ask, deny := onCall(tool.Verdict{Action: tool.Ask}, nil), onCall(tool.Verdict{Action: tool.Deny, Reason: "too big"}, nil)
	const failed, blocked = "a rule declined this call (the rule failed)", "it ran, but a rule blocked its result (the rule failed)"
	for name, c := range map[string]struct {
		rules       []tool.Rule
		answer      tool.Answer
		want        string
		asked, runs int32
	}{
		"allow":                {rules: []tool.Rule{always(tool.Allow), tool.RuleFuncs{}}, want: `{"n":1}`, runs: 1},
		"hide":                 {rules: []tool.Rule{always(tool.Ask), always(tool.Hide), always(tool.Allow)}, want: "it is not available"},
		"deny":                 {rules: []tool.Rule{always(tool.Deny), always(tool.Allow)}, want: "a rule declined this call"},
		"ask, yes":             {rules: []tool.Rule{always(tool.Ask), ask}, answer: tool.Once, want: `{"n":1}`, asked: 1, runs: 1},
		"ask, no":              {rules: []tool.Rule{ask}, want: "the user did not allow this call", asked: 1},
		"a later decline wins": {rules: []tool.Rule{always(tool.Ask), ask, deny}, answer: tool.Once, want: "a rule declined this call (too big)"},
		"an earlier one too":   {rules: []tool.Rule{deny, ask}, answer: tool.Once, want: "a rule declined this call (too big)"},
		"CheckCall fails":      {rules: []tool.Rule{onCall(tool.Verdict{}, secret)}, want: failed},
		"CheckTool fails":      {rules: []tool.Rule{tool.RuleFuncs{Tool: func(context.Context, *tool.Tool) (tool.Verdict, error) { return tool.Verdict{}, secret }}}, want: failed},
		"CheckCall panics":     {rules: []tool.Rule{tool.RuleFuncs{Call: func(context.Context, tool.Call) (tool.Verdict, error) { panic(secret) }}}, want: failed},
		"a nil rule":           {rules: []tool.Rule{nil}, want: failed},
		"redact":               {rules: []tool.Rule{onResult(`{"n":"x y"}`, nil), tool.Redact(regexp.MustCompile("x"), "z")}, want: `{"n":"z y"}`, runs: 1},
		"redact to a string":   {rules: []tool.Rule{onResult(`"gone"`, nil)}, want: `"gone"`, runs: 1},
		"redact to nothing":    {rules: []tool.Rule{onResult(``, nil)}, want: blocked, runs: 1},
		"CheckResult fails":    {rules: []tool.Rule{onResult(`{}`, secret)}, want: blocked, runs: 1},
		"block":                {rules: []tool.Rule{onResult(``, &tool.RefusedError{Reason: "private"})}, want: "it ran, but a rule blocked its result (private)", runs: 1},
	} {
		pay, runs := counted("pay")
		var asked int32
		var observed string
		gate := &tool.Gate{
			Rules:   c.rules,
			Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { asked++; return c.answer, nil },
			Observe: func(context.Context, tool.Call) func(json.RawMessage, error) {
				return func(result json.RawMessage, err error) { observed = outcome(result, err) }
			},
		}
		result, err := gate.Call(t.Context(), tool.Call{Tool: pay, Arguments: []byte(`{"n":1}`)})
		if got := outcome(result, err); got != c.want || observed != got || asked != c.asked || runs.Load() != c.runs {
			t.Errorf("%s: got %q, observed %q, asked %d times, ran %d times", name, got, observed, asked, runs.Load())
		}
		if refused, ok := errors.AsType[*tool.RefusedError](err); err != nil && (!ok || refused.Ran != (c.runs > 0)) {
			t.Errorf("%s: %#v", name, err)
		}
	}
}

func outcome(result json.RawMessage, err error) string {
	if err != nil {
		return string(result) + err.Error()
	}
	return string(result)
}

func TestOrderOfTheGate(t *testing.T) {
	var order []string
	noting := func(name string) tool.Rule {
		return tool.RuleFuncs{
			Tool: func(context.Context, *tool.Tool) (tool.Verdict, error) {
				order = append(order, "tool "+name)
				return tool.Verdict{Action: tool.Ask}, nil
			},
			Call: func(context.Context, tool.Call) (tool.Verdict, error) {
				order = append(order, "call "+name)
				return tool.Verdict{}, nil
			},
			Result: func(_ context.Context, _ tool.Call, result json.RawMessage) (json.RawMessage, error) {
				order = append(order, "result "+name)
				return result, nil
			},
		}
	}
	gate := &tool.Gate{Rules: []tool.Rule{noting("a"), noting("b")}, Approve: func(context.Context, tool.Call, string) (tool.Answer, error) {
		order = append(order, "ask")
		return tool.Once, nil
	}}
	pay, _ := counted("pay")
	for _, arguments := range []string{`{"n":"one"}`, `{"n":1}`} {
		_, err := gate.Call(t.Context(), tool.Call{Tool: pay, Arguments: []byte(arguments)})
		order = append(order, fmt.Sprint(err != nil))
	}
	if want := "tool a, tool b, true, tool a, tool b, call a, call b, ask, result a, result b, false"; strings.Join(order, ", ") != want {
		t.Error(order)
	}
}

func TestAllowances(t *testing.T) {
	large := tool.RuleFuncs{Call: func(_ context.Context, call tool.Call) (tool.Verdict, error) {
		if len(call.Arguments) > len(`{"n":9}`) {
			return tool.Verdict{Action: tool.Ask, Reason: "large"}, nil
		}
		return tool.Verdict{}, nil
	}}
	var questions []string
	gate := &tool.Gate{Rules: []tool.Rule{always(tool.Ask), large}, Approve: func(_ context.Context, call tool.Call, reason string) (tool.Answer, error) {
		questions = append(questions, call.Tool.Source+call.Tool.Name+" "+reason)
		return tool.ForChat, nil
	}}
	pay, runs := counted("pay")
	namesake, _ := counted("pay")
	namesake.Source = "other/"
	for _, call := range []tool.Call{{Tool: pay, Arguments: []byte(`{"n":1}`)}, {Tool: pay, Arguments: []byte(`{"n":1000}`)}, {Tool: namesake}} {
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { _, _ = gate.Call(t.Context(), call) })
		}
		calls.Wait()
	}
	if !slices.Equal(questions, []string{"pay ", "pay large", "other/pay "}) || runs.Load() != 16 || gate.Standing(t.Context(), pay) != tool.Allow {
		t.Errorf("asked %q, ran %d times", questions, runs.Load())
	}
}

func TestNobodyAnswers(t *testing.T) {
	for name, approve := range map[string]tool.Approver{
		"nobody": nil,
		"error":  func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.Once, errors.New("gone") },
		"panic":  func(context.Context, tool.Call, string) (tool.Answer, error) { panic("gone") },
	} {
		pay, runs := counted("pay")
		_, err := (&tool.Gate{Rules: []tool.Rule{always(tool.Ask)}, Approve: approve}).Call(t.Context(), tool.Call{Tool: pay})
		if _, refused := errors.AsType[*tool.RefusedError](err); !refused || runs.Load() > 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRedact(t *testing.T) {
	gate := &tool.Gate{Rules: []tool.Rule{tool.Redact(regexp.MustCompile(`sk-\w+`), `<"$1">`)}}
	leak := &tool.Tool{Name: "leak", Handler: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		if string(arguments) == "{}" {
			return nil, errors.New("bad key sk-1")
		}
		return arguments, nil
	}}
	for arguments, want := range map[string]string{
		`{"sk-0" : ["a\\", "\u0073k-1 \"x\""], "id":9007199254740993, "f":1.0}`: `{"sk-0" : ["a\\", "<\"$1\"> \"x\""], "id":9007199254740993, "f":1.0}`,
		`{}`: `bad key <"$1">`,
	} {
		if got := outcome(gate.Call(t.Context(), tool.Call{Tool: leak, Arguments: []byte(arguments)})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	read := &tool.Tool{Source: "my-files", Name: "read-file"}
	for pattern, want := range map[string]bool{
		"read-file": true, "read_file": true, "read_*": true, "*": true, "*e": true, "r*d*f?le": true, "my-files/*": true,
		"*/read_*": true, "my_files_read_file": true,
		"": false, "read": false, "Read_*": false, "read_file?": false, "other/*": false, "my-files/write": false, "*files*": false,
	} {
		if read.Matches(pattern) != want {
			t.Errorf("%q: want %v", pattern, want)
		}
	}
}
