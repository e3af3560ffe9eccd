package wheels

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A client fetches from the places that pip's settings name. Its errors reach a model, so they hold no address, which may have a token in it.
type client struct {
	settings
	logins            map[string]*url.Userinfo // by scheme and host
	verified, trusted *http.Transport
}

// errUnreachable is a failure of the network or of a server, after which the cache may stand in for the index.
var errUnreachable = errors.New("the package index could not be reached")

func newClient(s settings) (*client, error) {
	c := &client{settings: s, logins: map[string]*url.Userinfo{}}
	for _, place := range slices.Concat(s.indexes(), s.list("find-links")) {
		address, err := parsePlace(place)
		if err != nil {
			return nil, err
		}
		if origin := address.Scheme + "://" + address.Host; c.logins[origin] == nil {
			c.logins[origin] = address.User
		}
	}
	secure, err := tlsConfig(s)
	if err != nil {
		return nil, err
	}
	c.verified = &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: secure, DisableCompression: true}
	if proxy := s["proxy"]; proxy != "" {
		if !strings.Contains(proxy, "://") {
			proxy = "http://" + proxy
		}
		address, err := url.Parse(proxy)
		if err != nil {
			return nil, errors.New("pip's setting proxy is not a URL")
		}
		c.verified.Proxy = http.ProxyURL(address)
	}
	c.trusted = c.verified.Clone()
	c.trusted.TLSClientConfig.InsecureSkipVerify = true // it is what trusted-host means
	return c, nil
}

func tlsConfig(s settings) (*tls.Config, error) {
	config := new(tls.Config)
	if file := cmp.Or(s["cert"], os.Getenv("REQUESTS_CA_BUNDLE"), os.Getenv("CURL_CA_BUNDLE")); file != "" {
		config.RootCAs = x509.NewCertPool()
		if text, err := os.ReadFile(expandHome(file)); err != nil || !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, errors.New("pip's setting cert, or the CA_BUNDLE variable, does not name a file of certificates")
		}
	}
	if file := expandHome(s["client-cert"]); file != "" {
		own, err := tls.LoadX509KeyPair(file, file)
		if err != nil {
			return nil, errors.New("pip's setting client-cert does not name a file with a certificate and its key")
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

func (c *client) close() {
	c.verified.CloseIdleConnections()
	c.trusted.CloseIdleConnections()
}

// parsePlace reads a URL, or makes one of a path.
func parsePlace(place string) (*url.URL, error) {
	if !strings.Contains(place, "://") {
		path, err := filepath.Abs(expandHome(place))
		return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}, err
	}
	address, err := url.Parse(place)
	if err != nil || !slices.Contains([]string{"https", "http", "file"}, address.Scheme) {
		return nil, errors.New("an index in pip's settings is not a valid https, http or file URL")
	}
	address.Path = cmp.Or(address.Path, "/")
	return address, nil
}

func localPath(address *url.URL) string {
	if path := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(path) != "" {
		return filepath.FromSlash(path)
	}
	return filepath.FromSlash(address.Path)
}

// RoundTrip sees each redirection too, so a login goes to its own host and no other.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	address, transport := request.URL, c.verified
	isTrusted := slices.Contains(c.list("trusted-host"), address.Host) || slices.Contains(c.list("trusted-host"), address.Hostname())
	if isTrusted {
		transport = c.trusted
	} else if address.Scheme != "https" && address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback() {
		return nil, errInsecure
	}
	if login := cmp.Or(c.logins[address.Scheme+"://"+address.Host], netrcLogin(address.Hostname())); login != nil {
		request = request.Clone(request.Context())
		password, _ := login.Password()
		request.SetBasicAuth(login.Username(), password)
	}
	return transport.RoundTrip(request)
}

var errInsecure = errors.New("the package index uses plain http, and its host is not in pip's setting trusted-host")

func netrcLogin(host string) *url.Userinfo {
	text, _ := os.ReadFile(cmp.Or(os.Getenv("NETRC"), expandHome("~/.netrc"))) // most users have none
	var words []string
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	var machine string
	entry := map[string]string{}
	for ; len(words) >= 2 && words[0] != "default"; words = words[2:] {
		if words[0] == "machine" {
			machine = words[1]
		} else if machine == host {
			entry[words[0]] = words[1]
		}
	}
	if len(entry) == 0 {
		return nil
	}
	return url.UserPassword(entry["login"], entry["password"])
}

// A download is a file that is being read.
type download struct {
	io.ReadCloser
	address     *url.URL // after any redirection
	contentType string
}

// get opens a URL. If there is nothing there, the error is an [fs.ErrNotExist].
func (c *client) get(ctx context.Context, address *url.URL, accept string) (*download, error) {
	if address.Scheme == "file" {
		file, err := os.Open(localPath(address))
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		return &download{file, address, ""}, nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watched{cancel: cancel, patience: c.timeout()}
	body.silence = time.AfterFunc(body.patience, func() { cancel(fmt.Errorf("it was silent for %s", body.patience)) })
	request := &http.Request{URL: address, Header: http.Header{"Accept": {accept}, "User-Agent": {"sandboa"}}}
	response, err := (&http.Client{Transport: c}).Do(request.WithContext(ctx))
	if err != nil {
		_ = body.Close()
		return nil, withoutAddress(err)
	}
	body.response = response
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return &download{body, response.Request.URL, response.Header.Get("Content-Type")}, nil
	case status == http.StatusNotFound || status == http.StatusGone:
		err = fs.ErrNotExist
	case status >= 500 || status == http.StatusTooManyRequests:
		err = fmt.Errorf("%w: it answered with status %d", errUnreachable, status)
	default:
		err = fmt.Errorf("the package index refused, with status %d; the operator can check the login in pip's settings", status)
	}
	_ = body.Close()
	return nil, err
}

func withoutAddress(err error) error {
	if errors.Is(err, errInsecure) {
		return errInsecure
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if strings.Contains(err.Error(), `"`) { // it quotes a header
		return errUnreachable
	}
	return fmt.Errorf("%w: %w", errUnreachable, err)
}

// watched is a body whose server is given up if it falls silent.
type watched struct {
	response *http.Response
	cancel   context.CancelCauseFunc
	silence  *time.Timer
	patience time.Duration
}

func (w *watched) Read(into []byte) (int, error) {
	w.silence.Reset(w.patience)
	n, err := w.response.Body.Read(into)
	if err != nil && err != io.EOF {
		err = withoutAddress(err)
	}
	return n, err
}

func (w *watched) Close() (err error) {
	w.silence.Stop()
	if w.response != nil {
		err = w.response.Body.Close()
	}
	w.cancel(nil)
	return err
}
