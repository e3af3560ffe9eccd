package config

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/tool"
)

// This file reads the keys by which a client limits a server: how long a call may take, and which tools may be called.

// maxRequestTimeout is Claude Code's cap on request_timeout_ms.
const maxRequestTimeout = 5 * time.Minute

// readMilliseconds passes over a value below 1000, as Claude Code does. Other clients count this key in seconds.
func (c decoder) readMilliseconds(into *time.Duration) reader {
	return func(n node) error {
		var unset error
		n.unset = &unset
		written, err := n.scalar("a number")
		if errors.Is(err, errSealed) {
			return err
		}
		milliseconds, _ := strconv.ParseFloat(strings.TrimSpace(written), 64) // 0 if it is no number
		if milliseconds >= 1000 {
			*into = time.Duration(min(milliseconds, math.MaxInt32) * float64(time.Millisecond))
		} else {
			c.Warnings = append(c.Warnings, n.errorf("this sets no limit; give milliseconds, 1000 or more").Error())
		}
		return nil
	}
}

// restrictions are the words of Claude Code's tools and toolPermissions. Those that allow
// lift nothing here, since they were given to a tool that the user sees called.
var restrictions = map[string]tool.Action{"always_ask": tool.Ask, "ask": tool.Ask, "always_deny": tool.Deny, "deny": tool.Deny, "blocked": tool.Deny}

func (c decoder) addPolicy(server string, name, policy node) error {
	if policy.isNull() {
		return nil
	}
	var word string
	err := choice(&word, "always_allow", "always_ask", "always_deny", "allow", "ask", "deny", "blocked")(policy)
	if action, restricts := restrictions[word]; restricts {
		return c.addServerRule(server, name, action)
	}
	return err
}

func (c decoder) readToolPermissions(server string, n node) error {
	return n.eachMember(func(member node) error {
		return c.addPolicy(server, member.literal(member.key, hujson.String(member.key)), member)
	})
}

// readToolPolicies reads Claude Code's list of policies, or Copilot's list of the only tools to offer.
func (c decoder) readToolPolicies(server string, n node) error {
	var only []string
	hasPolicies := false
	err := n.eachItem(func(item node) error {
		if item.kind() != '{' {
			return list(&only, text)(item)
		}
		hasPolicies = true
		name := item.member("name")
		if name.isNull() {
			return item.errorf(`a tool's policy needs "name"`)
		}
		return item.openSection([]field{
			{"name", ignored},
			{"permission_policy", func(policy node) error { return c.addPolicy(server, name, policy) }},
			{"org_max_permission", func(policy node) error { return c.addPolicy(server, name, policy) }},
		}, nil)
	})
	switch {
	case err != nil:
		return err
	case hasPolicies && len(only) > 0:
		return n.errorf("give either tools' names or their policies, not both")
	case len(only) > 0 && !slices.Contains(only, "*"):
		c.hideAllBut(server, only)
	}
	return nil
}

func (c decoder) hideAllBut(server string, names []string) {
	c.Rules = append(c.Rules, tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
		if t.Source == server && !slices.Contains(names, t.Name) {
			return tool.Verdict{Action: tool.Hide}, nil
		}
		return tool.Verdict{}, nil
	}})
}
