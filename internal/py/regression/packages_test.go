package regression

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

// TestPackages runs programs that use published packages, each twice: the second session takes the first one's compiled code.
func TestPackages(t *testing.T) {
	pythonPath := []string{inputs(t, "packages")}
	programs, err := filepath.Glob("../../../testdata/packages/*.py")
	if err != nil || len(programs) == 0 {
		t.Fatalf("found no programs: %v", err)
	}
	for _, program := range programs {
		t.Run(strings.TrimSuffix(filepath.Base(program), ".py"), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(strings.TrimSuffix(program, ".py") + ".out")
			if err != nil {
				t.Fatal(err)
			}
			if got := cpythontest.Run(t, program, "PYTHONPATH="+pythonPath[0]); got != string(want) {
				t.Errorf("the output on file is not CPython's, which is:\n%s", got)
			}
			for session := range 2 {
				if got := runScript(t, pythonPath, program); got != string(want) {
					t.Fatalf("session %d printed:\n%s\nCPython:\n%s", session+1, got, want)
				}
			}
		})
	}
}
