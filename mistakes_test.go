package sandboa_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// recordTools returns remove and lookup, and the number of times that they have run.
func recordTools() ([]*tool.Tool, *atomic.Int64) {
	calls := new(atomic.Int64)
	handler := func(context.Context, json.RawMessage) (json.RawMessage, error) {
		calls.Add(1)
		return []byte(`[1]`), nil
	}
	return []*tool.Tool{
		{Name: "remove", Handler: handler, InputSchema: []byte(`{"properties":{"id":{"type":"integer"}},"required":["id"]}`)},
		{Name: "lookup", Source: "crm", Handler: handler, InputSchema: []byte(`{"required":["id"],"properties":{
			"id":{"type":"integer","minimum":0}, "order":{"enum":["new","old"]},
			"where":{"type":"object","properties":{"tags":{"type":"array","items":{"type":"string"}},"n":{"type":"integer"}}}}}`)},
	}, calls
}

func onEverySandbox(t *testing.T, test func(*testing.T, sandbox.Config)) {
	t.Run("embedded", func(t *testing.T) { test(t, sandbox.Config{Workspace: t.TempDir()}) })
	t.Run("machine", func(t *testing.T) {
		testenv.NeedsJail(t, sandbox.Config{})
		test(t, sandbox.Config{Type: "subprocess", Workspace: t.TempDir()})
	})
}

func TestMistakesStopTheWholeScript(t *testing.T) {
	onEverySandbox(t, func(t *testing.T, config sandbox.Config) {
		tools, calls := recordTools()
		session := open(t, sandboa.Options{Tools: tools, Sandbox: config})
		session.Run(t.Context(), "import asyncio\nn = 1\ndef double(x): return 2 * x")
		session.Run(t.Context(), "def unrelated(lookup): pass") // it hides nothing
		for code, want := range map[string]string{
			"await lookpu(1)":                    "Error: NameError: name 'lookpu' is not defined. Did you mean: 'lookup'?\nNothing was run, because this call would fail:\n  line 3: lookpu(1)",
			"await fetch_all(double(n))":         "name 'fetch_all' is not defined\n",
			"await lookup(1, ordr='new')":        "unexpected keyword argument 'ordr'. Signature: lookup(id: ",
			"await crm_lookup()":                 "crm_lookup(): missing required argument 'id'",
			"await remove(1, 2)":                 "too many positional arguments: it takes 1 and got 2",
			"await remove(1, id=n)":              "multiple values for argument 'id'",
			"await lookup(-1, order='x')":        `id: must be at least 0, not -1; order: must be one of "new", "old", not "x"`,
			"await lookup(n, **{}, order=1.0)":   "not 1.0",
			"await lookpu(1)\nawait remove('1')": "Did you mean: 'lookup'?\n  line 4: remove('1')\nTypeError: remove(): id: expected integer",

			"await lookup(n, where={'n': n, 'tags': [str(n), 2]})":          "where.tags[1]: expected string, got 2",
			"for i in range(3):\n  if i: print(await lookpu(i))":            "line 4: lookpu(i)",
			"await asyncio.gather(*(lookup(i, 'x') for i in range(3)))":     "order: must be one of",
			"jobs = [lookpu(i) for i in (1, 2)]\nawait asyncio.wait(jobs)":  "'lookpu' is not defined",
			"async def main():\n  await lookup('1')\nasyncio.run(main())":   "expected integer",
			"s = asyncio.Semaphore(2)\nasync with s:\n  await lookup('1')":  "expected integer",
			"try: await lookup(1)\nexcept ToolError: pass\nawait lookpu(1)": "'lookpu' is not defined",
		} {
			got := session.Run(t.Context(), "print('began')\nawait remove(1)\n"+code)
			if !strings.Contains(got, want) || !strings.HasPrefix(got, "Error: ") || calls.Swap(0) > 0 {
				t.Errorf("%s gave\n%s\nwant %q, and nothing run", code, got, want)
			}
		}
	})
}

func TestDoubtRefusesNothing(t *testing.T) {
	const define = "async def made(*a, **k): pass\n"
	onEverySandbox(t, func(t *testing.T, config sandbox.Config) {
		inner, err := sandbox.Open(t.Context(), config)
		if err != nil {
			t.Fatal(err)
		}
		defer inner.Close()
		setUp := define + "borrowed = made\nopen('lib.py', 'w').write('async def starred(): pass')\n" +
			"open('plugin.py', 'w').write('import builtins, lib\\nbuiltins.injected = lib.starred')"
		if result, err := inner.Run(t.Context(), sandbox.Request{Code: setUp}); err != nil || result.Error != nil {
			t.Fatal(result.Error, err)
		}
		tools, _ := recordTools()
		for _, scripts := range [][]string{
			{"await borrowed()"},
			{"a = made", "await a()"},
			{"remove = made", "await remove('x', y=1)", "del remove"},
			{"exec('remove = made')", "await remove('x', y=1)", "del remove"},
			{"exec('b = made')\nawait b()"},
			{"globals()['c'] = made\nawait c()"},
			{"import sys\nsetattr(sys.modules[__name__], 'd', made)\nawait d()"},
			{"def load():\n  global e\n  e = made", "load()\nawait e()"},
			{"def put(name): globals()[name] = made", "put('f')\nawait f()"},
			{"def put(name): globals()[name] = made", strings.Repeat("#", 70_000), "put('g')\nawait g()"},
			{"from lib import *\nawait starred()"},
			{"import plugin\nawait injected()"},
			{"try: await nothing()\nexcept NameError: pass"},
			{"try: nothing; has = True\nexcept NameError: has = False\nif has: await nothing()"},
			{"async def risky(): await remove('x')\ntry: await risky()\nexcept TypeError: pass"},
			{"import contextlib\nwith contextlib.suppress(TypeError): await remove('x')"},
			{"import asyncio\nawait asyncio.gather(remove('x'), return_exceptions=True)"},
			{"async def later(): await not_yet()"},
			{"if False: await nothing()"},
			{"async def each(lookup): await lookup('x')\nawait each(made)"},
			{"match [made]:\n  case [h]: await h()"},
			{"await lookup(*[1], **{'order': 'new'})\nawait lookup(1.0, None, {'tags': ('a',), 'n': 'x', 'n': 1})"},
			{"await lookup(given)\nif not given: await given()"},
		} {
			session := open(t, sandboa.Options{Tools: tools, Session: inner})
			for _, code := range scripts {
				result, err := session.Execute(t.Context(), sandbox.Request{Code: "pass\n" + code, Inputs: map[string]any{"given": 1}})
				if err != nil || result.Error != nil {
					t.Errorf("%.200q: %v, %v", scripts, result.Error, err)
				}
			}
		}
	})
}

func TestSlipsGetHints(t *testing.T) {
	onEverySandbox(t, func(t *testing.T, config sandbox.Config) {
		tools, _ := recordTools()
		restart := "import os\nos._exit(1)"
		if config.Type == "" {
			config.Limits.MaxDuration, restart = 300*time.Millisecond, "while True: pass"
		}
		session := open(t, sandboa.Options{Tools: tools, Sandbox: config})
		for _, c := range [][2]string{
			{"from tools import anything", "tools are not imported"},
			{"from api import lookup", "tools are not imported"},
			{"import crm", "tools are not imported"},
			{"import no_such_package", ""},
			{"return await lookup(1)", "without `return`"},
			{"n = 0; for i in range(3): n += i", "cannot follow a semicolon"},
			{"n = 0; format(n 1)", ""},
			{"{'id': 1}.id", "not `value.name`"},
			{"[].id", ""},
			{"lookup = await lookup(1)", ""},
			{"await lookup(2)", "`del lookup` brings the tool back"},
			{"del lookup\nrows = await lookup(1)\nrows()", "the observed result"},
			{"async def f():\n  remove = await remove(1)\nawait f()", "remove is a tool, but a variable of that name hides it"},
			{restart, ""},
			{"rows", "rows was lost when the session restarted"},
			{"never_defined", ""},
		} {
			got := session.Run(t.Context(), c[0])
			if _, note, _ := strings.Cut(got, "Note: "); !strings.Contains(note, c[1]) || strings.Contains(note, "Note: ") || c[1] == "" && note != "" {
				t.Errorf("%s gave\n%s\nwant the note %q", c[0], got, c[1])
			}
		}
	})
}
