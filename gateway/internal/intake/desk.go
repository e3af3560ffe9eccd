// Package intake stands between the gateway's clients and the SDK's server, over stdio and HTTP.
//
// The SDK sees no large message. It is given a ticket in place of a call's arguments,
// and a mark in place of each large part of a result. The bytes go round it.
package intake

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// maxRequestBytes leaves room for the largest script that a sandbox takes by default.
const maxRequestBytes = 16 << 20

const (
	markRandomBytes = 18
	markBytes       = markRandomBytes/3*4 + len(`""`)
)

// Desk keeps the arguments of calls while their requests pass through the SDK.
type Desk struct {
	maxCalls int

	lock     sync.Mutex // guards the calls and deliveries too
	tickets  map[string]*Call
	redeemed int
}

// NewDesk returns a desk that has up to maxCalls calls in progress.
func NewDesk(maxCalls int) *Desk { return &Desk{maxCalls: maxCalls, tickets: map[string]*Call{}} }

// Call is one tools/call or prompts/get request.
type Call struct {
	// Arguments is nil if the client gave none.
	Arguments json.RawMessage
	ticket    string
	delivery  *delivery
}

// delivery is one message from a client, or one batch. It lasts until its transport and its calls are all done with it.
type delivery struct {
	desk     *Desk
	shown    []byte       // to the SDK
	requests []jsonrpc.ID // that will be answered
	calls    []*Call

	users    int
	releases []func()
	marks    map[string][]byte // the values, by their marks
}

// Redeem returns the call for the arguments that the SDK was given. Call [Call.Done] when it is over.
func (d *Desk) Redeem(shown json.RawMessage) (*Call, error) {
	arguments, _ := rawjson.Parse(shown)
	ticket := string(arguments.Get("ticket").Text())
	d.lock.Lock()
	defer d.lock.Unlock()
	call := d.tickets[ticket]
	switch {
	case call == nil:
		return nil, errors.New("the request was abandoned")
	case d.redeemed >= d.maxCalls:
		return nil, fmt.Errorf("the gateway has %d calls in progress, so this one was not run; try again later", d.redeemed)
	}
	delete(d.tickets, ticket)
	d.redeemed++
	call.delivery.users++
	return call, nil
}

// Done ends a redeemed call.
func (c *Call) Done() {
	d := c.delivery.desk
	d.lock.Lock()
	defer d.lock.Unlock()
	d.redeemed--
	c.delivery.leave()
}

// Adopt takes over the marks of an earlier call, and what it keeps, for a result that was begun there and is sent here.
func (c *Call) Adopt(earlier *Call) {
	c.delivery.desk.lock.Lock()
	defer c.delivery.desk.lock.Unlock()
	if from, to := earlier.delivery, c.delivery; from != to {
		maps.Copy(to.marks, from.marks)
		to.releases, from.releases = append(to.releases, from.releases...), nil
	}
}

// Keep puts off release until the call's result has been written, or cannot be.
func (c *Call) Keep(release func()) {
	c.delivery.desk.lock.Lock()
	defer c.delivery.desk.lock.Unlock()
	if c.delivery.users == 0 {
		release()
		return
	}
	c.delivery.releases = append(c.delivery.releases, release)
}

// Mark returns what to put in the call's result in place of a value, which the client is then sent as it is.
// It is a string that no text in a result can guess, and is base64 too, so the SDK takes it for an image's data.
func (c *Call) Mark(value rawjson.Value) rawjson.Value {
	return rawjson.Quote(base64.StdEncoding.EncodeToString(c.mark(wire.OneLine(value))))
}

// MarkBytes is [Call.Mark] for data that the SDK would send as base64.
func (c *Call) MarkBytes(data []byte) []byte {
	value := append(make([]byte, 0, base64.StdEncoding.EncodedLen(len(data))+len(`""`)), '"')
	return c.mark(append(base64.StdEncoding.AppendEncode(value, data), '"'))
}

func (c *Call) mark(value []byte) []byte {
	random := make([]byte, markRandomBytes)
	_, _ = rand.Read(random) // it never fails
	c.delivery.desk.lock.Lock()
	defer c.delivery.desk.lock.Unlock()
	c.delivery.marks[`"`+base64.StdEncoding.EncodeToString(random)+`"`] = value
	return random
}

// expand returns what the SDK wrote, with the values in place of their marks.
func (v *delivery) expand(text []byte) net.Buffers {
	v.desk.lock.Lock()
	defer v.desk.lock.Unlock()
	var pieces net.Buffers
	for at := 0; ; at++ {
		quote := bytes.IndexByte(text[at:], '"')
		at += quote
		if len(v.marks) == 0 || quote < 0 || at+markBytes > len(text) {
			return append(pieces, text)
		}
		if value := v.marks[string(text[at:at+markBytes])]; value != nil {
			pieces = append(pieces, text[:at], value)
			text, at = text[at+markBytes:], -1
		}
	}
}

// close says that the transport is done with the delivery.
func (v *delivery) close() {
	v.desk.lock.Lock()
	defer v.desk.lock.Unlock()
	for _, call := range v.calls {
		delete(v.desk.tickets, call.ticket)
	}
	v.leave()
}

func (v *delivery) leave() {
	v.users--
	if v.users > 0 {
		return
	}
	for _, release := range v.releases {
		release()
	}
}
