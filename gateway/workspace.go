package gateway

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// runWorkspaceTool calls a machine's tool in the client's own session.
func (g *gateway) runWorkspaceTool(ctx context.Context, t *tool.Tool, peer *mcp.ServerSession, arguments json.RawMessage) *mcp.CallToolResult {
	return g.inSession(ctx, withHandle(t, g.usesHandles(peer)), peer, arguments, func(ctx context.Context, fields rawjson.Value) (string, error) {
		answer, err := t.Handler(ctx, json.RawMessage(fields)) // it has no field for the handle, and so skips it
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
