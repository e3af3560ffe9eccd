package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/rawjson"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// workspaceTools are those of one session, if it is on a machine.
func (g *gateway) workspaceTools(ctx context.Context, session sandbox.Session) ([]*tool.Tool, error) {
	view, err := sandboa.New(ctx, sandboa.Options{Session: session, MaxOutputChars: g.MaxOutputChars})
	if err != nil {
		return nil, err
	}
	return view.WorkspaceTools(), nil
}

// runWorkspaceTool calls, in the client's own session, the tool that model describes.
func (g *gateway) runWorkspaceTool(ctx context.Context, model *tool.Tool, peer *mcp.ServerSession, arguments json.RawMessage) *mcp.CallToolResult {
	listed := withHandle(model, g.usesHandles(peer))
	return g.inSession(ctx, listed, peer, arguments, func(ctx context.Context, fields rawjson.Value) (string, error) {
		own, err := g.workspaceTools(ctx, callOf(ctx).session.sandbox)
		if err != nil {
			return "", err
		}
		rest := map[string]json.RawMessage{}
		for key, value := range fields.Members() {
			rest[string(key.Text())] = json.RawMessage(value)
		}
		delete(rest, "session")
		arguments, err := json.Marshal(rest)
		if err != nil {
			return "", err
		}
		answer, err := own[slices.IndexFunc(own, func(t *tool.Tool) bool { return t.Name == model.Name })].Handler(ctx, arguments)
		callOf(ctx).succeeded = err == nil
		return plainText(answer), err
	})
}

// withHandle returns a tool's definition, with the parameter `session` where requests need one.
func withHandle(t *tool.Tool, handles bool) *tool.Tool {
	defined := &tool.Tool{Name: t.Name, Source: t.Source, Description: t.Description, InputSchema: t.InputSchema}
	if handles {
		schema, _ := rawjson.Parse(t.InputSchema)
		out := []byte("{")
		for key, value := range schema.Members() {
			if string(key.Text()) == "properties" {
				value = fmt.Appendf(nil, "%s,%s}", value[:len(value)-1], handleProperty)
			}
			out = fmt.Appendf(out, "%s:%s,", key, value)
		}
		defined.InputSchema = append(out[:len(out)-1], '}')
	}
	return defined
}
