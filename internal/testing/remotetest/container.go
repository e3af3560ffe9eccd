package remotetest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// Confined checks a container's defaults from inside it.
func Confined(t *testing.T, config sandbox.Config) {
	t.Setenv("SANDBOA_HOST_VARIABLE", "x")
	s := Open(t, config)
	Gives(t, s, `import os
status = dict(line.split(':', 1) for line in open('/proc/self/status'))
root = [line.split()[3] for line in open('/proc/mounts') if line.split()[1] == '/'][-1]
os.getuid() != 0, int(status['CapEff'], 16), int(status['CapBnd'], 16), int(status.get('NoNewPrivs', 1)), root[:2]`, "(True, 0, 0, 1, 'ro')")
	Gives(t, s, "'SANDBOA_HOST_VARIABLE' in os.environ, os.path.exists('/var/run/secrets/kubernetes.io')", "(False, False)")
}

// Limits checks those that package sandboxtest leaves to each machine.
func Limits(t *testing.T, config sandbox.Config) {
	config.Limits.MaxDisk = 20e6
	e, err := Execute(t, config, "python", "import time\nfor i in range(30):\n    with open(str(i), 'wb') as f: f.write(b'x' * 1_000_000)\ntime.sleep(20)")
	if err != nil || e.Metadata["limit"] != "disk" && !strings.Contains(e.Stderr, "No space left") {
		t.Errorf("too many bytes gave %+v, %v", e, err)
	}
	config.Limits.MaxDuration = 2 * time.Second
	if e, err = Execute(t, config, "python", "import time\nwhile time.process_time() < 10: pass"); err != nil || e.Metadata["limit"] != "cpu" {
		t.Errorf("too much CPU time gave %+v, %v", e, err)
	}
}

// Survives checks a guest that kills all that it can.
func Survives(t *testing.T, config sandbox.Config) {
	s := Open(t, config)
	Gives(t, s, "import os, signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN); x = 1\nwith open('kept', 'w') as f: f.write('k')\nos.kill(os.getppid(), signal.SIGTERM)", "")
	Gives(t, s, "x", "1")
	Contains(t, Run(t, s, "os.kill(os.getppid(), signal.SIGKILL); signal.pause()"), "SystemError", "replaced by a new one")
	Gives(t, s, "'x' in globals(), open('kept').read()", "(False, 'k')")
}

// WithoutPython checks an image that has a shell and no more.
func WithoutPython(t *testing.T, config sandbox.Config) {
	config.Workspace, config.PersistFiles, config.Env = t.TempDir(), true, map[string]string{"GREETING": "a b'$c\n"}
	config.Limits.Timeout = 5 * time.Second
	write(t, config.Workspace, map[string]string{"in": "1"})
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	const daemon, count = "(setsid sleep 77 >/dev/null 2>&1 &); sleep 77 & ", "ps | grep -c '[s]leep 77'"
	for _, c := range []struct {
		code, stdout string
		status       int
	}{
		{`printf %s "$GREETING"; mkdir d; cat in - >'d/o ut'; exit 3`, "a b'$c\n", 3},
		{daemon + "sleep 0.5; " + count, "2\n", 0},
		{count, "0\n", 1},
		{daemon + "echo so far; wait", "so far\n", 124},
		{count, "0\n", 1},
	} {
		if e, err := runner.Execute(t.Context(), sandbox.Snippet{Language: "sh", Code: c.code}); err != nil || e.Stdout != c.stdout || e.ExitCode != c.status {
			t.Errorf("%s\ngave %+v, %v", c.code, e, err)
		}
	}
	holds(t, config.Workspace, map[string]string{"in": "1", "d": "/", "d/o ut": "1"})
	for language, program := range map[string]string{"python": "python3", "javascript": "node"} {
		_, err := runner.Execute(t.Context(), sandbox.Snippet{Language: language})
		Contains(t, fmt.Sprint(err), config.Image, "has no program", program)
	}
	config.Limits.MaxMemory, config.Limits.Timeout = 50e6, time.Minute
	if e, err := Execute(t, config, "sh", `x=x; for i in $(seq 29); do x=$x$x; done`); err != nil || e.Metadata["limit"] != "memory" {
		t.Errorf("too much memory gave %+v, %v", e, err)
	}
	_, err = sandbox.Open(t.Context(), config)
	Contains(t, fmt.Sprint(err), config.Image, "python3")
}

// Twenty opens that many sessions at once, and returns their names once all are closed.
func Twenty(t *testing.T, config sandbox.Config) []string {
	config.Limits.Timeout = 2 * time.Minute
	names := make([]string, 20)
	var opened, closed sync.WaitGroup
	opened.Add(len(names))
	for i := range names {
		config := config
		config.Workspace = t.TempDir()
		closed.Go(func() {
			session, err := sandbox.Open(t.Context(), config)
			opened.Done()
			if opened.Wait(); err != nil {
				t.Error(err)
				return
			}
			code := fmt.Sprintf("import os\nopen('%d', 'w').close()\nprint(os.uname().nodename, end='')\nos.listdir()", i)
			result, err := session.Run(t.Context(), sandbox.Request{Code: code})
			if names[i] = result.Stdout; err != nil || result.Value != fmt.Sprintf("['%d']", i) {
				t.Errorf("got %+v, %v", result, err)
			}
			if err := session.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	closed.Wait()
	return names
}

const hostVariable = "SANDBOA_TEST_IS_HOST"

// KilledHost runs the test again as a host, kills that while its guest is busy, and returns the guest's name.
func KilledHost(t *testing.T, config sandbox.Config) string {
	if config.Workspace = os.Getenv(hostVariable); config.Workspace != "" {
		config.Limits.Timeout = 2 * time.Minute
		code := "import os, time\nos.system('setsid sleep 120 &')\nprint('guest', os.uname().nodename)\ntime.sleep(120)"
		_, err := Open(t, config).Run(context.Background(), sandbox.Request{Code: code, Stdout: os.Stdout})
		t.Fatal("the host was not killed: ", err)
	}
	host := exec.Command(os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	host.Env = append(os.Environ(), hostVariable+"="+t.TempDir())
	output, err := host.StdoutPipe()
	if err == nil {
		err = host.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(output)
	line, _ := lines.ReadString('\n')
	name, started := strings.CutPrefix(strings.TrimSpace(line), "guest ")
	if !started {
		rest, _ := io.ReadAll(lines)
		t.Errorf("the host said: %s%s", line, rest)
	}
	_ = host.Process.Kill()
	_ = host.Wait()
	return name
}
