package object

import "github.com/sandboa/sandboa/internal/py/support/budget"

// PerThread is session state of which each Python thread has a part of its own.
type PerThread interface {
	// Exchange installs the part of the thread that is about to run, which is nil
	// if it has none yet, and returns the part of the one that was running.
	Exchange(incoming Walkable) (outgoing Walkable)
}

// Stack is what a Python thread has put aside while another runs. The zero value is that of a new thread.
type Stack struct {
	Budget budget.Stack

	kept, arguments []Value
	inRepr          []Object
	frames          Walkable
	// parts has the thread's part of each of Thread.states that is PerThread.
	parts []Walkable
}

// Walk implements Walkable.
func (s *Stack) Walk(w *Walker) {
	w.Add(s.Budget.Reserved())
	w.Items(s.kept)
	w.Items(s.arguments)
	if s.frames != nil {
		s.frames.Walk(w)
	}
	for _, part := range s.parts {
		if part != nil {
			part.Walk(w)
		}
	}
}

// SwitchStack moves all that belongs to the running Python thread into outgoing, and empties incoming into its place.
func (t *Thread) SwitchStack(outgoing, incoming *Stack) {
	parts := outgoing.parts[:0]
	for i, s := range t.states {
		var part Walkable
		if i < len(incoming.parts) {
			part, incoming.parts[i] = incoming.parts[i], nil
		}
		if s.perThread != nil {
			part = s.perThread.Exchange(part)
		}
		parts = append(parts, part)
	}
	*outgoing = Stack{t.Stack(), t.kept, t.arguments, t.inRepr, t.Engine.Exchange(incoming.frames), parts}
	t.SetStack(incoming.Budget)
	t.kept, t.arguments, t.inRepr = incoming.kept, incoming.arguments, incoming.inRepr
	*incoming = Stack{parts: incoming.parts}
}
