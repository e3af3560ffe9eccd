package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// UnknownOutcome is the error of a call that went out, and whose answer was never stored.
const UnknownOutcome = "its outcome is unknown: the process stopped while this call was under way, " +
	"so it may or may not have had its effect. Check before you call it again"

const notAllowed = "the user did not allow this call"

// Answer is what a script gets from a call.
type Answer struct {
	Value json.RawMessage
	Err   error
}

// Attempt is one process's try at one call of a script.
type Attempt struct {
	// ID is the same in every attempt.
	ID string

	ledger    *ledger
	number    uint64
	call      *call
	before    state
	tool      *tool.Tool
	arguments json.RawMessage
	suspends  bool
}

// Attempt begins a call of the running script. If what is stored settles it, there is an Answer, and nothing more to do.
func (t *Turn) Attempt(ctx context.Context, number uint64, function string, of *tool.Tool, arguments json.RawMessage) (*Attempt, *Answer) {
	return t.run.Load().ledger.attempt(ctx, number, function, of, arguments)
}

func (l *ledger) attempt(ctx context.Context, number uint64, function string, of *tool.Tool, arguments json.RawMessage) (*Attempt, *Answer) {
	_ = l.run.output.show() // the script's next print reports a failure
	fresh := &call{Function: function, Source: of.Source, Tool: of.Name, Digest: digest(arguments)}
	l.lock.Lock()
	c := l.calls[number]
	same := c != nil && c.Source == fresh.Source && c.Tool == fresh.Tool && c.Digest == fresh.Digest
	wentOut := c != nil && (c.State == started || c.State == later || c.State == done)
	if !same && !wentOut {
		c, fresh.ID = fresh, ids.New("call")
		l.calls[number] = c
	}
	a := &Attempt{ID: c.ID, ledger: l, number: number, call: c, before: c.State, tool: of, arguments: arguments}
	l.lock.Unlock()
	a.suspends = l.run.log.turn.session.Suspends()
	switch {
	case wentOut && !same:
		return nil, &Answer{Err: errors.New(UnknownOutcome)}
	case a.before == denied:
		return nil, &Answer{Err: &protocol.CallError{Kind: protocol.Refused, Message: notAllowed}}
	case a.before == later && c.supplied == nil:
		return nil, &Answer{Err: a.wait(later, "")}
	case a.before == done:
		if answer := a.storedAnswer(ctx); answer != nil {
			return nil, answer
		}
		fallthrough
	case a.before == started:
		if !of.MayRepeat() {
			return nil, &Answer{Err: errors.New(UnknownOutcome)}
		}
	}
	return a, nil
}

// Do passes the call through a gate, and stores its intent before its tool runs. If the call must wait, the error is a [tool.ErrLater].
func (a *Attempt) Do(ctx context.Context, gate *tool.Gate, call tool.Call) (tool.Result, error) {
	call.ID, call.Resumable, call.Approved = a.ID, a.suspends, a.before != stopped && a.before != asking
	reached := false
	result, err := gate.Do(ctx, call, func(ctx context.Context, call tool.Call) (tool.Result, error) {
		reached = true
		if d := a.call.supplied; d != nil {
			return d.result()
		}
		if err := a.intend(); err != nil {
			return tool.Result{}, err
		}
		value, err := call.Tool.Handler(ctx, call.Arguments)
		return tool.Result{Value: value}, err
	})
	if wentOut := call.Approved && a.before != approved; wentOut && !reached && ctx.Err() == nil {
		err = RefusedTooLate(err)
	}
	return result, err
}

// Wait stores that the call waits, as the error of Do has said, and returns the error that tells the sandbox so.
func (a *Attempt) Wait(cause error) error {
	state, reason := later, ""
	if question, ok := cause.(*tool.UnansweredError); ok { // not errors.As: a tool that wraps one from a call of its own has run
		state, reason = asking, question.Reason
	}
	err := a.wait(state, reason)
	if state != a.before {
		a.set(state, "")
		_ = a.ledger.run.log.sync() // a failure stops the turn
	}
	return err
}

func (a *Attempt) wait(state state, reason string) error {
	a.ledger.lock.Lock()
	defer a.ledger.lock.Unlock()
	c := a.call
	c.waiting = &Pending{ID: c.ID, Tool: c.Tool, Source: c.Source, Function: c.Function, Arguments: a.arguments, NeedsResult: state == later, Reason: reason}
	return &protocol.CallError{Kind: protocol.Deferred, Message: "it waits for an approval or a result"}
}

func (a *Attempt) intend() error {
	a.set(started, "")
	if err := a.ledger.run.log.sync(); err != nil {
		a.ledger.lock.Lock()
		defer a.ledger.lock.Unlock()
		a.call.State = a.before
		return fmt.Errorf("the call was not made: %w", err)
	}
	return nil
}

func (a *Attempt) set(state state, status string, with ...store.Entry) {
	l := a.ledger
	l.lock.Lock()
	defer l.lock.Unlock()
	a.call.State, a.call.Status = state, status
	l.noteAllowances()
	l.run.log.put(append(with, jsonEntry(callKey(a.number), a.call))...)
}

// The tags of an answer's entry: a value, or an error of each kind.
const tagValue = 'v'

var errorTags = map[protocol.ErrorKind]byte{protocol.Failed: 'e', protocol.WrongArguments: 'a', protocol.Refused: 'p'}

// Settle stores how the call ended. status is empty if the gate stopped it.
//
// The answer also goes into the journal, but only when the script takes it, which may be much later. Until then a crash would make it unknown.
func (a *Attempt) Settle(status string, answer Answer) {
	a.ledger.lock.Lock()
	state := a.call.State
	a.ledger.lock.Unlock()
	switch {
	case status == StatusUnknown, state == stopped:
	case state == asking || state == approved:
		a.set(stopped, "")
	case a.tool.MayRepeat() && a.call.supplied == nil || !a.suspends:
		a.set(done, status)
	default:
		field := appendField(nil, tagValue, []byte(answer.Value))
		if answer.Err != nil {
			kind := protocol.Failed
			if chosen, ok := errors.AsType[*protocol.CallError](answer.Err); ok && chosen != nil && chosen.Kind != protocol.Deferred {
				kind = chosen.Kind
			}
			field = appendField(nil, errorTags[kind], fmt.Sprint(answer.Err))
		}
		if limit := a.ledger.run.log.turn.session.describeSandbox().Limits.MaxResultBytes; limit > 0 && len(answer.Value) > limit {
			field = appendField(nil, errorTags[protocol.Failed], fmt.Sprintf("it ran, but its result is over the limit of %d bytes", limit))
		}
		a.set(done, status, store.Entry{Key: answerKey(a.number), Value: field})
		_ = a.ledger.run.log.sync() // a failure stops the turn
	}
}

func (a *Attempt) storedAnswer(ctx context.Context) *Answer {
	data, err := a.ledger.run.log.turn.get(ctx, answerKey(a.number))
	if err != nil || len(data) == 0 {
		return nil
	}
	tag, field, _, err := cutField(data)
	if err == nil && tag == tagValue {
		return &Answer{Value: field}
	}
	for kind, errorTag := range errorTags {
		if err == nil && tag == errorTag {
			return &Answer{Err: &protocol.CallError{Kind: kind, Message: string(field)}}
		}
	}
	return nil
}
