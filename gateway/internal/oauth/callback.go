package oauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// callback is where the browser brings the authorization server's answer.
type callback struct {
	address string
	state   string
	answers chan url.Values
	server  *http.Server
}

// listen takes a free port if redirect is empty.
func listen(redirect, state string) (*callback, error) {
	address, err := url.Parse(cmp.Or(redirect, "http://127.0.0.1:0/callback"))
	if err != nil || address.Scheme != "http" || !isLoopback(address.Hostname()) {
		return nil, errors.New("oauth.redirectUri must be on this computer, such as http://localhost:8080/callback")
	}
	host, both := address.Hostname(), strings.EqualFold(address.Hostname(), "localhost")
	if both {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port(address)))
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser: %w", err)
	}
	_, taken, _ := net.SplitHostPort(listener.Addr().String())
	if address.Port() == "0" {
		address.Host = net.JoinHostPort(address.Hostname(), taken)
	}
	c := &callback{address: address.String(), state: state, answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: requestTimeout}
	go func() { _ = c.server.Serve(listener) }()
	if both { // a browser may try IPv6 first, where the computer has it
		if listener, err := net.Listen("tcp", net.JoinHostPort("::1", taken)); err == nil {
			go func() { _ = c.server.Serve(listener) }()
		}
	}
	return c, nil
}

func (c *callback) belongs(answer url.Values) bool {
	return subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) == 1
}

// ServeHTTP lets no stray request end the login, and repeats nothing from a request.
func (c *callback) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	answer := request.URL.Query()
	if !c.belongs(answer) {
		http.Error(w, "This is not the login that sandboa is waiting for.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = fmt.Fprintln(w, "You can close this page. sandboa shows the outcome in your terminal.")
	select {
	case c.answers <- answer:
	default:
	}
}

func (c *callback) await(ctx context.Context, pasted <-chan string) (url.Values, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case answer := <-c.answers:
			return answer, nil
		case line, open := <-pasted:
			if !open {
				pasted = nil
			}
			address, err := url.Parse(strings.TrimSpace(line))
			switch {
			case err != nil || address.RawQuery == "": // a stray key, or Enter
			case c.belongs(address.Query()) && !address.Query().Has("code_challenge"):
				return address.Query(), nil
			default:
				return nil, fmt.Errorf("that is not the address at which this login ends, which starts with %s", c.address)
			}
		}
	}
}

// close lets the browser have its page first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
}
