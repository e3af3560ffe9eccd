// Package cpythontest gives tests CPython 3.14 to compare with.
package cpythontest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Path returns the interpreter. Without one the test is skipped, or fails in CI.
func Path(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("SANDBOA_CPYTHON"), "python3.14"))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs CPython 3.14: set SANDBOA_CPYTHON")
	}
	return path
}

// Run returns what CPython prints for a program, in an empty folder and with UTC as local time.
// environment has further variables, as NAME=value.
func Run(t testing.TB, program string, environment ...string) string {
	t.Helper()
	program, err := filepath.Abs(program)
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), Path(t), "-X", "utf8", "-B", "-P", program) //nolint:gosec // the developer names the interpreter
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(append(os.Environ(), "TZ=UTC"), environment...), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("CPython: %v\n%s", err, &stderr)
	}
	return string(output)
}
