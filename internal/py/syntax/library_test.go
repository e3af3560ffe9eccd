package syntax

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

var wholeLibrary = flag.Bool("whole-library", false, "compare every file of CPython's library, not one in twenty")

// pythonFiles returns the paths and texts of one in every stride UTF-8 .py files under root.
func pythonFiles(tb testing.TB, root string, stride int) (paths []string, samples []sample) {
	tb.Helper()
	seen := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".py" {
			return err
		}
		if seen++; seen%stride != 0 {
			return nil
		}
		source, err := os.ReadFile(path)
		if utf8.Valid(source) {
			paths, samples = append(paths, path), append(samples, sample{"exec", strings.TrimPrefix(string(source), "\ufeff")})
		}
		return err
	})
	if err != nil || len(samples) == 0 {
		tb.Fatalf("no Python files under %s: %v", root, err)
	}
	return paths, samples
}

func TestLibraryParsesAsInCPython(t *testing.T) {
	root, err := exec.CommandContext(t.Context(), cpythontest.Path(t), "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))").Output()
	if err != nil {
		t.Fatal(err)
	}
	stride := 20
	if *wholeLibrary {
		stride = 1
	}
	paths, samples := pythonFiles(t, strings.TrimSpace(string(root)), stride)
	for i, want := range askCPython(t, samples) {
		if got := answer(samples[i]); got != want {
			t.Errorf("%s:\n%s", paths[i], difference(got, want))
		}
	}
	t.Logf("compared %d files", len(paths))
}
