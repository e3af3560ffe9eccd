//go:build unix

package regression

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
	"github.com/sandboa/sandboa/python"
)

// timedOnCPython runs each argument, and prints its CPU time.
const timedOnCPython = `import sys, time
for code in sys.argv[1:]:
    start = time.process_time(); exec(code); print(time.process_time() - start)`

// BenchmarkPackages reports our CPU time, the collector's included, as a multiple of CPython's. A program's first line is its import.
// Both have run it before, so CPython has its .pyc files and we have our cache.
func BenchmarkPackages(b *testing.B) {
	library := inputs(b, "packages")
	programs, _ := filepath.Glob("../../../testdata/packages/speed/*.py")
	for _, program := range programs {
		b.Run(strings.TrimSuffix(filepath.Base(program), "_work.py"), func(b *testing.B) {
			text, err := os.ReadFile(program)
			if err != nil {
				b.Fatal(err)
			}
			parts, compiled := strings.SplitN(string(text), "\n", 2), b.TempDir()
			ourTimes(b, library, parts)
			theirTimes(b, library, compiled, parts)
			var ours, theirs [2]float64
			for b.Loop() {
				our, their := ourTimes(b, library, parts), theirTimes(b, library, compiled, parts)
				for i := range parts {
					ours[i], theirs[i] = ours[i]+our[i], theirs[i]+their[i]
				}
			}
			b.ReportMetric(ours[0]/theirs[0], "import/CPython")
			b.ReportMetric(ours[1]/theirs[1], "work/CPython")
		})
	}
}

func processSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func ourTimes(b *testing.B, library string, parts []string) (seconds []float64) {
	session, err := python.NewSession(python.Options{PythonPath: []string{library}, Workspace: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	defer session.Close()
	for _, code := range parts {
		start := processSeconds()
		if result, err := session.Run(b.Context(), python.Request{Code: code}); err != nil {
			b.Fatal(err)
		} else if result.Error != nil {
			b.Fatal(result.Error.Traceback)
		}
		seconds = append(seconds, processSeconds()-start)
	}
	return seconds
}

func theirTimes(b *testing.B, library, compiled string, parts []string) (seconds []float64) {
	arguments := append([]string{"-S", "-X", "pycache_prefix=" + compiled, "-c", timedOnCPython}, parts...)
	command := exec.CommandContext(b.Context(), cpythontest.Path(b), arguments...)
	command.Env, command.Stderr = []string{"PYTHONPATH=" + library}, os.Stderr
	output, err := command.Output()
	if err != nil {
		b.Fatal(err)
	}
	for field := range strings.FieldsSeq(string(output)) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil {
			b.Fatal(err)
		}
		seconds = append(seconds, number)
	}
	return seconds
}
