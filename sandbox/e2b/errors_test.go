package e2b

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/sandbox"
)

func TestRefusedOpenings(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, changes := range map[string]map[string]any{
		"E2B refused the API key; check E2B_API_KEY or api_key (Invalid API key: [hidden])": {"api_key": e2btest.Key + "0"},
		"E2B's rate limit was reached; try again later":                                     {"api_key": e2btest.LimitedKey},
		`the template "missing": E2B answered 404: template 'missing' not found`:            {"template": "missing"},
		"400: Timeout":                      {"lifetime": "2h"},
		"the connection to E2B at 127.0.0.": {"api_url": closed.URL},
		`has envd "0.4.1", and 0.5.2 or newer is needed; rebuild the template`: {"template": e2btest.OldTemplate},
	} {
		_, err := tryOpen(t, with(server, changes))
		failsWith(t, server, err, want)
	}
	only(t, server, e2btest.Deleted)
}

func TestRetries(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	for _, c := range []struct {
		status  int
		headers []string
		calls   int32
		want    string
	}{
		{429, []string{"Retry-After", "0"}, 4, "rate limit"},
		{429, nil, 4, "rate limit"},
		{429, []string{"Retry-After", "120"}, 1, "rate limit was reached; try again in 2m0s"},
		{429, []string{"Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}, 1, "try again in"},
		{429, []string{"Should-Retry", "false"}, 1, "rate limit"},
		{503, []string{"Retry-After", "0"}, 4, "503: Service Unavailable"},
		// A sandbox may have been made.
		{500, []string{"Retry-After", "0"}, 1, "500"},
		{502, nil, 1, "502"},
		{504, nil, 1, "504"},
	} {
		calls := on(server, "POST", "/v2/sandboxes", answering(c.status, "", c.headers...))
		_, err := tryOpen(t, server.Config())
		if failsWith(t, server, err, c.want); calls.Load() != c.calls {
			t.Errorf("%+v: %d calls", c, calls.Load())
		}
	}
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	opens := time.Now().Add(time.Second)
	calls := on(server, "POST", "/v2/sandboxes", func(nth int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if nth == 1 || time.Now().Before(opens) {
			answering(429, "", "Retry-After", "1")(nth, w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	if newBox(t, server, time.Minute); calls.Load() != 2 {
		t.Errorf("%d calls", calls.Load())
	}
}

// interrupted runs a script that calls strike and then waits, and returns how the call failed.
func interrupted(t *testing.T, session sandbox.Session, strike func()) error {
	call := func(context.Context, json.RawMessage) (json.RawMessage, error) { strike(); return nil, nil }
	result, err := session.Run(t.Context(), sandbox.Request{
		Code: "import time\nawait strike()\ntime.sleep(20)", Functions: []sandbox.Function{{Name: "strike", Call: call}},
	})
	if err == nil && result.Error != nil {
		return result.Error
	}
	return err
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	const want = "has expired or was deleted"
	t.Run("during a call", func(t *testing.T) {
		server := e2btest.Start(t)
		session := mustOpen(t, server.Config())
		id := only(t, server, e2btest.Running).ID
		failsWith(t, server, interrupted(t, session, func() { server.Expire(id) }), id, want)
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	})
	t.Run("between calls", func(t *testing.T) {
		server := e2btest.Start(t)
		b := newBox(t, server, time.Minute)
		if err := b.Fate(t.Context()); err != nil {
			t.Error(err)
		}
		server.Expire(b.id)
		_, _, running := shell(t.Context(), b, "true", nil)
		_, getting := b.Get(t.Context(), "/tmp/a")
		for _, err := range []error{running, getting, b.Put(t.Context(), "/tmp/a", strings.NewReader("")), b.Fate(t.Context())} {
			failsWith(t, server, err, want)
		}
	})
	t.Run("for want of an extension", func(t *testing.T) {
		server := e2btest.Start(t)
		session := mustOpen(t, with(server, map[string]any{"lifetime": 3}))
		err := interrupted(t, session, func() { on(server, "POST", "/timeout", answering(401, "revoked")) })
		failsWith(t, server, err, want, "it could not be extended: E2B refused the API key")
	})
}

func TestPaused(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, time.Minute)
	on(server, "GET", b.id, answering(200, `{"state": "paused"}`))
	failsWith(t, server, b.Fate(t.Context()), "was paused")
}

func TestDroppedStream(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	streams, drop := context.WithCancel(t.Context())
	defer drop()
	on(server, "POST", "/Start", func(_ int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if streams.Err() == nil {
			defer context.AfterFunc(streams, cancel)()
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
	session := mustOpen(t, server.Config())
	failsWith(t, server, interrupted(t, session, drop), "the stream from the E2B sandbox", "was dropped")
	if err := session.Close(); err != nil {
		t.Error(err)
	}
	for _, box := range server.Sandboxes() {
		if box.State != e2btest.Deleted {
			t.Errorf("a sandbox is left: %+v", box)
		}
	}
}

func envelope(flags byte, message string) string {
	return string([]byte{flags, 0, 0, byte(len(message) >> 8), byte(len(message))}) + message
}

func TestBadStreams(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, time.Minute)
	started := envelope(0, `{"event": {"start": {"pid": 5}}}`)
	for stream, want := range map[string]string{
		"":                          "was dropped",
		started[:20]:                "was dropped",
		started + envelope(2, `{}`): "was dropped",
		started + envelope(2, `{"error": {"code": "unavailable", "message": "cut"}}`): "may or may not have finished: E2B answered unavailable: cut",
		envelope(2, `{"error": {"code": "invalid_argument", "message": "no cwd"}}`):   "E2B answered invalid_argument: no cwd",
		"<html>":                "not envd's protocol",
		"\x00\xff\xff\xff\xff":  "not envd's protocol",
		envelope(0, `not JSON`): "not envd's protocol",
	} {
		calls := on(server, "POST", "/Start", answering(200, stream))
		_, _, err := shell(t.Context(), b, "true", nil)
		if failsWith(t, server, err, want); calls.Load() != 1 {
			t.Errorf("%q: started %d times", stream, calls.Load())
		}
	}
}

func TestSilence(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, 3*time.Second)
	// A quiet process that leaves its input waiting is not a silent service.
	if output, _, err := shell(t.Context(), b, "sleep 4; wc -c", strings.NewReader(strings.Repeat("x", 1e6))); err != nil || output != "1000000\n" {
		t.Errorf("got %q, %v", output, err)
	}
	server.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.URL.Path != "/files" {
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	defer server.Intercept(nil)
	b.envd.patience = 300 * time.Millisecond
	_, _, running := shell(t.Context(), b, "true", nil)
	_, getting := b.Get(t.Context(), "/tmp/a")
	for _, err := range []error{running, getting, b.Put(t.Context(), "/tmp/a", strings.NewReader(strings.Repeat("x", 2e6)))} {
		failsWith(t, server, err, "nothing came for 300ms")
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	b := newBox(t, server, time.Minute)
	echo := e2btest.Key + " " + only(t, server, e2btest.Running).Token
	for want, handle := range map[string]func(int32, http.ResponseWriter, *http.Request, http.Handler){
		"[hidden] [hidden]":    answering(403, `{"code": 403, "message": "`+strings.Replace(echo, "e", `\u0065`, 1)+`"}`),
		"<p>[hidden] [hidden]": answering(500, "<p>"+echo),
		"xxx[hidden]":          answering(500, strings.Repeat("x", maxQuotedRunes-15)+echo),
		"redirect (307)":       answering(307, "", "Location", elsewhere.URL+"/"+e2btest.Key),
		"malformed HTTP": func(_ int32, w http.ResponseWriter, r *http.Request, _ http.Handler) {
			_, _ = io.Copy(io.Discard, r.Body)
			connection, _, _ := http.NewResponseController(w).Hijack()
			defer connection.Close()
			fmt.Fprintf(connection, "%s\r\n\r\n", strings.ReplaceAll(echo, " ", "/"))
		},
	} {
		server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) { handle(0, w, r, next) })
		_, _, running := shell(t.Context(), b, "true", nil)
		_, getting := b.Get(t.Context(), "/tmp/a")
		for _, err := range []error{running, getting, b.Put(t.Context(), "/tmp/a", strings.NewReader("")), b.extend(t.Context()), b.delete()} {
			failsWith(t, server, err, want)
		}
	}
	server.Intercept(nil)
}

func TestStrangeAnswersToCreate(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	for answer, want := range map[string]string{
		"<html>" + e2btest.Key:    "is not E2B's: <html>[hidden]",
		`{}`:                      `the sandbox's id is ""`,
		`{"sandboxID": "../a/b"}`: `the sandbox's id is "../a/b"`,
		`{"sandboxID": "a", "domain": "b.test/?"}`: `the sandbox's domain is "b.test/?"`,
	} {
		on(server, "POST", "/v2/sandboxes", answering(201, answer))
		_, err := tryOpen(t, server.Config())
		failsWith(t, server, err, want)
	}
}

func TestFailedDeletionIsReported(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	session := mustOpen(t, server.Config())
	on(server, "DELETE", "", answering(500, ""))
	failsWith(t, server, session.Close(), only(t, server, e2btest.Running).ID+" was not deleted, and expires within 5m0s")
}
