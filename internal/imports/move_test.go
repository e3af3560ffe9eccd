package imports_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
	"github.com/sandboa/sandboa/tool"
)

const where = "__import__('sys').implementation.name"

func escalating(packages ...string) sandbox.Config {
	return sandbox.Config{Type: "embedded", Packages: packages, EscalateTo: &sandbox.Config{Type: "subprocess"}}
}

func TestSuiteBeforeTheMove(t *testing.T) { sandboxtest.Run(t, escalating()) }

func init() {
	sandbox.Register("moved", func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		config.Type, config.EscalateTo, config.Moved = "embedded", escalating().EscalateTo, true
		return sandbox.Open(ctx, config)
	})
}

func TestSuiteAfterTheMove(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	sandboxtest.Run(t, sandbox.Config{Type: "moved"})
}

func TestTheMoveCarriesTheSession(t *testing.T) {
	needsMachine(t)
	useIndex(t)
	config := escalating("top", "fast")
	config.Settings = embedded.InWorkers()
	calls := 0
	count := tool.New("count", "", func(context.Context, struct{}) (int, error) { calls++; return calls, nil })
	s := open(t, sandboa.Options{Sandbox: config, Tools: []*tool.Tool{count}})
	if prompt := s.Prompt(t.Context()); !strings.Contains(prompt, "top, fast") || !strings.Contains(prompt, "moves there") {
		t.Error(prompt)
	}
	files := s.Files()
	s.gives(`
		from top.shapes import Box
		box, rows = Box(), [await count()]
		box.rows = rows
		def double(x): return x * 2
		half = (n for n in range(5)); next(half)
		with open('note', 'w') as f: f.write('kept')
		`+where, "=> 'sandboa'")
	s.says("print(await count())\nimport fast\n"+where, "2\n", "=> 'cpython'", "has moved to real CPython", "for fast", "half (")
	s.gives("box.rows is rows, double(await count()), open('note').read()", "=> (True, 6, 'kept')")
	if err := files.WriteFile(t.Context(), "later", []byte("yes")); err != nil {
		t.Error(err)
	}
	s.gives("open('later').read()", "=> 'yes'")
	s.says("double(None)", `"<call 1>"`, "return x * 2", "double(None)")
	if tools := s.WorkspaceTools(); len(tools) != 1 || tools[0].Name != "install_packages" {
		t.Errorf("after the move there are %d workspace tools", len(tools))
	}
	if prompt := s.Prompt(t.Context()); !strings.Contains(prompt, "real CPython") || !strings.Contains(prompt, "no network") {
		t.Error(prompt)
	}
}

func TestTheSessionStaysUnlessTheMoveHelps(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	name, starts, failure := rand.Text(), 0, errors.New("no quota")
	sandbox.Register(name, func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		starts++
		if config.Type = "subprocess"; failure != nil {
			return nil, failure
		}
		return sandbox.Open(ctx, config)
	})
	library := t.TempDir()
	if err := os.WriteFile(filepath.Join(library, "native.py"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	s := open(t, sandboa.Options{Sandbox: sandbox.Config{EscalateTo: &sandbox.Config{Type: name, PythonPath: []string{library}}}})
	s.gives("import json\nhalf = (n for n in range(5)); next(half)", "=> 0")
	s.says("import native", "ModuleNotFoundError", "the machine did not start", "no quota")
	failure = nil
	s.says("import nowhere_at_all", "ModuleNotFoundError")
	s.says("import nowhere_at_all", "ModuleNotFoundError")
	s.gives("next(half), "+where, "=> (1, 'sandboa')")
	if starts != 2 {
		t.Errorf("the machine was started %d times", starts)
	}
	s.says("import native\n"+where, "=> 'cpython'")
}

func TestEscalationIsCheckedAtTheStart(t *testing.T) {
	for settings, want := range map[string]string{
		`{"escalate_to": "embedded"}`:                                "is not a machine",
		`{"escalate_to": "dokcer"}`:                                  "subprocess",
		`{"escalate_to": {"installPackages": ["./a.whl"]}}`:          "URLs, paths and options are refused",
		`{"sandboxType": "subprocess", "escalate_to": "subprocess"}`: "escalate_to",
	} {
		_, err := sandbox.Open(t.Context(), sandbox.Config{Workspace: t.TempDir(), Settings: []byte(settings)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", settings, err)
		}
	}
}

func TestTheToolMovesForACompiledPackage(t *testing.T) {
	needsMachine(t)
	useIndex(t)
	s := open(t, sandboa.Options{Sandbox: escalating("top", "fast")})
	if err := s.install("top"); err != nil {
		t.Fatal(err)
	}
	s.gives("x = 1\n"+where, "=> 'sandboa'")
	if err := s.install("fast"); err != nil {
		t.Fatal(err)
	}
	s.says("import low\nx, "+where, "=> (1, 'cpython')", "has moved")
}

func TestADurableSessionReopensOnTheMachine(t *testing.T) {
	needsMachine(t)
	useIndex(t)
	options := sandboa.Options{Sandbox: escalating("fast"), Store: newStore(t), Name: "s"}
	first, bystander := open(t, options), open(t, options)
	first.gives("x = 1\nhalf = (n for n in range(5)); next(half)\nwith open('note', 'w') as f: f.write('kept')", "")
	first.says("import fast\nx += 1\ndel f", "has moved", "half (")
	first.Close()
	bystander.gives("x += 1\nx, fast.VERSION, open('note').read(), "+where, "=> (3, '1', 'kept', 'cpython')")
	options.Sandbox = sandbox.Config{}
	open(t, options).says("x", "has moved to a machine")
	bystander.gives("x", "=> 3")
}

func TestASuspendedSessionDoesNotMove(t *testing.T) {
	needsMachine(t)
	useIndex(t)
	later := tool.New("later", "", func(context.Context, struct{}) (int, error) { return 0, tool.ErrLater })
	options := sandboa.Options{Sandbox: escalating("top", "fast"), Store: newStore(t), Name: "s", Tools: []*tool.Tool{later}}
	s := open(t, options)
	result, err := s.Execute(t.Context(), sandbox.Request{Code: "import top\nawait later(), top.VERSION"})
	if err != nil || len(result.Pending) != 1 {
		t.Fatalf("%+v, %v", result, err)
	}
	if err := s.install("fast"); err == nil || !strings.Contains(err.Error(), "unfinished") {
		t.Errorf("installing gave %v", err)
	}
	result, err = open(t, options).Resume(t.Context(), sandboa.Resumption{Decisions: []sandboa.Decision{sandboa.Supply(result.Pending[0].ID, []byte("7"))}})
	if err != nil || result.Value != "(7, '1')" {
		t.Errorf("resuming gave %+v, %v", result, err)
	}
}
