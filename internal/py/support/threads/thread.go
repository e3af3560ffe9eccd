package threads

import (
	"runtime"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	// MainIdent is the main thread's identifier. The others count up from it.
	MainIdent = 1
	// maxThreads bounds the goroutines of a session that has no memory limit.
	maxThreads = 10_000
	// threadSize is a Thread, its channel and its goroutine, without the stack.
	threadSize = 1024
	// switchSteps is about what a switch costs.
	switchSteps = 32
)

type state uint8

const (
	running state = iota
	ready
	blocked
	ended
)

// Thread is one Python thread.
type Thread struct {
	ident    int64
	name     string
	daemon   bool
	function object.Value
	index    int // in Scheduler.others

	state state
	// woken tells a wait that Wake ended it, and failure is what it is to return.
	woken   bool
	failure error

	deadline time.Duration
	serial   int
	position int // one more than the index among the sleepers, or 0

	stack object.Stack
	// turn is nil until the goroutine has first run.
	turn chan struct{}
	// doomed makes the goroutine exit when it next has the turn.
	doomed bool
}

// Ident returns the thread's identifier.
func (k *Thread) Ident() int64 { return k.ident }

// Options describe a new thread.
type Options struct {
	Name string
	// Daemon threads are not waited for when a call ends.
	Daemon bool
	// Ident is that of a thread which has ended and is to go on, or 0 for a new one.
	Ident int64
}

// Start makes a thread that will call function, and returns its identifier. A new thread
// runs at once, as in CPython. One that goes on waits for its turn.
func (s *Scheduler) Start(function object.Value, o Options) (int64, error) {
	switch {
	case len(s.others) >= maxThreads:
		return 0, object.RuntimeErrorf("can't start new thread: a session can have %d at once", maxThreads)
	case o.Ident != 0 && s.Find(o.Ident) != nil:
		return 0, object.RuntimeErrorf("thread %d is still running", o.Ident)
	}
	if err := s.t.Charge(threadSize + len(o.Name)); err != nil {
		return 0, err
	}
	k := &Thread{ident: o.Ident, name: o.Name, daemon: o.Daemon, function: function, index: len(s.others)}
	for k.ident == 0 || s.Find(k.ident) != nil {
		s.lastIdent++
		k.ident = s.lastIdent
	}
	if s.byIdent == nil {
		s.byIdent = map[int64]*Thread{}
	}
	s.others, s.byIdent[k.ident] = append(s.others, k), k
	if !k.daemon {
		s.awaited++
	}
	s.makeReady(k)
	if o.Ident != 0 {
		return k.ident, nil
	}
	return k.ident, s.Yield()
}

// switchTo gives next the turn, and returns when the current thread has it again.
func (s *Scheduler) switchTo(next *Thread) {
	k := s.current
	if next == k {
		s.resume(k)
		return
	}
	if k.turn == nil {
		k.turn = make(chan struct{}, 1)
	}
	s.handOver(next)
	<-k.turn
	s.t.JoinGoroutine()
	switch {
	case k.doomed:
		runtime.Goexit()
	case s.panicked != nil:
		cause := s.panicked
		s.panicked = nil
		panic(cause)
	}
}

func (s *Scheduler) resume(k *Thread) {
	s.current, k.state, s.rounds, s.calls = k, running, 0, 0
	s.t.Interrupt(budget.OtherThreads, !s.IsAlone() && (len(s.ready)+len(s.sleepers) > 0 || s.hasCalls()))
}

// handOver is the last thing that a goroutine does with the session before it waits or exits.
func (s *Scheduler) handOver(next *Thread) {
	s.t.SwitchStack(&s.current.stack, &next.stack)
	s.t.Owe(switchSteps)
	s.resume(next)
	s.t.LeaveGoroutine()
	if next.turn == nil {
		next.turn = make(chan struct{}, 1)
		go s.run(next)
	} else {
		next.turn <- struct{}{}
	}
}

// run is the goroutine of a thread.
func (s *Scheduler) run(k *Thread) {
	next := s.main
	defer func() {
		if cause := recover(); cause != nil && !k.doomed {
			s.panicked = cause
		}
		s.remove(k)
		s.handOver(next)
	}()
	s.t.JoinGoroutine()
	// The function reports its own exceptions. One that is left came of there being no memory to start or to report.
	if _, err := s.t.Call(k.function); object.Catch(err) != nil && s.main.state == blocked {
		s.main.failure = err
		s.withdraw(s.main)
		return
	}
	s.remove(k)
	next = s.choose()
}

func (s *Scheduler) remove(k *Thread) {
	if k.state == ended {
		return
	}
	k.state, k.function = ended, object.Value{}
	last := s.others[len(s.others)-1]
	s.others[k.index], last.index = last, k.index
	s.others[len(s.others)-1], s.others = nil, s.others[:len(s.others)-1]
	delete(s.byIdent, k.ident)
	if !k.daemon {
		s.awaited--
	}
	if s.joining && s.awaited == 0 {
		s.Wake(s.main)
	}
}
