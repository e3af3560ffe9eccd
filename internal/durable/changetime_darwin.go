package durable

import (
	"io/fs"
	"syscall"
)

// changeTime is when a file or its attributes last changed, which no script can set.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctimespec.Nano()
	}
	return 0
}
