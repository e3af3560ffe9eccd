// Package budget meters the three things a script can exhaust: CPU time
// (steps), memory, and Go stack (depth). One Budget belongs to one session and
// reaches all native code that works for it. It is not safe for concurrent use.
package budget

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Errors that a script may catch, as MemoryError and RecursionError.
var (
	ErrMemory = errors.New("memory limit exceeded")
	ErrDepth  = errors.New("maximum recursion depth exceeded")
)

// ErrCPU is the cause of the Stop that ends a session out of CPU time.
var ErrCPU = errors.New("CPU time limit exceeded")

// Stop ends the running call. No script can catch it, and every later step of
// the call returns it again.
type Stop struct {
	// Cause is ErrCPU, ErrMemory or the cause of the call's context.
	Cause error
}

func (s *Stop) Error() string { return s.Cause.Error() }
func (s *Stop) Unwrap() error { return s.Cause }

// Limits are a session's caps. Zero means no cap.
type Limits struct {
	CPU    time.Duration
	Memory int64
	Pool   *Pool
}

const (
	// A step is roughly 5 to 50 ns of work, so the clock is read every few hundred µs at most.
	stepsPerPoll = 8192
	bytesPerStep = 32
	// alarmInterval is the longest time between two polls when steps cost far more than they should.
	alarmInterval = 10 * time.Millisecond
	// MaxDepth bounds nested Go recursion to a few tens of MB of stack.
	MaxDepth = 12000
)

// Budget is the meter of one session. The zero value is not usable; call Init or New.
type Budget struct {
	fuel int
	// pollBelow is the fuel under which a poll is due: zero, until the alarm raises it.
	pollBelow atomic.Int32
	// roundBelow is pollBelow for the rounds of loops, which an interruption raises too.
	roundBelow atomic.Int32
	room       int64 // bytes that may be allocated before live memory is measured again
	reserved   int64
	// levelsLeft is paidDepth less the present depth.
	levelsLeft int
	// paidDepth is how deep the running thread may go before its stack is charged for again.
	paidDepth     int
	interruptions Interruption

	steps   int64 // those spent up to the last poll
	granted int64 // the sum of all additions to room
	unseen  int64 // room that Begin has given since memory was last measured
	lease   int64 // what the pool has set aside
	alarm   *time.Timer

	limits  Limits
	measure Measure
	ctx     context.Context
	stop    *Stop
	clock   cpuClock
	witnessed
}

// New returns a budget whose only live memory is its reservations.
func New(limits Limits) *Budget {
	b := new(Budget)
	b.Init(limits, nil)
	return b
}

// Measure returns the bytes that a session can reach. It may give up once ctx has ended.
type Measure func(ctx context.Context) int64

// Init sets up a zero budget in place.
func (b *Budget) Init(limits Limits, measure Measure) {
	b.fuel, b.limits, b.measure, b.ctx = stepsPerPoll, limits, measure, context.Background()
	b.paidDepth, b.levelsLeft = MaxDepth, MaxDepth
	b.setRoom(min(b.memoryLimit(), maxUnmeasured))
	if limits.Pool != nil {
		b.setRoom(min(b.room, PoolExemption))
	}
}

// Limits returns the caps.
func (b *Budget) Limits() Limits { return b.limits }

// Begin starts a call: the CPU clock runs, and ctx can stop it. Begin, End,
// Pause, Unpause and all steps between them must happen on one goroutine, unless
// it gives the budget away with LeaveGoroutine.
func (b *Budget) Begin(ctx context.Context) {
	b.ctx, b.stop = ctx, nil
	b.steps = b.Steps()
	b.fuel, b.levelsLeft, b.reserved = stepsPerPoll, b.paidDepth, 0
	b.alarm = time.AfterFunc(alarmInterval, b.forcePoll)
	b.clock.resume()
	b.makeRoomToCleanUp()
}

// End finishes the call that Begin started.
func (b *Budget) End() {
	b.clock.pause()
	b.alarm.Stop()
	b.unforcePoll()
	b.ctx, b.alarm = context.Background(), nil
}

// Pause stops the CPU clock while the script waits.
func (b *Budget) Pause() { b.clock.pause() }

// Unpause restarts the CPU clock, and reports whether the call was stopped meanwhile.
func (b *Budget) Unpause() error {
	b.clock.resume()
	b.Awake()
	return b.Stopped()
}

// CPUUsed returns the CPU time that the session has spent.
func (b *Budget) CPUUsed() time.Duration {
	if b.witness != nil {
		return b.witness.CPUTime(b.clock.used())
	}
	return b.clock.used()
}

// Steps returns about how many steps the session has spent: a poll that comes early counts as a full stretch.
func (b *Budget) Steps() int64 { return b.steps + int64(stepsPerPoll-b.fuel) }

// Tick spends one step. Every loop whose length the script controls calls it.
func (b *Budget) Tick() error {
	b.fuel--
	if b.fuel < int(b.pollBelow.Load()) {
		return b.Poll()
	}
	return nil
}

// Due spends one step and reports whether Poll must be called. It is Tick for
// the dispatch loop, which has state to save first.
func (b *Budget) Due() bool {
	b.fuel--
	return b.fuel < int(b.pollBelow.Load())
}

// HeedAlarm makes the next Enter poll, as Tick would, if much time has passed since the last poll.
// It goes before a call that native code may repeat, whose cost it cannot know.
func (b *Budget) HeedAlarm() {
	if b.pollBelow.Load() != 0 {
		b.fuel = -1
	}
}

// Spend spends n steps at once, before work that is linear in n and cannot fail.
func (b *Budget) Spend(n int) error {
	b.fuel -= n
	if b.fuel < int(b.pollBelow.Load()) {
		return b.Poll()
	}
	return nil
}

// SpendBytes spends the steps of scanning or copying n bytes.
func (b *Budget) SpendBytes(n int) error { return b.Spend(n / bytesPerStep) }

// Owe spends n steps where no error can be returned; the next Tick settles them.
func (b *Budget) Owe(n int) { b.fuel -= n }

// Afford stops the call now if work that cannot be interrupted, expected to
// take the given time, would overrun the CPU limit.
func (b *Budget) Afford(estimate time.Duration) error {
	if err := b.Poll(); err != nil {
		return err
	}
	if b.limits.CPU > 0 && estimate > b.cpuLimit()-b.clock.used() {
		return b.check(ErrCPU)
	}
	return b.check(nil)
}

// Poll checks every limit now.
func (b *Budget) Poll() error {
	b.clock.pin()
	if err := b.Stopped(); err != nil {
		return err
	}
	b.steps, b.fuel = b.Steps(), stepsPerPoll
	if b.pollBelow.Load() != 0 {
		b.unforcePoll()
		if b.alarm != nil && b.witness == nil {
			b.alarm.Reset(alarmInterval)
		}
	}
	if b.room < 0 {
		return b.recount(0)
	}
	return nil
}

// Stopped returns the Stop that has ended the call, if cancellation or the CPU limit has.
func (b *Budget) Stopped() error {
	switch {
	case b.stop != nil:
		return b.halt(b.stop.Cause)
	case b.ctx.Err() != nil:
		return b.check(context.Cause(b.ctx))
	case b.limits.CPU > 0 && b.clock.exceeds(b.cpuLimit()):
		return b.check(ErrCPU)
	}
	return b.check(nil)
}

// check stops the call if there is a cause. A witness can give one, or take it away.
func (b *Budget) check(cause error) error {
	if b.witness != nil {
		b.watchdog.checks.Add(1)
		cause = b.witness.Check(cause)
	}
	if cause == nil && b.stop == nil {
		return nil
	}
	return b.halt(cause)
}

// Halted returns the Stop that a step of this call has met already, or nil.
func (b *Budget) Halted() error {
	if b.stop == nil {
		return nil
	}
	return b.stop
}

func (b *Budget) halt(cause error) error {
	if b.stop == nil {
		b.stop = &Stop{Cause: cause}
	}
	b.fuel = -1
	return b.stop
}

// Enter counts one level of Go recursion, and one step. Unless it fails, Leave must follow.
func (b *Budget) Enter() error {
	b.fuel--
	b.levelsLeft--
	if b.fuel|b.levelsLeft < 0 { // one test, so that Go inlines this
		return b.enterSlowly()
	}
	return nil
}

// TryEnter is Enter if that needs no check of the limits, and reports whether it was.
func (b *Budget) TryEnter() bool {
	if b.fuel <= 0 || b.levelsLeft <= 0 {
		return false
	}
	b.fuel--
	b.levelsLeft--
	return true
}

func (b *Budget) enterSlowly() error {
	b.levelsLeft++
	if b.levelsLeft <= 0 {
		if err := b.deepen(); err != nil {
			return err
		}
	}
	if err := b.Poll(); err != nil {
		return err
	}
	b.levelsLeft--
	return nil
}

// Leave undoes Enter.
func (b *Budget) Leave() { b.levelsLeft++ }
