package budget

import (
	"context"
	"math"
	"sync/atomic"
	"time"
)

// Witness has the last word on all that a budget decides from the clock or from other
// sessions. It records those decisions in one run of a script, and imposes them on a replay.
type Witness interface {
	// Check is called at each look at the context and the CPU clock, with the
	// cause that these give for stopping, or nil. It returns the cause that stands.
	Check(cause error) error
	// Measured is called each time that memory is measured for a request of some bytes. It returns the grant that stands.
	Measured(request int64, own Grant) Grant
	// Weighed returns the size of the session that stands.
	Weighed(own int64) int64
	// CPUTime returns what the script is told when it has used this much.
	CPUTime(used time.Duration) time.Duration
}

// Grant is the answer to a request for memory.
type Grant struct {
	// Room is the bytes that may be allocated before the next measurement.
	Room int64
	// Refused raises MemoryError. Fatal ends the call too.
	Refused, Fatal bool
}

const (
	// A replay may take this many times the CPU limit between two calls of Excuse, and this share more than the memory limit.
	replayCPUFactor, replayMemoryShare = 10, 8
	// A watchdog looks this often, and forces a poll after this many looks without one.
	watchInterval, watchPatience = 200 * time.Millisecond, 10
)

// witnessed is the part of a Budget that only a call with a witness uses.
type witnessed struct {
	witness  Witness
	watchdog *watchdog
	// replaying is set from the first Excuse until EndReplay.
	replaying bool
	byChance  bool
	// excused is the CPU time that replays took, up to the moment when the clock read excusedAt.
	excused, excusedAt time.Duration
}

// watchdog stands in for the alarm, whose polls come at chance steps and so could not be replayed.
// It forces one only when native code has gone far too long without.
type watchdog struct {
	checks atomic.Uint32
	ended  atomic.Bool
}

func (w *watchdog) watch(ctx context.Context, force func(), seen uint32, quiet int) {
	time.AfterFunc(watchInterval, func() {
		if w.ended.Load() {
			return
		}
		checks := w.checks.Load()
		quiet++
		if checks != seen {
			quiet = 0
		}
		if quiet >= watchPatience || quiet > 0 && ctx.Err() != nil {
			force()
		}
		w.watch(ctx, force, checks, quiet)
	})
}

// SetWitness gives the running call a witness. From here on, its polls fall on the same steps in every run.
func (b *Budget) SetWitness(w Witness) {
	b.alarm.Stop()
	b.unforcePoll()
	b.steps, b.fuel = b.Steps(), stepsPerPoll
	b.witness, b.watchdog = w, new(watchdog)
	b.watchdog.watch(b.ctx, b.forcePoll, 0, 0)
}

// DismissWitness undoes SetWitness, after End.
func (b *Budget) DismissWitness() {
	b.EndReplay()
	b.watchdog.ended.Store(true)
	b.witness, b.watchdog = nil, nil
}

// Awake takes back a poll that was forced while the call waited for its host. The next ordinary poll is not put off.
func (b *Budget) Awake() {
	if b.watchdog != nil && b.pollBelow.Load() != 0 {
		b.unforcePoll()
	}
}

// Excuse starts the replay of one earlier run. Its CPU time so far is not counted, and its limits are only a guard against running away.
func (b *Budget) Excuse() {
	used := b.clock.used()
	if b.replaying {
		b.excused += used - b.excusedAt
	}
	b.replaying, b.excusedAt = true, used
}

// EndReplay brings back the real limits.
func (b *Budget) EndReplay() {
	if b.replaying {
		b.Excuse()
		b.replaying = false
	}
}

func (b *Budget) cpuLimit() time.Duration {
	const longest = 1000 * time.Hour // keeps the sums from overflowing
	limit := min(b.limits.CPU, longest)
	if b.replaying {
		return b.excusedAt + replayCPUFactor*limit
	}
	return b.excused + limit
}

// Halt stops the running call, unless it has been stopped already.
func (b *Budget) Halt(cause error) { _ = b.halt(cause) }

// Room returns the bytes that may be allocated before memory is measured again.
func (b *Budget) Room() int64 { return b.room }

// ImposeRoom sets that number to what it was in an earlier run.
func (b *Budget) ImposeRoom(room int64) {
	room = min(room, b.memoryLimit()+minRoom)
	if more := room - b.room; more > 0 && b.limits.Pool != nil {
		b.limits.Pool.Adjust(more)
		b.lease += more
	}
	b.setRoom(room)
}

// MeasuresByChance reports, to a Measure, that a replay of the call may measure at another moment.
func (b *Budget) MeasuresByChance() bool { return b.byChance }

// SparesGarbage reports whether a Measure must leave garbage alone whose going the script could see:
// it measures by chance, and the garbage is too little to matter.
func (b *Budget) SparesGarbage(live, garbage int64) bool {
	const little = 8 << 20
	return b.byChance && garbage <= little && live+garbage <= b.memoryLimit()/2
}

// Weigh is Live for a caller that decides by the result when the script's finalizers run.
func (b *Budget) Weigh() int64 {
	if b.witness != nil {
		return b.witness.Weighed(b.Live())
	}
	return b.Live()
}

func (b *Budget) liveByChance() int64 {
	b.byChance = b.witness != nil
	live := b.liveUntil(b.ctx)
	b.byChance = false
	return live
}

// IsOvergrown reports whether the session holds more than any run under its limit could have.
func (b *Budget) IsOvergrown() bool { return grant(b.liveByChance(), 0, b.memoryLimit()).Fatal }

// Unmetered does a little work for the host, and leaves no trace of it in the counts of steps and memory.
func (b *Budget) Unmetered(work func()) {
	fuel, room := b.fuel, b.room
	b.fuel, b.room = math.MaxInt, math.MaxInt64/2
	work()
	b.fuel, b.room = fuel, room
}

// CPUMeasured is CPUUsed without the witness.
func (b *Budget) CPUMeasured() time.Duration { return b.clock.used() }
