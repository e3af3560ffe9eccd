package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// ChatCall is one of the calls that a model has asked for in its last reply.
type ChatCall struct {
	// Pending names the tool once the call has reached the gate, and has the arguments only while it waits.
	Pending
	State state `json:"state,omitempty"`

	index int
	// decision is kept only in memory. The write of the call's intent spends it.
	decision *Decision
}

// Calls returns those of the model's last reply, unless all have been answered.
func (c *Chat) Calls() []*ChatCall { return c.head.Calls }

// Open stores a reply that has so many calls, before any is made.
func (c *Chat) Open(ctx context.Context, reply []byte, calls int) error {
	return c.commit(ctx, func() store.Change {
		for i := range calls {
			c.head.Calls = append(c.head.Calls, &ChatCall{Pending: Pending{ID: ids.New("call")}, index: i})
		}
		return store.Change{Put: []store.Entry{{Key: replyKey, Value: reply}}}
	})
}

// Reply decodes what [Chat.Open] was given.
func (c *Chat) Reply(ctx context.Context, reply any) error { return c.decode(ctx, replyKey, reply) }

func (c *Chat) decode(ctx context.Context, key string, value any) error {
	data, err := getter(c.lease.Get).required(context.WithoutCancel(ctx), key)
	if err == nil && json.Unmarshal(data, value) != nil {
		err = damaged(key, errors.New("it is not a message"))
	}
	return about(c.Name, err)
}

// script describes the session's last script, and returns the open call that sent it, or nil.
func (c *Chat) script(ctx context.Context) (Stored, *ChatCall, error) {
	ctx, get := context.WithoutCancel(ctx), getter(c.lease.Get)
	h, err := get.head(ctx)
	if err != nil {
		return Stored{}, nil, about(c.Name, err)
	}
	stored, err := inspect(ctx, get, store.Info{}, &h)
	if i := slices.IndexFunc(c.head.Calls, func(call *ChatCall) bool { return call.ID == stored.Origin }); i >= 0 {
		return stored, c.head.Calls[i], about(c.Name, err)
	}
	return Stored{}, nil, about(c.Name, err)
}

// Script reports whether call has sent the session's last script, and returns the decisions about that script's own calls.
func (c *Chat) Script(ctx context.Context, call *ChatCall) (sent bool, _ []Decision, _ error) {
	_, sender, err := c.script(ctx)
	return sender == call, c.scriptDecisions, err
}

// Pending lists what the chat waits for: the calls of its script, and then the model's own.
func (c *Chat) Pending(ctx context.Context) ([]Pending, error) {
	script, _, err := c.script(ctx)
	return append(script.Pending, c.head.pending()...), err
}

// Decide checks every decision before it takes any.
func (c *Chat) Decide(ctx context.Context, decisions []Decision) error {
	pending, err := c.Pending(ctx)
	if err != nil {
		return err
	}
	if decisions, err = distinct(decisions); err != nil {
		return about(c.Name, err)
	}
	for _, d := range decisions {
		i := slices.IndexFunc(pending, func(p Pending) bool { return p.ID == d.ID })
		if i < 0 {
			return about(c.Name, fmt.Errorf("%w: %.100q", ErrNotPending, d.ID))
		}
		trial := call{ID: d.ID, State: asking}
		if pending[i].NeedsResult {
			trial.State = later
		}
		if err := trial.decide(&d); err != nil {
			return about(c.Name, err)
		}
	}
	for _, d := range decisions {
		if i := slices.IndexFunc(c.head.Calls, func(call *ChatCall) bool { return call.ID == d.ID }); i >= 0 {
			c.head.Calls[i].decision = &d
		} else {
			c.scriptDecisions = append(c.scriptDecisions, d)
		}
	}
	return nil
}

// Answered reports whether the call has its answer, which [Chat.Answer] gives.
func (k *ChatCall) Answered() bool { return k.State == done }

// WentOut reports whether the call may have reached its tool.
func (k *ChatCall) WentOut() bool { return k.State == started || k.State == later }

// Approved reports whether nobody need be asked about the call.
func (k *ChatCall) Approved() bool {
	return k.WentOut() || k.decision != nil && k.decision.Kind == Approve
}

// NeedsItsTool reports whether the call waits, and would be lost in a process that lacks its tool.
func (k *ChatCall) NeedsItsTool() bool {
	return (k.State == asking || k.State == later) && (k.decision == nil || k.decision.Kind != Deny)
}

// Obstacle returns why the call cannot go to the gate now, or nil. It is a [tool.ErrLater] if the call goes on waiting.
func (k *ChatCall) Obstacle(mayRepeat bool) error {
	switch {
	case k.State == asking && k.decision != nil && k.decision.Kind == Deny:
		return &tool.RefusedError{Reason: notAllowed}
	case k.State == later && k.decision == nil:
		return tool.ErrLater
	case k.State == started && !mayRepeat:
		return errors.New(UnknownOutcome)
	}
	return nil
}

// RefusedTooLate returns the error for a call that went out in an earlier run, and cannot be made in this one.
func RefusedTooLate(refusal error) error {
	return &tool.RefusedError{Reason: fmt.Sprintf("it had gone out before the session was resumed, and its outcome is unknown, since now %v", refusal), Ran: true}
}

// Perform does the work of a call that the gate has let through, once its intent is stored. A call that waited for its result gets that.
func (c *Chat) Perform(ctx context.Context, k *ChatCall, call tool.Call, work func(context.Context, tool.Call) (tool.Result, error)) (tool.Result, error) {
	if k.State == later {
		return k.decision.result()
	}
	err := c.commit(ctx, func() store.Change {
		k.State, k.Tool, k.Source, k.Arguments, k.Reason = started, call.Tool.Name, call.Tool.Source, nil, ""
		return store.Change{}
	})
	if err != nil {
		return tool.Result{}, fmt.Errorf("the call was not made: %w", err)
	}
	return work(ctx, call)
}

// Wait stores that a call waits, as the gate's error has said. A call whose script is suspended is not itself pending.
func (c *Chat) Wait(ctx context.Context, k *ChatCall, name string, of *tool.Tool, arguments json.RawMessage, cause error) error {
	if _, ok := errors.AsType[tool.Suspension](cause); ok && k.State == started {
		if sent, _, err := c.Script(ctx, k); sent || err != nil {
			return err
		}
	}
	return c.commit(ctx, func() store.Change {
		k.Tool, k.Source, k.Function, k.Arguments = of.Name, of.Source, name, arguments
		k.State, k.NeedsResult = later, true
		if question, ok := cause.(*tool.UnansweredError); ok { // not errors.As: a tool that wraps one from a call of its own has run
			k.State, k.NeedsResult, k.Reason = asking, false, question.Reason
		}
		return store.Change{}
	})
}

// Settle stores a call's answer.
func (c *Chat) Settle(ctx context.Context, k *ChatCall, answer []byte) error {
	return c.commit(ctx, func() store.Change {
		k.State, k.Arguments = done, nil
		return store.Change{Put: []store.Entry{{Key: chatAnswerKey(k.index), Value: answer}}}
	})
}

// Answer decodes what [Chat.Settle] was given.
func (c *Chat) Answer(ctx context.Context, k *ChatCall, answer any) error {
	return c.decode(ctx, chatAnswerKey(k.index), answer)
}

// AbandonScript ends the script that an open call has sent, if it has not ended. It returns that call, or nil, and what the script had done.
func (c *Chat) AbandonScript(ctx context.Context) (_ *ChatCall, done string, err error) {
	script, sender, err := c.script(ctx)
	if err != nil || sender == nil {
		return nil, "", err
	}
	t, err := (&Session{store: c.Held(), name: c.Name, turn: make(chan struct{}, 1)}).Begin(context.WithoutCancel(ctx), false)
	if err != nil {
		return nil, "", err
	}
	defer t.End()
	if script.Status == Idle {
		outcome, err := t.get.ending(t.stopped)
		return sender, "the script had ended, but its answer was not passed on" + describeMade(outcome.Calls), err
	}
	made, err := t.Abandon(t.stopped)
	return sender, "the script did not finish, and the variables are as they were before it" + describeMade(made), err
}
