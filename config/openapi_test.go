package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
)

func TestAPIs(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KEY", "k")
	c := load(t, dir, `{"openapi": {
		"shop": {"spec": "apis/shop.yaml", "baseUrl": "https://shop.example", "headers": {"X-Key": "${KEY}"}, "timeout": 5, "max_response_bytes": "1MB"},
		"unset": {"spec": "https://a.example/api.json", "query": {"key": "${NO_SUCH_VARIABLE}"}},
		"blank": {"spec": "apis/shop.yaml", "base_url": "${NO_SUCH_VARIABLE:-}"},
		"off": {"spec": "old/api.yaml", "enabled": false}}}`)
	if len(c.APIs) != 3 {
		t.Fatalf("%+v", c.APIs)
	}
	if shop := c.APIs[0]; shop.Err != nil || shop.Spec != filepath.Join(dir, "apis", "shop.yaml") || shop.Headers["X-Key"] != "k" ||
		shop.Timeout != 5*time.Second || shop.MaxResponseBytes != 1e6 {
		t.Errorf("%+v", shop)
	}
	expectError(t, c.APIs[1].Err, "NO_SUCH_VARIABLE")
	expectError(t, c.APIs[2].Err, "empty")
	expectError(t, c.CheckWorkspace(sandbox.Config{Workspace: filepath.Join(dir, "apis")}), "shop.yaml")
	expectError(t, c.CheckWorkspace(sandbox.Config{Workspace: filepath.Join(dir, "old")}), "api.yaml")

	for text, want := range map[string]string{
		`{"openapi": {"a": {}}}`:                                                   `needs "spec"`,
		`{"openapi": {"a": {"spec": "a", "base_url": "a.example"}}}`:               "http://",
		`{"openapi": {"a": {"spec": "a"}}, "mcpServers": {"a": {"command": "a"}}}`: "rename one",
	} {
		_, err := config.Load(write(t, dir, text))
		expectError(t, err, want)
	}
}

func TestTrustCoversWhereAnAPIIs(t *testing.T) {
	enterFolder(t, `{"openapi": {"shop": {"spec": "shop.yaml", "headers": {"X": "hush"}, "query": {"q": "hush"}}}}`)
	describe := func(host, operation string) {
		must(t, os.WriteFile("shop.yaml", fmt.Appendf(nil, "openapi: 3.1.0\npaths: {/a: {get: {%s}}}\n"+
			"servers: [{url: 'https://{h}', variables: {h: {default: %s}}}]", operation, host), 0o600))
	}
	expectUsable(t, false, "at first")
	trust(t)
	describe("shop.example", "")
	expectUsable(t, false, "once the document exists")
	if shown := fmt.Sprint(trust(t).Permissions[0].Text); !strings.Contains(shown, "https://shop.example") || strings.Contains(shown, "hush") {
		t.Error(shown)
	}
	describe("shop.example", "summary: New")
	expectUsable(t, true, "with a new summary")
	describe("other.example", "")
	expectUsable(t, false, "with another server")
	describe("shop.example", "servers: [{url: 'https://other.example'}]")
	expectUsable(t, false, "with a server for one operation")

	write(t, ".", `{"openapi": {"shop": {"spec": "shop.yaml", "base_url": "https://shop.example"}}}`)
	trust(t)
	describe("other.example", "")
	expectUsable(t, true, "when base_url decides")
}
