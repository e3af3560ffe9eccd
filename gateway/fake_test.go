package gateway

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

// The test binary is also the stdio server, in the mode that its first argument names.
func TestMain(m *testing.M) {
	if mode, ok := strings.CutPrefix(os.Args[min(1, len(os.Args)-1)], "fake:"); ok {
		runFake(mode)
		return
	}
	home, _ := os.MkdirTemp("", "home")
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "LocalAppData", "AppData"} { // where tool lists and logins are kept by default
		_ = os.Setenv(name, home)
	}
	m.Run()
}

func fake(name, mode string, env ...string) Server {
	program, _ := os.Executable()
	server := Server{Name: name, Command: program, Args: []string{"fake:" + mode}, Env: map[string]string{"GORACE": "atexit_sleep_ms=0"}}
	for i := 0; i < len(env); i += 2 {
		server.Env[env[i]] = env[i+1]
	}
	return server
}

func runFake(mode string) {
	switch mode {
	case "crash":
		fmt.Fprintln(os.Stderr, "bad key", os.Getenv("API_KEY"))
		os.Exit(3)
	case "gated":
		for !exists(os.Getenv("GATE")) {
			time.Sleep(5 * time.Millisecond)
		}
	case "flaky":
		if !exists(os.Getenv("GATE")) {
			os.Exit(1)
		}
	case "listing":
		if exists(os.Getenv("DOWN")) {
			os.Exit(1)
		}
		fakePages = []string{contents(os.Getenv("TOOLS")), ""}
	case "stubborn", "grandchild":
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Minute)
		if mode == "grandchild" {
			return
		}
	case "asking":
		_ = askingServer(os.Getenv("REVISION")).Run(context.Background(), &mcp.StdioTransport{})
		return
	case "cursors":
		serveCursors(os.Getenv("REVISION"))
		return
	case "bulk":
		serveBulk()
		return
	case "host":
		client, _ := Connect([]Server{fake("s", "stubborn")}, ClientOptions{})
		ctx := context.Background()
		session, _ := sandboa.New(ctx, sandboa.Options{Tools: client.Tools(ctx)})
		fmt.Print(session.Run(ctx, "print(*await spawn())"))
		time.Sleep(time.Minute)
	case "newest":
		server := mcp.NewServer(implementation(), &mcp.ServerOptions{SupportedProtocolVersions: []string{sessionlessRevision}})
		addRaw(server, "hello", func(context.Context) string { return `{"id":9007199254740993}` })
		server.AddReceivingMiddleware(refuseHandshake)
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	serveByHand()
}

var fakePages = []string{
	`{"name":"reply","description":"Answer with an envelope.","inputSchema":{"type":"object","properties":{"envelope":{"type":"string"}}}},
	{"name":"echo","inputSchema":{"type":"object","properties":{"zebra":{"type":"integer","default":9007199254740993},"apple":{}}}},
	{"name":"where"},{"name":"die","inputSchema":{"type":"object"}},{"name":"grow"},{"name":"spawn"},{"name":"hang"},{"name":"deafen"}`,

	`{"name":"tree","inputSchema":{"$schema":"http://json-schema.org/draft-04/schema#","type":"object","required":["root"],
		"properties":{"root":{"$ref":"#/definitions/Node"},"depth":{"anyOf":[{"type":"integer","minimum":0,"exclusiveMinimum":true},{"type":"null"}]}},
		"definitions":{"Node":{"type":"object","properties":{"children":{"type":"array","items":{"$ref":"#/definitions/Node"}}}}}},
		"outputSchema":{"type":"object","properties":{"size":{"type":"integer"}},"required":["size"]}},
	{"name":"faulty","inputSchema":{"type":"object","properties":{"x":{"type":"whatever"}}},"outputSchema":7},
	{"name":"echo","description":"A second one."},{"description":"No name."}`,
}

// serveByHand writes JSON as text, so that no SDK tidies it.
func serveByHand() {
	fmt.Println("Server started, with a banner on stdout")
	send := func(format string, args ...any) {
		fmt.Println(strings.NewReplacer("\n", "", "\t", "").Replace(fmt.Sprintf(`{"jsonrpc":"2.0",`+format+`}`, args...)))
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for started := false; lines.Scan(); started = true {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name, Cursor string
				Arguments    json.RawMessage
			}
		}
		_ = json.Unmarshal(lines.Bytes(), &request)
		answer := func(result string) { send(`"id":%s,"result":%s`, request.ID, result) }
		structured := func(value any) {
			text, _ := json.Marshal(value)
			answer(`{"structuredContent":` + string(text) + `}`)
		}
		switch what := request.Method + " " + request.Params.Name + request.Params.Cursor; what {
		case "initialize ":
			answer(`{"protocolVersion":"2024-11-05","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"fake","version":"1"}}`)
		case "tools/list ":
			answer(`{"tools":[` + fakePages[0] + `],"nextCursor":"2"}`)
		case "tools/list 2":
			answer(`{"tools":[` + fakePages[1] + `],"nextCursor":"2"}`) // a cursor that never ends
		case "tools/call reply":
			var in struct{ Envelope string }
			_ = json.Unmarshal(request.Params.Arguments, &in)
			answer(in.Envelope)
		case "tools/call boxed":
			var in struct{ Stray, Envelope string }
			_ = json.Unmarshal(request.Params.Arguments, &in)
			fmt.Print(in.Stray)
			answer(in.Envelope)
		case "tools/call echo", "tools/call faulty", "tools/call tree", "tools/call grown":
			structured(request.Params.Arguments)
		case "tools/call append":
			structured(os.Getenv("NAME"))
		case "tools/call where":
			dir, _ := os.Getwd()
			structured(map[string]any{"dir": dir, "env": os.Environ()})
		case "tools/call die":
			appendLine(os.Getenv("JOURNAL"), "died")
			os.Exit(7)
		case "tools/call grow":
			fakePages[1] += `,{"name":"grown"}`
			send(`"method":"notifications/tools/list_changed"`)
			answer(`{"content":[]}`)
		case "tools/call spawn":
			child := exec.Command(os.Args[0], "fake:grandchild")
			_ = child.Start()
			structured([]int{os.Getpid(), child.Process.Pid})
		case "tools/call hang":
			appendLine(os.Getenv("JOURNAL"), "hanging")
		case "tools/call deafen":
			answer(`{"content":[]}`)
			time.Sleep(time.Minute)
		case "notifications/cancelled ":
			appendLine(os.Getenv("JOURNAL"), "cancelled")
		default:
			if !started {
				os.Exit(1)
			}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func appendLine(path, line string) {
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintln(file, line)
		_ = file.Close()
	}
}

func contents(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// addRaw adds a tool whose structured result is the JSON that result gives.
func addRaw(server *mcp.Server, name string, result func(context.Context) string) {
	schema := json.RawMessage(`{"type":"object","properties":{"zebra":{"type":"string"},"apple":{"type":"string","x-mcp-header":"Apple"}}}`)
	server.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: json.RawMessage(result(ctx))}, nil
	})
}

type record struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (r *record) Write(text []byte) (int, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.text.Write(text)
}

func (r *record) String() string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.text.String()
}

func (r *record) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func connect(t *testing.T, servers ...Server) (*Client, *record) {
	t.Helper()
	log := new(record)
	client, err := Connect(servers, ClientOptions{Logger: log.logger(), StartWait: time.Minute, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client, log
}

// scripts returns a session with the client's tools as they are now.
func scripts(t *testing.T, client *Client) *sandboa.Session {
	t.Helper()
	session, err := sandboa.New(t.Context(), sandboa.Options{Tools: client.Tools(t.Context()), Sandbox: sandbox.Config{Workspace: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// expect checks that text has each part, or lacks one that starts with "!".
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if banned, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, banned) {
			t.Errorf("want %q in:\n%.4000s", part, text)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
