package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const instructions = `Answer the question about our shop from its tools. End with a line "Answer: " and only the number or the name.`

// The modes are the two ways in which a model is given the tools.
const (
	direct    = "direct"
	runPython = "run_python"
)

// outcome is what came of one attempt at a task. It is saved as a line of JSON.
type outcome struct {
	Model  string `json:"model"`
	Task   string `json:"task"`
	Mode   string `json:"mode"`
	Solved bool   `json:"solved"`
	// Stopped says why the model gave no answer, if it gave none.
	Stopped      string `json:"stopped,omitempty"`
	ModelCalls   int    `json:"model_calls"`
	InputTokens  int64  `json:"input_tokens"`
	CachedTokens int64  `json:"cached_tokens"`
	OutputTokens int64  `json:"output_tokens"`
	// ScriptErrors has a line for each script that failed, and CallErrors for each of the model's other calls.
	ScriptErrors []string        `json:"script_errors,omitempty"`
	CallErrors   []string        `json:"call_errors,omitempty"`
	History      []agent.Message `json:"history"`
}

// contestant is a model, and the conditions that it works under.
type contestant struct {
	name     string
	model    agent.Model
	sandbox  sandbox.Config
	maxSteps int
}

// attempt returns an error only for a fault that is not the model's, such as a server that is down.
func (c contestant) attempt(ctx context.Context, t task, mode string) (outcome, error) {
	o := outcome{Model: c.name, Task: t.name, Mode: mode}
	world, err := newShop()
	if err != nil {
		return o, err
	}
	options := agent.Options{Model: c.model, Instructions: instructions, Tools: world.tools(), MaxSteps: c.maxSteps}
	if mode == runPython {
		options.Code = &sandboa.Options{Sandbox: c.sandbox}
		if options.Code.Sandbox.Workspace, err = os.MkdirTemp("", "sandboa-task-"); err != nil {
			return o, err
		}
		defer os.RemoveAll(options.Code.Sandbox.Workspace)
		for i, each := range options.Tools {
			options.Tools[i] = each.WithCallers(tool.Sandbox)
		}
	}
	a, err := agent.New(options)
	if err != nil {
		return o, err
	}
	chat := a.NewChat(agent.ChatOptions{})
	result, err := chat.Run(ctx, agent.Input{Text: t.question, OnEvent: o.note})
	switch {
	case errors.Is(err, agent.ErrStepLimit):
		o.Stopped = "step limit"
	case errors.Is(err, agent.ErrContextFull):
		o.Stopped = "full context"
	case err != nil:
		return o, fmt.Errorf("%s, %s: %w", t.name, mode, err)
	case result.Truncated:
		o.Stopped = "reply too long"
	default:
		o.Solved = t.solvedBy(result.Text, world)
	}
	o.ModelCalls, o.History = result.Steps, chat.History()
	o.InputTokens, o.CachedTokens, o.OutputTokens = result.Usage.InputTokens, result.Usage.CachedTokens, result.Usage.OutputTokens
	return o, nil
}

func (o *outcome) note(e event.Event) {
	if e.Err == nil {
		return
	}
	line, _, _ := strings.Cut(e.Err.Error(), "\n")
	line = fit.Whole(line).Cut(200)
	switch {
	case e.Kind == event.ScriptEnded:
		o.ScriptErrors = append(o.ScriptErrors, line)
	case e.Kind == event.CallEnded && e.Caller == tool.Direct && e.Result == nil: // a script that failed has a result too
		o.CallErrors = append(o.CallErrors, line)
	}
}
