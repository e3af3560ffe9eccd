package e2b

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// transport is used without an http.Client, which would follow a redirect with the key.
var transport = &http.Transport{
	Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableCompression: true,
	MaxIdleConnsPerHost: 32, IdleConnTimeout: 30 * time.Second,
	HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
}

const (
	maxRetries     = 3
	maxRetryWait   = 10 * time.Second
	maxAnswerBytes = 1 << 20
	maxQuotedRunes = 300
)

// client calls one of the two services: the control plane, or a sandbox's envd.
type client struct {
	url      string
	header   http.Header
	secrets  []string
	patience time.Duration
}

type request struct {
	method, path  string
	header        http.Header
	body          []byte
	stream        io.Reader // in place of body; such a request is never repeated
	unhurried     bool      // the answer waits for the guest, however long that takes
	uninterrupted bool      // the end of the context stops the retries, but not an attempt
}

// refusal is an answer that is not a success.
type refusal struct {
	status  int    // 0 at the end of a stream
	code    string // the Connect protocol's, if envd itself refused
	message string
	wait    time.Duration // Retry-After, or negative
	final   bool          // the service asks not to be tried again
}

func (r *refusal) Error() string {
	switch {
	case r.status == http.StatusTooManyRequests && r.wait > 0:
		return fmt.Sprintf("E2B's rate limit was reached; try again in %s (%s)", r.wait, r.message)
	case r.status == http.StatusTooManyRequests:
		return fmt.Sprintf("E2B's rate limit was reached; try again later, or keep fewer sandboxes open (%s)", r.message)
	case r.status/100 == 3:
		return fmt.Sprintf("E2B answered with a redirect (%d), which is not followed with a key; give the final URL", r.status)
	}
	return fmt.Sprintf("E2B answered %s: %s", cmp.Or(r.code, strconv.Itoa(r.status)), r.message)
}

// refused returns the refusal in err, or else a zero one.
func refused(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	return &refusal{}
}

// call sends JSON, unless in is nil, and decodes the answer, unless out is.
func (c *client) call(ctx context.Context, r request, in, out any) (err error) {
	if in != nil {
		r.header = http.Header{"Content-Type": {"application/json"}}
		if r.body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	body, err := c.open(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	// Reading to the end frees the connection for the next call.
	text, err := io.ReadAll(io.LimitReader(body, maxAnswerBytes))
	if out == nil {
		return nil
	}
	if err == nil && json.Unmarshal(text, out) != nil {
		err = fmt.Errorf("the answer of %s is not E2B's: %s", c.url, c.quote(string(text)))
	}
	return err
}

// open returns the body of a successful answer. It repeats only what was turned away untouched.
func (c *client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	for attempt := 0; ; attempt++ {
		body, err := c.openOnce(ctx, r)
		answer := refused(err)
		// The control plane says 503 when it has no room; a proxy in front of envd may say it of a call that arrived.
		busy := answer.status == http.StatusTooManyRequests || answer.status == http.StatusServiceUnavailable && c.header.Get(keyHeader) != ""
		if !busy || answer.final || answer.wait > maxRetryWait || attempt == maxRetries || r.stream != nil {
			return body, err
		}
		wait := answer.wait
		if wait < 0 {
			wait = (100*time.Millisecond + rand.N(100*time.Millisecond)) << attempt
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (c *client) openOnce(ctx context.Context, r request) (io.ReadCloser, error) {
	if r.uninterrupted {
		ctx = context.WithoutCancel(ctx)
	}
	x := c.newExchange(ctx, r.unhurried)
	var content io.Reader = bytes.NewReader(r.body)
	if r.stream != nil {
		content = upload{r.stream, x}
	}
	outgoing, err := http.NewRequestWithContext(x.ctx, r.method, c.url+r.path, content)
	if err != nil {
		return nil, errors.Join(c.redact(err), x.Close())
	}
	outgoing.Header = c.header.Clone()
	outgoing.Header.Set("User-Agent", "sandboa")
	maps.Copy(outgoing.Header, r.header)

	response, err := transport.RoundTrip(outgoing)
	x.silence.Stop()
	if err != nil {
		defer x.Close()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("the connection to E2B at %s failed: %w", outgoing.URL.Host, x.explain(err))
	}
	if x.body = response.Body; response.StatusCode/100 == 2 {
		return x, nil
	}
	defer x.Close()
	text, _ := io.ReadAll(io.LimitReader(x, maxAnswerBytes))
	answer := c.parseRefusal(text)
	answer.status, answer.message = response.StatusCode, cmp.Or(answer.message, http.StatusText(response.StatusCode))
	answer.wait, answer.final = retryAfter(response.Header.Get("Retry-After")), response.Header.Get("Should-Retry") == "false"
	return nil, answer
}

func (c *client) parseRefusal(text []byte) *refusal {
	var body struct {
		Code    any
		Message string
	}
	_ = json.Unmarshal(text, &body) // a proxy's page is quoted as it is
	code, _ := body.Code.(string)
	return &refusal{code: c.quote(code), message: c.quote(cmp.Or(body.Message, string(text)))}
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when).Round(time.Second), 0)
	}
	return -1
}

// quote makes a server's words fit for an error: one short line with no secret.
func (c *client) quote(text string) string {
	return fmt.Sprintf("%.*s", maxQuotedRunes, strings.Join(strings.Fields(c.hide(text)), " "))
}

func (c *client) hide(text string) string {
	for _, secret := range c.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}

// redact does not wrap an error that holds a secret, so that it cannot be unwrapped.
func (c *client) redact(err error) error {
	if hidden := c.hide(err.Error()); hidden != err.Error() {
		return errors.New(hidden)
	}
	return err
}
