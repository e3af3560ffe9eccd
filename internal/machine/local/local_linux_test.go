package local

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

// RunSuite is sandboxtest.Run, which a test inside this package cannot import: it imports the package.
var RunSuite func(*testing.T, sandbox.Config)

func configFor(t testing.TB, settings map[string]string) sandbox.Config {
	t.Helper()
	text, _ := json.Marshal(settings)
	config := sandbox.Config{Type: "subprocess", Settings: text}
	testenv.NeedsJail(t, config)
	return config
}

func inEachJail(t *testing.T, test func(t *testing.T, config sandbox.Config)) {
	t.Parallel()
	for _, isolation := range []string{namespaces, landlocked} {
		t.Run(isolation, func(t *testing.T) {
			t.Parallel()
			test(t, configFor(t, map[string]string{"isolation": isolation}))
		})
	}
}

func execute(t testing.TB, config sandbox.Config, code string) sandbox.Execution {
	t.Helper()
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	execution, err := runner.Execute(t.Context(), sandbox.Snippet{Code: code})
	if err != nil {
		t.Fatal(err)
	}
	return execution
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSuite(t *testing.T) { inEachJail(t, RunSuite) }

func TestUnconfined(t *testing.T) {
	t.Parallel()
	config := configFor(t, map[string]string{"isolation": unconfined})
	RunSuite(t, config)
	e := execute(t, config, "import os; print(os.environ.get('SANDBOA_MARKER'))")
	if protections := fmt.Sprint(e.Metadata["protections"]); e.Stdout != "None\n" || e.Metadata["isolation"] != unconfined ||
		protections != "[cgroups rlimits]" && protections != "[rlimits]" {
		t.Errorf("%+v", e)
	}
}

// TestWithoutUserNamespaces runs again in a user namespace of its own, in which it forbids further ones.
func TestWithoutUserNamespaces(t *testing.T) {
	if os.Getenv("OWN_USER_NAMESPACE") == "" {
		t.Parallel()
		configFor(t, map[string]string{"isolation": namespaces})
		configFor(t, map[string]string{"isolation": landlocked})
		command := again("^TestWithoutUserNamespaces$/./^(memory|processes|output|descendants)$", "OWN_USER_NAMESPACE=1")
		command.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestWithoutUserNamespaces/machine/") {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	if mapping := strings.Fields(string(must(os.ReadFile("/proc/self/uid_map")))); len(mapping) != 3 || mapping[2] != "1" {
		t.Fatal("this is not the test's own namespace, so its limit is left alone")
	}
	write(t, "/proc/sys/user/max_user_namespaces", "0")

	_, err := sandbox.Open(t.Context(), sandbox.Config{Type: "subprocess", Workspace: t.TempDir(), Settings: []byte(`{"isolation":"namespaces"}`)})
	if !strings.Contains(fmt.Sprint(err), "user namespaces cannot be used") {
		t.Errorf("got %v", err)
	}
	if e := execute(t, sandbox.Config{}, "print(1)"); e.Stdout != "1\n" || e.Metadata["isolation"] != landlocked {
		t.Errorf("%+v", e)
	}
	if allowed, _ := attempts(t, sandbox.Config{}); len(allowed) > 0 {
		t.Errorf("the guest could do %q", allowed)
	}
	RunSuite(t, sandbox.Config{Type: "subprocess"})

	// The interpreter's workers fall back too, and can still set times and modes.
	session := remotetest.Open(t, sandbox.Config{Type: "embedded", Workspace: t.TempDir(), Settings: []byte(`{"isolation": "process"}`)})
	remotetest.Contains(t, session.Describe().Isolation, landlocked)
	remotetest.Gives(t, session, "import os, shutil; open('/tmp/a', 'w').close(); os.utime('/tmp/a', (5, 5)); shutil.move('/tmp/a', 'a'); os.chmod('a', 0o600); os.stat('a').st_mtime", "5.0")
}

// attempts tries only what it sets up itself.
func attempts(t *testing.T, config sandbox.Config) (allowed []string, all int) {
	dir := must(os.MkdirTemp("", "marker")) // a short name, for the socket
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	marker := write(t, filepath.Join(dir, "marker"), "secret")
	tcp, named := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("unix", filepath.Join(dir, "s")))
	abstract := must(net.Listen("unix", "@"+dir))
	victim := exec.Command("sleep", "60")
	victim.Env = []string{"MARKER=secret"}
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_, _, _, _, _ = tcp.Close(), named.Close(), abstract.Close(), victim.Process.Kill(), victim.Wait()
	}()
	docs := t.TempDir()
	write(t, filepath.Join(docs, "page"), "text")
	config.PythonPath = []string{docs}
	lines := []string{
		"open(marker).read()",
		"open(marker, 'a')",
		"os.chmod(marker, 0o600)",
		"os.utime(marker)",
		"os.listdir(os.path.dirname(marker))",
		"os.symlink(marker, 'link'); open('link').read()",
		"open(docs + '/page', 'a')",
		"socket.create_connection(('127.0.0.1', port))",
		"socket.socket(socket.AF_UNIX).connect(os.path.dirname(marker) + '/s')",
		"socket.socket(socket.AF_UNIX).connect('\\0' + os.path.dirname(marker))",
		"os.kill(victim, 0)",
		"resource.prlimit(victim, resource.RLIMIT_CORE)",
		"open('own', 'w').close(); os.chmod('own', 0o4755)",
	}
	e := execute(t, config, fmt.Sprintf(`import os, resource, socket
marker, port, victim = %q, %d, %d
docs = os.environ['PYTHONPATH'].split(':')[1]
assert open(docs + '/page').read() == 'text'
for line in %s:
    try: exec(line); print(line)
    except OSError: pass`, marker, tcp.Addr().(*net.TCPAddr).Port, victim.Process.Pid, must(json.Marshal(lines))))
	if !e.Success {
		t.Fatalf("%+v", e)
	}
	return strings.FieldsFunc(e.Stdout, func(r rune) bool { return r == '\n' }), len(lines)
}

// The unconfined run shows that each attempt can succeed.
func TestIsolation(t *testing.T) {
	t.Run(unconfined, func(t *testing.T) {
		if allowed, all := attempts(t, configFor(t, map[string]string{"isolation": unconfined})); len(allowed) != all {
			t.Errorf("only these succeed with no jail: %q", allowed)
		}
	})
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		if allowed, _ := attempts(t, config); len(allowed) > 0 {
			t.Errorf("the guest could do %q", allowed)
		}
	})
}

func TestMain(m *testing.M) {
	_ = os.Setenv("SANDBOA_MARKER", "secret")
	if os.Getenv("CI") != "true" && landlockVersion() < landlockTruncates {
		_ = flag.Set("test.skip", "^Example$") // it may find no jail, and cannot skip itself
	}
	os.Exit(m.Run())
}

func TestEnvironmentAndPrivileges(t *testing.T) {
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		config.Env = map[string]string{"GIVEN": "yes"}
		e := execute(t, config, `import ctypes, os
print(os.environ.get('GIVEN'), os.environ.get('SANDBOA_MARKER'))
libc, sets = ctypes.CDLL(None), (ctypes.c_uint32 * 6)()
libc.capget((ctypes.c_uint32 * 2)(0x20080522), sets)
print(sum(sets), libc.prctl(39, 0, 0, 0, 0), libc.prctl(21))  # capabilities, no new privileges, seccomp
def is_open(fd):
    try: return bool(os.fstat(fd))
    except OSError: return False
print([*filter(is_open, range(64))])`)
		if want := "yes None\n0 1 2\n[0, 1, 2]\n"; e.Stdout != want {
			t.Errorf("got %+v, want %q", e, want)
		}
	})
}

func TestNetworkCanBeAllowed(t *testing.T) {
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		config.Network = true
		e := execute(t, config, fmt.Sprintf("import socket; socket.create_connection(('127.0.0.1', %d))", listener.Addr().(*net.TCPAddr).Port))
		if !e.Success || strings.Contains(fmt.Sprint(e.Metadata["protections"]), "no network") {
			t.Errorf("%+v", e)
		}
	})
}

func TestDiskAndCPULimits(t *testing.T) {
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		config.Limits.MaxDisk, config.Limits.MaxDuration = 2e6, time.Second
		for code, limit := range map[string]sandbox.Limit{
			"import time\nfor i in range(10): open(str(i), 'w').write('x' * 10**6)\ntime.sleep(20)": sandbox.DiskLimit,
			"import os\nfor _ in range(300): os.mkdir('d'); os.chdir('d')":                          sandbox.DiskLimit,
			"import time\nwhile time.process_time() < 5: pass":                                      sandbox.CPULimit,
		} {
			if e := execute(t, config, code); e.Success || e.Metadata["limit"] != string(limit) {
				t.Errorf("%s\ngave %+v", code, e)
			}
		}
	})
}

func TestDiskGrowth(t *testing.T) { inEachJail(t, remotetest.Disk) }

func TestDirectories(t *testing.T) {
	t.Parallel()
	config := configFor(t, map[string]string{"isolation": namespaces})
	config.WorkingDir, config.Keep = "/work/here", true
	config.Mounts = []sandbox.Mount{{Path: "/docs", FS: fstest.MapFS{"a": {Data: []byte("text")}}}, {Path: "/gone", Dir: "missing"}}
	e := execute(t, config, "import os\nprint(os.getcwd(), open('/docs/a').read(), os.access('/', os.W_OK))\nopen('left', 'w')")
	dir, _ := e.Metadata["directory"].(string)
	if _, err := os.Stat(filepath.Join(dir, "left")); err != nil || e.Stdout != "/work/here text False\n" {
		t.Fatalf("%+v, %v", e, err)
	}
	_ = os.RemoveAll(filepath.Dir(dir))

	// A link that one guest leaves does not move the next one's mount point.
	outside := t.TempDir()
	config.Keep, config.Workspace, config.Mounts = false, t.TempDir(), nil
	execute(t, config, fmt.Sprintf("import os; os.symlink(%q, 'sub')", outside))
	config.Mounts = []sandbox.Mount{{Path: "/work/here/sub/docs", Dir: t.TempDir()}}
	_, err := must(sandbox.NewRunner(config)).Execute(t.Context(), sandbox.Snippet{})
	if err == nil || len(must(os.ReadDir(outside))) > 0 {
		t.Errorf("the link was followed: %v", err)
	}
}

func TestCancelledOpening(t *testing.T) {
	config := configFor(t, nil)
	config.Workspace = t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := sandbox.Open(ctx, config); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestVirtualenv(t *testing.T) {
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		venv := t.TempDir()
		if output, err := exec.Command("python3", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
			testenv.Lacks(t, "%v: %s", err, output)
		}
		write(t, filepath.Join(must(filepath.Glob(venv + "/lib/*/site-packages"))[0], "mine.py"), "print('found')")
		beside := write(t, filepath.Join(venv, "notes"), "secret")
		config.Settings = fmt.Appendf(nil, `%s,"python":%q}`, config.Settings[:len(config.Settings)-1], venv+"/bin/python")
		if e := execute(t, config, fmt.Sprintf("import mine\ntry: open(%q)\nexcept OSError: print('hidden')", beside)); e.Stdout != "found\nhidden\n" {
			t.Errorf("%+v", e)
		}
	})
}

// The worker is written for the oldest and must work on the newest.
func TestOtherPythons(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"SANDBOA_OLDEST_CPYTHON", "SANDBOA_CPYTHON"} {
		t.Run(variable, func(t *testing.T) {
			if os.Getenv(variable) == "" {
				testenv.Lacks(t, "%s is not set", variable)
			}
			t.Parallel()
			configFor(t, map[string]string{"isolation": namespaces, "python": os.Getenv(variable)})
			path := "PATH=" + filepath.Dir(os.Getenv(variable)) + ":" + os.Getenv("PATH")
			if output, err := again("^TestSuite$/namespaces/^(session|values|machine|checkpoints)$", path).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// again returns this binary, set to run some of its tests.
func again(tests string, env ...string) *exec.Cmd {
	command := exec.Command("/proc/self/exe", "-test.run", tests, "-test.v", "-test.parallel", "6")
	command.Env, command.Dir = append(os.Environ(), env...), "/"
	return command
}

func TestAsOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests already run as one")
	}
	t.Parallel()
	testenv.NeedsProgram(t, "/usr/bin/python3")
	const tests = "^Test(Isolation|EnvironmentAndPrivileges|Suite)$/./^(machine|runner)$/^(memory|processes|output|descendants)$"
	command := again(tests, "PATH=/usr/bin:/bin", "TMPDIR=/tmp")
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestDeathOfTheHost(t *testing.T) {
	if isolation := os.Getenv("HOST_ISOLATION"); isolation != "" {
		config := sandbox.Config{Workspace: os.Getenv("HOST_WORKSPACE"), Settings: fmt.Appendf(nil, `{"isolation":%q}`, isolation)}
		if os.Getenv("HOST_IS_BRIEF") != "" {
			execute(t, config, "")
			return
		}
		_, err := must(sandbox.NewRunner(config)).Execute(t.Context(), sandbox.Snippet{Stdout: os.Stdout, Code: `import fcntl, os, time
fcntl.flock(lock := open('lock', 'w'), fcntl.LOCK_EX)
if os.fork() == 0:
    os.setsid()
    if os.fork(): os._exit(0)
    print('ready')
time.sleep(60)`})
		t.Fatal(err)
	}
	t.Parallel()
	for _, isolation := range []string{namespaces, landlocked, unconfined} {
		t.Run(isolation, func(t *testing.T) {
			configFor(t, map[string]string{"isolation": isolation})
			workspace, temp := t.TempDir(), t.TempDir()
			host := again("^TestDeathOfTheHost$", "HOST_ISOLATION="+isolation, "HOST_WORKSPACE="+workspace, "TMPDIR="+temp)
			lines := bufio.NewScanner(must(host.StdoutPipe()))
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			for lines.Scan() && lines.Text() != "ready" {
			}
			lock := must(os.Open(filepath.Join(workspace, "lock")))
			defer lock.Close()
			held := func() bool { return unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil }
			if !held() {
				t.Error("the guest is not running")
			}
			leftAfterAnotherRun := func() []string {
				if output, err := again("^TestDeathOfTheHost$", "HOST_ISOLATION="+isolation, "HOST_IS_BRIEF=1", "TMPDIR="+temp).CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
				left := must(filepath.Glob(temp + "/sandboa-*"))
				for _, parent := range new(cgroupParents()).dirs() {
					left = append(left, must(filepath.Glob(fmt.Sprintf("%s/sandboa-%d-*", parent, host.Process.Pid)))...)
				}
				return left
			}
			if left := leftAfterAnotherRun(); len(left) == 0 || !strings.HasPrefix(left[0], temp) {
				t.Errorf("the directory of a live host was removed: %q", left)
			}
			_, _ = host.Process.Kill(), host.Wait()
			for deadline := time.Now().Add(20 * time.Second); held(); time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the guest outlived its host")
				}
			}
			for tries := 0; len(leftAfterAnotherRun()) > 0; tries++ { // the dead take a moment to leave a cgroup
				if tries == 10 {
					t.Fatalf("a later run left %q", leftAfterAnotherRun())
				}
			}
		})
	}
}

// TestLesserKernels runs with features switched off, in a process of its own.
func TestLesserKernels(t *testing.T) {
	version := os.Getenv("LANDLOCK_VERSION")
	if version == "" {
		t.Parallel()
		configFor(t, map[string]string{"isolation": landlocked})
		for _, version := range []string{"0", "4"} {
			if output, err := again("^TestLesserKernels$", "LANDLOCK_VERSION="+version).CombinedOutput(); err != nil {
				t.Errorf("Landlock %s: %v\n%s", version, err, output)
			}
		}
		return
	}
	namespacesWork = func() error { return syscall.EPERM }
	cgroupParents = func() cgroup { return cgroup{} }
	landlockVersion = func() int { return int(version[0] - '0') }
	if version == "0" {
		_, err := sandbox.Open(t.Context(), sandbox.Config{Type: "subprocess", Workspace: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), `"isolation": "none"`) {
			t.Errorf("got %v", err)
		}
		return
	}
	e := execute(t, sandbox.Config{}, fmt.Sprintf("import os; os.kill(%d, 0)", os.Getpid()))
	if e.Metadata["isolation"] != landlocked || !strings.Contains(e.Stderr, "PermissionError") {
		t.Errorf("%+v", e)
	}
	// RLIMIT_NPROC does not bind root.
	e = execute(t, sandbox.Config{MaxProcesses: 10}, "import os, time\nfor _ in range(30):\n    if os.fork() == 0: break\ntime.sleep(20)")
	if e.Metadata["limit"] != string(sandbox.ProcessLimit) {
		t.Errorf("%+v", e)
	}
}

func TestFromAnotherModule(t *testing.T) {
	t.Parallel()
	configFor(t, nil)
	dir, root := t.TempDir(), must(filepath.Abs("../../.."))
	_, requirements, _ := strings.Cut(string(must(os.ReadFile(root+"/go.mod"))), "\n")
	// The name sorts first, so that its init would be the first to run.
	write(t, dir+"/go.mod", "module a.example/a\n"+requirements+"require github.com/sandboa/sandboa v0.0.0\nreplace github.com/sandboa/sandboa => "+root+"\n")
	write(t, dir+"/go.sum", string(must(os.ReadFile(root+"/go.sum"))))
	_ = os.Mkdir(dir+"/early", 0o700)
	write(t, dir+"/early/early.go", fmt.Sprintf(`package early
import "os"
func init() {
	log, _ := os.OpenFile(%q, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	log.WriteString("init\n")
}`, dir+"/log"))
	write(t, dir+"/main.go", `package main
import ("context"; "fmt"; _ "a.example/a/early"; "github.com/sandboa/sandboa"; "github.com/sandboa/sandboa/sandbox")
func main() {
	result, err := sandboa.ExecuteCode(context.Background(), "print(2 + 2)", sandboa.CodeOptions{RunIn: &sandbox.Config{}})
	fmt.Print(result.Stdout, result.Stderr, err)
}`)
	command := exec.Command("go", "run", ".")
	command.Dir = dir
	output, err := command.CombinedOutput()
	if log, _ := os.ReadFile(dir + "/log"); err != nil || string(output) != "4\n<nil>" || string(log) != "init\n" {
		t.Errorf("%v: it printed %q and logged %q", err, output, log)
	}
}
