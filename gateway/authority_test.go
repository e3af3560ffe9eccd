package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// protected is an MCP server with its own authorization server, which honours each refresh token once.
// The command line's tests log in to one that we did not write; this one has the faults and variants.
type protected struct {
	*httptest.Server
	t   *testing.T
	dir string // of the logins

	lock     sync.Mutex
	resource map[string]any // nil for none
	issuer   map[string]any // nil for none
	answer   url.Values     // is added to what the browser brings back
	onToken  func(w http.ResponseWriter) (handled bool)
	open     bool // only calls need a token
	asked    url.Values
	grants   []url.Values
	access   map[string]string // to its scope
	refresh  map[string]string
}

func newProtected(t *testing.T) *protected {
	p := &protected{t: t, dir: t.TempDir(), access: map[string]string{}, refresh: map[string]string{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "protected"}, nil)
	for _, name := range []string{"whoami", "complain", "write", "hang"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if name == "hang" {
				select {
				case <-ctx.Done():
				case <-t.Context().Done():
				}
			}
			text := "hello"
			if call.Extra != nil && call.Extra.Header != nil {
				text += " " + call.Extra.Header.Get("Authorization") + " " + call.Extra.Header.Get("X-Team")
			}
			return &mcp.CallToolResult{IsError: name == "complain", Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
		})
	}
	serve := func(*http.Request) *mcp.Server { return server }
	routes := http.NewServeMux()
	routes.Handle("/mcp", p.guard(mcp.NewStreamableHTTPHandler(serve, &mcp.StreamableHTTPOptions{Stateless: true})))
	older := p.guard(mcp.NewSSEHandler(serve, nil))
	routes.HandleFunc("/sse", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.RawQuery == "" {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		older.ServeHTTP(w, r)
	})
	locked := func(pattern string, handle http.HandlerFunc) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { p.with(func() { handle(w, r) }) })
	}
	locked("/.well-known/oauth-protected-resource", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, p.resource) })
	locked("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, p.issuer) })
	locked("/register", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, map[string]any{"client_id": "registered"}) })
	locked("/authorize", func(w http.ResponseWriter, r *http.Request) {
		p.asked = r.URL.Query()
		back := url.Values{"code": {"the-code"}, "state": p.asked["state"]}
		maps.Copy(back, p.answer)
		http.Redirect(w, r, p.asked.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	})
	locked("/token", p.token)
	p.Server = httptest.NewServer(routes)
	t.Cleanup(p.Close)
	p.resource = map[string]any{"resource": p.URL, "authorization_servers": []string{p.URL}, "scopes_supported": []string{"read"}}
	p.issuer = map[string]any{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		"registration_endpoint": p.URL + "/register", "code_challenge_methods_supported": []string{"S256"},
	}
	return p
}

func (p *protected) with(change func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	change()
}

func sendJSON(w http.ResponseWriter, document map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	if document == nil {
		w.WriteHeader(http.StatusNotFound)
	} else if document["error"] != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(document)
}

func (p *protected) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.lock.Lock()
		scope, known := p.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		open := p.open && r.Header.Get("Mcp-Method") != "tools/call"
		p.lock.Unlock()
		switch {
		case !known && !open:
			w.Header().Set("WWW-Authenticate", `Bearer realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("Mcp-Name") == "write" && !slices.Contains(strings.Fields(scope), "write"):
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (p *protected) token(w http.ResponseWriter, r *http.Request) {
	if p.onToken != nil && p.onToken(w) {
		return
	}
	_ = r.ParseForm()
	form := r.PostForm
	if id, secret, ok := r.BasicAuth(); ok {
		form.Set("basic", id+":"+secret)
	}
	p.grants = append(p.grants, form)
	scope, good := form.Get("scope"), true
	switch form.Get("grant_type") {
	case "authorization_code":
		scope, good = p.asked.Get("scope"), oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) == p.asked.Get("code_challenge")
	case "refresh_token":
		scope, good = p.refresh[form.Get("refresh_token")]
		delete(p.refresh, form.Get("refresh_token"))
	}
	if !good || !strings.HasPrefix(form.Get("resource"), p.URL) {
		sendJSON(w, map[string]any{"error": "invalid_grant"})
		return
	}
	access, refresh := fmt.Sprintf("access/token-%d.", len(p.grants)), fmt.Sprintf("refresh-token-%d.", len(p.grants))
	p.access[access], p.refresh[refresh] = scope, scope
	sendJSON(w, map[string]any{"access_token": access, "refresh_token": refresh, "token_type": "bearer", "expires_in": 3600})
}

func (p *protected) entry() Server { return Server{Name: "tracker", URL: p.URL + "/mcp"} }

// expire ends the access tokens, with no word to their holders.
func (p *protected) expire() { p.with(func() { clear(p.access) }) }

func (p *protected) granted() (grants []url.Values) {
	p.with(func() { grants = slices.Clone(p.grants) })
	return grants
}

// logIn stands in for the browser too.
func (p *protected) logIn(server Server) error {
	return Login(p.t.Context(), server, LoginOptions{Dir: p.dir, Visit: func(address string, _ []string) error {
		if !strings.HasPrefix(address, p.URL+"/") {
			return fmt.Errorf("the browser was given %s", address)
		}
		response, err := http.Get(address)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}})
}

func (p *protected) mustLogIn(server Server) {
	p.t.Helper()
	if err := p.logIn(server); err != nil {
		p.t.Fatal(err)
	}
}

func (p *protected) connect(server Server) (*Client, *record) {
	log := new(record)
	client, err := Connect([]Server{server}, ClientOptions{Logger: log.logger(), CacheDir: p.t.TempDir(), LoginDir: p.dir})
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = client.Close() })
	client.Tools(p.t.Context())
	return client, log
}

// outcome calls a tool, and returns its result or its error.
func outcome(ctx context.Context, client *Client, name string) string {
	for _, t := range client.Tools(ctx) {
		if t.Name == name {
			result, err := t.Handler(ctx, json.RawMessage("{}"))
			if err != nil {
				return "error: " + err.Error()
			}
			return string(result)
		}
	}
	return "no such tool"
}
