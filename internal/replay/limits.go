package replay

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// witness is a script as its budget's budget.Witness.
//
// A stop is placed by the checks since the last request, and a MemoryError by the room that each
// measurement left. Those counts can differ in another release, or after a checkpoint was loaded.
// So each event also has a fingerprint of the variables, and a replay that strikes elsewhere diverges.
type witness Script

// The causes of a stop. Journals store these numbers.
const (
	byCancellation = iota
	byTimeout
	byCPU
)

var errReplayMemory = errors.New("there is not enough memory to replay the script: it had more when it first ran")

// Check implements budget.Witness.
func (w *witness) Check(cause error) error {
	s := (*Script)(w)
	s.checks++
	switch {
	case s.failure != nil:
	case !s.replaying:
		if cause != nil {
			s.add(s.stopEvent(cause))
		}
		return cause
	case cause != nil && cause != budget.ErrCPU:
		s.fail(cause)
	case s.next.kind == stopped && s.checks >= s.next.numbers[0]:
		cause = causeOf(&s.next)
		if s.isAt(s.next.numbers[1], "stopped") {
			s.advance()
			return cause
		}
	case cause != nil:
		s.diverge("it ran far longer than before, when it went to %s", s.next.describe())
	}
	return s.failure
}

func (s *Script) stopEvent(cause error) event {
	e := event{kind: stopped, numbers: numbers{s.checks}}
	if !s.waited || s.checks > 1 { // the end of a wait is the same place in every run
		e.numbers[1] = s.fingerprint()
	}
	timeout, timedOut := cause.(protocol.Timeout)
	switch {
	case timedOut:
		e.numbers[2], e.numbers[3] = byTimeout, int64(timeout)
	case cause == budget.ErrCPU:
		e.numbers[2] = byCPU
	default:
		e.texts[0] = []byte(cause.Error())
	}
	return e
}

func causeOf(stop *event) error {
	switch stop.numbers[2] {
	case byTimeout:
		return protocol.Timeout(stop.numbers[3])
	case byCPU:
		return budget.ErrCPU
	}
	return Cancellation(string(stop.texts[0]))
}

// Cancellation returns the error that has a text, which is one of the well-known ones if it can be.
func Cancellation(text string) error {
	for _, known := range []error{context.Canceled, context.DeadlineExceeded, protocol.ErrClosed} {
		if known.Error() == text {
			return known
		}
	}
	return errors.New(text)
}

// Measured implements budget.Witness.
func (w *witness) Measured(request int64, own budget.Grant) budget.Grant {
	s := (*Script)(w)
	if s.live() {
		e := event{kind: measured, numbers: numbers{request, own.Room, flag(own.Refused) + flag(own.Fatal)}}
		if own.Refused {
			e.numbers[3] = s.fingerprint()
		}
		s.add(e)
	}
	if !s.replaying {
		return own
	}
	n := s.next.numbers
	recorded := budget.Grant{Room: n[1], Refused: n[2] > 0, Fatal: n[2] > 1}
	switch isRecorded := s.next.kind == measured && (!recorded.Refused || n[0] == request); {
	case isRecorded && recorded.Refused && !s.isAt(n[3], "out of memory"):
	case isRecorded && (recorded.Fatal || recorded.Refused && !own.Fatal || !own.Refused):
		s.advance()
		return recorded
	case own.Refused:
		s.fail(errReplayMemory)
	}
	return own
}

// Weighed implements budget.Witness. Another release may weigh at other moments, so a replay does not insist on the event.
func (w *witness) Weighed(own int64) int64 {
	s := (*Script)(w)
	s.passMeasurements(measured)
	switch {
	case s.replaying && s.next.kind == weighed:
		defer s.advance()
		return max(s.next.numbers[0], 0)
	case s.live():
		s.add(event{kind: weighed, numbers: numbers{own}})
	}
	return own
}

// passMeasurements moves on from the events of some kinds that this run has not needed.
func (s *Script) passMeasurements(kinds ...kind) {
	for s.replaying && slices.Contains(kinds, s.next.kind) && s.next.numbers[2] == 0 {
		if s.next.kind == measured {
			if s.Thread.IsOvergrown() {
				s.fail(errReplayMemory)
				return
			}
			s.Thread.ImposeRoom(s.next.numbers[1])
		}
		s.advance()
	}
}

// CPUTime implements budget.Witness.
func (w *witness) CPUTime(used time.Duration) time.Duration {
	return (*Script)(w).readClock(cpuClock, func() time.Duration { return used + *w.CPUOffset })
}

// isAt reports whether the script is where an event's fingerprint, if it has one, was taken.
func (s *Script) isAt(fingerprint int64, how string) bool {
	if fingerprint != 0 && fingerprint != s.fingerprint() {
		s.diverge("it was %s at another point before, and this run cannot find that point", how)
	}
	return s.failure == nil
}

// fingerprint sums up the running line, and the numbers and lengths in the variables, in any order. It is not 0.
func (s *Script) fingerprint() int64 {
	_, line := vm.Position(s.Thread)
	sum := uint32(line)
	add := func(n uint64) {
		const golden = 0x9e3779b97f4a7c15
		n = (n ^ n>>31) * golden
		sum += uint32((n ^ n>>29) * golden >> 32)
	}
	s.Thread.Engine.Variables(func(values []object.Value) bool {
		for i := range values {
			switch v := &values[i]; {
			case v.IsSmallInt():
				add(uint64(v.SmallInt()))
			case v.IsFloat():
				add(math.Float64bits(v.Float()))
			case v.PlainLen() > 0:
				add(uint64(v.PlainLen()))
			}
		}
		return true
	})
	return int64(sum) + 1
}
