package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

type journal = sandboxtest.Journal

func open(t testing.TB, options python.Options) *python.Session {
	t.Helper()
	s, err := python.NewSession(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// echo returns its argument.
var echo = python.Function{
	Name: "echo", Params: []python.Param{{Name: "x"}},
	Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var a struct{ X json.RawMessage }
		err := json.Unmarshal(arguments, &a)
		return a.X, err
	},
}

func try(s *python.Session, code string, j python.Journal) (python.Result, error) {
	return s.Run(context.Background(), python.Request{Code: code, Journal: j, Functions: []python.Function{echo}})
}

func run(t testing.TB, s *python.Session, code string, j python.Journal) python.Result {
	t.Helper()
	result, err := try(s, code, j)
	if err != nil {
		t.Fatalf("%s\nfailed: %v", code, err)
	}
	return result
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"\nthe end", "\n"), strings.Split(want+"\nthe end", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d is %.300q, and not %.300q", i+1, gotLines[i], wantLines[i])
		}
	}
	return "the output is the same"
}

func sameResult(t *testing.T, got, want python.Result) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the replay gave %.200q and %.600v, and the first run %.200q and %.600v; %s",
			got.Value, describe(got.Error), want.Value, describe(want.Error), firstDifference(got.Stdout+got.Stderr, want.Stdout+want.Stderr))
	}
}

func describe(e *python.Exception) string {
	if e == nil {
		return "no error"
	}
	return e.Traceback
}

// TestNothingLeaks replays in a session whose surroundings differ: its files, its age, and a pool that moves each measurement of memory.
func TestNothingLeaks(t *testing.T) {
	for name, code := range map[string]string{
		"clocks": "import datetime, os, time, timeit\nsum(range(100_000))\n" +
			"time.process_time(), time.thread_time_ns(), os.times(), time.perf_counter(), datetime.datetime.now(), timeit.timeit('1', number=9)",
		"entropy": "import random, secrets, tempfile, uuid\n" +
			"random.random(), random.SystemRandom().random(), secrets.token_hex(), uuid.uuid4(), uuid.uuid7(), tempfile.mkdtemp()",
		"file times": "import os, shutil\nopen('a', 'w').write('1'); open('/tmp/b', 'w').close()\n" +
			"[(s, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, ('a', '/tmp/b', '.'))], [e.stat() for e in os.scandir()], shutil.disk_usage('.')",
		"identities": "[id(object()), hash(object()), repr(object), id(int), hash('a'), {object() for _ in range(9)}]",
		"dead classes": "class Base: pass\ncounts = []\nfor n in range(60):\n" +
			"    type('Dead', (Base,), {'data': 'x' * 500_000})\n    counts.append(len(Base.__subclasses__()))\ncounts",
		"weak references": "import gc, weakref\nclass C: pass\nrefs = [weakref.ref(C()) for _ in range(9)]\n" +
			"for _ in range(100): 'x' * 500_000\ngc.collect(), [ref() for ref in refs]",
		"finalizers": "order = []\nclass C:\n    def __del__(self): order.append(n)\n" +
			"for n in range(2000): C().data = 'x' * 20_000\nlen(order), hash(tuple(order))",
		"threads": "import threading, time\norder = []\ndef work(n):\n    for i in range(9000): order.append(n); i % 999 or time.sleep(1e-5)\n" +
			"threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]\n[t.start() for t in threads], [t.join() for t in threads], hash(tuple(order))",
		"dropped files": "import os\nnumbers = []\nfor n in range(2000):\n    numbers.append(open('/dev/null').fileno()); 'x' * 20_000\nhash(tuple(numbers))",
		"MemoryError":   "held = []\ntry:\n    while True: held.append('x' * 10_000 + str(len(held)))\nexcept MemoryError:\n    n = len(held); del held\nn",
	} {
		t.Run(name, func(t *testing.T) {
			pooled := python.Options{Workspace: t.TempDir(), Limits: python.Limits{MaxMemory: 64e6, MemoryPool: python.NewMemoryPool(20e6)}}
			whole := new(journal)
			first := run(t, open(t, pooled), code, whole)
			if first.Error != nil {
				t.Fatal(first.Error.Traceback)
			}
			alone := python.Options{Workspace: t.TempDir(), Limits: python.Limits{MaxMemory: 64e6}}
			sameResult(t, run(t, open(t, alone), code, whole.Again()), first)
		})
	}
}

// After a checkpoint is loaded, a script may allocate a little more or less than it did, and so be measured at other moments.
func TestDeadClassesOutlastMeasurements(t *testing.T) {
	const code = "class Base: pass\nfor n in range(50):\n    type('Dead', (Base,), {}); 'x' * size\nlen(Base.__subclasses__())"
	whole := new(journal)
	for _, size := range []string{"1_000_000", "10", "3_000_000"} {
		s := open(t, python.Options{Limits: python.Limits{MaxMemory: 8e6}})
		run(t, s, "size = "+size, nil)
		if got := run(t, s, code, whole); got.Value != "50" {
			t.Errorf("with garbage of %s bytes, %s classes are left", size, got.Value)
		}
		if got := run(t, s, "len(Base.__subclasses__())", new(journal)); got.Value != "0" {
			t.Errorf("the next script sees %s classes that no checkpoint would hold", got.Value)
		}
		whole = whole.Again()
	}
}

func TestStopsReplayAtTheSamePoint(t *testing.T) {
	for _, code := range []string{
		"class A:\n    def __eq__(self, other): return False\nclass B(A): pass\nn = 0\nwhile True:\n    n += 1; B() == A(); print(n)",
		"import re\nprint(1)\nre.match('(a*)*b', 'a' * 50)\nwhile True: pass",
		"print(1)\n10 ** 10 ** 8",
	} {
		options, whole := python.Options{Limits: python.Limits{MaxDuration: 50 * time.Millisecond}}, new(journal)
		first := run(t, open(t, options), code, whole)
		if first.Error == nil || first.Error.Type != "TimeoutError" {
			t.Fatalf("%s\ngave %v", code, first.Error)
		}
		sameResult(t, run(t, open(t, options), code, whole.Again()), first)
	}
}

// loaded returns a new session with the checkpoint of another, or nil if that leaves something out.
func loaded(t *testing.T, from *python.Session, options python.Options) *python.Session {
	t.Helper()
	saved, err := from.Save(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := open(t, options)
	omitted, err := s.Load(t.Context(), saved.Parts)
	if err != nil {
		t.Fatal(err)
	}
	if len(saved.Omitted)+len(omitted) > 0 {
		return nil
	}
	return s
}

// The first run has the session that ran the earlier script, with all that it has cached. The replay has only its
// checkpoint, and so may meet a limit elsewhere. It must then say so, and not go on with other variables.
func TestLimitsAfterACheckpointReplayOrDiverge(t *testing.T) {
	const earlier = `import collections, dataclasses, json, re
@dataclasses.dataclass
class Row:
    id: int
    name: str
def make(n): return Row(**json.loads(json.dumps({'id': n, 'name': re.sub('[0-4]', 'x', f'row {n}')})))
rows = [make(n) for n in range(300)]`
	for code, limits := range map[string]python.Limits{
		"n = 0\nwhile True: n += 1; make(n) == rows[0]; n % 500 or print(n)":                                  {MaxDuration: 200 * time.Millisecond},
		"try:\n    while True: rows.append((make(1), bytes(999)))\nexcept MemoryError:\n    print(len(rows))": {MaxMemory: 4e6},
	} {
		options, whole := python.Options{Limits: limits}, new(journal)
		s := open(t, options)
		run(t, s, earlier, new(journal))
		later := loaded(t, s, options)
		if later == nil {
			t.Fatal("the checkpoint is not complete")
		}
		first := run(t, s, code, whole)
		result, err := try(later, code, whole.Again())
		if err == nil && result.Stdout != first.Stdout {
			t.Errorf("%s\n%s", code, firstDifference(result.Stdout, first.Stdout))
		}
		if _, diverged := errors.AsType[*python.Divergence](err); err != nil && !diverged {
			t.Errorf("%s\nfailed: %v", code, err)
		}
	}
}

// TestReplayIsUnderTheBudget replays scripts that, unlike the first time, run away between two requests.
func TestReplayIsUnderTheBudget(t *testing.T) {
	for code, want := range map[string]string{
		"while runaway: pass\nawait echo(1)":                                                   "line 1: it ran far longer than before",
		"held = []\nwhile runaway: held.append('x' * 100_000 + str(len(held)))\nawait echo(1)": "not enough memory to replay",
		// Each measurement that is on record grants room, which must not add up.
		"import time\nheld = []\nfor n in range(40):\n    for _ in range(4 if runaway else 20): held.append(bytes(500_000)) if runaway else bytes(500_000)\n" +
			"    time.time()": "not enough memory to replay",
	} {
		whole := new(journal)
		s := open(t, python.Options{Limits: python.Limits{MaxMemory: 8e6}})
		run(t, s, "runaway = False", nil)
		run(t, s, code, whole)
		s = open(t, python.Options{Limits: python.Limits{MaxMemory: 8e6, MaxDuration: 50 * time.Millisecond}})
		run(t, s, "runaway = True", nil)
		if result, err := try(s, code, whole.Again()); !strings.Contains(fmt.Sprint(err), want) || !result.Reset {
			t.Errorf("%s\ngave %v, want %s", code, err, want)
		}
	}
}

func TestDivergenceSaysWhere(t *testing.T) {
	const prelude = "import os, time\n"
	for code, want := range map[string]string{
		"await echo(first)":                              "line 2: it went to call echo() with other arguments than before",
		"time.time() if first else await echo(1)":        "line 2: it went to use the function echo, where before it went to read the wall clock",
		"os.urandom(1 + first)":                          "line 2: it went to draw 1 random bytes, where before it went to draw 2 random bytes",
		"os.path.exists(str(first))":                     "line 2: it went to stat /workspace/False, where before it went to stat /workspace/True",
		"with open('f', 'w') as f: print(first, file=f)": "line 2: it went to write to /workspace/f with other arguments than before",
		"assert first":                                   "it went to end with AssertionError and status 1, where before it went to its end",
		"first and time.sleep(0.001)":                    "it went to its end, where before it went to sleep",
	} {
		whole := new(journal)
		s := open(t, python.Options{Workspace: t.TempDir()})
		run(t, s, "first = True", nil)
		run(t, s, prelude+code, whole)
		run(t, s, "first = False", nil)
		again := whole.Again()
		_, err := try(s, prelude+code, again)
		if d, ok := errors.AsType[*python.Divergence](err); !ok || !strings.HasSuffix(d.Where, want) || len(again.Records) != len(whole.Records) {
			t.Errorf("%s\ngave %v, want %s", code, err, want)
		}
	}
}

// BenchmarkCalls shows what a journal costs a call, and that the time of a replay is linear in the calls.
func BenchmarkCalls(b *testing.B) {
	options := python.Options{Limits: python.Limits{MaxCalls: -1}}
	for _, calls := range []int{1000, 10_000, 100_000} {
		code, whole := fmt.Sprintf("for n in range(%d): await echo({'id': n})", calls), new(journal)
		run(b, open(b, options), code, whole)
		for _, mode := range []struct {
			name    string
			journal func() python.Journal
		}{
			{"plain", func() python.Journal { return nil }},
			{"record", func() python.Journal { return new(journal) }},
			{"replay", func() python.Journal { return whole.Again() }},
		} {
			b.Run(fmt.Sprint(mode.name, "/", calls), func(b *testing.B) {
				for b.Loop() {
					run(b, open(b, options), code, mode.journal())
				}
			})
		}
	}
}
