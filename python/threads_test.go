package python_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

// inSteps runs each piece of code in one session, and compares what it gives with the text after it.
// The bubble fails the test if a goroutine outlives the session.
func inSteps(t *testing.T, limits python.Limits, steps ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		session := open(t, limits)
		slowEcho := func(_ context.Context, in json.RawMessage) (json.RawMessage, error) {
			time.Sleep(time.Second)
			return in, nil
		}
		for i := 0; i < len(steps); i += 2 {
			if got, want := outcome(t.Context(), session, steps[i], slowEcho), steps[i+1]; !strings.HasPrefix(got, want) || want == "" && got != "" {
				t.Errorf("%s\ngave %s, want %s", steps[i], got, want)
			}
		}
	})
}

const threadImports = "import asyncio, queue, threading, time\nfrom concurrent.futures import ThreadPoolExecutor\n"

func TestThreadsLastFromCallToCall(t *testing.T) {
	inSteps(t, python.Limits{},
		threadImports+`
jobs, results, pool = queue.Queue(), queue.Queue(), ThreadPoolExecutor(2)
def serve():
    for job in iter(jobs.get, None):
        results.put(sorted([job], key=lambda x: time.sleep(1))[0] * 2)
threading.Thread(target=serve, daemon=True).start()
late = pool.submit(time.sleep, 5)`, "",
		"jobs.put(21); results.get(), late.done(), pool.submit(abs, -1).result()", "(42, True, 1)",
		"jobs.put(1); time.sleep(0.5)", "",
		"results.get()", "2",
		"results.get()", "RuntimeError: deadlock: every thread is waiting",
	)
}

func TestThreadsCallToolsInParallel(t *testing.T) {
	inSteps(t, python.Limits{},
		threadImports+`
async def ask(x): return (await f(x))["x"]
started = time.monotonic()
with ThreadPoolExecutor(4) as pool:
    answers = list(pool.map(lambda x: asyncio.run(ask(x)), range(4)))
answers, round(time.monotonic() - started)`, "([0, 1, 2, 3], 1)",
		"started = time.monotonic()\nawait asyncio.gather(ask(1), asyncio.to_thread(time.sleep, 1)), round(time.monotonic() - started)", "([1, None], 1)",
		"loop = asyncio.new_event_loop()\nthreading.Thread(target=loop.run_forever, daemon=True).start()", "",
		"asyncio.run_coroutine_threadsafe(ask(7), loop).result()", "7",
	)
}

func TestTimeoutEndsThreadsAndSparesPools(t *testing.T) {
	inSteps(t, python.Limits{Timeout: time.Minute},
		threadImports+`
def forever():
    while True: time.sleep(1)
pool = ThreadPoolExecutor(1)
thread, stuck = threading.Thread(target=forever), pool.submit(forever)
thread.start()`, "TimeoutError",
		"thread.join(); thread.is_alive(), threading.active_count(), pool.submit(abs, -1).result(), stuck.done()", "(False, 1, 1, True)",
		"threading.Thread(target=forever).start(); 1 / 0", "ZeroDivisionError",
	)
}

func TestCloseEndsThreadsWithoutRunningThem(t *testing.T) {
	inSteps(t, python.Limits{},
		threadImports+`
def stubborn():
    while True:
        try: sorted([1], key=lambda _: threading.Event().wait())
        except BaseException: pass
for daemon in True, False:
    threading.Thread(target=stubborn, daemon=daemon).start()
threading.active_count()`, "3",
	)
}

func TestThreadsReplay(t *testing.T) {
	const code = threadImports + `
import random
order = []
def work(n):
    for _ in range(5):
        time.sleep(random.random() / 1000)
        for _ in range(3000): pass
        order.append(n)
with ThreadPoolExecutor(4) as pool:
    pool.map(work, range(6))
order`
	run := func(journal *sandboxtest.Journal) string {
		result, err := open(t, python.Limits{}).Run(t.Context(), python.Request{Code: code, Journal: journal})
		if err != nil || result.Error != nil {
			t.Fatal(err, result.Error)
		}
		return result.Value
	}
	journal := new(sandboxtest.Journal)
	if first, second := run(journal), run(journal.Again()); first != second {
		t.Errorf("the threads ran in the order %s, and in the replay %s", first, second)
	}
}

func TestFinalizersRunByTheEndOfACall(t *testing.T) {
	inSteps(t, python.Limits{},
		`
import weakref
ended = []
class Held:
    def __del__(self): ended.append("object")
def steps():
    try: yield
    finally: ended.append("generator")
held, g = Held(), steps()
next(g), weakref.finalize(held, ended.append, "finalize")
ended`, "[]",
		"held = g = None", "",
		"sorted(ended)", "['finalize', 'generator', 'object']",
	)
}

func TestLastCallEndsAsAProgramDoes(t *testing.T) {
	const code = `
import sys, weakref
class Held:
    def __del__(self): print("object")
held = Held()
weakref.finalize(held, print, "finalize")
sys.excepthook = lambda kind, error, tb: print("hook", error)
raise KeyError(1)`
	result, err := open(t, python.Limits{}).Run(t.Context(), python.Request{Code: code, Last: true})
	if want := "hook 1\nfinalize\nobject\n"; err != nil || result.Stdout != want {
		t.Errorf("printed %q, want %q; error %v", result.Stdout, want, err)
	}
}
