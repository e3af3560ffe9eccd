// Package collector holds the parts of the command's garbage collector tuning that need
// no runtime/debug, which package earlyrun cannot import. The library never uses it.
package collector

import "runtime"

// MinGarbage is how much may be allocated between two collections of a small
// heap. Go's default of 4 MB spends a third of a typical script's time collecting.
const MinGarbage = 32 << 20

// GrowInHugePages leaves free heap that the kernel may back with 2 MB pages.
// Faulting it in 4 KB at a time takes a tenth of a short script's time.
func GrowInHugePages() {
	adviseHugePages(untouched(MinGarbage + MinGarbage/4))
	runtime.GC()
}

// PaceWhileSmall spaces collections by keeping MinGarbage of untouched memory
// alive. It returns once the rest of the live heap is as large.
func PaceWhileSmall() {
	ballast := untouched(MinGarbage)
	GrowInHugePages()
	var stats runtime.MemStats
	for collected := make(chan struct{}); stats.NextGC < 2*(MinGarbage+MinGarbage); runtime.ReadMemStats(&stats) {
		AfterNextCycle(func() { collected <- struct{}{} })
		<-collected
	}
	runtime.KeepAlive(ballast)
}

// AfterNextCycle calls do when the next collection has ended.
func AfterNextCycle(do func()) {
	runtime.AddCleanup(new([4]*byte), func(struct{}) { do() }, struct{}{})
}

// untouched allocates memory that the kernel has not had to supply yet. Go clears all of an
// allocation that starts in used memory, so a smaller one goes first to take what is left of that.
func untouched(size int) []byte {
	used := make([]byte, size/32)
	defer runtime.KeepAlive(used)
	return make([]byte, size)
}
