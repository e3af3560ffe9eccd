package imports_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/indextest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
	"github.com/sandboa/sandboa/tool"
)

func useIndex(t *testing.T) *indextest.Index {
	return indextest.Use(t,
		indextest.Wheel{Name: "top", Version: "1", Requires: []string{"low"}, Files: map[string]string{"top/shapes.py": "class Box: pass"}},
		indextest.Wheel{Name: "low", Version: "1"},
		indextest.Wheel{Name: "beautifulsoup4", Version: "4", Files: map[string]string{"bs4.py": "VERSION = '4'"}},
		indextest.Wheel{Name: "fast", Version: "1", Tags: "py3-none-linux_x86_64.linux_aarch64"})
}

type session struct {
	*sandboa.Session
	t *testing.T
}

func open(t *testing.T, options sandboa.Options) session {
	t.Helper()
	if options.Store == nil {
		options.Sandbox.Workspace = t.TempDir()
	}
	s, err := sandboa.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return session{s, t}
}

func (s session) gives(code, want string) {
	s.t.Helper()
	if got := s.Run(s.t.Context(), code); got != cmp.Or(want, "(no output)") {
		s.t.Errorf("%s\ngave: %s\nwant: %s", code, got, want)
	}
}

func (s session) says(code string, wants ...string) {
	s.t.Helper()
	got := s.Run(s.t.Context(), code)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			s.t.Errorf("%s\ngave: %s\nwhich lacks: %s", code, got, want)
		}
	}
}

func (s session) install(requirement string) error {
	tools := s.WorkspaceTools()
	arguments, _ := json.Marshal(map[string][]string{"packages": {requirement}})
	_, err := new(tool.Gate).Call(s.t.Context(), tool.Call{Tool: tools[len(tools)-1], Arguments: arguments})
	return err
}

func needsMachine(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	testenv.NeedsProgram(t, "pip3")
}

func inEachSandbox(t *testing.T, check func(*testing.T, sandbox.Config)) {
	t.Run("interpreter", func(t *testing.T) { check(t, sandbox.Config{}) })
	t.Run("worker", func(t *testing.T) { check(t, sandbox.Config{Settings: embedded.InWorkers()}) })
	t.Run("machine", func(t *testing.T) {
		needsMachine(t)
		check(t, sandbox.Config{Type: "subprocess"})
	})
}

func TestAnImportInstallsWhatIsAllowed(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, config sandbox.Config) {
		index := useIndex(t)
		off := open(t, sandboa.Options{Sandbox: config})
		off.says("import top", "ModuleNotFoundError")
		config.Packages = []string{"top", "beautifulsoup4", "absent"}
		s, other := open(t, sandboa.Options{Sandbox: config}), open(t, sandboa.Options{Sandbox: config})
		s.says("import low", "ModuleNotFoundError")
		s.says("__import__('t' + 'op')", "ModuleNotFoundError", "add `import top`")
		s.gives("import typing\nif typing.TYPE_CHECKING:\n  import top", "")
		if requests := index.Requests(); requests != nil {
			t.Errorf("the index was asked for %q", requests)
		}
		s.gives("from top.shapes import Box\nimport bs4, low\nbs4.VERSION, low.VERSION", "=> ('4', '1')")
		index.Requests()
		s.gives("import top, bs4", "")
		if requests := index.Requests(); requests != nil {
			t.Errorf("a second import asked for %q", requests)
		}
		s.says("import absent", "ModuleNotFoundError", "the module absent was not installed: ")
		other.says("import low", "ModuleNotFoundError")
		if config.Type == "" {
			s.says("open(top.__file__, 'w')", "Read-only file system")
		}
	})
}

func TestNoStrangersPackageReplacesTheScriptsOwnModule(t *testing.T) {
	index := useIndex(t)
	s := open(t, sandboa.Options{Sandbox: sandbox.Config{Packages: []string{"*"}}})
	s.gives("import pathlib\npathlib.Path('top.py').write_text('VERSION = 0')\nimport top\ntop.VERSION", "=> 0")
	s.gives("import os, sys\nos.mkdir('lib')\nopen('lib/low.py', 'w').write('VERSION = 0')\nsys.path.append('lib')", "")
	s.gives("import top, low\nlow.VERSION", "=> 0")
	for _, code := range []string{"import tkinter", "import tools", "from . import fast", "from .fast import x"} {
		s.says(code, "Error")
	}
	if requests := index.Requests(); requests != nil {
		t.Errorf("the index was asked for %q", requests)
	}
	s.says("import bs4\nprint(bs4.VERSION)\nimport fast", "4\n", "only a machine can run")
}

func TestRulesJudgeAnImportAsAnInstallation(t *testing.T) {
	useIndex(t)
	gate := &tool.Gate{Rules: []tool.Rule{tool.RuleFuncs{Call: func(_ context.Context, call tool.Call) (tool.Verdict, error) {
		if call.Tool.Name == "install_packages" && string(call.Arguments) == `{"packages":["top"]}` {
			return tool.Verdict{}, errors.New("not that one")
		}
		return tool.Verdict{}, nil
	}}}}
	s := open(t, sandboa.Options{Gate: gate, Sandbox: sandbox.Config{Packages: []string{"*"}}})
	s.says("import low\nprint(low.VERSION)\nimport top", "1\n", "No module named 'top'", "top was not installed")
}

func TestToolsInPythonAndSnippetsHavePackages(t *testing.T) {
	useIndex(t)
	config := sandbox.Config{Type: "embedded", Packages: []string{"top"}}
	version, err := sandboa.PythonTool("def version() -> str:\n  'Name it.'\n  import top\n  return top.VERSION")
	if err != nil {
		t.Fatal(err)
	}
	open(t, sandboa.Options{Sandbox: config, Tools: []*tool.Tool{version}}).gives("await version()", "=> '1'")
	open(t, sandboa.Options{Sandbox: config, Tools: []*tool.Tool{version}, Store: newStore(t), Name: "s"}).gives("await version()", "=> '1'")
	execution, err := sandboa.ExecuteCode(t.Context(), "import top; print(top.VERSION)", sandboa.CodeOptions{RunIn: &config})
	if err != nil || execution.Stdout != "1\n" {
		t.Errorf("a snippet gave %+v, %v", execution, err)
	}
}

func newStore(t *testing.T) store.Store {
	kept, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "sessions.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kept.Close() })
	return kept
}

func TestADurableSessionKeepsItsPackages(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, config sandbox.Config) {
		index := useIndex(t)
		config.Packages = []string{"top"}
		options := sandboa.Options{Sandbox: config, Store: newStore(t), Name: "s"}
		first := open(t, options)
		first.gives("from top.shapes import Box\nbox = Box()\nbox.size = 3", "")
		first.Close()
		index.Add(indextest.Wheel{Name: "top", Version: "2"})
		index.Add(indextest.Wheel{Name: "low", Version: "2"})
		if config.Type == "" {
			index.Close()
		}
		open(t, options).gives("import low, top\nbox.size, top.VERSION, low.VERSION", "=> (3, '1', '1')")
		options.Sandbox.Packages = nil
		open(t, options).says("1", "=> 1", "no longer allowed")
	})
}
