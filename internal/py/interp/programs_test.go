package interp_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/testing/cpythontest"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

const testdata = "../../../testdata"

// TestPrograms runs every program for which CPython's output is on file.
func TestPrograms(t *testing.T) {
	eachProgram(t, "python/*/*.py conformance/*.py speed/*.py", func(t *testing.T, program, want string) {
		compareLines(t, runProgram(t, program), want)
	})
}

// TestOutputsOnFile keeps the .out files honest: each is what CPython prints.
func TestOutputsOnFile(t *testing.T) {
	t.Parallel()
	cpythontest.Path(t)
	eachProgram(t, "*/*.out */*/*.out", func(t *testing.T, program, onFile string) {
		if filepath.Base(filepath.Dir(program)) == "packages" {
			return // the package regression has what these import, and checks them
		}
		// The host has no workspace; CPython's current folder stands for it.
		if source := read(t, program); strings.Contains(source, `open("/workspace/`) {
			program = filepath.Join(t.TempDir(), filepath.Base(program))
			write(t, program, strings.ReplaceAll(source, `open("/workspace/`, `open("`))
		}
		compareLines(t, onFile, cpythontest.Run(t, program))
	})
}

// eachProgram runs a parallel subtest for each program that one of the patterns matches, by its .py or its .out file.
func eachProgram(t *testing.T, patterns string, test func(t *testing.T, program, output string)) {
	for pattern := range strings.FieldsSeq(patterns) {
		files, err := filepath.Glob(filepath.Join(testdata, pattern))
		if err != nil || len(files) == 0 {
			t.Errorf("no files match %s: %v", pattern, err)
		}
		for _, file := range files {
			stem := strings.TrimSuffix(file, filepath.Ext(file))
			t.Run(filepath.Base(filepath.Dir(stem))+"/"+filepath.Base(stem), func(t *testing.T) {
				t.Parallel()
				test(t, stem+".py", read(t, stem+".out"))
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

func runProgram(t *testing.T, path string, prepare ...func(*interp.Session)) string {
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
	defer s.Release()
	defer s.End()
	for _, step := range prepare {
		step(s)
	}
	_, err = s.Execute(read(t, path), filepath.Base(path))
	if _, stopped := asyncio.Finish(s.Thread); err == nil {
		err = stopped
	}
	if stopped := lifetime.EndCall(s.Thread); err == nil {
		err = stopped
	}
	if err == nil {
		err = lifetime.Exit(s.Thread)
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
