package cli

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// growHeapInHugePages leaves size bytes of free heap that the kernel may back
// with 2 MB pages. Faulting them in 4 KB at a time takes a tenth of a short script's time.
func growHeapInHugePages(size int) {
	// Go clears all of an allocation that starts in used memory, so one large piece might be faulted in before the advice.
	const piece = 2 << 20
	for range size / piece {
		_ = unix.Madvise(make([]byte, piece), unix.MADV_HUGEPAGE) // only advice
	}
	runtime.GC()
}
