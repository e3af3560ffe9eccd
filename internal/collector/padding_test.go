package collector

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func padsWithin(cycles int) bool {
	for range cycles {
		runtime.GC()
		time.Sleep(time.Millisecond)
		if padding.held.Load() != nil {
			return true
		}
	}
	return false
}

func TestTheHeapIsPaddedOnlyWhileAScriptRuns(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	Enter(64 << 20)
	if !padsWithin(5000) || len(*padding.held.Load()) != 8<<20 {
		t.Error("it is not padded by an eighth of the limit")
	}
	Leave()
	if padsWithin(20) {
		t.Error("it is padded with no script")
	}
	debug.SetGCPercent(50)
	Enter(64 << 20)
	defer Leave()
	if padsWithin(20) {
		t.Error("it is padded against the host's settings")
	}
}
