package gateway

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// A recipe is text that is too large to send: Head, then Unit so many Times, then Tail. ID in Head or Tail is the request's.
type recipe struct {
	Head, Unit, Tail string
	Times            int
	// Pings come before it.
	Pings int
}

func (r recipe) size() int { return len(r.Head) + r.Times*len(r.Unit) + len(r.Tail) }

// write allocates little, so that a test can measure what the reader does.
func (r recipe) write(w io.Writer, id string) {
	_, _ = io.WriteString(w, strings.ReplaceAll(r.Head, "ID", id))
	const batch = 4096
	units := []byte(strings.Repeat(r.Unit, min(r.Times, batch)))
	for left := r.Times; left > 0; left -= batch {
		if _, err := w.Write(units[:min(left, batch)*len(r.Unit)]); err != nil {
			return
		}
	}
	_, _ = io.WriteString(w, strings.ReplaceAll(r.Tail, "ID", id))
}

// answerOf has its id last, as the TypeScript SDK writes it.
func answerOf(head, unit string, times int, tail string) recipe {
	return recipe{Head: `{"result":` + head, Unit: unit, Times: times, Tail: tail + `,"jsonrpc":"2.0","id":ID}`}
}

// answerBulk answers for a server whose tool make sends the recipe in its arguments, and whose tool size measures them.
func answerBulk(w io.Writer, request rawjson.Value, before, after string) {
	params, result := request.Get("params"), "{}"
	var answer recipe
	switch method := request.Get("method"); {
	case method == nil || request.Get("id") == nil:
		return
	case method.Is("initialize"):
		result = `{"instructions":"` + strings.Repeat("x", 5000) + `","protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"bulk"}}`
	case method.Is("tools/list"):
		result = `{"tools":[{"name":"make","inputSchema":{"additionalProperties":true}},{"name":"size","inputSchema":{"additionalProperties":true}}]}`
	case params.Get("name").Is("size"):
		result = fmt.Sprintf(`{"structuredContent":%d}`, len(params.Get("arguments")))
	case params.Get("name").Is("make"):
		_ = json.Unmarshal(params.Get("arguments"), &answer)
	}
	if answer.Head == "" {
		answer = answerOf(result, "", 0, "")
	}
	for i := range answer.Pings {
		fmt.Fprintf(w, `%s{"jsonrpc":"2.0","id":"ping-%d","method":"ping"}%s`, before, i, after)
	}
	_, _ = io.WriteString(w, before)
	answer.write(w, string(request.Get("id")))
	_, _ = io.WriteString(w, after)
}

func serveBulk() {
	lines, output := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	lines.Buffer(nil, 1<<26)
	for lines.Scan() {
		answerBulk(output, lines.Bytes(), "", "\n")
		_ = output.Flush()
	}
}

var bulkKinds = []string{"stdio", "json", "events", "sse"}

// bulk returns that server on one of bulkKinds.
func bulk(t *testing.T, kind string) Server {
	if kind == "stdio" {
		return fake("bulk", "bulk")
	}
	var lock sync.Mutex
	var stream http.ResponseWriter // of the older transport
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := make(rawjson.Value, r.ContentLength)
		_, _ = io.ReadFull(r.Body, request)
		w.Header().Set("Content-Type", map[bool]string{true: "application/json", false: "text/event-stream"}[kind == "json"])
		switch {
		case kind == "sse" && r.Method == http.MethodGet:
			lock.Lock()
			stream = w
			fmt.Fprint(w, "event: endpoint\r\ndata: /messages\r\n\r\n")
			w.(http.Flusher).Flush()
			lock.Unlock()
			<-r.Context().Done()
			lock.Lock()
			defer lock.Unlock()
			stream = httptest.NewRecorder()
		case kind == "sse" && r.URL.Path == "/messages":
			lock.Lock()
			defer lock.Unlock()
			answerBulk(stream, request, "event: message\ndata: ", "\n\n")
			stream.(http.Flusher).Flush()
		case kind == "sse" || r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case kind == "json":
			answerBulk(w, request, "", "")
		default:
			answerBulk(w, request, ": a comment\ndata:", "\r\n\r\n")
		}
	}))
	t.Cleanup(server.Close)
	return Server{Name: "bulk", URL: server.URL}
}
