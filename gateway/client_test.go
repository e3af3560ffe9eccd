package gateway

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/tool"
)

func TestScriptsGetValues(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "plain"))
	session := scripts(t, client)
	text := func(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }
	blocks := func(blocks ...string) string { return `{"content":[` + strings.Join(blocks, ",") + `]}` }
	for envelope, want := range map[string]string{
		`{"content":[` + text(`{"a": 1.0, "z": 9007199254740993}`) + `],"structuredContent":{"z":9007199254740993,"a":1.0}}`: "{'z': 9007199254740993, 'a': 1.0}",
		`{"content":[` + text("yes") + `],"structuredContent":null}`:                                                         "'yes'",
		`{"structuredContent":{"huge":1e999}}`:                                                                               "{'huge': inf}",

		blocks(text(` {"z": 18446744073709551615, "a": [1.0]}`)): "{'z': 18446744073709551615, 'a': [1.0]}",
		blocks(text("[1, 2]")):             "[1, 2]",
		blocks(text("[1] A footnote")):     "'[1] A footnote'",
		blocks(text("42")):                 "'42'",
		blocks(text(`"quoted"`)):           `'"quoted"'`,
		blocks(text("")):                   "''",
		blocks():                           "None",
		blocks(text("a"), text(`{"b":1}`)): "['a', {'b': 1}]",
		blocks(`{"type":"image","data":"aGk=","mimeType":"x"}`): "{'type': 'image', 'data': 'aGk=', 'mimeType': 'x'}",
		blocks(`{"type":"resource","resource":{"text":"{}"}}`):  "{'type': 'resource', 'resource': {'text': '{}'}}",
		blocks(`{"type":"hologram"}`):                           "{'type': 'hologram'}",

		`{"isError":true,"content":[` + text("no such row") + `]}`: "ToolError no such row",
		`{"isError":true}`: "ToolError the tool failed, and did not say why",
		`null,"error":{"code":-32602,"message":"bad id"}`: "ToolError bad id",
	} {
		got := session.Run(t.Context(), fmt.Sprintf("try: print(repr(await reply(%q)))\nexcept ToolError as e: print('ToolError', str(e).removeprefix('reply: '))", envelope))
		if got != want+"\n" {
			t.Errorf("%s\n got %swant %s", envelope, got, want)
		}
	}
}

func TestRealSchemas(t *testing.T) {
	t.Parallel()
	client, log := connect(t, fake("s", "plain"))
	session := scripts(t, client)
	expect(t, session.Prompt(t.Context()),
		"echo(zebra: int = 9007199254740993, apple: Any = None) -> str | list[Any] | dict[str, Any]",
		"Returns: text, parsed if it is a JSON object or array",
		"tree(root: Node, depth: Annotated[int, ", "] | None = None) -> TreeResult", "children: NotRequired[list[Node]]",
		"faulty(**kwargs: Any)", "!A second one")
	expect(t, session.Run(t.Context(), "print(await echo(2**63 - 1, 2.0), await faulty(x=1), await tree({'children': [{}]}, None))"),
		"{'zebra': 9223372036854775807, 'apple': 2.0} {'x': 1} {'root': {'children': [{}]}, 'depth': None}")
	expect(t, session.Run(t.Context(), "await tree({'children': [{'children': 1}]})"), "TypeError", "root.children[0].children")
	expect(t, log.String(), "faulty schema", "no name")
}

func TestEnvironmentIsMinimal(t *testing.T) {
	t.Setenv("HOST_SECRET", "hunter2")
	server := fake("s", "plain", "OWN", "a b")
	server.Dir = t.TempDir()
	client, _ := connect(t, server)
	expect(t, scripts(t, client).Run(t.Context(), "await where()"), "'OWN=a b'", "PATH=", "TestEnvironmentIsMinimal", "!hunter2")
}

func TestToolErrorsDoNotQuoteSecrets(t *testing.T) {
	t.Parallel()
	server := fake("s", "plain", "API_KEY", "sk-of-env", "DATABASE", "postgres://me:of-address@db/main")
	server.Args = append(server.Args, "--header", "Authorization: Bearer of-header", "https://of-user@example.test")
	client, _ := connect(t, server)
	const envelope = `{"isError":true,"content":[{"type":"text","text":"refused sk-of-env of-address of-header of-user"}]}`
	expect(t, scripts(t, client).Run(t.Context(), "text = '"+envelope+"'\nawait reply(text)"), "refused [redacted] [redacted] [redacted] [redacted]")
}

func TestNamesThatCollideGetTheirSource(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("a", "plain"), fake("b-2", "plain"), fake("c", "newest"))
	expect(t, scripts(t, client).Run(t.Context(), "print(await a_echo(1), await b_2_echo(2), await hello()); echo"),
		"{'zebra': 1} {'zebra': 2} {'id': 9007199254740993}", "NameError")
}

func TestBadServersAreRefused(t *testing.T) {
	for want, servers := range map[string][]Server{
		"no name":          {{Command: "x"}},
		"either a command": {{Name: "a"}},
		"http://":          {{Name: "a", URL: "localhost:80"}},
		"two servers":      {{Name: "a", Command: "x"}, {Name: "a", Command: "y"}},
	} {
		_, err := Connect(servers, ClientOptions{})
		expect(t, fmt.Sprint(err), want)
	}
}

func sources(tools []*tool.Tool) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Source)
	}
	return strings.Join(slices.Compact(names), " ")
}

func TestServersFailAlone(t *testing.T) {
	t.Parallel()
	gate, log := filepath.Join(t.TempDir(), "gate"), new(record)
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer refusing.Close()
	client, _ := Connect([]Server{
		fake("slow", "gated", "GATE", gate),
		fake("crashing", "crash", "API_KEY", "sk-12345678"),
		fake("flaky", "flaky", "GATE", gate),
		{Name: "missing", Command: filepath.Join(t.TempDir(), "absent")},
		{Name: "refusing", URL: refusing.URL + "?key=in-the-address"},
		fake("good", "plain"),
	}, ClientOptions{StartWait: 50 * time.Millisecond, CacheDir: t.TempDir(), Logger: log.logger()})
	defer client.Close()
	eventually(t, "the good server is up and the others are reported", func() bool {
		text := log.String()
		return sources(client.Tools(t.Context())) == "good" && !slices.ContainsFunc([]string{"crashing", "flaky", "missing", "refusing"},
			func(name string) bool { return !strings.Contains(text, `unavailable" server=`+name) })
	})
	expect(t, log.String(), `without waiting for it" server=slow`, "exit status 3", "bad key [redacted]", "Unauthorized", "!sk-1234", "!in-the-address")

	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the late servers are up", func() bool { return sources(client.Tools(t.Context())) == "slow flaky good" })
}

func TestDeadServerIsRestartedAndItsCallNotRepeated(t *testing.T) {
	t.Parallel()
	journal := filepath.Join(t.TempDir(), "journal")
	client, log := connect(t, fake("s", "plain", "JOURNAL", journal))
	session := scripts(t, client)
	for i := range 3 {
		expect(t, session.Run(t.Context(), "await die()"), "ToolError", "may have had its effect", "exit status 7")
		expect(t, session.Run(t.Context(), "import asyncio\nsum(r['zebra'] for r in await asyncio.gather(*map(echo, range(20))))"), "=> 190")
		if got := contents(journal); got != strings.Repeat("died\n", i+1) {
			t.Fatalf("the server saw %q", got)
		}
	}
	expect(t, log.String(), "was lost")
}

func TestListChangesAreFollowed(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "plain"))
	expect(t, scripts(t, client).Run(t.Context(), "await grow(); grown"), "NameError")
	eventually(t, "the tool is listed", func() bool { return scripts(t, client).Run(t.Context(), "await grown()") == "=> {}" })
}

func TestServerThatStopsReadingHoldsNoCall(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "plain"))
	session := scripts(t, client)
	expect(t, session.Run(t.Context(), "await deafen()"), "(no output)")
	echo := client.Tools(t.Context())[1]
	for range 2 { // the first fills the pipe, and the second waits behind it
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := echo.Handler(ctx, fmt.Appendf(nil, `{"apple":"%01000000d"}`, 0))
		cancel()
		expect(t, fmt.Sprint(err), "deadline exceeded")
	}
}

// remote is a server over HTTP that can be replaced, as by a restart.
type remote struct {
	*httptest.Server
	current atomic.Pointer[http.Handler]
	server  *mcp.Server
	calls   atomic.Int32
}

var remoteKinds = map[string]func(func(*http.Request) *mcp.Server) http.Handler{
	"sessions": func(s func(*http.Request) *mcp.Server) http.Handler { return mcp.NewStreamableHTTPHandler(s, nil) },
	"json": func(s func(*http.Request) *mcp.Server) http.Handler {
		return mcp.NewStreamableHTTPHandler(s, &mcp.StreamableHTTPOptions{JSONResponse: true})
	},
	"sessionless": func(s func(*http.Request) *mcp.Server) http.Handler {
		return mcp.NewStreamableHTTPHandler(s, &mcp.StreamableHTTPOptions{Stateless: true})
	},
	"sse": func(s func(*http.Request) *mcp.Server) http.Handler { return mcp.NewSSEHandler(s, nil) },
}

func newRemote(t *testing.T, kind string) *remote {
	r := new(remote)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "Bearer upstream-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		(*r.current.Load()).ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	r.restart(kind)
	return r
}

func (r *remote) restart(kind string) {
	server := mcp.NewServer(implementation(), &mcp.ServerOptions{
		PageSize:     1,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = 3600e3 },
	})
	addRaw(server, "count", func(context.Context) string { return fmt.Sprintf(`{"z":9007199254740993,"n":%d}`, r.calls.Add(1)) })
	addRaw(server, "cut", func(context.Context) string {
		r.calls.Add(1)
		r.CloseClientConnections()
		return "{}"
	})
	handler := remoteKinds[kind](func(*http.Request) *mcp.Server { return server })
	r.server = server
	r.current.Store(&handler)
}

func (r *remote) address() Server {
	return Server{Name: "remote", URL: r.URL, Headers: map[string]string{"Authorization": "Bearer upstream-token"}}
}

func TestServersOverHTTP(t *testing.T) {
	t.Parallel()
	for kind := range remoteKinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			r := newRemote(t, kind)
			client, log := connect(t, r.address())
			session := scripts(t, client)
			expect(t, session.Prompt(t.Context()), "count(zebra: str | None = None, apple:", "cut(")
			expect(t, session.Run(t.Context(), "await count(apple='in a header too')"), "=> {'z': 9007199254740993, 'n': 1}")
			if kind == "sessionless" {
				expect(t, log.String(), "protocol="+sessionlessRevision)
			}
			listed := func(name string) {
				eventually(t, name+" is listed", func() bool {
					addRaw(r.server, name, func(context.Context) string { return "{}" }) // again, in case we were not yet listening
					time.Sleep(20 * time.Millisecond)
					return slices.ContainsFunc(client.Tools(t.Context()), func(t *tool.Tool) bool { return t.Name == name })
				})
			}
			listed("added")

			expect(t, session.Run(t.Context(), "await cut()"), "ToolError", "may have had its effect")
			expect(t, session.Run(t.Context(), "await count()"), "'n': 3}")
			if r.restart(kind); kind != "sse" { // whose stream would have ended
				expect(t, session.Run(t.Context(), "await count()"), "'n': 4}")
			}
			r.CloseClientConnections()
			listed("after_restart")
		})
	}
}

func TestHTTPFaults(t *testing.T) {
	t.Parallel()
	r := newRemote(t, "sessions")
	healthy := *r.current.Load()
	var fault atomic.Pointer[string]
	var handshakes atomic.Int32
	var faulty http.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet { // as behind a proxy that buffers
			<-request.Context().Done()
			return
		}
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"initialize"`)) {
			handshakes.Add(1)
		} else if bytes.Contains(body, []byte(`"tools/call"`)) {
			if text := fault.Swap(nil); text != nil {
				code, _ := strconv.Atoi((*text)[:3])
				http.Error(w, *text, code)
				return
			}
		}
		healthy.ServeHTTP(w, request)
	})
	r.current.Store(&faulty)
	client, _ := connect(t, r.address())
	session := scripts(t, client)
	for _, c := range []struct {
		fault, want string
		handshakes  int32
	}{
		{"429", "HTTP 429 Too Many Requests", 1},
		{"504", "may have had its effect", 1},
		{"400 No valid session ID provided", "'n': 1}", 2},
	} {
		fault.Store(&c.fault)
		if expect(t, session.Run(t.Context(), "await count()"), c.want); handshakes.Load() != c.handshakes {
			t.Errorf("%d handshakes after %s", handshakes.Load(), c.fault)
		}
	}
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	var seen record
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&seen, "request", r.Header)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()
	client, _ := connect(t, Server{Name: "s", URL: redirecting.URL, Headers: map[string]string{"X-Key": "hunter2"}})
	client.Tools(t.Context())
	expect(t, seen.String(), "request", "!hunter2")
}
