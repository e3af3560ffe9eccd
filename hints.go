package sandboa

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/preflight"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
)

// hints explains a failure that comes from a common slip.
func (s *Session) hints(ctx context.Context, code string, e *sandbox.Exception) []string {
	switch {
	case e == nil:
	case e.Syntax && strings.Contains(e.Message, "'return' outside function"):
		return []string{"Note: the code is not the body of a function. Print the result, or end with it as an expression, without `return`."}
	case e.Syntax && blockAfterSemicolon().MatchString(e.Traceback):
		return []string{"Note: `for`, `if`, `def` and the like cannot follow a semicolon. Put each statement on a line of its own, and indent the blocks."}
	case e.Type == "AttributeError" && strings.HasPrefix(e.Message, "'dict' object has no attribute '") && len(s.stubs.Stubs) > 0:
		return []string{"Note: read a dict's field as `value[\"name\"]`, not `value.name`. A TypedDict is an ordinary dict."}
	case e.Type == "NameError" || strings.HasPrefix(e.Traceback, "Nothing was run"):
		return s.nameHints(ctx, e)
	case e.Type == "ModuleNotFoundError" || e.Type == "ImportError":
		return s.importHints(ctx, e)
	case e.Type == "UnboundLocalError" || e.Type == "TypeError" && strings.Contains(e.Message, "object is not callable"):
		return s.overwrittenHints(ctx, code, e)
	}
	return nil
}

var blockAfterSemicolon = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`; *(for|while|if|elif|else|try|except|finally|with|def|class|async)\b.*:`)
})

var undefinedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`name '([^']+)' is not defined`) })

func (s *Session) nameHints(ctx context.Context, e *sandbox.Exception) (hints []string) {
	const most = 10
	for _, match := range undefinedName().FindAllStringSubmatch(e.Message+"\n"+e.Traceback, most) {
		if hint := s.nameHint(ctx, match[1]); hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}

func (s *Session) nameHint(ctx context.Context, name string) string {
	if s.history.Lost(name) {
		return fmt.Sprintf("Note: %s was lost when the session restarted. Define or import it again.", name)
	}
	if s.stubs.Meant(name) == nil {
		return ""
	}
	meant := s.listedStubs(ctx).Meant(name)
	if meant == nil {
		return ""
	}
	return fmt.Sprintf("Note: %s could mean a tool of more than one source, so give the source too: %s.", name, strings.Join(meant, " or "))
}

// importHints is for an import of a tool, of its source, or of a module in which models expect tools to be.
func (s *Session) importHints(ctx context.Context, e *sandbox.Exception) []string {
	_, quoted, _ := strings.Cut(e.Message, "'")
	missing, _, _ := strings.Cut(quoted, "'")
	named := map[string]bool{missing: true}
	for line := range strings.Lines(e.Traceback) {
		if _, names, ok := strings.Cut(line, " import "); ok {
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return strings.ContainsRune(" ,;()\n", r) }) {
				named[name] = true
			}
		}
	}
	usual := slices.Contains(preflight.ToolModules, missing)
	if !slices.ContainsFunc(s.listedStubs(ctx).Stubs, func(t stub.Stub) bool { return usual || named[t.Function.Name] || t.Tool.Source == missing }) {
		return nil
	}
	return []string{"Note: tools are not imported. They are already defined, so remove the import and call one by its name: `await name(...)`."}
}

// overwrittenHints is for a call, in the line that failed, of a tool whose name a script has given to a variable.
func (s *Session) overwrittenHints(ctx context.Context, code string, e *sandbox.Exception) (hints []string) {
	called := preflight.Called(ctx, code)
	failing := e.Traceback[max(0, strings.LastIndex(e.Traceback, `File "`)):]
	for _, t := range s.listedStubs(ctx).Stubs {
		for _, name := range []string{t.Function.Name, t.Alias} {
			boundHere, isCalled := called[name]
			if !isCalled || !strings.Contains(failing, name+"(") || !boundHere && !s.history.Bound(name) {
				continue
			}
			hint := fmt.Sprintf("Note: %s is a tool, but a variable of that name hides it. Give the variable another name", name)
			if e.Type == "TypeError" {
				hint += fmt.Sprintf("; at the top level, `del %s` brings the tool back", name)
			}
			hints = append(hints, hint+".")
		}
	}
	return hints
}
