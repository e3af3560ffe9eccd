package sandboxtest

import (
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

func runnerChecks() []check {
	return []check{{"results", givesResults}, {"files", persistsFiles}, {"timeout", timesOutSnippets}, {"output", capsOutput}}
}

type runner struct {
	sandbox.Runner
	t *testing.T
}

func newRunner(t *testing.T, config sandbox.Config) runner {
	t.Helper()
	config.Workspace = ""
	opened, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := opened.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return runner{opened, t}
}

func (r runner) execute(language, code string) sandbox.Execution {
	r.t.Helper()
	execution, err := r.Execute(r.t.Context(), sandbox.Snippet{Language: language, Code: code})
	if err != nil {
		r.t.Fatalf("%s\nfailed: %v", code, err)
	}
	return execution
}

func (r runner) prints(language, code, want string) {
	r.t.Helper()
	if execution := r.execute(language, code); !execution.Success || execution.Stdout != want {
		r.t.Errorf("%s\ngave %+v, want %q", code, execution, want)
	}
}

// isStopped checks that a limit ends some Python, and that what it printed first is kept.
func (r runner) isStopped(code string, limit sandbox.Limit) sandbox.Execution {
	r.t.Helper()
	execution := r.execute("python", "print('so far')\n"+code)
	if execution.Success || execution.ExitCode == 0 || execution.Metadata["limit"] != string(limit) {
		r.t.Errorf("%s\nexited %d with %v and %.500q, want the limit %q", code, execution.ExitCode, execution.Metadata, execution.Stderr, limit)
	}
	contains(r.t, "stdout", execution.Stdout, "so far\n")
	return execution
}

func givesResults(t *testing.T, config sandbox.Config) {
	config.Metadata = map[string]any{"job": 7}
	r := newRunner(t, config)
	r.prints("", "print(2 + 2)", "4\n")
	e := r.execute("python", "import sys\nprint('out')\nprint('err', file=sys.stderr)\nsys.exit(3)")
	if e.Success || e.ExitCode != 3 || e.Stdout != "out\n" || e.Stderr != "err\n" || e.Metadata["job"] != 7 || e.Metadata["limit"] != nil {
		t.Errorf("got %+v", e)
	}
	contains(t, "stderr", r.execute("python", "1 / 0").Stderr, "ZeroDivisionError")
	if _, err := r.Execute(t.Context(), sandbox.Snippet{Language: "no such language"}); err == nil {
		t.Error("an unknown language ran")
	}
}

func persistsFiles(t *testing.T, config sandbox.Config) {
	const code = "import os\nprint(os.path.exists('note'))\nopen('note', 'w').close()"
	config.PersistFiles = false
	forgetful := newRunner(t, config)
	forgetful.prints("python", code, "False\n")
	forgetful.prints("python", code, "False\n")
	config.PersistFiles = true
	one, other := newRunner(t, config), newRunner(t, config)
	one.prints("python", code, "False\n")
	one.prints("python", code, "True\n")
	other.prints("python", code, "False\n")
}

func timesOutSnippets(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout, config.PersistFiles = shortTimeout(t, config), true
	r := newRunner(t, config)
	r.isStopped("import time\nopen('note', 'w').close()\ntime.sleep(60)", sandbox.TimeLimit)
	r.prints("python", "open('note').close()", "")
}

func capsOutput(t *testing.T, config sandbox.Config) {
	config.MaxOutput = 100_000
	if e := newRunner(t, config).isStopped("for _ in range(100_000): print('x' * 999)", sandbox.OutputLimit); len(e.Stdout) > 100_000 {
		t.Errorf("%d bytes were kept", len(e.Stdout))
	}
}
