package config_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
	"github.com/sandboa/sandboa/tool"
)

func init() {
	sandbox.Register("custom", func(context.Context, sandbox.Config) (sandbox.Session, error) { return nil, os.ErrInvalid })
}

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_STATE_HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		if err := os.Setenv(name, home); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func write(t *testing.T, dir, text string) string {
	t.Helper()
	path := filepath.Join(dir, "sandboa.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, dir, text string) *config.Config {
	t.Helper()
	c, err := config.Load(write(t, dir, text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expectError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func TestSpellingsOfOneFile(t *testing.T) {
	sample, err := os.ReadFile("testdata/sandboa.json")
	if err != nil {
		t.Fatal(err)
	}
	dir, plain := t.TempDir(), string(sample)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	t.Setenv("MEMORY", "64MB")
	for name, text := range map[string]string{
		"plain":           plain,
		"comments":        "/* a\n b */" + replaced("\n", " // \"x\": {\n") + "// end",
		"trailing commas": replaced(" }", ", }", " ]", ", ]"),
		"BOM and CRLF":    "\uFEFF" + replaced("\n", "\r\n"),
		"UTF-16LE":        utf16(plain, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(plain, unicode.BigEndian, unicode.UseBOM),
		"CR":              "// a\r" + replaced("\n", "\r"),
		"camelCase":       replaced("max_output_chars", "maxOutputChars", "read_only_mounts", "readOnlyMounts", "base_url", "baseURL", "mcpServers", "mcp_servers"),
		"units":           replaced("64000000", `"64MB"`, "1.5", `"1500ms"`, "8000", "8e3"),
		"variables":       replaced("64000000", `"${MEMORY}"`, "small", "${SANDBOA_UNSET:-small}"),
		"monty":           replaced("embedded", "monty"),
		"no braces":       plain[1:strings.LastIndex(plain, "}")],
	} {
		c := load(t, dir, text)
		want := []config.Sandbox{
			{Enabled: true, Config: sandbox.Config{
				Type: "embedded", Workspace: filepath.Join(dir, "büro"), Mounts: []sandbox.Mount{{Path: "/docs", Dir: filepath.Join(dir, "docs")}},
				Limits: sandbox.Limits{MaxDuration: 1500 * time.Millisecond, MaxMemory: 64e6},
			}},
			{Enabled: true, Config: sandbox.Config{
				Type: "docker", Workspace: filepath.Join(dir, ".workspace"), WorkspaceOnDemand: true, Limits: sandbox.Limits{Timeout: 30 * time.Second},
				Settings: []byte(`{"image":"python:3.12-slim","persist_files":true}`),
			}},
		}
		if !reflect.DeepEqual(c.Sandboxes, want) || c.REPL != (config.REPL{Enabled: true, ExposeTools: true, MaxOutputChars: 8000}) ||
			c.Model != (config.Model{Provider: "openai", Name: "small", BaseURL: "http://localhost:11434/v1"}) || len(c.Servers) != 1 || len(c.Rules) != 2 {
			t.Errorf("%s: %+v", name, c)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, wants := range map[string][]string{
		"{\r\n\"repl\": {\r\n\"max_output_chrs\": 1}}": {"sandboa.json: line 3: repl: unknown key \"max_output_chrs\". Did you mean \"max_output_chars\"? Valid keys: enabled, sandbox,"},
		`{"sandbox": {}}`: {`Did you mean "sandboxes"?`},
		`{"sandboxes": {"monty": {"workspace": "w"}}}`:                         {`Did you mean "workspace_directory"?`},
		`{"mcpServers": {"a": {"comand": "x"}}}`:                               {`mcpServers.a: unknown key "comand". Did you mean "command"?`},
		`{"repl": {"expose_tools": true, "exposeTools": false}}`:               {"same key"},
		`{"repl": {}, "repl_provider_configuration": {}}`:                      {"same thing as repl"},
		`{"sandboxes": {"monty": {}, "embedded": {}}}`:                         {"same thing"},
		`{"repl": {"enabled": "maybe"}}`:                                       {"repl.enabled", "true or false"},
		`{"repl": {"max_output_chars": 0}}`:                                    {"whole number"},
		`{"sandboxes": {"embedded": {"max_memory_bytes": "1,5GB"}}}`:           {"such as 64MB"},
		`{"sandboxes": {"embedded": {"timeout": -1}}}`:                         {"positive"},
		`{"sandboxes": {"embedded": {"read_only_mounts": {"docs": "/d"}}}}`:    {"starts with /"},
		`{"sandboxes": []}`:                                                    {"expected an object, in { }, not a list"},
		`{"rules": [{"tools": "a", "action": "hid"}]}`:                         {`rules[0].action`, `Did you mean "hide"?`},
		`{"rules": [{"tools": "a"}]}`:                                          {`needs "tools" and "action"`},
		`{"rules": [{"tools": "{a,b}_*", "action": "deny"}]}`:                  {"only * and ?"},
		`{"rules": [{"tools": "${SANDBOA_UNSET}", "action": "deny"}]}`:         {"SANDBOA_UNSET is not set"},
		`{"tools": {"sandbox_only_tools": ["a"], "direct_only_tools": ["a"]}}`: {`"a" is in both`},
		`{"tools": {"sandbox_only_sources": "a", "direct_only_sources": "a"}}`: {`source "a" is in both`},
		`{"model": {"base_url": "localhost:11434"}}`:                           {"http://"},
		`{"mcpServers": {"a": {"args": []}}}`:                                  {`either "command" or "url"`},
		"{\n\"a\": 1\n\"b\": 2}":                                               {"line 3", "comma"},
		`{"model": {"name": "C:\dir"}}`:                                        {"backslash"},
		`{'repl': {}}`:                                                         {"double quotes"},
		"{\n\"caf\xe9\": 1}":                                                   {"line 2", "save the file as UTF-8"},
		utf16("{}", unicode.LittleEndian, unicode.IgnoreBOM):                   {"line 1", "byte order mark"},
		"":                 {"sandboa.json is empty", "{}"},
		" \r\n\t":          {"is empty"},
		"\uFEFF":           {"is empty"},
		"\xFF\xFE":         {"is empty"},
		"// a\n/* b */":    {"is empty"},
		"\x00\x00\x00\x00": {"is empty"},
		"\"agent_configuration\": {\n\"monty_repl_sandbox_configuration\": {\n\"timeout\": []}}": {"line 3: agent_configuration.monty_repl_sandbox_configuration.timeout: expected"},
		"\n\"repl_provider_configuration\": {\"enable\": true}":                                  {`line 2: repl_provider_configuration: unknown key "enable"`},
		`{"sandboxes": {"monty": {}}, "monty_repl_sandbox_configuration": {}}`:                   {"same thing as sandboxes.monty"},
		`{"servers": {"a": {"command": "a"}}, "mcpServers": {"a": {"command": "b"}}}`:            {"mcpServers.a: it is given twice"},
		`{"mcpServers": {"a": {"command": "a", "disabledTools": {"b": true}}}}`:                  {"mcpServers.a.disabledTools: expected a string"},
		`{"mcpServers": {"a\u001b": {}}}`:                                                        {`mcpServers.a\x1b: a server needs`},
		strings.Repeat("[", 900_000):                                                             {"sandboa.json"},
	} {
		_, err := config.Load(write(t, t.TempDir(), text))
		expectError(t, err, wants...)
	}
	_, err := config.Load(filepath.Join(t.TempDir(), "absent.json"))
	expectError(t, err, "absent.json")
}

func TestSelect(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "embedded",
		`"sandboxes": {"embedded": {"enabled": false}, "custom": {}}`:            "custom",
		`"sandboxes": {"custom": {}, "embedded": {}}, "repl": {"sandbox": null}`: "custom",
		`"sandboxes": {"custom": {}}, "repl": {"sandbox": "monty"}`:              "embedded",
		`"sandboxes": {}`: "no sandbox is enabled; set \"enabled\": true under sandboxes.embedded",
		`"sandboxes": {"custom": false}, "repl": {"sandbox": "custom"}`:                                               "the sandbox \"custom\" is disabled; set",
		`"repl": {"sandbox": "embeddd"}`:                                                                              `unknown sandbox "embeddd" (available: custom, embedded, subprocess). Did you mean "embedded"? Choose`,
		`"sandboxes": {"custom": {"key": "${SANDBOA_UNSET}"}}`:                                                        "SANDBOA_UNSET is not set",
		`"sandboxes": {"monty": {}, "custom": {"key": "${SANDBOA_UNSET}"}}, "model": {"api_key": "${SANDBOA_UNSET}"}`: "embedded",
	} {
		selected, err := load(t, t.TempDir(), text).Select("")
		if strings.Contains(want, " ") {
			expectError(t, err, want)
		} else if err != nil || selected.Type != want {
			t.Errorf("%s: %s, %v", text, selected.Type, err)
		}
	}
}

func TestEveryKeyOfAMachineIsKnown(t *testing.T) {
	_, err := sandbox.Open(t.Context(), sandbox.Config{Type: "subprocess", Settings: []byte(`{"?": 1}`)})
	_, keys, listed := strings.Cut(fmt.Sprint(err), "Valid fields: ")
	if !listed {
		t.Fatal(err)
	}
	load(t, t.TempDir(), `"sandboxes": {"subprocess": {"`+strings.ReplaceAll(keys, ", ", `": null, "`)+`": null}}`)
	_, err = config.Load(write(t, t.TempDir(), `"sandboxes": {"subprocess": {"persistFile": true}}`))
	expectError(t, err, `line 1: sandboxes.subprocess: unknown key "persistFile". Did you mean "persist_files"?`)
}

func TestEveryLimitMeansTheSameInBothReaders(t *testing.T) {
	const entry = `{"timeout": 1, "max_duration_seconds": "2s", "maxMemoryBytes": "3MB", "max_disk_bytes": "none", "max_files": 5,
		"max_open_files": 6, "max_tool_calls": "none", "max_parallel_calls": 8, "max_result_bytes": "9KB", "max_source_bytes": 10}`
	want := sandbox.Limits{
		Timeout: time.Second, MaxDuration: 2 * time.Second, MaxMemory: 3e6, MaxDisk: -1, MaxFiles: 5,
		MaxOpenFiles: 6, MaxCalls: -1, MaxParallelCalls: 8, MaxResultBytes: 9e3, MaxSourceBytes: 10,
	}
	parsed, err := sandbox.ParseConfig([]byte(entry))
	if loaded := load(t, t.TempDir(), `"sandboxes": {"subprocess": `+entry+`}`).Sandboxes[0]; err != nil || parsed.Limits != want || loaded.Limits != want {
		t.Errorf("%+v, %+v, %v", parsed.Limits, loaded.Limits, err)
	}
}

func TestAgentConfiguration(t *testing.T) {
	dir := t.TempDir()
	c := load(t, dir, `{"agent_configuration": {
		"repl_provider_configuration": { "enabled": true },
		"tools_provider_configuration": { "sandbox_only_sources": ["dataframe_tools"], "sandbox_only_tools": null },
		"monty_repl_sandbox_configuration": { "enabled": true, "read_only_mounts": { "/docs": "docs" }, "max_duration_seconds": 120 }}}`)
	s, err := c.Select("")
	if err != nil || s.Type != "embedded" || s.Workspace != filepath.Join(dir, ".workspace") || s.Limits.MaxDuration != 2*time.Minute ||
		c.REPL != (config.REPL{Enabled: true, ExposeTools: true, MaxOutputChars: 20000}) || c.Tools.SandboxOnlySources[0] != "dataframe_tools" {
		t.Errorf("%+v, %v", c, err)
	}
	for text, want := range map[string][2]bool{
		`{"agent_configuration": {}}`: {},
		`{"agent_configuration": {"repl_provider_configuration": {}, "monty_repl_sandbox_configuration": {}}}`: {},
		`{"agent_configuration": {"repl_provider_configuration": {"enabled": true}}}`:                          {true, false},
		`"monty_repl_sandbox_configuration": {"enabled": true}`:                                                {false, true},
	} {
		c := load(t, dir, text)
		if _, err := c.Select(""); [2]bool{c.REPL.Enabled, err == nil} != want {
			t.Errorf("%s: %v, %v", text, c.REPL.Enabled, err)
		}
	}
}

func TestServersAsClientsSaveThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("API_TOKEN", "a\"${b}")
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte("# keys\r\nexport A='1 #'\r\nB=2 # two\nPORT=1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := load(t, dir, `{
		"mcpServers": {
			"claude": {"type": "stdio", "command": "npx", "args": ["-y", "$${kept}", "${SANDBOA_UNSET:-.}"], "env": {}},
			"cursor": {"url": "https://example.org/mcp", "headers": {"Authorization": "Bearer ${env:API_TOKEN}"}, "auth": {}},
			"off": {"command": "x", "disabled": true, "autoApprove": []},
			"unset": {"type": "sse", "url": "${SANDBOA_UNSET}/sse"}
		},
		"inputs": [{"type": "promptString", "id": "api-token", "password": true}],
		"servers": {"code": {"command": "./bin/server", "args": [8080], "cwd": "${workspaceFolder}${/}sub", "envFile": "${workspaceFolder}/.env",
			"env": {"KEY": "${input:api-token}", "PORT": 80, "NONE": null}, "dev": {"watch": "*.js"}, "gallery": true, "version": "1.0.0"}}
	}`)
	expectError(t, c.Servers[2].Err, "line 6: mcpServers.unset.url: the environment variable SANDBOA_UNSET is not set")
	want := []config.Server{
		{Name: "claude", Type: "stdio", Command: "npx", Args: []string{"-y", "${kept}", "."}, Env: map[string]string{}, Dir: dir},
		{Name: "cursor", Type: "http", URL: "https://example.org/mcp", Headers: map[string]string{"Authorization": "Bearer a\"${b}"}, Dir: dir},
		{
			Name: "code", Type: "stdio", Command: filepath.Join(dir, "bin", "server"), Args: []string{"8080"}, Dir: filepath.Join(dir, "sub"),
			Env: map[string]string{"A": "1 #", "B": "2", "KEY": "a\"${b}", "PORT": "80"},
		},
	}
	if got := slices.Delete(c.Servers, 2, 3); !reflect.DeepEqual(got, want) || len(c.Warnings) != 0 {
		t.Errorf("%+v\n%q", got, c.Warnings)
	}
}

func TestCallersAndRules(t *testing.T) {
	var tools []*tool.Tool
	for _, name := range []string{"files/read", "files/delete-all", "web/get", "web/post", "misc/bulk", "misc/plain"} {
		source, name, _ := strings.Cut(name, "/")
		tools = append(tools, tool.New(name, "", func(context.Context, struct{}) (int, error) { return 0, nil }))
		tools[len(tools)-1].Source = source
	}
	c := load(t, t.TempDir(), `
		"tools": {"sandbox_only_sources": ["files", "fils"], "direct_only_tools": ["delete_all", "gone"],
		          "direct_only_sources": ["web"], "sandbox_only_tools": ["bulk", "web/get"]},
		"rules": [{"tools": ["delete_*", "p*"], "action": "ask"}, {"tools": "post", "action": "deny"}, {"tools": ["bulk", "nil*", "bash"], "action": "hide"}]`)
	applied, warnings, err := c.Tools.Apply(tools)
	var got []string
	for _, one := range applied {
		got = append(got, fmt.Sprint(one.Callers, (&tool.Gate{Rules: c.Rules}).Standing(t.Context(), one)))
	}
	want := []string{
		fmt.Sprint(tool.Sandbox, tool.Allow), fmt.Sprint(tool.Direct, tool.Ask), fmt.Sprint(tool.Sandbox, tool.Allow),
		fmt.Sprint(tool.Direct, tool.Deny), fmt.Sprint(tool.Sandbox, tool.Hide), fmt.Sprint(0, tool.Ask),
	}
	wantWarnings := []string{`sandbox_only_sources: "fils" matches no source`, `direct_only_tools: "gone" matches no tool`, `rules: "nil*" matches no tool`}
	if err != nil || !slices.Equal(got, want) || !slices.Equal(warnings, wantWarnings) || tools[0].Callers != 0 {
		t.Errorf("%q, %q, %v", got, warnings, err)
	}
	_, _, err = (&config.Tools{SandboxOnlyTools: []string{"r*"}, DirectOnlyTools: []string{"files/read"}}).Apply(tools)
	expectError(t, err, `"read" is in both`)
}

func TestWorkspaceCannotReachWhatTheHostTrusts(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"project", "etc", "work", "work2"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(dir, "project"))
	c := load(t, "../etc", `"mcpServers": {"a": {"command": "a", "envFile": "../secrets/.env"}, "b": {"command": "../my servers/b"}}`)
	check := func(workspace string, refused bool, libraries ...string) {
		t.Helper()
		if err := c.CheckWorkspace(sandbox.Config{Workspace: workspace, PythonPath: libraries}); (err != nil) != refused {
			t.Errorf("%s: %v", workspace, err)
		}
	}
	check("", false)
	check("../work", false, "../work2")
	check("../etc/sub", false)
	check(".", true)
	check("..", true)
	check("../etc", true)
	check("../secrets", true)
	check("../my servers", true)
	check("new", true, "new/lib")
	if err := os.Symlink("../etc", "alias"); err != nil {
		t.Skip("no links here:", err)
	}
	check("alias", true)
	// Where the file is looked for, a link leads by way of the workspace to a file that a script could create.
	if err := os.Symlink("../work/later.json", "sandboa.json"); err != nil {
		t.Fatal(err)
	}
	check("../work", true)
	check("../work2", false)
}
