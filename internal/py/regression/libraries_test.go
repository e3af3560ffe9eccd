package regression

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/python"
)

// TestLibraries runs common uses of tabulate, more-itertools and python-dateutil here and on CPython.
func TestLibraries(t *testing.T) {
	pythonPath := []string{inputs(t, "libraries")}
	for _, name := range []string{"tables", "iteration", "dates"} {
		t.Run(name, func(t *testing.T) {
			program := absolute(t, filepath.Join("../../../testdata/libraries", name+".py"))
			want := strings.Split(runCPython(t, pythonPath, program), "\n")
			got := strings.Split(runScript(t, pythonPath, program), "\n")
			if len(got) != len(want) {
				t.Errorf("printed %d lines, CPython %d", len(got)-1, len(want)-1)
			}
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("line %d:\n    got: %s\nCPython: %s", i+1, got[i], want[i])
				}
			}
		})
	}
}

func runScript(t *testing.T, pythonPath []string, program string) string {
	t.Helper()
	code, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	session, err := python.NewSession(python.Options{PythonPath: pythonPath, Workspace: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result, err := session.Run(t.Context(), python.Request{Code: string(code)})
	if err != nil {
		t.Fatal(err)
	} else if result.Error != nil {
		t.Error(result.Error.Traceback)
	}
	return result.Stdout
}
