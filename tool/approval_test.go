package tool_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/sandboa/sandboa/tool"
)

// askedAbout makes the calls, answers every question for the chat, and returns the questions.
func askedAbout(t *testing.T, rules []tool.Rule, calls ...string) (questions []string) {
	refund, _ := counted("refund")
	gate := &tool.Gate{Rules: rules, Approve: func(_ context.Context, call tool.Call, reason string) (tool.Answer, error) {
		questions = append(questions, string(call.Arguments)+" | "+reason+" | "+call.Scope)
		return tool.ForChat, nil
	}}
	for _, arguments := range calls {
		if _, err := gate.Call(t.Context(), tool.Call{Tool: refund, Arguments: []byte(arguments)}); err != nil {
			t.Fatal(err)
		}
	}
	return questions
}

func TestAnApprovalCoversOnlyTheSameArguments(t *testing.T) {
	got := askedAbout(t, []tool.Rule{onCall(tool.Verdict{Action: tool.Ask, Reason: "large"}, nil)},
		`{"n":101,"to":["a"]}`, `{ "to": [ "a" ], "n": 101 }`, `{"n":9999900,"to":["a"]}`, `{"n":1,"n":2}`, `{"n":2,"n":1}`)
	const rest = " | large | calls with these same arguments"
	want := []string{`{"n":101,"to":["a"]}` + rest, `{"n":9999900,"to":["a"]}` + rest, `{"n":1,"n":2}` + rest, `{"n":2,"n":1}` + rest}
	if !slices.Equal(got, want) {
		t.Errorf("asked %q", got)
	}
}

func TestAWiderScopeIsShown(t *testing.T) {
	byBand := tool.RuleFuncs{Call: func(_ context.Context, call tool.Call) (tool.Verdict, error) {
		var in struct{ N int }
		err := json.Unmarshal(call.Arguments, &in)
		return tool.Verdict{Action: tool.Ask, Scope: map[bool]string{true: "refunds under 100"}[in.N < 100]}, err
	}}
	got := askedAbout(t, []tool.Rule{byBand}, `{"n":1}`, `{"n":2}`, `{"n":500}`)
	want := []string{`{"n":1} | allowing it for the chat covers refunds under 100 | refunds under 100`, `{"n":500} |  | calls with these same arguments`}
	if !slices.Equal(got, want) {
		t.Errorf("asked %q", got)
	}
}

func TestAQuestionGivesEveryReasonThatItSettles(t *testing.T) {
	got := askedAbout(t, []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask, Reason: "money"}, "*"), onCall(tool.Verdict{Action: tool.Ask, Reason: "large"}, nil)}, `{}`)
	if want := "{} | large; money | calls with these same arguments, and every call of this tool that no other rule asks about"; len(got) != 1 || got[0] != want {
		t.Errorf("asked %q", got)
	}
}

func TestAllowLiftsOnlyADefault(t *testing.T) {
	for _, c := range []struct {
		fallback tool.Action
		rules    []tool.Rule
		want     tool.Action
	}{
		{tool.Ask, nil, tool.Ask},
		{tool.Ask, []tool.Rule{tool.RuleFuncs{}}, tool.Ask},
		{tool.Ask, []tool.Rule{always(tool.Allow)}, tool.Allow},
		{tool.Hide, []tool.Rule{always(tool.Permit)}, tool.Allow},
		{tool.Hide, []tool.Rule{always(tool.Ask)}, tool.Hide},
		{tool.Ask, []tool.Rule{always(tool.Permit), always(tool.Ask)}, tool.Ask},
		{tool.Ask, []tool.Rule{always(tool.Deny), always(tool.Permit)}, tool.Deny},
		{tool.Allow, []tool.Rule{always(tool.Permit), always(tool.Hide)}, tool.Hide},
	} {
		wipe, _ := counted("wipe")
		wipe.Default.Action = c.fallback
		if got := (&tool.Gate{Rules: c.rules}).Standing(t.Context(), wipe.WithCallers(tool.Direct)); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestASandboxOnlyToolAsksInTheScript(t *testing.T) {
	wipe, runs := counted("wipe")
	gate := &tool.Gate{Rules: []tool.Rule{always(tool.Ask)}, Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.Once, nil }}
	if _, err := gate.Call(t.Context(), tool.Call{Tool: wipe.WithCallers(tool.Sandbox), Caller: tool.Sandbox}); err != nil || runs.Load() != 1 {
		t.Errorf("got %v after %d runs", err, runs.Load())
	}
}

func TestClaudeCodeSpellingMatches(t *testing.T) {
	write := &tool.Tool{Source: "my.files", Name: "write-file"}
	for pattern, want := range map[string]bool{
		"mcp__my_files__write-file": true, "mcp__my_files": true, "mcp__my_files__*": true, "mcp__my_files__write*": true, "mcp__*": true, "mcp__*__write_file": true,
		"mcp__my": false, "mcp__other": false, "mcp__other__write_file": false, "mcp__my_files__write": false, "mcp__write_file": false,
	} {
		if write.Matches(pattern) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestAHandlerReadsItsCallsID(t *testing.T) {
	id := tool.New("id", "", func(ctx context.Context, _ struct{}) (string, error) { return tool.CallFrom(ctx).ID, nil })
	seen := map[string]bool{`""`: true}
	for range 3 {
		got, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: id})
		if err != nil || seen[string(got)] {
			t.Fatalf("got %s, %v", got, err)
		}
		seen[string(got)] = true
	}
}
