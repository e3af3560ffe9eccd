package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// standInOutside lays out two benchmarks as pyperformance does. The second fails in sandboa.
func standInOutside(t *testing.T) outside {
	o := outside{library: t.TempDir()}
	write(t, filepath.Join(o.library, "pyperf.py"), pyperf)
	for _, benchmark := range []struct{ name, code string }{
		{"sum", `import pyperf
runner = pyperf.Runner()
runner.argparser.add_argument("--up-to", default=10)
runner.bench_func("sum", sum, range(runner.parse_args().up_to))`},
		{"refusal", `import pyperf
if __file__.startswith("/site-packages/"): raise ValueError("not CPython")
pyperf.Runner().bench_time_func("refusal", float)`},
	} {
		folder := filepath.Join(o.library, "pyperformance", "data-files", "benchmarks", "bm_"+benchmark.name)
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(folder, "run_benchmark.py"), benchmark.code)
		path := filepath.Join(t.TempDir(), benchmark.name+".py")
		write(t, path, pyperformanceProgram(`"`+benchmark.name+`", 3`))
		o.programs = append(o.programs, outsideProgram{pyperformanceGroup, path})
	}
	return o
}

// Every measure runs, on small data and without Monty, which would need the network.
func TestMeasuresRun(t *testing.T) {
	b := &bench{rounds: 1, shrink: 20, progress: io.Discard}
	b.python = cpythontest.Path(t)
	folder := t.TempDir()
	if err := b.build(folder); err != nil {
		t.Fatal(err)
	}
	b.programs = []string{filepath.Join(folder, "sum.py")}
	b.untuned = b.programs
	write(t, b.programs[0], "print(sum(range(1000000)))")
	write(t, filepath.Join(folder, "sum.out"), "499999500000\n")
	b.outside = standInOutside(t)
	for _, m := range measures {
		before := len(b.report.summary)
		if err := b.take([]string{m.name}); err != nil {
			t.Fatal(err)
		}
		if len(b.report.summary) == before {
			t.Errorf("%s added no row", m.name)
		}
	}
	if text := b.report.markdown(); !strings.Contains(text, "CPython 3.14.") || !strings.Contains(text, "\n| sum | ") {
		t.Errorf("the report lacks the version or the program:\n%s", text)
	}
	if text := b.report.markdown(); !strings.Contains(text, "mean of 1 benchmarks") || !strings.Contains(text, "cannot run: `ValueError: not CPython`") {
		t.Errorf("a program that fails must be listed, and left out of the mean:\n%s", text)
	}

	write(t, b.outside.programs[0].path, "import os\nprint(os.getcwd())")
	if err := b.measureOutside(); err == nil {
		t.Error("a program whose output differs from CPython's was timed")
	}
	write(t, filepath.Join(folder, "sum.out"), "0\n")
	if err := b.measurePrograms(); err == nil {
		t.Error("a program that printed the wrong answer was timed")
	}
}

func TestRatios(t *testing.T) {
	var r report
	programs := []ratio{{"a", 0.002, 0.004}, {"b", 0.008, 0.001}}
	r.compare("mean", seconds, meanOf("CPython", programs))
	r.compare("worst", seconds, worstOf(programs))
	r.compare("small", size, ratio{"other", 2500, 2.5e6})
	r.compare("alone", seconds, ratio{"Monty", 1e-5, 0})
	want := [][]string{
		{"mean", "4 ms", "CPython: 2 ms", "2.00×"},
		{"worst", "8 ms", "b: 1 ms", "8.00×"},
		{"small", "2.5 KB", "other: 2.5 MB", "1/1000"},
		{"alone", "10 µs", absent, absent},
	}
	if !slices.EqualFunc(r.summary, want, slices.Equal) {
		t.Errorf("got  %q\nwant %q", r.summary, want)
	}
}

func TestUpdateDocument(t *testing.T) {
	path := filepath.Join(t.TempDir(), "performance.md")
	write(t, path, "above\n"+startMarker+"old\n"+endMarker+"\nbelow\n")
	if err := updateDocument(path, "new\n"); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != "above\n"+startMarker+"new\n"+endMarker+"\nbelow\n" {
		t.Errorf("got %q", got)
	}
	write(t, path, "no markers")
	if updateDocument(path, "new\n") == nil {
		t.Error("a file without markers was accepted")
	}
}
