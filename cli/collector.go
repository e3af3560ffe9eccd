package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is how much may be allocated between two collections of a small
// heap. Go's default of 4 MB spends a third of a typical script's time collecting.
const minGarbage = 32 << 20

// tuneCollector paces the garbage collector for scripts, unless the user has set GOGC.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		const defaultFirstGoal = 4 << 20
		paceUntilNextCycle(100 * minGarbage / defaultFirstGoal)
	}
}

func paceUntilNextCycle(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new([4]*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		paceUntilNextCycle(int(max(100, 100*minGarbage/max(live[0].Value.Uint64(), 4<<20))))
	}, struct{}{})
}
