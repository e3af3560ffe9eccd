package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sandboa/sandboa/internal/rawjson"
)

// Gate is what every tool call passes, the model's own and a script's: who may
// call, the rules on the tool, the arguments' schema, the rules on the call,
// the user's approval, the handler, and the rules on the result.
//
// It remembers what the user has allowed, so each chat has its own. The zero
// Gate has no rules. A Gate is safe for concurrent use, and must not be changed
// or copied after its first use.
type Gate struct {
	Rules []Rule
	// Approve asks the user, one question at a time. Without it, a call that needs approval is refused.
	Approve Approver
	// ApproveInScripts lets a script wait for Approve, with its timeout stopped.
	// Otherwise its call is refused, and the model is told to call the tool directly.
	ApproveInScripts bool
	// Observe is told of each call as it arrives, and the function that it
	// returns, unless that is nil, of what the caller gets. Calls overlap.
	Observe func(ctx context.Context, call Call) func(result json.RawMessage, err error)

	allowances sync.Map // keyed by question
	makeTurn   sync.Once
	turn       chan struct{} // holds a token while the user is being asked
}

// Call is one use of a tool.
type Call struct {
	Tool *Tool
	// Arguments are a JSON object. Empty means {}.
	Arguments json.RawMessage
	// Caller is where the call comes from. Zero means Direct.
	Caller Caller
	// Failed is set for [Rule.CheckResult] when the result is the text of the tool's error.
	Failed bool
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

// Call runs a tool and returns its JSON result. A handler's panic is an error.
func (g *Gate) Call(ctx context.Context, call Call) (result json.RawMessage, err error) {
	if err := call.Tool.Check(); err != nil {
		return nil, err
	}
	if len(call.Arguments) == 0 {
		call.Arguments = json.RawMessage("{}")
	}
	if call.Failed = false; call.Caller != Sandbox {
		call.Caller = Direct
	}
	if g.Observe != nil {
		if done := g.Observe(ctx, call); done != nil {
			defer func() { done(result, err) }()
		}
	}
	if err := g.admit(ctx, call); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	result, err = recovering(func() (json.RawMessage, error) { return call.Tool.Handler(ctx, call.Arguments) })
	if err != nil {
		return nil, g.checkFailure(ctx, call, err)
	}
	if len(result) == 0 {
		result = json.RawMessage("null")
	}
	return g.checkResult(ctx, call, result)
}

// Standing returns what the rules now say of a tool, given what the user has
// allowed. Consult it before each model call, and leave out the hidden tools.
func (g *Gate) Standing(ctx context.Context, t *Tool) Action {
	verdict, _ := g.checkTool(ctx, t)
	return verdict.Action
}

func (g *Gate) checkTool(ctx context.Context, t *Tool) (strictest Verdict, failure error) {
	for _, rule := range g.Rules {
		verdict, err := recovering(func() (Verdict, error) { return rule.CheckTool(ctx, t) })
		if err != nil {
			verdict = Verdict{Deny, failureReason(err)}
		}
		if verdict.Action > strictest.Action {
			strictest, failure = Verdict{min(verdict.Action, Hide), verdict.Reason}, err
		}
	}
	if strictest.Action == Ask && g.allowed(question{t.Source, t.Name, aboutTool}) {
		return Verdict{}, nil
	}
	return strictest, failure
}

// admit asks the user last, so that nobody approves a call that would then be refused.
func (g *Gate) admit(ctx context.Context, call Call) error {
	t := call.Tool
	standing, err := g.checkTool(ctx, t)
	var questions []question
	switch {
	case standing.Action == Hide:
		return &RefusedError{Reason: "it is not available"}
	case call.Caller == Sandbox && !t.Allows(Sandbox):
		return &RefusedError{Reason: "it cannot be called from Python; call it directly"}
	case !t.Allows(call.Caller):
		return &RefusedError{Reason: "it can be called only from Python"}
	case standing.Action == Deny:
		return declined(standing.Reason, err)
	case standing.Action == Ask:
		if err := g.checkCanAsk(call, standing.Reason); err != nil {
			return err
		}
		questions = append(questions, question{t.Source, t.Name, aboutTool})
	}
	if err := t.validate(call.Arguments); err != nil {
		return err
	}
	var reason string
	for i, rule := range g.Rules {
		verdict, err := recovering(func() (Verdict, error) { return rule.CheckCall(ctx, call) })
		switch q := (question{t.Source, t.Name, i}); {
		case err != nil:
			return declined(failureReason(err), err)
		case verdict.Action >= Deny:
			return declined(verdict.Reason, nil)
		case verdict.Action == Ask && !g.allowed(q):
			questions, reason = append(questions, q), cmp.Or(reason, verdict.Reason)
		}
	}
	if len(questions) == 0 {
		return nil
	}
	return g.ask(ctx, call, questions, cmp.Or(reason, standing.Reason))
}

func declined(reason string, cause error) error {
	refused := refusal("a rule declined this call", reason)
	refused.Err = cause
	return refused
}

// failureReason keeps a rule's own errors, which may hold anything, from the model.
func failureReason(err error) string {
	if refused, ok := errors.AsType[*RefusedError](err); ok && refused != nil {
		return refused.Reason
	}
	return "the rule failed"
}

func (g *Gate) checkResult(ctx context.Context, call Call, result json.RawMessage) (json.RawMessage, error) {
	for _, rule := range g.Rules {
		checked, err := recovering(func() (json.RawMessage, error) { return rule.CheckResult(ctx, call, result) })
		if untouched := len(checked) == len(result) && &checked[0] == &result[0]; err == nil && !untouched {
			err = checkSameType(result, checked)
		}
		if err != nil {
			refused := refusal("it ran, but a rule blocked its result", failureReason(err))
			refused.Ran, refused.Err = true, err
			return nil, refused
		}
		result = checked
	}
	return result, nil
}

// checkFailure lets the rules redact or block an error's text.
func (g *Gate) checkFailure(ctx context.Context, call Call, failure error) error {
	if len(g.Rules) == 0 {
		return failure
	}
	call.Failed = true
	text := rawjson.Quote(fmt.Sprint(failure)) // fmt survives the Error method of a nil pointer
	checked, err := g.checkResult(ctx, call, json.RawMessage(text))
	if err != nil {
		return err
	}
	if string(checked) == string(text) {
		return failure
	}
	var redacted string
	if err := json.Unmarshal(checked, &redacted); err != nil {
		return err
	}
	return errors.New(redacted)
}

func checkSameType(original, redacted json.RawMessage) error {
	before, beforeErr := rawjson.Parse(original)
	after, afterErr := rawjson.Parse(redacted)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return fmt.Errorf("the result is not JSON: %w", err)
	}
	if before.Kind() != after.Kind() {
		return errors.New("a redacted result must be of the same JSON type as the tool's")
	}
	return nil
}

func recovering[T any](function func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return function()
}

func (t *Tool) validate(arguments json.RawMessage) error {
	value, err := rawjson.Parse(arguments)
	if err != nil {
		return &ArgumentError{"not JSON: " + err.Error()}
	}
	if value.Kind() != rawjson.Object {
		return &ArgumentError{"expected a JSON object"}
	}
	if found := t.input.Validate(value); found != nil {
		return &ArgumentError{found.Error()}
	}
	return nil
}

func decodingProblem(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &ArgumentError{fmt.Sprintf("%s: %.60s does not fit %s", mismatch.Field, mismatch.Value, mismatch.Type.Kind())}
	}
	return &ArgumentError{err.Error()}
}
