package config

import (
	"context"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/tool"
)

// writtenRule is one name or pattern of a rule, with what a message about it must say.
type writtenRule struct {
	place   string // such as sandboa.json: line 3: rules[0]
	key     string // rules, or a server's own key
	pattern string
	action  tool.Action
	matches func(*tool.Tool) bool
}

func (c decoder) readRule(n node) error {
	var patterns []string
	var word, reason string
	err := n.section(
		field{"tools", list(&patterns, pattern)},
		field{"action", choice(&word, "hide", "ask", "deny", "allow")},
		field{"reason", text(&reason)},
	)
	if err != nil {
		return err
	}
	if len(patterns) == 0 || slices.Contains(patterns, "") || word == "" {
		return n.errorf(`a rule needs "tools" and "action", as in { "tools": "delete_*", "action": "ask" }`)
	}
	action := map[string]tool.Action{"hide": tool.Hide, "ask": tool.Ask, "deny": tool.Deny, "allow": tool.Permit}[word]
	c.Rules = append(c.Rules, tool.Glob(tool.Verdict{Action: action, Reason: reason}, patterns...))
	for _, pattern := range patterns {
		c.Tools.rules = append(c.Tools.rules, writtenRule{n.place(), "rules", pattern, action, func(t *tool.Tool) bool { return t.Matches(pattern) }})
	}
	return nil
}

// pattern refuses the syntax of other globs and of regular expressions, which would silently match nothing.
func pattern(into *string) reader {
	return func(n node) error {
		if err := text(into)(n); err != nil || !strings.ContainsAny(*into, "[]{}|,^$") {
			return err
		}
		return n.errorf(`%s: a pattern has only * and ?; give several as a list, such as ["a_*", "b_*"]`, n.written())
	}
}

// addServerRule reads a client's list of one server's tools. A name that restricts may
// be spelt as in any rule. One that allows is the server's own name for the tool, or * for all.
func (c decoder) addServerRule(server string, n node, action tool.Action) error {
	var names []string
	if err := list(&names, text)(n); err != nil || len(names) == 0 {
		return err
	}
	var written []writtenRule
	for _, name := range names {
		written = append(written, writtenRule{n.place(), visible(n.path), name, action, func(t *tool.Tool) bool {
			return t.Source == server && (name == t.Name || name == "*" || action != tool.Permit && t.Matches(name))
		}})
	}
	c.Tools.rules = append(c.Tools.rules, written...)
	c.Rules = append(c.Rules, tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
		if slices.ContainsFunc(written, func(rule writtenRule) bool { return rule.matches(t) }) {
			return tool.Verdict{Action: action}, nil
		}
		return tool.Verdict{}, nil
	}})
	return nil
}

// RuleFor returns the place of the first rule that gives a tool this action, such
// as "sandboa.json: line 3: rules[0]", or an empty string if there is none.
func (c *Config) RuleFor(t *tool.Tool, action tool.Action) string {
	for _, rule := range c.Tools.rules {
		if rule.action == action && rule.matches(t) {
			return rule.place
		}
	}
	return ""
}
