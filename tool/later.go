package tool

import (
	"errors"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// ErrLater suspends a durable session. A handler returns it when the call's result will be supplied later,
// by its [Call.ID]: a person's reply, or a webhook. An [Approver] returns it when the user will answer later.
var ErrLater = errors.New("its result will come later")

var errCannotWait = errors.New("it ran, and its result will come later, which only a durable session in the embedded sandbox can wait for")

// UnansweredError is the [ErrLater] of a call that has not run, because it waits for the user's approval.
type UnansweredError struct {
	// Reason is that of the rules that ask, and may be empty.
	Reason string
}

func (e *UnansweredError) Error() string {
	return refusal("it waits for the user's approval", e.Reason).Reason
}

// Unwrap returns [ErrLater].
func (e *UnansweredError) Unwrap() error { return ErrLater }

// deferred returns the error of a call whose tool has run and said [ErrLater]. What the tool wrapped around that has passed no rule, so it is dropped.
func deferred(call Call, err error) error {
	if suspension, ok := errors.AsType[Suspension](err); ok && call.Caller == Direct {
		return suspension
	}
	if call.Resumable {
		return ErrLater
	}
	return errCannotWait
}

// Suspension is the [ErrLater] of a call that runs a script, when that script is suspended. It reaches the caller as it is.
type Suspension interface {
	error
	// Suspended only marks the type.
	Suspended()
}

// MayRepeat reports whether a call can safely be sent a second time, with the same [Call.ID], when the outcome of the first is
// unknown. It can if the tool is Idempotent, or its Annotations have readOnlyHint or idempotentHint.
func (t *Tool) MayRepeat() bool {
	if t.Idempotent || len(t.Annotations) == 0 {
		return t.Idempotent
	}
	hints, _ := rawjson.Parse(t.Annotations)
	return string(hints.Get("readOnlyHint")) == "true" || string(hints.Get("idempotentHint")) == "true"
}
