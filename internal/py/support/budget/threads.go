package budget

import (
	"math"
	"time"
)

// Interruption is a reason for the dispatch loop to leave its fast path at every round of a loop.
// Steps cannot serve for that, since the clock changes their count a little.
type Interruption uint8

// The interruptions.
const (
	// OtherThreads is set while another Python thread is, or may become, ready to run.
	OtherThreads Interruption = 1 << iota
	// Garbage is set when it is time to look for objects that the script has dropped.
	Garbage
)

// Interruptions returns those that are set.
func (b *Budget) Interruptions() Interruption { return b.interruptions }

// Interrupt sets or clears an interruption.
func (b *Budget) Interrupt(reason Interruption, on bool) {
	if on != (b.interruptions&reason != 0) {
		b.interruptions ^= reason
		b.resetRoundBelow()
	}
}

// forcePoll makes the next step poll. Any goroutine may call it.
func (b *Budget) forcePoll() {
	// In the other order, a poll between the two would leave loops on their slow path with no poll to end that.
	b.roundBelow.Store(math.MaxInt32)
	b.pollBelow.Store(math.MaxInt32)
}

func (b *Budget) unforcePoll() {
	b.pollBelow.Store(0)
	b.resetRoundBelow()
}

func (b *Budget) resetRoundBelow() {
	b.roundBelow.Store(0)
	if b.interruptions != 0 || b.pollBelow.Load() != 0 {
		b.roundBelow.Store(math.MaxInt32)
	}
}

// RoundDue is Due for a round of a loop. It is also true while any interruption is set.
func (b *Budget) RoundDue() bool {
	b.fuel--
	return b.fuel < int(b.roundBelow.Load())
}

const (
	// A thread's Go stack is paid for in stretches of levelsPerStretch levels of depth, and stays paid
	// for, since Go is slow to shrink it. A level takes up to 1 KB, and a stack grows by doubling.
	levelsPerStretch = 8
	bytesPerLevel    = 2 << 10
)

// Stack is the part of a budget that belongs to one Python thread. The zero value is that of a new thread.
type Stack struct {
	levelsLeft, paidDepth int
	reserved              int64
}

// Stack returns the running thread's.
func (b *Budget) Stack() Stack { return Stack{b.levelsLeft, b.paidDepth, b.reserved} }

// SetStack makes another thread the running one.
func (b *Budget) SetStack(s Stack) {
	b.levelsLeft, b.paidDepth, b.reserved = s.levelsLeft, s.paidDepth, s.reserved
}

// Reserved returns the bytes that the thread's native calls have reserved.
func (s Stack) Reserved() int { return int(s.reserved) }

// Bytes returns what the Go stack of a thread other than the main one has been charged.
func (s Stack) Bytes() int { return s.paidDepth * bytesPerLevel }

func (b *Budget) deepen() error {
	if b.paidDepth >= MaxDepth {
		return ErrDepth
	}
	if err := b.Charge(levelsPerStretch * bytesPerLevel); err != nil {
		return err
	}
	b.paidDepth += levelsPerStretch
	b.levelsLeft += levelsPerStretch
	return nil
}

// LeaveGoroutine is called before another goroutine takes the budget over, and JoinGoroutine by that one.
func (b *Budget) LeaveGoroutine() {
	b.clock.moving = b.clock.running
	b.clock.pause()
}

// JoinGoroutine restarts the CPU clock, which counts the time of the move too.
func (b *Budget) JoinGoroutine() {
	// Anything longer was spent waiting for a core.
	const maxMove = 20 * time.Microsecond
	if c := &b.clock; c.moving {
		c.total += min(time.Since(c.since), maxMove)
		c.moving = false
		c.resume()
	}
}
