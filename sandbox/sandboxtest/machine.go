package sandboxtest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

func isMachine(t *testing.T, config sandbox.Config) bool {
	s := open(t, config)
	defer s.Close()
	return s.Describe().Shell != nil
}

func machineChecks() []check {
	return []check{
		{"languages", runsLanguages}, {"files", movesFiles}, {"bridge", keepsTheBridgeClean}, {"dead worker", replacesWorkers},
		{"stubborn script", replacesStubbornWorkers}, {"descendants", endsDescendants}, {"memory", boundsMemory}, {"processes", boundsProcesses},
		{"figures", showsFiguresOnce},
	}
}

func runsLanguages(t *testing.T, config sandbox.Config) {
	config.Env, config.PersistFiles = map[string]string{"GREETING": "a b'$c"}, true
	r := newRunner(t, config)
	r.prints("sh", `echo "$GREETING"; cat`, "a b'$c\n")
	// An image need not have the others.
	if r.execute("sh", "command -v bash").Success {
		r.prints("bash", "words=(a b); echo ${#words[@]}", "2\n")
	}
	if r.execute("sh", "command -v node").Success {
		r.prints("javascript", "console.log([1, 2].map(n => n * 2))", "[ 2, 4 ]\n")
	}
}

func movesFiles(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	machine := s.Describe().Shell
	content := bytes.Repeat([]byte{0, 255, '\r', '\n'}, 250_000)
	if err := machine.Put(t.Context(), "a b/in.bin", bytes.NewReader(content)); err != nil {
		t.Fatal(err)
	}
	s.gives("import pathlib\npathlib.Path('a b/out.bin').write_bytes(pathlib.Path('a b/in.bin').read_bytes()[4:])", "999996")
	file, err := machine.Get(t.Context(), "a b/out.bin")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got, err := io.ReadAll(file); err != nil || !bytes.Equal(got, content[4:]) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := machine.Get(t.Context(), "missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := machine.Get(t.Context(), "a b"); err == nil {
		t.Error("a directory was opened as a file")
	}
}

func keepsTheBridgeClean(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	machine := s.Describe().Shell
	for _, name := range []string{"json.py", "asyncio.py", "sitecustomize.py"} {
		if err := machine.Put(t.Context(), name, strings.NewReader("raise SystemExit('shadowed')")); err != nil {
			t.Fatal(err)
		}
	}
	s.gives("import asyncio, os\nprint('a')\nos.system('echo b; cat')\nos.write(1, b'd\\0\\0\\0\\1\\0\\0\\0\\2{}')\nawait asyncio.sleep(0, 1)", "a\nb\nd\x00\x00\x00\x01\x00\x00\x00\x02{}1")
	s.gives("if (pid := os.fork()) == 0: print('child')\nelse: os.waitpid(pid, 0); print('parent')", "child\nparent\n")
	s.gives("os.system('head -c 1000000 /dev/zero')", strings.Repeat("\x00", 1e6)+"0")
	s.gives("input()", "EOFError: EOF when reading a line")
}

func replacesWorkers(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	for _, death := range []string{
		"os._exit(9)",
		"for fd in range(3, 10):\n    try: os.write(fd, b'o' + b'\\xff' * 8)\n    except OSError: pass\ntime.sleep(60)",
	} {
		result := s.run("import os, time\nx = 1\nopen('kept', 'w').close()\nprint('so far')\n" + death)
		if !result.Reset || result.Error == nil || !strings.HasPrefix(result.Stdout, "so far\n") {
			t.Errorf("%s\ngave %+v", death, result)
		}
		s.gives("import os\n'x' in globals(), os.path.exists('kept')", "(False, True)")
	}

	// This one dies between two calls, when told to. The lock shows when it has gone.
	s.gives(`import fcntl, threading, time
fcntl.flock(lock := open('lock', 'w'), fcntl.LOCK_EX)
def leave():
    while not os.path.exists('go'): time.sleep(0.01)
    os._exit(0)
threading.Thread(target=leave).start()`, "")
	tell := sandbox.Snippet{Language: "python", Code: "import fcntl; open('go', 'w'); fcntl.flock(open('lock'), fcntl.LOCK_EX)"}
	if e, err := s.Describe().Shell.Execute(t.Context(), tell); err != nil || !e.Success {
		t.Fatalf("%+v, %v", e, err)
	}
	if result := s.gives("'lock' in globals()", "False"); !result.Reset {
		t.Error("the loss of the variables was not reported")
	}
}

func replacesStubbornWorkers(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout = shortTimeout(t, config)
	s := open(t, config)
	code := "import time\nfor _ in range(5):\n    try: time.sleep(20)\n    except BaseException: pass"
	if result := s.gives(code, timeoutError(config)); !result.Reset {
		t.Error("the session was not reset")
	}
	s.gives("'time' in globals()", "False")
}

// daemon leaves a detached process that holds a lock for a minute. isHeld looks for it.
const (
	daemon = `import fcntl, os, time
lock = open('lock', 'w')
fcntl.flock(lock, fcntl.LOCK_EX)
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.dup2(lock.fileno(), 0); os.closerange(1, 1024)
        os.execve('/bin/sleep', ['sleep', '60'], {})
    os._exit(0)
os.wait()
lock.close()
`
	isHeld = `import fcntl
try: fcntl.flock(open('lock'), fcntl.LOCK_EX | fcntl.LOCK_NB); print(False)
except BlockingIOError: print(True)`
)

func endsDescendants(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout, config.PersistFiles = shortTimeout(t, config), true
	r := newRunner(t, config)
	r.prints("python", daemon+isHeld, "True\n")
	r.prints("python", isHeld, "False\n")
	r.isStopped(daemon+"time.sleep(60)", sandbox.TimeLimit)
	r.prints("python", isHeld, "False\n")
	s := open(t, config)
	s.gives(daemon+isHeld+"\ntime.sleep(60)", "True\n"+timeoutError(config))
	s.gives(isHeld, "False\n")
}

func boundsMemory(t *testing.T, config sandbox.Config) {
	const hog = "import time\nheld = [b'x' * 10_000_000 for _ in range(25)]\ntime.sleep(20)"
	config.Limits.MaxMemory = 100e6
	newRunner(t, config).isStopped(hog, sandbox.MemoryLimit)
	s := open(t, config)
	if result := s.run(hog); result.Error == nil || result.Error.Type != "MemoryError" {
		t.Errorf("got %+v", result)
	}
	s.gives("1", "1")
}

func boundsProcesses(t *testing.T, config sandbox.Config) {
	config.MaxProcesses = 20
	const loop = "import os, time\nfor _ in range(60):\n    if os.fork() == 0:\n        time.sleep(20); os._exit(0)\ntime.sleep(20)"
	// Either a fork fails, or the machine ends them all.
	e := newRunner(t, config).execute("python", loop)
	if e.Success || e.Metadata["limit"] != string(sandbox.ProcessLimit) && !strings.Contains(e.Stderr, "BlockingIOError") {
		t.Errorf("got %+v", e)
	}
}
