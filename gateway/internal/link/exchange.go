package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// maxHeaderBytes is the longest argument that the SDK is shown, since it copies some into HTTP headers.
	maxHeaderBytes = 8 << 10
	// MaxListBytes is the size of all of a server's tool definitions together.
	MaxListBytes = 32 << 20
)

// Fate is how far a request got.
type Fate int

// The fates.
const (
	Undelivered Fate = iota
	MaybeDelivered
	Answered
)

// Answer is a request's result as the server wrote it.
type Answer struct {
	Result  rawjson.Value
	message *wire.Message
}

// Release stops counting the answer among the bytes in flight.
func (a Answer) Release() { a.message.Release() }

// exchange is one request, as the transport saw it. It travels in the request's context.
type exchange struct {
	arguments rawjson.Value   // if the SDK was not given them all
	cursor    rawjson.Value   // replaces the one that the SDK was given
	params    []byte          // members to add to the request's params
	client    any             // whose call it is, if it is one that a server may ask about
	ctx       context.Context // ends when nobody waits for the answer

	lock   sync.Mutex
	id     rawjson.Value
	fate   Fate
	err    error
	answer *wire.Message
	result rawjson.Value
	over   bool
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	return e
}

func (e *exchange) note(fate Fate, err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.answer == nil {
		e.fate, e.err = fate, err
	}
}

// deliver takes over the answer.
func (e *exchange) deliver(answer *wire.Message) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.over || e.answer != nil {
		answer.Release()
		return
	}
	e.fate, e.answer, e.err = Answered, answer, nil
}

// outcome takes no further answer, and reads the one that came. That is work for
// the caller's goroutine, so that the next answer on the stream need not wait for it.
func (e *exchange) outcome() (Answer, Fate, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.answer != nil && !e.over {
		e.result, e.err = resultOf(e.answer)
	}
	e.over = true
	return Answer{e.result, e.answer}, e.fate, e.err
}

func parse(m *wire.Message) (rawjson.Value, error) {
	if m.Refused != nil {
		return nil, fmt.Errorf("the server answered, but its answer was refused: %w", m.Refused)
	}
	message, err := rawjson.Parse(m.Text)
	if err != nil {
		return nil, fmt.Errorf("the server answered, but not in JSON of at most 10,000 levels: %w", err)
	}
	return message, nil
}

func resultOf(m *wire.Message) (rawjson.Value, error) {
	message, err := parse(m)
	if err != nil {
		return nil, err
	}
	if m.HasError {
		if refusal := refusalIn(message); refusal != nil {
			return nil, refusal
		}
	}
	result := message.Get("result")
	if result == nil {
		return nil, errors.New("its answer has no result")
	}
	return result, nil
}

func refusalIn(message rawjson.Value) *jsonrpc.Error {
	failure := message.Get("error")
	if failure.Get("code") == nil && failure.Get("message") == nil {
		return nil
	}
	code, _ := strconv.ParseInt(string(wire.Prune(failure.Get("code"), wire.SmallBytes)), 10, 64)
	return &jsonrpc.Error{Code: code, Message: string(failure.Get("message").Text())}
}

// send makes one request through the SDK. Without an error, the caller must release the answer.
func (l *Link) send(ctx context.Context, e *exchange, request func(context.Context) error) (Answer, Fate, error) {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, exchangeKey{}, e))
	defer cancel()
	defer context.AfterFunc(l.owner, cancel)()
	e.ctx = ctx
	sdkErr := request(ctx)

	answer, fate, err := e.outcome()
	l.forget(e)
	if answer.Result != nil {
		if l.options.URL != "" {
			answer.Result = l.options.Credentials.Conceal(answer.Result)
		}
		return answer, fate, nil
	}
	answer.Release()
	if err == nil {
		err = sdkErr
	}
	if err == nil {
		return Answer{}, Answered, errors.New("its answer has no result")
	}
	if fate != Answered && ctx.Err() == nil {
		l.lose(err)
	}
	return Answer{}, fate, err
}

// toolsWithHeaders returns the tools of a page that the SDK must know: those with arguments that are also sent as headers.
func toolsWithHeaders(e *exchange) (tools []*mcp.Tool) {
	page, _, _ := e.outcome()
	if len(page.Result) > MaxListBytes {
		return nil
	}
	for definition := range page.Result.Get("tools").Items() {
		if schema := definition.Get("inputSchema"); bytes.Contains(schema, []byte("x-mcp-header")) {
			tools = append(tools, &mcp.Tool{Name: string(definition.Get("name").Text()), InputSchema: json.RawMessage(schema)})
		}
	}
	return tools
}
