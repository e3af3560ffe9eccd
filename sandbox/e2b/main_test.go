package e2b

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

var hosted = flag.Bool("hosted", false, "run TestHosted alone, which uses E2B_API_KEY and makes real sandboxes")

func TestMain(m *testing.M) {
	flag.Parse()
	if *hosted {
		_ = flag.Set("test.run", "^TestHosted$")
	} else {
		stayOnLoopback()
	}
	os.Exit(m.Run())
}

// stayOnLoopback keeps every test from E2B, whatever its settings and the user's environment.
func stayOnLoopback() {
	for _, name := range []string{"E2B_API_KEY", "E2B_DOMAIN", "E2B_API_URL", "E2B_SANDBOX_URL"} {
		os.Unsetenv(name)
	}
	transport.Proxy = nil
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if to, err := netip.ParseAddrPort(address); err != nil || !to.Addr().IsLoopback() {
			return nil, fmt.Errorf("a test tried to reach %s", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	// Every test server has the same certificate.
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	transport.TLSClientConfig.RootCAs.AddCert(server.Certificate())
}

func TestHosted(t *testing.T) {
	if !*hosted || os.Getenv("CI") != "" {
		t.Skip("the hosted service is tried only with -hosted, and never in CI")
	}
	if os.Getenv("E2B_API_KEY") == "" {
		t.Fatal("set E2B_API_KEY")
	}
	sandboxtest.Run(t, sandbox.Config{Type: "e2b"})
}

// with returns the stand-in's configuration with some settings changed.
func with(server *e2btest.Server, changes map[string]any) sandbox.Config {
	config, settings := server.Config(), map[string]any{}
	_ = json.Unmarshal(config.Settings, &settings)
	maps.Copy(settings, changes)
	config.Settings, _ = json.Marshal(settings)
	return config
}

func tryOpen(t *testing.T, config sandbox.Config) (sandbox.Session, error) {
	config.Workspace = t.TempDir()
	session, err := sandbox.Open(t.Context(), config)
	if err == nil {
		t.Cleanup(func() { session.Close() })
	}
	return session, err
}

func mustOpen(t *testing.T, config sandbox.Config) sandbox.Session {
	t.Helper()
	session, err := tryOpen(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// newBox makes a bare sandbox, without the agent.
func newBox(t *testing.T, server *e2btest.Server, patience time.Duration) *box {
	t.Helper()
	s, err := readSettings(server.Config())
	if err != nil {
		t.Fatal(err)
	}
	s.patience = patience
	b, err := create(t.Context(), s, sandbox.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

func shell(ctx context.Context, b *box, script string, stdin io.Reader) (string, int, error) {
	var output strings.Builder
	status, err := b.Run(ctx, []string{"sh", "-c", script}, stdin, &output, &output)
	return output.String(), status, err
}

func gives(t *testing.T, session sandbox.Session, code, want string) {
	t.Helper()
	result, err := session.Run(t.Context(), sandbox.Request{Code: code})
	if err != nil || result.Error != nil || result.Value != want {
		t.Fatalf("%s\ngave %q, %v, %v; want %q", code, result.Value, result.Error, err, want)
	}
}

// failsWith checks an error's words, and that it has neither the key nor a token.
func failsWith(t *testing.T, server *e2btest.Server, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", words)
	}
	for _, want := range words {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
	secrets := []string{e2btest.Key, e2btest.LimitedKey}
	for _, box := range server.Sandboxes() {
		secrets = append(secrets, box.Token)
	}
	for _, secret := range secrets {
		if strings.Contains(err.Error(), secret[:12]) {
			t.Errorf("the error has a secret: %v", err)
		}
	}
}

// on gives handle the requests with the method whose path ends in suffix, and counts them.
func on(server *e2btest.Server, method, suffix string, handle func(nth int32, w http.ResponseWriter, r *http.Request, next http.Handler)) *atomic.Int32 {
	count := new(atomic.Int32)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == method && strings.HasSuffix(r.URL.Path, suffix) {
			handle(count.Add(1), w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	return count
}

// answering is a handler for [on] that gives the same answer each time. The headers are names and values in turn.
func answering(status int, body string, headers ...string) func(int32, http.ResponseWriter, *http.Request, http.Handler) {
	return func(_ int32, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

func only(t *testing.T, server *e2btest.Server, state e2btest.State) e2btest.Sandbox {
	t.Helper()
	all := server.Sandboxes()
	if len(all) != 1 || all[0].State != state {
		t.Fatalf("want one sandbox, %s; there are %+v", state, all)
	}
	return all[0]
}
