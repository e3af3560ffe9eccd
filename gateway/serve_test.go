package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/tool"
)

const (
	testToken             = "the-gateway-token"
	lastHandshakeRevision = "2025-11-25"
)

// running is a gateway under test.
type running struct {
	t         *testing.T
	log       *record
	workspace string
	url       string
	transport func() mcp.Transport
	stop      func() // waits for it
}

type bearer struct{ http.RoundTripper }

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+testToken)
	return b.RoundTripper.RoundTrip(r)
}

func serve(t *testing.T, overHTTP bool, options Options) *running {
	g := &running{t: t, log: new(record), workspace: cmp.Or(options.Sandbox.Workspace, t.TempDir())}
	options.Logger, options.Sandbox.Workspace = g.log.logger(), g.workspace
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	if overHTTP {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		g.url = "http://" + listener.Addr().String()
		client := &http.Client{Transport: bearer{&http.Transport{DisableKeepAlives: true}}}
		g.transport = func() mcp.Transport {
			return &mcp.StreamableClientTransport{Endpoint: g.url + "/mcp", HTTPClient: client, MaxRetries: -1}
		}
		go func() {
			ended <- ServeHTTP(ctx, listener, Access{Token: testToken, Hosts: []string{"proxy.example"}}, options)
		}()
	} else {
		ours, theirs := net.Pipe()
		g.transport = func() mcp.Transport { return &mcp.IOTransport{Reader: ours, Writer: ours} }
		go func() {
			ended <- ServeStdio(ctx, theirs, theirs, options)
			_ = theirs.Close()
		}()
	}
	g.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(g.stop)
	return g
}

// user is an MCP client that passes handles back, as a model would.
type user struct {
	t *testing.T
	*mcp.ClientSession
	handle            string
	changes, progress atomic.Int32
}

func (g *running) join(revision string) *user {
	u := &user{t: g.t}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { u.changes.Add(1) },
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { u.progress.Add(1) },
	})
	var err error
	if u.ClientSession, err = client.Connect(g.t.Context(), g.transport(), &mcp.ClientSessionOptions{ProtocolVersion: revision}); err != nil {
		g.t.Fatal(err)
	}
	if got := u.InitializeResult().ProtocolVersion; got != revision {
		g.t.Errorf("asked for revision %s and got %s", revision, got)
	}
	g.t.Cleanup(func() { _ = u.Close() })
	return u
}

var handlePattern = regexp.MustCompile(`^session: (\w{26})\n`)

// call returns a result's text, after "isError " if it is one.
func (u *user) call(ctx context.Context, name string, arguments any) string {
	params := &mcp.CallToolParams{Name: name, Arguments: arguments}
	params.SetProgressToken("p")
	result, err := u.CallTool(ctx, params)
	if err != nil {
		return "protocol error: " + err.Error()
	}
	var text string
	if result.IsError {
		text = "isError "
	}
	for _, block := range result.Content {
		if block, ok := block.(*mcp.TextContent); !ok {
			text += "<media>"
		} else if match := handlePattern.FindStringSubmatch(block.Text); match != nil {
			u.handle = match[1]
		} else {
			text += block.Text
		}
	}
	return text
}

func (u *user) runWith(ctx context.Context, code string) string {
	arguments := map[string]string{"code": code}
	if u.handle != "" {
		arguments["session"] = u.handle
	}
	return u.call(ctx, runPython, arguments)
}

func (u *user) run(code string) string { return u.runWith(u.t.Context(), code) }

// list returns the tools' names, and all that the client is sent about them.
func (u *user) list() (names, definitions string) {
	result, err := u.ListTools(u.t.Context(), nil)
	if err != nil {
		u.t.Fatal(err)
	}
	for _, t := range result.Tools {
		names += t.Name + " "
	}
	text, _ := json.Marshal(result.Tools)
	return strings.TrimSpace(names), string(text)
}

func eachWay(t *testing.T, test func(t *testing.T, overHTTP bool, revision string)) {
	t.Parallel()
	for transport, overHTTP := range map[string]bool{"stdio": false, "http": true} {
		for _, revision := range []string{lastHandshakeRevision, sessionlessRevision} {
			t.Run(transport+"/"+revision, func(t *testing.T) {
				t.Parallel()
				test(t, overHTTP, revision)
			})
		}
	}
}

func TestScriptsKeepTheirSession(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		client, _ := connect(t, fake("s", "plain"), fake("down", "crash"))
		u := serve(t, overHTTP, Options{Client: client}).join(revision)
		names, definitions := u.list()
		if names != "run_python search_tools" {
			t.Errorf("listed %s", names)
		}
		expect(t, definitions, "## Python", "async def s_echo(zebra", "unavailable at present: down", "!Call a tool directly")
		if handles := overHTTP && revision == sessionlessRevision; handles != strings.Contains(definitions, `"session"`) {
			t.Errorf("handles: %v, but %s", handles, definitions)
		}
		if overHTTP == strings.Contains(definitions, "outlive") {
			t.Errorf("the description is wrong about files: %s", definitions)
		}
		expect(t, u.run("row = await s_echo(2**63 - 1)"), "(no output)", "!isError")
		expect(t, u.run("print('before'); 1 / 0"), "isError before", "ZeroDivisionError")
		expect(t, u.run("row"), "=> {'zebra': 9223372036854775807}")
		expect(t, u.call(t.Context(), runPython, nil), "isError", "code")
		expect(t, u.call(t.Context(), "echo", nil), "unknown tool")
		expect(t, u.call(t.Context(), searchTools, map[string]string{"query": "envelope"}), "async def s_reply(")

		before := u.changes.Load()
		u.run("await s_grow()")
		eventually(t, "the client is told", func() bool { return u.changes.Load() > before })
		eventually(t, "scripts have the new tool", func() bool { return u.run("await s_grown()") == "=> {}" })
		_, definitions = u.list()
		expect(t, definitions, "async def s_grown(")
	})
}

func TestRulesDecideWhatIsListed(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "plain"))
	var locked atomic.Bool
	g := serve(t, false, Options{
		Client: client,
		Arrange: func(tools []*tool.Tool) ([]*tool.Tool, error) {
			tools[0] = tools[0].WithCallers(tool.Direct)
			clash := tool.New(runPython, "Another gateway's.", func(context.Context, struct{}) (string, error) { return "theirs", nil })
			clash.Source, clash.Callers = "other", tool.Direct
			return append(tools, clash), nil
		},
		Rules: []tool.Rule{
			tool.Glob(tool.Verdict{Action: tool.Ask}, "echo", "spawn"),
			tool.Glob(tool.Verdict{Action: tool.Hide}, "spawn", "tree"),
			tool.Glob(tool.Verdict{Action: tool.Deny}, "die"),
			tool.Redact(regexp.MustCompile("hunter2"), "***"),
			tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (verdict tool.Verdict, _ error) {
				if locked.Load() && t.Name == "where" {
					verdict.Action = tool.Ask
				}
				return verdict, nil
			}},
		},
	})
	u := g.join(lastHandshakeRevision)
	names, definitions := u.list()
	if names != "run_python search_tools reply echo other_run_python" {
		t.Errorf("listed %s", names)
	}
	expect(t, definitions, "!spawn", "! tree", "!Node", "!async def echo", "!async def reply", "async def where")
	expect(t, u.run("await echo(1)"), "PermissionError", "call it directly")
	expect(t, u.run("await die()"), "PermissionError")
	expect(t, u.run("await tree({})"), "NameError")
	expect(t, u.run("help(); print(await search_tools('spawn root'))"), "No tool matches", "!spawn", "! tree")
	expect(t, u.call(t.Context(), "spawn", nil), "unknown tool")
	expect(t, u.call(t.Context(), "other_run_python", nil), "theirs")
	expect(t, u.call(t.Context(), "echo", json.RawMessage(`{"zebra":9007199254740993}`)), `{"zebra":9007199254740993}`)
	expect(t, u.call(t.Context(), "echo", map[string]string{"apple": "hunter2"}), `{"apple":"***"}`)
	const image = `{"type":"image","data":"aGk=","mimeType":"image/png"}`
	for envelope, want := range map[string]string{
		`{"content":[{"type":"text","text":"look"},` + image + `]}`:                           "look<media>",
		`{"content":[{"type":"text","text":"hunter2"}]}`:                                      "***",
		`{"content":[{"type":"text","text":"hunter2"},` + image + `],"structuredContent":{}}`: "{}***<media>",
		`{"content":[{"type":"text","text":"no"}],"isError":true}`:                            "isError Error: no",
	} {
		if got := u.call(t.Context(), "reply", map[string]string{"envelope": envelope}); got != want {
			t.Errorf("%s: got %q, want %q", envelope, got, want)
		}
	}
	locked.Store(true)
	names, definitions = u.list()
	expect(t, names, "where")
	expect(t, definitions, "!async def where")
}

func TestCancellationAndProgress(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		journal := filepath.Join(t.TempDir(), "journal")
		client, _ := connect(t, fake("s", "plain", "JOURNAL", journal))
		g := serve(t, overHTTP, Options{Client: client})
		u := g.join(revision)
		u.run("kept = 1")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		answer := make(chan string, 1)
		go func() { answer <- u.runWith(ctx, "await hang()") }()
		eventually(t, "progress comes", func() bool { return u.progress.Load() > 0 && contents(journal) != "" })
		cancel()
		expect(t, <-answer, "context canceled")
		eventually(t, "the server is told", func() bool { return contents(journal) == "hanging\ncancelled\n" })
		expect(t, u.run("kept"), "=> 1")
		eventually(t, "both are logged", func() bool { return strings.Count(g.log.String(), "verdict=interrupted") == 2 })
	})
}

func TestLogsHoldVerdictsAndNoSecrets(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "plain"))
	g := serve(t, true, Options{Client: client, Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, "die")}})
	u := g.join(sessionlessRevision)
	u.run("await echo(1, 'hunter2')")
	u.run("await die()")
	u.run("await echo('hunter2')")
	u.run(`await reply('{"isError":true,"content":[{"type":"text","text":"hunter2"}]}')`)
	expect(t, g.log.String(),
		"msg=script tool_calls=1 session=1 verdict=succeeded duration=", "msg=script tool_calls=1 session=1 verdict=failed",
		"source=s tool=echo caller=sandbox session=1 verdict=succeeded duration=",
		"tool=die caller=sandbox session=1 verdict=refused", "tool=echo caller=sandbox session=1 verdict=invalid",
		"tool=reply caller=sandbox session=1 verdict=failed", "!hunter2", "!"+testToken, "!"+u.handle)
}

func TestHTTPAccess(t *testing.T) {
	t.Parallel()
	g := serve(t, true, Options{})
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t"}}}`
	const authorized = "Bearer " + testToken
	for _, c := range []struct {
		route, authorization, host, origin string
		want                               int
	}{
		{"POST /mcp", authorized, "", "", 200},
		{"POST /", "bearer " + testToken, "localhost:1", "", 200},
		{"POST /mcp", authorized, "[::1]:1", "http://[::1]:1", 200},
		{"POST /mcp", authorized, "proxy.example", "https://proxy.example", 200},
		{"POST /mcp", "", "", "", 401},
		{"GET /mcp", "", "", "", 401},
		{"DELETE /mcp", "Bearer ", "", "", 401},
		{"POST /mcp", authorized + "x", "", "", 401},
		{"POST /mcp", "Basic " + testToken, "", "", 401},
		{"POST /mcp", authorized, "rebound.example", "http://rebound.example", 403},
		{"POST /mcp", authorized, "localhost.rebound.example", "", 403},
		{"POST /mcp", authorized, "", "https://other.example", 403},
		{"POST /mcp", authorized, "", "null", 403},
		{"GET /healthz", "", "", "", 200},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, g.url+path, strings.NewReader(initialize))
		request.Host = cmp.Or(c.host, request.Host)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Authorization": {c.authorization}}
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: %s %s", c, response.Status, body)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, fmt.Sprint(ServeHTTP(t.Context(), listener, Access{}, Options{})), "needs a token")
}

// Each definition is about 320 bytes, a third of those of the reference servers.
func TestManyToolsCostLittleContext(t *testing.T) {
	t.Parallel()
	var tools []*tool.Tool
	var without int
	for i := range 500 {
		one := &tool.Tool{
			Source: fmt.Sprint("server", i%12), Name: fmt.Sprint("list_records_", i),
			Description: "List the records of one account, newest first, a page at a time.",
			InputSchema: []byte(`{"type":"object","properties":{"account":{"type":"string","description":"The account's identifier"},` +
				`"limit":{"type":"integer","description":"The most records to return"}},"required":["account"]}`),
			Handler: func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte("[]"), nil },
		}
		definition, _ := json.Marshal(&mcp.Tool{Name: one.Name, Description: one.Description, InputSchema: one.InputSchema})
		tools, without = append(tools, one), without+len(definition)
	}
	u := serve(t, false, Options{Arrange: func([]*tool.Tool) ([]*tool.Tool, error) { return tools, nil }}).join(lastHandshakeRevision)
	_, definitions := u.list()
	t.Logf("500 tools: %d bytes without the gateway, %d with it", without, len(definitions))
	if len(definitions)*50 >= without {
		t.Errorf("that is not under 2%%:\n%s", definitions)
	}
	expect(t, definitions, "server11 (41)", "!async def")
	expect(t, u.call(t.Context(), searchTools, map[string]any{"query": "records 499", "limit": 1}), "async def list_records_499(", "limit: The most records")
	expect(t, u.run("help(list_records_499); await list_records_499('a')"), "account: The account's identifier", "=> []")
}

func TestTheCodeThatARuleSawIsWhatRuns(t *testing.T) {
	seen := make(chan string, 1)
	rule := tool.RuleFuncs{Call: func(_ context.Context, call tool.Call) (tool.Verdict, error) {
		var in struct{ Code string }
		err := json.Unmarshal(call.Arguments, &in)
		seen <- in.Code
		return tool.Verdict{}, err
	}}
	u := serve(t, false, Options{Rules: []tool.Rule{rule}}).join(lastHandshakeRevision)
	for _, arguments := range []string{`{"code": "1", "code": "2"}`, `{"code": "1", "CODE": "2"}`} {
		if got := u.call(t.Context(), runPython, json.RawMessage(arguments)); got != "=> "+<-seen {
			t.Errorf("%s gave %s", arguments, got)
		}
	}
}
