// Package link is one connection to an MCP server, over stdio or HTTP.
//
// The SDK runs the protocol, but sees no large message. Arguments join a request after
// the SDK has encoded it, and an answer goes to its caller as bytes while the SDK gets an empty one.
package link

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"github.com/sandboa/sandboa/gateway/internal/stdio"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	lastHandshakeRevision = "2025-11-25"

	startTimeout    = 2 * time.Minute // a first run of npx or uvx downloads the server
	maxMessageBytes = 256 << 20
)

var errStartTimeout = fmt.Errorf("it did not answer within %v", startTimeout)

// Options say how to reach a server: by URL if that is set, and otherwise by Command.
type Options struct {
	Command stdio.Command
	URL     string
	// Credentials are needed with a URL.
	Credentials Credentials

	// Name is what users call the server.
	Name string
	// Offers is what the handshake says that the server may ask for. See [Asker].
	Offers Offers
	Client *mcp.Implementation
	// Workers counts the link until it has closed.
	Workers *sync.WaitGroup
	// ListChanged is called when the server says that its tools, prompts or resources have changed, and must not block.
	ListChanged func()
	// Lost is called at most once, when a link that was in use fails.
	Lost func(l *Link, err error)
}

// Credentials send a link's HTTP requests, with what the server needs to accept them.
type Credentials interface {
	http.RoundTripper
	// Conceal returns a result without the credentials that it quotes.
	Conceal(result rawjson.Value) rawjson.Value
}

// Unauthorized is the error of [Credentials] that cannot be had, or were refused. The request has had no effect.
type Unauthorized struct{ Err error }

func (e *Unauthorized) Error() string { return e.Err.Error() }

// Link is one connection to a server, and the process behind it if there is one.
type Link struct {
	options Options
	session *mcp.ClientSession
	process *stdio.Process
	owner   context.Context
	life    context.Context
	end     context.CancelCauseFunc
	retired atomic.Bool
	deaf    atomic.Bool
	started atomic.Bool   // it has answered a request for its tools
	pace    *rate.Limiter // of the server's requests

	lock      sync.Mutex
	waiting   map[jsonrpc.ID]*exchange // our requests; nil for those that the SDK makes by itself
	owed      map[jsonrpc.ID]bool      // the server's requests
	questions map[jsonrpc.ID]*question // those of them that are for a client
	abandoned map[any]time.Time        // when a client last gave up a call
}

// Usable reports whether the link takes calls. A nil one does not.
func (l *Link) Usable() bool { return l != nil && !l.retired.Load() }

// Deaf reports whether changes to the tool list no longer reach us.
func (l *Link) Deaf() bool { return l.deaf.Load() }

// Revision returns the revision of the protocol that was agreed.
func (l *Link) Revision() string { return l.session.InitializeResult().ProtocolVersion }

// Instructions returns what the server says about using it.
func (l *Link) Instructions() string { return l.session.InitializeResult().Instructions }

// Retire takes no further calls, and closes the link once those in progress are over.
func (l *Link) Retire() (first bool) {
	first = l != nil && !l.retired.Swap(true)
	if first {
		go l.session.Close()
	}
	return first
}

func (l *Link) lose(err error) {
	if l.Retire() {
		l.options.Lost(l, err)
	}
}

// LastWords returns the end of the server's stderr, if it has one.
func (l *Link) LastWords() string {
	if l == nil || l.process == nil {
		return ""
	}
	return l.process.LastWords()
}

// Dial connects to a server, for as long as ctx lasts. With an error it returns the link that failed, for its last words.
func Dial(ctx context.Context, options Options) (*Link, error) {
	if options.URL == "" {
		// initialize comes first, since many servers exit or stay silent on any other opening.
		l, err := open(ctx, options, lastHandshakeRevision, (*Link).overStdio)
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused {
			if newer, err := open(ctx, options, "", (*Link).overStdio); err == nil {
				return newer, nil
			}
		}
		return l, err
	}
	var status atomic.Int32
	l, err := open(ctx, options, "", func(l *Link) (mcp.Transport, error) {
		return &mcp.StreamableClientTransport{
			Endpoint: options.URL, HTTPClient: l.httpClient(&status),
			// A proxy may end an idle stream any number of times. One that cannot be reopened fails at once.
			MaxRetries: math.MaxInt32,
		}, nil
	})
	// These are how a server of the older transport answers a POST to its stream's address.
	if code := status.Load(); err != nil && (code == http.StatusBadRequest || code == http.StatusNotFound || code == http.StatusMethodNotAllowed) {
		older, err := open(ctx, options, lastHandshakeRevision, func(l *Link) (mcp.Transport, error) {
			return &mcp.SSEClientTransport{Endpoint: options.URL, HTTPClient: l.httpClient(nil)}, nil
		})
		if _, unauthorized := errors.AsType[*Unauthorized](err); err == nil || unauthorized {
			return older, err
		}
	}
	return l, err
}

func newLink(ctx context.Context, options Options) *Link {
	l := &Link{options: options, owner: ctx, waiting: map[jsonrpc.ID]*exchange{}, owed: map[jsonrpc.ID]bool{}}
	l.questions, l.abandoned = map[jsonrpc.ID]*question{}, map[any]time.Time{}
	l.pace = rate.NewLimiter(maxOwed, maxOwed)
	l.life, l.end = context.WithCancelCause(ctx)
	return l
}

func open(ctx context.Context, options Options, revision string, transportFor func(*Link) (mcp.Transport, error)) (*Link, error) {
	l := newLink(ctx, options)
	transport, err := transportFor(l)
	if err == nil {
		deadline := time.AfterFunc(startTimeout, func() { l.end(errStartTimeout) })
		l.session, err = l.newClient().Connect(l.life, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		deadline.Stop()
	}
	if err != nil {
		l.end(err)
		l.closeProcess()
		return l, context.Cause(l.life)
	}
	options.Workers.Go(func() {
		stop := context.AfterFunc(l.life, func() {
			l.Retire()
			l.closeProcess() // the SDK would first wait for writes that it may never take
		})
		defer stop()
		err := l.session.Wait()
		if err == nil {
			err = errors.New("it closed the connection")
		}
		l.lose(err)
		l.end(err)
	})
	return l, nil
}

func (l *Link) closeProcess() {
	if l.process != nil {
		_ = l.process.Close()
	}
}

func (l *Link) newClient() *mcp.Client {
	client := mcp.NewClient(l.options.Client, &mcp.ClientOptions{
		Capabilities: l.options.Offers.capabilities(),
		// These make the SDK subscribe. The notifications are taken from beneath it.
		ToolListChangedHandler:     func(context.Context, *mcp.ToolListChangedRequest) {},
		PromptListChangedHandler:   func(context.Context, *mcp.PromptListChangedRequest) {},
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) {},
	})
	client.AddReceivingMiddleware(l.answerQuestions)
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if page, ok := result.(*mcp.ListToolsResult); ok && page != nil {
				page.Tools = toolsWithHeaders(exchangeOf(ctx))
			}
			return result, err
		}
	})
	return client
}
