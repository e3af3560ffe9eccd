package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
	methodHeader   = "Mcp-Method"

	// streamWait is how long a server has to open its stream of notifications.
	streamWait = 5 * time.Second
)

// httpClient adds the server's headers. With lastStatus, which receives the
// status of each POST, it also fills in the exchanges of the streamable transport.
func (l *link) httpClient(lastStatus *atomic.Int32) *http.Client {
	origin, _ := url.Parse(l.upstream.server.URL) // Connect has checked it
	return &http.Client{Transport: &httpRecorder{l, origin, lastStatus}}
}

type httpRecorder struct {
	link       *link
	origin     *url.URL
	lastStatus *atomic.Int32
}

func (r *httpRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	e := exchangeOf(ctx)
	if r.lastStatus == nil {
		e = nil
	}
	posting := request.Method == http.MethodPost
	if e != nil && posting {
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { e.note(maybeDelivered, nil, nil) }})
	}
	// The SDK detaches some requests from every context, and a server that hangs must not hold them for ever.
	ctx, cancel := context.WithCancel(ctx)
	stop := func() bool { return false }
	if request.Method != http.MethodDelete {
		stop = context.AfterFunc(r.link.life, cancel)
	}
	release := func() { stop(); cancel() }

	request = request.Clone(ctx)
	if request.URL.Scheme == r.origin.Scheme && strings.EqualFold(request.URL.Host, r.origin.Host) {
		for name, value := range r.link.upstream.server.Headers {
			if request.Header.Get(name) == "" {
				request.Header.Set(name, value)
			}
		}
	}
	opensStream := r.lastStatus != nil && request.Method == http.MethodGet
	if opensStream && e == nil { // the SDK's Connect waits for it, and a proxy that buffers would never answer
		defer time.AfterFunc(streamWait, cancel).Stop()
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		if release(); opensStream { // the SDK retries an error, and not a status
			return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
		}
		return nil, err
	}
	body := &watchedBody{ReadCloser: response.Body, closed: release}
	response.Body = body
	if r.lastStatus != nil && posting {
		r.lastStatus.Store(int32(response.StatusCode))
	}
	if request.Header.Get(methodHeader) == "subscriptions/listen" && response.StatusCode == http.StatusOK {
		body.closed = func() { release(); r.link.deaf.Store(true) } // the SDK does not listen again
	}
	if e == nil {
		return response, nil
	}
	if mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); mediaType == "text/event-stream" {
		body.events = &eventScanner{found: e.answerIfResponse}
		return response, nil
	}
	// Read here, a body that breaks off fails one call. In the SDK it would fail the connection.
	text, err := io.ReadAll(io.LimitReader(body, maxMessageBytes+1))
	_ = body.Close()
	if len(text) > maxMessageBytes {
		err = errMessageTooLarge
	}
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(text))
	if posting {
		e.answerByStatus(response, request.Header.Get(sessionHeader) != "", text)
	}
	return response, nil
}

func (e *exchange) answerByStatus(response *http.Response, inSession bool, body []byte) {
	code := response.StatusCode
	status := fmt.Sprintf("the server answered HTTP %d %s", code, http.StatusText(code))
	// The protocol has 404 for an unknown session. Servers on the TypeScript SDK often say 400, in these words.
	unknownSession := code == http.StatusNotFound || code == http.StatusBadRequest &&
		(bytes.Contains(body, []byte("No valid session ID")) || bytes.Contains(body, []byte("Server not initialized")))
	switch {
	case inSession && unknownSession:
		e.note(undelivered, nil, errors.New("it has forgotten the session"))
		return
	case inSession && code == http.StatusBadRequest: // perhaps the same, in other words
		e.note(maybeDelivered, nil, errors.New(status))
	case code >= http.StatusInternalServerError:
		e.note(answered, nil, errors.New(status+"; the call may have had its effect"))
	case code >= http.StatusBadRequest:
		e.note(answered, nil, errors.New(status))
	}
	e.answerIfResponse(body)
}

func (e *exchange) answerIfResponse(text []byte) {
	message, err := rawjson.Parse(text)
	if err != nil {
		return
	}
	if result := message.Get("result"); result != nil {
		e.note(answered, result, nil)
	} else if failure := message.Get("error"); failure.Get("code") != nil {
		decoded, _ := jsonrpc.DecodeMessage(text)
		if response, ok := decoded.(*jsonrpc.Response); ok {
			e.answer(response)
		}
	}
}

type watchedBody struct {
	io.ReadCloser
	events *eventScanner
	closed func()
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.events != nil {
		b.events.scan(buffer[:n])
		if err == io.EOF {
			b.events.scan([]byte("\n\n"))
		}
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.closed()
	return b.ReadCloser.Close()
}

// eventScanner finds the data of server-sent events in bytes on their way to the SDK, which bounds their size.
type eventScanner struct {
	line, data []byte
	found      func(data []byte)
}

func (s *eventScanner) scan(text []byte) {
	for piece := range bytes.Lines(text) {
		if s.line = append(s.line, piece...); !bytes.HasSuffix(piece, []byte("\n")) {
			return
		}
		line := bytes.TrimRight(s.line, "\r\n")
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			s.data = append(append(s.data, data...), '\n')
		} else if len(line) == 0 && s.data != nil {
			s.found(s.data)
			s.data = nil
		}
		s.line = s.line[:0]
	}
}
