package worker

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/machine/jail"
	"github.com/sandboa/sandboa/python"
)

// workersOf returns the workers that descend from a process.
func workersOf(host int) (ids []int) {
	for _, process := range jail.Descendants(host) {
		if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process.ID)); strings.Contains(string(arguments), marker) {
			ids = append(ids, process.ID)
		}
	}
	return ids
}

// onlyWorker opens a session, and returns it with the id of its worker.
func onlyWorker(t *testing.T, limits python.Limits) (session, int) {
	RetireIdle()
	eventually(t, "earlier workers have gone", func() bool { return len(workersOf(os.Getpid())) == 0 })
	s := openIn(t, t.TempDir(), python.Options{Limits: limits})
	ids := workersOf(os.Getpid())
	if len(ids) != 1 {
		t.Fatalf("the workers are %v", ids)
	}
	return s, ids[0]
}

func TestAWorkerThatOverrunsItsDeadlineIsReplaced(t *testing.T) {
	defer func(usual time.Duration) { baseGrace = usual }(baseGrace)
	baseGrace = 200 * time.Millisecond
	s, id := onlyWorker(t, python.Limits{Timeout: 2 * time.Second})
	// The signal takes a moment to stop every thread, in which a shorter script could end.
	result := s.gives("import time\nawait freeze()\ntime.sleep(60)", lostDuring, does("freeze", func() { _ = syscall.Kill(id, syscall.SIGSTOP) }))
	if !strings.Contains(fmt.Sprint(result.Error), errStuck.Error()) {
		t.Error(result.Error)
	}
	s.gives("1", "1")
}

func TestAWorkerIsConfined(t *testing.T) {
	t.Setenv("SANDBOA_TEST_SECRET", "hunter2")
	_, id := onlyWorker(t, python.Limits{})
	if environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id)); err != nil || strings.Contains(string(environment), "hunter2") {
		t.Errorf("its environment is %q: %v", environment, err)
	}
	if JailKind() == "" && os.Getenv("CI") != "true" {
		t.Skip("there is no jail here")
	}
	if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", id)); !strings.Contains(string(status), "Seccomp:\t2") {
		t.Errorf("its status is %s", status)
	}
	if _, err := os.Stat(fmt.Sprintf("/proc/%d/root%s", id, t.TempDir())); err == nil && JailKind() == "namespaces" {
		t.Error("it sees a directory that it was not given")
	}
}

func TestNoWorkerOutlivesItsHost(t *testing.T) {
	const rootVariable = "SANDBOA_TEST_HOST"
	if root := os.Getenv(rootVariable); root != "" {
		if os.Getenv("SANDBOA_TEST_JAIL") == "false" {
			Jail = nil
		}
		openIn(t, root, python.Options{}).gives("await tell()\nwhile True: pass", "", does("tell", func() { fmt.Println("running") }))
	}
	for _, jailed := range []string{"true", "false"} {
		host := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		host.Env = append(os.Environ(), rootVariable+"="+t.TempDir(), "SANDBOA_TEST_JAIL="+jailed)
		output, _ := host.StdoutPipe()
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		ids := workersOf(host.Process.Pid)
		_, _ = host.Process.Kill(), host.Wait()
		if line != "running\n" || len(ids) != 1 {
			t.Fatalf("got %q, and the workers %v", line, ids)
		}
		eventually(t, "the worker has gone", func() bool {
			arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", ids[0]))
			return !strings.Contains(string(arguments), marker)
		})
	}
}
