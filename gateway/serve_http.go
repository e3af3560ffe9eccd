package gateway

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/intake"
)

// Access says who may use a gateway over HTTP.
type Access struct {
	// Token is the bearer token that every request must carry. It is required.
	Token string
	// Hosts are the names, such as a proxy's, that Host and Origin may have
	// beside localhost and the listener's own addresses.
	Hosts []string
}

const (
	// sessionlessRevision is the first revision with no initialize, and no sessions over HTTP.
	sessionlessRevision = "2026-07-28"

	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
	methodHeader   = "Mcp-Method"

	// requestTimeout is how long a request has to arrive, with its body. It does not limit the response.
	requestTimeout = 50 * time.Second
	// maxHeaderBytes is what a request with no token can make the gateway hold.
	maxHeaderBytes = 64 << 10

	// shutdownGrace is how long running scripts have to finish.
	shutdownGrace = 5 * time.Second
	// connectionTimeout drops the connection of a client that went away without a word.
	connectionTimeout = 24 * time.Hour
)

// ServeHTTP serves streamable HTTP at /mcp, and a health check at /healthz,
// until ctx ends. Then it closes the listener, gives running scripts five
// seconds, and ends all sessions. It adds no TLS of its own.
func ServeHTTP(ctx context.Context, listener net.Listener, access Access, options Options) error {
	defer listener.Close()
	if access.Token == "" {
		return errors.New("a gateway over HTTP needs a token")
	}
	g, err := newGateway(ctx, options, true)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	server := &http.Server{
		Handler:           access.checkHost(g.routes(access)),
		ReadHeaderTimeout: 30 * time.Second,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      intake.WriteTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(g.Logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	g.shutDown(server)
	return err
}

func (g *gateway) shutDown(server *http.Server) {
	// The extra seconds are for the answers of the scripts that were stopped.
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace+2*time.Second)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	drained := make(chan struct{})
	go func() {
		_ = server.Shutdown(ctx)
		close(drained)
	}()
	overdue := time.AfterFunc(shutdownGrace, func() { g.stop(errShutdown) })
	defer overdue.Stop()
	g.suspended.abandon(errShutdown, everyCall) // their answers can no longer arrive
	g.calls.Lock()                              // refuses new calls, and waits for the others
	g.stop(errShutdown)
	g.calls.Unlock()
	g.close()
	<-drained
	_ = server.Close()
	for peer := range g.server.Sessions() {
		_ = peer.Close()
	}
}

func (g *gateway) routes(access Access) http.Handler {
	// In the SDK a handler has sessions or serves the sessionless revision, never both.
	handler := func(options mcp.StreamableHTTPOptions) http.Handler {
		options.DisableLocalhostProtection = true // checkHost knows the allowed names
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return g.server }, &options)
	}
	withSessions := handler(mcp.StreamableHTTPOptions{SessionTimeout: max(connectionTimeout, g.IdleTimeout)})
	sessionless := handler(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})

	protocol := access.checkToken(g.desk.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get(methodHeader) == "subscriptions/listen" { // it would never end by itself
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(g.life, cancel)()
			r = r.WithContext(ctx)
		}
		id := r.Header.Get(sessionHeader)
		if id == "" && r.Header.Get(revisionHeader) >= sessionlessRevision {
			sessionless.ServeHTTP(w, r)
			return
		}
		if r.Method == http.MethodDelete { // the SDK would wait for a running script
			g.connections.drop(func(peer *mcp.ServerSession) bool { return peer.ID() == id })
		}
		withSessions.ServeHTTP(w, r)
	})))
	routes := http.NewServeMux()
	for _, path := range []string{"/mcp", "/mcp/{$}", "/{$}"} {
		routes.Handle(path, protocol)
	}
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	return routes
}

func (a Access) checkToken(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(a.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if got := sha256.Sum256([]byte(token)); !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the gateway's token in the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// checkHost keeps web pages out: those of other sites, and those whose own name has been pointed at this machine.
func (a Access) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		address, err := netip.ParseAddr(host)
		// Beyond loopback, address translation may hide which address the client used.
		ownAddress := err == nil && (address.IsLoopback() || local == nil || !local.IP.IsLoopback())
		if !ownAddress && !strings.EqualFold(host, "localhost") && !a.allows(host) {
			http.Error(w, fmt.Sprintf("the host %.100q is not one of the gateway's allowed hosts", host), http.StatusForbidden)
			return
		}
		for _, header := range r.Header.Values("Origin") {
			if origin, err := url.Parse(header); err != nil || !strings.EqualFold(origin.Host, r.Host) && !a.allows(origin.Hostname()) {
				http.Error(w, fmt.Sprintf("the origin %.100q is not one of the gateway's allowed hosts", header), http.StatusForbidden)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (a Access) allows(host string) bool {
	return host != "" && slices.ContainsFunc(a.Hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}
