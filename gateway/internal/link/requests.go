package link

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// firstRoundsRevision is the first in which a server asks by answering input_required, and an empty cursor is a cursor.
const firstRoundsRevision = "2026-07-28"

// List is something that a server lists, by the key that its pages have it under.
type List string

// The lists.
const (
	Tools     List = "tools"
	Prompts   List = "prompts"
	Resources List = "resources"
	Templates List = "resourceTemplates"
)

// Has reports whether the server says that it has prompts, or resources and their templates.
func (l *Link) Has(list List) bool {
	has := l.session.InitializeResult().Capabilities
	return has != nil && (list == Prompts && has.Prompts != nil || (list == Resources || list == Templates) && has.Resources != nil)
}

// Items yields all of a list, page by page, or an error. To keep an item, copy it: it is a slice of its page.
func (l *Link) Items(ctx context.Context, list List) iter.Seq2[rawjson.Value, error] {
	return func(yield func(rawjson.Value, error) bool) {
		var cursor, first rawjson.Value
		seen, size := map[string]bool{}, 0
		for {
			page, err := l.page(ctx, list, cursor)
			page.Release() // a list has a limit of its own
			size += len(page.Result)
			if err == nil && size > MaxListBytes {
				err = fmt.Errorf("its list is larger than %d MB", MaxListBytes>>20)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			items := page.Result.Get(string(list))
			if cursor == nil {
				first = items
			} else if cursor.Is("") && len(first) > len("[]") && bytes.Equal(items, first) { // it meant the end, and has begun again
				return
			}
			for item := range items.Items() {
				if !yield(item, nil) {
					return
				}
			}
			cursor = page.Result.Get("nextCursor")
			if cursor.Kind() != rawjson.String || seen[string(cursor)] || cursor.Is("") && l.Revision() < firstRoundsRevision {
				return
			}
			seen[string(cursor)] = true
		}
	}
}

func (l *Link) page(ctx context.Context, list List, cursor rawjson.Value) (Answer, error) {
	// The SDK keeps pages by their cursors, and leaves out an empty one. So it is shown the cursor with its quotes.
	shown := string(cursor)
	answer, _, err := l.send(ctx, &exchange{cursor: cursor}, func(ctx context.Context) (err error) {
		switch list {
		case Tools:
			_, err = l.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: shown})
		case Prompts:
			_, err = l.session.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: shown})
		case Resources:
			_, err = l.session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: shown})
		case Templates:
			_, err = l.session.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Cursor: shown})
		}
		return err
	})
	if list == Tools {
		l.started.Store(true)
	}
	if needsInput(answer.Result) {
		answer.Release()
		return Answer{}, fmt.Errorf("it asks for input before it lists its %s", list)
	}
	return answer, err
}

// CallTool calls a tool once. meta is for params._meta, and may be nil.
func (l *Link) CallTool(ctx context.Context, name string, arguments json.RawMessage, meta map[string]any) (Answer, Fate, error) {
	var whole rawjson.Value
	shown := rawjson.Value(arguments)
	if len(arguments) > maxHeaderBytes {
		var err error
		if whole, err = rawjson.Parse(arguments); err != nil {
			return Answer{}, Answered, err
		}
		shown = wire.Prune(whole, maxHeaderBytes)
	}
	return l.sendInRounds(ctx, whole, func(ctx context.Context) error {
		_, err := l.session.CallTool(ctx, &mcp.CallToolParams{Meta: l.withOffers(ctx, meta), Name: name, Arguments: json.RawMessage(shown)})
		return err
	})
}

// ReadResource reads a resource.
func (l *Link) ReadResource(ctx context.Context, uri string) (Answer, Fate, error) {
	return l.sendInRounds(ctx, nil, func(ctx context.Context) error {
		_, err := l.session.ReadResource(ctx, &mcp.ReadResourceParams{Meta: l.withOffers(ctx, nil), URI: uri})
		return err
	})
}

// GetPrompt fills in a prompt. The arguments are an object of strings.
func (l *Link) GetPrompt(ctx context.Context, name string, arguments rawjson.Value) (Answer, Fate, error) {
	return l.sendInRounds(ctx, arguments, func(ctx context.Context) error {
		placeholder := map[string]string{"": ""} // the SDK would leave out an empty map
		_, err := l.session.GetPrompt(ctx, &mcp.GetPromptParams{Meta: l.withOffers(ctx, nil), Name: name, Arguments: placeholder})
		return err
	})
}

// withOffers tells the server what this request's own client can answer, where the revision allows it.
func (l *Link) withOffers(ctx context.Context, meta map[string]any) map[string]any {
	if l.Revision() < firstRoundsRevision {
		return meta
	}
	var offers Offers
	if asker := askerOf(ctx); asker != nil {
		offers = asker.Offers()
	}
	declared := map[string]any{}
	if elicitation := offers.capabilities().Elicitation; elicitation != nil {
		declared["elicitation"] = elicitation
	}
	if offers.Roots {
		declared["roots"] = struct{}{}
	}
	all := map[string]any{mcp.MetaKeyClientCapabilities: declared}
	maps.Copy(all, meta)
	return all
}
