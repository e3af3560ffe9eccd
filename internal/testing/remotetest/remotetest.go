// Package remotetest checks what our machines, above all the remote ones, have in common beyond package sandboxtest.
package remotetest

import (
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// Open returns a session that is closed with the test.
func Open(t testing.TB, config sandbox.Config) sandbox.Session {
	t.Helper()
	if config.Workspace == "" {
		config.Workspace = t.TempDir()
	}
	session, err := sandbox.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return session
}

// Run returns all that code printed, then its value or error, then the warnings.
func Run(t testing.TB, session sandbox.Session, code string) string {
	t.Helper()
	result, err := session.Run(t.Context(), sandbox.Request{Code: code})
	if err != nil {
		t.Fatalf("%s\nfailed: %v", code, err)
	}
	text := result.Stdout + result.Stderr + result.Value
	if result.Error != nil {
		text += result.Error.Error()
	}
	return strings.Join(append([]string{text}, result.Warnings...), "\n")
}

// Gives checks what [Run] returns.
func Gives(t testing.TB, session sandbox.Session, code, want string) {
	t.Helper()
	if got := Run(t, session, code); got != want {
		t.Errorf("%s\ngave %q, want %q", code, got, want)
	}
}

// Contains checks that a text has each part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// Refuses checks that a sandbox does not open, and why.
func Refuses(t testing.TB, config sandbox.Config, parts ...string) {
	t.Helper()
	config.Workspace = t.TempDir()
	session, err := sandbox.Open(t.Context(), config)
	if err == nil {
		_ = session.Close()
		t.Fatal("it opened")
	}
	Contains(t, err.Error(), parts...)
}

// Execute runs one snippet in a new sandbox.
func Execute(t testing.TB, config sandbox.Config, language, code string) (sandbox.Execution, error) {
	t.Helper()
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	return runner.Execute(t.Context(), sandbox.Snippet{Language: language, Code: code})
}

// Name returns the guest's host name, which is that of its pod or the id of its container.
func Name(t testing.TB, session sandbox.Session) string {
	t.Helper()
	return Run(t, session, "import os; print(os.uname().nodename, end='')")
}

// Eventually waits for what another program does in its own time.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came to be that %s", what)
		}
	}
}

// RunAll runs checks side by side.
func RunAll(t *testing.T, config sandbox.Config, checks map[string]func(*testing.T, sandbox.Config)) {
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, config)
		})
	}
}
