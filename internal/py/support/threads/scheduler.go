// Package threads runs a session's Python threads, one at a time and in an order
// that depends only on the script and on the host's answers.
//
// A thread may block below native code, so each has a goroutine for its stack. Only the
// goroutine that holds the turn runs: it hands the turn on over a channel, and then waits.
package threads

import (
	"container/heap"
	"errors"
	"math"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	// A thread that does not block looks at the clock after roundsPerLook rounds of its loops, and gives way after roundsPerTurn.
	roundsPerLook, roundsPerTurn = 256, 4096
	// Calls count as rounds after this many with no loop between them. So a recursion
	// gives way, but one round of an ordinary loop is never split.
	callsBeforeCounting = 1024
	// An import is interrupted only after this many turns, so that no thread sees half a module.
	turnsPerImport = 1000
	// Threads that keep waking each other look at the clock after this many switches.
	switchesPerLook = 32
)

// Never is the deadline of a wait that has none. Other deadlines are readings of the host's monotonic clock.
const Never time.Duration = math.MaxInt64

// ErrDeadlock is what the main thread's Block returns when nothing is left that could wake any thread.
var ErrDeadlock = errors.New("deadlock: every thread is waiting, and no timer or tool call is left that could wake one")

// Calls is the host's calls that are under way, whose ends may wake threads.
type Calls interface {
	Pending() bool
	// Take waits up to timeout for some to end, and acts on those that have.
	Take(timeout time.Duration) error
}

// Scheduler has a session's threads.
type Scheduler struct {
	t *object.Thread
	// Calls is nil until the session has an event loop.
	Calls Calls

	main, current *Thread
	// others holds the living threads but for the main one, in no order that matters.
	others    []*Thread
	byIdent   map[int64]*Thread
	lastIdent int64
	// awaited counts the living threads that the end of a call waits for.
	awaited int
	// joining is set while the main thread is in Join.
	joining bool
	// mainJoiners lists the identifiers of the threads that wait for that.
	mainJoiners object.List

	ready     []*Thread
	sleepers  sleeperHeap
	lastSleep int
	// choosing is set while the next thread is being found, which may run the code that decodes a tool's result.
	choosing bool

	rounds, calls, switches int
	// panicked is a panic on its way from another goroutine to the main thread's.
	panicked any
}

// Of returns the session's scheduler.
func Of(t *object.Thread) *Scheduler {
	s := object.State[Scheduler](t)
	if s.t == nil {
		s.t, s.lastIdent = t, MainIdent
		s.main = &Thread{ident: MainIdent, state: running}
		s.current = s.main
	}
	return s
}

// Walk implements object.Walkable.
func (s *Scheduler) Walk(w *object.Walker) {
	s.main.stack.Walk(w)
	w.Object(&s.mainJoiners)
	for _, k := range s.others {
		stack := k.stack.Budget
		if k == s.current {
			stack = s.t.Stack()
		}
		w.Add(threadSize + len(k.name) + stack.Bytes())
		w.Value(k.function)
		k.stack.Walk(w)
	}
}

// Rebase makes the moments of switches independent of what earlier calls did.
func Rebase(t *object.Thread) {
	if s := object.StateIfAny[Scheduler](t); s != nil {
		s.rounds, s.calls, s.switches = 0, 0, 0
	}
}

// Current returns the running thread.
func (s *Scheduler) Current() *Thread { return s.current }

// IsAlone reports whether the main thread is the only one.
func (s *Scheduler) IsAlone() bool { return len(s.others) == 0 }

// Find returns the living thread that has an identifier, or nil.
func (s *Scheduler) Find(ident int64) *Thread {
	if ident == MainIdent {
		return s.main
	}
	return s.byIdent[ident]
}

// Deadline returns the time at which a wait that starts now has lasted for d.
func (s *Scheduler) Deadline(d time.Duration) time.Duration {
	now := s.t.Host.Monotonic()
	return now + min(d, Never-1-now)
}

// Sleep lets the other threads run for d. With none, the session sleeps.
func (s *Scheduler) Sleep(d time.Duration) error {
	switch {
	case d == 0:
		return s.Yield()
	case s.IsAlone():
		return s.t.Sleep(d)
	}
	_, err := s.Block(s.Deadline(d))
	return err
}

// Block stops the running thread until Wake is called on it, and then reports true, or until the deadline.
func (s *Scheduler) Block(deadline time.Duration) (woken bool, err error) {
	if s.choosing {
		return false, object.RuntimeErrorf("cannot wait while a tool's result is being taken in")
	}
	if err := s.t.Tick(); err != nil {
		return false, err
	}
	k := s.current
	k.state, k.woken = blocked, false
	if deadline != Never {
		s.lastSleep++
		k.deadline, k.serial = deadline, s.lastSleep
		heap.Push(&s.sleepers, k)
	}
	err = s.giveWay()
	return k.woken, err
}

// Wake makes a blocked thread ready, and reports whether it was blocked. The caller goes on running.
func (s *Scheduler) Wake(k *Thread) bool {
	if k == nil || k.state != blocked {
		return false
	}
	k.woken = true
	s.makeReady(k)
	return true
}

// Yield gives each thread that can run a turn.
func (s *Scheduler) Yield() error {
	if s.IsAlone() || s.choosing {
		return nil
	}
	if err := s.look(); err != nil || len(s.ready) == 0 {
		return err
	}
	s.makeReady(s.current)
	return s.giveWay()
}

// CountCall notes a call of a Python function, and reports whether it should count as a round.
func (s *Scheduler) CountCall() bool {
	s.calls++
	return s.calls > callsBeforeCounting
}

// CountRound notes a round of a loop, or a call that counts as one, and reports whether Preempt is due.
func (s *Scheduler) CountRound(isCall bool) bool {
	if !isCall {
		s.calls = 0
	}
	s.rounds++
	return s.rounds%roundsPerLook == 0
}

// Preempt gives way to other threads if the running one has had its turn, or a timer has just run out.
func (s *Scheduler) Preempt(importing bool) error {
	if s.choosing || importing && s.rounds < turnsPerImport*roundsPerTurn {
		return nil
	}
	if s.rounds%roundsPerTurn == 0 || s.wakeSleepers() {
		return s.Yield()
	}
	return nil
}

func (s *Scheduler) makeReady(k *Thread) {
	s.forgetDeadline(k)
	k.state, s.ready = ready, append(s.ready, k)
	s.t.Interrupt(budget.OtherThreads, !s.IsAlone())
}

func (s *Scheduler) forgetDeadline(k *Thread) {
	if k.position > 0 {
		heap.Remove(&s.sleepers, k.position-1)
	}
}

func (s *Scheduler) wakeSleepers() (woke bool) {
	if len(s.sleepers) == 0 {
		return false
	}
	for now := s.t.Host.Monotonic(); len(s.sleepers) > 0 && s.sleepers[0].deadline <= now; woke = true {
		s.makeReady(s.sleepers[0])
	}
	return woke
}

func (s *Scheduler) hasCalls() bool { return s.Calls != nil && s.Calls.Pending() }

// look takes in what has happened outside, without waiting.
func (s *Scheduler) look() (err error) {
	s.wakeSleepers()
	if s.hasCalls() {
		err = s.takeCalls(0)
	}
	return err
}

func (s *Scheduler) takeCalls(timeout time.Duration) error {
	s.choosing = true
	defer func() { s.choosing = false }()
	return s.Calls.Take(timeout)
}

// idle waits for something outside, when no thread is ready.
func (s *Scheduler) idle() (err error) {
	timeout := object.Forever
	if len(s.sleepers) > 0 {
		timeout = max(s.sleepers[0].deadline-s.t.Host.Monotonic(), 0)
	}
	switch {
	case s.hasCalls():
		err = s.takeCalls(timeout)
	case timeout == object.Forever:
		return ErrDeadlock
	case timeout > 0:
		err = s.t.Sleep(timeout)
	}
	s.wakeSleepers()
	return err
}

// choose takes the next thread off the queue. Whatever goes wrong meanwhile is the main thread's to deal with.
func (s *Scheduler) choose() *Thread {
	err := s.t.Halted()
	s.switches++
	if err == nil && s.switches%switchesPerLook == 0 && len(s.ready) > 0 {
		err = s.look()
	}
	for err == nil && len(s.ready) == 0 {
		err = s.idle()
	}
	if err != nil {
		s.main.failure = err
		s.withdraw(s.main)
		return s.main
	}
	next := s.ready[0]
	s.ready[0], s.ready = nil, s.ready[1:]
	return next
}

// withdraw takes a thread out of the queue and the timers, so that it can run out of turn.
func (s *Scheduler) withdraw(k *Thread) {
	s.forgetDeadline(k)
	for i := 0; k.state == ready && i < len(s.ready); i++ {
		if s.ready[i] == k {
			s.ready = append(s.ready[:i], s.ready[i+1:]...)
		}
	}
}

// giveWay runs other threads until the current one, which is ready or blocked, is chosen again.
func (s *Scheduler) giveWay() error {
	k := s.current
	s.switchTo(s.choose())
	err := k.failure
	k.failure = nil
	if stop := s.t.Halted(); stop != nil {
		return stop
	}
	return err
}

// sleeperHeap orders blocked threads by their deadline, then by when they blocked.
type sleeperHeap []*Thread

func (h sleeperHeap) Len() int { return len(h) }

func (h sleeperHeap) Less(i, j int) bool {
	return h[i].deadline < h[j].deadline || h[i].deadline == h[j].deadline && h[i].serial < h[j].serial
}

func (h sleeperHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i+1, j+1
}

func (h *sleeperHeap) Push(x any) {
	k := x.(*Thread)
	*h = append(*h, k)
	k.position = len(*h)
}

func (h *sleeperHeap) Pop() any {
	last := len(*h) - 1
	k := (*h)[last]
	(*h)[last], k.position = nil, 0
	*h = (*h)[:last]
	return k
}
