package openapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// client sends an API's requests. Nothing else holds the credentials.
type client struct {
	http             http.Client
	base             *url.URL // nil if the document's servers decide
	header           http.Header
	query            map[string]string
	redirectOrigins  []string
	timeout          time.Duration
	maxResponseBytes int64
	secrets          secrets
}

func newClient(options Options) (*client, error) {
	c := &client{
		header: http.Header{}, query: maps.Clone(options.Query), secrets: secretsOf(options, nil),
		timeout: cmp.Or(options.Timeout, defaultTimeout), maxResponseBytes: cmp.Or(options.MaxResponseBytes, defaultMaxResponseBytes),
	}
	c.http = http.Client{Transport: options.Transport, CheckRedirect: c.checkRedirect}
	if c.timeout < 0 || c.maxResponseBytes < 0 {
		return nil, errors.New("the timeout and the size of an answer must be positive, or zero for the default")
	}
	if options.BaseURL != "" {
		var err error
		if c.base, err = url.Parse(options.BaseURL); err != nil || !isWeb(c.base) {
			return nil, errors.New("the base URL must be an address that starts with http:// or https://")
		}
	}
	for name, value := range options.Headers {
		value = strings.TrimSpace(value) // a key from a file ends with a line break
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q has a character that HTTP does not allow in its name or value", name)
		}
		c.header.Set(name, value)
	}
	for _, written := range options.RedirectOrigins {
		address, err := url.Parse(written)
		if err != nil || !isWeb(address) || strings.Trim(address.Path, "/") != "" {
			return nil, fmt.Errorf("%q is not an origin, such as https://files.example", written)
		}
		c.redirectOrigins = append(c.redirectOrigins, origin(address))
	}
	return c, nil
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// origin returns an address's scheme, host and port, in one spelling.
func origin(address *url.URL) string {
	defaultPort := ":443"
	if address.Scheme == "http" {
		defaultPort = ":80"
	}
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// ownHeaders are those that no argument may set: OpenAPI reserves the first
// three, and the others decide how a request is framed or where it leads.
var ownHeaders = []string{
	"accept", "content-type", "authorization",
	"host", "cookie", "content-length", "transfer-encoding", "connection", "upgrade", "te", "trailer", "expect", "accept-encoding", "proxy-authorization",
	"x-http-method-override", "x-http-method", "x-method-override",
}

// sets reports whether a parameter is the host's to set.
func (c *client) sets(in, name string) bool {
	switch in {
	case inHeader:
		return c.header.Values(name) != nil || slices.Contains(ownHeaders, strings.ToLower(name))
	case inCookie:
		_, err := (&http.Request{Header: c.header}).Cookie(name)
		return name != "" && err == nil
	}
	for own := range c.query {
		if strings.EqualFold(own, name) {
			return true
		}
	}
	return false
}

// authorize adds the configured headers and query to a request for the API's own origin.
func (c *client) authorize(request *http.Request) {
	for name, values := range c.header {
		value, given := values[0], request.Header.Get(name)
		switch {
		case name == "Host":
			request.Host = value
		case name == "Cookie" && given != "":
			request.Header.Set(name, value+"; "+given)
		case name == "Content-Type" && given != "" && !isJSON(essence(given)): // a form's or a file's own type is part of it
		default:
			request.Header.Set(name, value)
		}
	}
	c.addQuery(request.URL)
}

func (c *client) addQuery(address *url.URL) {
	given := address.Query()
	for _, name := range slices.Sorted(maps.Keys(c.query)) {
		if !given.Has(name) {
			address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+strictly(name)+"="+strictly(c.query[name]), "&")
		}
	}
}

// checkRedirect stops at a redirect that it will not follow, which then counts as an error status.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	first := via[0]
	isOwn := func(r *http.Request) bool {
		own := origin(first.URL)
		return origin(r.URL) == own || origin(r.URL) == strings.Replace(own, "http:", "https:", 1) && first.URL.Port() == ""
	}
	next.Header.Del("Referer") // it would repeat the query
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	case next.Response.StatusCode == http.StatusMovedPermanently && next.Method != first.Method:
		return http.ErrUseLastResponse // the answer to a GET would pass for that of a change which was never made
	case isOwn(next) && !slices.ContainsFunc(via, func(r *http.Request) bool { return !isOwn(r) }):
		c.addQuery(next.URL)
		return nil
	case next.Method != http.MethodGet && next.Method != http.MethodHead, !slices.Contains(c.redirectOrigins, origin(next.URL)):
		return http.ErrUseLastResponse
	}
	next.Header, next.Host = http.Header{"Accept": {"*/*"}}, ""
	return nil
}

// answer is a successful response, whose body has been read.
type answer struct {
	*http.Response
	content []byte
}

// StatusError is the error of a call whose answer has a status outside 200 to 299. A script gets it as a ToolError.
type StatusError struct {
	Status int
	// Body is the start of the answer, as text.
	Body string

	advice string
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))) + e.advice
	if e.Body == "" {
		return text
	}
	return text + ": " + e.Body
}

var errLate = errors.New("the timeout has passed")

func (c *client) send(ctx context.Context, request *http.Request, maxBytes int64) (*answer, error) {
	limited, cancel := context.WithTimeoutCause(ctx, c.timeout, errLate)
	defer cancel()
	failure := func(err error) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(context.Cause(limited), errLate):
			return fmt.Errorf("%s gave no whole answer in %v; the request may still have had its effect", request.URL.Host, c.timeout)
		}
		return fmt.Errorf("the request to %s failed: %s", request.URL.Host, c.secrets.hide([]byte(withoutAddress(err).Error())))
	}
	response, err := c.http.Do(request.WithContext(limited))
	if err != nil {
		return nil, failure(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, c.statusError(response)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, min(maxBytes, math.MaxInt64-1)+1))
	if err != nil {
		return nil, failure(err)
	}
	if int64(len(content)) > maxBytes {
		return nil, fmt.Errorf("the request succeeded (HTTP %d), but its answer is over the limit of %d bytes; ask for less at a time", response.StatusCode, maxBytes)
	}
	return &answer{response, content}, nil
}

func (c *client) statusError(response *http.Response) error {
	// More is read than is shown, so that the cut leaves no half of a secret.
	const shownBytes, readBytes = 4000, 64 << 10
	content, _ := io.ReadAll(io.LimitReader(response.Body, readBytes)) // the status is the news
	text, err := decodeText(content, response.Header.Get("Content-Type"))
	if err != nil {
		text = content
	}
	text = c.secrets.hide(bytes.TrimSpace(text))
	if len(text) > shownBytes {
		text = append(text[:shownBytes:shownBytes], "..."...)
	}
	e := &StatusError{Status: response.StatusCode, Body: strings.ToValidUTF8(string(text), "\uFFFD")}
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		e.advice = fmt.Sprintf(" (the redirect to %.300s was not followed; see base_url and redirect_origins)", c.secrets.hide([]byte(origin(target)+target.EscapedPath())))
	} else if wait := response.Header.Get("Retry-After"); wait != "" {
		e.advice = fmt.Sprintf(" (Retry-After: %.40s)", wait)
	}
	return e
}

// withoutAddress drops the address from an error of net/http, since a query may hold a key.
func withoutAddress(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// fetch gets a document. It sends the credentials only if the API is at the same origin.
func (c *client) fetch(ctx context.Context, address *url.URL, maxBytes int) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, withoutAddress(err)
	}
	sender := c
	if c.base == nil || origin(c.base) == origin(address) {
		c.authorize(request)
	} else {
		sender = &client{timeout: c.timeout, redirectOrigins: c.redirectOrigins, secrets: c.secrets}
		sender.http = http.Client{Transport: c.http.Transport, CheckRedirect: sender.checkRedirect}
	}
	request.Header.Set("Accept", "application/json, application/yaml, */*")
	answer, err := sender.send(ctx, request, int64(maxBytes))
	if status, ok := errors.AsType[*StatusError](err); ok {
		status.Body = "" // it is usually a web page
	}
	if err != nil {
		return nil, err
	}
	return answer.content, nil
}
