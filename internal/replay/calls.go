package replay

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
)

// patience is how long after a call was deferred the script still waits for its other tasks' sleeps.
const patience = 5 * time.Second

// openCalls are the calls that have been started, and neither answered nor cancelled.
type openCalls struct {
	byNumber map[uint64]*openCall
	last     uint64
	// deferred counts those that have been deferred in this run. deferredAt is the monotonic time of the latest.
	deferred   int
	deferredAt time.Duration
}

type openCall struct {
	function  string
	arguments []byte
	deferred  bool
}

func (c *openCalls) numbers() []uint64 { return slices.Sorted(maps.Keys(c.byNumber)) }

func (c *openCalls) open(function string, arguments []byte) {
	if c.byNumber == nil {
		c.byNumber = map[uint64]*openCall{}
	}
	c.last++
	c.byNumber[c.last] = &openCall{function: function, arguments: arguments}
}

func (c *openCalls) close(number uint64) {
	if call := c.byNumber[number]; call != nil && call.deferred {
		c.deferred--
	}
	delete(c.byNumber, number)
}

func (c *openCalls) allDeferred() bool { return c.deferred > 0 && c.deferred == len(c.byNumber) }

// startAgain makes the calls for which a replay had no answer.
func (c *openCalls) startAgain(s *Script) {
	if len(c.byNumber) == 0 || !s.flush() {
		return
	}
	for _, number := range c.numbers() {
		call := c.byNumber[number]
		s.World.StartNumbered(number, call.function, call.arguments)
	}
}

// Start implements object.Host.
func (h *host) Start(function string, arguments []byte) (object.CallID, error) {
	s := (*Script)(h)
	s.World.Files().FlushBuffers() // the function may read the workspace
	request := event{started, numbers{digest(arguments)}, texts{[]byte(function)}}
	switch {
	case s.recalls():
		if s.expect(&request, s.next.numbers[0] == request.numbers[0]) {
			s.calls.open(function, arguments)
			s.advance()
		}
	case s.live():
		s.add(request)
		if s.flush() {
			s.calls.open(function, arguments)
			s.World.StartNumbered(s.calls.last, function, arguments)
		}
	}
	if s.failure != nil {
		return 0, s.Thread.Halted()
	}
	return object.CallID(s.calls.last), nil
}

// Cancel implements object.Host.
func (h *host) Cancel(id object.CallID) {
	s := (*Script)(h)
	request := event{kind: cancelled, numbers: numbers{int64(id)}}
	switch {
	case s.recalls():
		if s.expect(&request, s.next.numbers[0] == int64(id)) {
			s.calls.close(uint64(id))
			s.advance()
		}
	case s.live():
		s.add(request)
		s.calls.close(uint64(id))
		s.World.Cancel(id)
	}
}

// Wait implements object.Host.
func (h *host) Wait(timeout time.Duration) []object.Completion {
	s := (*Script)(h)
	for s.recalls() && s.next.kind == suspended {
		s.clocks.marked(s.next.numbers[0])
		s.advance()
		s.World.Files().FlushBuffers()
	}
	switch {
	case s.recalls() && s.isQuiet() && timeout == 0:
		s.usedQuiet()
	case s.replaying:
		return s.recallAnswers()
	case s.live():
		return s.awaitAnswers(timeout)
	}
	return nil
}

func (s *Script) recallAnswers() (done []object.Completion) {
	for s.replaying && s.next.kind == answered {
		outcome := calls.Outcome{ID: uint64(s.next.numbers[0]), Result: s.next.texts[1]}
		if failure := s.next.numbers[1]; failure != 0 {
			outcome.Result, outcome.Failure = nil, &protocol.CallError{Kind: protocol.ErrorKind(failure - 1), Message: string(s.next.texts[1])}
		}
		if s.calls.byNumber[outcome.ID] == nil || len(s.unread.rest) == 0 {
			s.fail(damaged("record %d has an answer that is out of place", s.records))
			return nil
		}
		s.calls.close(outcome.ID)
		done = append(done, Completion(outcome))
		s.advance()
	}
	if !s.expect(&event{kind: woke}, true) {
		return nil
	}
	s.clocks.marked(s.next.numbers[0])
	s.advance()
	return done
}

// awaitAnswers waits for real, keeps the calls that are deferred open, and suspends the script when there is nothing else to wait for.
func (s *Script) awaitAnswers(timeout time.Duration) (done []object.Completion) {
	deadline := s.World.Monotonic() + timeout
	for left := timeout; ; {
		if timeout != 0 && s.calls.allDeferred() && !s.isWorthWaiting() {
			s.suspend()
			return nil
		}
		outcomes := s.World.Outcomes(left)
		for _, outcome := range outcomes {
			if s.take(outcome) {
				done = append(done, Completion(outcome))
			}
		}
		if len(done) > 0 || len(outcomes) == 0 || timeout == 0 {
			break
		}
		if timeout != object.Forever {
			left = max(deadline-s.World.Monotonic(), 0)
		}
	}
	switch {
	case len(done) == 0 && timeout == 0:
		s.addQuiet()
	case len(done) == 0 && s.calls.allDeferred() && s.hasTimedOut():
		s.suspend()
	default:
		s.add(event{kind: woke, numbers: numbers{s.clocks.mark(s)}})
	}
	if len(done) > 0 && !s.flush() {
		return nil
	}
	return done
}

// take records how a call ended, and reports false if it was only deferred.
func (s *Script) take(outcome calls.Outcome) bool {
	answer := event{answered, numbers{int64(outcome.ID)}, texts{1: outcome.Result}}
	if failure := outcome.Failure; failure != nil {
		if failure.Kind == protocol.Deferred {
			s.calls.byNumber[outcome.ID].deferred = true
			s.calls.deferred++
			s.calls.deferredAt = s.World.Monotonic()
			return false
		}
		answer.numbers[1], answer.texts[1] = int64(max(failure.Kind, 0))+1, []byte(failure.Message)
	}
	s.calls.close(outcome.ID)
	s.add(answer)
	return true
}

func (s *Script) hasTimedOut() bool {
	_, timedOut := context.Cause(s.ctx).(protocol.Timeout)
	return timedOut
}

// isWorthWaiting reports whether a sleep ends soon. To suspend only puts work off, while to wait uses up
// the timeouts around the deferred calls. So the wait may take no more than half of what the nearest has left.
func (s *Script) isWorthWaiting() bool {
	sleep, other := asyncio.Timers(s.Thread)
	since := s.calls.deferredAt.Seconds()
	return sleep <= since+min(patience.Seconds(), (other-since)/2)
}

func (s *Script) suspend() {
	if s.ctx.Err() != nil && !s.hasTimedOut() {
		s.add(event{kind: woke, numbers: numbers{s.clocks.mark(s)}}) // the cancellation stands
		return
	}
	s.add(event{kind: suspended, numbers: numbers{s.clocks.mark(s)}})
	s.World.Files().FlushBuffers()
	if s.flush() {
		s.fail(errSuspended)
	}
}

// Completion returns the end of a call as the interpreter takes it, and so chooses the exception that a failure raises.
func Completion(outcome calls.Outcome) object.Completion {
	completion := object.Completion{ID: object.CallID(outcome.ID), Result: outcome.Result}
	if outcome.Failure == nil {
		return completion
	}
	failure := &hostcall.Failure{Type: hostcall.ToolError, Message: outcome.Failure.Message}
	switch outcome.Failure.Kind {
	case protocol.WrongArguments:
		failure.Type = object.TypeError
	case protocol.Refused:
		failure.Type = object.PermissionError
	case protocol.Failed, protocol.Deferred:
	}
	completion.Err = failure
	return completion
}
