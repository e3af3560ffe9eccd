// Package e2btest is a stand-in for E2B on loopback: the control plane, the proxy
// in front of the sandboxes, and in each sandbox an envd that really runs processes.
//
//	session, err := sandbox.Open(ctx, e2btest.Start(t).Config())
//
// A sandbox is the host's /usr in namespaces of its own, made by bubblewrap. Its
// envd is the test binary, started again. If the tests run as root, the sandbox's
// "root" and "user" are two users, as in E2B; otherwise both are the tests' user.
package e2btest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	// Key is the API key that the stand-in accepts.
	Key = "e2b_0123456789abcdef0123456789abcdef01234567"
	// LimitedKey has always reached its rate limit.
	LimitedKey = "e2b_ffffffffffffffffffffffffffffffffffffffff"
	// OldTemplate has an envd that cannot close a process's input. The other template is "base".
	OldTemplate = "old"
)

// Server is a running stand-in. The control plane and the sandboxes share its URL.
type Server struct {
	*httptest.Server
	t          testing.TB
	bubblewrap string

	mu        sync.Mutex
	sandboxes []*instance
	intercept Interceptor
}

// Interceptor sees each request first, and passes it to next or answers it itself.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Start starts a stand-in that ends with the test, or skips the test if this host cannot run one.
func Start(t testing.TB) *Server {
	t.Helper()
	s := newServer(t)
	s.Server.Start()
	return s
}

// StartTLS is like [Start], but speaks HTTP/2 over TLS, as the hosted service does.
func StartTLS(t testing.TB) *Server {
	t.Helper()
	s := newServer(t)
	s.EnableHTTP2 = true
	s.Server.StartTLS()
	return s
}

func newServer(t testing.TB) *Server {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in for E2B needs Linux")
	}
	s := &Server{t: t, bubblewrap: testenv.NeedsProgram(t, "bwrap")}
	if err := s.tryNamespaces(); err != nil {
		testenv.Lacks(t, "the stand-in for E2B needs namespaces and a python3 under /usr: %v", err)
	}
	routes := s.controlPlane()
	for _, pattern := range []string{"/health", "/files", "/process.Process/"} {
		routes.HandleFunc(pattern, s.proxy)
	}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.mu.Unlock()
		if intercept == nil {
			routes.ServeHTTP(w, r)
		} else {
			intercept(w, r, routes)
		}
	}))
	t.Cleanup(func() {
		for _, box := range s.Sandboxes() {
			s.Expire(box.ID)
		}
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

// Config selects the e2b machine, whose package must be imported, and points it at the stand-in.
func (s *Server) Config() sandbox.Config {
	settings, _ := json.Marshal(map[string]string{"api_key": Key, "api_url": s.URL, "sandbox_url": s.URL, "domain": domain})
	return sandbox.Config{Type: "e2b", Settings: settings}
}

// Env points a program at the stand-in. Its entries have the form of [os.Environ].
func (s *Server) Env() []string {
	return []string{"E2B_API_KEY=" + Key, "E2B_API_URL=" + s.URL, "E2B_SANDBOX_URL=" + s.URL, "E2B_DOMAIN=" + domain}
}

// domain can never be resolved.
const domain = "e2b.invalid"

// Intercept replaces the interceptor. Nil removes it.
func (s *Server) Intercept(intercept Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Sandboxes lists all that were ever made, the oldest first.
func (s *Server) Sandboxes() []Sandbox {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Sandbox
	for _, box := range s.sandboxes {
		all = append(all, box.Sandbox)
	}
	return all
}

// Expire ends a sandbox as if its time had run out.
func (s *Server) Expire(id string) { s.end(id, Expired) }

func hasTwoUsers() bool { return os.Getuid() == 0 }
