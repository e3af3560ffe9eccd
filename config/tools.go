package config

import (
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/tool"
)

// Tools is the section that says who may call which tools. Tools are named as
// for [tool.Tool.Matches], and a tool's own entry overrides that of its source.
type Tools struct {
	SandboxOnlySources, SandboxOnlyTools []string
	DirectOnlySources, DirectOnlyTools   []string

	rules []writtenRule
}

func (c decoder) readTools(n node) error {
	t := &c.Tools
	err := n.section(
		field{"sandbox_only_sources", list(&t.SandboxOnlySources, text)},
		field{"sandbox_only_tools", list(&t.SandboxOnlyTools, pattern)},
		field{"direct_only_sources", list(&t.DirectOnlySources, text)},
		field{"direct_only_tools", list(&t.DirectOnlyTools, pattern)},
	)
	if err != nil {
		return err
	}
	for _, name := range t.SandboxOnlySources {
		if slices.Contains(t.DirectOnlySources, name) {
			return n.errorf("the source %q is in both sandbox_only_sources and direct_only_sources; remove it from one", name)
		}
	}
	for _, name := range t.SandboxOnlyTools {
		if slices.Contains(t.DirectOnlyTools, name) {
			return n.errorf("%w", listedAsBoth(name))
		}
	}
	return nil
}

func listedAsBoth(name string) error {
	return fmt.Errorf("the tool %q is in both sandbox_only_tools and direct_only_tools; remove it from one", name)
}

// Apply returns the tools with their callers set, copying those that it
// changes, and a warning for each name here or in a restricting rule that matches
// nothing. The warnings are true only if the tools of every source are given.
func (t *Tools) Apply(tools []*tool.Tool) (applied []*tool.Tool, warnings []string, err error) {
	for _, original := range tools {
		if err := original.Check(); err != nil {
			return nil, nil, err
		}
		sandboxOnly, directOnly := slices.ContainsFunc(t.SandboxOnlyTools, original.Matches), slices.ContainsFunc(t.DirectOnlyTools, original.Matches)
		if sandboxOnly && directOnly {
			return nil, nil, listedAsBoth(original.Name)
		}
		switch {
		case sandboxOnly, !directOnly && slices.Contains(t.SandboxOnlySources, original.Source):
			applied = append(applied, original.WithCallers(tool.Sandbox))
		case directOnly, slices.Contains(t.DirectOnlySources, original.Source):
			applied = append(applied, original.WithCallers(tool.Direct))
		default:
			applied = append(applied, original)
		}
	}
	warn := func(key, what string, names []string, matches func(*tool.Tool, string) bool) {
		for _, name := range names {
			if !slices.ContainsFunc(tools, func(t *tool.Tool) bool { return matches(t, name) }) {
				warnings = append(warnings, fmt.Sprintf("%s: %q matches no %s", key, name, what))
			}
		}
	}
	comesFrom := func(t *tool.Tool, source string) bool { return t.Source == source }
	warn("sandbox_only_sources", "source", t.SandboxOnlySources, comesFrom)
	warn("sandbox_only_tools", "tool", t.SandboxOnlyTools, (*tool.Tool).Matches)
	warn("direct_only_sources", "source", t.DirectOnlySources, comesFrom)
	warn("direct_only_tools", "tool", t.DirectOnlyTools, (*tool.Tool).Matches)
	ruled := slices.Concat(tools, sessionTools())
	for _, rule := range t.rules {
		if rule.action != tool.Permit && !slices.ContainsFunc(ruled, rule.matches) {
			warnings = append(warnings, fmt.Sprintf("%s: %q matches no tool", rule.key, rule.pattern))
		}
	}
	return applied, warnings, nil
}

// sessionTools stands for the tools that a session brings, which rules cover too.
func sessionTools() []*tool.Tool {
	tools := []*tool.Tool{{Name: "run_python"}, {Name: "execute_python"}, {Name: "search_tools"}}
	for _, name := range []string{"bash", "read_file", "write_file", "list_files", "upload_file", "download_file", "install_packages"} {
		tools = append(tools, &tool.Tool{Source: "workspace", Name: name})
	}
	return tools
}
