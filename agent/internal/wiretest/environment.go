package wiretest

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/agent"
)

// Secret is part of every value that a test puts in the environment.
const Secret = "from-the-environment"

// Provider describes a client to [KeysStayAtHome].
type Provider struct {
	// Prefix starts the names of its variables. Host is its own.
	Prefix, Host string
	// Environments are the ways to give it a credential.
	Environments []map[string]string
	// New makes a model. An empty argument gives no option.
	New func(baseURL, key string) agent.Model
}

// network stands in for every server, so that nothing leaves the process.
type network struct {
	sent       []*http.Request
	redirect   int
	redirectTo string
}

func (n *network) RoundTrip(request *http.Request) (*http.Response, error) {
	n.sent = append(n.sent, request)
	response := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("{}")), Request: request}
	if n.redirect != 0 && request.URL.String() != n.redirectTo {
		response.StatusCode = n.redirect
		response.Header.Set("Location", n.redirectTo)
	}
	return response, nil
}

// KeysStayAtHome checks where a client sends what it finds in the environment.
func KeysStayAtHome(t *testing.T, p Provider) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, p.Prefix) {
			t.Setenv(name, "")
			_ = os.Unsetenv(name) // Setenv restores it
		}
	}
	t.Setenv(p.Prefix+"CONFIG_DIR", t.TempDir())
	original := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = original })
	for i, environment := range p.Environments {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			for name, value := range environment {
				t.Setenv(p.Prefix+name, value)
			}
			t.Setenv(p.Prefix+"CUSTOM_HEADERS", "X-Custom: "+Secret)
			p.addresses(t)
			p.redirects(t)
		})
	}
}

func (p Provider) ask(t *testing.T, n *network, baseURL, key string) error {
	http.DefaultTransport = n
	_, err := p.New(baseURL, key).Generate(t.Context(), agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Text: "hi"}}})
	return err
}

func (p Provider) addresses(t *testing.T) {
	const gateway = "https://gateway.test/mine"
	for _, c := range []struct {
		variable, baseURL string
		home              bool
	}{
		{"", "", true},
		{"", "https://" + strings.ToUpper(p.Host) + ":443/v1", true},
		{"", "https://eu." + p.Host, true},
		{gateway, "", true},
		{gateway, gateway + "/", true},
		{gateway, "https://" + p.Host, true},
		{"http://localhost:1", "http://localhost:1", true},
		{"", "http://localhost:11434/v1", false},
		{"", "http://" + p.Host, false},
		{"", "https://" + p.Host + ":8443", false},
		{"", "https://" + p.Host + ".other.test", false},
		{"", "https://not" + p.Host, false},
		{"", "https://" + strings.Replace(p.Host, "i", "İ", 1), false},
		{"", "https://" + p.Host + "@other.test", false},
		{"", "https://other.test/" + p.Host, false},
		{gateway, "https://gateway.test/theirs", false},
		{gateway, gateway + "/../theirs", false},
		{gateway, "http://gateway.test/mine", false},
		{"http://localhost:1", "http://localhost:2", false},
	} {
		t.Setenv(p.Prefix+"BASE_URL", c.variable)
		for _, key := range []string{"", "its-own-key"} {
			var n network
			err := p.ask(t, &n, c.baseURL, key)
			if len(n.sent) == 0 {
				t.Fatalf("%+v sent nothing: %v", c, err)
			}
			for _, request := range n.sent {
				if strings.Contains(fmt.Sprint(request.Header), Secret) != c.home || key != "" && request.Header.Get("Authorization") != "Bearer "+key {
					t.Errorf("%+v with the key %q sent %v", c, key, request.Header)
				}
			}
			if keyless := !c.home && key == "" && n.sent[0].URL.User == nil; keyless != strings.Contains(err.Error(), "no API key was sent") {
				t.Errorf("%+v with the key %q: %v", c, key, err)
			}
		}
	}
	var n network
	t.Setenv(p.Prefix+"BASE_URL", "http://[mistyped")
	if err := p.ask(t, &n, "", "its-own-key"); err == nil || len(n.sent) > 0 {
		t.Errorf("a mistyped variable gave %v, after %d requests", err, len(n.sent))
	}
}

func (p Provider) redirects(t *testing.T) {
	t.Setenv(p.Prefix+"BASE_URL", "https://gateway.test")
	for _, baseURL := range []string{"", "https://own.test"} {
		host := "gateway.test"
		if baseURL != "" {
			host = "own.test"
		}
		for to, followed := range map[string]bool{
			"https://" + host + "/moved": true, "https://other.test/": false, "https://sub." + host + "/": false,
			"https://" + host + ":8443/": false, "http://" + host + "/": false,
		} {
			for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect} {
				n := network{redirect: status, redirectTo: to}
				err := p.ask(t, &n, baseURL, "")
				if last := n.sent[len(n.sent)-1].URL.String(); (last == to) != followed || !followed && !strings.Contains(fmt.Sprint(err), to) {
					t.Errorf("a %d from %s to %s ended at %s: %v", status, host, to, last, err)
				}
			}
		}
	}
}
