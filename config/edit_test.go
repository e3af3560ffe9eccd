package config_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboa/sandboa/config"
)

func change(keys string, value any) config.Change {
	return config.Change{Keys: strings.Fields(keys), Value: value}
}

func TestSet(t *testing.T) {
	wide := func(text string) string { return utf16(text, unicode.LittleEndian, unicode.UseBOM) }
	timeout := change("sandboxes embedded timeout", 5)
	for _, c := range []struct {
		before string
		change config.Change
		after  string
	}{
		{"// mine\n{}", change("repl enabled", true), "// mine\n{\n  \"repl\": {\n    \"enabled\": true\n  }\n}\n"},
		{`{"repl": {"maxOutputChars": /* a */ 1 /* b */}}`, change("repl max_output_chars", 22), `{"repl": {"maxOutputChars": /* a */ 22 /* b */}}` + "\n"},
		{"{\r\n\t\"repl\": {\r\n\t\t\"enabled\": true // why\r\n\t}\r\n}\r\n", change("repl sandbox", nil), "{\r\n\t\"repl\": {\r\n\t\t\"enabled\": true, // why\r\n\t\t\"sandbox\": null\r\n\t}\r\n}\r\n"},
		{`{"sandboxes": { "monty": { "enabled": true, } }}` + "\n", timeout, `{"sandboxes": { "monty": { "enabled": true, "timeout": 5, } }}` + "\n"},
		{`{"sandboxes": { "embedded": false }}` + "\n", timeout, `{"sandboxes": { "embedded": { "enabled": false, "timeout": 5 } }}` + "\n"},
		{"{\n  \"repl\": null\n}\n", change("repl enabled", false), "{\n  \"repl\": {\n    \"enabled\": false\n  }\n}\n"},
		{wide("{\"model\": {\"name\": \"a\"}} // é\n"), change("model name", `"ü"`), wide("{\"model\": {\"name\": \"\\\"ü\\\"\"}} // é\n")},
		{"\uFEFF{\"repl\": {\"enabled\": 3}}\n", change("repl enabled", true), "\uFEFF{\"repl\": {\"enabled\": true}}\n"},
		{
			`{"agent_configuration": {"monty_repl_sandbox_configuration": { "enabled": true }}}` + "\n", timeout,
			`{"agent_configuration": {"monty_repl_sandbox_configuration": { "enabled": true, "timeout": 5 }}}` + "\n",
		},
		{
			"{}\n", change("sandboxes custom note", "x"),
			"{\n  \"sandboxes\": {\n    \"embedded\": {\n      \"enabled\": true\n    },\n    \"custom\": {\n      \"note\": \"x\"\n    }\n  }\n}\n",
		},
	} {
		path := write(t, t.TempDir(), c.before)
		err := config.Set(path, c.change)
		if got, _ := os.ReadFile(path); err != nil || string(got) != c.after {
			t.Errorf("%q\n got %q, %v\nwant %q", c.before, got, err, c.after)
		}
	}
}

func TestSetChangesAllOrNothing(t *testing.T) {
	const before = `{"repl": {}, "tools": {"a": 1, "a": 2}}`
	for want, c := range map[string]struct {
		before string
		change config.Change
	}{
		"Did you mean":    {"{}", change("repl enabld", true)},
		"such as 64MB":    {"{}", change("sandboxes embedded max_memory_bytes", "lots")},
		"unknown sandbox": {"{}", change("repl sandbox", "moon")},
		"contains":        {"{}", change("sandboxes embedded workspace_directory", ".")},
		"an object":       {"{}", change("repl enabled deeper", 1)},
		"twice":           {before, change("tools b c", 1)},
	} {
		dir := t.TempDir()
		path := write(t, dir, c.before)
		expectError(t, config.Set(path, change("repl enabled", true), c.change), want, "nothing was changed")
		entries, _ := os.ReadDir(dir)
		if got, _ := os.ReadFile(path); string(got) != c.before || len(entries) != 1 {
			t.Errorf("%s: %s, %v", want, got, entries)
		}
	}
}

func TestSetKeepsLinksAndPermissions(t *testing.T) {
	target, link := write(t, t.TempDir(), "{}"), filepath.Join(t.TempDir(), "link.json")
	if err := os.Symlink(target, link); err != nil || runtime.GOOS == "windows" {
		t.Skip("no links or modes here:", err)
	}
	if err := config.Set(link, change("repl enabled", false)); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(target)
	if info, _ := os.Stat(target); err != nil || c.REPL.Enabled || info.Mode().Perm() != 0o600 {
		t.Error(c, err, info.Mode())
	}
}
