// Package cpythontest gives tests CPython 3.14 to compare with.
package cpythontest

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Path returns the interpreter. Without one the test is skipped, or fails in CI.
func Path(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("SANDBOA_CPYTHON"), "python3.14"))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs CPython 3.14: set SANDBOA_CPYTHON")
	}
	return path
}

// Run returns what CPython prints for a program, with UTC as local time.
func Run(t *testing.T, program string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), Path(t), "-X", "utf8", "-B", "-P", program) //nolint:gosec // the developer names the interpreter
	cmd.Env, cmd.Stderr = append(os.Environ(), "TZ=UTC"), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("CPython: %v\n%s", err, &stderr)
	}
	return string(output)
}
