//go:build unix

package vfs

import (
	"io/fs"
	"syscall"
)

// neverBlock keeps open from waiting on a FIFO that was put in a file's place after it was checked.
const neverBlock = syscall.O_NONBLOCK | syscall.O_NOCTTY

func hostErrno(syscall.Errno) Errno { return 0 }

func nameFitsHost(string) bool { return true }

func inodeOf(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
