package wire

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"
)

// Middleware is that of either SDK.
type Middleware = func(*http.Request, func(*http.Request) (*http.Response, error)) (*http.Response, error)

// Address returns the base URL that an SDK's options lead to, or nil if they are invalid. The options cannot
// be read, so send starts a request for the empty path, with a first middleware that notes it and sends nothing.
func Address(send func(first Middleware) error) (address *url.URL) {
	_ = send(func(request *http.Request, _ func(*http.Request) (*http.Response, error)) (*http.Response, error) {
		address = request.URL
		return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody, Request: request}, nil
	}) // the first real request reports an invalid option
	return address
}

// Home is where the keys and headers that an SDK finds in the environment and in the user's files may go.
type Home struct {
	// Host is the provider's. Its subdomains are the provider's regions.
	Host string
	// Variable names one more address.
	Variable string
}

// Owns reports whether address, which may be nil, is the provider's own.
func (h Home) Owns(address *url.URL) bool {
	if address == nil {
		return false
	}
	host := address.Hostname()
	if region := len(host) - len(h.Host); region > 0 && host[region-1] == '.' {
		host = host[region:]
	}
	return address.Scheme == "https" && port(address) == "443" && strings.EqualFold(host, h.Host)
}

// Contains reports whether address, which may be nil, is the provider's own or the one in the variable.
func (h Home) Contains(address *url.URL) bool {
	if address == nil || h.Owns(address) {
		return address != nil
	}
	// The path counts too, because a shared gateway tells its customers apart by it.
	named, err := url.Parse(os.Getenv(h.Variable))
	return err == nil && named.Host != "" && sameOrigin(address, named) && path.Clean("/"+address.Path) == path.Clean("/"+named.Path)
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func port(address *url.URL) string {
	return cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
}

// NewHTTPClient returns a client like the SDKs' own, which follows a redirect only within one scheme, host and port.
// Go's default would pass the key on to another port, a subdomain or plain HTTP, and other headers and the prompt to anywhere.
func NewHTTPClient() *http.Client {
	const maxRedirects = 10
	transport := http.DefaultTransport
	if standard, ok := transport.(*http.Transport); ok {
		standard = standard.Clone()
		standard.ResponseHeaderTimeout = 10 * time.Minute
		transport = standard
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		switch {
		case !sameOrigin(next.URL, earlier[0].URL):
			return http.ErrUseLastResponse
		case len(earlier) >= maxRedirects:
			return errors.New("too many redirects")
		}
		return nil
	}}
}
