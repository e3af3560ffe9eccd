package local

import (
	"io"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

// BenchmarkStart times `python -c pass` bare, under bubblewrap and in the jail, and a call
// on a warm session. They take turns, so that a busy machine slows them alike.
func BenchmarkStart(b *testing.B) {
	config := configFor(b, map[string]string{"isolation": namespaces})
	config.Workspace, config.WorkingDir, config.MaxProcesses, config.Limits.MaxMemory = b.TempDir(), "/workspace", 256, 2e9
	m := must(Open(b.Context(), config)).(*local)
	defer m.Close()
	session := must(sandbox.Open(b.Context(), config))
	defer session.Close()
	must(session.Run(b.Context(), sandbox.Request{Code: "x = 1"}))

	python := []string{m.programs.python, "-c", "pass"}
	bwrap := []string{
		testenv.NeedsProgram(b, "bwrap"), "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc",
		"--dev", "/dev", "--tmpfs", "/tmp", "--bind", config.Workspace, "/workspace", "--chdir", "/workspace",
	}
	for _, path := range m.readable() {
		bwrap = append(bwrap, "--ro-bind", path, path)
	}
	spawn := func(args []string) bool {
		command := exec.Command(args[0], args[1:]...)
		command.Env, command.Stdout, command.Stderr = []string{}, io.Discard, io.Discard
		return command.Run() == nil
	}
	times := map[string][]time.Duration{}
	measure := func(name string, succeeds func() bool) {
		began := time.Now()
		if !succeeds() {
			b.Fatalf("%s failed", name)
		}
		times[name] = append(times[name], time.Since(began))
	}
	for b.Loop() {
		measure("cpython", func() bool { return spawn(python) })
		measure("bwrap", func() bool { return spawn(slices.Concat(bwrap, python)) })
		measure("jail", func() bool {
			return must(m.Exec(b.Context(), sandbox.Command{Args: python, Stdout: io.Discard, Stderr: io.Discard})).Code == 0
		})
		for range 10 {
			measure("call", func() bool { return must(session.Run(b.Context(), sandbox.Request{Code: "x + 1"})).Value == "2" })
		}
	}
	median := map[string]float64{}
	for name, durations := range times {
		slices.Sort(durations)
		median[name] = durations[len(durations)/2].Seconds() * 1000
		b.ReportMetric(median[name], name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median["jail"]/median["bwrap"], "jail/bwrap")
	b.ReportMetric(median["cpython"]/median["call"], "calls/cpython")
}
