package agent

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const promptLifetime = "The session ends when you answer the user: the next turn starts with no variables, and the same files in the working directory."

// run is one turn of a chat.
type run struct {
	chat          *Chat
	events        *observe.Stream
	listenerPanic atomic.Pointer[any]
	opened        *sandboa.Session // nil if code execution is off
	own           sandbox.Session  // nil unless the run has one of its own

	bound      bool  // the model's reasoning needs the prefix that was sent
	sent, told offer // the prefix, and the tools that the model has last been told of
}

// step is one model call and the tool calls that it asks for. The context holds it, under its chat.
type step struct {
	*run
	session *sandboa.Session // a view with this step's tools
	code    *tool.Tool
	tools   []*tool.Tool  // code among them
	names   []stub.Naming // what the model calls each
	hidden  map[*tool.Tool]bool
	offered []Definition

	searchable bool // search_tools is among the tools
}

func (r *run) loop(ctx context.Context) (result Result, err error) {
	agent := r.chat.agent
	for result.Steps < agent.MaxSteps {
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
		s, err := r.newStep(ctx)
		if err != nil {
			return result, err
		}
		stepCtx := context.WithValue(context.WithValue(ctx, sessionKey{}, s.session), r.chat, s)
		if r.chat.hasOpenCalls() {
			if err := s.resumeCalls(stepCtx); err != nil || r.chat.hasOpenCalls() {
				return result, err
			}
			continue
		}
		response, err := s.generate(stepCtx)
		r.passOnPanic()
		result.Steps++
		result.Usage = sum(result.Usage, response.Usage)
		switch {
		case err != nil && ctx.Err() != nil:
			return result, context.Cause(ctx)
		case err != nil:
			return result, err
		case len(response.Message.Calls) == 0:
			r.chat.record(response.Message)
			result.Text, result.Truncated = response.Message.Text, response.Truncated
			return result, nil
		}
		if err := s.startCalls(stepCtx, response); err != nil || r.chat.hasOpenCalls() {
			return result, err
		}
	}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	return result, fmt.Errorf("%w: the model had not answered after %d calls", ErrStepLimit, agent.MaxSteps)
}

// passOnPanic puts a panic of the listener on the caller's goroutine, where no tool can be blamed for it.
func (r *run) passOnPanic() {
	if cause := r.listenerPanic.Load(); cause != nil {
		panic(*cause)
	}
}

func (r *run) sessionWithEvents() *sandboa.Session {
	if r.events == nil {
		return r.opened
	}
	return r.opened.WithEvents(r.events.Send)
}

// newStep gathers the tools and applies the rules afresh.
func (r *run) newStep(ctx context.Context) (*step, error) {
	tools := r.chat.agent.Tools
	if more := r.chat.agent.MoreTools; more != nil {
		others, err := more(ctx)
		if err != nil {
			return nil, err
		}
		tools = slices.Concat(tools, others)
	}
	if err := checkTools(tools); err != nil {
		return nil, err
	}
	s, err := r.stepWith(ctx, tools, false)
	if err != nil {
		return nil, err
	}
	return s.fitToolCount(ctx, tools)
}

func (r *run) stepWith(ctx context.Context, tools []*tool.Tool, search bool) (s *step, err error) {
	s = &step{run: r, tools: tools, hidden: map[*tool.Tool]bool{}}
	var own []*tool.Tool
	if r.opened != nil {
		if s.session, err = r.sessionWithEvents().WithGate(r.chat.gate).WithTools(s.tools...); err != nil {
			return nil, err
		}
		s.code = s.session.Tool()
		own = append([]*tool.Tool{s.code}, s.session.WorkspaceTools()...)
		s.searchable = search || s.session.ListsSources(ctx)
		if s.searchable {
			own = append(own, s.session.SearchTool())
		}
	}
	if s.names, err = r.chat.names.Direct(own, s.tools); err != nil {
		return nil, err
	}
	s.tools = append(own, s.tools...)
	for i, t := range s.tools {
		if r.chat.gate.Standing(ctx, t) == tool.Hide {
			s.hidden[t] = true
		} else if t.Allows(tool.Direct) {
			s.offered = append(s.offered, Definition{s.names[i].Name, t.Description, stub.ObjectSchema(t.InputSchema)})
		}
	}
	return s, nil
}

// keepHidden is the last rule of a chat: what was hidden from a model call stays so for that call's scripts.
func (c *Chat) keepHidden(ctx context.Context, t *tool.Tool) (tool.Verdict, error) {
	if s, ok := ctx.Value(c).(*step); ok && s.hidden[t] {
		return tool.Verdict{Action: tool.Hide}, nil
	}
	return tool.Verdict{}, nil
}

func (s *step) generate(ctx context.Context) (Response, error) {
	streamed := false
	prefix := s.prefix(ctx)
	response, err := s.ask(ctx, Request{
		System: prefix.system, Tools: prefix.tools,
		OnText: func(text string) {
			if text != "" {
				streamed = true
				s.events.Send(Event{Kind: TextArrived, Text: text})
			}
		},
	})
	if err != nil {
		return response, err
	}
	s.bound = s.bound || response.BoundToPrefix
	response.Message.Role, response.Message.Calls = RoleAssistant, withIDs(response.Message.Calls)
	if !streamed && response.Message.Text != "" {
		s.events.Send(Event{Kind: TextArrived, Text: response.Message.Text})
	}
	s.events.Send(Event{Kind: ModelReplied, Usage: response.Usage})
	return response, nil
}

func (s *step) system(ctx context.Context) string {
	sections := []string{s.chat.agent.Instructions}
	if s.code != nil && !s.hidden[s.code] {
		sections = append(sections, strings.TrimSuffix(s.session.Prompt(ctx), "\n"))
		if s.own != nil {
			sections = append(sections, promptLifetime)
		}
	}
	return strings.TrimSpace(strings.Join(sections, "\n\n"))
}

// withIDs gives each call an ID of its own, which some servers leave out or repeat.
func withIDs(calls []ToolCall) []ToolCall {
	calls = slices.Clone(calls)
	seen := map[string]bool{"": true}
	for i := range calls {
		if seen[calls[i].ID] {
			calls[i].ID = "call_" + rand.Text()
		}
		seen[calls[i].ID] = true
	}
	return calls
}
