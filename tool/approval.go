package tool

import (
	"context"
	"slices"

	"github.com/sandboa/sandboa/internal/pause"
)

// Approver asks the user whether a call may go ahead; reason is the asking
// rule's, and may be empty. It should return when ctx ends. An error or a panic refuses the call.
type Approver func(ctx context.Context, call Call, reason string) (Answer, error)

// Answer is the user's reply.
type Answer uint8

const (
	// No refuses the call.
	No Answer = iota
	// Once allows this call.
	Once
	// ForChat allows this call, and stops the same question about this tool for the life of the [Gate].
	ForChat
)

// question is something that the user can allow for the chat. Allowing a tool
// does not silence a rule that asks about particular arguments.
type question struct {
	source, name string
	rule         int // the index of the rule whose CheckCall asks, or aboutTool
}

const aboutTool = -1

// AllowForChat records that the user has allowed a tool that asks first, as when a chat is restored.
func (g *Gate) AllowForChat(t *Tool) { g.allowances.Store(question{t.Source, t.Name, aboutTool}, true) }

func (g *Gate) allowed(q question) bool {
	_, ok := g.allowances.Load(q)
	return ok
}

// checkCanAsk refuses a call that needs an answer which cannot be had.
func (g *Gate) checkCanAsk(call Call, reason string) error {
	switch {
	case call.Caller == Sandbox && !g.asksInScripts() && call.Tool.Allows(Direct):
		return refusal("it needs the user's approval, which Python cannot ask for; call it directly", reason)
	case call.Caller == Sandbox && !g.asksInScripts():
		return refusal("it needs the user's approval, which Python cannot ask for", reason)
	case g.Approve == nil:
		return refusal("it needs the user's approval, and there is nobody to ask", reason)
	}
	return nil
}

// asksInScripts reports whether a script's call can wait for the user's answer.
func (g *Gate) asksInScripts() bool { return g.ApproveInScripts && g.Approve != nil }

// ask puts one question at a time, so that an answer for the chat also settles the calls that wait behind it.
func (g *Gate) ask(ctx context.Context, call Call, questions []question, reason string) error {
	if err := g.checkCanAsk(call, reason); err != nil {
		return err
	}
	defer pause.Hold(ctx)()
	g.makeTurn.Do(func() { g.turn = make(chan struct{}, 1) })
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return cancelled(ctx)
	}
	if questions = slices.DeleteFunc(questions, g.allowed); len(questions) == 0 {
		return nil
	}
	answer, err := recovering(func() (Answer, error) { return g.Approve(ctx, call, reason) })
	switch {
	case ctx.Err() != nil:
		return cancelled(ctx)
	case err != nil:
		return &RefusedError{Reason: "the user could not be asked", Err: err}
	case answer == ForChat:
		for _, q := range questions {
			g.allowances.Store(q, true)
		}
	case answer != Once:
		return &RefusedError{Reason: "the user did not allow this call"}
	}
	return nil
}

func cancelled(ctx context.Context) error {
	return &RefusedError{Reason: "the call was cancelled before the user answered", Err: context.Cause(ctx)}
}
