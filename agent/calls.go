package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/tool"
)

var errCutOff = errors.New("your reply reached its length limit before this call was complete, so it did not run; " +
	"send it again with shorter arguments, or split the work")

// answerCalls runs a reply's calls in parallel, and records the reply with their answers.
func (s *step) answerCalls(ctx context.Context, response Response) {
	calls := response.Message.Calls
	answers := make([]Message, len(calls))
	var running sync.WaitGroup
	var lastScript chan struct{} // scripts share variables, so they run in the order in which they were written
	for i, call := range calls {
		answers[i] = Message{Role: RoleTool, CallID: call.ID, Failed: true, Text: "Error: the call ended without a result"}
		t, problem := s.find(call.Name)
		if response.Truncated && i == len(calls)-1 { // even if a server has closed its brackets
			problem = errCutOff
		}
		var earlier chan struct{}
		done := make(chan struct{})
		if t != nil && t == s.code {
			earlier, lastScript = lastScript, done
		}
		running.Go(func() {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			text, images, err := s.call(telemetry.WithModelCallID(ctx, call.ID), t, call, problem)
			if err != nil {
				text = "Error: " + fmt.Sprint(err)
			}
			answers[i].Text, answers[i].Images, answers[i].Failed = text, images, err != nil
		})
	}
	running.Wait()
	s.chat.record(append([]Message{response.Message}, answers...)...)
}

// find gives the same answer for a hidden tool as for one that does not exist.
func (s *step) find(name string) (*tool.Tool, error) {
	i := slices.IndexFunc(s.names, func(n stub.Naming) bool { return n.Name == name || n.Alias == name && name != "" })
	if i >= 0 && !s.hidden[s.tools[i]] {
		return s.tools[i], nil
	}
	names := make([]string, len(s.offered))
	for i, definition := range s.offered {
		names[i] = definition.Name
	}
	return nil, fmt.Errorf("there is no tool named %q; the tools are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

// call returns what the model reads.
func (s *step) call(ctx context.Context, t *tool.Tool, call ToolCall, problem error) (string, []Image, error) {
	caller := direct.Caller{Gate: s.chat.gate, Events: s.events, MaxChars: cmp.Or(s.chat.agent.MaxResultChars, defaultMaxResultChars)}
	if s.session != nil {
		caller.MaxChars = cmp.Or(s.chat.agent.MaxResultChars, s.session.MaxOutputChars())
		caller.Workspace, caller.Function = s.session.Files(), s.session.FunctionName
	}
	made := direct.Call{Tool: t, Name: call.Name, Arguments: json.RawMessage(strings.TrimSpace(call.Arguments))}
	if problem != nil {
		return "", nil, caller.Refuse(ctx, made, problem)
	}
	if t == s.code {
		made.Perform = s.session.Answer
	}
	answer, err := caller.Make(ctx, made)
	var images []Image
	for _, image := range answer.Images {
		images = append(images, Image(image))
	}
	return answer.Text, images, err
}
