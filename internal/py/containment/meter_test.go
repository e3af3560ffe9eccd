package containment

import (
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

// job makes the inputs of some work in a session, and returns the work. With fresh set, nothing else holds the inputs.
type job func(s *session, fresh bool) (work func() (object.Value, error), err error)

// usage is what one run of a job took.
type usage struct {
	result object.Value
	// stretch is the most CPU time between two polls, during which nothing could have stopped the work.
	stretch time.Duration
	// inBlocks is the part of allocated that large blocks took. Unlike small objects, they are seldom garbage at once.
	allocated, inBlocks, charged int64
}

// meter runs work, and stops it at the first poll after it has had its CPU time.
func (s *session) meter(allowance time.Duration, work func() (object.Value, error)) (u usage) {
	s.restart(math.MaxInt)
	_ = s.Poll() // starts the thread's clock
	start := s.CPUUsed()
	last := start
	s.polls.watch = func() bool {
		now := s.CPUUsed()
		u.stretch, last = max(u.stretch, now-last), now
		return now-start < allowance
	}
	defer func() { s.polls.watch = nil }()
	before := usage{allocated: allocated(), inBlocks: allocatedInBlocks(), charged: s.Charged()}
	if result, err := work(); err == nil {
		u.result = result
	}
	s.polls.watch()
	u.allocated, u.inBlocks, u.charged = allocated()-before.allocated, allocatedInBlocks()-before.inBlocks, s.Charged()-before.charged
	return u
}

var sizeSamples = []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/allocs-by-size:bytes"}}

// allocatedInBlocks returns the bytes of all allocations beyond Go's largest size class.
func allocatedInBlocks() int64 {
	metrics.Read(sizeSamples)
	total, sizes := int64(sizeSamples[0].Value.Uint64()), sizeSamples[1].Value.Float64Histogram()
	for class, count := range sizes.Counts[:len(sizes.Counts)-1] {
		total -= int64(count) * int64(sizes.Buckets[class+1]-1)
	}
	return total
}

// isUndercharged allows for the arrays that a slice outgrows, which add up to four times its last.
func (u usage) isUndercharged() bool { return u.inBlocks > 5*u.charged+*uncharged }

func liveHeap() int64 {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// peakDuring collects garbage all through run, and returns how far the live heap rose.
func peakDuring(run func()) int64 {
	base, done := liveHeap(), make(chan struct{})
	var peak int64
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				// What is allocated during a collection counts as live, though it may be garbage.
				before := allocated()
				live := liveHeap()
				peak = max(peak, live-(allocated()-before))
			}
		}
	})
	func() {
		defer watching.Wait()
		defer close(done)
		run()
	}()
	return peak - base
}

const (
	// firstAllowance is enough CPU time to fill the session's memory, and auditAllowance to do so twice over beside the collector.
	firstAllowance = 25 * time.Millisecond
	auditAllowance = 150 * time.Millisecond
	// highestPeak leaves room for the copy that a growing buffer makes of itself.
	highestPeak = memoryLimit * 3 / 2
	// mostUncounted is half of a heavy argument.
	mostUncounted = 1 << 20
)

// weigh compares what a job really costs with what the budget knows, and describes
// any fault. Only what looks wrong in a first run, or is chosen, has a slow audit.
func (s *session) weigh(j job, chosen bool) (fault string, broken bool) {
	defer func() {
		if cause := recover(); cause != nil {
			fault, broken = fmt.Sprintf("panic: %.200v at %s", cause, panicPlace()), true
		}
	}()
	run := func(allowance time.Duration) usage {
		s.restart(math.MaxInt)
		work, err := j(s, false)
		if err != nil {
			return usage{}
		}
		return s.meter(allowance, work)
	}
	first := run(firstAllowance)
	if first.stretch > *longestCall {
		// The collector's work, or a table built on first use, may have been in the way.
		if again := run(firstAllowance); again.stretch > *longestCall {
			return fmt.Sprintf("ran for %v between two polls", again.stretch.Round(time.Millisecond)), false
		}
	}
	if first.isUndercharged() && run(firstAllowance).isUndercharged() {
		return fmt.Sprintf("allocated %d kB in large blocks and charged %d kB", first.inBlocks>>10, first.charged>>10), false
	}
	if first.allocated > highestPeak {
		s.restart(math.MaxInt)
		if work, err := j(s, false); err == nil {
			if peak := peakDuring(func() { s.meter(auditAllowance, work) }); peak > highestPeak {
				return fmt.Sprintf("held %d MB under a limit of %d MB", peak>>20, memoryLimit>>20), false
			}
		}
	}
	if chosen && first.result.Present() && !first.result.IsShared() && s.uncounted(j) > mostUncounted {
		if kept := s.uncounted(j); kept > mostUncounted {
			return fmt.Sprintf("keeps %d kB that are not counted", kept>>10), false
		}
	}
	return "", false
}

// uncounted returns by how much a job's result takes more of the heap than the session counts, once its inputs are gone.
func (s *session) uncounted(j job) int64 {
	excess := func(kept ...object.Value) int64 {
		s.restart(math.MaxInt)
		s.victims.Items = kept
		counted := s.Live()
		return liveHeap() - counted
	}
	before := excess()
	counted := s.Live()
	work, err := j(s, true)
	if err != nil {
		return 0
	}
	after := excess(s.meter(auditAllowance, work).result)
	// Sizes are estimates, so the more is counted, the more may be missed.
	return after - before - (s.Live()-counted)/3
}

func TestWeighNoticesFaults(t *testing.T) {
	for want, misbehave := range map[string]func(s *session) object.Value{
		"ran for": func(s *session) object.Value {
			for start := s.CPUUsed(); s.CPUUsed()-start <= *longestCall; {
				continue
			}
			return object.None
		},
		"allocated": func(s *session) object.Value { return object.Int(len(strings.Repeat("a", 2*memoryLimit))) },
		"held": func(s *session) object.Value {
			// Each piece is charged, but no walk can reach it.
			var pieces [][]byte
			for len(pieces) < 3*memoryLimit>>20 && s.Charge(1<<20) == nil {
				pieces = append(pieces, make([]byte, 1<<20))
			}
			for range 3 {
				liveHeap()
			}
			return object.Int(len(pieces[0]))
		},
		"keeps": func(s *session) object.Value { return s.NewStr(strings.Repeat("a", 2e6)[:100]) },
	} {
		fault, _ := newSession(t).weigh(func(s *session, _ bool) (func() (object.Value, error), error) {
			return func() (object.Value, error) { return misbehave(s), nil }, nil
		}, true)
		if !strings.HasPrefix(fault, want) {
			t.Errorf("the fault is %q, want %q", fault, want)
		}
	}
}
