package otlp

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/otel"

	"github.com/sandboa/sandboa/internal/testing/spantest"
)

// export makes that many spans under these variables, given as NAME=value, and returns the warnings.
func export(t *testing.T, spans int, variables ...string) (started bool, warnings string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	var lock sync.Mutex
	var said strings.Builder
	flush := Start("v1", func(texts ...string) {
		lock.Lock()
		defer lock.Unlock()
		said.WriteString(strings.Join(texts, "\n") + "\n")
	})
	if flush != nil {
		for range spans {
			_, span := otel.Tracer("test").Start(t.Context(), "work")
			span.End()
		}
		flush()
	}
	lock.Lock()
	defer lock.Unlock()
	return flush != nil, said.String()
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestSpansReachTheCollector(t *testing.T) {
	collector := &spantest.Collector{T: t}
	var seen atomic.Value
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		seen.Store(strings.TrimSpace(r.URL.Path + " " + r.Header.Get("Authorization") + " " + r.Header.Get("Content-Encoding")))
		collector.ServeHTTP(w, r)
	})
	for _, c := range []struct {
		variables     []string
		request, span string
	}{
		{[]string{prefix + "ENDPOINT=" + address}, "/v1/traces", "sandboa: work"},
		{[]string{prefix + "ENDPOINT=" + address + "/base/", "OTEL_SERVICE_NAME=shop", "OTEL_TRACES_EXPORTER=console, OTLP"}, "/base/v1/traces", "shop: work"},
		{[]string{prefix + "ENDPOINT=" + address + "/no", prefix + "TRACES_ENDPOINT=" + address + "/exact"}, "/exact", "sandboa: work"},
		{[]string{prefix + "ENDPOINT=" + address, prefix + "PROTOCOL=grpc", prefix + "TRACES_PROTOCOL=http/protobuf"}, "/v1/traces", "sandboa: work"},
		{[]string{prefix + "ENDPOINT=" + address, prefix + "HEADERS=a=b, Authorization = Basic%20x+y==,", prefix + "COMPRESSION=gzip"}, "/v1/traces Basic x+y== gzip", "sandboa: work"},
	} {
		_, warnings := export(t, 1, c.variables...)
		if got := collector.Take(); warnings != "" || got != c.span || seen.Load() != c.request {
			t.Errorf("%v: got %q by %q, and %q", c.variables, got, seen.Load(), warnings)
		}
	}
	if _, warnings := export(t, 10000, prefix+"ENDPOINT="+address); warnings != "" || strings.Count(collector.Take(), "work") != 10000 {
		t.Errorf("a burst lost spans: %s", warnings)
	}
}

func TestNothingStartsUnlessItCanWork(t *testing.T) {
	endpoint := prefix + "ENDPOINT=" + serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the collector was called") })
	for variable, want := range map[string]string{
		prefix + "ENDPOINT=":                 "",
		"OTEL_SDK_DISABLED=True":             "",
		"OTEL_TRACES_EXPORTER=none":          "",
		"OTEL_TRACES_EXPORTER=console":       "only otlp and none",
		prefix + "PROTOCOL=grpc":             `PROTOCOL is "grpc", and sandboa speaks only http/protobuf`,
		prefix + "ENDPOINT=hunter2:4318":     "ENDPOINT is not an http or https URL",
		prefix + "HEADERS=Bearer hunter2":    "HEADERS is not a list",
		prefix + "HEADERS=a=hunter2%0d%0aB:": "HEADERS is not a list",
		prefix + "TIMEOUT=5s":                "milliseconds",
		prefix + "COMPRESSION=zstd":          "gzip or none",
		prefix + "CERTIFICATE=missing.pem":   "missing.pem",
	} {
		started, warnings := export(t, 1, endpoint, variable)
		if started || !strings.Contains(warnings, want) || (want == "") != (warnings == "") || strings.Contains(warnings, "hunter2") {
			t.Errorf("%s: started is %v, with %q", variable, started, warnings)
		}
	}
}

func TestABusyCollectorIsAskedAgain(t *testing.T) {
	collector := &spantest.Collector{T: t}
	var asked atomic.Bool
	_, warnings := export(t, 1, prefix+"ENDPOINT="+serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Swap(true) {
			collector.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	if got := collector.Take(); got != "sandboa: work" || warnings != "" {
		t.Errorf("got %q and %q", got, warnings)
	}
}

func TestLostSpansAreCounted(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for name, handler := range map[string]http.HandlerFunc{
		"refuses": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"drops":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"redirects": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
		"hangs": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-t.Context().Done()
		},
	} {
		_, warnings := export(t, 3, prefix+"TRACES_ENDPOINT="+serve(t, handler)+"/?key=hunter2", prefix+"TIMEOUT=0")
		if !strings.Contains(warnings, "3 of 3 spans did not reach") || strings.Contains(warnings, "hunter2") {
			t.Errorf("%s: %q", name, warnings)
		}
	}
}

func TestAPrivateAuthorityIsTrusted(t *testing.T) {
	collector := &spantest.Collector{T: t}
	server := httptest.NewTLSServer(collector)
	defer server.Close()
	path := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, warnings := export(t, 1, prefix+"ENDPOINT="+server.URL, prefix+"CERTIFICATE="+path); collector.Take() != "sandboa: work" {
		t.Error(warnings)
	}
}
