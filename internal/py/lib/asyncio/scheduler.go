package asyncio

import (
	"cmp"
	"container/heap"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/py/lib/contextvars"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

// A reaction is something that the scheduler runs: a task's next step, a callback, a gather's bookkeeping.
type reaction interface {
	// react runs it. cause is the future whose end it was waiting for, or nil.
	react(s *scheduler, cause *Future) error
	visit(w *object.Walker)
	// owner returns the loop that it is to run in.
	owner() *Loop
}

type job struct {
	reaction reaction
	cause    *Future
}

// scheduler runs all of a session's tasks. Every Loop is a view of it, so
// nothing that a script keeps is tied to one asyncio.run or to one call of the session.
type scheduler struct {
	t        *object.Thread
	contexts *contextvars.Active

	threads *threads.Scheduler
	// lane is that of the running thread.
	*lane

	timers    timerHeap
	lastTimer int
	calls     map[object.CallID]*Future

	// newest ends the list of the unfinished tasks.
	newest   *task
	lastTask int
	// main is the task of the session's top-level code.
	main *task
	// failed holds the futures whose exception nobody may have seen.
	failed []*Future
}

var errDeadlock = errors.New("deadlock: every task is waiting, and no timer or tool call is left that could wake one")

func schedulerOf(t *object.Thread) *scheduler {
	s := object.State[scheduler](t)
	if s.t == nil {
		s.t, s.contexts, s.threads, s.lane = t, contextvars.Of(t), threads.Of(t), new(lane)
		s.threads.Calls = s
	}
	return s
}

// Walk implements object.Walkable.
func (s *scheduler) Walk(w *object.Walker) {
	w.Add(8*(cap(s.timers)+cap(s.failed)) + 32*len(s.calls))
	w.Object(s.lane)
	object.Visit(w, s.timers...)
	for _, f := range s.calls {
		object.Visit(w, f)
	}
	for k := s.newest; k != nil; k = k.older {
		k.visit(w)
	}
	s.forgetRetrieved()
	object.Visit(w, s.failed...)
}

func (s *scheduler) forgetRetrieved() {
	s.failed = slices.DeleteFunc(s.failed, func(f *Future) bool { return f.retrieved })
}

func (s *scheduler) recordFailure(f *Future) {
	if len(s.failed) == cap(s.failed) {
		s.forgetRetrieved()
		s.failed = slices.Grow(s.failed, len(s.failed))
	}
	s.failed = append(s.failed, f)
}

func (s *scheduler) now() float64 { return s.t.Host.Monotonic().Seconds() }

// iterate is one turn of the loop: it takes in what has become due, waiting
// until the deadline if nothing is ready, and runs the jobs that were ready by then.
func (s *scheduler) iterate(deadline float64) error {
	if err := s.collect(deadline); err != nil {
		return err
	}
	// Counting jobs, not positions, stays right when a job runs turns of its own.
	for end := s.dispatched + len(s.ready) - s.next; s.dispatched < end && s.next < len(s.ready); {
		if err := s.t.Tick(); err != nil {
			return err
		}
		j := s.ready[s.next]
		s.ready[s.next] = job{}
		s.next++
		s.dispatched++
		scope := s.t.OpenScope()
		err := j.reaction.react(s, j.cause)
		s.t.CloseScope(scope)
		if err != nil {
			return err
		}
	}
	return s.t.Tick()
}

// The deadlines of a turn that waits as long as it takes, and of one that does not wait.
var noDeadline, noWaiting = math.Inf(1), math.Inf(-1)

func (s *scheduler) collect(deadline float64) error {
	var timeout time.Duration
	if s.next == len(s.ready) && deadline != noWaiting {
		wake := noDeadline
		if len(s.timers) > 0 {
			wake = s.timers[0].when
		}
		if wake == noDeadline && len(s.calls) == 0 && s.threads.IsAlone() {
			return errDeadlock
		}
		timeout = s.timeUntil(min(wake, deadline))
	}
	if err := s.wait(timeout); err != nil || len(s.timers) == 0 {
		return err
	}
	const clockResolution = 1e-9
	for now := s.now() + clockResolution; len(s.timers) > 0 && s.timers[0].when <= now; {
		s.enqueue(s.timers[0], nil)
		heap.Pop(&s.timers)
	}
	return nil
}

// timeUntil rounds up to whole milliseconds as CPython's selector does, so that timers set together fire in one turn.
func (s *scheduler) timeUntil(when float64) time.Duration {
	const day = 24 * 60 * 60
	if when == noDeadline {
		return object.Forever
	}
	seconds := max(min(when-s.now(), day), 0)
	return time.Duration(math.Ceil(seconds*1e3-1e-7)) * time.Millisecond
}

func (s *scheduler) wait(timeout time.Duration) error {
	switch {
	case !s.threads.IsAlone():
		return s.waitAmongThreads(timeout)
	case len(s.calls) > 0:
		return s.Take(timeout)
	case timeout == 0:
		return nil
	}
	return s.t.Sleep(timeout)
}

// Pending implements threads.Calls.
func (s *scheduler) Pending() bool { return len(s.calls) > 0 }

// Take implements threads.Calls.
func (s *scheduler) Take(timeout time.Duration) error {
	completions, err := s.t.Wait(timeout)
	for _, c := range completions {
		if completeErr := s.complete(c); err == nil {
			err = completeErr
		}
	}
	return err
}

func (s *scheduler) complete(c object.Completion) error {
	f := s.calls[c.ID]
	if f == nil {
		return nil
	}
	call := f.source.(*hostCall)
	scope := s.t.OpenScope()
	result, err := call.finish(s.t, c)
	s.t.CloseScope(scope)
	if s.calls[c.ID] != f {
		return nil // finish ran code that cancelled it
	}
	delete(s.calls, c.ID)
	if err == nil {
		f.resolve(s, result)
	} else if e := object.Catch(err); e != nil {
		f.reject(s, e)
	} else {
		f.markCancelled(s, object.None)
		return err
	}
	return nil
}

// tasks returns the unfinished tasks of a loop, oldest first. For nil, it takes all loops that no other thread is running.
func (s *scheduler) tasks(loop *Loop) []*task {
	var all []*task
	for k := s.newest; k != nil; k = k.older {
		if s.t.Owe(1); s.isAmong(k.loop, loop) {
			all = append(all, k)
		}
	}
	slices.Reverse(all)
	return all
}

// abandon ends a loop's tasks and host calls, or everything for nil, without running any more of their code.
func (s *scheduler) abandon(loop *Loop) {
	for _, k := range s.tasks(loop) {
		if k.waiter != nil && k.waiter.task == nil && k.waiter.loop == k.loop && k.waiter.state == pending {
			k.waiter.markCancelled(s, object.None)
		}
		k.markCancelled(s, object.None)
	}
	var calls []object.CallID
	for id, f := range s.calls {
		if loop == nil || f.loop == loop {
			calls = append(calls, id)
		}
	}
	slices.Sort(calls)
	for _, id := range calls {
		s.calls[id].markCancelled(s, object.None)
	}
	s.t.Owe(len(s.timers) + len(s.calls))
	for _, h := range slices.Clone(s.timers) {
		if s.isAmong(h.loop, loop) {
			h.cancel(s)
		}
	}
	if loop == nil {
		s.ready, s.next = nil, 0
	}
}

// timerHeap orders timers by their time, then by their age.
type timerHeap []*Handle

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].when, h[j].when), h[i].serial-h[j].serial) < 0
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i+1, j+1
}

func (h *timerHeap) Push(x any) {
	timer := x.(*Handle)
	*h = append(*h, timer)
	timer.position = len(*h)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	timer := (*h)[last]
	(*h)[last], timer.position = nil, 0
	*h = (*h)[:last]
	return timer
}
