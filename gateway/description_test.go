package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/tool"
)

func arranged(tools ...*tool.Tool) func([]*tool.Tool) ([]*tool.Tool, error) {
	return func([]*tool.Tool) ([]*tool.Tool, error) { return tools, nil }
}

func accountTool(source, name string) *tool.Tool {
	return &tool.Tool{Source: source, Name: name, Description: strings.Repeat("Does much. ", 20),
		Handler: func(context.Context, json.RawMessage) (json.RawMessage, error) {
			return []byte(`{"account_id":1}`), nil
		}}
}

func TestDescriptionStartsWithAllThatIsNeeded(t *testing.T) {
	t.Parallel()
	var down []Server
	for i := range 30 {
		down = append(down, Server{Name: fmt.Sprint("unavailable_", i), Command: "none", Err: errors.New("not set up")})
	}
	client, _ := connect(t, down...)
	for _, c := range []struct {
		sources, tools int
		last           string
	}{{1, 1, "async def act_0()"}, {1, 15, "act_9\n"}, {3, 300, "- source_2 (100): "}, {300, 300, "more sources\n"}} {
		var tools []*tool.Tool
		for i := range c.tools {
			tools = append(tools, accountTool(fmt.Sprint("source_", i%c.sources), fmt.Sprint("act_", i)))
		}
		listed, err := serve(t, false, Options{Client: client, Arrange: arranged(tools...)}).join(lastHandshakeRevision).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		start := listed.Tools[0].Description[:2048]
		expect(t, start, "`await` each call", "search_tools", c.last)
		if c.tools > 1 {
			expect(t, start, "help(name)")
		}
	}
}

func TestInstructionsReachTheClient(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		server := mcp.NewServer(implementation(), &mcp.ServerOptions{Instructions: "Greet first. Your key is key-123456789."})
		addRaw(server, "hello", func(context.Context) string { return `{}` })
		remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		t.Cleanup(remote.Close)
		client, _ := connect(t, Server{Name: "s", URL: remote.URL, Headers: map[string]string{"X-Key": "key-123456789"}})
		u := serve(t, overHTTP, Options{Client: client}).join(revision)
		expect(t, u.InitializeResult().Instructions, "run_python", "search_tools")
		_, definitions := u.list()
		expect(t, definitions, "Greet first.", "!key-123456789")
		expect(t, u.call(t.Context(), searchTools, map[string]string{"query": "hello"}), "# > Greet first.")
	})
}

func TestShapesStayWithTheirUser(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		g := serve(t, overHTTP, Options{Arrange: arranged(accountTool("bank", "account"))})
		u := g.join(revision)
		expect(t, u.run("_ = await account()"), "!isError")
		expect(t, u.run("help(account)"), "account_id")
		shared := "account_id"
		if overHTTP {
			u, shared = g.join(revision), "!account_id"
		}
		_, definitions := u.list()
		for _, text := range []string{definitions, u.call(t.Context(), searchTools, map[string]string{"query": "account"}), u.run("help(account)")} {
			expect(t, text, shared)
		}
	})
}
