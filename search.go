package sandboa

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const (
	searchTools = "search_tools"

	defaultMatches   = 5
	maxMatches       = 100
	maxOtherNames    = 30
	searchIndexBytes = 2000
	leastStubShare   = 2000

	weakNote      = "# No tool matches this well. These are the nearest; if none fits, try other words, or there may be no such tool.\n\n"
	cannotAskNote = "This tool needs the user's approval, which cannot be asked for here, so a call is refused."
	asksFirstNote = "This tool asks the user first, so a script cannot call it. Call it directly, as the tool %s."
)

// SearchTool returns search_tools, which finds the session's functions by
// keywords and answers with their stubs. Hand it to the model beside
// [Session.Tool] when there are many. Scripts have it whenever they have tools.
func (s *Session) SearchTool() *tool.Tool {
	type arguments struct {
		Query string `json:"query" jsonschema:"What you want to do, or names"`
		Limit uint   `json:"limit,omitempty"`
	}
	t := tool.New(searchTools, "Find the functions that Python code can call. Returns the stubs of the best matches.",
		func(ctx context.Context, in arguments) (string, error) {
			return s.search(ctx, in.Query, int(min(cmp.Or(in.Limit, defaultMatches), maxMatches))), nil
		})
	t.Callers = tool.Direct
	return t
}

// searchFunction is search_tools for scripts. It has no effect and keeps to the rules itself, so it passes no gate but its own.
func (s *Session) searchFunction() sandbox.Function {
	return sandbox.Function{
		Name:      searchTools,
		Params:    []sandbox.Param{{Name: "query"}, {Name: "limit", Optional: true, OmitNone: true}},
		Signature: fmt.Sprintf("%s(query: str, limit: int = %d) -> str", searchTools, defaultMatches),
		Doc:       "Find tools by keywords, or by their name or source. Returns the stubs of the best matches, to print.",
		Call: func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			result, err := new(tool.Gate).Call(ctx, tool.Call{Tool: s.SearchTool(), Arguments: arguments})
			_, err = classify(ctx, err)
			return result, err
		},
	}
}

func (s *Session) search(ctx context.Context, query string, limit int) string {
	visible := s.stubs.Only(func(t *tool.Tool) bool { return s.gate.Standing(ctx, t) != tool.Hide })
	matches := visible.Search(query)
	if len(matches.Stubs) == 0 {
		return fit.Whole("No tool matches. Try other words, or the name of a source:\n" + visible.Index(searchIndexBytes)).Cut(s.maxChars)
	}
	count := min(max(limit, matches.Named), len(matches.Stubs))
	shown := withObserved(matches.Stubs[:count], s.shapes.text)
	for i, match := range shown {
		if s.lists(ctx, match.Tool) {
			continue
		}
		note := cannotAskNote
		if match.Tool.Allows(tool.Direct) && s.gate.CannotAsk == "" {
			note = fmt.Sprintf(asksFirstNote, s.names.DirectName(match))
		}
		shown[i].Function.Doc = strings.TrimSpace(note + "\n\n" + match.Function.Doc)
	}
	var head string
	if !matches.Good {
		head = weakNote
	}
	for ; ; count-- {
		tail := s.searchTail(shown[:count], matches.Stubs[count:])
		room := s.maxChars - len(head) - len(tail)
		if text := visible.Excerpt(shown[:count]...); len(text) <= room {
			return head + text + tail
		}
		// A large stub is abridged before a later one is dropped, as long as each keeps a useful share.
		if share := room / count; count == 1 || share >= leastStubShare {
			parts := []string{head}
			for _, match := range shown[:count] {
				parts = append(parts, visible.Abridged(match, max(share, s.maxChars/2/count)))
			}
			return fit.Whole(strings.Join(parts, "") + tail).Cut(s.maxChars)
		}
	}
}

// searchTail is what follows the stubs: their sources' instructions, and the names of the other matches.
func (s *Session) searchTail(shown, others []stub.Stub) (text string) {
	tools := make([]*tool.Tool, len(shown))
	for i, match := range shown {
		tools[i] = match.Tool
	}
	if instructions := stub.Instructions(tools, "# ", s.maxChars/5); instructions != "" {
		text = "\n" + instructions + "\n"
	}
	if len(others) > 0 {
		text += "\n# Other matches: " + joinNames(others) + "\n"
	}
	return text
}

func joinNames(stubs []stub.Stub) string {
	var names []string
	for i, match := range stubs {
		if i == maxOtherNames {
			names = append(names, fmt.Sprintf("and %d more", len(stubs)-i))
			break
		}
		names = append(names, match.Function.Name)
	}
	return strings.Join(names, ", ")
}
