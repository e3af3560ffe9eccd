package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

const remedy = "run `sandboa login tracker`"

func TestLoginReachesARunningClient(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/mcp", "/sse"} {
		p, ctx := newProtected(t), t.Context()
		server := Server{Name: "tracker", URL: p.URL + path}
		client, log := p.connect(server)
		for _, told := range []string{log.String(), fmt.Sprint(client.unavailable()), fmt.Sprint(client.MissingLogins(ctx))} {
			expect(t, told, "needs a login", remedy)
		}
		p.mustLogIn(server)
		expect(t, outcome(ctx, client, "whoami"), "hello", "!token-1")
		expect(t, outcome(ctx, client, "complain"), "error: hello", "!token-1")
		p.expire()
		expect(t, outcome(ctx, client, "whoami"), "hello", "!token-2")
		expect(t, fmt.Sprint(client.MissingLogins(ctx)), "[]")

		if existed, err := Logout(ctx, server, p.dir); !existed || err != nil {
			t.Fatal(existed, err)
		}
		expect(t, outcome(ctx, client, "whoami"), remedy, "!may have had")
		expect(t, log.String(), "!token-")
	}
}

func TestTokensStayWithTheirServer(t *testing.T) {
	t.Parallel()
	p := newProtected(t)
	p.mustLogIn(p.entry())
	var sent record
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintln(&sent, "request", r.Header)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	p.connect(Server{Name: "tracker", URL: other.URL + "/mcp"})
	_, log := p.connect(Server{Name: "second", URL: p.entry().URL})
	expect(t, log.String(), "sandboa login second")

	// Neither a redirect nor new metadata moves a secret.
	client, _ := p.connect(p.entry())
	p.with(func() {
		p.issuer["token_endpoint"] = other.URL
		p.onToken = func(w http.ResponseWriter) bool {
			w.Header().Set("Location", other.URL+"/token")
			w.WriteHeader(http.StatusTemporaryRedirect)
			return true
		}
	})
	p.expire()
	expect(t, outcome(t.Context(), client, "whoami"), "HTTP 307")
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, other.URL, nil)
	if response, err := client.upstreams[0].credentials.RoundTrip(request); err == nil {
		_ = response.Body.Close()
	}
	expect(t, sent.String(), "request", "!Authorization", "!urlencoded")
}

func TestRefreshKeepsTheLogin(t *testing.T) {
	t.Parallel()
	p, ctx := newProtected(t), t.Context()
	p.mustLogIn(p.entry())
	var clients []*Client
	for range 4 {
		client, _ := p.connect(p.entry())
		clients = append(clients, client)
	}
	p.expire()
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() { expect(t, outcome(ctx, clients[i%4], "whoami"), "hello") })
	}
	calls.Wait()
	if grants := p.granted(); len(grants) != 2 {
		t.Errorf("want one refresh: %v", grants)
	}

	// The authorization server is down for a while.
	p.expire()
	p.with(func() {
		p.onToken = func(w http.ResponseWriter) bool {
			http.Error(w, "refresh-token-2.", http.StatusServiceUnavailable)
			return true
		}
	})
	expect(t, outcome(ctx, clients[0], "whoami"), "just now", "HTTP 503", "!sandboa login", "!token-2")

	// The caller leaves while its refresh is under way.
	leaving, leave := context.WithCancel(ctx)
	left := make(chan struct{})
	p.with(func() { p.onToken = func(http.ResponseWriter) bool { leave(); <-left; return false } })
	expect(t, outcome(leaving, clients[0], "whoami"), "canceled")
	close(left)
	_ = clients[0].Close()
	expect(t, outcome(ctx, clients[1], "whoami"), "hello")

	p.with(func() { clear(p.access); clear(p.refresh) })
	expect(t, outcome(ctx, clients[1], "whoami"), "expired or was revoked", remedy)
}

func TestWiderScope(t *testing.T) {
	t.Parallel()
	p, ctx := newProtected(t), t.Context()
	p.open = true
	client, _ := p.connect(p.entry())
	expect(t, outcome(ctx, client, "whoami"), remedy)
	p.mustLogIn(p.entry())
	expect(t, outcome(ctx, client, "write"), `the scope "write"`, remedy)
	expect(t, outcome(ctx, client, "whoami"), "hello")
	p.mustLogIn(p.entry())
	expect(t, outcome(ctx, client, "write"), "hello")
	p.with(func() { expect(t, p.asked.Get("scope"), "read write") })

	pinned := p.entry()
	pinned.OAuth.Scopes = []string{"read"}
	p.mustLogIn(pinned)
	client, _ = p.connect(pinned)
	expect(t, outcome(ctx, client, "write"), "oauth.scopes")
}

func TestKindsOfClient(t *testing.T) {
	t.Parallel()
	const document = "https://app.example/client.json" // only the authorization server would fetch it, and ours does not
	for want, c := range map[string]struct {
		settings OAuth
		change   func(p *protected)
	}{
		"client_id:[registered]":      {OAuth{ClientMetadataURL: document}, func(*protected) {}},
		"client_id:[" + document:      {OAuth{ClientMetadataURL: document}, func(p *protected) { p.issuer["client_id_metadata_document_supported"] = true }},
		"basic:[mine:its-secret]":     {OAuth{ClientID: "mine", ClientSecret: "its-secret"}, func(*protected) {}},
		"client_secret:[its-secret]":  {OAuth{ClientID: "mine", ClientSecret: "its-secret"}, func(p *protected) { p.issuer["token_endpoint_auth_methods_supported"] = []string{"client_secret_post"} }},
		"/mcp]":                       {OAuth{}, func(p *protected) { p.resource, p.issuer = nil, nil }}, // the revision 2025-03-26
		"grant_type:[refresh_token] ": {OAuth{}, func(p *protected) { p.answer = url.Values{"iss": {p.URL}} }},
	} {
		p := newProtected(t)
		c.change(p)
		server := p.entry()
		server.OAuth = c.settings
		p.mustLogIn(server)
		p.expire()
		client, _ := p.connect(server)
		expect(t, outcome(t.Context(), client, "whoami"), "hello")
		expect(t, fmt.Sprint(p.granted()[1]), want)
		files, _ := filepath.Glob(filepath.Join(p.dir, "*.json"))
		expect(t, contents(files[0]), "!its-secret")
	}
}

func TestSecretDoesNotJoinAnEarlierLogin(t *testing.T) {
	t.Parallel()
	p := newProtected(t)
	server := p.entry()
	server.OAuth.ClientID = "mine"
	p.mustLogIn(server)
	p.expire()
	server.OAuth.ClientSecret = "its-secret"
	p.connect(server)
	expect(t, fmt.Sprint(p.granted()), "refresh_token", "!its-secret")
}

func TestIssuerWithAPath(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"/.well-known/oauth-authorization-server/tenant", "/.well-known/openid-configuration/tenant", "/tenant/.well-known/openid-configuration"} {
		p := newProtected(t)
		issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == place {
				p.with(func() { sendJSON(w, p.issuer) })
			} else {
				_, _ = fmt.Fprint(w, "<html>The front page</html>")
			}
		}))
		p.with(func() {
			p.issuer["issuer"], p.resource["authorization_servers"] = issuer.URL+"/tenant", []string{issuer.URL + "/tenant"}
		})
		p.mustLogIn(p.entry())
		issuer.Close()
	}
}

func TestClientCredentials(t *testing.T) {
	t.Parallel()
	p, ctx := newProtected(t), t.Context()
	server := p.entry()
	server.OAuth = OAuth{ClientID: "robot", ClientSecret: "its-secret", ClientCredentials: true}
	delete(p.issuer, "code_challenge_methods_supported") // it is for logins in a browser
	client, _ := p.connect(server)
	expect(t, outcome(ctx, client, "whoami"), "hello Bearer [redacted]")
	p.expire()
	expect(t, outcome(ctx, client, "write"), "hello")
	expect(t, fmt.Sprint(p.granted()[2]), "basic:[robot:its-secret] grant_type:[client_credentials] resource:["+p.URL+"] scope:[read write]")
	if files, _ := os.ReadDir(p.dir); len(files) > 0 {
		t.Errorf("saved %v", files)
	}
	p.expire()
	p.with(func() {
		p.onToken = func(w http.ResponseWriter) bool {
			sendJSON(w, map[string]any{"error": "invalid_client", "error_description": "not its-secret"})
			return true
		}
	})
	expect(t, outcome(ctx, client, "whoami"), "invalid_client", "!its-secret", "!sandboa login")
}

func TestLoginsThatAreRefused(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(p *protected, s *Server){
		"describes another server": func(p *protected, _ *Server) { p.resource["resource"] = p.URL + "/other" },
		"login page":               func(p *protected, _ *Server) { p.issuer["authorization_endpoint"] = "file://localhost/program" },
		"describes another one":    func(p *protected, _ *Server) { p.issuer["issuer"] = p.URL + "/other" },
		"PKCE":                     func(p *protected, _ *Server) { p.issuer["code_challenge_methods_supported"] = []string{"plain"} },
		"oauth.clientId":           func(p *protected, _ *Server) { delete(p.issuer, "registration_endpoint") },
		"does not come from":       func(p *protected, _ *Server) { p.answer = url.Values{"iss": {p.URL + "/"}, "error": {"planted"}} },
		"so it was not used":       func(p *protected, _ *Server) { p.issuer["authorization_response_iss_parameter_supported"] = true },
		"access_denied":            func(p *protected, _ *Server) { p.answer = url.Values{"error": {"access_denied"}} },
		"neither asks":             func(p *protected, _ *Server) { p.open, p.resource, p.issuer = true, nil, nil },
		"Authorization header":     func(_ *protected, s *Server) { s.Headers = map[string]string{"authorization": "Bearer old"} },
		"on this computer":         func(_ *protected, s *Server) { s.OAuth.RedirectURL = "cursor://callback" },
		"need a client id":         func(_ *protected, s *Server) { s.OAuth.ClientCredentials = true },
		"only a server with a URL": func(_ *protected, s *Server) { s.URL, s.Command = "", "x" },
	} {
		p := newProtected(t)
		server := p.entry()
		change(p, &server)
		expect(t, fmt.Sprint(p.logIn(server)), want, "!planted")
		if files, _ := os.ReadDir(p.dir); len(files) > 0 || len(p.granted()) > 0 {
			t.Errorf("%s: saved %v, and asked for %v", want, files, p.granted())
		}
	}
}

func TestBrowserOnAnotherComputer(t *testing.T) {
	t.Parallel()
	p, pasted := newProtected(t), make(chan string, 2)
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	err := Login(t.Context(), p.entry(), LoginOptions{Dir: p.dir, Pasted: pasted, Visit: func(address string, _ []string) error {
		page, err := browser.Get(address)
		if err != nil {
			return err
		}
		defer page.Body.Close()
		pasted <- ""
		pasted <- page.Header.Get("Location") + "\r"
		stray, err := browser.Get(strings.Replace(page.Header.Get("Location"), "state=", "state=x", 1))
		if err != nil {
			return err
		}
		expect(t, stray.Status, "400")
		return stray.Body.Close()
	}})
	if err != nil {
		t.Fatal(err)
	}
}

func TestHeadersHelper(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for sh")
	}
	t.Parallel()
	p, ctx := newProtected(t), t.Context()
	p.access["helped-1"] = ""
	server := p.entry()
	server.Dir, server.Headers = t.TempDir(), map[string]string{"authorization": "Bearer stale"}
	server.HeadersHelper = `echo >> runs; printf '{"Authorization": "Bearer helped-%d", "X-Team": "%s"}' $(wc -l < runs) "$CLAUDE_CODE_MCP_SERVER_NAME"`
	client, _ := p.connect(server)
	expect(t, outcome(ctx, client, "whoami"), "hello Bearer [redacted] tracker")
	p.with(func() { p.access = map[string]string{"helped-2": ""} })
	expect(t, outcome(ctx, client, "whoami"), "hello")
	p.expire()
	expect(t, outcome(ctx, client, "whoami"), "HTTP 401", "!sandboa login")

	for command, want := range map[string]string{
		"echo hunter2 >&2; exit 3":           "exit status 3",
		"echo hunter2":                       "one JSON object",
		`printf %s '{"A": "hunter2\nB: c"}'`: "line end",
		"yes hunter2":                        "more than 64 KB",
	} {
		server.HeadersHelper = command
		_, log := p.connect(server)
		expect(t, log.String(), "its headersHelper", want, "!hunter2")
	}
}

func TestTimeoutCanBeCaught(t *testing.T) {
	t.Parallel()
	p := newProtected(t)
	server := p.entry()
	server.Timeout = 50 * time.Millisecond
	p.mustLogIn(server)
	client, log := p.connect(server)
	expect(t, scripts(t, client).Run(t.Context(), "try: await hang()\nexcept ToolError as e: print('caught', e)"), "caught", "timeout of 50ms")
	expect(t, log.String(), "!was lost")
}
