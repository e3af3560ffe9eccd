package interp_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

// TestDifferential runs the seeded programs whose output is too long to keep on file, here and on CPython.
func TestDifferential(t *testing.T) {
	programs, err := filepath.Glob(filepath.Join(testdata, "differential/*.py"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		t.Run(strings.TrimSuffix(filepath.Base(program), ".py"), func(t *testing.T) {
			t.Parallel()
			want := cpythontest.Run(t, program)
			compareLines(t, runProgram(t, program), want)
		})
	}
}
