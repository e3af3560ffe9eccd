package otlp

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

const firstRetry = 200 * time.Millisecond

// client posts spans to a collector. OpenTelemetry's own HTTP client links all of
// gRPC, which would add 10 MB to the binary and a millisecond or two to every start.
type client struct {
	http    *http.Client
	url     *url.URL
	header  http.Header
	timeout time.Duration // of one batch, with its retries; zero is none

	delivered atomic.Int64 // spans
}

func (c *client) Start(context.Context) error { return nil }

func (c *client) Stop(context.Context) error {
	c.http.CloseIdleConnections()
	return nil
}

func (c *client) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	body, err := c.encode(spans)
	if err != nil {
		return err
	}
	if c.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	for backoff := firstRetry; ; backoff *= 2 {
		response, err := c.post(ctx, body)
		if err != nil {
			return fmt.Errorf("the collector at %s did not answer: %w", c.url.Host, err)
		}
		if response.StatusCode/100 == 2 {
			c.count(spans)
			return nil
		}
		if !mayRetry(response.StatusCode) || !sleep(ctx, max(backoff, retryAfter(response))) {
			return fmt.Errorf("the collector at %s answered %d %s", c.url.Host, response.StatusCode, http.StatusText(response.StatusCode))
		}
	}
}

// encode uses TracesData, which has the same encoding as the request's own type, whose package imports gRPC.
func (c *client) encode(spans []*tracepb.ResourceSpans) ([]byte, error) {
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
	if err != nil || c.header.Get("Content-Encoding") != "gzip" {
		return body, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(body)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

// post returns a response whose body is closed.
func (c *client) post(ctx context.Context, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	response, err := c.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the URL, which may hold a key
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 1<<16) // so that the connection is used again
	return response, nil
}

func (c *client) count(resources []*tracepb.ResourceSpans) {
	for _, resource := range resources {
		for _, scope := range resource.GetScopeSpans() {
			c.delivered.Add(int64(len(scope.GetSpans())))
		}
	}
}

// mayRetry has the statuses that OTLP calls retryable.
func mayRetry(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

func retryAfter(response *http.Response) time.Duration {
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	return time.Duration(seconds) * time.Second
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
