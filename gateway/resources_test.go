package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/tool"
)

func addResourcesAndPrompts(server *mcp.Server) {
	read := func(contents mcp.ResourceContents) mcp.ResourceHandler {
		return func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{new(contents)}}, nil
		}
	}
	server.AddResource(&mcp.Resource{Name: "note", URI: "test:note"}, read(mcp.ResourceContents{Text: "[1] hunter2"}))
	server.AddResource(&mcp.Resource{Name: "logo", URI: "test:logo"}, read(mcp.ResourceContents{Blob: []byte("hi")}))
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "row", URITemplate: "test:row/{id}"}, read(mcp.ResourceContents{MIMEType: "application/json", Text: `{"id":1}`}))
	for _, name := range []string{"review", "secret"} {
		server.AddPrompt(&mcp.Prompt{Name: name, Arguments: []*mcp.PromptArgument{{Name: "code", Required: true}}}, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := fmt.Sprint("hunter2 ", request.Params.Arguments)
			return &mcp.GetPromptResult{Description: "A review", Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
		})
	}
}

func refuseHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "initialize" {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "no handshake here"}
		}
		return next(ctx, method, request)
	}
}

func TestResourcesAndPrompts(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		rules := []tool.Rule{tool.Redact(regexp.MustCompile("hunter2"), "***"), tool.Glob(tool.Verdict{Action: tool.Hide}, "s/secret")}
		u := serve(t, overHTTP, Options{Client: askingClient(t, revision), Rules: rules}).join(revision)
		expect(t, u.run(`[r.get("uri") or r["uriTemplate"] for r in await list_resources()]`), "=> ['test:logo', 'test:note', 'test:row/{id}']")
		expect(t, u.run(`await read_resource("test:note"), await s_read_resource("test:row/1")`), "=> ('[1] ***', {'id': 1})")
		expect(t, u.run(`(await read_resource("test:logo"))["resource"]["blob"]`), "=> 'aGk='")
		expect(t, u.run(`await read_resource("test:absent")`), "ToolError", "not found")

		listed, err := u.ListPrompts(t.Context(), nil)
		if err != nil || len(listed.Prompts) != 1 || listed.Prompts[0].Name != "s_review" || !listed.Prompts[0].Arguments[0].Required {
			t.Fatalf("got %+v, %v", listed, err)
		}
		code := strings.Repeat("long\n", 5000)
		got, err := u.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "s_review", Arguments: map[string]string{"code": code}})
		if err != nil || got.Description != "A review" || got.Messages[0].Content.(*mcp.TextContent).Text != "*** map[code:"+code+"]" {
			t.Errorf("got %+v, %v", got, err)
		}
		_, err = u.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "s_secret"})
		expect(t, fmt.Sprint(err), "unknown prompt")
	})
}

// serveCursors lists one tool on a first page whose cursor is empty, and another on the page for that cursor.
func serveCursors(revision string) {
	for decoder := json.NewDecoder(os.Stdin); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Cursor *string }
		}
		if decoder.Decode(&request) != nil {
			return
		}
		answer := `"error":{"code":-32601,"message":"no"}`
		switch {
		case request.ID == nil:
			continue
		case request.Method == "initialize" && revision != sessionlessRevision:
			answer = fmt.Sprintf(`"result":{"protocolVersion":%q,"capabilities":{},"serverInfo":{"name":"s"}}`, revision)
		case request.Method == "server/discover":
			answer = fmt.Sprintf(`"result":{"supportedVersions":[%q],"capabilities":{}}`, revision)
		case request.Method == "tools/list" && request.Params.Cursor == nil:
			answer = `"result":{"tools":[{"name":"first"}],"nextCursor":""}`
		case request.Method == "tools/list":
			answer = `"result":{"tools":[{"name":"second"}]}`
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, answer)
	}
}

func TestAnEmptyCursorIsFollowedOnTheNewestRevision(t *testing.T) {
	t.Parallel()
	for revision, want := range map[string]int{lastHandshakeRevision: 1, sessionlessRevision: 2} {
		client, log := connect(t, fake("s", "cursors", "REVISION", revision))
		if got := len(client.Tools(t.Context())); got != want {
			t.Errorf("%s: got %d tools\n%s", revision, got, log)
		}
	}
}
