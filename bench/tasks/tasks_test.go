package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/event"
)

// scripted is a model that makes one planned call a step, and then answers.
type scripted func(t task, hasPython bool) (calls []agent.ToolCall, answer func(lastResult string) string)

func (plan scripted) Generate(_ context.Context, request agent.Request) (agent.Response, error) {
	tasks := allTasks()
	i := slices.IndexFunc(tasks, func(t task) bool { return t.question == request.Messages[0].Text })
	calls, answer := plan(tasks[i], len(request.Tools) == 1 && request.Tools[0].Name == runPython)
	reply := agent.Response{Message: agent.Message{Role: agent.RoleAssistant}, Usage: agent.Usage{InputTokens: 100, CachedTokens: 10, OutputTokens: 1}}
	if step := len(request.Messages) / 2; step < len(calls) {
		calls[step].ID = fmt.Sprint("call", step)
		reply.Message.Calls = calls[step : step+1]
	} else {
		reply.Message.Text = answer(request.Messages[len(request.Messages)-1].Text)
	}
	return reply, nil
}

func script(code string) agent.ToolCall {
	arguments, _ := json.Marshal(map[string]string{"code": code})
	return agent.ToolCall{Name: runPython, Arguments: string(arguments)}
}

// callsOf returns the calls that a task's solution makes.
func callsOf(t *testing.T, solved task) (calls []agent.ToolCall) {
	world, err := newShop()
	if err != nil {
		t.Fatal(err)
	}
	session, err := sandboa.New(t.Context(), sandboa.Options{Tools: world.tools(), OnEvent: func(e event.Event) {
		if e.Kind == event.CallStarted {
			calls = append(calls, agent.ToolCall{Name: e.Tool, Arguments: string(e.Arguments)})
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if printed := session.Run(t.Context(), solved.solution); strings.TrimSpace(printed) != solved.answer {
		t.Fatalf("%s printed %s", solved.name, printed)
	}
	return calls
}

func attempts(t *testing.T, model agent.Model, pattern, path string) ([]outcome, error) {
	return contestant{name: "scripted", model: model, maxSteps: 50}.attemptAll(t.Context(), regexp.MustCompile(pattern), path, io.Discard)
}

func TestEveryTaskCanBeSolvedInBothModes(t *testing.T) {
	directCalls := map[string][]agent.ToolCall{}
	for _, each := range allTasks() {
		directCalls[each.name] = callsOf(t, each)
	}
	outcomes, err := attempts(t, scripted(func(each task, hasPython bool) ([]agent.ToolCall, func(string) string) {
		if hasPython {
			return []agent.ToolCall{script(each.solution)}, func(printed string) string { return "Answer: " + printed }
		}
		return directCalls[each.name], func(string) string { return "Answer: " + each.answer }
	}), "", filepath.Join(t.TempDir(), "results"))
	if err != nil {
		t.Fatal(err)
	}
	text := report("scripted", outcomes)
	for _, want := range []string{"| direct | 30 of 30 |", "| run_python | 30 of 30 | 60 | 6000 | 600 | 60 | 0 |"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

type down struct{}

func (down) Generate(context.Context, agent.Request) (agent.Response, error) {
	return agent.Response{}, errors.New("connection refused")
}

func TestFailuresAreReportedAndARunGoesOnWhereItStopped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results")
	clumsy := scripted(func(task, bool) ([]agent.ToolCall, func(string) string) {
		return []agent.ToolCall{script("{}['x']"), script("{}['x']")}, func(string) string { return "Answer: 1" }
	})
	if _, err := attempts(t, clumsy, "^price/", path); err != nil {
		t.Fatal(err)
	}
	outcomes, err := attempts(t, down{}, "", path)
	if err == nil || !strings.Contains(err.Error(), "customers-in-city, direct") || len(outcomes) != 2 {
		t.Fatalf("a server that is down must not count against the model: %d outcomes, %v", len(outcomes), err)
	}
	text := report("scripted", outcomes)
	for _, want := range []string{"| run_python | 0 of 1 | 3 | 300 | 30 | 3 | 2 |", "errors of scripts:\n- 2 × KeyError: 'x'", "direct, errors of the model's own calls:\n- 2 × "} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

func TestJudging(t *testing.T) {
	for _, c := range []struct {
		answer, reply string
		changed, want bool
	}{
		{"1234.5", "It is $1,234.50.", false, true},
		{"4", "I saw 4 of 12.\nAnswer: 4", false, true},
		{"4", "It is 1, 2, 3, 4 or 5", false, false},
		{"4", "Answer: 14", false, false},
		{"4", "", false, false},
		{"4", "Answer: 4", true, false},
		{"Oslo", "Lisbon has fewer.\n**Answer:** oslo", false, true},
		{"Oslo", "Oslo or Lisbon", false, false},
	} {
		world, err := newShop()
		if err != nil {
			t.Fatal(err)
		}
		if c.changed {
			world.changes = []string{"cancel 101"}
		}
		if got := (task{answer: c.answer}).solvedBy(c.reply, world); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
