package sandboa_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func TestSessionsThatNameNoWorkspaceStayApart(t *testing.T) {
	t.Chdir(t.TempDir())
	start := func(workspace string) *sandboa.Session {
		session, err := sandboa.New(t.Context(), sandboa.Options{Sandbox: sandbox.Config{Workspace: workspace}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		return session
	}
	first, second := start(""), start("")
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("sessions that wrote nothing left %v", entries)
	}
	expect(t, first, "open('diary', 'w').write('private')", "=> 7")
	if info, err := os.Stat(filepath.Dir(first.Workspace())); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("other accounts can enter it: %v, %v", info, err)
	}
	for _, other := range []*sandboa.Session{second, start(".workspace")} {
		expect(t, other, "import os; os.listdir()", "=> []")
	}
	if err := first.Close(); err != nil {
		t.Error(err)
	}
	expect(t, start(first.Workspace()), "open('diary').read()", "=> 'private'")
}

func TestANamedWorkspaceIsCreatedAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	session, err := sandboa.New(t.Context(), sandboa.Options{Sandbox: sandbox.Config{Workspace: dir}})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	file := filepath.Join(dir, "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []string{file, filepath.Join(file, "below")} {
		if _, err := sandboa.New(t.Context(), sandboa.Options{Sandbox: sandbox.Config{Workspace: bad}}); !strings.Contains(fmt.Sprint(err), "cannot be created") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

func TestSettingsThatCannotBeHonouredAreRefused(t *testing.T) {
	for want, config := range map[string]sandbox.Config{
		"image":                {Image: "pandas:1"},
		"max_processes":        {MaxProcesses: 4},
		"max_output_bytes":     {MaxOutput: 100},
		"transfer_directories": {TransferDirs: []string{"."}},
		"env, network":         {Type: "monty", Network: true, Env: map[string]string{"A": "b"}},
		"image; it":            {Type: "subprocess", Image: "pandas:1"},
	} {
		config.Workspace = t.TempDir()
		if _, err := sandboa.New(t.Context(), sandboa.Options{Sandbox: config}); !strings.Contains(fmt.Sprint(err), "cannot honour "+want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestTheNextAnswerTellsOfACancelledScript(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	session := open(t, sandboa.Options{Tools: []*tool.Tool{named("", "pay"), tool.New("hang", "", func(ctx context.Context, _ struct{}) (int, error) {
		giveUp()
		<-ctx.Done()
		return 0, ctx.Err()
	})}})
	session.Run(ctx, "await pay(); await pay(); await hang(); await pay()")
	session.Run(ctx, "'nobody waits for this answer either'")
	expect(t, session, "1", "=> 1\nNote: an earlier script was cancelled…: pay (2 succeeded), hang (1 interrupted).")
	expect(t, session, "2", "=> 2")
}

func TestToolsWriteWithinAQuota(t *testing.T) {
	session := open(t, sandboa.Options{Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxDisk: 100}}})
	write := func(name string) error { return session.Files().WriteFile(t.Context(), name, make([]byte, 60)) }
	if first, again, other := write("a"), write("/workspace/a"), write("b"); first != nil || again != nil || other == nil {
		t.Errorf("got %v, %v and %v", first, again, other)
	}
	expect(t, session, "import os; os.remove('a')", "(no output)")
	if err := write("b"); err != nil {
		t.Error(err)
	}
}

func TestToolsFollowNoLinkOutOfTheWorkspace(t *testing.T) {
	session, outside := open(t, sandboa.Options{}), t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "secret"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(session.Workspace(), "out")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	if text, err := session.Files().ReadFile(t.Context(), "out/secret"); err == nil {
		t.Errorf("it read %q", text)
	}
	if session.Files().WriteFile(t.Context(), "out/secret", nil) == nil {
		t.Error("it wrote outside")
	}
}

func TestARuleOnScriptsCoversBash(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	bash := open(t, sandboa.Options{Sandbox: sandbox.Config{Type: "subprocess"}}).WorkspaceTools()[0]
	ask := tool.Glob(tool.Verdict{Action: tool.Ask}, "run_python")
	if _, err := (&tool.Gate{Rules: []tool.Rule{ask}}).Call(t.Context(), tool.Call{Tool: bash, Arguments: []byte(`{"command": ":"}`)}); !strings.Contains(fmt.Sprint(err), "approval") {
		t.Error(err)
	}
	if got := (&tool.Gate{Rules: []tool.Rule{ask, tool.Glob(tool.Verdict{Action: tool.Permit}, "bash")}}).Standing(t.Context(), bash); got != tool.Allow {
		t.Errorf("an allow rule left it at %d", got)
	}
}

func TestCheckingArgumentsIsCharged(t *testing.T) {
	// Each string is read again for each alternative, which costs the script nothing.
	alternatives := strings.Repeat(`{"type":"string","maxLength":1},`, 100) + `{"type":"string"}`
	take := &tool.Tool{
		Name: "take", InputSchema: []byte(`{"properties":{"texts":{"type":"array","items":{"anyOf":[` + alternatives + `]}}}}`),
		Handler: func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, nil },
	}
	session := open(t, sandboa.Options{Tools: []*tool.Tool{take}, Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxDuration: 2 * time.Second}}})
	expect(t, session, "texts = ['x' * 1000] * 200\nfor _ in range(100): await take(texts)", "Error: TypeError: take(): checking this script's arguments has used…")
	expect(t, session, "await take(texts)", "(no output)")
}
