package intake

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/testing/linear"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

func callWith(id int, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"t","arguments":%s}}`, id, arguments)
}

func TestCallsOfABatch(t *testing.T) {
	room, desk, large := wire.Requests.Room(), NewDesk(1), `"`+strings.Repeat("x", 1<<20)+`"`
	var output bytes.Buffer
	stream := desk.Stream(strings.NewReader("["+callWith(1, large)+","+callWith(2, "{}")+"]\n\n"+callWith(2, "{}")+"\n{oops\n"), &output)
	shown, _ := io.ReadAll(stream)
	if got := output.String(); !strings.Contains(got, "this id is in progress") || !strings.Contains(got, "not JSON") || len(shown) > 1000 {
		t.Fatalf("the client got %s, and the SDK %d bytes", got, len(shown))
	}
	var tickets [][]byte
	for request := range rawjson.Value(bytes.TrimSpace(shown)).Items() {
		tickets = append(tickets, request.Get("params").Get("arguments"))
	}
	call, err := desk.Redeem(tickets[0])
	if err != nil || string(call.Arguments) != large {
		t.Fatal(err)
	}
	if _, err := desk.Redeem(tickets[1]); !strings.Contains(fmt.Sprint(err), "calls in progress") {
		t.Errorf("one call too many got %v", err)
	}
	const answer = `[{"id":1,"result":["a\"",%s,%[1]s]},{"id":2}]` + "\n"
	marked, released := fmt.Appendf(nil, answer, call.Mark([]byte(large))), false
	call.Keep(func() { released = true })
	call.Done()
	if released || wire.Requests.Room() == room {
		t.Error("the bytes were released before the answer was written")
	}
	output.Reset()
	_, _ = stream.Write(marked)
	if output.String() != fmt.Sprintf(answer, large) || !released || wire.Requests.Room() != room || len(desk.tickets) > 0 {
		t.Errorf("the client got %.100s, and %d bytes and %d tickets are left", &output, room-wire.Requests.Room(), len(desk.tickets))
	}
}

func TestClientThatTakesNoAnswersIsNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var input bytes.Buffer
		for id := range 2 * maxUnanswered {
			fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
		}
		stream, shown := NewDesk(1).Stream(&input, io.Discard), 0
		defer stream.Close()
		go func() {
			for lines := bufio.NewScanner(stream); lines.Scan(); {
				shown++
			}
		}()
		synctest.Wait()
		before := shown
		_, _ = io.WriteString(stream, `{"id":0,"result":{}}`)
		synctest.Wait()
		if before != maxUnanswered || shown != before+1 {
			t.Errorf("%d requests were read, and %d after one answer", before, shown)
		}
	})
}

func FuzzClientsInput(f *testing.F) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t",`
	for _, seed := range [][3]string{
		{call + `"arguments":[`, `{"a":1},`, "0]}}\n"},
		{call + `"_meta":{`, `"io.modelcontextprotocol/a":{},`, `"progressToken":1}}}`},
		{call + `"arguments":`, `[`, "}}\r\n"},
		{`[`, call + `"a":1}},`, `{"jsonrpc":"2.0","id":1,"result":{}}]`},
		{`{"jsonrpc":"2.0","method":"initialize","params":{"a":{"b":{`, `"\u0061":[],`, `"c":1}}},"id":"x"}`},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]), []byte(seed[2]), uint16(30_000))
	}
	f.Fuzz(func(t *testing.T, head, unit, tail []byte, times uint16) {
		input, room, desk := linear.Stretch(head, unit, tail, times), wire.Requests.Room(), NewDesk(1)
		lines := bytes.Count(input, []byte("\n")) + 1
		if lines > maxUnanswered {
			return // it would rightly wait for answers
		}
		stream := desk.Stream(bytes.NewReader(input), io.Discard)
		// Each message that is accepted has the SDK's buffers.
		allowed := 4*len(input) + 100_000*(lines+min(bytes.Count(input, []byte("{")), lines*maxBatch)) + 2<<20
		linear.Check(t, len(input), allowed, func() {
			if shown, _ := io.Copy(io.Discard, stream); shown > int64(lines*2*maxBatchBytes) {
				t.Errorf("the SDK was shown %d bytes", shown)
			}
		})
		_ = stream.Close()
		if wire.Requests.Room() != room || len(desk.tickets) > 0 {
			t.Errorf("%d bytes and %d tickets are left", room-wire.Requests.Room(), len(desk.tickets))
		}
	})
}
