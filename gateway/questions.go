package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/link"
)

var errUnanswered = errors.New("the user did not answer within the idle timeout")

// offersWait is how long servers are kept from starting while it is not known what the client offers.
const offersWait = 3 * time.Second

var allOffers = link.Offers{Forms: true, URLs: true, Roots: true}

// offers is what servers are told that they may ask for. Before the newest revision that is said once, in the handshake.
type offers struct {
	once  sync.Once
	known chan struct{}
	value link.Offers
}

func newOffers(forGateway bool) *offers {
	o := &offers{known: make(chan struct{})}
	if forGateway {
		time.AfterFunc(offersWait, func() { o.set(allOffers) })
	} else {
		o.set(link.Offers{})
	}
	return o
}

func (o *offers) set(value link.Offers) {
	o.once.Do(func() {
		o.value = value
		close(o.known)
	})
}

func (o *offers) await(ctx context.Context) link.Offers {
	select {
	case <-o.known:
		return o.value
	case <-ctx.Done():
		return link.Offers{}
	}
}

// offersOf returns what the client that sent a request can be asked for.
func offersOf(request mcp.Request) (offers link.Offers) {
	declaring, ok := request.(interface {
		ClientCapabilities() *mcp.ClientCapabilities
	})
	if !ok {
		return offers
	}
	capabilities := declaring.ClientCapabilities()
	if capabilities == nil {
		return offers
	}
	offers.Roots = capabilities.RootsV2 != nil
	if modes := capabilities.Elicitation; modes != nil {
		offers.Forms, offers.URLs = modes.Form != nil || modes.URL == nil, modes.URL != nil // no mode means forms
	}
	return offers
}

// Client implements [link.Asker]. Without a connection, a session is all that tells one client from another.
func (c *clientCall) Client() any {
	switch {
	case !c.gateway.usesHandles(c.peer):
		return c.peer
	case c.session != nil:
		return c.session.number
	}
	return c.id
}

// Offers implements [link.Asker].
func (c *clientCall) Offers() link.Offers { return c.offers }

// Ask implements [link.Asker]. The question names its server, so that none can pass for the gateway or for another.
func (c *clientCall) Ask(ctx context.Context, server string, request mcp.InputRequest) (mcp.InputResponse, error) {
	if question, ok := request.(*mcp.ElicitParams); ok {
		question.Message = fmt.Sprintf("The MCP server %q asks:\n\n%s", server, question.Message)
		question.ElicitationID = ""
		if question.Mode == "url" && c.rounds == nil { // only the earlier revisions have one
			question.ElicitationID = rand.Text()
		}
	}
	return c.ask(ctx, request)
}

// ask puts a request to the client, in the form that its revision has, and waits for the answer.
func (c *clientCall) ask(wanted context.Context, request mcp.InputRequest) (response mcp.InputResponse, err error) {
	// The call's own context tells the SDK which of the client's streams to use.
	ctx, cancel := context.WithTimeoutCause(c.life, c.gateway.IdleTimeout, errUnanswered)
	defer cancel()
	defer context.AfterFunc(wanted, cancel)()
	question, elicits := request.(*mcp.ElicitParams)
	switch {
	case c.rounds != nil: // the whole call has the timeout
		response, err = c.rounds.ask(wanted, request)
	case elicits:
		response, err = c.peer.Elicit(ctx, question)
	default:
		response, err = c.peer.ListRoots(ctx, nil)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return response, err
}
