package tool

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/sandboa/sandboa/internal/protocol"
)

// Call is one use of a tool.
type Call struct {
	Tool *Tool
	// Arguments are a JSON object. Empty means {}.
	Arguments json.RawMessage
	// Caller is where the call comes from. Zero means Direct.
	Caller Caller
	// ID names this call and no other, in any process, so a tool can use it as an
	// idempotency key. The gate fills in one that is empty.
	ID string
	// ScriptID names the script that made the call. It is empty for a direct call.
	ScriptID string
	// Workspace is the calling session's files. If there is no session, the gate fills in one whose methods say so.
	Workspace Files
	// OnQuestion, if set, is told just before the user is asked about this call.
	OnQuestion func(reason, scope string)
	// Resumable says that the caller can make this call again later, as a durable session can. If it needs an approval
	// that nobody present can give, or its tool says [ErrLater], the error is then an ErrLater, and not a refusal.
	Resumable bool
	// Approved says that the user has approved this very call. Every rule is checked, but nobody is asked.
	Approved bool

	// Scope is set for the [Approver]. It says in words what the answer [ForChat] would cover.
	Scope string
	// Failed is set for [Rule.CheckResult] when the result is the text of the tool's error.
	Failed bool
	// Blocks is set for [Rule.CheckResult] when the result is the list of content blocks that
	// came beside a value, which the rule has already seen. An error withholds only these.
	Blocks bool
	// Images is set for [Rule.CheckResult] when a script's answer comes with
	// images. If the rule changes or blocks the answer, they are withheld.
	Images []Image
}

// Files is a session's workspace. It has the methods ReadFile(ctx, name) and
// WriteFile(ctx, name, data), which work on every sandbox. A name is relative to
// the workspace, or absolute as scripts see it. No name and no link leads out.
type Files = protocol.Files

var errNoWorkspace = errors.New("this call belongs to no session, so it has no workspace")

type noWorkspace struct{}

func (noWorkspace) ReadFile(context.Context, string) ([]byte, error) { return nil, errNoWorkspace }

func (noWorkspace) WriteFile(context.Context, string, []byte) error { return errNoWorkspace }

type callKey struct{}

// CallFrom returns the call that a handler is serving, given the handler's context. Outside a handler it has no ID.
func CallFrom(ctx context.Context) Call {
	if s, ok := ctx.Value(callKey{}).(*serving); ok {
		return s.call
	}
	return Call{Workspace: noWorkspace{}}
}

// Result is what a call gives its caller.
type Result struct {
	// Value is JSON.
	Value json.RawMessage
	// Blocks is a JSON array of the content that came beside the value, or nil. See [SetBlocks].
	Blocks json.RawMessage
	// Images are shown to the model beside the value.
	Images []Image
	// Failure is set when the value describes work that failed, as the answer of a script that raised does.
	Failure error
}

// ArgumentError says that a tool did not run, because its arguments are wrong.
// A handler may return one too, before it has had any effect.
type ArgumentError struct {
	Problem string
}

func (e *ArgumentError) Error() string { return "invalid arguments: " + e.Problem }

// RefusedError says that the gate did not let a call or its result through.
type RefusedError struct {
	// Reason is for the model.
	Reason string
	// Ran reports that the tool had its effect, and only its result was blocked.
	Ran bool
	// Err is the failure of a rule or of the approver, which the model is not shown.
	Err error
}

func (e *RefusedError) Error() string { return e.Reason }

// Unwrap returns e.Err.
func (e *RefusedError) Unwrap() error { return e.Err }

func refusal(what, why string) *RefusedError {
	if why != "" {
		what += " (" + why + ")"
	}
	return &RefusedError{Reason: what}
}
