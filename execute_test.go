package sandboa_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

type shouter struct{}

func (shouter) Execute(_ context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	return sandbox.Execution{Success: true, Stdout: snippet.Language + ": " + strings.ToUpper(snippet.Code)}, nil
}

func (shouter) Close() error { return nil }

func init() {
	sandbox.RegisterRunner("shouter", func(context.Context, sandbox.Config) (sandbox.Runner, error) { return shouter{}, nil })
}

func TestExecuteCodeWarnsAndRuns(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	options := sandboa.CodeOptions{RunIn: &sandbox.Config{}}
	const code = "import os as o\no.system('echo hi')"
	result, err := sandboa.ExecuteCode(t.Context(), code, options)
	warnings, _ := json.Marshal(result.Metadata["securityWarnings"])
	if err != nil || result.Stdout != "hi\n" || string(warnings) != `[{"pattern":"os.system","message":"runs another program","severity":"high","line":2}]` {
		t.Errorf("got %+v, %v", result, err)
	}
	options.SkipSecurityCheck = true
	if result, err = sandboa.ExecuteCode(t.Context(), code, options); !result.Success || result.Metadata["securityWarnings"] != nil {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestExecutor(t *testing.T) {
	executor := sandboa.Executor{Sandbox: &sandbox.Config{Type: "embedded", PersistFiles: true}}
	var got string
	for _, options := range []sandboa.CodeOptions{{}, {RunIn: &sandbox.Config{Type: "embedded"}}, {}} {
		result, err := executor.ExecuteCode(t.Context(), "with open('log', 'a') as f: f.write('x')\nprint(open('log').read())", options)
		if got += result.Stdout; err != nil {
			t.Fatal(err)
		}
	}
	result, err := executor.ExecuteCode(t.Context(), "hi", sandboa.CodeOptions{RunIn: &sandbox.Config{Type: "shouter"}})
	if got += result.Stdout; err != nil || got != "x\nx\nxx\npython: HI" {
		t.Errorf("got %q, %v", got, err)
	}
	if err := executor.Close(); err != nil {
		t.Error(err)
	}
	if _, err := executor.ExecuteCode(t.Context(), "1", sandboa.CodeOptions{}); err == nil {
		t.Error("it ran code after Close")
	}
}

func TestExecuteCodeErrors(t *testing.T) {
	for text, want := range map[string]string{
		`{"foo": 1, "image": "x"}`:  "unknown sandbox field(s): foo. Valid fields: sandboxType, image, workingDir, env, autoCleanup, persistFiles, timeout, metadata,",
		`"nowhere"`:                 `no runner is registered for the sandbox type "nowhere" (available: embedded, shouter, subprocess); import its package, or add one with sandbox.RegisterRunner`,
		`{"timeout": -1}`:           "sandbox field timeout: give a positive number",
		`{"persist_files": "yes"}`:  "sandbox field persist_files: expected bool, not string",
		`{"isolation": "somewhat"}`: `isolation is "somewhat"`,
		`{"env": {"A=B": "c"}}`:     "not a valid variable",
		`false`:                     "a sandbox is true,",
	} {
		config, err := sandbox.ParseConfig([]byte(text))
		if err == nil {
			_, err = sandboa.ExecuteCode(t.Context(), "1", sandboa.CodeOptions{RunIn: &config})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := sandboa.ExecuteCode(t.Context(), "1", sandboa.CodeOptions{}); !strings.Contains(fmt.Sprint(err), "no sandbox is configured; name one") {
		t.Errorf("got %v", err)
	}
}

func TestParseConfig(t *testing.T) {
	c, err := sandbox.ParseConfig([]byte(`{"sandboxType": "docker", "working_dir": "/w", "autoCleanup": false, "timeout": 1.5,
		"maxMemoryBytes": "64MB", "install_packages": true, "env": null, "runtime": "runsc"}`))
	if err != nil || c.Type != "docker" || c.WorkingDir != "/w" || !c.Keep || c.Limits.Timeout != 1500*time.Millisecond ||
		c.Limits.MaxMemory != 64e6 || fmt.Sprint(c.Packages) != "[*]" || string(c.Settings) != `{"runtime":"runsc"}` {
		t.Errorf("got %+v, %v", c, err)
	}
	if c, err = sandbox.ParseConfig([]byte("true")); err != nil || c.Type != "subprocess" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestEqualConfigurationsShareFiles(t *testing.T) {
	var executor sandboa.Executor
	defer executor.Close()
	var got string
	for _, config := range []sandbox.Config{
		{Type: "embedded", PersistFiles: true},
		{Type: "monty", PersistFiles: true, Env: map[string]string{}, Progress: new(strings.Builder)},
		{Settings: []byte(`{"sandbox_type": "embedded", "persistFiles": true}`)},
		{Type: "embedded", PersistFiles: true, MaxOutput: 100},
	} {
		result, err := executor.ExecuteCode(t.Context(), "with open('log', 'a') as f: f.write('x')\nprint(open('log').read())", sandboa.CodeOptions{RunIn: &config})
		if got += result.Stdout; err != nil {
			t.Fatal(err)
		}
	}
	if got != "x\nxx\nxxx\nx\n" {
		t.Errorf("got %q", got)
	}
}

// signalling is a writer that tells of each write.
type signalling chan struct{}

func (s signalling) Write(text []byte) (int, error) {
	select {
	case s <- struct{}{}:
	default:
	}
	return len(text), nil
}

func TestClosingAnExecutorEndsItsSnippets(t *testing.T) {
	var executor sandboa.Executor
	ended := make(chan error)
	for _, persist := range []bool{false, true} {
		started := make(signalling, 1)
		go func() {
			_, err := executor.ExecuteCode(t.Context(), "import time; print(1, flush=True); time.sleep(600)",
				sandboa.CodeOptions{RunIn: &sandbox.Config{Type: "embedded", PersistFiles: persist}, Stdout: started})
			ended <- err
		}()
		<-started
	}
	if err := executor.Close(); err != nil || <-ended == nil || <-ended == nil {
		t.Errorf("a snippet went on, or Close failed: %v", err)
	}
}
