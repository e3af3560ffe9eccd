package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	// The SDK is given prompts' definitions decoded, so those of one server are bounded more tightly than its tools.
	maxPromptListBytes = 1 << 20
	promptDispatcher   = "prompt"
)

// prompt is one of a server's prompts. To the rules it is a tool of that server.
type prompt struct {
	definition mcp.Prompt
	*tool.Tool
}

// updatePrompts lists a server's prompts. If that fails, its tools still work.
func (u *upstream) updatePrompts(ctx context.Context, l *link.Link) {
	definitions, err := listPrompts(ctx, l)
	if err != nil {
		u.warn("MCP server did not list its prompts", err, l)
		return
	}
	if slices.EqualFunc(u.knownPrompts(), definitions, func(p prompt, d mcp.Prompt) bool { return reflect.DeepEqual(p.definition, d) }) {
		return
	}
	var prompts []prompt
	for _, definition := range definitions {
		get := u.reading(func(ctx context.Context, l *link.Link, arguments rawjson.Value) (json.RawMessage, error) {
			answer, _, err := l.GetPrompt(ctx, definition.Name, arguments)
			callOf(ctx).received.Keep(answer.Release)
			return json.RawMessage(answer.Result), err
		})
		prompts = append(prompts, prompt{definition, &tool.Tool{Name: definition.Name, Source: u.server.Name, InputSchema: json.RawMessage(anyArgumentsSchema), Handler: get}})
	}
	u.prompts.Store(&prompts)
	u.client.announce()
}

func listPrompts(ctx context.Context, l *link.Link) (definitions []mcp.Prompt, _ error) {
	if !l.Has(link.Prompts) {
		return nil, nil
	}
	size := 0
	for item, err := range l.Items(ctx, link.Prompts) {
		size += len(item)
		switch {
		case isUnknownMethod(err):
			return nil, nil
		case err != nil:
			return nil, err
		case size > maxPromptListBytes:
			return nil, fmt.Errorf("its list is larger than %d MB", maxPromptListBytes>>20)
		}
		var definition mcp.Prompt
		if json.Unmarshal(item, &definition) == nil && definition.Name != "" {
			definitions = append(definitions, definition)
		}
	}
	return definitions, nil
}

func (u *upstream) knownPrompts() []prompt {
	if prompts := u.prompts.Load(); prompts != nil {
		return *prompts
	}
	return nil
}

// prompts returns those that the rules do not hide, each under its server's name and its own.
func (g *gateway) prompts(ctx context.Context) (prompts []prompt) {
	g.Client.Tools(ctx) // for the servers that are starting
	taken := map[string]bool{}
	for _, u := range g.Client.upstreams {
		for _, p := range u.knownPrompts() {
			p.definition.Name = p.Source + "_" + p.Name
			for taken[p.definition.Name] {
				p.definition.Name += "_"
			}
			taken[p.definition.Name] = true
			if g.directGate.Standing(ctx, p.Tool) != tool.Hide {
				prompts = append(prompts, p)
			}
		}
	}
	return prompts
}

// addPromptDispatcher gives the SDK its one prompt, as addDispatcher does its one tool.
func (g *gateway) addPromptDispatcher() {
	g.server.AddPrompt(&mcp.Prompt{Name: promptDispatcher}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return new(mcp.GetPromptResult), nil
	})
}

// routePrompts lists and gets the real prompts. The SDK supplies what its revision needs around them.
func (g *gateway) routePrompts(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var name string
		get, _ := request.(*mcp.GetPromptRequest)
		if get != nil && get.Params != nil {
			name, get.Params.Name = get.Params.Name, promptDispatcher
		}
		result, err := next(ctx, method, request)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.ListPromptsResult:
			result.Prompts = []*mcp.Prompt{}
			for _, p := range g.prompts(ctx) {
				result.Prompts = append(result.Prompts, &p.definition)
			}
		case *mcp.GetPromptResult:
			return g.getPrompt(ctx, name, get, result)
		}
		return result, nil
	}
}

func (g *gateway) getPrompt(ctx context.Context, name string, request *mcp.GetPromptRequest, frame *mcp.GetPromptResult) (mcp.Result, error) {
	ticket, _ := json.Marshal(request.Params.Arguments) // strings always have an encoding
	received, err := g.desk.Redeem(ticket)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	defer received.Done()
	prompts := g.prompts(ctx)
	i := slices.IndexFunc(prompts, func(p prompt) bool { return p.definition.Name == name })
	if i < 0 {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown prompt %.100q", name)}
	}
	call := g.newCall(request, name, received)
	if request.ProtocolVersion() >= sessionlessRevision {
		call.offers = link.Offers{} // only a tool's call can be suspended
	}
	ctx, end := call.begin(ctx)
	defer end()
	value, err := g.directGate.Call(ctx, tool.Call{Tool: prompts[i].Tool, Arguments: call.arguments()})
	answer, _ := rawjson.Parse(value)
	if err == nil && answer.Get("messages").Kind() != rawjson.Array {
		err = errors.New("the prompt has no messages")
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	frame.Description = string(wire.Prune(answer.Get("description"), maxErrorBytes).Text())
	return &markedPrompt{frame, received.Mark(answer.Get("messages"))}, nil
}

// markedPrompt has a mark for its messages, so that they reach the client as the bytes that they are.
type markedPrompt struct {
	*mcp.GetPromptResult
	messages rawjson.Value
}

func (p *markedPrompt) MarshalJSON() ([]byte, error) {
	frame, err := json.Marshal(p.GetPromptResult)
	text := wire.AppendMember([]byte("{"), []byte(`"messages"`), p.messages)
	for key, value := range rawjson.Value(frame).Members() {
		if !key.Is("messages") {
			text = wire.AppendMember(text, key, value)
		}
	}
	return append(text, '}'), err
}
