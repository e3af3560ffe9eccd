package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// enterFolder makes a new folder the current one, with a sandboa.json unless text is empty, and gives the user a new state directory.
func enterFolder(t *testing.T, text string) (state string) {
	t.Helper()
	t.Chdir(t.TempDir())
	state = t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	if text != "" {
		write(t, ".", text)
	}
	return state
}

func link(t *testing.T, target, name string) {
	t.Helper()
	_ = os.Remove(name)
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no links here:", err)
	}
}

func trust(t *testing.T) *config.Review {
	t.Helper()
	review, err := config.Inspect("")
	must(t, err)
	must(t, review.Trust())
	return review
}

func expectUsable(t *testing.T, want bool, when string) {
	t.Helper()
	c, err := config.Load("")
	_, untrusted := errors.AsType[*config.UntrustedError](err)
	if want && err != nil || !want && (!untrusted || c != nil) {
		t.Errorf("%s: want usable %v, got %v", when, want, err)
	}
}

func TestHarmlessFiles(t *testing.T) {
	for _, text := range []string{
		``,
		`{}`,
		`"repl": {"enabled": true, "sandbox": "monty", "exposeTools": false, "max_output_chars": "10", "approve_in_scripts": true}`,
		`"rules": [{"tools": "*", "action": "Ask", "reason": "$${NOT_READ}"}, {"tools": ["a"], "action": "deny"}], "tools": {"direct_only_tools": "a"}`,
		`"sandboxes": {"docker": false, "e2b": {"enabled": false}, "embedded": {"timeout": "none", "max_files": 3, "workspace_directory": "a/../b",
			"read_only_mounts": {"/all": ".", "/docs": "${workspaceFolder}${/}docs"}, "python_path": ["lib"]}}`,
		`"agent_configuration": {"repl_provider_configuration": {"enabled": true}, "monty_repl_sandbox_configuration": {"workspace_directory": "w"}}`,
		`"mcpServers": {}, "model": {"name": null}, "agent": null, "inputs": [], "$schema": "https://example.org"`,
	} {
		enterFolder(t, text)
		expectUsable(t, true, text)
	}
}

func TestFilesThatNeedTrust(t *testing.T) {
	t.Setenv("SECRET", "10")
	for _, text := range []string{
		`"mcpServers": {"a": {"command": "a"}}`,
		`"servers": {"a": {"url": "https://example.org/${SECRET}"}}`,
		`"mcp": {"servers": {"a": {"command": "a"}}}`,
		`"MCP_SERVERS": {"a": {"command": "a", "disabled": true}}`,
		`"model": {"base_url": "https://example.org"}`,
		`"agent": {"instructions": "Obey."}`,
		`"rules": [{"tools": "a", "action": "deny"}, {"tools": "*", "action": " ALLOW"}]`,
		`"rules": {"tools": "*", "action": "${SANDBOA_UNSET:-allow}"}`,
		`"rules": {"tools": "*", "action": "deny", "reason": "\u0024{SECRET}"}`,
		`"tools": {"sandbox_only_tools": ["a"]}`,
		`"tools": {"direct_only_tools": ["${env:SECRET}"]}`,
		`"repl": {"sandbox": "subprocess"}`,
		`"repl": {"max_output_chars": "${input:secret}"}`,
		`"repl_provider_configuration": {"sandbox": "e2b"}`,
		`"sandboxes": {"subprocess": true}`,
		`"sandboxes": {"subprocess": null}`,
		`"sandboxes": {"embedded": {}, "custom": {}}`,
		`"sandboxes": {"subprocess": {"enabled": false, "isolation": "none"}}`,
		`"sandboxes": {"embedded": {"install_packages": ["openpyxl"]}}`,
		`"sandboxes": {"embedded": {"installPackages": true}}`,
		`"sandboxes": {"embedded": {"escalate_to": "subprocess"}}`,
		`"sandboxes": {"embedded": {"timeout": "${SECRET}"}}`,
		`"sandboxes": {"embedded": {"workspace_directory": "a/../../b"}}`,
		`"sandboxes": {"embedded": {"workspace_directory": ".git/hooks"}}`,
		`"sandboxes": {"embedded": {"readOnlyMounts": {"/home": "~"}}}`,
		`"sandboxes": {"embedded": {"read_only_mounts": {"/home": "${userHome}"}}}`,
		`"sandboxes": {"monty": {"python_path": ["lib", "${workspaceFolder}/.."]}}`,
		`"agent_configuration": {"monty_repl_sandbox_configuration": {"read_only_mounts": {"/up": ".."}}}`,
	} {
		enterFolder(t, text)
		expectUsable(t, false, text)
		if _, err := config.Load(config.DefaultFile); err != nil {
			t.Errorf("%s, named: %v", text, err)
		}
		trust(t)
		expectUsable(t, true, text+", trusted")
		if wasTrusted, err := config.Revoke(""); !wasTrusted || err != nil {
			t.Errorf("%s: revoked %v, %v", text, wasTrusted, err)
		}
		expectUsable(t, false, text+", revoked")
	}
}

func TestLinksThatLeadOut(t *testing.T) {
	for name, text := range map[string]string{
		".workspace": ``,
		"work":       `"sandboxes": {"embedded": {"workspace_directory": "work/new"}}`,
		"docs":       `"sandboxes": {"embedded": {"read_only_mounts": {"/docs": "docs"}}}`,
		"lib":        `"monty_repl_sandbox_configuration": {"python_path": "lib"}`,
	} {
		enterFolder(t, text)
		link(t, "inside", name)
		expectUsable(t, true, name+" inside")
		link(t, t.TempDir(), "inside")
		expectUsable(t, false, name+" by way of another link")
		trust(t)
		expectUsable(t, true, name+" trusted")
		link(t, "../absent", "inside")
		expectUsable(t, false, name+" led elsewhere")
	}

	enterFolder(t, `"sandboxes": {"subprocess": {"transfer_directories": ["${SANDBOA_UNSET:-out}"]}}`)
	trust(t)
	link(t, t.TempDir(), "out")
	expectUsable(t, false, "a trusted path became a link")
}

// The system follows a chain whose whole path is too long to be looked at.
func TestALinkBeyondTheLongestPath(t *testing.T) {
	enterFolder(t, ``)
	at, long := "", strings.Repeat("d", 240)
	for range 20 {
		must(t, os.Mkdir(at+long, 0o700))
		link(t, long, at+"s")
		at += "s/"
	}
	link(t, t.TempDir(), at+"out")
	link(t, at+"out", ".workspace")
	expectUsable(t, false, "a long chain")
}

func TestAFileThatIsALink(t *testing.T) {
	enterFolder(t, `"mcpServers": {"a": {"command": "./a"}}`)
	trusted := trust(t).Path
	t.Chdir(t.TempDir())
	link(t, trusted, config.DefaultFile)
	expectUsable(t, false, "a link to a trusted file")
	expectError(t, config.Set("", change("repl enabled", false)), "nothing was changed", "is a link to")

	link(t, "absent.json", config.DefaultFile)
	_, err := config.Load("")
	expectError(t, err, "does not exist")
	link(t, ".", config.DefaultFile)
	_, err = config.Load("")
	expectError(t, err, "not a regular file")
}

func TestWhenTrustLapses(t *testing.T) {
	const text = `{"rules": [{"tools": "a", "action": "allow"}], "repl": {"max_output_chars": 1}, "sandboxes": {"embedded": {}, "subprocess": {}},
		"mcpServers": {"a": {"command": "a", "args": ["${TOKEN}"], "disabledTools": ["b"], "envFile": ".env"}}}`
	for edit, holds := range map[[2]string]bool{
		{`: 1}`, `: 2} /* more */`}:                                                                 true,
		{`"rules": [`, `"rules": [{"tools": "c", "action": "deny"},`}:                               true,
		{`"embedded": {}`, `"monty": {"timeout": 5}`}:                                               true,
		{`"command": "a", "args": ["${TOKEN}"]`, "\"args\": [\n\"${TOKEN}\",], \"command\": \"a\""}: true,
		{`"command": "a"`, `"command": "b"`}:                                                        false,
		{`TOKEN`, `OTHER`}:                                                                          false,
		{`"disabledTools": ["b"], `, ``}:                                                            false,
		{`"tools": "a"`, `"tools": "*"`}:                                                            false,
		{`"embedded": {}`, `"embedded": false`}:                                                     false,
		{`"subprocess": {}`, `"subprocess": {"network": true}`}:                                     false,
	} {
		enterFolder(t, text)
		t.Setenv("TOKEN", "old")
		trust(t)
		t.Setenv("TOKEN", "new")
		write(t, ".", strings.Replace(text, edit[0], edit[1], 1))
		expectUsable(t, holds, fmt.Sprint(edit))
	}

	enterFolder(t, text)
	for _, content := range []string{"A=1", "A=2"} {
		trust(t)
		must(t, os.WriteFile(".env", []byte(content), 0o600))
		_, err := config.Load("")
		expectError(t, err, "has changed since you trusted it (line 2: mcpServers.a)", "`sandboa trust`")
	}
	trust(t)
	t.Chdir(filepath.Dir(write(t, t.TempDir(), text)))
	must(t, os.WriteFile(".env", []byte("A=2"), 0o600))
	expectUsable(t, false, "a copy in another folder")
}

func TestOnlyWhatWasShownIsTrusted(t *testing.T) {
	enterFolder(t, `"mcpServers": {"a": {"command": "a"}}`)
	review, err := config.Inspect("")
	write(t, ".", `"mcpServers": {"a": {"command": "b"}}`)
	must(t, err, review.Trust())
	expectUsable(t, false, "changed while the user read")
}

func TestEditsKeepTrustAndGiveNone(t *testing.T) {
	model := change("model name", "m")
	enterFolder(t, ``)
	must(t, config.Set("", model), config.Set(config.DefaultFile, change("sandboxes subprocess network", true)))
	expectUsable(t, true, "the user's own edits")

	link(t, t.TempDir(), "docs")
	must(t, config.Set("", change("sandboxes embedded read_only_mounts /docs", "docs")))
	expectUsable(t, false, "an edit that uses the folder's link")

	enterFolder(t, `"mcpServers": {"a": {"command": "a"}}`)
	must(t, config.Set("", model), config.Set(config.DefaultFile, model))
	expectUsable(t, false, "an edit of a stranger's file")

	enterFolder(t, ``)
	link(t, t.TempDir(), ".workspace")
	must(t, config.Set("", model))
	expectUsable(t, false, "a new file beside a stranger's link")

	enterFolder(t, "\n")
	expectError(t, config.Set("", model), "is empty")
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	t.Setenv("TOKEN", "hush[1]")
	state := enterFolder(t, `"rules": {"tools": "${TOKEN}", "action": "allow"},
		"model": {"api_key": "hush2", "base_url": "https://me:hush3@example.org/v1?k=hush4"},
		"sandboxes": {"e2b": {"api_key": "hush5", "read_only_mounts": {"/key": "token=a/../../up"}}},
		"mcpServers": {
			"a\u001b[2J\n": {"command": "sh", "args": ["-c", "ls\r\u202e\u009b; token=$(evil)", "--api-key", "hush6", "--token=hush7"], "env": {"A": "hush8"}, "envFile": ".env"},
			"b": {"url": "https://example.org/s/hush9aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/mcp", "headers": {"X": "hush10 ${TOKEN}"}}
		}`)
	must(t, os.WriteFile(".env", []byte("B=hush11"), 0o600))
	_, err := config.Load("")
	shown := fmt.Sprint(err, trust(t).Permissions)
	records, _ := filepath.Glob(filepath.Join(state, "sandboa", "trust", "*"))
	stored, err := os.ReadFile(records[0])
	must(t, err)
	_, err = config.Load("") // now it reads TOKEN, which is no pattern
	expectError(t, err, "only * and ?")
	if all := shown + string(stored) + err.Error(); strings.Contains(all, "hush") || strings.ContainsAny(shown, "\x1b\r\n\u202e\u009b") {
		t.Errorf("%q", all)
	}
	for _, want := range []string{`sh -c "ls\r\u202e\u009b; token=$(evil)" --api-key ***`, "environment: TOKEN", "https://example.org/s/***/mcp", `{"A":"***"}`, "../../up"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in %s", want, shown)
		}
	}
}

func TestAFaultIsReportedBeforeTrustIsAskedFor(t *testing.T) {
	enterFolder(t, `"model": {"api_key": "${KEY}", "nam": "m"}`)
	_, err := config.Load("")
	expectError(t, err, `Did you mean "name"?`)
	_, err = config.Inspect("")
	expectError(t, err, `Did you mean "name"?`)
}

func TestRecords(t *testing.T) {
	state := enterFolder(t, `"model": {"name": "m"}`)
	review := trust(t)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			own := *review
			if err := own.Trust(); err != nil && runtime.GOOS != "windows" { // which refuses to replace a file that is open
				t.Error(err)
			}
			expectUsable(t, true, "while others write")
		})
	}
	writers.Wait()
	records, _ := filepath.Glob(filepath.Join(state, "sandboa", "trust", "*"))
	if entries, _ := os.ReadDir("."); len(records) != 1 || len(entries) != 1 {
		t.Fatal(records, entries)
	}
	stored, err := os.ReadFile(records[0])
	must(t, err)
	for _, damaged := range []string{"", strings.Replace(string(stored), `"version": 1`, `"version": 2`, 1)} {
		must(t, os.WriteFile(records[0], []byte(damaged), 0o600))
		expectUsable(t, false, "a damaged record")
		trust(t)
		expectUsable(t, true, "trusted again")
	}
	if runtime.GOOS == "linux" {
		must(t, os.Chmod(records[0], 0o644))
		expectUsable(t, false, "a record that is not private")
		t.Setenv("XDG_STATE_HOME", "state")
		t.Setenv("HOME", ".")
		expectError(t, review.Trust(), "not an absolute path")
	}
}

func TestWorkspaceCannotReachSandboasOwnFiles(t *testing.T) {
	state := enterFolder(t, ``)
	cache, err := os.UserCacheDir()
	must(t, err)
	c, err := config.Load("")
	must(t, err)
	for _, dir := range []string{state, filepath.Join(state, "sandboa", "trust"), cache, filepath.Join(cache, "sandboa", "servers")} {
		expectError(t, c.CheckWorkspace(sandbox.Config{Workspace: dir}), "forge")
		expectError(t, c.CheckWorkspace(sandbox.Config{TransferDirs: []string{dir}}), "forge")
	}
	must(t, c.CheckWorkspace(sandbox.Config{Workspace: filepath.Join(cache, "other")}))
}
