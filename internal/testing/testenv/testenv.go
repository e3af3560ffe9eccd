// Package testenv is for tests that need more than Go.
package testenv

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

// Lacks skips a test for want of something, or under CI=true fails it.
func Lacks(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// NeedsJail is for a test of the subprocess sandbox, whose package must be imported.
func NeedsJail(t testing.TB, config sandbox.Config) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the jail needs Linux")
	}
	config.Type, config.Workspace = "subprocess", t.TempDir()
	session, err := sandbox.Open(t.Context(), config)
	if err == nil {
		defer session.Close()
		_, err = session.Run(t.Context(), sandbox.Request{})
	}
	if err != nil {
		Lacks(t, "%v", err)
	}
}

// NeedsProgram returns a program's path.
func NeedsProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, "%v", err)
	}
	return path
}
