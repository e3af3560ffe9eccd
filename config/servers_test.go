package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func TestLoginsAndTimeouts(t *testing.T) {
	t.Setenv("SECRET", "; exit")
	c := load(t, t.TempDir(), `{"mcpServers": {
		"claude": {"url": "https://a.example", "timeout": 1500, "request_timeout_ms": 9000, "displayName": "A", "discoveryCache": true,
			"headersHelper": "token ${SECRET}", "oauth": {"clientId": "id", "callbackPort": 8080, "scopes": "a b", "authServerMetadataUrl": "https://b.example/m"}},
		"cursor": {"url": "https://a.example", "request_timeout_ms": 900000, "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:SECRET}", "scopes": ["a", "b"]}},
		"robot": {"url": "https://a.example", "timeout": 60, "oauth": {"grant_type": "client_credentials", "issuer": "https://b.example", "xaa": true}}
	}}`)
	scopes := []string{"a", "b"}
	for i, want := range []struct {
		timeout time.Duration
		oauth   config.OAuth
	}{
		{1500 * time.Millisecond, config.OAuth{ClientID: "id", Scopes: scopes, RedirectURL: "http://localhost:8080/callback", MetadataURL: "https://b.example/m"}},
		{5 * time.Minute, config.OAuth{ClientID: "id", ClientSecret: "; exit", Scopes: scopes, RedirectURL: "http://localhost:8787/callback"}},
		{0, config.OAuth{ClientCredentials: true, Issuer: "https://b.example"}},
	} {
		if got := c.Servers[i]; got.Timeout != want.timeout || !reflect.DeepEqual(got.OAuth, want.oauth) {
			t.Errorf("%+v", got)
		}
	}
	if warnings := strings.Join(c.Warnings, "\n"); c.Servers[0].HeadersHelper != "token ${SECRET}" || len(c.Warnings) != 2 ||
		!strings.Contains(warnings, "milliseconds") || !strings.Contains(warnings, "xaa") {
		t.Errorf("%q, %q", c.Servers[0].HeadersHelper, c.Warnings)
	}
}

func TestClientsToolPolicies(t *testing.T) {
	c := load(t, t.TempDir(), `{"mcpServers": {
		"a": {"url": "https://a.example", "toolPermissions": {"send": "ask", "drop": "blocked", "read": "allow"}, "tools": [
			{"name": "edit", "permission_policy": "always_ask"}, {"name": "wipe", "permission_policy": "always_deny"},
			{"name": "pay", "permission_policy": "always_allow", "org_max_permission": "blocked"}, {"name": "list"}]},
		"b": {"command": "x", "tools": ["send"]},
		"c": {"command": "x", "tools": ["*"]}
	}}`)
	gate := &tool.Gate{Rules: c.Rules}
	var none tool.Action
	for name, want := range map[string]tool.Action{
		"a/send": tool.Ask, "a/drop": tool.Deny, "a/read": none, "a/edit": tool.Ask, "a/wipe": tool.Deny, "a/pay": tool.Deny, "a/list": none,
		"b/send": none, "b/drop": tool.Hide, "c/drop": none,
	} {
		source, own, _ := strings.Cut(name, "/")
		if got := gate.Standing(t.Context(), &tool.Tool{Source: source, Name: own}); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func writeConfig(t *testing.T, dir, text string) string {
	path := filepath.Join(dir, "sandboa.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHelperNeedsTrustAndStaysOutOfTheWorkspace(t *testing.T) {
	dir := t.TempDir()
	for _, helper := range []string{"sh out/token.sh", "'${workspaceFolder}/out/my token' | cat"} {
		path := writeConfig(t, dir, `{"mcpServers": {"a": {"url": "https://a.example", "headersHelper": "`+helper+`",
			"oauth": {"clientSecret": "hunter2", "issuer": "https://b.example"}}}}`)
		review, err := config.Inspect(path)
		if err != nil {
			t.Fatal(err)
		}
		if text := strings.Join(review.Permissions[0].Text, "\n"); review.Trusted || !strings.Contains(text, "all your rights") ||
			!strings.Contains(text, helper) || !strings.Contains(text, "b.example") || strings.Contains(text, "hunter2") {
			t.Error(text)
		}
		c, err := config.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		expectError(t, c.CheckWorkspace(sandbox.Config{Workspace: filepath.Join(dir, "out")}), "where a script could write")
	}
}

func TestScriptsCannotReadLogins(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	logins := filepath.Join(state, "sandboa", "logins")
	c := load(t, t.TempDir(), `{"sandboxes": {"embedded": {"read_only_mounts": {"/state": "${XDG_STATE_HOME}"}}}}`)
	expectError(t, c.CheckLogins(), "saved logins")
	if err := c.CheckWorkspace(c.Sandboxes[0].Config); err != nil {
		t.Errorf("with no login: %v", err)
	}
	if err := os.MkdirAll(logins, 0o700); err != nil {
		t.Fatal(err)
	}
	expectError(t, c.CheckWorkspace(c.Sandboxes[0].Config), "saved logins")
	expectError(t, c.CheckWorkspace(sandbox.Config{Workspace: logins}), "overlaps")
}

func TestWorkspaceFolderIsTheClientsProject(t *testing.T) {
	dir, project := t.TempDir(), t.TempDir()
	c, err := config.LoadForProject(writeConfig(t, dir, `{"mcpServers": {"a": {"command": "./serve", "args": ["${workspaceFolder}", "${workspaceFolderBasename}"]}}}`), project)
	if err != nil {
		t.Fatal(err)
	}
	if s := c.Servers[0]; s.Command != filepath.Join(dir, "serve") || s.Args[0] != project || s.Args[1] != filepath.Base(project) {
		t.Errorf("%+v", s)
	}
}
