package gateway

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// runWorkspaceTool calls a machine's tool in the client's own session.
func (g *gateway) runWorkspaceTool(ctx context.Context, current *catalog, peer *mcp.ServerSession, call direct.Call) *mcp.CallToolResult {
	call.Tool = withHandle(call.Tool, g.usesHandles(peer))
	return g.inSession(ctx, current, peer, call, func(session *sandboa.Session, ctx context.Context, call tool.Call) (result tool.Result, err error) {
		own := session.WorkspaceTools()
		t := own[slices.IndexFunc(own, func(t *tool.Tool) bool { return t.Name == call.Tool.Name })]
		result.Value, err = t.Handler(ctx, call.Arguments) // it has no field for the handle, and so skips it
		return result, err
	})
}

// connectionFiles is the workspace of a connection's session, which it opens only if a tool uses it.
type connectionFiles struct {
	gateway *gateway
	peer    *mcp.ServerSession
}

func (f connectionFiles) use(ctx context.Context, do func(tool.Files) error) error {
	// Unlike acquire, this leaves it to the next script to learn that an earlier session has expired.
	sessions := f.gateway.sessions
	_, s, err := f.gateway.connections.reserve(f.peer)
	if err == nil {
		err = sessions.start(ctx, s)
	}
	if err != nil {
		return err
	}
	defer sessions.release(s)
	return do(s.python.Files())
}

func (f connectionFiles) ReadFile(ctx context.Context, name string) (data []byte, err error) {
	err = f.use(ctx, func(files tool.Files) (err error) {
		data, err = files.ReadFile(ctx, name)
		return err
	})
	return data, err
}

func (f connectionFiles) WriteFile(ctx context.Context, name string, data []byte) error {
	return f.use(ctx, func(files tool.Files) error { return files.WriteFile(ctx, name, data) })
}

// withHandle returns a tool's definition, with the parameter `session` where requests need one.
func withHandle(t *tool.Tool, handles bool) *tool.Tool {
	defined := &tool.Tool{Name: t.Name, Source: t.Source, Description: t.Description, InputSchema: t.InputSchema, Like: t.Like}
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
