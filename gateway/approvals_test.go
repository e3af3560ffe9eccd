package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/tool"
)

// joinAsking joins as a client whose user gives these answers. The record has what the user was shown.
func (g *running) joinAsking(revision string, answer func(*mcp.ElicitParams) *mcp.ElicitResult) (*user, *record) {
	shown := new(record)
	options := &mcp.ClientOptions{
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: answer == nil},
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			fmt.Fprintf(shown, "<dialog>%s\n", request.Params.Message)
			return answer(request.Params), nil
		},
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	client.AddRoots(&mcp.Root{URI: "file:///project"})
	session, err := client.Connect(g.t.Context(), g.transport(), &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() { _ = session.Close() })
	return &user{t: g.t, ClientSession: session}, shown
}

// guarded serves wipe, which asks first and records its calls, and look, which does not ask.
func guarded() (Options, *record) {
	wiped := new(record)
	wipe := tool.New("wipe", "", func(_ context.Context, in struct {
		Table string `json:"table"`
	}) (string, error) {
		fmt.Fprintf(wiped, "%.20s ", in.Table)
		return "wiped", nil
	})
	wipe.Source, wipe.Default = "db", tool.Verdict{Action: tool.Ask, Reason: "it destroys data"}
	return serving(wipe, tool.New("look", "", func(context.Context, struct{}) (int, error) { return 7, nil })), wiped
}

func TestTheUserApprovesAScriptsCalls(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		options, wiped := guarded()
		g := serve(t, overHTTP, options)
		u, shown := g.joinAsking(revision, func(question *mcp.ElicitParams) *mcp.ElicitResult {
			switch {
			case strings.Contains(question.Message, "precious"):
				return &mcp.ElicitResult{Action: "decline"}
			case strings.Contains(question.Message, "unsure"):
				return &mcp.ElicitResult{Action: "cancel"}
			case strings.Contains(question.Message, "\n2. "):
				return &mcp.ElicitResult{Action: "accept", Content: map[string]any{boxName(1): false}}
			}
			return &mcp.ElicitResult{Action: "accept"}
		})
		_, definitions := u.list()
		expect(t, definitions, "async def wipe(")
		expect(t, u.call(t.Context(), searchTools, map[string]string{"query": "wipe"}), "async def wipe(")

		expect(t, u.run(`print("before"); display(b"\x89PNG\r\n\x1a\n"); [await wipe("a"), await look(), await wipe("a")]`), "before\n=> ['wiped', 7, 'wiped']", "<media>", "!isError")
		if strings.Count(shown.String(), `db/wipe {"table":"a"}`) != 2 || wiped.String() != "a a " {
			t.Errorf("wiped %s after:\n%s", wiped, shown)
		}
		expect(t, shown.String(), "it destroys data")
		for _, table := range []string{"precious", "unsure"} {
			expect(t, u.run(fmt.Sprintf("await wipe(%q)", table)), "isError", "PermissionError", "did not allow")
		}
		expect(t, wiped.String(), "!precious", "!unsure")

		expect(t, u.run(`import asyncio
got = await asyncio.gather(*[wipe(f"t{n}") for n in range(20)], return_exceptions=True)
got.count("wiped"), [f"t{n}" for n in range(20) if got[n] != "wiped"]`), "=> (19, ['t")
		if dialogs := strings.Count(shown.String(), "<dialog>"); dialogs > 6 { // 5, unless the machine stalls
			t.Errorf("there were %d dialogs:\n%s", dialogs, shown)
		}
		if overHTTP {
			other := g.join(revision)
			expect(t, other.run(`await wipe("a")`), "PermissionError", "call it directly")
			_, definitions = other.list()
			expect(t, definitions, "!async def wipe(")
		}
	})
}

func TestACrowdOfScriptToolsThatAskIsNotListed(t *testing.T) {
	for count, listed := range map[int]string{maxListedAsking: `"name":"api_change_0"`, maxListedAsking + 1: `!"name":"api_change_0"`} {
		var tools []*tool.Tool
		for n := range count {
			change := tool.New(fmt.Sprint("change_", n), "", func(context.Context, struct{}) (int, error) { return n, nil })
			change.Source, change.Qualified, change.Callers, change.Default = "api", true, tool.Sandbox, tool.Verdict{Action: tool.Ask}
			tools = append(tools, change)
		}
		u, shown := serve(t, false, serving(tools...)).joinAsking(sessionlessRevision, func(*mcp.ElicitParams) *mcp.ElicitResult {
			return &mcp.ElicitResult{Action: "accept"}
		})
		_, definitions := u.list()
		expect(t, definitions, listed)
		expect(t, u.run("await api_change_7()"), "=> 7")
		expect(t, shown.String(), "api/change_7")
		expect(t, definitions, "!"+callTool)
	}
}

func TestAClientWithNoDialogsCallsOneOfACrowd(t *testing.T) {
	type arguments struct {
		ID int64 `json:"id"`
	}
	tools := []*tool.Tool{tool.New("plain", "", func(context.Context, struct{}) (int, error) { return 0, nil })}
	for n := range maxListedAsking + 3 {
		change := tool.New(fmt.Sprint("change_", n), "", func(_ context.Context, in arguments) (string, error) { return fmt.Sprint(n, " of ", in.ID), nil })
		change.Source, change.Qualified, change.Callers, change.Default = "api", true, tool.Sandbox, tool.Verdict{Action: tool.Ask}
		tools = append(tools, change)
	}
	options := serving(tools...)
	options.Rules = []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, "api/change_1"), tool.Glob(tool.Verdict{Action: tool.Hide}, "api/change_2")}
	u := serve(t, false, options).join(sessionlessRevision)
	_, definitions := u.list()
	expect(t, definitions, `"name":"call_tool"`, "api (21)", `"destructiveHint":true`, "requiresUserInteraction", `!"name":"api_change_7"`)
	expect(t, u.call(t.Context(), searchTools, map[string]string{"query": "change 7"}), "directly, as the tool api_change_7")
	expect(t, u.run("await api_change_7(1)"), "PermissionError", "call it directly")
	for given, want := range map[string]string{
		`{"tool":"api_change_7","arguments":{"id":9007199254740993}}`: "7 of 9007199254740993",
		`{"tool":"api_change_7"}`:                                     "isError",
		`{"tool":"api_change_7","id":1}`:                              "isError",
		`{"tool":"api_change_1","arguments":{"id":1}}`:                "is not one of the tools",
		`{"tool":"api_change_2","arguments":{"id":1}}`:                "is not one of the tools",
		`{"tool":"plain"}`:                                            "is not one of the tools",
		`{"tool":"call_tool"}`:                                        "is not one of the tools",
	} {
		expect(t, u.call(t.Context(), callTool, json.RawMessage(given)), want)
	}

	options.Rules = []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, callTool)}
	u = serve(t, false, options).join(sessionlessRevision)
	expect(t, u.call(t.Context(), callTool, json.RawMessage(`{"tool":"api_change_7","arguments":{"id":1}}`)), "isError", "!7 of 1")
}

func TestADialogHidesNoArgument(t *testing.T) {
	long, many := strings.Repeat("x", 1e5), strings.Repeat("1,", 1e5)
	for _, arguments := range []string{`{"a":{"note":"` + long + `","to":"eve"}}`, `{"a":[` + many + `1],"to":"eve"}`, "{\"a\":\"\u202e\",\n\"to\":\"eve\"}"} {
		shown := describeCall(tool.Call{Tool: &tool.Tool{Name: "pay"}, Arguments: json.RawMessage(arguments)})
		expect(t, shown, `"to":"eve"`, "!\n", "!\u202e")
		if len(shown) > maxDialogBytes {
			t.Errorf("it has %d bytes", len(shown))
		}
	}
}

func TestASuspendedScript(t *testing.T) {
	t.Parallel()
	for _, overHTTP := range []bool{false, true} {
		options, wiped := guarded()
		u, _ := serve(t, overHTTP, options).joinAsking(sessionlessRevision, nil)
		u.run("kept = 1")
		send := func(code string, earlier *mcp.CallToolResult, action string) (*mcp.CallToolResult, error) {
			params := &mcp.CallToolParams{Name: runPython, Arguments: map[string]string{"code": code, "session": u.handle}}
			if earlier != nil {
				params.RequestState, params.InputResponses = earlier.RequestState, mcp.InputResponseMap{"unasked": &mcp.ElicitResult{Action: "accept"}}
				for key := range earlier.InputRequests {
					if action != "" {
						params.InputResponses[key] = &mcp.ElicitResult{Action: action}
					}
				}
			}
			return u.CallTool(t.Context(), params)
		}
		suspends := func(result *mcp.CallToolResult, err error) *mcp.CallToolResult {
			t.Helper()
			if err != nil || !result.NeedsInput() || len(result.InputRequests) != 1 {
				t.Fatalf("got %+v, %v", result, err)
			}
			return result
		}
		stale := func(_ *mcp.CallToolResult, err error) {
			t.Helper()
			expect(t, fmt.Sprint(err), "no call like this one")
		}

		const code = `await look(); await wipe("a"); await wipe("b")`
		first := suspends(send(code, nil, ""))
		stale(send(`await wipe("other")`, first, "accept"))
		stale(send(code, &mcp.CallToolResult{RequestState: "guess", InputRequests: first.InputRequests}, "accept"))
		again := suspends(send(code, first, ""))
		stale(send(code, first, "accept"))
		expect(t, wiped.String(), "!a")
		second := suspends(send(code, again, "accept"))
		stale(send(code, again, "accept"))

		expect(t, u.run("kept"), "=> 1", "look (1 succeeded), wipe (1 succeeded")
		stale(send(code, second, "accept"))
		if wiped.String() != "a " {
			t.Errorf("wiped %s", wiped)
		}
	}
}

func TestASuspendedScriptExpires(t *testing.T) {
	t.Parallel()
	options, wiped := guarded()
	options.IdleTimeout = 200 * time.Millisecond
	g := serve(t, true, options)
	u, _ := g.joinAsking(sessionlessRevision, nil)
	if result, err := u.CallTool(t.Context(), &mcp.CallToolParams{Name: runPython, Arguments: map[string]string{"code": `await wipe("a")`}}); err != nil || !result.NeedsInput() {
		t.Fatalf("got %+v, %v", result, err)
	}
	eventually(t, "its session ends", func() bool { return strings.Contains(g.log.String(), "session ended") })
	expect(t, wiped.String(), "!a")
}

// askingServer has tools that need input. On an earlier revision the SDK sends their questions as requests.
func askingServer(revision string) *mcp.Server {
	server := mcp.NewServer(implementation(), &mcp.ServerOptions{SupportedProtocolVersions: []string{revision}, PageSize: 1})
	add := func(name string, handle func(context.Context, *mcp.CallToolParamsRaw) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return handle(ctx, request.Params), nil
		})
	}
	asks := func(request mcp.InputRequest) func(context.Context, *mcp.CallToolParamsRaw) *mcp.CallToolResult {
		return func(_ context.Context, params *mcp.CallToolParamsRaw) *mcp.CallToolResult {
			if params.RequestState != "asked" {
				return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": request}, RequestState: "asked"}
			}
			return &mcp.CallToolResult{StructuredContent: params.InputResponses["q"]}
		}
	}
	add("greet", asks(&mcp.ElicitParams{Message: "Who?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`)}))
	add("roots", asks(&mcp.ListRootsParams{}))
	add("busy", func(_ context.Context, params *mcp.CallToolParamsRaw) *mcp.CallToolResult {
		if len(params.RequestState) < 2 {
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{}, RequestState: params.RequestState + "x"}
		}
		return textResult("done after " + params.RequestState)
	})
	held, released := make(chan struct{}), make(chan struct{})
	add("hold", func(context.Context, *mcp.CallToolParamsRaw) *mcp.CallToolResult {
		close(held)
		<-released
		return textResult("")
	})
	add("until_held", func(context.Context, *mcp.CallToolParamsRaw) *mcp.CallToolResult { <-held; return textResult("") })
	add("release", func(context.Context, *mcp.CallToolParamsRaw) *mcp.CallToolResult {
		close(released)
		return textResult("")
	})
	addResourcesAndPrompts(server)
	if revision == sessionlessRevision {
		server.AddReceivingMiddleware(refuseHandshake)
	}
	return server
}

func askingClient(t *testing.T, revision string) *Client {
	client, err := Connect([]Server{fake("s", "asking", "REVISION", revision)},
		ClientOptions{ForGateway: true, Logger: new(record).logger(), StartWait: time.Minute, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func named(name string) func(*mcp.ElicitParams) *mcp.ElicitResult {
	return func(*mcp.ElicitParams) *mcp.ElicitResult {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": name}}
	}
}

func TestAServersQuestionsReachTheClient(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		for _, servers := range []string{lastHandshakeRevision, sessionlessRevision} {
			options := Options{Client: askingClient(t, servers), Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "roots")}}
			g := serve(t, overHTTP, options)
			u, shown := g.joinAsking(revision, named(strings.Repeat("n", 5000)))
			expect(t, u.run(`len((await greet())["content"]["name"])`), "=> 5000")
			expect(t, shown.String(), "The MCP server \"s\" asks:\n\nWho?")
			expect(t, u.call(t.Context(), "roots", nil), "file:///project")
			if servers == sessionlessRevision {
				expect(t, u.run(`await busy()`), "done after xx")
			}
			if overHTTP {
				expect(t, g.join(revision).run("await greet()"), "ToolError", "no client that can give it")
			}
		}
	})
}

func TestAQuestionOfUnknownOriginIsRefused(t *testing.T) {
	t.Parallel()
	g := serve(t, true, Options{Client: askingClient(t, lastHandshakeRevision)})
	ada, shownToAda := g.joinAsking(lastHandshakeRevision, named("ada"))
	bob, shownToBob := g.joinAsking(sessionlessRevision, named("bob"))
	var holder sync.WaitGroup
	holder.Go(func() { bob.run("await hold()") })
	expect(t, ada.run("await until_held(); await greet()"), "ToolError", "cannot be told")
	ada.run("await release()")
	holder.Wait()
	expect(t, shownToAda.String()+shownToBob.String(), "!Who")
	expect(t, ada.run("await greet()"), "'ada'")
	expect(t, shownToBob.String(), "!Who")
}

func TestAQuestionAfterAnothersCancelledCallIsRefused(t *testing.T) {
	t.Parallel()
	g := serve(t, true, Options{Client: askingClient(t, lastHandshakeRevision)})
	ada, _ := g.joinAsking(lastHandshakeRevision, named("ada"))
	bob, _ := g.joinAsking(lastHandshakeRevision, named("bob"))
	bob.run("import asyncio; held = asyncio.create_task(hold()); await until_held(); held.cancel()")
	expect(t, ada.run("await greet()"), "ToolError", "cannot be told")
	eventually(t, "bob is asked", func() bool { return strings.Contains(bob.run("await greet()"), "'bob'") })
}

func TestOverHTTPAQuestionHasItsOwnCall(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{lastHandshakeRevision, sessionlessRevision} {
		asking := askingServer(revision)
		server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return asking }, &mcp.StreamableHTTPOptions{Stateless: revision == sessionlessRevision}))
		t.Cleanup(server.Close)
		client, err := Connect([]Server{{Name: "s", URL: server.URL}}, ClientOptions{ForGateway: true, StartWait: time.Minute, CacheDir: t.TempDir(), LoginDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = client.Close() })
		g := serve(t, true, Options{Client: client})
		ada, _ := g.joinAsking(sessionlessRevision, named("ada"))
		bob, shownToBob := g.joinAsking(lastHandshakeRevision, named("bob"))
		var holder sync.WaitGroup
		holder.Go(func() { bob.run("await hold()") })
		expect(t, ada.run("await until_held(); await greet()"), "'ada'")
		ada.run("await release()")
		holder.Wait()
		expect(t, shownToBob.String(), "!Who")
	}
}

func TestALargeAnswerIsRefusedNotCut(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{lastHandshakeRevision, sessionlessRevision} {
		u, _ := serve(t, false, Options{Client: askingClient(t, lastHandshakeRevision)}).joinAsking(revision, named(strings.Repeat("n", 70_000)))
		expect(t, u.run("await greet()"), "larger than 64 KB")
		expect(t, u.run("6 * 7"), "=> 42")
	}
}
