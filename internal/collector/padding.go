package collector

import (
	"math"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"weak"
)

// manyCycles tells a script that keeps allocating from one that makes a few large values, which padding would not help.
const manyCycles = 2

// padding is memory that nothing uses. Go paces its collector by the live heap, so holding it spaces
// the cycles out, with no change to the host's settings. It has no pointers, so marking it costs nothing.
var padding struct {
	scripts atomic.Int64
	size    atomic.Int64
	watched atomic.Bool

	lock   sync.Mutex
	cycles int // in a row, during which scripts were running
	held   atomic.Pointer[[]byte]
	last   weak.Pointer[[]byte] // serves the next script too, unless it has been collected
}

// Enter tells of a script that starts with this limit on memory, and [Leave] of its end.
// While any is running, a small heap that is collected often is padded by an eighth of that limit, up to 32 MB.
func Enter(maxMemory int64) {
	if maxMemory <= 0 {
		maxMemory = math.MaxInt64
	}
	padding.size.Store(min(maxMemory/8, minGarbage))
	padding.scripts.Add(1)
	if !padding.watched.Load() && !padding.watched.Swap(true) {
		afterNextCycle(adjustPadding)
	}
}

// Leave ends what [Enter] began.
func Leave() {
	if padding.scripts.Add(-1) == 0 && padding.held.Load() != nil {
		padding.held.Store(nil)
	}
}

func adjustPadding() {
	p := &padding
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.scripts.Load() == 0 {
		p.cycles = 0
		p.watched.Store(false)
		return
	}
	defer afterNextCycle(adjustPadding)
	size, held := p.size.Load(), p.held.Load()
	p.cycles++
	live, isDefault := readCollector()
	switch {
	case !isDefault, held != nil && live > 4*size:
		p.held.Store(nil)
	case held == nil && p.cycles >= manyCycles && live < size/2:
		if held = p.last.Value(); held == nil || int64(len(*held)) != size {
			held = new(untouched(int(size)))
			p.last = weak.Make(held)
		}
		p.held.Store(held)
		if p.scripts.Load() == 0 { // the last one has left meanwhile
			p.held.Store(nil)
		}
	}
}

// readCollector also reports whether its settings are Go's defaults. A host that has chosen others gets what it chose.
func readCollector() (live int64, isDefault bool) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()), samples[1].Value.Uint64() == 100 && samples[2].Value.Uint64() == math.MaxInt64
}
