package compile_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

// TestCompilesCPythonsLibrary uses the installed library as a large body of valid programs.
func TestCompilesCPythonsLibrary(t *testing.T) {
	folder, err := exec.CommandContext(t.Context(), cpythontest.Path(t), "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))").Output()
	if err != nil {
		t.Fatal(err)
	}
	top, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(folder)), "*.py"))
	nested, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(folder)), "[_a-s]*", "*.py"))
	if len(top) < 100 {
		t.Fatalf("only %d files in %s", len(top), folder)
	}
	for _, file := range append(top, nested...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		code, err := compile.Compile(string(source), compile.Options{}, budget.New(budget.Limits{}))
		if err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		checkCode(t, file, code)
	}
}

func checkCode(t *testing.T, file string, code *compile.Code) {
	if last := code.Instrs[len(code.Instrs)-1]; last.Op != compile.Return {
		t.Errorf("%s: %s can run past its end", file, code.QualName)
	}
	for pc, note := range code.Notes {
		if int(note.Live) > code.Registers || note.Handling >= note.Live {
			t.Errorf("%s: %s at %d: %+v with %d registers", file, code.QualName, pc, note, code.Registers)
		}
	}
	for _, handler := range code.Handlers {
		if handler.Target == 0 || int(handler.Register) >= code.Registers {
			t.Errorf("%s: %s has the handler %+v", file, code.QualName, handler)
		}
	}
	for _, child := range code.Children {
		checkCode(t, file, child)
	}
}
