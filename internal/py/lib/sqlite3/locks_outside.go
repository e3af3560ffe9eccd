package sqlite3

import "github.com/sandboa/sandboa/internal/py/support/vfs"

// Towards other sessions and programs, a session holds the strongest of its connections' locks.
// It holds a database with a write-ahead log alone, since the log's index is in its own memory.

// lockOutside takes or gives up what is needed for f to have a lock, and reports whether it could.
func (f *file) lockOutside(lock int32) bool {
	shared, disk := f.shared, f.storage.disk
	if f.name == "" || shared == nil || disk == nil {
		return true
	}
	for _, user := range shared.users {
		if user != f {
			lock = max(lock, user.lock)
		}
	}
	level := [...]vfs.Lock{vfs.Unlocked, vfs.Shared, vfs.Reserved, vfs.Reserved, vfs.Sole}[lock]
	if shared.outside == vfs.Unlocked && level != vfs.Unlocked {
		if !f.setOutside(vfs.Shared) {
			return false
		}
		if shared.hasLog = f.usesLog(); shared.hasLog && !f.setOutside(vfs.Sole) {
			f.setOutside(vfs.Unlocked) // or two that wait would keep each other out
			return false
		}
	}
	if shared.hasLog && level != vfs.Unlocked {
		level = vfs.Sole
	}
	return f.setOutside(level)
}

func (f *file) setOutside(level vfs.Lock) bool {
	if level != f.shared.outside && !f.storage.disk.SetLock(level) {
		f.engine.blockedOutside = true
		return false
	}
	f.shared.outside = level
	return true
}

func (f *file) usesLog() bool {
	const readVersionField, withLog = 19, 2
	var version [1]byte
	_, _ = f.storage.readAt(version[:], readVersionField) // SQLite's own reading reports a failure
	return version[0] == withLog
}
