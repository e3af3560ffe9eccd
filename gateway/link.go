package gateway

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

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// sessionlessRevision is the first revision with no initialize, and no sessions over HTTP.
	sessionlessRevision   = "2026-07-28"
	lastHandshakeRevision = "2025-11-25"

	maxMessageBytes = 256 << 20
)

var errStartTimeout = fmt.Errorf("it did not answer within %v", startTimeout)

// link is one connection to a server, and the process behind it if there is one.
type link struct {
	upstream *upstream
	session  *mcp.ClientSession
	process  *process
	life     context.Context
	end      context.CancelCauseFunc
	retired  atomic.Bool
	deaf     atomic.Bool // changes to the tool list no longer reach us
}

func (l *link) usable() bool { return l != nil && !l.retired.Load() }

// retire takes no further calls, and closes the link once those in progress are over.
func (l *link) retire() (first bool) {
	if first = l != nil && !l.retired.Swap(true); first {
		go l.session.Close()
	}
	return first
}

func (l *link) lose(err error) {
	if l.retire() {
		l.upstream.warn("MCP server was lost; it is reconnected on its next use", err, l)
	}
}

func (l *link) lastWords() string {
	if l == nil || l.process == nil {
		return ""
	}
	return l.process.stderr.String()
}

// dial connects to a server. With an error it returns the link that failed, for its last words.
func dial(u *upstream) (*link, error) {
	if u.server.URL == "" {
		// initialize comes first, since many servers exit or stay silent on any other opening.
		l, err := open(u, lastHandshakeRevision, (*link).overStdio)
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused {
			if newer, err := open(u, "", (*link).overStdio); err == nil {
				return newer, nil
			}
		}
		return l, err
	}
	var status atomic.Int32
	l, err := open(u, "", func(l *link) (mcp.Transport, error) {
		return &mcp.StreamableClientTransport{
			Endpoint: u.server.URL, HTTPClient: l.httpClient(&status), MaxEventSize: maxMessageBytes,
			// A proxy may end an idle stream any number of times. One that cannot be reopened fails at once.
			MaxRetries: math.MaxInt32,
		}, nil
	})
	// These are how a server of the older transport answers a POST to its stream's address.
	if code := status.Load(); err != nil && (code == http.StatusBadRequest || code == http.StatusNotFound || code == http.StatusMethodNotAllowed) {
		if older, err := open(u, lastHandshakeRevision, func(l *link) (mcp.Transport, error) {
			return recordingTransport{&mcp.SSEClientTransport{Endpoint: u.server.URL, HTTPClient: l.httpClient(nil), MaxEventSize: maxMessageBytes}}, nil
		}); err == nil {
			return older, nil
		}
	}
	return l, err
}

func (l *link) overStdio() (_ mcp.Transport, err error) {
	l.process, err = startProcess(l.upstream.server, func(line string) {
		l.upstream.log.Debug("MCP server wrote", "text", l.upstream.secrets.scrub(line))
	})
	return recordingTransport{l.process}, err
}

func open(u *upstream, revision string, transportFor func(*link) (mcp.Transport, error)) (*link, error) {
	l := &link{upstream: u}
	l.life, l.end = context.WithCancelCause(u.client.life)
	transport, err := transportFor(l)
	if err == nil {
		deadline := time.AfterFunc(startTimeout, func() { l.end(errStartTimeout) })
		l.session, err = l.newClient().Connect(l.life, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		deadline.Stop()
	}
	if err != nil {
		if l.end(err); l.process != nil {
			_ = l.process.Close()
		}
		return l, context.Cause(l.life)
	}
	u.client.workers.Go(func() {
		stop := context.AfterFunc(l.life, func() {
			if l.retire(); l.process != nil {
				_ = l.process.Close() // the SDK would first wait for writes that it may never take
			}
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

func (l *link) newClient() *mcp.Client {
	client := mcp.NewClient(implementation(), &mcp.ClientOptions{
		// Given the roots capability and no roots, some servers drop the directories in their arguments.
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { l.upstream.listChanged() },
	})
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if page, ok := result.(*mcp.ListToolsResult); ok && page != nil {
				page.TTLMs = 0 // a page from the SDK's cache would have no raw form
			}
			return result, err
		}
	})
	return client
}

// fate is how far a request got.
type fate int

const (
	undelivered fate = iota
	maybeDelivered
	answered
)

// exchange is what the transport saw of one request. The SDK decodes results
// into maps and float64, so the result's own text is taken from beneath it.
type exchange struct {
	lock   sync.Mutex
	fate   fate
	result rawjson.Value
	err    error
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	return e
}

func (e *exchange) note(fate fate, result rawjson.Value, err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.fate, e.result, e.err = fate, result, err
}

// send makes one request through the SDK, and returns its result as the server wrote it.
func (l *link) send(ctx context.Context, request func(context.Context) error) (rawjson.Value, fate, error) {
	e := new(exchange)
	ctx, cancel := context.WithCancel(context.WithValue(ctx, exchangeKey{}, e))
	defer cancel()
	defer context.AfterFunc(l.upstream.client.life, cancel)()
	err := request(ctx)

	e.lock.Lock()
	defer e.lock.Unlock()
	switch {
	case string(e.result.Get("resultType").Text()) == "input_required":
		return nil, answered, errors.New("the server asks for input from the user or a model, which a script cannot give")
	case e.result != nil: // even one that the SDK could not decode
		return e.result, answered, nil
	case e.err != nil:
		err = e.err
	case err == nil:
		return nil, answered, errors.New("its answer has no result")
	}
	if e.fate != answered && ctx.Err() == nil {
		l.lose(err)
	}
	return nil, e.fate, err
}

// recordingTransport fills in the exchanges of a transport that has one stream
// of messages. The streamable transport cannot be wrapped like this, since the
// SDK drives it through unexported methods.
type recordingTransport struct{ mcp.Transport }

func (t recordingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &recordingConnection{Connection: connection}, err
}

type recordingConnection struct {
	mcp.Connection
	waiting sync.Map // exchanges, by request ID
}

func (c *recordingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	request, _ := message.(*jsonrpc.Request)
	e := exchangeOf(ctx)
	if e == nil || request == nil || !request.IsCall() {
		return c.Connection.Write(ctx, message)
	}
	c.waiting.Store(request.ID, e)
	context.AfterFunc(ctx, func() { c.waiting.Delete(request.ID) })
	e.note(maybeDelivered, nil, nil)
	err := c.Connection.Write(ctx, message)
	if errors.Is(err, errNotWritten) {
		e.note(undelivered, nil, nil)
	}
	return err
}

func (c *recordingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if e, ok := c.waiting.LoadAndDelete(response.ID); ok {
			e.(*exchange).answer(response)
		}
	}
	return message, err
}

func (e *exchange) answer(response *jsonrpc.Response) {
	if response.Error != nil {
		e.note(answered, nil, response.Error)
		return
	}
	result, _ := rawjson.Parse(response.Result)
	e.note(answered, result, nil)
}
