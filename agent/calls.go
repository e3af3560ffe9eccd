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

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

var errCutOff = errors.New("your reply reached its length limit before this call was complete, so it did not run; " +
	"send it again with shorter arguments, or split the work")

// answerCalls runs a reply's calls in parallel, and records the reply with their answers.
func (s *step) answerCalls(ctx context.Context, response Response) {
	calls := response.Message.Calls
	answers := make([]Message, len(calls))
	panics := make([]any, len(calls))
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
			defer func() { panics[i] = recover() }()
			if earlier != nil {
				<-earlier
			}
			text, images, err := s.call(ctx, t, call, problem)
			if err != nil {
				text = "Error: " + fmt.Sprint(err)
			}
			answers[i].Text, answers[i].Images, answers[i].Failed = text, images, err != nil
		})
	}
	running.Wait()
	s.chat.record(append([]Message{response.Message}, answers...)...)
	for _, cause := range panics {
		if cause != nil {
			panic(cause) // it is OnEvent's, and belongs on the caller's goroutine
		}
	}
}

// find gives the same answer for a hidden tool as for one that does not exist.
func (s *step) find(name string) (*tool.Tool, error) {
	if i := slices.Index(s.names, name); i >= 0 && !s.hidden[s.tools[i]] {
		return s.tools[i], nil
	}
	names := make([]string, len(s.offered))
	for i, definition := range s.offered {
		names[i] = definition.Name
	}
	return nil, fmt.Errorf("there is no tool named %q; the tools are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

// call returns what the model reads: a string as it is, and any other result as JSON.
func (s *step) call(ctx context.Context, t *tool.Tool, call ToolCall, problem error) (string, []Image, error) {
	arguments := json.RawMessage(strings.TrimSpace(call.Arguments))
	if problem != nil {
		s.events.startCall(call.Name, tool.Direct, arguments, nil)(nil, problem)
		return "", nil, problem
	}
	drawn := new(drawing)
	result, err := s.chat.gate.Call(context.WithValue(ctx, drawingKey{}, drawn), tool.Call{Tool: t, Arguments: arguments})
	if err != nil {
		return "", nil, err
	}
	value, err := rawjson.Parse(result)
	if err != nil {
		return "", nil, fmt.Errorf("%s ran, but its result is not JSON: %w", call.Name, err)
	}
	if value.Kind() == rawjson.String {
		return string(value.Text()), drawn.shownWith(result), nil
	}
	return string(value), drawn.shownWith(result), nil
}
