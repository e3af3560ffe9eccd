package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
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
	// A sandbox-only tool cannot be called directly, so its calls always wait.
	ApproveInScripts bool
	// AskTogether lets calls of Approve overlap, for an approver that shows several questions at once.
	AskTogether bool
	// CannotAsk replaces the advice to call the tool directly, where no model reads it.
	CannotAsk string
	// Observe is told of each call as it arrives, and the function that it
	// returns, unless that is nil, of what the caller gets. Calls overlap.
	Observe func(ctx context.Context, call Call) func(result json.RawMessage, err error)

	allowances sync.Map // keyed by Allowance
	makeTurn   sync.Once
	turn       chan struct{} // holds a token while the user is being asked
}

// Call runs a tool and returns its JSON result. A handler's panic is an error.
func (g *Gate) Call(ctx context.Context, call Call) (json.RawMessage, error) {
	result, err := g.Do(ctx, call, nil)
	return result.Value, err
}

// Do is [Gate.Call] for a caller that can show images. If perform is set, it does the work in place of the tool's handler.
func (g *Gate) Do(ctx context.Context, call Call, perform func(context.Context, Call) (Result, error)) (result Result, err error) {
	if err := call.Tool.Check(); err != nil {
		return Result{}, err
	}
	if len(call.Arguments) == 0 {
		call.Arguments = json.RawMessage("{}")
	}
	if call.Caller != Sandbox {
		call.Caller = Direct
	}
	if call.ID == "" {
		call.ID = ids.New("call")
	}
	if call.Workspace == nil {
		call.Workspace = noWorkspace{}
	}
	call.Failed, call.Blocks, call.Images, call.Scope = false, false, nil, ""
	if g.Observe != nil {
		if done := g.Observe(ctx, call); done != nil {
			defer func() { done(result.Value, err) }()
		}
	}
	if err := g.admit(ctx, call); err != nil {
		return Result{}, err
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if perform == nil {
		perform = runHandler
	}
	served := &serving{Context: ctx, call: call}
	result, err = recovering(func() (Result, error) { return perform(served, call) })
	if err != nil {
		return Result{}, g.failure(ctx, call, err)
	}
	served.addTo(&result)
	if len(result.Value) == 0 {
		result.Value = json.RawMessage("null")
	}
	call.Images = result.Images
	checked, err := g.checkResult(ctx, call, result.Value)
	if (len(result.Images) > 0 || result.Failure != nil) && !bytes.Equal(checked, result.Value) {
		// What the rule took out of the text may be in these too.
		result.Images = nil
		if result.Failure != nil {
			result.Failure = errors.New("it failed")
		}
	}
	if err != nil {
		result.Blocks = nil
	} else if result.Blocks != nil {
		result.Blocks = g.checkBlocks(ctx, call, result.Blocks, !bytes.Equal(checked, result.Value))
	}
	result.Value = checked
	return result, err
}

// failure returns what the caller gets for a tool's error.
func (g *Gate) failure(ctx context.Context, call Call, err error) error {
	later, panicked := recovering(func() (bool, error) { return errors.Is(err, ErrLater), nil })
	if later {
		return deferred(call, err)
	}
	if panicked != nil { // it is a nil pointer, which callers could not unwrap either
		err = errors.New(fmt.Sprint(err))
	}
	return g.checkFailure(ctx, call, err)
}

func runHandler(ctx context.Context, call Call) (Result, error) {
	value, err := call.Tool.Handler(ctx, call.Arguments)
	return Result{Value: value}, err
}

// Standing returns what the rules now say of a tool, given what the user has
// allowed. Consult it before each model call, and leave out the hidden tools.
func (g *Gate) Standing(ctx context.Context, t *Tool) Action { return g.Verdict(ctx, t).Action }

// Verdict is [Gate.Standing] with its reason.
func (g *Gate) Verdict(ctx context.Context, t *Tool) Verdict {
	verdict, _ := g.checkTool(ctx, t)
	return verdict
}

func (g *Gate) checkRules(ctx context.Context, t *Tool) (strictest Verdict, permitted bool, failure error) {
	for _, rule := range g.Rules {
		verdict, err := recovering(func() (Verdict, error) { return rule.CheckTool(ctx, t) })
		if err != nil {
			verdict = Verdict{Action: Deny, Reason: failureReason(err)}
		}
		permitted = permitted || verdict.Action == Permit
		if action := verdict.Action.restriction(); action > strictest.Action {
			strictest, failure = Verdict{Action: action, Reason: verdict.Reason}, err
		}
	}
	return strictest, permitted, failure
}

func (g *Gate) checkTool(ctx context.Context, t *Tool) (Verdict, error) {
	strictest, permitted, failure := g.checkRules(ctx, t)
	if action := t.Default.Action.restriction(); !permitted && action > strictest.Action {
		strictest, failure = Verdict{Action: action, Reason: t.Default.Reason}, nil
	}
	if t.Like != nil && !permitted {
		if verdict, _, err := g.checkRules(ctx, t.Like); verdict.Action > strictest.Action {
			strictest, failure = Verdict{Action: verdict.Action, Reason: cmp.Or(verdict.Reason, "it can do all that "+t.Like.Name+" can")}, err
		}
	}
	if strictest.Action == Ask && g.allowed(toolAllowance(t)) {
		return Verdict{}, nil
	}
	return strictest, failure
}

// admit asks the user last, so that nobody approves a call that would then be refused.
func (g *Gate) admit(ctx context.Context, call Call) error {
	t := call.Tool
	standing, err := g.checkTool(ctx, t)
	switch {
	case standing.Action == Hide:
		return &RefusedError{Reason: "it is not available"}
	case call.Caller == Sandbox && !t.Allows(Sandbox):
		return &RefusedError{Reason: "it cannot be called from Python; call it directly"}
	case !t.Allows(call.Caller):
		return &RefusedError{Reason: "it can be called only from Python"}
	case standing.Action == Deny:
		return declined(standing.Reason, err)
	case standing.Action == Ask && !call.Approved:
		if err := g.checkCanAsk(call, standing.Reason); err != nil {
			return err
		}
	}
	if err := t.validate(ctx, call.Arguments); err != nil {
		return err
	}
	var questions []question
	for i, rule := range g.Rules {
		verdict, err := recovering(func() (Verdict, error) { return rule.CheckCall(ctx, call) })
		switch action := verdict.Action.restriction(); {
		case err != nil:
			return declined(failureReason(err), err)
		case action >= Deny:
			return declined(verdict.Reason, nil)
		case action == Ask:
			if a := callAllowance(call, i, verdict.Scope); !g.allowed(a) {
				questions = append(questions, question{a, verdict.Reason})
			}
		}
	}
	if standing.Action == Ask {
		questions = append(questions, question{toolAllowance(t), standing.Reason})
	}
	if len(questions) == 0 || call.Approved {
		return nil
	}
	return g.ask(ctx, call, questions)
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
		if untouched := len(checked) == len(result) && &checked[0] == &result[0]; err == nil && !untouched && !json.Valid(checked) {
			err = errors.New("what the rule returned is not JSON")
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
	if redacted, _ := rawjson.Parse(checked); redacted.Kind() == rawjson.String {
		return errors.New(string(redacted.Text()))
	}
	return errors.New(string(checked))
}

func recovering[T any](function func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return function()
}

func (t *Tool) validate(ctx context.Context, arguments json.RawMessage) error {
	value, err := rawjson.Parse(arguments)
	if err != nil {
		return &ArgumentError{"not JSON: " + err.Error()}
	}
	if value.Kind() != rawjson.Object {
		return &ArgumentError{"expected a JSON object"}
	}
	found, err := t.input.ValidateContext(ctx, value)
	if found != nil {
		return &ArgumentError{found.Error()}
	}
	return err
}

func decodingProblem(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &ArgumentError{fmt.Sprintf("%s: %.60s does not fit %s", mismatch.Field, mismatch.Value, mismatch.Type.Kind())}
	}
	return &ArgumentError{err.Error()}
}
