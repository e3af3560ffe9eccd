package vfs

import (
	"os"

	"golang.org/x/sys/unix"
)

// These are the bytes that SQLite locks, so other programs' locks and ours see each other.
const reservedByte, sharedFirst, sharedCount = 1<<30 + 1, 1<<30 + 2, 510

// lockRange uses a lock that belongs to the descriptor, and so holds between the sessions of one process too.
// It succeeds on a file system that has no locks.
func lockRange(file *os.File, kind int16, first, count int64) bool {
	err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: first, Len: count})
	return err != unix.EAGAIN && err != unix.EACCES
}

// lockBytes goes from one level to another, or reports false and stays.
func lockBytes(file *os.File, from, to Lock) bool {
	reserves := to >= Reserved && from < Reserved
	if reserves && !lockRange(file, unix.F_WRLCK, reservedByte, 1) {
		return false
	}
	kind := int16(unix.F_RDLCK)
	if to == Sole {
		kind = unix.F_WRLCK
	}
	locked := lockRange(file, kind, sharedFirst, sharedCount)
	if reserves && !locked || from >= Reserved && to < Reserved {
		lockRange(file, unix.F_UNLCK, reservedByte, 1)
	}
	return locked
}

func isReserved(file *os.File) bool {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: reservedByte, Len: 1}
	return unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}
