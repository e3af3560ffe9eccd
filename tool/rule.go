package tool

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Rule decides what becomes of tools, calls and results. A [Gate] consults its
// rules in order, and the strictest verdict wins. A method that fails or panics
// refuses the call, and the model is told why only by a [RefusedError]. Methods
// run concurrently, and must not change the bytes that they are given.
type Rule interface {
	// CheckTool judges a tool whatever its arguments. It is consulted afresh
	// whenever tools are listed, and for every call.
	CheckTool(ctx context.Context, t *Tool) (Verdict, error)
	// CheckCall judges a call whose arguments fit the tool's schema.
	CheckCall(ctx context.Context, call Call) (Verdict, error)
	// CheckResult returns the result to pass it, other JSON to
	// redact it, or an error to block it. It also sees the text of a tool's
	// error: then call.Failed is set, and the result is a JSON string.
	CheckResult(ctx context.Context, call Call, result json.RawMessage) (json.RawMessage, error)
}

// Verdict is a rule's decision. The zero Verdict allows.
type Verdict struct {
	Action Action
	// Reason is shown to the user who is asked, or to the model that is refused.
	Reason string
	// Scope widens an Ask of [Rule.CheckCall]. The answer [ForChat] covers every later
	// call for which this rule gives the same Scope, such as "refunds to order 17".
	// The question shows it. Without one, that answer covers only the same arguments.
	Scope string
}

// Action is what a rule wants done. Of Allow, Ask, Deny and Hide, each is stricter than the one before.
type Action uint8

const (
	// Allow raises no objection. It does not overrule another rule.
	Allow Action = iota
	// Ask needs the user's approval.
	Ask
	// Deny declines the call. The model still sees the tool.
	Deny
	// Hide keeps a tool from the model and from scripts. For one call it is Deny.
	Hide
	// Permit lifts a tool's [Tool.Default]; in sandboa.json it is the action "allow".
	// It does not overrule another rule. For one call it is Allow.
	Permit
)

// restriction gives the action's place in the order of strictness. One that is unknown hides.
func (a Action) restriction() Action {
	if a == Permit {
		return Allow
	}
	return min(a, Hide)
}

// RuleFuncs is a [Rule] made of functions. One that is nil raises no objection.
type RuleFuncs struct {
	Tool   func(ctx context.Context, t *Tool) (Verdict, error)
	Call   func(ctx context.Context, call Call) (Verdict, error)
	Result func(ctx context.Context, call Call, result json.RawMessage) (json.RawMessage, error)
}

// CheckTool calls r.Tool.
func (r RuleFuncs) CheckTool(ctx context.Context, t *Tool) (Verdict, error) {
	if r.Tool == nil {
		return Verdict{}, nil
	}
	return r.Tool(ctx, t)
}

// CheckCall calls r.Call.
func (r RuleFuncs) CheckCall(ctx context.Context, call Call) (Verdict, error) {
	if r.Call == nil {
		return Verdict{}, nil
	}
	return r.Call(ctx, call)
}

// CheckResult calls r.Result.
func (r RuleFuncs) CheckResult(ctx context.Context, call Call, result json.RawMessage) (json.RawMessage, error) {
	if r.Result == nil {
		return result, nil
	}
	return r.Result(ctx, call, result)
}

// Glob returns a rule that gives a verdict on the tools that match any of the patterns, as by [Tool.Matches].
// To allow tools by name is to lift their defaults, so here Allow means [Permit].
func Glob(verdict Verdict, patterns ...string) Rule {
	if verdict.Action == Allow {
		verdict.Action = Permit
	}
	return RuleFuncs{Tool: func(_ context.Context, t *Tool) (Verdict, error) {
		for _, pattern := range patterns {
			if t.Matches(pattern) {
				return verdict, nil
			}
		}
		return Verdict{}, nil
	}}
}

// Matches reports whether a pattern names the tool. In it, * stands for any
// text and ? for one character. It may spell the name as the tool does or as
// Python does (get-user, get_user), and may start with the tool's source
// (files/read_*, files_read_*). Claude Code's spelling works too: mcp__files__read_*,
// and mcp__files for all of that source's tools.
func (t *Tool) Matches(pattern string) bool {
	name := underscored(t.Name)
	if rest, ok := strings.CutPrefix(pattern, "mcp__"); ok && t.Source != "" {
		rest, source := underscored(rest), underscored(t.Source)
		if globMatch(rest, source) || globMatch(rest, source+"__"+name) {
			return true
		}
	}
	if source, rest, qualified := strings.Cut(pattern, "/"); qualified {
		return globMatch(pattern, t.Name) || globMatch(underscored(source), underscored(t.Source)) && globMatch(underscored(rest), name)
	}
	pattern = underscored(pattern)
	if rest, ok := strings.CutPrefix(pattern, underscored(t.Source)+"_"); ok && t.Source != "" && globMatch(rest, name) {
		return true
	}
	// Python's spelling may have an underscore added, as in class_ and _2fa.
	return globMatch(pattern, name) || pattern == name+"_" || pattern == "_"+name
}

func underscored(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || r == '?' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

func globMatch(glob, text string) bool {
	pattern, name := []rune(glob), []rune(text)
	p, n, afterStar, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, resume = p, n
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			p, n = p+1, n+1
		case afterStar >= 0:
			resume++
			p, n = afterStar, resume
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}

// Redact returns a rule that replaces each match in the strings of every result
// and in the text of every error. Keys, numbers and structure stay as they are.
func Redact(pattern *regexp.Regexp, replacement string) Rule {
	return RuleFuncs{Result: func(_ context.Context, _ Call, result json.RawMessage) (json.RawMessage, error) {
		value, err := rawjson.Parse(result)
		if err != nil {
			return nil, err
		}
		return rawjson.MapStrings(value, func(text string) string { return pattern.ReplaceAllLiteralString(text, replacement) }), nil
	}}
}
