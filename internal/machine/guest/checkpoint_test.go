package guest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

const programs = "../../../testdata/checkpoint/"

var interpreter = sandbox.Config{Type: "embedded"}

func machineWith(t *testing.T, variable string) sandbox.Config {
	if os.Getenv(variable) == "" {
		testenv.Lacks(t, "%s is not set", variable)
	}
	config := sandbox.Config{Type: "subprocess", Settings: fmt.Appendf(nil, `{"python": %q}`, os.Getenv(variable))}
	testenv.NeedsJail(t, config)
	return config
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(programs + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type session struct {
	sandbox.Session
	t         *testing.T
	workspace string
}

func open(t *testing.T, config sandbox.Config) session {
	if config.Workspace == "" {
		config.Workspace = t.TempDir()
	}
	s, err := sandbox.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return session{s, t, config.Workspace}
}

func (s session) prints(code, want string) {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), sandbox.Request{Code: code, DiscardValue: true})
	if err != nil {
		s.t.Fatal(err)
	}
	if result.Error != nil {
		result.Stdout += result.Error.Traceback
	}
	if result.Stdout != want {
		s.t.Errorf("it printed\n%s\nwant\n%s", result.Stdout, want)
	}
}

// moveTo returns a session that has loaded what s saves, and all that either has omitted.
func (s session) moveTo(config sandbox.Config) (session, []sandbox.Omission) {
	s.t.Helper()
	saved, err := s.Describe().Checkpoints.Save(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	config.Workspace = s.workspace
	next := open(s.t, config)
	omitted, err := next.Describe().Checkpoints.Load(s.t.Context(), saved.Parts)
	if err != nil {
		s.t.Fatal(err)
	}
	return next, append(saved.Omitted, omitted...)
}

func TestProgramsMove(t *testing.T) {
	oldest, newest := machineWith(t, "SANDBOA_OLDEST_CPYTHON"), machineWith(t, "SANDBOA_CPYTHON")
	routes := map[string][]sandbox.Config{
		"interpreter, newest, newest": {interpreter, newest, newest}, "interpreter, oldest, oldest": {interpreter, oldest, oldest},
		"newest, newest": {newest, newest}, "oldest, oldest": {oldest, oldest},
	}
	for _, program := range []string{"data", "definitions", "modules", "portable"} {
		for name, route := range routes {
			if program == "modules" && route[0].Type != interpreter.Type {
				continue // a machine does not look for changes to a library's own values
			}
			t.Run(program+"/"+name, func(t *testing.T) {
				t.Parallel()
				before, after, _ := strings.Cut(read(t, program+".py"), "# checkpoint\n")
				s := open(t, route[0])
				s.prints(before, "")
				for _, config := range route[1:] {
					var omitted []sandbox.Omission
					if s, omitted = s.moveTo(config); omitted != nil {
						t.Errorf("it omits %v", omitted)
					}
				}
				s.prints(after, read(t, program+".out"))
			})
		}
	}
}

func TestWhatCannotMoveIsNamed(t *testing.T) {
	oldest, newest := machineWith(t, "SANDBOA_OLDEST_CPYTHON"), machineWith(t, "SANDBOA_CPYTHON")
	const common = "import collections, datetime\nclass Kept:\n    def twice(self): return [self.day] * 2\nkept = Kept()\nkept.day = collections.Counter([datetime.date.min])\n"
	for _, c := range []struct {
		from, to   sandbox.Config
		code, want string
	}{
		{interpreter, newest, "import hashlib, logging; ring = [[], hashlib.md5()]; inner = ring[0]; inner.append(ring); logging.basicConfig()", "ring inner the module logging"},
		{interpreter, oldest, "def newer(x):\n match x:\n  case 1: pass", "newer"},
		{newest, newest, "import os, threading; lock = threading.Lock(); both = [kept, open(os.devnull)]; os.mkfifo(os.environ['TMPDIR'] + '/p')", "the file /tmp/p lock both"},
		{oldest, newest, "low, high = lambda: 1, lambda: 2", "low high"},
		{newest, interpreter, "import dataclasses\n@dataclasses.dataclass\nclass Row: pass", "Row"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			s := open(t, c.from)
			s.prints(common, "")
			s.prints(c.code, "")
			next, omitted := s.moveTo(c.to)
			var names []string
			for _, o := range omitted {
				names = append(names, o.Name)
			}
			if strings.Join(names, " ") != c.want {
				t.Errorf("it omits %v", omitted)
			}
			next.prints("print(kept.twice()[1])", "Counter({datetime.date(1, 1, 1): 1})\n")
		})
	}
}

// A module in the workspace keeps its state and is not run again. One that is installed is imported.
func TestModulesMove(t *testing.T) {
	from, to, library := interpreter, machineWith(t, "SANDBOA_CPYTHON"), t.TempDir()
	from.PythonPath, to.PythonPath, from.Workspace = []string{library}, []string{library}, t.TempDir()
	for _, path := range []string{filepath.Join(library, "installed.py"), filepath.Join(from.Workspace, "mine.py")} {
		if err := os.WriteFile(path, []byte("seen = []\nclass Item:\n    def note(self): seen.append(self.n); return seen"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s := open(t, from)
	s.prints("import installed, mine\nitems = installed.Item(), mine.Item()\nfor item in items: item.n = 1; item.note()", "")
	for range 2 {
		var omitted []sandbox.Omission
		if s, omitted = s.moveTo(to); omitted != nil {
			t.Errorf("it omits %v", omitted)
		}
	}
	s.prints("import mine as again\nprint([item.note() for item in items], type(items[0]) is installed.Item, type(items[1]) is again.Item)", "[[1], [1, 1]] True True\n")
}

func TestGoldenCheckpointsLoad(t *testing.T) {
	config := machineWith(t, "SANDBOA_CPYTHON")
	for _, name := range []string{"v1/data", "v1/definitions", "v1/modules", "v1/portable"} {
		const headerBytes = 32
		data, s := []byte(read(t, name+".checkpoint")), open(t, config)
		checkpoints := s.Describe().Checkpoints
		if _, err := checkpoints.Load(t.Context(), parts.Seal([][]byte{data[headerBytes : len(data)-3]})); err == nil || !strings.HasPrefix(err.Error(), "the checkpoint is damaged") {
			t.Errorf("%s, cut short: %v", name, err)
		}
		if omitted, err := checkpoints.Load(t.Context(), [][]byte{data[:headerBytes], data[headerBytes:]}); err != nil || omitted != nil {
			t.Errorf("%s: %v, omitting %v", name, err, omitted)
		}
		s.prints(read(t, name+".next"), read(t, name+".prints"))
	}
}

func TestSavingKeepsWithinTheMemoryLimit(t *testing.T) {
	config := machineWith(t, "SANDBOA_CPYTHON")
	config.Limits.MaxMemory = 128 << 20
	s := open(t, config)
	s.prints("text, small = 'x' * 70_000_000, [1]", "")
	next, omitted := s.moveTo(config)
	if fmt.Sprint(omitted) != "[{text it is more than can be saved within the memory limit}]" {
		t.Errorf("it omits %v", omitted)
	}
	s.prints("print(len(text))", "70000000\n")
	next.prints("print(small)", "[1]\n")
}
