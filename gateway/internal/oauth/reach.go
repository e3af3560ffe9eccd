package oauth

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	requestTimeout = 20 * time.Second
	maxRedirects   = 5
)

var errNotPublic = errors.New("it is not a public address; if it is your authorization server, name it in the server's oauth.issuer")

// reach limits where a server's metadata can send us: to the hosts that the user named, and to public addresses.
type reach struct {
	named []string
	// local tells that the user named this computer, so that all its names are allowed, and without TLS.
	local bool
}

func newReach(server *url.URL, others ...string) *reach {
	r := &reach{named: []string{strings.ToLower(server.Hostname())}}
	for _, other := range others {
		if address, err := url.Parse(other); err == nil && address.Host != "" {
			r.named = append(r.named, strings.ToLower(address.Hostname()))
		}
	}
	r.local = slices.ContainsFunc(r.named, isLoopback)
	return r
}

func (r *reach) client() *http.Client {
	return &http.Client{Transport: r, Timeout: requestTimeout, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if via[0].Method != http.MethodGet || len(via) > maxRedirects { // a POST's body holds secrets
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

func (r *reach) isNamed(host string) bool {
	return slices.Contains(r.named, strings.ToLower(host)) || r.local && isLoopback(host)
}

// check judges an address by its text alone.
func (r *reach) check(address *url.URL) error {
	host := address.Hostname()
	ip, notIP := netip.ParseAddr(host)
	switch {
	case host == "", address.User != nil, address.Scheme != "https" && (address.Scheme != "http" || !isLoopback(host)):
		return errors.New("it is not an https:// address")
	case !r.isNamed(host) && (isLoopback(host) || notIP == nil && !isPublic(ip)):
		return errNotPublic
	}
	return nil
}

func (r *reach) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := r.transportFor(request)
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return transport.RoundTrip(request)
}

func (r *reach) transportFor(request *http.Request) (http.RoundTripper, error) {
	if err := r.check(request.URL); err != nil || r.isNamed(request.URL.Hostname()) {
		return http.DefaultTransport, err
	}
	if proxy, err := http.ProxyFromEnvironment(request); proxy == nil {
		return publicOnly, err
	}
	// The proxy makes the connection, and may know names that cannot be looked up here.
	ips, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname())
	if slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !isPublic(ip) }) {
		return nil, errNotPublic
	}
	return http.DefaultTransport, nil
}

// publicOnly checks the address that it connects to, since a name can mean another one from one look-up to the next.
var publicOnly = &http.Transport{
	DisableKeepAlives: true,
	DialContext: (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
			return errNotPublic
		}
		return nil
	}}).DialContext,
}

var (
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// reserved are the ranges that netip counts as global, and that lead to no public host.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("fec0::/10"),
	}
)

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// checkEndpoint is for an address from metadata that is kept, or given to the browser.
func (r *reach) checkEndpoint(what, address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("its %s %.200q is not an address", what, address)
	}
	if err := r.check(parsed); err != nil {
		return fmt.Errorf("its %s %.200q is refused: %w", what, address, err)
	}
	return nil
}
