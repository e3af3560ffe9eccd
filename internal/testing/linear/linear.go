// Package linear checks, for fuzz targets, that a parser's time and memory keep in step with its input.
package linear

import (
	"bytes"
	"runtime"
	"testing"
	"time"
)

// maxBytes is large enough for quadratic work to show, and small enough to fuzz quickly.
const maxBytes = 512 << 10

// Stretch returns head, then unit so many times, then tail. A fuzzer does not make long inputs by itself.
func Stretch(head, unit, tail []byte, times uint16) []byte {
	repeated := bytes.Repeat(unit, min(int(times), maxBytes/max(1, len(unit))))
	return bytes.Join([][]byte{head, repeated, tail}, nil)
}

// Check fails if work allocates more than so many bytes, or takes hundreds of times longer
// than reading size bytes should. Nothing else in the process may be running.
func Check(t testing.TB, size, allowed int, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	began := time.Now()
	work()
	took := time.Since(began)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(allowed) {
		t.Errorf("%d bytes of input allocated %d, and %d are allowed", size, allocated, allowed)
	}
	if took > 5*time.Second+time.Duration(size)*5*time.Microsecond {
		t.Errorf("%d bytes of input took %v", size, took)
	}
}
