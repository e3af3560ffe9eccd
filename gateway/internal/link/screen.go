package link

import (
	"context"
	"fmt"
	"net"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// maxOwed is how many of a server's requests, such as pings, may wait for their answers, and how many are
// taken in a second. The rest are dropped. To stop reading instead would hold up the answers to our calls.
const maxOwed = 128

// outgoing is a message from the SDK, on its way to the server.
type outgoing struct {
	pieces net.Buffers
	// call is the id of a request, and reply that of the request which this answers.
	call, reply rawjson.Value
	exchange    *exchange // nil unless it is a call of ours
}

// prepare completes a message that the SDK has encoded, and notes the answer that it will need. Call sent afterwards.
func (l *Link) prepare(ctx context.Context, message rawjson.Value) outgoing {
	out := outgoing{pieces: net.Buffers{message}}
	id := message.Get("id")
	if id == nil || message.Get("method") == nil {
		out.reply = id
		return out
	}
	e := exchangeOf(ctx)
	out.call, out.exchange = id, e
	if e != nil {
		e.lock.Lock()
		e.id = id
		e.lock.Unlock()
		if e.arguments != nil {
			out.pieces = wire.Splice(message, message.Get("params").Get("arguments"), wire.OneLine(e.arguments))
		}
		if e.cursor != nil {
			out.pieces = wire.Splice(message, message.Get("params").Get("cursor"), e.cursor)
		}
		if e.params != nil {
			out.pieces = addParams(out.pieces, message, e.params)
		}
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	l.waiting[wire.ID(id)] = e
	return out
}

// addParams puts members at the start of a message's params, which is in the first of its pieces.
func addParams(pieces net.Buffers, message rawjson.Value, members []byte) net.Buffers {
	params := message.Get("params")
	at := cap(message) - cap(params) + len("{")
	if len(params) > len("{}") {
		members = append(slices.Clip(members), ',')
	}
	return append(net.Buffers{pieces[0][:at], members, pieces[0][at:]}, pieces[1:]...)
}

func (l *Link) sent(out outgoing) {
	if out.reply != nil {
		l.lock.Lock()
		defer l.lock.Unlock()
		delete(l.owed, wire.ID(out.reply))
		delete(l.questions, wire.ID(out.reply))
	}
}

func (e *exchange) requestID() rawjson.Value {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.id
}

func (l *Link) forget(e *exchange) {
	id := wire.ID(e.requestID())
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.waiting[id] == e && e.client != nil {
		l.abandon(e.client)
	}
	delete(l.waiting, id)
}

// screen takes over a message from the server, and returns what the SDK is to see of it, if anything.
// cause is the call on whose own stream it came, or nil.
func (l *Link) screen(m *wire.Message, cause *exchange) []byte {
	if m.Versioned && m.Method == nil && (m.HasResult || m.HasError) {
		return l.answer(m.ID, m)
	}
	m.Release()
	switch {
	case !m.Versioned || m.Method.Kind() != rawjson.String:
	case m.ID == nil:
		if m.Method.Is("notifications/tools/list_changed") || m.Method.Is("notifications/prompts/list_changed") || m.Method.Is("notifications/resources/list_changed") {
			l.options.ListChanged()
		}
	case l.owe(m.ID):
		if m.Method.Is(elicit) || m.Method.Is(listRoots) {
			l.takeQuestion(m, cause)
			return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%s,"params":{"_meta":{"id":%[1]s}}}`, m.ID, m.Method)
		}
		// No other answer depends on the parameters.
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%s,"params":{}}`, m.ID, m.Method)
	}
	return nil
}

func (l *Link) owe(text rawjson.Value) bool {
	l.lock.Lock()
	defer l.lock.Unlock()
	if len(l.owed) >= maxOwed || !l.pace.Allow() {
		return false
	}
	id := wire.ID(text)
	if !id.IsValid() || l.owed[id] { // the SDK would answer neither
		return false
	}
	l.owed[id] = true
	return true
}

// answer takes over the answer to a request, and returns the SDK's version of it, or nil if nobody waits for it.
func (l *Link) answer(id rawjson.Value, m *wire.Message) []byte {
	key := wire.ID(id)
	l.lock.Lock()
	e, awaited := l.waiting[key]
	delete(l.waiting, key)
	l.lock.Unlock()
	if e != nil {
		e.deliver(m)
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":{}}`, id)
	}
	defer m.Release()
	if !awaited {
		return nil
	}
	message, err := parse(m)
	if err == nil {
		message = wire.OneLine(wire.Prune(message, wire.SmallBytes))
		_, err = jsonrpc.DecodeMessage(message)
	}
	if err != nil {
		return wire.Failure(id, jsonrpc.CodeParseError, err)
	}
	return message
}
