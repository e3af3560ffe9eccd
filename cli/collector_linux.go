package cli

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// growHeapInHugePages leaves size bytes of free heap that the kernel may back
// with 2 MB pages. Faulting them in 4 KB at a time takes a tenth of a short script's time.
func growHeapInHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
