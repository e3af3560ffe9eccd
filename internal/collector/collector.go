// Package collector spares a process that runs scripts most cycles of Go's garbage collector. Our own processes
// change its settings. The library never does so, and pads a small heap instead.
package collector

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is how much may be allocated between two collections of a small
// heap. Go's default of 4 MB spends a third of a typical script's time collecting.
const minGarbage = 32 << 20

// Tune paces the collector, unless the user has set GOGC. A process that ends before its first collection pays nothing.
func Tune() {
	if os.Getenv("GOGC") != "" {
		return
	}
	afterNextCycle(func() {
		debug.SetGCPercent(-1) // or growing would start a collection of its own
		growInHugePages()
		pace()
	})
}

// Bound makes the process collect sooner as it nears twice its sessions' memory
// limit, unless the user has set GOMEMLIMIT. Zero is the default limit.
func Bound(maxMemory int64) {
	const defaultLimit, overhead = 256e6, 48 << 20
	if limit := cmp.Or(maxMemory, defaultLimit); limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(2*limit + overhead)
	}
}

func pace() {
	const smallestGoal = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*minGarbage/max(live[0].Value.Uint64(), smallestGoal))))
	afterNextCycle(pace)
}

// growInHugePages leaves free heap that the kernel may back with 2 MB pages.
// Faulting it in 4 KB at a time takes a tenth of a short script's time.
func growInHugePages() {
	adviseHugePages(untouched(minGarbage + minGarbage/4))
	runtime.GC()
}

func afterNextCycle(do func()) {
	runtime.AddCleanup(new([4]*byte), func(struct{}) { do() }, struct{}{})
}

// untouched allocates memory that the kernel has not had to supply yet. Go clears all of an
// allocation that starts in used memory, so a smaller one goes first to take what is left of that.
func untouched(size int) []byte {
	used := make([]byte, size/32)
	defer runtime.KeepAlive(used)
	return make([]byte, size)
}
