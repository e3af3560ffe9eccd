package tool

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Approver asks the user whether a call may go ahead. reason is that of the rules
// that ask, and may be empty; call.Scope says what [ForChat] would cover. It should
// return when ctx ends. An error or a panic refuses the call, except that [ErrLater] suspends a durable session.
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

// Allowance is something that the user has allowed for the chat, in a form that can be stored.
// Allowing a tool does not silence a rule that asks about particular arguments.
type Allowance struct {
	Source string `json:"source,omitempty"`
	Tool   string `json:"tool"`
	// Rule is the index of the rule whose CheckCall asks, or -1 if the question is about the tool.
	Rule int `json:"rule"`
	// A rule's question covers the Scope that it names, or else the arguments with this digest.
	Scope     string `json:"scope,omitempty"`
	Arguments string `json:"arguments,omitempty"`
}

const aboutTool = -1

func toolAllowance(t *Tool) Allowance {
	return Allowance{Source: t.Source, Tool: t.Name, Rule: aboutTool}
}

func callAllowance(call Call, rule int, scope string) Allowance {
	a := Allowance{Source: call.Tool.Source, Tool: call.Tool.Name, Rule: rule, Scope: scope}
	if scope == "" {
		value, _ := rawjson.Parse(call.Arguments) // they have been validated
		digest := sha256.New()
		writeSorted(digest, value, 0)
		a.Arguments = hex.EncodeToString(digest.Sum(nil))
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
	Allowance
	reason string
}

// AllowForChat records that the user has allowed a tool that asks first, as when a chat is restored.
func (g *Gate) AllowForChat(t *Tool) { g.allowances.Store(toolAllowance(t), true) }

// Allowances returns all that the user has allowed, for [Gate.Allow] to restore in a gate with the same rules.
func (g *Gate) Allowances() (all []Allowance) {
	for a := range g.allowances.Range {
		all = append(all, a.(Allowance))
	}
	slices.SortFunc(all, func(a, b Allowance) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Arguments, b.Arguments))
	})
	return all
}

// Allow restores what [Gate.Allowances] returned.
func (g *Gate) Allow(allowances ...Allowance) {
	for _, a := range allowances {
		g.allowances.Store(a, true)
	}
}

func (g *Gate) allowed(a Allowance) bool {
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
	case call.Resumable && g.Approve == nil:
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
	questions = slices.DeleteFunc(questions, func(q question) bool { return g.allowed(q.Allowance) })
	if len(questions) == 0 {
		return nil
	}
	reason := reasons(questions)
	call.Scope = scopes(questions)
	if call.OnQuestion != nil {
		call.OnQuestion(reason, call.Scope)
	}
	answer, err := No, ErrLater
	if g.Approve != nil {
		answer, err = recovering(func() (Answer, error) { return g.Approve(ctx, call, reason) })
	}
	switch {
	case ctx.Err() != nil:
		return cancelled(ctx)
	case call.Resumable && errors.Is(err, ErrLater):
		return &UnansweredError{Reason: reason}
	case errors.Is(err, ErrLater):
		return refusal("it needs the user's approval, which only a durable session in the embedded sandbox can wait for", reason)
	case err != nil:
		return &RefusedError{Reason: "the user could not be asked", Err: err}
	case answer == ForChat:
		for _, q := range questions {
			g.allowances.Store(q.Allowance, true)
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
		if q.Scope != "" {
			texts = appendNew(texts, "allowing it for the chat covers "+q.Scope)
		}
	}
	return strings.Join(texts, "; ")
}

func scopes(questions []question) string {
	var texts []string
	for _, q := range questions {
		switch {
		case q.Rule == aboutTool && len(questions) == 1:
			texts = appendNew(texts, "every call of this tool")
		case q.Rule == aboutTool:
			texts = appendNew(texts, "every call of this tool that no other rule asks about")
		case q.Scope == "":
			texts = appendNew(texts, "calls with these same arguments")
		default:
			texts = appendNew(texts, q.Scope)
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
