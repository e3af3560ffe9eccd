package python_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa/python"
)

type handler = func(context.Context, json.RawMessage) (json.RawMessage, error)

func open(t *testing.T, limits python.Limits) *python.Session {
	session, err := python.NewSession(python.Options{Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// outcome runs code with one function, f(x=..., **kwargs), and returns its value or its error.
func outcome(ctx context.Context, session *python.Session, code string, f handler) string {
	request := python.Request{Code: code}
	if f != nil {
		request.Functions = []python.Function{{Name: "f", Params: []python.Param{{Name: "x", Optional: true}}, ExtraKeywords: true, Call: f}}
	}
	result, err := session.Run(ctx, request)
	switch {
	case err != nil:
		return err.Error()
	case result.Error != nil:
		return result.Error.Error()
	}
	return result.Value
}

func answer(result string, err error) handler {
	return func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte(result), err }
}

func TestHostFunctionFaults(t *testing.T) {
	session := open(t, python.Limits{MaxParallelCalls: 1})
	for _, c := range []struct {
		f    handler
		want string
	}{
		{answer("", nil), "[None, None]"},
		{answer("{", nil), "ToolError: f: its result is not valid JSON: Expecting property name"},
		{answer("", errors.New("bad \xff")), "ToolError: f: bad \uFFFD"},
		{answer("", (*json.SyntaxError)(nil)), "ToolError: f: panic: runtime error"},
		{answer("", &python.CallError{Kind: python.Refused, Message: "no"}), "PermissionError: f: no"},
		{answer("", &python.CallError{Kind: python.WrongArguments, Message: "no"}), "TypeError: f(): no. Signature: f(x=..., **kwargs)"},
		{func(context.Context, json.RawMessage) (json.RawMessage, error) { runtime.Goexit(); return nil, nil }, "ToolError: f: it ended its goroutine"},
		{func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			_, err := session.Run(ctx, python.Request{})
			return nil, err
		}, "ToolError: f: a host function cannot run code"},
		{func(_ context.Context, in json.RawMessage) (json.RawMessage, error) { return in, nil }, `[{'x': 1}, {'a"b': None}]`},
	} {
		const code = `
import asyncio
results = await asyncio.gather(f(1), f(**{'a"b': None}), return_exceptions=True)
if isinstance(results[1], Exception):
    raise results[1]
results`
		if got := outcome(t.Context(), session, code, c.f); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestInvalidFunctions(t *testing.T) {
	session, call := open(t, python.Limits{}), answer("", nil)
	for want, functions := range map[string][]python.Function{
		"identifier": {{Name: "a-b", Call: call}},
		"built-in":   {{Name: "len", Call: call}},
		"twice":      {{Name: "f", Call: call}, {Name: "f", Call: call}},
		"no Call":    {{Name: "f"}},
	} {
		if _, err := session.Run(t.Context(), python.Request{Functions: functions}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestArgumentsAndResultsCountAsMemory(t *testing.T) {
	const outOfMemory = "MemoryError: the session can hold 4 MB; `del` large variables, or work in smaller pieces"
	session := open(t, python.Limits{MaxMemory: 4e6})
	big := answer(`"`+strings.Repeat("a", 500_000)+`"`, nil)
	for code, want := range map[string]string{
		"for _ in range(40): await f()":                                 "",
		"len([await f() for _ in range(40)])":                           outOfMemory,
		"text = 'a' * 500_000\nlen([f(text) for _ in range(40)])":       outOfMemory,
		"x = [1]\nfor _ in range(50): x = [x, x]\nawait f(x)":           outOfMemory,
		"text = 'a' * 500_000\nfor _ in range(40): await f(text)\nNone": "",
	} {
		if got := outcome(t.Context(), session, code, big); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

type panicky struct{}

func (panicky) Write([]byte) (int, error) { panic("oops") }

func TestPanicResetsThatSessionAlone(t *testing.T) {
	broken, other := open(t, python.Limits{}), open(t, python.Limits{})
	outcome(t.Context(), other, "x = 1", nil)
	result, err := broken.Run(t.Context(), python.Request{Code: "x = 1\nprint(x)", Stdout: panicky{}})
	if err != nil || !result.Reset || !strings.Contains(result.Error.Message, "internal error in sandboa: oops") {
		t.Fatalf("%+v, %v", result, err)
	}
	if got := outcome(t.Context(), broken, "x", nil) + outcome(t.Context(), other, "x", nil); got != "NameError: name 'x' is not defined1" {
		t.Error(got)
	}
}

func TestCancellationStopsABusyScript(t *testing.T) {
	session := open(t, python.Limits{MaxDuration: -1})
	ctx, cancel := context.WithCancel(t.Context())
	stop := func(context.Context, json.RawMessage) (json.RawMessage, error) {
		time.AfterFunc(time.Millisecond, cancel)
		return nil, nil
	}
	if got := outcome(ctx, session, "x = 1\nawait f()\nwhile True: pass", stop); got != "context canceled" {
		t.Error(got)
	}
	if got := outcome(t.Context(), session, "x", nil); got != "1" {
		t.Error(got)
	}
}

func TestCallsRunInOrderAndCloseEndsThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := open(t, python.Limits{})
		var group sync.WaitGroup
		for _, c := range [][2]string{
			{"import asyncio\nseen = []\nawait asyncio.sleep(1)", ""},
			{"seen.append(1)", ""},
			{"seen.append(2)", ""},
			{"seen", "[1, 2]"},
			{"await asyncio.sleep(100)", "the session is closed"},
			{"1", "the session is closed"},
		} {
			group.Go(func() {
				if got := outcome(t.Context(), session, c[0], nil); got != c[1] {
					t.Errorf("%s: %s", c[0], got)
				}
			})
			synctest.Wait()
		}
		time.Sleep(2 * time.Second)
		if err := session.Close(); err != nil {
			t.Error(err)
		}
		group.Wait()
	})
}

func TestFunctionThatIgnoresItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := open(t, python.Limits{Timeout: time.Second, MaxParallelCalls: 1})
		release := make(chan struct{})
		defer close(release)
		stubborn := func(context.Context, json.RawMessage) (json.RawMessage, error) { <-release; return nil, nil }
		if got := outcome(t.Context(), session, "await f()", stubborn); got != "TimeoutError: the call took longer than 1 s" {
			t.Error(got)
		}
		if got := outcome(t.Context(), session, "await f()", answer("7", nil)); got != "7" {
			t.Error(got)
		}
		if err := session.Close(); err == nil || !strings.HasSuffix(err.Error(), "still running: 1") {
			t.Error(err)
		}
	})
}

func TestScriptIdentity(t *testing.T) {
	session := open(t, python.Limits{})
	for _, name := range []string{"a.py", "b.py"} {
		result, _ := session.Run(t.Context(), python.Request{Code: "import sys\nprint(__file__, *sys.argv)", Filename: name, Args: []string{name, "x"}})
		if result.Stdout != name+" "+name+" x\n" {
			t.Errorf("%+v", result)
		}
	}
}

func Example() {
	session, err := python.NewSession(python.Options{Limits: python.Limits{MaxMemory: 64e6}})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	shout := python.Function{
		Name:   "shout",
		Params: []python.Param{{Name: "text"}},
		Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			var in struct{ Text string }
			if err := json.Unmarshal(arguments, &in); err != nil {
				return nil, err
			}
			return json.Marshal(strings.ToUpper(in.Text))
		},
	}
	result, err := session.Run(context.Background(), python.Request{
		Code:      "print(await shout('hello'))\n2 ** 70",
		Functions: []python.Function{shout},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Stdout, result.Value)
	// Output:
	// HELLO
	// 1180591620717411303424
}
