package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The test's own binary is the program, when it is told to be.
func TestMain(m *testing.M) {
	if os.Getenv("SANDBOA_TEST_IS_MAIN") != "" {
		main()
	}
	m.Run()
}

func run(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(self, args...)
	command.Dir, command.Env, command.Stdin = dir, append(os.Environ(), "SANDBOA_TEST_IS_MAIN=1"), strings.NewReader(input)
	output, err := command.CombinedOutput()
	return fmt.Sprintf("%s[%v]", output, err)
}

func TestAnEarlyRunIsLikeAnyOther(t *testing.T) {
	dir := t.TempDir()
	const script = "import sys, time\nprint(sys.argv, __name__)\ntime.sleep(0.1)\nopen('out', 'a').write('x')\nprint('e', file=sys.stderr)\n1 / 0"
	if err := os.WriteFile(filepath.Join(dir, "a.py"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"['a.py', 'x'] __main__\ne\nTraceback": {"a.py", "x"},
		"['-c', 'y']\n[exit status 3]":         {"-c", "import sys; print(sys.argv); sys.exit(3)", "y"},
		"piped\n[<nil>]":                       {"-"},
		"missing.py":                           {"missing.py"},
		"MemoryError":                          {"-c", "'x' * 10**9"},
		"needs an argument":                    {"-c"},
	} {
		early := run(t, dir, "print('piped')", append([]string{"run"}, args...)...)
		usual := run(t, dir, "print('piped')", append([]string{"run", "--timeout=300"}, args...)...)
		if early != usual || !strings.Contains(early, want) {
			t.Errorf("%q gave %q, and with a flag %q; want %q", args, early, usual, want)
		}
	}
	if text, err := os.ReadFile(filepath.Join(dir, ".workspace", "out")); string(text) != "xx" {
		t.Errorf("the workspace has %q, %v", text, err)
	}
}

func TestAnEarlyRunObeysTheConfiguration(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(".", filepath.Join(dir, ".workspace")); err != nil {
		t.Skip(err)
	}
	if got := run(t, dir, "", "run", "-c", "1"); !strings.Contains(got, "where a script could write configuration") {
		t.Errorf("a workspace that leads to the configuration gave %q", got)
	}
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sandboa.json"), []byte(`{"sandboxes": {"embedded": false}}`), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := run(t, dir, "", "run", "-c", "1"); !strings.Contains(got, "no sandbox is enabled") {
		t.Errorf("got %q", got)
	}
}

// One import of regexp, runtime/debug or the like below package earlyrun would double the start-up time.
func TestAnEarlyRunComesBeforeTheClients(t *testing.T) {
	t.Setenv("GODEBUG", "inittrace=1")
	before, after, _ := strings.Cut(run(t, t.TempDir(), "", "--version"), "/internal/earlyrun @")
	for _, slow := range []string{"net/http", "github.com/distribution/reference", "github.com/openai/openai-go/v3", "k8s.io/api/core/v1"} {
		if line := "init " + slow + " @"; strings.Contains(before, line) || !strings.Contains(after, line) {
			t.Errorf("%s is not initialised after package earlyrun", slow)
		}
	}
}

func TestAnEarlyRunReachesMainOnlyWithALargeHeap(t *testing.T) {
	t.Setenv("GODEBUG", "inittrace=1")
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	const churn = "for _ in range(%d): junk = bytearray(10**6)\nprint('done')"
	for script, want := range map[string]bool{
		fmt.Sprintf(churn, 200):                                false,
		"kept = bytearray(10**8)\n" + fmt.Sprintf(churn, 5000): true,
	} {
		output := run(t, t.TempDir(), "", "run", "-c", script)
		if got := strings.Contains(output, "init net/http @"); got != want || !strings.Contains(output, "done\n") {
			t.Errorf("%q: initialised the clients: %v, want %v; it ended with %q", script, got, want, output[max(len(output)-200, 0):])
		}
	}
}
