package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/tool"
)

// resumeCalls goes on with the calls that an earlier run of a durable chat left open.
func (s *step) resumeCalls(ctx context.Context) error {
	reply, err := s.chat.openReply(ctx)
	if err != nil {
		return err
	}
	for _, call := range s.chat.stored.Calls() {
		if call.NeedsItsTool() && s.toolOf(call) == nil {
			return fmt.Errorf("the chat waits for a call of %s, and there is no such tool here; go on with the tools that it had, or deny the call %s", call.Function, call.ID)
		}
	}
	return s.answerCalls(ctx, reply)
}

func (s *step) toolOf(call *durable.ChatCall) *tool.Tool {
	if i := slices.IndexFunc(s.tools, func(t *tool.Tool) bool { return t.Name == call.Tool && t.Source == call.Source }); i >= 0 {
		return s.tools[i]
	}
	return nil
}

// findAgain keeps a call with the tool that it first reached, whatever its name means in this process.
func (s *step) findAgain(call *durable.ChatCall, named *tool.Tool, problem error) (*tool.Tool, error) {
	if call.Tool == "" {
		return named, problem
	}
	if t := s.toolOf(call); t != nil && !s.hidden[t] {
		return t, nil
	}
	return nil, errors.New("it is not available")
}

// callDurably is [step.call] for a call that an earlier run may have begun. With an error the call stays open; if it waits, that is a [tool.ErrLater].
func (s *step) callDurably(ctx context.Context, stored *durable.ChatCall, call ToolCall, made direct.Call, problem error) (answer Message, err error) {
	chat := s.chat.stored
	if stored.Answered() {
		err = chat.Answer(ctx, stored, &answer)
		return answer, err
	}
	wentOut, isScript := stored.WentOut(), made.Perform != nil
	if obstacle := stored.Obstacle(isScript || made.Tool != nil && made.Tool.MayRepeat()); errors.Is(obstacle, tool.ErrLater) {
		return answer, obstacle
	} else if obstacle != nil {
		problem, wentOut = obstacle, false
	}
	var reached bool
	var unfinished error
	perform := func(ctx context.Context, admitted tool.Call) (tool.Result, error) {
		reached = true
		return chat.Perform(ctx, stored, admitted, func(ctx context.Context, admitted tool.Call) (result tool.Result, err error) {
			if !isScript {
				result.Value, err = admitted.Tool.Handler(ctx, admitted.Arguments)
				return result, err
			}
			result, unfinished = s.runScriptOnce(ctx, stored, admitted)
			return result, unfinished
		})
	}
	made.ID, made.Resumable, made.Approved, made.Handle = stored.ID, true, stored.Approved(), perform
	if isScript {
		made.Perform = perform
	}
	answer, err = s.call(ctx, call, made, problem)
	_, wrongArguments := errors.AsType[*tool.ArgumentError](unfinished)
	switch {
	case errors.Is(err, tool.ErrLater):
		if err := chat.Wait(ctx, stored, call.Name, made.Tool, made.Arguments, err); err != nil {
			return answer, err
		}
		return answer, tool.ErrLater
	case unfinished != nil && !wrongArguments:
		return answer, unfinished
	case wentOut && !reached && ctx.Err() != nil:
		return answer, context.Cause(ctx)
	case wentOut && !reached:
		answer = failed(call, durable.RefusedTooLate(err))
	}
	if !reached && stored.WentOut() {
		if err := s.dropScriptOf(ctx, stored, &answer); err != nil {
			return answer, err
		}
	}
	encoded, _ := json.Marshal(answer) // it has only text and bytes
	return answer, chat.Settle(ctx, stored, encoded)
}

// runScriptOnce goes on with the script that a call has sent already, and otherwise starts it.
func (s *step) runScriptOnce(ctx context.Context, stored *durable.ChatCall, call tool.Call) (tool.Result, error) {
	sent, decisions, err := s.chat.stored.Script(ctx, stored)
	switch {
	case err != nil:
		return tool.Result{}, err
	case sent:
		return s.session.Continue(ctx, decisions...)
	}
	return s.session.Answer(ctx, call)
}

// dropScriptOf ends the script of a call that may no longer go on, since it would keep every later one from running.
func (s *step) dropScriptOf(ctx context.Context, stored *durable.ChatCall, answer *Message) error {
	sent, _, err := s.chat.stored.Script(ctx, stored)
	if err != nil || !sent {
		return err
	}
	_, whatItDid, err := s.chat.stored.AbandonScript(ctx)
	answer.Text += "; " + whatItDid
	return err
}
