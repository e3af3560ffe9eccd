package config_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboa/sandboa/tool"
)

func TestStandings(t *testing.T) {
	c := load(t, t.TempDir(), `
		"mcpServers": {
			"files": {"command": "a", "disabledTools": ["wipe", "re_set", "typo"], "autoApprove": ["edit-file", "wipe", "move", "c*", "gone"]},
			"db": {"command": "a", "alwaysAllow": ["*"]},
			"git": {"command": "a", "autoApprove": false}
		},
		"rules": [
			{"tools": ["git/push", "git/gc", "nothing"], "action": "allow"},
			{"tools": ["mcp__files__move", "git/gc"], "action": "ask"},
			{"tools": ["mcp__web", "mcp__nowhere"], "action": "deny"}
		]`)
	var tools []*tool.Tool
	for name, want := range map[string]tool.Action{
		"files/wipe": tool.Hide, "files/re-set": tool.Hide, "git/wipe": tool.Ask,
		"files/edit-file": tool.Allow, "files/edit_file": tool.Ask, "git/edit-file": tool.Ask, "files/cut": tool.Ask,
		"files/move": tool.Ask, "db/drop": tool.Allow, "git/push": tool.Allow, "git/gc": tool.Ask, "web/get": tool.Deny,
	} {
		source, name, _ := strings.Cut(name, "/")
		destructive := tool.New(name, "", func(context.Context, struct{}) (int, error) { return 0, nil })
		destructive.Source, destructive.Default = source, tool.Verdict{Action: tool.Ask}
		tools = append(tools, destructive)
		if got := (&tool.Gate{Rules: c.Rules}).Standing(t.Context(), destructive); got != want {
			t.Errorf("%s/%s: got %v, want %v", source, name, got, want)
		}
	}
	_, warnings, err := c.Tools.Apply(tools)
	slices.Sort(warnings)
	want := []string{`mcpServers.files.disabledTools: "typo" matches no tool`, `rules: "mcp__nowhere" matches no tool`}
	if err != nil || !slices.Equal(warnings, want) || len(c.Warnings) > 0 {
		t.Errorf("%q, %q, %v", warnings, c.Warnings, err)
	}
}

func TestAServerThatAsksToBeConfinedIsRefused(t *testing.T) {
	for keys, refused := range map[string]bool{
		`"sandboxEnabled": true`:                              true,
		`"sandbox_enabled": "true"`:                           true,
		`"sandbox": {"network": {}}`:                          true,
		`"sandbox": true`:                                     true,
		`"sandboxEnabled": false`:                             false,
		`"sandboxEnabled": false, "sandbox": {"network": {}}`: false,
		`"sandbox": false`:                                    false,
	} {
		c := load(t, t.TempDir(), `"sandbox": {"filesystem": {"denyRead": ["${userHome}"]}}, "servers": {"a": {"command": "a", `+keys+`}, "b": {"command": "b"}}`)
		if refused {
			expectError(t, c.Servers[0].Err, "servers.a: it asks to be confined")
		} else if c.Servers[0].Err != nil {
			t.Errorf("%s: %v", keys, c.Servers[0].Err)
		}
		if c.Servers[1].Err != nil {
			t.Errorf("%s: the other server: %v", keys, c.Servers[1].Err)
		}
	}
}

func TestEnvFile(t *testing.T) {
	const plain = "# A=no\nA=é # note\n\nexport B = 'x \"y\" #'\nC=\"one\ntwo\" # it's long\nD=\"a\\\"b\"\nE=\nF=a=b#c\nG=\"C:\\dir\\\""
	want := map[string]string{"A": "é", "B": `x "y" #`, "C": "one\ntwo", "D": `a"b`, "E": "", "F": "a=b#c", "G": `C:\dir\`}
	for text, problem := range map[string]string{
		plain: "",
		"\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"):    "",
		strings.ReplaceAll(plain, "\n", "\r"):                 "",
		utf16(plain, unicode.LittleEndian, unicode.UseBOM):    "",
		utf16(plain, unicode.LittleEndian, unicode.IgnoreBOM): "byte order mark",
		"A=1\nB=\"open\nC=3\n":                                "line 2: a quoted value",
		"A=1\nB=\"open\nC=\"3\"\n":                            "line 2: a quoted value",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		server := load(t, dir, `"mcpServers": {"a": {"command": "a", "envFile": ".env"}}`).Servers[0]
		if problem != "" {
			expectError(t, server.Err, problem)
		} else if server.Err != nil || !maps.Equal(server.Env, want) {
			t.Errorf("%q: %q, %v", text, server.Env, server.Err)
		}
	}
}
