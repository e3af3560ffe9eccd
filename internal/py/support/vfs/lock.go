package vfs

import "os"

// Lock is how strongly a view holds a database against other sessions and programs. These are SQLite's levels.
type Lock int

// Any number may read while one has the right to write next, and nobody while it writes.
const (
	Unlocked Lock = iota
	Shared
	Reserved
	Sole
)

// maxLocked bounds the host's descriptors that a view holds for its locks.
const maxLocked = 64

// hostLock has a descriptor of its own, since the lock goes when that is closed.
type hostLock struct {
	file     *os.File
	writable bool
	level    Lock
}

func (n *node) isShared() bool { return n.mount.tree == nil && !n.mount.private }

// SetLock sets the view's lock on the file, without waiting. It reports false if someone else's is in the way.
func (f *File) SetLock(level Lock) bool {
	n := f.node
	if f.closed || n == nil || !n.isShared() {
		return true
	}
	n.flush() // the next holder must find all that was written
	if level == Unlocked {
		n.unlock()
		return true
	}
	return n.mount.look(opLock, n.name, func() Answer { return answerOf(n.setLock(level)) }, int64(level)).isYes()
}

// ReservedElsewhere reports whether someone outside the view is about to write to a file on which it has a lock.
func (f *File) ReservedElsewhere() bool {
	n := f.node
	if f.closed || n == nil || !n.isShared() {
		return false
	}
	return n.mount.look(opFindLock, n.name, func() Answer { return answerOf(n.lock.file != nil && isReserved(n.lock.file)) }).isYes()
}

func answerOf(yes bool) Answer {
	if yes {
		return Answer{Data: []byte{1}}
	}
	return Answer{}
}

func (a Answer) isYes() bool { return len(a.Data) > 0 }

func (n *node) setLock(level Lock) bool {
	if n.lock.file == nil && n.view.locked == maxLocked {
		return false
	}
	if n.lock.file == nil || n.written && !n.lock.writable {
		access := forReading
		if n.written {
			access = forWriting
		}
		opened, info, err := n.mount.openRegular(n.name, access, 0)
		if err != nil {
			return n.unlinked || Is(err, ENOENT) // nobody else can open it either
		}
		file := opened.(*os.File)
		if n.identity != nil && !os.SameFile(info, n.identity) {
			_ = file.Close()
			return true
		}
		if n.lock.file != nil {
			lockBytes(file, Unlocked, Shared) // before the other descriptor lets go
		}
		held := min(n.lock.level, Shared)
		n.unlock()
		n.lock = hostLock{file, n.written, held}
		n.view.locked++
	}
	if !n.lock.writable {
		level = Shared
	}
	if !lockBytes(n.lock.file, n.lock.level, level) {
		if n.lock.level == Unlocked {
			n.unlock()
		}
		return false
	}
	n.lock.level = level
	return true
}

func (n *node) unlock() {
	if n.lock.file != nil {
		_ = n.lock.file.Close() // nothing was written through it
		n.lock = hostLock{}
		n.view.locked--
	}
}
