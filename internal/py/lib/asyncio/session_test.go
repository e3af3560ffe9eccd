package asyncio_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

// host completes call(n) after n polls. A negative n never completes.
type host struct {
	hosttest.Host
	pollsLeft []int
	cancelled []object.CallID
}

func (h *host) Cancel(id object.CallID) { h.cancelled, h.pollsLeft[id] = append(h.cancelled, id), -1 }

func (h *host) Wait(timeout time.Duration) (done []object.Completion) {
	for id := range h.pollsLeft {
		if h.pollsLeft[id]--; h.pollsLeft[id] == 0 {
			done = append(done, object.Completion{ID: object.CallID(id)})
		}
	}
	if done == nil {
		h.Sleep(timeout)
	}
	return done
}

func (h *host) call(t *object.Thread, a []object.Value) (object.Value, error) {
	h.pollsLeft = append(h.pollsLeft, int(a[0].SmallInt()))
	return object.Ref(asyncio.NewHostFuture(t, object.CallID(len(h.pollsLeft)-1), func(_ *object.Thread, c object.Completion) (object.Value, error) {
		return object.Int(int(c.ID)), nil
	})), nil
}

type session struct {
	*interp.Session
	host host
	out  strings.Builder
}

func newSession(t *testing.T, limits budget.Limits) *session {
	t.Helper()
	s := new(session)
	s.host.Stdout = &s.out
	s.Session = interp.New(&s.host, limits)
	if err := s.Globals.SetName(s.Thread, "call", object.Ref(object.NewBuiltin("call(polls)", s.host.call))); err != nil {
		t.Fatal(err)
	}
	s.expect(t, "import asyncio", "")
	return s
}

// expect makes one call, and compares what it printed, how it failed and what it left behind.
func (s *session) expect(t *testing.T, source, want string) {
	t.Helper()
	s.out.Reset()
	s.Begin(t.Context())
	defer s.End()
	_, err := s.Execute(source, "test")
	left, stopped := asyncio.Finish(s.Thread)
	if stopped != nil && !errors.Is(err, stopped) || err != nil {
		fmt.Fprintln(&s.out, "error:", err)
	}
	for _, task := range left.Cancelled {
		fmt.Fprintln(&s.out, "cancelled:", task)
	}
	for _, f := range left.Unretrieved {
		fmt.Fprintln(&s.out, "unretrieved:", f.Task, f.Exception)
	}
	if got := strings.TrimSpace(s.out.String()); got != want {
		t.Errorf("%s\n got: %s\nwant: %s", source, got, want)
	}
}

func TestRunAtTheTopLevel(t *testing.T) {
	s := newSession(t, budget.Limits{})
	s.expect(t, `
task = asyncio.create_task(asyncio.sleep(1, "outer"))
async def main(): return await task
print(asyncio.run(main()), asyncio.get_event_loop().run_until_complete(asyncio.sleep(0, 2)), await asyncio.sleep(0, 3))`, "outer 2 3")
	s.expect(t, `
async def nested(): asyncio.run(main())
await asyncio.create_task(nested())`, "error: RuntimeError: asyncio.run() cannot be called from a running event loop")
	s.expect(t, `
loop = asyncio.get_event_loop()
print(loop.run_until_complete(asyncio.gather(main(), call(1))))
loop.close()`, "['outer', 0]")
	s.expect(t, "asyncio.get_event_loop().close()\nprint(await main())", "outer")
}

func TestStateOutlivesACall(t *testing.T) {
	s := newSession(t, budget.Limits{})
	s.expect(t, `
import contextvars
lock, queue, user = asyncio.Semaphore(1), asyncio.Queue(), contextvars.ContextVar("user")
async def put(n):
    async with lock: await queue.put(await asyncio.sleep(0, n))
async def pages():
    yield 1
    yield 2
stream = pages()
user.set(await anext(stream))
done = asyncio.gather(put(1), put(2))
await done`, "")
	s.expect(t, "async def both(): await asyncio.gather(put(3), put(4))\nasyncio.run(both())", "")
	s.expect(t, "print(await done, [await queue.get() for _ in range(4)], await anext(stream), user.get())", "[None, None] [1, 2, 3, 4] 2 1")
}

func TestLeftovers(t *testing.T) {
	s := newSession(t, budget.Limits{})
	s.expect(t, `
async def poll():
    try: await call(-1)
    finally: print("cleaned", await call(2))
async def stubborn():
    while True:
        try: await asyncio.sleep(1)
        except asyncio.CancelledError: pass
async def fail(): raise KeyError("k")
for work in poll, stubborn, fail: asyncio.create_task(work())
await asyncio.sleep(0)`, "cleaned 1\ncancelled: Task-2 (poll())\ncancelled: Task-3 (stubborn())\nunretrieved: Task-4 (fail()) KeyError: k")
	s.expect(t, "await asyncio.sleep(10)\nprint(len(asyncio.all_tasks()))", "1")
	if !slices.Equal(s.host.cancelled, []object.CallID{0}) {
		t.Errorf("cancelled the calls %v", s.host.cancelled)
	}
}

func TestCompletionsArriveWhileTasksAreBusy(t *testing.T) {
	newSession(t, budget.Limits{}).expect(t, `
slow, turns = call(3), 0
while not slow.done():
    turns += 1
    await asyncio.sleep(0)
try: await asyncio.wait_for(call(-1), 5)
except TimeoutError: print(turns)`, "3")
}

func TestDeadlock(t *testing.T) {
	const want = "error: RuntimeError: deadlock: every task is waiting, and no timer or tool call is left that could wake one"
	s := newSession(t, budget.Limits{})
	s.expect(t, "await asyncio.Event().wait()", want)
	s.expect(t, "asyncio.run(asyncio.sleep(float('inf')))", want)
	s.expect(t, "asyncio.new_event_loop().run_forever()", want)
	s.expect(t, `
async def join(i): await pair[i]
async def main():
    pair.extend(asyncio.create_task(join(i)) for i in (1, 0))
    await pair[0]
pair = []
asyncio.run(main())`, want)
}

func TestStopUnwindsAtOnce(t *testing.T) {
	s := newSession(t, budget.Limits{Memory: 4 << 20})
	// Catching MemoryError and growing on stops the call, and unlike the CPU limit leaves the session usable.
	s.expect(t, `
event, hoard = asyncio.Event(), None
async def wait(awaitable):
    try: await awaitable
    finally: print("ran")
async def grow():
    global hoard
    while True:
        try:
            while True: hoard = (hoard, 1)
        except MemoryError: pass
tasks = [asyncio.create_task(c) for c in (wait(call(-1)), wait(event.wait()), grow())]
await asyncio.sleep(5)`, "error: memory limit exceeded")
	s.expect(t, "del hoard", "")
	s.expect(t, "event.set()\nprint([t.cancelled() for t in tasks], await call(1))", "[True, True, True] 1")
	if !slices.Equal(s.host.cancelled, []object.CallID{0}) {
		t.Errorf("cancelled the calls %v", s.host.cancelled)
	}
}

func TestSchedulerIsUnderTheBudget(t *testing.T) {
	for _, body := range []string{
		"asyncio.create_task(asyncio.sleep(9))", "loop.call_soon(id, 1)", "loop.call_later(9, id, 1)",
		"future.add_done_callback(id)", "loop.create_future().set_exception(KeyError)", "future = asyncio.gather(future)",
	} {
		s := newSession(t, budget.Limits{Memory: 4 << 20})
		s.Begin(t.Context())
		_, err := s.Execute("loop = asyncio.get_running_loop()\nfuture = loop.create_future()\nfor _ in range(10**6): "+body+"\nawait future", "test")
		if _, stopped := asyncio.Finish(s.Thread); !object.Matches(err, object.MemoryError) || stopped != nil {
			t.Errorf("%s: %v, then %v; want a MemoryError", body, err, stopped)
		}
		s.End()
		s.expect(t, "del future", "")
		s.expect(t, "print(await asyncio.sleep(1, 'usable'))", "usable")
	}
}

func TestNetworkSaysWhatToUse(t *testing.T) {
	newSession(t, budget.Limits{}).expect(t, `
try: await asyncio.create_subprocess_exec("ls", stdout=asyncio.subprocess.PIPE)
except NotImplementedError as e: print("tools" in str(e))`, "True")
}
