package threads

import (
	"errors"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Join is the end of a call's main thread. It waits for the threads that are not daemons, for as
// long as patience, which may be Never, and names those that are left. They and the daemons
// stay where they are, and go on in the next call. It returns only what stops the script.
func Join(t *object.Thread, patience time.Duration) (left []string, err error) {
	s := object.StateIfAny[Scheduler](t)
	if s == nil || s.awaited == 0 {
		return nil, t.Halted()
	}
	deadline := Never
	if patience != Never {
		deadline = s.Deadline(patience)
	}
	s.joining = true
	for _, ident := range s.mainJoiners.Items {
		if ident.IsSmallInt() {
			s.Wake(s.Find(ident.SmallInt()))
		}
	}
	s.mainJoiners.Items = nil
	for woken := true; woken && s.awaited > 0 && !errors.Is(err, ErrDeadlock) && t.Halted() == nil; {
		woken, err = s.Block(deadline)
		woken = woken || err != nil
	}
	s.joining = false
	for _, k := range s.byAge() {
		if !k.daemon {
			left = append(left, k.name)
		}
	}
	return left, t.Halted()
}

// IsJoining reports whether the call's own code has ended, and only its threads are left.
func (s *Scheduler) IsJoining() bool { return s.joining }

// MainJoiners returns the list of identifiers of the threads that Join is to wake.
func (s *Scheduler) MainJoiners() *object.List { return &s.mainJoiners }

func (s *Scheduler) byAge() []*Thread {
	return slices.SortedFunc(slices.Values(s.others), func(a, b *Thread) int { return int(a.ident - b.ident) })
}

// Living returns the number of threads besides the main one.
func Living(t *object.Thread) int {
	if s := object.StateIfAny[Scheduler](t); s != nil {
		return len(s.others)
	}
	return 0
}

// Unwind ends every other thread once the call has been stopped: the budget.Stop passes up each one's stack.
func Unwind(t *object.Thread) {
	if s := object.StateIfAny[Scheduler](t); s != nil && t.Halted() != nil {
		s.endAll(false)
	}
}

// Close ends the goroutines of a session that will not be used again. It runs none of the script's code.
func Close(t *object.Thread) {
	if s := object.StateIfAny[Scheduler](t); s != nil {
		s.endAll(true)
	}
}

func (s *Scheduler) endAll(doomed bool) {
	all := s.byAge()
	s.ready, s.sleepers = nil, nil
	for _, k := range all {
		k.position, k.doomed = 0, doomed
	}
	for _, k := range all {
		if k.turn == nil {
			s.remove(k)
		} else {
			s.switchTo(k)
		}
	}
	s.ready, s.main.failure = nil, nil
	s.t.Interrupt(budget.OtherThreads, false)
}
