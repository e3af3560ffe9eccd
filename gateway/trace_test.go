package gateway

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/trace"

	"github.com/sandboa/sandboa/internal/testing/spantest"
	"github.com/sandboa/sandboa/tool"
)

const (
	clientTrace  = "4bf92f3577b34da6a3ce929d0e0e4736"
	clientParent = "00-" + clientTrace + "-00f067aa0ba902b7-01"
)

// tracedGateway serves a server whose tool `parent` answers with the traceparent that it was sent.
func tracedGateway(t *testing.T, overHTTP bool, revision string) (call func(name, code string, parent any) string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "s"}, nil)
	add := func(name string, handler mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, handler)
	}
	add("parent", func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		parent, _ := request.Params.Meta["traceparent"].(string)
		return textResult("got " + parent), nil
	})
	add("fails", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{IsError: true, Content: textResult("hunter2").Content}, nil
	})
	add("breaks", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "hunter2"}
	})
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(remote.Close)
	client, _ := connect(t, Server{Name: "s", URL: remote.URL + "/?key=hunter2"})
	u := serve(t, overHTTP, Options{Client: client, Arrange: func(tools []*tool.Tool) (listed []*tool.Tool, _ error) {
		for _, t := range tools {
			listed = append(listed, t.WithCallers(tool.Direct))
		}
		return listed[1:], nil
	}}).join(revision)
	direct := u
	u = serve(t, overHTTP, Options{Client: client}).join(revision)
	return func(name, code string, parent any) string {
		to, arguments := u, map[string]string{"code": code}
		if name != runPython {
			to, arguments = direct, map[string]string{}
		}
		result, err := to.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments, Meta: mcp.Meta{"traceparent": parent}})
		if err != nil {
			return err.Error()
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
}

func TestATraceGoesFromTheClientToTheServer(t *testing.T) {
	for revision, overHTTP := range map[string]bool{lastHandshakeRevision: false, sessionlessRevision: true} {
		t.Run(revision, func(t *testing.T) {
			spans := spantest.Record(t)
			call := tracedGateway(t, overHTTP, revision)
			fromScript := call(runPython, "await s_parent()", clientParent)
			fromClient := call("s_parent", "", clientParent)
			call(runPython, "await s_breaks()", 5)
			call("s_fails", "", "not a trace")
			call("hunter2", "", nil)
			spans.ExpectTree(`
tools/call run_python
  run_script
    execute_tool parent
tools/call s_parent
  tools/call parent
tools/call run_python !tool_error
  run_script !ToolError
    execute_tool breaks !-32603
tools/call s_fails !tool_error
  tools/call fails !tool_error
tools/call !-32602`)
			spans.ExpectNo("hunter2")

			served := spans.Expect("tools/call run_python", "mcp.method.name=tools/call", "gen_ai.tool.name=run_python", "mcp.protocol.version="+revision)
			if served.SpanKind() != trace.SpanKindServer || served.Parent().SpanID().String() != "00f067aa0ba902b7" {
				t.Errorf("the client's call is a %v under %v", served.SpanKind(), served.Parent().SpanID())
			}
			for name, answer := range map[string]string{"execute_tool parent": fromScript, "tools/call parent": fromClient} {
				sent := spans.Expect(name, "mcp.method.name=tools/call", "network.transport=tcp", "server.address=127.0.0.1", "sandboa.tool.source=s")
				expect(t, answer, "got 00-"+clientTrace+"-"+sent.SpanContext().SpanID().String()+"-01")
			}
		})
	}
}

func TestAGatewayThatIsNotTracedPassesATraceOn(t *testing.T) {
	call := tracedGateway(t, false, lastHandshakeRevision)
	expect(t, call(runPython, "await s_parent()", clientParent), "got "+clientParent)
	if answer := call(runPython, "await s_parent()", nil); !strings.HasSuffix(answer, "'got '") {
		t.Errorf("with no trace: %s", answer)
	}
}
