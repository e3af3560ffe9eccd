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

	defaultMatches = 5
	maxOtherNames  = 100
)

// SearchTool returns search_tools, which finds the session's functions by
// keywords and answers with their stubs. Hand it to the model beside
// [Session.Tool] when there are many. Scripts have it whenever they have tools.
func (s *Session) SearchTool() *tool.Tool {
	type arguments struct {
		Query string `json:"query" jsonschema:"Keywords, or a name"`
		Limit uint   `json:"limit,omitempty"`
	}
	t := tool.New(searchTools, "Find the functions that Python code can call. Returns the stubs of the best matches.",
		func(ctx context.Context, in arguments) (string, error) {
			return s.search(ctx, in.Query, int(min(cmp.Or(in.Limit, defaultMatches), maxOtherNames))), nil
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
	stubs := s.listedStubs(ctx)
	found := stubs.Search(query)
	if len(found) == 0 {
		return "No tool matches. Try other words, or the name of a source:\n" + stubs.Index()
	}
	limit = min(limit, len(found))
	text := stubs.Excerpt(found[:limit]...)
	for ; len(text) > s.maxChars && limit > 1; text = stubs.Excerpt(found[:limit]...) {
		limit--
	}
	if others := found[limit:]; len(others) > 0 {
		text += "\n# Other matches: " + joinNames(others) + "\n"
	}
	return fit.Whole(text).Cut(s.maxChars)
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
