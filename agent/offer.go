package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
)

// offer is what a step has for the model, apart from the messages.
type offer struct {
	system    string
	tools     []Definition
	functions []Definition // of scripts
}

// prefix returns the system prompt and the tools to send. Once a reply is bound to
// them they stay as they were, and the model hears of changes in a note on the last result.
// Calls are judged by the step's own tools and rules either way.
func (s *step) prefix(ctx context.Context) offer {
	now := offer{system: s.system(ctx), tools: s.offered}
	if s.code != nil && !s.hidden[s.code] {
		for _, t := range s.tools {
			if name := s.session.FunctionName(ctx, t); name != "" {
				now.functions = append(now.functions, Definition{name, t.Description, t.InputSchema})
			}
		}
	}
	if !s.bound {
		s.sent = now
	} else if news := now.changesSince(s.told); news != "" {
		s.chat.addNote("[The tools have changed.\n" + fit.Whole(news).Cut(defaultMaxResultChars) + "]")
	}
	s.told = now
	return s.sent
}

func (o offer) changesSince(before offer) string {
	var lines []string
	list := func(format string, definitions []Definition) {
		var names []string
		for _, d := range definitions {
			names = append(names, d.Name)
		}
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	sameName := func(a, b Definition) bool { return a.Name == b.Name }
	same := func(a, b Definition) bool {
		return a.Name == b.Name && a.Description == b.Description && slices.Equal(a.InputSchema, b.InputSchema)
	}
	list("These can no longer be called directly: %s.", missing(before.tools, o.tools, sameName))
	list("These can no longer be called from Python: %s.", missing(before.functions, o.functions, sameName))
	list("These Python functions are new or changed, and `help(name)` shows each: %s.", missing(o.functions, before.functions, same))
	for _, d := range missing(o.tools, before.tools, same) {
		lines = append(lines, fmt.Sprintf("You can call the tool %s directly, whatever your list of tools says. Its description is %q, and its input schema is %s",
			d.Name, d.Description, d.InputSchema))
	}
	return strings.Join(lines, "\n")
}

// missing returns those of some that have no match among others.
func missing(some, others []Definition, match func(a, b Definition) bool) []Definition {
	return slices.DeleteFunc(slices.Clone(some), func(a Definition) bool {
		return slices.ContainsFunc(others, func(b Definition) bool { return match(a, b) })
	})
}

// addNote adds to the last message, which the model has not been sent yet.
func (c *Chat) addNote(note string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if last := len(c.history) - 1; last >= 0 {
		c.history[last].Note = strings.TrimSpace(c.history[last].Note + "\n" + note)
	}
}
