package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// streamWait is how long a server has to open its stream of notifications.
	streamWait = 5 * time.Second
	// leastRetryWait keeps a server that ends each stream at once from being asked again without pause.
	leastRetryWait = 100 * time.Millisecond
	// maxOtherBytes is how much is read of a body that is no answer, such as an error page.
	maxOtherBytes = 64 << 10
)

// httpClient returns the SDK's client. That of the streamable transport has
// lastStatus, which receives the status of each POST. That of the older one has nil.
func (l *Link) httpClient(lastStatus *atomic.Int32) *http.Client {
	return &http.Client{Transport: &roundTripper{l, lastStatus}}
}

// roundTripper stands between the SDK and the network. The SDK drives its streamable
// transport through unexported methods, so that cannot be wrapped any higher up.
type roundTripper struct {
	link       *Link
	lastStatus *atomic.Int32
}

func (r *roundTripper) streamable() bool { return r.lastStatus != nil }

func (r *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	// The SDK detaches some requests from every context, and a server that hangs must not hold them for ever.
	ctx, cancel := context.WithCancel(request.Context())
	stop := func() bool { return false }
	if request.Method != http.MethodDelete {
		stop = context.AfterFunc(r.link.life, cancel)
	}
	release := func() { stop(); cancel() }

	request, out := r.complete(request.Clone(ctx))
	defer r.link.sent(out)
	opensStream := r.streamable() && request.Method == http.MethodGet
	if opensStream && exchangeOf(ctx) == nil { // the SDK's Connect waits for it, and a proxy that buffers would never answer
		defer time.AfterFunc(streamWait, cancel).Stop()
	}
	response, err := r.link.options.Credentials.RoundTrip(request)
	if err != nil {
		release()
		if _, unauthorized := errors.AsType[*Unauthorized](err); unauthorized && out.exchange != nil {
			out.exchange.note(Answered, fmt.Errorf("the server did not take the request: %w", err))
		}
		if opensStream { // the SDK retries an error, and not a status
			return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
		}
		return nil, err
	}
	if r.streamable() && request.Method == http.MethodPost {
		r.lastStatus.Store(int32(response.StatusCode))
	}
	original := response.Body
	body := &screenedBody{close: func() error {
		defer release()
		if request.Header.Get("Mcp-Method") == "subscriptions/listen" && response.StatusCode == http.StatusOK {
			r.link.deaf.Store(true) // the SDK does not listen again
		}
		return original.Close()
	}}
	// Read here, a body that breaks off fails one call. In the SDK it would fail the connection.
	if body.Reader, err = r.screenBody(request, response, out); err != nil {
		_ = body.Close()
		return nil, err
	}
	response.Body = body
	return response, nil
}

// complete adds a call's arguments.
func (r *roundTripper) complete(request *http.Request) (*http.Request, outgoing) {
	if request.Body == nil {
		return request, outgoing{}
	}
	message, _ := io.ReadAll(request.Body) // it is in memory
	_ = request.Body.Close()
	out := r.link.prepare(request.Context(), message)
	request.ContentLength = 0
	for _, piece := range out.pieces {
		request.ContentLength += int64(len(piece))
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(new(slices.Clone(out.pieces))), nil }
	request.Body, _ = request.GetBody()
	if e := out.exchange; e != nil {
		trace := &httptrace.ClientTrace{WroteHeaders: func() { e.note(MaybeDelivered, nil) }}
		request = request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
	}
	return request, out
}

// screenBody returns what the SDK is to see of a response's body.
func (r *roundTripper) screenBody(request *http.Request, response *http.Response, out outgoing) (io.Reader, error) {
	ctx, succeeded := request.Context(), response.StatusCode/100 == 2
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch {
	case succeeded && (mediaType == "text/event-stream" || !r.streamable() && request.Method == http.MethodGet):
		stream := &eventStream{link: r.link, ctx: ctx, streamable: r.streamable()}
		stream.events = wire.NewReader(response.Body, wire.Answers, maxMessageBytes)
		if e := exchangeOf(ctx); e != nil {
			stream.call = e.requestID()
		}
		stream.events.Shared = stream.call == nil
		return stream, nil
	case !r.streamable() || out.call == nil:
		return io.LimitReader(response.Body, maxOtherBytes), nil
	case succeeded && mediaType == "application/json":
		if response.ContentLength > maxMessageBytes {
			return r.link.answerBody(out.call, nil, wire.TooLargeError{Limit: maxMessageBytes})
		}
		message, err := wire.NewReader(response.Body, wire.Answers, maxMessageBytes).Rest(ctx)
		return r.link.answerBody(out.call, message, err)
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, maxOtherBytes))
	if err == nil && out.exchange != nil {
		out.exchange.noteStatus(response.StatusCode, request.Header.Get("Mcp-Session-Id") != "", text)
	}
	return bytes.NewReader(text), err
}

func (l *Link) answerBody(call rawjson.Value, message *wire.Message, err error) (io.Reader, error) {
	if wire.IsRefusal(err) {
		message = &wire.Message{Refused: err}
	} else if err != nil {
		return nil, err
	}
	text := l.answer(call, message)
	if text == nil {
		return nil, errors.New("nobody waits for its answer")
	}
	return bytes.NewReader(text), nil
}

func (e *exchange) noteStatus(code int, inSession bool, body []byte) {
	status := fmt.Sprintf("the server answered HTTP %d %s", code, http.StatusText(code))
	// The protocol has 404 for an unknown session. Servers on the TypeScript SDK often say 400, in these words.
	unknownSession := code == http.StatusNotFound || code == http.StatusBadRequest &&
		(bytes.Contains(body, []byte("No valid session ID")) || bytes.Contains(body, []byte("Server not initialized")))
	message, _ := rawjson.Parse(body)
	switch refusal := refusalIn(message); {
	case inSession && unknownSession:
		e.note(Undelivered, errors.New("it has forgotten the session"))
	case refusal != nil && message.Get("jsonrpc") != nil && message.Get("id").Kind() != rawjson.Null:
		e.note(Answered, refusal)
	case inSession && code == http.StatusBadRequest: // perhaps a forgotten session too, in other words
		e.note(MaybeDelivered, errors.New(status))
	case code >= http.StatusInternalServerError:
		e.note(Answered, errors.New(status+"; the call may have had its effect"))
	case code >= http.StatusBadRequest:
		e.note(Answered, errors.New(status))
	}
}

type screenedBody struct {
	io.Reader
	close func() error
}

func (b *screenedBody) Close() error { return b.close() }

// eventStream is a stream of server-sent events as the SDK is to see it.
type eventStream struct {
	link       *Link
	ctx        context.Context
	events     *wire.Reader
	streamable bool
	call       rawjson.Value // the id of the one call that the stream is for, if any
	unread     bytes.Buffer
	err        error
}

func (s *eventStream) Read(buffer []byte) (int, error) {
	for s.unread.Len() == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.screenNext()
	}
	return s.unread.Read(buffer)
}

func (s *eventStream) screenNext() {
	var data []byte
	event, err := s.events.Event(s.ctx)
	switch {
	case wire.IsRefusal(err) && s.call != nil:
		data, s.err = s.link.answer(s.call, &wire.Message{Refused: err}), io.EOF
	case err != nil:
		s.err = err
	case event.Name == "" || event.Name == "message":
		data = s.link.screen(event.Data, exchangeOf(s.ctx))
	default:
		if !s.streamable && event.Name == "endpoint" && len(event.Data.Text) < maxHeaderBytes {
			fmt.Fprintf(&s.unread, "event: endpoint\ndata: %s\n\n", wire.OneLine(event.Data.Text))
		}
		event.Data.Release()
	}
	if s.streamable && event.ID != "" { // with these two the SDK resumes a stream that broke
		fmt.Fprintf(&s.unread, "id: %s\n", event.ID)
	}
	if wait, err := strconv.ParseInt(event.Retry, 10, 32); s.streamable && err == nil {
		fmt.Fprintf(&s.unread, "retry: %d\n", max(wait, leastRetryWait.Milliseconds()))
	}
	if data != nil {
		fmt.Fprintf(&s.unread, "data: %s\n", data)
	}
	if s.unread.Len() > 0 {
		s.unread.WriteByte('\n')
	}
}
