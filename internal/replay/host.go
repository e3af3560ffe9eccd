package replay

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// host is a script as its interpreter's object.Host.
type host Script

// The clocks. Journals store these numbers.
const (
	monotonicClock = iota
	wallClock
	cpuClock
	clockCount
)

func clockName(clock int64) string {
	switch clock {
	case monotonicClock:
		return "monotonic"
	case wallClock:
		return "wall"
	}
	return "CPU"
}

// A script that spins on a clock would fill its journal. So after exactReadings, a reading that
// is within quietSpan of the one before is told quietStep more than that, and needs no event.
const (
	exactReadings = 4096
	quietSpan     = 100 * time.Microsecond
	quietStep     = 10 * time.Nanosecond
)

// clocks holds the last reading of each clock. An event has the difference from it.
type clocks struct {
	last     [clockCount]time.Duration
	readings int
}

// mark reads the monotonic clock for an event, and marked takes that from one. So the time
// that has passed is known to a replay even if the script did not ask for it.
func (c *clocks) mark(s *Script) int64 {
	passed := max(s.World.Monotonic()-c.last[monotonicClock], 0)
	c.last[monotonicClock] += passed
	return int64(passed)
}

func (c *clocks) marked(passed int64) { c.last[monotonicClock] += time.Duration(passed) }

// catchUpCPU keeps the CPU time that scripts are told from going back.
func (c *clocks) catchUpCPU(s *Script) {
	*s.CPUOffset = max(*s.CPUOffset, c.last[cpuClock]-s.Thread.CPUMeasured())
}

func (s *Script) readClock(clock int64, read func() time.Duration) time.Duration {
	last := &s.clocks.last[clock]
	request := event{kind: clockRead, numbers: numbers{clock}}
	switch {
	case s.recalls() && s.isQuiet():
		*last += quietStep
		defer s.usedQuiet()
	case s.replaying:
		if s.expect(&request, s.next.numbers[0] == clock) {
			*last += time.Duration(s.next.numbers[1])
			defer s.advance()
		}
	case s.live():
		passed := read() - *last
		if clock != wallClock {
			passed = max(passed, 0)
		}
		s.clocks.readings++
		if s.clocks.readings > exactReadings && passed.Abs() < quietSpan {
			*last += quietStep
			s.addQuiet()
			break
		}
		*last += passed
		request.numbers[1] = int64(passed)
		s.add(request)
	}
	return *last
}

// Now implements object.Host.
func (h *host) Now() time.Time {
	since := (*Script)(h).readClock(wallClock, func() time.Duration { return time.Duration(h.World.Now().UnixNano()) })
	return time.Unix(0, int64(since))
}

// Monotonic implements object.Host.
func (h *host) Monotonic() time.Duration {
	return (*Script)(h).readClock(monotonicClock, h.World.Monotonic)
}

// Entropy implements object.Host. More than a seed's worth is made from a seed, so that the journal holds only that.
func (h *host) Entropy(p []byte) {
	s := (*Script)(h)
	var seed [32]byte
	drawn := seed[:min(len(p), len(seed))]
	request := event{kind: entropyDrawn, numbers: numbers{int64(len(p))}}
	switch {
	case s.recalls():
		if s.expect(&request, s.next.numbers[0] == request.numbers[0]) {
			copy(drawn, s.next.texts[1])
			s.advance()
		}
	case s.live():
		s.World.Entropy(drawn)
		request.texts[1] = drawn
		s.add(request)
	}
	if len(p) <= len(seed) {
		copy(p, drawn)
		return
	}
	_, _ = rand.NewChaCha8(seed).Read(p) // it never fails
}

// Sleep implements object.Host.
func (h *host) Sleep(d time.Duration) {
	s := (*Script)(h)
	switch {
	case s.recalls():
		if s.expect(&event{kind: slept}, true) {
			s.clocks.marked(s.next.numbers[0])
			s.advance()
		}
	case s.live():
		s.World.Sleep(d)
		s.add(event{kind: slept, numbers: numbers{s.clocks.mark(s)}})
	}
}

// Write implements object.Host. A replay prints again, so output has no event.
func (h *host) Write(stream object.Stream, text string) error {
	s := (*Script)(h)
	if !s.flush() {
		return s.Thread.Halted()
	}
	err := s.World.Write(stream, text)
	s.Thread.Awake()
	if object.Matches(err, object.OSError) {
		// A script that could catch this would not run the same way again.
		s.Stop(errors.New("the output cannot be written"))
		return nil
	}
	return err
}

// Files implements object.Host.
func (h *host) Files() *vfs.View { return h.World.Files() }
