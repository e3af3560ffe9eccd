package cli

import (
	"cmp"
	"os"
	"runtime/debug"
	"runtime/metrics"

	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/console"
	"github.com/sandboa/sandboa/sandbox"
)

// tuneCollector paces the garbage collector for scripts, unless the user has
// set GOGC. A process that ends before its first collection pays nothing.
func tuneCollector() {
	switch {
	case os.Getenv("GOGC") != "":
	case console.Running: // and has outgrown the tuning of package earlyrun
		pace()
	default:
		collector.AfterNextCycle(func() {
			debug.SetGCPercent(-1) // or growing would start a collection of its own
			collector.GrowInHugePages()
			pace()
		})
	}
}

func pace() {
	const smallestGoal = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*collector.MinGarbage/max(live[0].Value.Uint64(), smallestGoal))))
	collector.AfterNextCycle(pace)
}

// boundCollector makes a process with one session collect sooner as it nears
// twice that session's memory limit, unless the user has set GOMEMLIMIT.
func boundCollector(limits sandbox.Limits) {
	const defaultLimit, overhead = 256e6, 48 << 20
	if limit := cmp.Or(limits.MaxMemory, defaultLimit); limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(2*limit + overhead)
	}
}
