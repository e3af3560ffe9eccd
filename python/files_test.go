package python_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sandboa/sandboa/python"
)

func openWith(t *testing.T, options python.Options) *python.Session {
	t.Helper()
	session, err := python.NewSession(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// expect runs pairs of code and the start of its outcome.
func expect(t *testing.T, session *python.Session, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := outcome(t.Context(), session, pairs[i], nil); !strings.HasPrefix(got, pairs[i+1]) || pairs[i+1] == "" && got != "" {
			t.Errorf("%s\n got: %s\nwant: %s", pairs[i], got, pairs[i+1])
		}
	}
}

func hostFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestNoWorkspace(t *testing.T) {
	expect(t, openWith(t, python.Options{}),
		`open("f", "w")`, "OSError: [Errno 30] Read-only file system (this sandbox has no workspace): 'f'",
		`open("f")`, "FileNotFoundError: [Errno 2] No such file or directory (this sandbox has no workspace): 'f'",
		`import tempfile; tempfile.mkdtemp()`, "OSError: [Errno 30] Read-only file system (this sandbox has no workspace)",
		`import os; os.listdir("/"), dict(os.environ), open(os.devnull, "w").write("x")`, "([], {}, 1)")
}

func TestUnclosedFilesReachTheHost(t *testing.T) {
	dir := t.TempDir()
	session := openWith(t, python.Options{Workspace: dir, Limits: python.Limits{MaxDuration: 300 * time.Millisecond}})
	onHost := func() string {
		data, _ := os.ReadFile(filepath.Join(dir, "log"))
		return string(data)
	}
	tool := func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.Marshal(onHost()) }
	if got := outcome(t.Context(), session, `log = open("log", "w"); log.write("1"); await f()`, tool); got != "'1'" {
		t.Errorf("the tool read %s", got)
	}
	for _, c := range [][3]string{
		{`log.write("2")`, "1", "12"},
		{`log.write("3"); 1 / 0`, "ZeroDivisionError", "123"},
		{"log.write('4')\nwhile True: pass", "TimeoutError", "1234"},
	} {
		if expect(t, session, c[0], c[1]); onHost() != c[2] {
			t.Errorf("after %s the host has %q", c[0], onHost())
		}
	}
}

func TestFileLimits(t *testing.T) {
	limits := python.Limits{MaxDisk: 3e6, MaxFiles: 20, MaxOpenFiles: 50, MaxMemory: 2e6}
	expect(t, openWith(t, python.Options{Workspace: t.TempDir(), Limits: limits}),
		"with open('f', 'w') as out:\n while True: out.write('x' * 1000)", "OSError: [Errno 28] No space left on device (a session may add 3000000 bytes",
		`open("f").read()`, "MemoryError",
		`import os; os.path.getsize("f"), open("f", "w").write("abc")`, "(3000000, 3)",
		`sum(len(open("f").read()) for _ in range(10000))`, "30000",
		`held = [open("f") for _ in range(51)]`, "OSError: [Errno 24] Too many open files (the limit is 50",
		`held = [open("f") for _ in range(40)]; [open("f").read() for _ in range(200)]; {h.read() for h in held}`, "{'abc'}",
		"for _ in range(100): open('g', 'w').write('x' * 500_000); os.remove('g')", "",
		"for n in range(99): os.mkdir(f'/tmp/{n}')", "OSError: [Errno 28] No space left on device (a session may add 20 files")
}

func TestEarlierUseCountsAgainstTheLimits(t *testing.T) {
	workspace := t.TempDir()
	hostFile(t, filepath.Join(workspace, "old"), strings.Repeat("x", 120))
	hostFile(t, filepath.Join(workspace, "empty"), "")
	options := python.Options{Workspace: workspace, Limits: python.Limits{MaxDisk: 100, MaxFiles: 2}, DiskUsed: 120, FilesUsed: 2}
	expect(t, openWith(t, options),
		`open("old", "a").write("x")`, "OSError: [Errno 28] No space left on device (a session may add 100 bytes",
		`open("new", "w")`, "OSError: [Errno 28] No space left on device (a session may add 2 files",
		`import shutil; shutil.disk_usage(".").free`, "0",
		`open("old", "w").write("x" * 100)`, "100",
		`import os; os.remove("old"); open("new", "w").write("x" * 100)`, "100")
}

func TestTemporaryDirectoryIsPrivate(t *testing.T) {
	workspace, temporary := t.TempDir(), t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temporary)
	}
	first, second := openWith(t, python.Options{Workspace: workspace}), openWith(t, python.Options{Workspace: workspace})
	expect(t, first, `open("/tmp/f", "w").write("x")`, "1", `open("/tmp/f").read()`, "'x'")
	expect(t, second, `import os; os.listdir("/tmp")`, "[]")
	if err := first.Close(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("Close left %v", left)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	const refused = "PermissionError: [Errno 1] Operation not permitted "
	expect(t, openWith(t, python.Options{Workspace: t.TempDir(), Mounts: []python.Mount{{Path: "/docs", FS: fstest.MapFS{"f": {Data: []byte("x")}}}}}),
		`import os, pathlib; os.system("true")`, refused+"(os.system: this sandbox has no processes",
		`pathlib.Path("a").symlink_to("b")`, refused+"(os.symlink: this sandbox makes only files and directories",
		`open("a", "w"); os.chmod("a", 0o755)`, refused+"(this sandbox makes no file executable",
		`os.chmod("a", 0o4644)`, refused+"(this sandbox makes no file executable",
		`os.chmod("a", 0)`, refused+"(a file must stay readable",
		`os.chmod(".", 0o700)`, refused+"(the permissions of /workspace are the host's",
		`os.chmod("/docs/f", 0o600)`, "OSError: [Errno 30]",
		`open("/docs/f", "a")`, "OSError: [Errno 30] Read-only file system (write under /workspace or /tmp): '/docs/f'",
		`open("/docs/f").read()`, "'x'")
}

func TestLibraries(t *testing.T) {
	workspace, library := t.TempDir(), t.TempDir()
	hostFile(t, filepath.Join(library, "lib", "__init__.py"), "from .part import n")
	hostFile(t, filepath.Join(library, "lib", "part.py"), "n = 7")
	for _, name := range []string{"lib.py", "fnmatch.py", "re.py"} {
		hostFile(t, filepath.Join(workspace, name), "raise SystemError")
	}
	expect(t, openWith(t, python.Options{Workspace: workspace, PythonPath: []string{library}}),
		`import lib; lib.n, lib.__file__`, "(7, '/site-packages/1/lib/__init__.py')",
		`open(lib.__file__, "w")`, "OSError: [Errno 30]",
		`import glob; glob.glob("r*.py")`, "['re.py']",
		`open("own.py", "w").write("n = 8"); import own; own.n`, "8")
	if _, err := python.NewSession(python.Options{Workspace: workspace, PythonPath: []string{filepath.Join(workspace, "lib")}}); err == nil {
		t.Error("accepted a library in the workspace")
	}
}
