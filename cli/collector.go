package cli

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/sandboa/sandboa/internal/console"
	"github.com/sandboa/sandboa/sandbox"
)

// minGarbage is how much may be allocated between two collections of a small
// heap. Go's default of 4 MB spends a third of a typical script's time collecting.
const minGarbage = 32 << 20

// tuneCollector paces the garbage collector for scripts, unless the user has
// set GOGC. A process that ends before its first collection pays nothing.
func tuneCollector() {
	tune := func() {
		debug.SetGCPercent(-1) // or growing would start a collection of its own
		growHeapInHugePages(minGarbage + minGarbage/4)
		pace()
	}
	switch {
	case os.Getenv("GOGC") != "":
	case console.Running: // and has outlasted the start of the program
		tune()
	default:
		afterNextCycle(tune)
	}
}

func pace() {
	const smallestGoal = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*minGarbage/max(live[0].Value.Uint64(), smallestGoal))))
	afterNextCycle(pace)
}

func afterNextCycle(do func()) {
	runtime.AddCleanup(new([4]*byte), func(struct{}) { do() }, struct{}{})
}

// boundCollector makes a process with one session collect sooner as it nears
// twice that session's memory limit, unless the user has set GOMEMLIMIT.
func boundCollector(limits sandbox.Limits) {
	const defaultLimit, overhead = 256e6, 48 << 20
	if limit := cmp.Or(limits.MaxMemory, defaultLimit); limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(2*limit + overhead)
	}
}
