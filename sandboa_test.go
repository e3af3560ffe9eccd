package sandboa_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func open(t testing.TB, options sandboa.Options) *sandboa.Session {
	t.Helper()
	options.Sandbox.Workspace = t.TempDir()
	session, err := sandboa.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	})
	return session
}

// expect runs code and compares the answer with want, in which … stands for any text.
func expect(t *testing.T, session *sandboa.Session, code, want string) {
	t.Helper()
	got := session.Run(t.Context(), code)
	pieces := strings.Split(want, "…")
	rest, ok := strings.CutPrefix(got, pieces[0])
	for _, piece := range pieces[1:] {
		var found bool
		_, rest, found = strings.Cut(rest, piece)
		ok = ok && found
	}
	if !ok || rest != "" && !strings.HasSuffix(want, "…") {
		t.Errorf("%s\n got: %s\nwant: %s", code, got, want)
	}
}

func echo(name, schema string) *tool.Tool {
	return &tool.Tool{Name: name, InputSchema: []byte(schema), Handler: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		return arguments, nil
	}}
}

type pair struct {
	A int `json:"a"`
	B int `json:"b,omitempty"`
}

func sampleTools() []*tool.Tool {
	return []*tool.Tool{
		echo("echo", `{"properties":{"value":true}}`),
		tool.New("add", "Add.", func(_ context.Context, in pair) (int, error) { return in.A + in.B, nil }),
		tool.New("fail", "Fail.", func(_ context.Context, in pair) (int, error) { return 0, fmt.Errorf("no record %d", in.A) }),
		tool.New("crash", "Panic.", func(context.Context, struct{}) (int, error) { panic("boom") }),
		tool.New("hang", "Wait.", func(ctx context.Context, _ struct{}) (int, error) { <-ctx.Done(); return 0, ctx.Err() }),
	}
}

func TestAnswers(t *testing.T) {
	session := open(t, sandboa.Options{})
	for _, c := range [][2]string{
		{"x = 1", "(no output)"},
		{"", "(no output)"},
		{"None", "(no output)"},
		{"print('a')", "a\n"},
		{"print('a', end='')\n'b' * x", "a\n=> 'b'"},
		{"import sys\nprint(1)\nprint(2, file=sys.stderr)\nprint(3)", "1\n2\n3\n"},
		{"```python\r\n  def f():\r\n      return 1 / 0\r\n```", "(no output)"},
		{"total = 5\nprint('before')\nf()", "before\nError: ZeroDivisionError: division by zero\nTraceback (most recent call last):\n" +
			"  File \"<call 8>\", line 3, in <module>\n    f()\n…  File \"<call 7>\", line 2, in f\n    return 1 / 0…"},
		{"totl", "Error: NameError: name 'totl' is not defined. Did you mean: 'total'?\n…"},
		{"total = 6\nif total = 1: pass", "SyntaxError: invalid syntax…line 2…"},
		{"if total:\npass", "SyntaxError: IndentationError: expected an indented block…"},
		{"total", "=> 5"},
		{"eval('1 +')", "Error: SyntaxError: …"},
		{"print('done')\nsys.exit()", "done\n"},
		{"sys.exit('bye')", "Error: SystemExit: bye"},
		{"sys.exit(3)", "Error: SystemExit: 3"},
		{"class Bad:\n    def __repr__(self): raise ValueError('no repr')\nBad()", "Error: ValueError: no repr…"},
	} {
		expect(t, session, c[0], c[1])
	}
}

func TestToolCalls(t *testing.T) {
	session := open(t, sandboa.Options{Tools: sampleTools()})
	const signature = "Signature: add(a: int, b: int | None = None) -> int\nTraceback…"
	for _, c := range [][2]string{
		{"import asyncio\nawait add(1, 2), await add(b=4, a=3), await add(5, None)", "=> (3, 7, 5)"},
		{"await echo({'z': 9007199254740993, 'a': (1.0, 1, -0.0, 10**30, 'é😀', None)})",
			"=> {'value': {'z': 9007199254740993, 'a': [1.0, 1, -0.0, 1000000000000000000000000000000, 'é😀', None]}}"},
		{"async def main():\n    return await add(1)\nasyncio.run(main())", "=> 1"},
		{"add()", "Error: TypeError: add(): missing required argument 'a'. " + signature},
		{"add(1, 2, 3)", "Error: TypeError: add(): too many positional arguments: it takes 2 and got 3. " + signature},
		{"add(1, a=1)", "Error: TypeError: add(): got multiple values for argument 'a'. " + signature},
		{"add(1, c=1)", "Error: TypeError: add(): got an unexpected keyword argument 'c'. " + signature},
		{"await add('1')", `Error: TypeError: add(): a: expected integer, got "1". ` + signature},
		{"await add(1j)", "Error: TypeError: add(): a: Object of type complex is not JSON serializable. " + signature},
		{"await add(float('nan'))", "Error: TypeError: add(): a: Out of range float…" + signature},
		{"try:\n    await crash()\nexcept ToolError as e:\n    print(e)", "crash: panic: boom\n"},
		{"await asyncio.gather(fail(1), add(2), fail(3), return_exceptions=True)", "=> [ToolError('fail: no record 1'), 2, ToolError('fail: no record 3')]"},
		{"try:\n    await asyncio.gather(fail(1), fail(1))\nexcept ToolError as e:\n    print(e)", "fail: no record 1\n…"},
		{"await add(1)\nawait add(2)\nawait fail(3)", "Error: ToolError: fail: no record 3\n…\nTools already called, and not undone: add (2 succeeded), fail (1 failed)."},
		{"x = add(1)\nadd(2)\nprint('end')", "end\nWarning: a call of add() was never awaited, so it did not run; write `await add(...)`."},
		{"await x", "=> 1"},
		{"await x", "Error: RuntimeError: cannot reuse already awaited coroutine…"},
		{"add(1)['a']", "Error: TypeError: 'coroutine' object is not subscriptable…Warning: a call of add() was never awaited…"},
		{"async def main():\n    return await add(1)\nlater = main()", "Warning: a call of main() was never awaited…"},
		{"main()\nawait later", "=> 1\nWarning: a call of main() was never awaited…"},
		{"main().close()\nadd(1).close()\n_ = asyncio.create_task(main()).cancel()\nawait main()", "=> 1"},
		{"lost = asyncio.create_task(fail(9))\n_ = await asyncio.wait([lost])", "Warning: … failed, and nothing awaited it: ToolError: fail: no record 9"},
		{"task = asyncio.create_task(hang())\nawait asyncio.sleep(0)", "Warning: …still running…cancelled…"},
		{"task.cancelled()", "=> True"},
		{"add.__name__, add.__doc__", "=> ('add', 'Add.')"},
		{"await addd(1)", "Error: NameError: name 'addd' is not defined. Did you mean: 'add'?…"},
	} {
		expect(t, session, c[0], c[1])
	}
}

func TestAwkwardNames(t *testing.T) {
	const schema = `{"properties":{"from":true,"page-size":true}}`
	var tools []*tool.Tool
	for _, name := range []string{"get-user", "get_user", "class", "2fa.check", "list", "open", "json", "ToolError", "ﬁnd"} {
		tools = append(tools, echo(name, schema))
	}
	session := open(t, sandboa.Options{Tools: tools})
	expect(t, session, "import json\njson.dumps(list('a')), issubclass(ToolError, Exception)", `=> ('["a"]', True)`)
	for _, name := range []string{"get_user", "get_user_2", "class_", "_2fa_check", "list_", "open_", "json_", "ToolError_", "find"} {
		expect(t, session, "await "+name+"(from_=1, page_size=2)", "=> {'from': 1, 'page-size': 2}")
	}
	expect(t, session, "await class_(**{'from': 1})", "=> {'from': 1}")
}

func TestToolsDifferFromCallToCall(t *testing.T) {
	session := open(t, sandboa.Options{Tools: sampleTools()})
	expect(t, session, "saved = add\npending = add(1)\nawait saved(1)", "=> 1…")
	direct := echo("commit", "")
	direct.Callers = tool.Direct
	without, err := session.WithTools(direct, session.Tool())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"add", "commit", "run_python"} {
		expect(t, without, name, "Error: NameError…")
	}
	expect(t, without, "await saved(1)", "Error: PermissionError: add is not available in this call…")
	expect(t, without, "await pending", "Error: PermissionError: add is not available in this call…")
	replaced, _ := session.WithTools(echo("add", `{"properties":{"x":true}}`))
	expect(t, replaced, "await saved(1)", "=> {'x': 1}")
	expect(t, session, "await saved(1)", "=> 1")

	plain := open(t, sandboa.Options{Tools: sampleTools(), HideTools: true})
	expect(t, plain, "add", "Error: NameError…")
	if strings.Contains(plain.Prompt(t.Context()), "async def") {
		t.Error(plain.Prompt(t.Context()))
	}
}

func TestGatherRunsInParallelUpToTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := tool.New("slow", "", func(_ context.Context, in pair) (int, error) { time.Sleep(time.Second); return in.A, nil })
		session := open(t, sandboa.Options{Tools: []*tool.Tool{slow}, Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxParallelCalls: 5}}})
		start := time.Now()
		expect(t, session, "import asyncio\nawait asyncio.gather(*map(slow, range(20))) == list(range(20))", "=> True")
		if took := time.Since(start); took != 4*time.Second {
			t.Errorf("20 calls of a second, 5 at a time, took %v on the fake clock", took)
		}
	})
}

func TestCancellingATaskCancelsItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// With one slot, add can run only after hang has seen its context end.
		session := open(t, sandboa.Options{Tools: sampleTools(), Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxParallelCalls: 1}}})
		expect(t, session, `
			import asyncio
			try:
			    await asyncio.wait_for(asyncio.gather(hang(), crash()), 1)
			except TimeoutError:
			    print(await add(7))
			1 / 0`, "7\nError: …called, and not undone: hang (1 interrupted), add (1 succeeded).")
	})
}

func TestWallClockAndCancellationKeepVariables(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := open(t, sandboa.Options{Tools: sampleTools(), Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxDuration: time.Second}}})
		expect(t, session, "x = 1\ntry:\n    await hang()\nexcept BaseException:\n    x = 2", "Error: TimeoutError: the call took longer than 300 s…hang (1 interrupted).")
		expect(t, session, "import asyncio\nawait asyncio.sleep(1000)", "Error: TimeoutError: the call took longer…")
		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Second, func() { cancel(errors.New("the user left")) })
		if got := session.Run(ctx, "print(x)\nawait asyncio.sleep(5)"); got != "1\nError: the script was stopped: the user left" {
			t.Error(got)
		}
		expect(t, session, "await add(x)", "=> 1")
	})
}

func TestLimits(t *testing.T) {
	session := open(t, sandboa.Options{Tools: sampleTools(), Sandbox: sandbox.Config{Limits: sandbox.Limits{
		MaxDuration: 300 * time.Millisecond, MaxMemory: 8e6, MaxCalls: 3, MaxResultBytes: 100, MaxSourceBytes: 200,
	}}})
	expect(t, session, "x = 1\nwhile True: await add(1)", "Error: RuntimeError: …more than 3 tool calls…add (3 succeeded).")
	expect(t, session, "await echo('a' * 100)", "Error: ToolError: echo: its result is 112 bytes, over the limit of 100…")
	expect(t, session, strings.Repeat("x = 2\n", 40), "SyntaxError: the code is 240 bytes, over the limit of 200…")
	expect(t, session, "'a' * 10**7", "Error: MemoryError…")
	expect(t, session, "x", "=> 1")
	expect(t, session, "while True:\n    try: x += 1\n    except BaseException: pass",
		"Error: TimeoutError: the session used its 0.3 s of CPU time…variables, functions and imports are lost. Files in /workspace are kept.")
	expect(t, session, "x", "Error: NameError…")
	expect(t, session, "await add(2)", "=> 2")
	for _, want := range []string{"0.3 s of CPU", "300 s for one call", "8 MB of memory", "3 tool calls in one call", "json, "} {
		if !strings.Contains(session.Prompt(t.Context()), want) {
			t.Errorf("the prompt lacks %q:\n%s", want, session.Prompt(t.Context()))
		}
	}
}

func TestOutputIsCapped(t *testing.T) {
	session := open(t, sandboa.Options{Tools: sampleTools(), MaxOutputChars: 400})
	expect(t, session, "print('é' * 399)", strings.Repeat("é", 399)+"\n")
	expect(t, session, "'é' * 1000", "=> '"+strings.Repeat("é", 371)+"... [630 chars truncated]")
	for code, want := range map[string]string{
		"print('é' * 10**6)\n'v' * 10**6":                   "ééé…chars truncated]\n=> 'vvv…chars truncated]",
		"print('é' * 10**6)\n42":                            "ééé…chars truncated]\n=> 42",
		"print('a')\nawait add(1)\nraise KeyError('k'*999)": "a\nError: KeyError: 'kkk…chars truncated]\nTraceback…add (1 succeeded).",
	} {
		expect(t, session, code, want)
		if got := utf8.RuneCountInString(session.Run(t.Context(), code)); got > 400 || got < 390 {
			t.Errorf("%s: %d characters", code, got)
		}
	}
}

func TestPromptIsStable(t *testing.T) {
	tools := sampleTools()
	first := open(t, sandboa.Options{Tools: tools}).Prompt(t.Context())
	tools[0], tools[3] = tools[3], tools[0]
	if second := open(t, sandboa.Options{Tools: tools}).Prompt(t.Context()); first != second || !strings.HasPrefix(first, "## Python\n") {
		t.Errorf("%s\n%s", first, second)
	}
}

func TestNewRejectsBadOptions(t *testing.T) {
	for want, options := range map[string]sandboa.Options{
		`two tools are named "a"`:   {Tools: []*tool.Tool{echo("a", ""), echo("a", "")}},
		`tool "a": input schema`:    {Tools: []*tool.Tool{echo("a", "{")}},
		`registered as "elsewhere"`: {Sandbox: sandbox.Config{Type: "elsewhere"}},
		`MaxOutputChars is -1`:      {MaxOutputChars: -1},
	} {
		if _, err := sandboa.New(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// parrot is a sandbox that returns its output in the result, and ignores the writers.
type parrot struct{ closed bool }

func (p *parrot) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	value, err := request.Functions[0].Call(ctx, []byte(request.Code))
	return sandbox.Result{Stdout: "squawk\n", Value: string(value)}, err
}
func (p *parrot) Describe() sandbox.Description { return sandbox.Description{Notes: "A parrot."} }
func (p *parrot) Close() error                  { p.closed = true; return nil }

func init() {
	sandbox.Register("parrot", func(context.Context, sandbox.Config) (sandbox.Session, error) { return new(parrot), nil })
}

func TestCustomSandbox(t *testing.T) {
	session := open(t, sandboa.Options{Tools: sampleTools(), Sandbox: sandbox.Config{Type: "parrot"}})
	expect(t, session, `{"a": 1, "b": 2}`, "squawk\n=> 3")
	if !strings.Contains(session.Prompt(t.Context()), "\nA parrot.\n") {
		t.Error(session.Prompt(t.Context()))
	}
	toolless, _ := session.WithTools()
	expect(t, toolless, "{}", "Error: the script was stopped: the sandbox panicked: runtime error: index out of range…")
	borrowed := new(parrot)
	if err := open(t, sandboa.Options{Session: borrowed}).Close(); err != nil || borrowed.closed {
		t.Error("closed a session that the caller supplied", err)
	}
}

// synctest fails the test if any goroutine is left when it ends.
func TestManySessionsAtOnceLeaveNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := sampleTools()
		var group sync.WaitGroup
		for i := range 100 {
			session := open(t, sandboa.Options{Tools: tools})
			group.Go(func() {
				expect(t, session, fmt.Sprintf(`
					import asyncio, json, re
					from collections import Counter
					n = %d
					left = asyncio.create_task(hang())
					sums = await asyncio.gather(*(add(n, k) for k in range(20)))
					Counter(re.findall(r"\d+", json.dumps(sums))).total(), sum(sums)`, i), fmt.Sprintf("=> (20, %d)\nWarning…", 20*i+190))
				expect(t, session, "n", fmt.Sprint("=> ", i))
			})
		}
		group.Wait()
	})
}

func BenchmarkNewSession(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		session, err := sandboa.New(b.Context(), sandboa.Options{})
		if err != nil || session.Run(b.Context(), "1 + 1") != "=> 2" || session.Close() != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkThousandToolCalls(b *testing.B) {
	for _, c := range [][2]string{
		{"awaited", "for i in range(1000): await add(i)"},
		{"gathered", "import asyncio\nresults = await asyncio.gather(*map(add, range(1000)))"},
	} {
		b.Run(c[0], func(b *testing.B) {
			session := open(b, sandboa.Options{Tools: sampleTools()})
			b.ReportAllocs()
			for b.Loop() {
				if answer := session.Run(b.Context(), c[1]); answer != "(no output)" {
					b.Fatal(answer)
				}
			}
		})
	}
}
