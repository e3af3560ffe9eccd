package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa/internal/testing/linear"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

func FuzzOutlineAgreesWithParsing(f *testing.F) {
	for _, seed := range []string{
		`{"result":{"id":1,"a":["}\"\\",[{}]]},"jsonrpc":"2.0","id":"x\":,"}`, ` { "\u0069d" : -1.5 , "method" : "ping" } `,
		`{"id":1,"id":null,"error":[]}`, `{"id":{"id":2}}`, `[{"id":1}]`, `{}`,
	} {
		f.Add([]byte(seed), uint8(3))
	}
	f.Fuzz(func(t *testing.T, text []byte, step uint8) {
		var got Outline
		for rest := text; len(rest) > 0; {
			n := min(len(rest), int(step)+1)
			got.scan(rest[:n])
			rest = rest[n:]
		}
		message, err := rawjson.Parse(text)
		if err != nil {
			return
		}
		short := func(value rawjson.Value) string {
			if kind := value.Kind(); len(value) > maxTokenBytes || kind != rawjson.String && kind != rawjson.Number {
				return ""
			}
			return string(value)
		}
		if string(got.ID) != short(message.Get("id")) || string(got.Method) != short(message.Get("method")) ||
			got.Versioned != (message.Get("jsonrpc") != nil) || got.HasResult != (message.Get("result") != nil) || got.HasError != (message.Get("error") != nil) {
			t.Errorf("the outline of %s is %+v", text, got)
		}
		if pruned := Prune(message, 8); pruned != nil && (!json.Valid(pruned) || len(pruned) > 4*8+16) {
			t.Errorf("%s is pruned to %s", text, pruned)
		}
	})
}

func TestEvents(t *testing.T) {
	long := strings.Repeat("x", 3*bufferBytes)
	stream := byteOrderMark + "event: endpoint\r\ndata: /a\r\n\r\n\n: " + long + "\n\nid: 7\nretry:10\n\ndata:[1,\nother: " + long + "\ndata: 2]\n\ndata: " + long
	events := NewReader(iotest.OneByteReader(strings.NewReader(stream)), NewPool(0), 1<<20)
	for _, want := range []string{"endpoint|||/a", "|7|10|", "|||[1,\n 2]", "|||" + long} {
		event, err := events.Event(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s|%s|%s|%s", event.Name, event.ID, event.Retry, event.Data.Text); got != want {
			t.Errorf("got %.50q, want %.50q", got, want)
		}
	}
	if _, err := events.Event(t.Context()); !errors.Is(err, io.EOF) {
		t.Errorf("it ends with %v", err)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add([]byte("data: {"), []byte("\ndata: \"a\":1,"), []byte("}\n\n"), uint16(30_000))
	f.Add([]byte("id: "), []byte("0123456789"), []byte("\r\n\r\ndata"), uint16(30_000))
	f.Fuzz(func(t *testing.T, head, unit, tail []byte, times uint16) {
		stream, pool := linear.Stretch(head, unit, tail, times), NewPool(1<<20)
		events := NewReader(bytes.NewReader(stream), pool, 300_000)
		events.Shared = true
		linear.Check(t, len(stream), 4*len(stream)+1000*bytes.Count(stream, []byte("\n"))+1<<20, func() {
			for event, err := events.Event(t.Context()); err == nil; event, err = events.Event(t.Context()) {
				event.Data.Release()
			}
		})
		if pool.Room() != 1<<20 {
			t.Errorf("the pool is left with %d", pool.Room())
		}
	})
}

// endless is a message that never ends, and counts what is read of it.
type endless struct{ read atomic.Int64 }

func (e *endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = 'x'
	}
	e.read.Add(int64(len(buffer)))
	return len(buffer), nil
}

func TestEndlessMessageIsRefused(t *testing.T) {
	const limit = 1 << 20
	for shared, most := range map[bool]int64{false: limit, true: skipFactor * limit} {
		source, pool := new(endless), NewPool(limit)
		reader := NewReader(source, pool, limit)
		reader.Shared = shared
		if _, err := reader.Line(t.Context()); !IsRefusal(err) || source.read.Load() > most+bufferBytes || pool.Room() != limit {
			t.Errorf("%v after %d bytes, with %d left in the pool", err, source.read.Load(), pool.Room())
		}
	}
}

func TestPoolBoundsTheBytesInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const readers, size, room = 20, 16 * chunkBytes, 40 * chunkBytes
		pool, source := NewPool(room), new(endless)
		read := func(size int64) (*Message, error) {
			return NewReader(io.LimitReader(source, size), pool, 1<<30).Rest(t.Context())
		}
		var all sync.WaitGroup
		handled := make(chan struct{})
		for range readers {
			all.Go(func() {
				m, err := read(size)
				if err != nil || len(m.Text) != size {
					t.Errorf("a message that had only to wait got %v", err)
				}
				<-handled
				m.Release()
			})
		}
		synctest.Wait()
		if most := int64(room + size + readers*(chunkBytes+bufferBytes)); source.read.Load() > most {
			t.Errorf("%d bytes are in flight, not at most %d", source.read.Load(), most)
		}
		if _, err := read(chunkBytes); err != nil {
			t.Errorf("a small message got %v", err)
		}
		close(handled)
		all.Wait()

		kept, _ := read(2 * room)
		began := time.Now()
		if _, err := read(size); !errors.Is(err, ErrBusy) || time.Since(began) != poolWait {
			t.Errorf("with no room it got %v after %v", err, time.Since(began))
		}
		kept.Release()
		if pool.Room() != room {
			t.Errorf("the pool is left with %d", pool.Room())
		}
	})
}
