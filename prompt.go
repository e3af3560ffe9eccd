package sandboa

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/tool"
)

const (
	promptUse = "`%s` runs code in a sandboxed Python session. Use it to calculate, and to parse, filter, join or count data."

	promptUseWithTools = " Use it too when a task takes many tool calls, when one call's result feeds the next, or when results are " +
		"large and you need only a part of them."

	promptUseDirect = " Call a tool directly when one call is enough, or when you must read its result to decide what to do next."

	promptAnswer = "\n\nYou get back what the code prints and the value of its last expression, at most %d characters, " +
		"so keep large data in variables and print only what you need. Variables, functions and imports are kept from one " +
		"call to the next, also after an error. Top-level `await` works.\n\n"

	promptTools = "These tools are already defined, as async functions; do not import or redefine them. `await` each call, " +
		"and use `asyncio.gather` to run calls in parallel. Arguments and results are plain data: a TypedDict below is an " +
		"ordinary dict. A tool that fails raises `ToolError`, and a call that is refused raises `PermissionError`.\n\n"

	promptNames = "%s\nIf a stub is missing below, `help(name)` shows it, and `print(await search_tools(\"keywords\"))` finds tools.\n\n"

	promptIndex = "%d tools are already defined, as async functions, from the sources below. Before you call one, read its stub: " +
		"`print(await search_tools(\"keywords\"))` finds tools, and `help(name)` shows one. `await` each call, and use " +
		"`asyncio.gather` to run calls in parallel. Arguments and results are plain data. A tool that fails raises `ToolError`, and a call that is refused raises `PermissionError`.\n\n"
)

const (
	// essentialBytes is the start of a prompt, which must be enough to work with. Claude Code keeps
	// 2,048 characters of a tool's description, and the gateway puts a few lines of its own first.
	essentialBytes = 1750
	maxIndexBytes  = 560
	// maxPromptInstructions is for all sources' instructions together, in characters.
	maxPromptInstructions = 4000
)

// Prompt returns the "## Python" section for the system prompt. The same tools
// and options give the same bytes, in whatever order the tools come, so it can be cached.
//
// The rules are applied afresh: it lists no tool that is hidden, or that needs an approval which a script cannot ask for.
// Past Options.MaxStubChars it lists sources, not stubs. What scripts have done does not change it: see [Session.WithObservedShapes].
func (s *Session) Prompt(ctx context.Context) string {
	stubs := s.listedStubs(ctx)
	name := runPython
	if s.structured {
		name = executePython
	}
	var text strings.Builder
	fmt.Fprintf(&text, "## Python\n\n"+promptUse, name)
	if len(stubs.Stubs) > 0 {
		text.WriteString(promptUseWithTools)
	}
	if slices.ContainsFunc(stubs.Stubs, func(s stub.Stub) bool { return s.Tool.Allows(tool.Direct) }) {
		text.WriteString(promptUseDirect)
	}
	fmt.Fprintf(&text, promptAnswer, s.maxChars)
	indexed := s.tooLong(stubs)
	switch {
	case indexed:
		fmt.Fprintf(&text, promptIndex, len(stubs.Stubs))
		text.WriteString(stubs.Index(min(maxIndexBytes, essentialBytes-text.Len())) + "\n")
	case len(stubs.Stubs) > 0:
		text.WriteString(promptTools)
		source := stubs.Excerpt(withObserved(stubs.Stubs, s.promptShapes)...)
		fence := fenceFor(source)
		source = fence + "python\n" + source + fence
		if text.Len()+len(source) > essentialBytes {
			fmt.Fprintf(&text, promptNames, stubs.Index(essentialBytes-text.Len()-len(promptNames)))
		}
		text.WriteString(source + "\n\n")
	}
	if instructions := s.promptInstructions(ctx, stubs, indexed); instructions != "" {
		text.WriteString(instructions + "\n\n")
	}
	text.WriteString(describe(s.sandbox.Describe(), indexed))
	return strings.TrimSpace(text.String()) + "\n"
}

// promptInstructions leaves out those of the sources in an index, which the model gets with the stubs that it looks up.
func (s *Session) promptInstructions(ctx context.Context, listed *stub.Set, indexed bool) string {
	later := map[string]bool{}
	for _, t := range listed.Stubs {
		later[t.Tool.Source] = indexed
	}
	guided := slices.DeleteFunc(slices.Clone(s.stubs.Guided), func(t *tool.Tool) bool {
		return later[t.Source] || s.gate.Standing(ctx, t) == tool.Hide
	})
	return stub.Instructions(guided, "", maxPromptInstructions)
}

// ListsSources reports whether the prompt now has an index in place of stubs, so that the model has a use for [Session.SearchTool].
func (s *Session) ListsSources(ctx context.Context) bool { return s.tooLong(s.listedStubs(ctx)) }

func (s *Session) tooLong(stubs *stub.Set) bool {
	return utf8.RuneCountInString(stubs.Source()) > s.maxStubs
}

func (s *Session) listedStubs(ctx context.Context) *stub.Set {
	return s.stubs.Only(func(t *tool.Tool) bool { return s.lists(ctx, t) })
}

func (s *Session) lists(ctx context.Context, t *tool.Tool) bool {
	standing := s.gate.Standing(ctx, t)
	return standing != tool.Hide && (standing != tool.Ask || s.gate.AsksInScripts(t) || s.suspends())
}

// FunctionName returns the name under which the prompt now offers a tool to scripts, or nothing if it does not.
func (s *Session) FunctionName(ctx context.Context, t *tool.Tool) string {
	for _, stub := range s.stubs.Stubs {
		if stub.Tool.Source == t.Source && stub.Tool.Name == t.Name && s.lists(ctx, stub.Tool) {
			return stub.Function.Name
		}
	}
	return ""
}

// fenceFor returns a Markdown fence that nothing in text can close.
func fenceFor(text string) string {
	longest, run := 2, 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}
