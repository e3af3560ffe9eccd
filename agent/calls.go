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

// startCalls answers a new reply's calls.
func (s *step) startCalls(ctx context.Context, response Response) error {
	if s.chat.stored != nil {
		if err := s.chat.openCalls(ctx, response); err != nil {
			return err
		}
	}
	return s.answerCalls(ctx, response)
}

// answerCalls runs a reply's calls in parallel, and records the reply with their answers. In a durable chat some may stay open.
func (s *step) answerCalls(ctx context.Context, response Response) error {
	defer s.passOnPanic()
	calls := response.Message.Calls
	answers, failures := make([]Message, len(calls)), make([]error, len(calls))
	var running sync.WaitGroup
	var lastScript chan struct{} // scripts share variables, so they run in the order in which they were written
	var scriptIsOpen bool
	for i, call := range calls {
		answers[i] = failed(call, errors.New("the call ended without a result"))
		t, problem := s.find(call.Name)
		if s.chat.stored != nil {
			t, problem = s.findAgain(s.chat.stored.Calls()[i], t, problem)
		}
		if response.Truncated && i == len(calls)-1 { // even if a server has closed its brackets
			problem = errCutOff
		}
		var earlier chan struct{}
		done, isScript := make(chan struct{}), t != nil && t == s.code
		if isScript {
			earlier, lastScript = lastScript, done
		}
		running.Go(func() {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			ctx := telemetry.WithModelCallID(ctx, call.ID)
			switch made := s.direct(t, call); {
			case s.chat.stored == nil:
				answers[i], _ = s.call(ctx, call, made, problem)
			case isScript && scriptIsOpen:
				failures[i] = tool.ErrLater
			default:
				answers[i], failures[i] = s.callDurably(ctx, s.chat.stored.Calls()[i], call, made, problem)
				if isScript {
					scriptIsOpen = failures[i] != nil
				}
			}
		})
	}
	running.Wait()
	if s.chat.stored != nil {
		return s.chat.closeCalls(ctx, response.Message, answers, failures)
	}
	s.chat.record(append([]Message{response.Message}, answers...)...)
	return nil
}

func failed(call ToolCall, err error) Message {
	return Message{Role: RoleTool, CallID: call.ID, Failed: true, Text: "Error: " + fmt.Sprint(err)}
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

func (s *step) direct(t *tool.Tool, call ToolCall) direct.Call {
	made := direct.Call{Tool: t, Name: call.Name, Arguments: json.RawMessage(strings.TrimSpace(call.Arguments))}
	if t != nil && t == s.code {
		made.Perform = s.session.Answer
	}
	return made
}

// call returns what the model reads, and the error that it tells of.
func (s *step) call(ctx context.Context, call ToolCall, made direct.Call, problem error) (Message, error) {
	caller := direct.Caller{Gate: s.chat.gate, Events: s.events, MaxChars: cmp.Or(s.chat.agent.MaxResultChars, defaultMaxResultChars)}
	if s.session != nil {
		caller.MaxChars = cmp.Or(s.chat.agent.MaxResultChars, s.session.MaxOutputChars())
		caller.Workspace, caller.Function = s.session.Files(), s.session.FunctionName
	}
	if problem != nil {
		return failed(call, caller.Refuse(ctx, made, problem)), problem
	}
	answer, err := caller.Make(ctx, made)
	if err != nil {
		return failed(call, err), err
	}
	message := Message{Role: RoleTool, CallID: call.ID, Text: answer.Text}
	for _, image := range answer.Images {
		message.Images = append(message.Images, Image(image))
	}
	return message, nil
}
