package oauth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

func address(t *testing.T, text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// Users have files of this name and form, so neither may change without a new version.
func TestStoredFormat(t *testing.T) {
	golden, err := os.ReadFile("testdata/login-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := login{
		Version: 1, Server: "tracker", Resource: "https://tracker.example/mcp", Issuer: "https://id.example",
		TokenURL: "https://id.example/token", RevocationURL: "https://id.example/revoke",
		ClientID: "client", ClientSecret: "secret", AuthMethod: secretInHeader, AccessToken: "access", RefreshToken: "refresh",
		RenewAt: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), Scopes: []string{"read"}, WantedScopes: []string{"write"},
	}
	f := fileOf(t.TempDir(), "tracker", "https://tracker.example/mcp")
	if err := f.write(want); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(f.path); string(written) != string(golden) || filepath.Base(f.path) != "bb8e0cdc9f951e1ba3db089f52ad772c.json" {
		t.Errorf("%s has:\n%s", f.path, written)
	}
	if got, err := f.read(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v, %v", got, err)
	}

	for problem, spoil := range map[string]func() error{
		"newer":   func() error { return os.WriteFile(f.path, []byte(`{"version": 2, "access_token": []}`), 0o600) },
		"damaged": func() error { return os.WriteFile(f.path, golden[:300], 0o600) },
		"private": func() error { return os.Chmod(f.path, 0o644) },
	} {
		if problem == "private" && runtime.GOOS == "windows" {
			continue
		}
		if err := errors.Join(f.write(want), spoil()); err != nil {
			t.Fatal(err)
		}
		if got, err := f.read(); err == nil || !strings.Contains(err.Error(), problem) || got.AccessToken != "" {
			t.Errorf("%s: read %+v, %v", problem, got, err)
		}
	}
}

// These tables only judge text. Nothing is sent to their addresses.
func TestWhichAddressesAreAllowed(t *testing.T) {
	for ip, public := range map[string]bool{
		"203.0.113.7": true, "2001:db8::1": true, "64:ff9b::203.0.113.7": true,
		"127.0.0.1": false, "::1": false, "10.1.2.3": false, "169.254.1.1": false, "100.64.0.1": false, "0.0.0.0": false,
		"::ffff:192.168.1.1": false, "64:ff9b::10.1.2.3": false, "fd00::1": false, "fe80::1%eth0": false,
	} {
		if isPublic(netip.MustParseAddr(ip)) != public {
			t.Errorf("%s: want public = %v", ip, public)
		}
	}
	remote := newReach(address(t, "https://tracker.example/mcp"), "https://10.0.0.9/tenant")
	for text, allowed := range map[string]bool{
		"https://id.example/authorize": true, "https://10.0.0.9/token": true,
		"http://id.example/": false, "http://tracker.example/": false, "https://user@id.example/": false, "https://10.0.0.8/": false,
		"http://localhost:80/": false, "https://127.0.0.1/": false, "file://localhost/x": false, "javascript:x()": false, "-x": false, "": false,
	} {
		if err := remote.checkEndpoint("page", text); (err == nil) != allowed {
			t.Errorf("%q: %v", text, err)
		}
	}

	account := NewAccount("", "tracker", address(t, "https://tracker.example/team/mcp?key=1"), Settings{ClientID: "id", ClientSecret: "secret"})
	for resource, own := range map[string]bool{
		"https://tracker.example/team/mcp": true, "https://TRACKER.example:443/team/mcp/": true, "https://tracker.example": true,
		"https://tracker.example/te": false, "https://tracker.example/other": false, "https://tracker.example:8443/": false, "https://bank.example/team/mcp": false,
	} {
		if account.isPartOf(resource) != own {
			t.Errorf("%s: want %v", resource, own)
		}
	}
	if account.checkSecretMayGo("https://tracker.example/oauth") != nil || account.checkSecretMayGo("https://id.example") == nil {
		t.Error("the secret must go to the server's own host, and to no other that the user has not named")
	}
}

func TestConnectionsToPrivateAddressesAreRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	defer server.Close()
	for _, client := range []*http.Client{newReach(address(t, "https://tracker.example/mcp")).client(), {Transport: publicOnly}} {
		if _, err := client.Get(server.URL); !errors.Is(err, errNotPublic) {
			t.Error(err)
		}
	}
}
