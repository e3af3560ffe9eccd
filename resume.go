package sandboa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

var (
	// ErrSuspended refuses a new script in a durable session whose last one is suspended.
	ErrSuspended = durable.ErrSuspended
	// ErrInterrupted refuses a new script in one whose last script was interrupted. A script
	// that a model sends is not refused: the other is abandoned, and the model is told what it had done.
	ErrInterrupted = durable.ErrInterrupted
	// ErrNotPending refuses a [Decision] about a call that does not wait for one, as when an approval is given a second time.
	ErrNotPending = durable.ErrNotPending

	errNotDurable = errors.New("the session is not durable: it has no Options.Store")
)

// Pending is a call that a suspended script waits for: its ID, Tool, Source, Function and Arguments. If
// NeedsResult is set, its tool has said [tool.ErrLater]. Otherwise it needs an approval, for the given Reason.
type Pending = durable.Pending

// Decision settles one [Pending] call. Make one with [Approve], [Deny], [Supply] or [Fail].
type Decision = durable.Decision

// Approve lets a pending call run, once, if the rules still allow it.
func Approve(id string) Decision { return Decision{ID: id, Kind: durable.Approve} }

// Deny makes a pending call raise PermissionError.
func Deny(id string) Decision { return Decision{ID: id, Kind: durable.Deny} }

// Supply gives the result of a call whose tool said [tool.ErrLater]. It passes the rules, as any result does.
func Supply(id string, result json.RawMessage) Decision {
	return Decision{ID: id, Kind: durable.Supply, Result: result}
}

// Fail makes a call whose tool said [tool.ErrLater] raise ToolError.
func Fail(id, message string) Decision { return Decision{ID: id, Kind: durable.Fail, Message: message} }

// SuspendedError is the error of [Session.Answer], [Session.Continue] and [Session.Tool] when
// the script is suspended, so that there is no answer for the model yet. It is a [tool.ErrLater].
type SuspendedError struct {
	Pending []Pending
}

func (e *SuspendedError) Error() string {
	const most = 10
	var waits []string
	for _, p := range e.Pending[:min(len(e.Pending), most)] {
		what := "the user's approval of"
		if p.NeedsResult {
			what = "the result of"
		}
		waits = append(waits, fmt.Sprintf("%s %s (%s)", what, p.Function, p.ID))
	}
	if more := len(e.Pending) - most; more > 0 {
		waits = append(waits, fmt.Sprintf("%d more calls", more))
	}
	return "the script is suspended, and will go on when it has " + strings.Join(waits, ", and ") + ". Do not send it again"
}

// Unwrap returns [tool.ErrLater].
func (e *SuspendedError) Unwrap() error { return tool.ErrLater }

// Suspended implements [tool.Suspension].
func (*SuspendedError) Suspended() {}

// Resumption is what [Session.Resume] goes on with.
type Resumption struct {
	// Decisions may settle any of the pending calls, or none. If one of them is refused, none is taken.
	Decisions []Decision
	// Stdout and Stderr get what the script prints from here on. Where one is nil, the Result holds that output.
	Stdout, Stderr io.Writer
	// Functions are those that the script's request had, if it had any.
	Functions []sandbox.Function
}

// Resume goes on with a script that is suspended or was interrupted, in any process, and returns as [Session.Execute]
// does. The script may be suspended again. If it has ended already, and there are no decisions, Resume returns how it ended.
func (s *Session) Resume(ctx context.Context, r Resumption) (Result, error) {
	p, code, err := s.storedScript(ctx, r.Decisions)
	if err != nil {
		return Result{}, err
	}
	return p.execute(ctx, sandbox.Request{Code: code, Stdout: r.Stdout, Stderr: r.Stderr, Functions: r.Functions}, true)
}

// Continue is [Session.Resume] for a script that a model sent. It returns what [Session.Answer] would have,
// with all that the script has printed from its start. If it is suspended again, the error is a [SuspendedError].
// Any other error means that the script has not ended, and can be continued when the cause is mended.
func (s *Session) Continue(ctx context.Context, decisions ...Decision) (tool.Result, error) {
	p, code, err := s.storedScript(ctx, decisions)
	if err != nil {
		return tool.Result{}, err
	}
	return p.answer(ctx, code, true)
}

func (s *Session) storedScript(ctx context.Context, decisions []Decision) (p *script, code string, err error) {
	stored, err := s.Stored(ctx)
	if err == nil && stored.ScriptID == "" {
		err = fmt.Errorf("%w: session %q has run no script", ErrNotPending, stored.Name)
	}
	return &script{session: s, id: stored.ScriptID, durable: &durableScript{resumed: true, decisions: decisions}}, stored.Code, err
}

// Stored is [Inspect] for this session. One that has not yet been used is a [github.com/sandboa/sandboa/store.ErrNotFound].
func (s *Session) Stored(ctx context.Context) (Stored, error) {
	if s.durable == nil {
		return Stored{}, errNotDurable
	}
	return s.durable.Inspect(ctx)
}

// Abandon ends a script that is suspended or was interrupted, and runs no more of it. The variables are
// as they were before it. It returns the calls that the script had made, which are not undone.
func (s *Session) Abandon(ctx context.Context) ([]ToolCall, error) {
	if s.durable == nil {
		return nil, errNotDurable
	}
	turn, err := s.durable.Begin(ctx, false)
	if err != nil {
		return nil, err
	}
	defer turn.End()
	var d durableScript
	d.outcome.Calls, err = turn.Abandon(ctx)
	return d.calls(), err
}

// keepForModel has a durable script's whole output reach stdout and stderr, in whichever process it ends, and even after that.
func (d *durableScript) keepForModel(stdout, stderr *fit.Capped) {
	d.stored.Supersedes, d.stored.Repeat = true, [2]io.Writer{stdout, stderr}
	d.stored.Keep = func() json.RawMessage {
		printed := []fit.Saved{stdout.Save()}
		if stderr != stdout {
			printed = append(printed, stderr.Save())
		}
		kept, _ := json.Marshal(printed) // bytes and numbers always encode
		return kept
	}
}

// restoreForModel fills stdout and stderr if the script had ended before it was resumed.
func (d *durableScript) restoreForModel(stdout, stderr *fit.Capped) {
	var printed []fit.Saved
	if d.outcome.Ended && json.Unmarshal(d.outcome.Kept, &printed) == nil {
		for i, saved := range printed[:min(len(printed), 2)] {
			[...]*fit.Capped{stdout, stderr}[i].Restore(saved)
		}
	}
}
