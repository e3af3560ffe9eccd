package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/tool"
)

// Tools is the section that says who may call which tools. Tools are named as
// for [tool.Tool.Matches], and a tool's own entry overrides that of its source.
type Tools struct {
	SandboxOnlySources, SandboxOnlyTools []string
	DirectOnlySources, DirectOnlyTools   []string

	ruled []string // the patterns of the rules
}

func (c decoder) readTools(n node) error {
	t := &c.Tools
	err := n.section(
		field{"sandbox_only_sources", list(&t.SandboxOnlySources, text)},
		field{"sandbox_only_tools", list(&t.SandboxOnlyTools, text)},
		field{"direct_only_sources", list(&t.DirectOnlySources, text)},
		field{"direct_only_tools", list(&t.DirectOnlyTools, text)},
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
	return checkPatterns(n, slices.Concat(t.SandboxOnlyTools, t.DirectOnlyTools))
}

func listedAsBoth(name string) error {
	return fmt.Errorf("the tool %q is in both sandbox_only_tools and direct_only_tools; remove it from one", name)
}

// checkPatterns refuses the syntax of other globs and of regular expressions, which would silently match nothing.
func checkPatterns(n node, patterns []string) error {
	for _, pattern := range patterns {
		if strings.ContainsAny(pattern, "[]{}|,^$") {
			return n.errorf(`%q: a pattern has only * and ?; give several as a list, such as ["a_*", "b_*"]`, pattern)
		}
	}
	return nil
}

// Apply returns the tools with their callers set, copying those that it
// changes, and a warning for each name here or in a rule that matches nothing.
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
	warn := func(key, what string, names []string, among []*tool.Tool, matches func(*tool.Tool, string) bool) {
		for _, name := range names {
			if !slices.ContainsFunc(among, func(t *tool.Tool) bool { return matches(t, name) }) {
				warnings = append(warnings, fmt.Sprintf("%s: %q matches no %s", key, name, what))
			}
		}
	}
	comesFrom := func(t *tool.Tool, source string) bool { return t.Source == source }
	warn("sandbox_only_sources", "source", t.SandboxOnlySources, tools, comesFrom)
	warn("sandbox_only_tools", "tool", t.SandboxOnlyTools, tools, (*tool.Tool).Matches)
	warn("direct_only_sources", "source", t.DirectOnlySources, tools, comesFrom)
	warn("direct_only_tools", "tool", t.DirectOnlyTools, tools, (*tool.Tool).Matches)
	warn("rules", "tool", t.ruled, slices.Concat(tools, sessionTools()), (*tool.Tool).Matches)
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
