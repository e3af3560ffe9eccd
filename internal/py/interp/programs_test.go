package interp_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/budget"
	"github.com/sandboa/sandboa/internal/py/hosttest"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/traceback"
	"github.com/sandboa/sandboa/internal/py/vfs"
)

const testdata = "../../../testdata"

// TestPrograms runs every program for which CPython's output is on file.
func TestPrograms(t *testing.T) {
	for _, pattern := range []string{"python/*/*.py", "conformance/*.py", "speed/*.py"} {
		programs, err := filepath.Glob(filepath.Join(testdata, pattern))
		if err != nil || len(programs) == 0 {
			t.Errorf("no programs match %s: %v", pattern, err)
		}
		for _, program := range programs {
			stem := strings.TrimSuffix(program, ".py")
			t.Run(filepath.Base(filepath.Dir(program))+"/"+filepath.Base(stem), func(t *testing.T) {
				t.Parallel()
				compareLines(t, runProgram(t, program), read(t, stem+".out"))
			})
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func runProgram(t *testing.T, path string) string {
	defer func() {
		if r := recover(); r != nil {
			t.Fatalf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	var out strings.Builder
	files, err := vfs.New(vfs.Config{Workspace: t.TempDir(), Limits: vfs.Limits{Bytes: 1e9, Open: 1024}})
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	s := interp.New(&hosttest.Host{Stdout: &out, View: files}, budget.Limits{CPU: time.Minute, Memory: 256 << 20})
	sys.SettingsOf(s.Thread).Path = []string{vfs.Workspace}
	s.Begin(context.Background())
	defer s.End()
	_, err = s.Execute(read(t, path), filepath.Base(path))
	if _, stopped := asyncio.Finish(s.Thread); err == nil {
		err = stopped
	}
	if e := object.Catch(err); e != nil {
		t.Error(traceback.Format(s.Thread, e, traceback.Options{}).Text)
	} else if err != nil {
		t.Error(err)
	}
	return out.String()
}

func compareLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	if len(gotLines) != len(wantLines) {
		t.Errorf("printed %d lines, CPython %d", len(gotLines)-1, len(wantLines)-1)
	}
	for i, shown := 0, 0; i < min(len(gotLines), len(wantLines)) && shown < 5; i++ {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d:\n    got: %.400s\nCPython: %.400s", i+1, gotLines[i], wantLines[i])
			shown++
		}
	}
}
