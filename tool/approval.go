package tool

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Approver asks the user whether a call may go ahead. reason is that of the rules
// that ask, and may be empty; call.Scope says what [ForChat] would cover. It should
// return when ctx ends. An error or a panic refuses the call.
type Approver func(ctx context.Context, call Call, reason string) (Answer, error)

// Answer is the user's reply.
type Answer uint8

const (
	// No refuses the call.
	No Answer = iota
	// Once allows this call.
	Once
	// ForChat allows this call, and stops the same question for the life of the [Gate].
	// A question about a tool covers all its calls. One about a call covers only
	// the same arguments, or the [Verdict.Scope] that its rule names.
	ForChat
)

// allowance is something that the user can allow for the chat. Allowing a tool
// does not silence a rule that asks about particular arguments.
type allowance struct {
	source, name string
	rule         int // the index of the rule whose CheckCall asks, or aboutTool
	// A rule's question covers the scope that it names, or else these arguments.
	scope     string
	arguments [sha256.Size]byte
}

const aboutTool = -1

func toolAllowance(t *Tool) allowance {
	return allowance{source: t.Source, name: t.Name, rule: aboutTool}
}

func callAllowance(call Call, rule int, scope string) allowance {
	a := allowance{source: call.Tool.Source, name: call.Tool.Name, rule: rule, scope: scope}
	if scope == "" {
		value, _ := rawjson.Parse(call.Arguments) // they have been validated
		digest := sha256.New()
		writeSorted(digest, value, 0)
		digest.Sum(a.arguments[:0])
	}
	return a
}

// writeSorted writes the same bytes for values that differ only in spacing and in the order of keys.
// Each level reads its text again, so deep ones are left as they are: at worst the user is asked twice.
func writeSorted(w io.Writer, value rawjson.Value, depth int) {
	const maxDepth = 8
	switch kind := value.Kind(); {
	case depth < maxDepth && kind == rawjson.Object:
		var members [][2]rawjson.Value
		for key, member := range value.Members() {
			members = append(members, [2]rawjson.Value{key, member})
		}
		// Readers take the last of two keys that differ only in case or escapes, so those keep their order.
		slices.SortStableFunc(members, func(a, b [2]rawjson.Value) int {
			return bytes.Compare(bytes.ToUpper(bytes.ToLower(a[0].Text())), bytes.ToUpper(bytes.ToLower(b[0].Text())))
		})
		_, _ = io.WriteString(w, "{")
		for _, member := range members {
			_, _ = w.Write(member[0])
			writeSorted(w, member[1], depth+1)
		}
		_, _ = io.WriteString(w, "}")
	case depth < maxDepth && kind == rawjson.Array:
		_, _ = io.WriteString(w, "[")
		for item := range value.Items() {
			writeSorted(w, item, depth+1)
		}
		_, _ = io.WriteString(w, "]")
	default:
		_, _ = w.Write(value)
		_, _ = io.WriteString(w, ",")
	}
}

// question is one rule's reason to ask.
type question struct {
	allowance
	reason string
}

// AllowForChat records that the user has allowed a tool that asks first, as when a chat is restored.
func (g *Gate) AllowForChat(t *Tool) { g.allowances.Store(toolAllowance(t), true) }

func (g *Gate) allowed(a allowance) bool {
	_, ok := g.allowances.Load(a)
	return ok
}

// AsksInScripts reports whether a script's call of t can wait for the user's answer.
// That of a sandbox-only tool always can, since the model has no other way to make it.
func (g *Gate) AsksInScripts(t *Tool) bool {
	return g.Approve != nil && (g.ApproveInScripts || !t.Allows(Direct))
}

// checkCanAsk refuses a call that needs an answer which cannot be had.
func (g *Gate) checkCanAsk(call Call, reason string) error {
	switch mustBeDirect := call.Caller == Sandbox && !g.AsksInScripts(call.Tool) && call.Tool.Allows(Direct); {
	case mustBeDirect && g.CannotAsk != "":
		refused := refusal("it needs the user's approval", reason)
		refused.Reason += "; " + g.CannotAsk
		return refused
	case mustBeDirect:
		return refusal("it needs the user's approval, which Python cannot ask for; call it directly", reason)
	case g.Approve == nil:
		return refusal("it needs the user's approval, and there is nobody to ask", reason)
	}
	return nil
}

// ask puts one question at a time, unless AskTogether is set, so that an answer for the chat also settles the calls that wait behind it.
func (g *Gate) ask(ctx context.Context, call Call, questions []question) error {
	if err := g.checkCanAsk(call, reasons(questions)); err != nil {
		return err
	}
	defer pause.Hold(ctx)()
	if !g.AskTogether {
		g.makeTurn.Do(func() { g.turn = make(chan struct{}, 1) })
		select {
		case g.turn <- struct{}{}:
			defer func() { <-g.turn }()
		case <-ctx.Done():
			return cancelled(ctx)
		}
	}
	questions = slices.DeleteFunc(questions, func(q question) bool { return g.allowed(q.allowance) })
	if len(questions) == 0 {
		return nil
	}
	reason := reasons(questions)
	call.Scope = scopes(questions)
	if call.OnQuestion != nil {
		call.OnQuestion(reason, call.Scope)
	}
	answer, err := recovering(func() (Answer, error) { return g.Approve(ctx, call, reason) })
	switch {
	case ctx.Err() != nil:
		return cancelled(ctx)
	case err != nil:
		return &RefusedError{Reason: "the user could not be asked", Err: err}
	case answer == ForChat:
		for _, q := range questions {
			g.allowances.Store(q.allowance, true)
		}
	case answer != Once:
		return &RefusedError{Reason: "the user did not allow this call"}
	}
	return nil
}

// reasons gives every rule's reason, since one answer settles them all. A wider
// scope is part of it, so that an approver which shows only the reason shows that too.
func reasons(questions []question) string {
	var texts []string
	for _, q := range questions {
		texts = appendNew(texts, q.reason)
		if q.scope != "" {
			texts = appendNew(texts, "allowing it for the chat covers "+q.scope)
		}
	}
	return strings.Join(texts, "; ")
}

func scopes(questions []question) string {
	var texts []string
	for _, q := range questions {
		switch {
		case q.rule == aboutTool && len(questions) == 1:
			texts = appendNew(texts, "every call of this tool")
		case q.rule == aboutTool:
			texts = appendNew(texts, "every call of this tool that no other rule asks about")
		case q.scope == "":
			texts = appendNew(texts, "calls with these same arguments")
		default:
			texts = appendNew(texts, q.scope)
		}
	}
	return strings.Join(texts, ", and ")
}

func appendNew(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func cancelled(ctx context.Context) error {
	return &RefusedError{Reason: "the call was cancelled before the user answered", Err: context.Cause(ctx)}
}
