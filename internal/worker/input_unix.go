//go:build unix

package worker

import (
	"os"
	"syscall"
)

// hostInput does not block a thread, so the one that reads a frame goes on to act on it, with no other to wake.
func hostInput() *os.File {
	if syscall.SetNonblock(0, true) != nil {
		return os.Stdin
	}
	return os.NewFile(0, "the host")
}
