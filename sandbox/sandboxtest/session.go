package sandboxtest

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

func sessionChecks() []check {
	return []check{
		{"state", keepsState}, {"errors", reportsErrors}, {"tools", callsTools}, {"parallel tools", callsInParallel},
		{"timeout", timesOut}, {"cancel and close", cancelsAndCloses}, {"files left open", finishesOpenFiles},
	}
}

type session struct {
	sandbox.Session
	t         *testing.T
	workspace string
	functions []sandbox.Function
}

func open(t *testing.T, config sandbox.Config) *session {
	t.Helper()
	return openOn(t, config, t.TempDir())
}

func openOn(t *testing.T, config sandbox.Config, workspace string) *session {
	t.Helper()
	config.Workspace = workspace
	opened, err := sandbox.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := opened.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return &session{Session: opened, t: t, workspace: workspace}
}

func (s *session) run(code string) sandbox.Result {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), sandbox.Request{Code: code, Functions: s.functions})
	if err != nil {
		s.t.Fatalf("%s\nfailed: %v", code, err)
	}
	return result
}

// gives checks what code prints, followed by its value or its error.
func (s *session) gives(code, want string) sandbox.Result {
	s.t.Helper()
	result := s.run(code)
	got := result.Stdout + result.Value
	if result.Error != nil {
		got += result.Error.Error()
	}
	if got != want {
		s.t.Errorf("%s\ngave %.500q, want %.500q\n%s", code, got, want, result.Stderr)
	}
	return result
}

type handler = func(context.Context, json.RawMessage) (json.RawMessage, error)

func (s *session) define(name string, call handler, params ...sandbox.Param) {
	s.functions = append(s.functions, sandbox.Function{Name: name, Params: params, Call: call})
}

func keepsState(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.gives("import asyncio, sys\nx = 20\ndef double(n): return 2 * n", "")
	s.gives("print('é😀', __name__)\ndouble(x) + 2", "é😀 __main__\n42")
	s.gives("None", "")
	s.gives("y = await asyncio.sleep(0, 'a')\nawait asyncio.sleep(0, y + 'b')", "'ab'")
	s.gives("asyncio.run(asyncio.sleep(0, 3))", "3")
	s.gives("await asyncio.sleep(0)\nasyncio.run(asyncio.sleep(0, 4))", "4")
	s.gives("print('x' * 300_000)", strings.Repeat("x", 300_000)+"\n")
	s.gives("with open('mine.py', 'w') as f: f.write('N = 7')\nimport mine\nmine.N", "7")
	var both strings.Builder
	_, err := s.Run(t.Context(), sandbox.Request{Code: "print(1, end=''); print(2, file=sys.stderr); print(3)", Stdout: &both, Stderr: &both})
	if err != nil || both.String() != "12\n3\n" {
		t.Errorf("the writers got %q, %v", both.String(), err)
	}
	other := open(t, config)
	other.gives("import os\n'x' in globals(), os.path.exists('mine.py')", "(False, False)")
}

func reportsErrors(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.run("import asyncio, sys")
	for _, start := range []string{"pass", "await asyncio.sleep(0)"} {
		result := s.gives(start+"\nkept = 1\nprint('before')\ndef f(): return {}['k']\nf()", "before\nKeyError: 'k'")
		if result.Error == nil || result.ExitCode != 1 || result.Reset {
			t.Fatalf("got %+v", result)
		}
		contains(t, "the traceback", result.Error.Traceback, "line 4, in f\n    def f(): return {}['k']\n")
		if frames := strings.Count(result.Error.Traceback, "  File "); frames != 2 {
			t.Errorf("the traceback has other frames than the script's:\n%s", result.Error.Traceback)
		}
		if result := s.gives(start+"\nsys.exit(3)", "SystemExit: 3"); !result.Exited || result.ExitCode != 3 {
			t.Errorf("got %+v", result)
		}
	}
	if result := s.run("kept = 2\n)"); result.Error == nil || !result.Error.Syntax || result.Error.Type != "SyntaxError" {
		t.Errorf("got %+v", result)
	}
	s.gives("sys.exit()", "")
	s.gives("kept", "1")
	result := s.gives("task = asyncio.create_task(asyncio.sleep(100))\nawait asyncio.sleep(0)", "")
	contains(t, "the warning", strings.Join(result.Warnings, "\n"), "was still running when the code ended")
	s.gives("task.cancelled()", "True")
}

func callsTools(t *testing.T, config sandbox.Config) {
	config.Limits.MaxCalls = 50
	s := open(t, config)
	s.define("echo", func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) { return arguments, nil },
		sandbox.Param{Name: "a"}, sandbox.Param{Name: "from_", Key: "from", Optional: true, OmitNone: true})
	for name, err := range map[string]error{"fails": errors.New("no luck"), "refused": &python.CallError{Kind: python.Refused, Message: "not you"}} {
		s.define(name, func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, err })
	}
	s.define("panics", func(context.Context, json.RawMessage) (json.RawMessage, error) { panic("oops") })
	s.gives("await echo({'z': 2**63 - 1, 'a': [1.0, 1, None, 'é\\n']}, from_=True)", "{'a': {'z': 9223372036854775807, 'a': [1.0, 1, None, 'é\\n']}, 'from': True}")
	s.gives("await echo(1, None)", "{'a': 1}")
	s.gives("len((await echo('x' * 3_000_000))['a'])", "3000000")
	s.gives("import asyncio\nasyncio.run(echo(2))", "{'a': 2}")
	s.gives("await echo()", "TypeError: echo(): missing required argument 'a'. Signature: echo(a, from_=...)")
	s.gives("await echo(1j)", "TypeError: echo(): a: Object of type complex is not JSON serializable. Signature: echo(a, from_=...)")
	s.gives("try: await fails()\nexcept ToolError as e: print(e)", "fails: no luck\n")
	s.gives("await refused()", "PermissionError: refused: not you")
	s.gives("await panics()", "ToolError: panics: panic: oops")
	s.gives("for i in range(51): await echo(i)", "RuntimeError: the script made more than 50 tool calls; split the work over several calls")
	contains(t, "the warning", strings.Join(s.gives("saved = echo\nforgotten = echo(1)", "").Warnings, "\n"), "echo() was never awaited")
	s.functions = nil
	s.gives("await saved(1)", "PermissionError: echo is not available in this call")
}

func callsInParallel(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	var all sync.WaitGroup
	all.Add(8)
	s.define("meet", func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		all.Done()
		all.Wait()
		return arguments, nil
	}, sandbox.Param{Name: "n"})
	s.gives("import asyncio\n[r['n'] for r in await asyncio.gather(*map(meet, range(8)))]", "[0, 1, 2, 3, 4, 5, 6, 7]")

	started, cancelled := make(chan struct{}), make(chan struct{})
	s.define("hang", func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		close(started)
		<-ctx.Done()
		close(cancelled)
		return nil, ctx.Err()
	})
	for name, event := range map[string]chan struct{}{"started": started, "cancelled": cancelled} {
		s.define(name, func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			select {
			case <-event:
			case <-ctx.Done():
			}
			return nil, nil
		})
	}
	s.gives("task = asyncio.create_task(hang())\nawait started()\ntask.cancel()\nawait cancelled()\ntask.cancelled()", "True")
}

func timesOut(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout = shortTimeout(t, config)
	for name, code := range map[string]string{
		"loop":  "end = time.time() + 60\nwhile time.time() < end: time.sleep(0.0001)",
		"sleep": "time.sleep(60)",
		"await": "import asyncio\nawait asyncio.sleep(60)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t, config)
			result := s.gives("import time\nkept = 5\nprint('so far')\n"+code, "so far\n"+timeoutError(config))
			if result.Reset {
				t.Error("the session was reset")
			}
			s.gives("kept", "5")
		})
	}
}

func cancelsAndCloses(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.define("cancel", func(context.Context, json.RawMessage) (json.RawMessage, error) { cancel(); return nil, nil })
	if _, err := s.Run(ctx, sandbox.Request{Code: "import asyncio\nkept = 6\nawait cancel()\nawait asyncio.sleep(60)", Functions: s.functions}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call returned %v", err)
	}
	s.gives("kept", "6")

	closed := make(chan error)
	s.define("close", func(context.Context, json.RawMessage) (json.RawMessage, error) {
		go func() { closed <- s.Close() }()
		return nil, nil
	})
	if result, err := s.Run(t.Context(), sandbox.Request{Code: "await close()\nawait asyncio.sleep(60)", Functions: s.functions}); err == nil {
		t.Fatalf("a call that Close ended returned %+v", result)
	}
	if err := <-closed; err != nil {
		t.Error(err)
	}
	if _, err := s.Run(t.Context(), sandbox.Request{Code: "1"}); err == nil {
		t.Error("a closed session ran code")
	}
}

func finishesOpenFiles(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.gives(`import gzip, zipfile
with zipfile.ZipFile('a.zip', 'w') as z: z.writestr('old', '1')
plain, packed, archive = open('plain', 'w'), gzip.open('packed.gz', 'wt'), zipfile.ZipFile('a.zip', 'a')
plain.write('text'); packed.write('more'); archive.writestr('new', 'x' * 100_000)`, "")
	if err := s.Close(); err != nil {
		t.Error(err)
	}
	openOn(t, config, s.workspace).gives("import gzip, zipfile\nopen('plain').read(), gzip.open('packed.gz').read(), zipfile.ZipFile('a.zip').namelist()",
		"('text', b'more', ['old', 'new'])")
}
