package budget

import (
	"runtime"
	"time"
)

// maxUnpinned caps what the stretch before the first poll is charged: it is
// only a few thousand steps, so anything longer was spent waiting for a core.
const maxUnpinned = 500 * time.Microsecond

// cpuClock sums the CPU time of a goroutine. Go has no such clock, so a script
// that runs for a while is pinned to its thread, and the thread's clock is read.
type cpuClock struct {
	total   time.Duration
	resumed time.Duration // total at the start of this stretch of running
	running bool
	pinned  bool
	moving  bool          // from one goroutine to another
	busy    bool          // the last stretch of running was pinned, so the next is from its start
	since   time.Time     // when total was last brought up to date
	thread  time.Duration // the thread's clock at that moment
}

func (c *cpuClock) resume() {
	c.running, c.since, c.resumed = true, time.Now(), c.total
	if c.busy {
		c.pin()
	}
}

func (c *cpuClock) pause() {
	c.update()
	if c.pinned {
		runtime.UnlockOSThread()
	}
	// A stretch that was pinned from its start shows by its length whether that was needed.
	c.busy = c.pinned && (!c.busy || c.total-c.resumed > maxUnpinned)
	c.running, c.pinned = false, false
}

func (c *cpuClock) pin() {
	if c.pinned || !c.running || !hasThreadClock {
		return
	}
	c.update()
	runtime.LockOSThread()
	c.pinned, c.thread = true, threadTime()
}

func (c *cpuClock) update() {
	if !c.running {
		return
	}
	now := time.Now()
	switch {
	case c.pinned:
		thread := threadTime()
		c.total += thread - c.thread
		c.thread = thread
	case hasThreadClock:
		c.total += min(now.Sub(c.since), maxUnpinned)
	default:
		c.total += now.Sub(c.since)
	}
	c.since = now
}

func (c *cpuClock) used() time.Duration {
	c.update()
	return c.total
}

// exceeds makes the system call only once the wall clock allows that the limit has passed.
func (c *cpuClock) exceeds(limit time.Duration) bool {
	if c.running && c.total+time.Since(c.since) > limit {
		c.update()
	}
	return c.total > limit
}
