package traceback_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

func report(t *testing.T, source, filename string, options traceback.Options) traceback.Report {
	t.Helper()
	s := interp.New(&hosttest.Host{Stdout: io.Discard, Stderr: io.Discard}, budget.Limits{CPU: time.Minute, Memory: 256e6})
	s.Begin(t.Context())
	defer s.End()
	_, err := s.Execute(source, filename)
	e := object.Catch(err)
	if e == nil {
		t.Fatalf("no exception: %v", err)
	}
	return traceback.Format(s.Thread, e, options)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Each NAME.err is what `python3.14 -X no_debug_ranges NAME.py` prints, without the directory.
func TestLayoutIsCPythons(t *testing.T) {
	programs, err := filepath.Glob("testdata/*.py")
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		name := filepath.Base(program)
		t.Run(name, func(t *testing.T) {
			got := report(t, read(t, program), name, traceback.Options{}).Text
			if want := read(t, strings.TrimSuffix(program, ".py")+".err"); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestLibraryFramesCanBeHidden(t *testing.T) {
	const source = "import enum\nenum.Enum('E', 'a')(5)"
	if text := report(t, source, "main.py", traceback.Options{}).Text; strings.Count(text, "File ") < 2 {
		t.Errorf("no library frame in:\n%s", text)
	}
	got := report(t, source, "main.py", traceback.Options{HideLibrary: true})
	if strings.Count(got.Text, "File ") != 1 || got.Summary != "ValueError: 5 is not a valid E" {
		t.Errorf("got %+v", got)
	}
}

func TestSizeIsBounded(t *testing.T) {
	for name, source := range map[string]string{
		"long message":     "raise ValueError('é' * 10**6)",
		"mutual recursion": "def a(): b()\ndef b(): a()\ntry: a()\nexcept RecursionError: raise ValueError('last')",
		"shared members":   "g = KeyError()\nfor _ in range(9): g = ExceptionGroup('g', [g] * 15)\nraise ValueError('last') from g",
		"long chain":       "e = None\nfor _ in range(10**4):\n n = ValueError('last'); n.__cause__ = e; e = n\nraise e",
	} {
		t.Run(name, func(t *testing.T) {
			got := report(t, source, "main.py", traceback.Options{MaxBytes: 2000})
			if len(got.Text) > 5000 || !strings.HasPrefix(got.Summary, "ValueError: ") || !strings.HasSuffix(got.Text, got.Summary+"\n") {
				t.Errorf("%d bytes, with the summary %.60q", len(got.Text), got.Summary)
			}
		})
	}
}
