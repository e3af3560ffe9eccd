package agent

import "github.com/sandboa/sandboa/event"

// Event is something that happens during a run. Package event has all the kinds, those of scripts included.
type Event = event.Event

// EventKind says what happened.
type EventKind = event.Kind

// The kinds of event that a run has even without code execution.
const (
	TextArrived      = event.TextArrived
	ModelReplied     = event.ModelReplied
	ContextShortened = event.ContextShortened
	CallStarted      = event.CallStarted
	QuestionAsked    = event.QuestionAsked
	CallEnded        = event.CallEnded
)
