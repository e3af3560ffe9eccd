package gateway

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/internal/telemetry"
)

// traceCalls puts each of a client's tool calls in a span, in the client's own trace.
func (g *gateway) traceCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, ok := request.(*mcp.CallToolRequest)
		if !ok || call.Params == nil {
			return next(ctx, method, request)
		}
		ctx, span := telemetry.StartServing(ctx, call.Params.Meta, telemetry.Connection{Revision: call.ProtocolVersion(), OverHTTP: g.overHTTP})
		result, err := next(ctx, method, request)
		answer, _ := result.(*mcp.CallToolResult)
		span.EndMCP(ctx, tracedReply(answer != nil && answer.IsError, err))
		return result, err
	}
}

// callTraced sends one request to the server, with the trace that it belongs to.
func (u *upstream) callTraced(ctx context.Context, l *link.Link, name string, arguments json.RawMessage) (link.Answer, link.Fate, error) {
	to := telemetry.Connection{Revision: l.Revision(), OverHTTP: u.server.URL != "", URL: u.server.URL}
	ctx, span := telemetry.StartRequest(ctx, u.server.Name, name, to)
	answer, fate, err := l.CallTool(ctx, name, arguments, telemetry.Meta(ctx))
	if span != nil {
		span.EndMCP(ctx, tracedReply(string(answer.Result.Get("isError")) == "true", err))
	}
	return answer, fate, err
}

func tracedReply(isError bool, err error) telemetry.Reply {
	reply := telemetry.Reply{IsError: isError, Err: err}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		reply.Code = refusal.Code
	}
	return reply
}
