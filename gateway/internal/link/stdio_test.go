package link

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/stdio"
	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/testing/linear"
)

// awaiting returns a connection that will read stdout. The SDK waits for request 0, and the exchanges for 1 and 2.
func awaiting(ctx context.Context, stdout []byte, limit int) (*stdioConnection, []*exchange) {
	l := newLink(ctx, Options{Command: stdio.Command{Chatter: func(string) {}}, ListChanged: func() {}})
	exchanges := []*exchange{nil, {}, {}}
	for id, e := range exchanges {
		l.prepare(context.WithValue(ctx, exchangeKey{}, e), fmt.Appendf(nil, `{"id":%d,"method":"m"}`, id))
	}
	return l.reading(bytes.NewReader(stdout), limit), exchanges[1:]
}

func TestLargeAnswerIsNotReadBeforeTheNext(t *testing.T) {
	stdout := `{"jsonrpc":"2.0","id":1,"result":[` + strings.Repeat("{},", 1e6) + "0]}\n" + `{"jsonrpc":"2.0","id":2,"result":7}`
	connection, exchanges := awaiting(t.Context(), []byte(stdout), maxMessageBytes)
	for range 2 {
		message, err := connection.Read(t.Context())
		if err != nil || string(message.(*jsonrpc.Response).Result) != "{}" {
			t.Fatalf("the SDK got %.100v, %v", message, err)
		}
	}
	small, _, _ := exchanges[1].outcome()
	if string(small.Result) != "7" || exchanges[0].result != nil {
		t.Errorf("the second is %s, with %d bytes of the first parsed", small.Result, len(exchanges[0].result))
	}
	large, _, _ := exchanges[0].outcome()
	defer large.Release()
	if len(large.Result) != 3e6+3 {
		t.Errorf("the first has %d bytes", len(large.Result))
	}
}

func FuzzServersOutput(f *testing.F) {
	for _, seed := range [][3]string{
		{`{"jsonrpc":"2.0","id":1,"result":[`, `{"a":1},`, "0]}\n"},
		{`{"jsonrpc":"2.0","id":0,"result":{"capabilities":{`, `"a":{},`, `"b":1}}}`},
		{`{"jsonrpc":"2.0","error":{"code":1,"message":"`, `\n\u00e9`, `"},"id":2}`},
		{`{"jsonrpc":"2.0","id":1,"result":`, `[`, "}\r\n"},
		{"a banner\n", `{"jsonrpc":"2.0","id":"p","method":"ping"}` + "\n", `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`},
		{`{"jsonrpc":"2.0","result":"`, "0123456789abcdef", `","id":2}`},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]), []byte(seed[2]), uint16(30_000))
	}
	f.Fuzz(func(t *testing.T, head, unit, tail []byte, times uint16) {
		stdout, room := linear.Stretch(head, unit, tail, times), wire.Answers.Room()
		connection, exchanges := awaiting(t.Context(), stdout, 400_000)
		// A line has a small cost of its own, and one that the SDK decodes has the SDK's buffers.
		lines := bytes.Count(stdout, []byte("\n")) + 1
		allowed := 6*len(stdout) + 2000*lines + 100_000*min(lines, maxOwed+3) + 2<<20
		linear.Check(t, len(stdout), allowed, func() {
			shown := 0
			for _, err := connection.Read(t.Context()); err == nil; _, err = connection.Read(t.Context()) {
				shown++
			}
			if shown > maxOwed+3 {
				t.Errorf("the SDK was shown %d messages", shown)
			}
			for _, e := range exchanges {
				answer, _, _ := e.outcome()
				answer.Release()
			}
		})
		if wire.Answers.Room() != room {
			t.Errorf("%d bytes are left in flight", room-wire.Answers.Room())
		}
	})
}
