package gateway

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// The tests that measure the process are not parallel, and so run alone.

// withinFourTimes checks all that work allocates, which no peak can exceed, against a message's size.
func withinFourTimes(t *testing.T, what string, size int, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	times := float64(after.TotalAlloc-before.TotalAlloc) / float64(size)
	t.Logf("%s: %.1f times %.1f MB", what, times, float64(size)/1e6)
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return // the race detector makes sync.Pool drop what it is given, so reused buffers count many times
	}
	if times > 4+1e6/float64(size) { // a call has a cost of its own, whatever its size
		t.Errorf("%s: that is more than four times", what)
	}
}

func expectPoolsRepaid(t *testing.T) {
	requests, answers := wire.Requests.Room(), wire.Answers.Room()
	t.Cleanup(func() {
		eventually(t, "no bytes are in flight", func() bool { return wire.Requests.Room() == requests && wire.Answers.Room() == answers })
	})
}

// bulkCalls returns the handlers of a bulk server's tools.
func bulkCalls(t *testing.T, kind string) (send func(recipe) (json.RawMessage, error), size tool.Handler, log *record) {
	client, log := connect(t, bulk(t, kind))
	tools := client.Tools(t.Context())
	if len(tools) != 2 {
		t.Fatal(log)
	}
	return func(r recipe) (json.RawMessage, error) {
		arguments, _ := json.Marshal(r)
		return tools[0].Handler(t.Context(), arguments)
	}, tools[1].Handler, log
}

func TestAnswersStayBytes(t *testing.T) {
	expectPoolsRepaid(t)
	const n = 200_000
	for _, kind := range bulkKinds {
		t.Run(kind, func(t *testing.T) {
			send, size, _ := bulkCalls(t, kind)
			for _, c := range []struct {
				what   string
				answer recipe
				length int // of the value, or of the error
			}{
				{"structured", answerOf(`{"structuredContent":[`, `{"a":[1,{}]},`, n, `0]}`), 13*n + 3},
				{"JSON as text", answerOf(`{"content":[{"type":"text","text":"[`, `{\"a\":12345},`, n, `0]"}]}`), 12*n + 3},
				{"blocks", answerOf(`{"content":[`, `{"type":"text","text":"[\"\"]"},`, n/2, `{}]}`), 5*n/2 + 4},
				{"text beside a value", answerOf(`{"structuredContent":{},"content":[{"type":"text","text":"`, `a line of text\n`, n, `"}]}`), 2},
				{"blocks beside a value", answerOf(`{"structuredContent":{},"content":[`, `{"type":"text","text":"[\"\"]"},`, n/2, `{}]}`), 2},
				{"_meta", answerOf(`{"content":[],"_meta":{`, `"\u0061":[{}],`, n, `"b":0}}`), len("null")},
				{"failure", answerOf(`{"isError":true,"content":[{"type":"text","text":"`, `so wrong it is\n`, n, `"}]}`), -1},
			} {
				withinFourTimes(t, c.what, c.answer.size(), func() {
					value, err := send(c.answer)
					if c.length < 0 && (err == nil || len(err.Error()) > maxErrorBytes+3) || c.length >= 0 && len(value) != c.length {
						t.Errorf("%s: got %d bytes and %.200v", c.what, len(value), err)
					}
				})
			}
			arguments := []byte("{\n\"a\":[" + strings.Repeat(`{"a":[1,{}]},`, n) + "0]}")
			withinFourTimes(t, "arguments", len(arguments), func() {
				if got, err := size(t.Context(), arguments); string(got) != fmt.Sprint(len(arguments)) {
					t.Errorf("the server got %s bytes of %d: %v", got, len(arguments), err)
				}
			})
		})
	}
}

func TestAnAnswerThatCannotBeReadFailsOnlyItsCall(t *testing.T) {
	expectPoolsRepaid(t)
	for _, kind := range bulkKinds {
		t.Run(kind, func(t *testing.T) {
			send, size, log := bulkCalls(t, kind)
			answers := map[string]recipe{
				"exceeded max depth": answerOf(`{"structuredContent":`, "[", 11_000, strings.Repeat("]", 11_000)+"}"),
				"invalid character":  answerOf(`{"structuredContent":[NaN]}`, "", 0, ""),
				"unexpected end":     {Head: `{"jsonrpc":"2.0","id":ID,"result":{"content":[`},
				"<nil>":              answerOf(`{"structuredContent":`, "[", 2000, strings.Repeat("]", 2000)+"}"),
			}
			if kind == "stdio" || kind == "events" { // a shared stream, and one of its own
				answers["larger than the limit of 256 MB"] = answerOf(`{"structuredContent":"`, "0123456789abcdef", 17<<20, `"}`)
			}
			for want, answer := range answers {
				_, err := send(answer)
				expect(t, fmt.Sprint(err), want)
				if got, err := size(t.Context(), []byte("{}")); string(got) != "2" {
					t.Errorf("after %q the next call got %s, %v", want, got, err)
				}
			}
			expect(t, log.String(), "!was lost")
		})
	}
}

// The stdio server reads nothing until it has sent them all.
func TestFloodOfPings(t *testing.T) {
	for _, kind := range []string{"stdio", "events"} {
		t.Run(kind, func(t *testing.T) {
			send, _, _ := bulkCalls(t, kind)
			flood := answerOf(`{"structuredContent":7}`, "", 0, "")
			flood.Pings = 50_000
			var watcher sync.WaitGroup
			ctx, stop := context.WithCancel(t.Context())
			most := 0
			watcher.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
					most = max(most, runtime.NumGoroutine())
				}
			})
			value, err := send(flood)
			stop()
			watcher.Wait()
			if string(value) != "7" || most > 2000 {
				t.Errorf("got %s, %v, with up to %d goroutines", value, err, most)
			}
		})
	}
}

// rawClient sends a gateway recipes. What it gets is good until the next.
func rawClient(t *testing.T, overHTTP bool, options Options) func(recipe) []byte {
	var answer bytes.Buffer
	answer.Grow(16 << 20)
	if overHTTP {
		g := serve(t, true, options)
		return func(r recipe) []byte {
			body, writer := io.Pipe()
			go func() { r.write(writer, "7"); _ = writer.Close() }()
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, g.url, body)
			name, _, _ := strings.Cut(r.Head[strings.Index(r.Head, `"name":"`)+len(`"name":"`):], `"`)
			request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"},
				revisionHeader: {sessionlessRevision}, methodHeader: {"tools/call"}, "Mcp-Name": {name}}
			response, err := bearer{http.DefaultTransport}.RoundTrip(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			answer.Reset()
			_, _ = answer.ReadFrom(response.Body)
			return bytes.TrimPrefix(answer.Bytes(), []byte("event: message\ndata: "))
		}
	}
	ours, theirs := net.Pipe()
	options.Logger, options.Sandbox.Workspace = new(record).logger(), t.TempDir()
	var server sync.WaitGroup
	server.Go(func() { _ = ServeStdio(t.Context(), theirs, theirs, options) })
	t.Cleanup(server.Wait)
	lines := bufio.NewScanner(ours)
	lines.Buffer(answer.AvailableBuffer(), answer.Cap())
	return func(r recipe) []byte {
		r.Tail += "\n"
		r.write(ours, "7")
		if !lines.Scan() {
			t.Fatal(lines.Err())
		}
		return lines.Bytes()
	}
}

const newestMeta = `"io.modelcontextprotocol/protocolVersion":"` + sessionlessRevision + `","io.modelcontextprotocol/clientCapabilities":{}`

func callOfTool(name, head, unit string, times int, tail string) recipe {
	return recipe{Head: `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"` + name + `",` + head, Unit: unit, Times: times, Tail: tail + `},"id":ID}`}
}

func TestRequestsStayBytes(t *testing.T) {
	expectPoolsRepaid(t)
	const n, meta, script = 400_000, `"_meta":{` + newestMeta + `}`, `"arguments":{"code":"6 * 7"}`
	for transport, overHTTP := range map[string]bool{"stdio": false, "http": true} {
		t.Run(transport, func(t *testing.T) {
			client, _ := connect(t, bulk(t, "stdio"))
			send := rawClient(t, overHTTP, Options{Client: client, Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "*ake", "size")}})
			small := callOfTool(runPython, script+","+meta, "", 0, "")
			expect(t, string(send(small)), "42")
			for what, c := range map[string]struct {
				request recipe
				want    string
			}{
				"_meta":        {callOfTool(runPython, script+`,"_meta":{`, `"a":[{},{}],`, n, newestMeta+"}"), "42"},
				"capabilities": {callOfTool(runPython, script+`,"_meta":{`+strings.TrimSuffix(newestMeta, "}")+`"experimental":{`, `"a":{"b":1},`, n, `"a":{}}}}`), "42"},
				"arguments":    {callOfTool("size", meta+`,"arguments":{"a":[`, `{"a":[1,{}]},`, n, "0]}"), fmt.Sprint(13*n + 9)},
				"a batch":      {recipe{Head: `[{"name":"x","jsonrpc":"2.0","method":"ping"}`, Unit: `,{"jsonrpc":"2.0","id":1,"method":"ping"}`, Times: n / 4, Tail: "]"}, "at most 100"},
				"too large":    {callOfTool("size", `"arguments":"`, "0123456789abcdef", 1<<20, `"`), "larger than the limit of 16 MB"},
			} {
				withinFourTimes(t, what, c.request.size(), func() { expect(t, string(send(c.request)), c.want) })
			}
			expect(t, string(send(callOfTool("size", meta+`,"arguments":{"a":`, "[", 11_000, strings.Repeat("]", 11_000)+"}"))), "10,000 levels")
			expect(t, string(send(callOfTool("size", meta+`,"arguments":{"a":`, "[", 1100, strings.Repeat("]", 1100)+"}"))), "2206")

			for what, c := range map[string]struct {
				answer recipe
				want   string
				times  int
			}{
				"an image":         {answerOf(`{"content":[{"type":"image","mimeType":"image/png","data":"`, "AAAABBBBCCCC", n, `"}]}`), "AAAABBBBCCCC", n},
				"a file":           {answerOf(`{"content":[{"type":"resource","resource":{"uri":"a:b","blob":"`, "AAAABBBBCCCC", n, `"}}]}`), "AAAABBBBCCCC", n},
				"a block's _meta":  {answerOf(`{"content":[{"type":"text","text":"kept","_meta":{`, `"a":[{},{}],`, n, `"a":0}}]}`), "kept", 1},
				"a result's _meta": {answerOf(`{"content":[{"type":"text","text":"kept"}],"_meta":{`, `"a":[{},{}],`, n, `"a":0}}`), "kept", 1},
				"many images":      {answerOf(`{"structuredContent":["kept"],"content":[`, `{"type":"image"},`, n, `{}]}`), "kept", 1},
				"a cut result":     {answerOf(`{"content":[{"type":"text","text":"[`, `{\"é\":12345},`, n, `0]"}]}`), "The result was cut", 1},
			} {
				arguments, _ := json.Marshal(c.answer)
				request := callOfTool("make", meta+`,"arguments":`+strings.ReplaceAll(string(arguments), "ID", `\u0049D`), "", 0, "")
				withinFourTimes(t, what+", passed on", c.answer.size(), func() {
					answer, _ := rawjson.Parse(send(request))
					if bytes.Count(answer.Get("result").Get("content"), []byte(c.want)) != c.times {
						t.Errorf("%s: got %.300s", what, answer)
					}
				})
			}
			expect(t, string(send(small)), "42")
		})
	}
}

// pipeListener is a network inside a synctest bubble.
type pipeListener struct {
	incoming chan net.Conn
	close    func()
}

func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }
func (l pipeListener) Close() error   { l.close(); return nil }

func (l pipeListener) Accept() (net.Conn, error) {
	if connection, open := <-l.incoming; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func TestStalledClientsAreDropped(t *testing.T) {
	workspace := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		listener := pipeListener{incoming: make(chan net.Conn)}
		listener.close = sync.OnceFunc(func() { close(listener.incoming) })
		slow := &tool.Tool{Name: "slow", Callers: tool.Direct, Handler: func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			time.Sleep(5 * time.Minute)
			return json.RawMessage(`"at last"`), ctx.Err()
		}}
		go func() {
			_ = ServeHTTP(t.Context(), listener, Access{Token: testToken}, Options{
				Logger: new(record).logger(), Sandbox: sandbox.Config{Workspace: workspace},
				Arrange: func([]*tool.Tool) ([]*tool.Tool, error) { return []*tool.Tool{slow}, nil },
			})
		}()
		open := func(line, headers, body string) net.Conn {
			ours, theirs := net.Pipe()
			listener.incoming <- theirs
			fmt.Fprintf(ours, "%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n%s", line, headers, body)
			return ours
		}
		const token = "Authorization: Bearer " + testToken + "\r\n"
		for _, line := range []string{"POST /mcp", "GET /mcp", "GET /healthz", "POST /elsewhere", "OPTIONS *"} {
			for _, headers := range []string{"Content-Length: 100\r\n", "Transfer-Encoding: chunked\r\n", token + "Content-Length: 100\r\n"} {
				connection := open(line, headers, "1")
				_ = connection.SetReadDeadline(time.Now().Add(time.Minute))
				if _, err := io.ReadAll(connection); err != nil {
					t.Errorf("%s with %q: %v", line, headers, err)
				}
			}
		}

		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"slow","_meta":{` + newestMeta + `}}}`
		headers := fmt.Sprintf(token+"Connection: close\r\nContent-Length: %d\r\nContent-Type: application/json\r\nAccept: */*\r\n"+
			"Mcp-Protocol-Version: %s\r\nMcp-Method: tools/call\r\nMcp-Name: slow\r\n", len(body), sessionlessRevision)
		answer, _ := io.ReadAll(open("POST /mcp", headers, body))
		expect(t, string(answer), "at last", "\r\n0\r\n")

		unread := []net.Conn{open("POST /mcp", headers, body), open("GET /healthz", "", "")}
		time.Sleep(8 * time.Minute)
		for _, connection := range unread {
			if answer, err := io.ReadAll(connection); len(answer) > 0 || err != nil {
				t.Errorf("a client that did not read was waited for: %q, %v", answer, err)
			}
		}
	})
}
