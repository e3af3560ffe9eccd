package asyncio

import (
	"math"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// cleanupSeconds is how long the tasks that Finish cancels may take to end.
const cleanupSeconds = 5

// RunMain runs the coroutine of top-level code as the main task, and returns
// its result. Other tasks stay as they are: call Finish afterwards.
func RunMain(t *object.Thread, coroutine object.Value) (object.Value, error) {
	s := schedulerOf(t)
	loop := s.standardLoop()
	k := s.blankTask(loop)
	k.topLevel, k.number, s.lastTask = true, 1, max(s.lastTask, 1)
	// It has no context of its own, so that context variables last as long as other variables.
	k.begin(s, coroutine, s.contexts.Current())
	s.enqueue(k, nil)
	outer := s.main
	s.main = k
	result, err := s.runUntilComplete(loop, &k.Future)
	s.main = outer
	return result, err
}

// Leftovers is what a call's code left unfinished or unseen.
type Leftovers struct {
	// Cancelled names the tasks that were still running, as in "Task-2 (poll())".
	Cancelled []string
	// Unretrieved holds the failures that nothing awaited or asked for.
	Unretrieved []Failure
	// Threads names those that are not daemons and have not ended. They go on in the next call.
	Threads []string
}

// Failure is the exception that ended a task or future.
type Failure struct {
	Task      string
	Exception *object.Exception
}

// Finish ends a call of the session, whether or not it used RunMain, and
// whatever its result; it must run before the budget's End. It waits for the threads, then cancels
// the tasks that are still running and lets them clean up. If the call has been stopped it
// runs no Python code, and returns the budget.Stop. Either way no task, timer or
// host call is left, and the next call starts afresh.
func Finish(t *object.Thread) (Leftovers, error) { return finish(t, threads.Never) }

// FinishFailed is Finish for code that raised an exception. Its threads may be waiting for what it never got to do, so they get little time.
func FinishFailed(t *object.Thread) (Leftovers, error) { return finish(t, cleanupSeconds*time.Second) }

func finish(t *object.Thread, patience time.Duration) (left Leftovers, err error) {
	s := schedulerOf(t)
	left.Threads, err = threads.Join(t, patience)
	threads.Unwind(t)
	vm.TakeAsyncGenerators(t) // they stay open, for the next call to go on with
	if s.newest == nil && s.next == len(s.ready) && len(s.failed)+len(s.calls)+len(s.timers) == 0 {
		return left, err
	}
	if err = t.Stopped(); err == nil {
		for _, k := range s.tasks(nil) {
			// The task that closes an abandoned async generator is not the script's doing.
			if !k.topLevel && k.coroutine.Or(object.None).TypeName() != "async_generator_athrow" {
				left.Cancelled = append(left.Cancelled, k.summary(t))
			}
		}
		s.running = s.standardLoop()
		err = stopOnly(s.windDown(nil, s.now()+cleanupSeconds))
	}
	threads.Unwind(t)
	s.running, s.current = nil, nil
	s.abandon(nil)
	failed := s.failed
	s.failed = nil
	for _, f := range failed {
		if !f.retrieved && err == nil {
			left.Unretrieved = append(left.Unretrieved, Failure{f.summary(t), f.exception})
		}
	}
	return left, err
}

// Timers returns the monotonic times, in seconds, at which the first sleep ends and the
// first other timer, such as a timeout, is due. Each is infinite if there is none. It spends no steps.
func Timers(t *object.Thread) (sleep, other float64) {
	sleep, other = math.Inf(1), math.Inf(1)
	for _, h := range schedulerOf(t).timers {
		if h.sleeper != nil {
			sleep = min(sleep, h.when)
		} else {
			other = min(other, h.when)
		}
	}
	return sleep, other
}

// hostCall is the source of a future that the host completes.
type hostCall struct {
	id     object.CallID
	finish func(*object.Thread, object.Completion) (object.Value, error)
}

// NewHostFuture returns a future for a call that Host.Start has begun. When the
// call completes, finish makes its result or exception; it must not hold Python
// values that nothing else reaches. Cancelling the future cancels the call.
func NewHostFuture(t *object.Thread, id object.CallID, finish func(*object.Thread, object.Completion) (object.Value, error)) *Future {
	s := schedulerOf(t)
	f := s.newFuture(s.eventLoop())
	f.source = &hostCall{id, finish}
	if s.calls == nil {
		s.calls = map[object.CallID]*Future{}
	}
	s.calls[id] = f
	return f
}

func (*hostCall) visit(w *object.Walker) { w.Add(64) }

func (c *hostCall) release(s *scheduler) {
	if _, running := s.calls[c.id]; running {
		delete(s.calls, c.id)
		s.t.Host.Cancel(c.id)
	}
}
