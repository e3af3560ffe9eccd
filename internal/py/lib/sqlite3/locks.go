package sqlite3

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// The locks of a database, from the weakest up.
const (
	lockNone = iota
	lockShared
	lockReserved
	lockPending
	lockExclusive
)

// identity tells databases apart: by name if they are in memory, and else by their file.
type identity struct {
	memoryName string
	file       vfs.Identity
}

// sharedFile is what a session's connections to one database have in common.
type sharedFile struct {
	identity identity
	holders  int
	users    []*file
	// content is that of a database in memory.
	content storage
	index   logIndex
	// outside is the lock that other sessions and programs see.
	outside vfs.Lock
	hasLog  bool
}

func (s *session) acquire(id identity) *sharedFile {
	i := slices.IndexFunc(s.files, func(f *sharedFile) bool { return f.identity == id })
	if i < 0 {
		i, s.files = len(s.files), append(s.files, &sharedFile{identity: id})
	}
	s.files[i].holders++
	return s.files[i]
}

func (s *session) release(f *sharedFile) error {
	f.holders--
	if f.holders > 0 {
		return nil
	}
	s.files = slices.DeleteFunc(s.files, func(other *sharedFile) bool { return other == f })
	return f.content.close()
}

// othersHold reports whether another user of the database has at least this lock.
func (f *file) othersHold(lock int32) bool {
	return f.shared != nil && slices.ContainsFunc(f.shared.users, func(user *file) bool { return user != f && user.lock >= lock })
}

// isBlocked tests a condition again after letting go of what the script has dropped, as CPython would have long before.
func (e *engine) isBlocked(blocked func() bool) bool {
	return blocked() && (!e.session.releaseDropped(e.t, nil) || blocked())
}

func (e *engine) Xgo_lock(handle, lock address) int32 {
	f := e.fileAt(handle)
	if f.lock >= lock {
		return codeOK
	}
	conflicting := int32(lockReserved)
	if lock == lockShared {
		conflicting = lockPending
	}
	if e.isBlocked(func() bool { return f.othersHold(conflicting) }) {
		return codeBusy
	}
	if lock == lockExclusive {
		blocked := func() bool { return f.othersHold(lockShared) }
		// In a write-ahead log, SQLite only asks in passing whether it is the last user.
		if f.index.isOpen() && blocked() || e.isBlocked(blocked) {
			if f.lock == lockReserved {
				f.lock = lockPending // which keeps new readers out
			}
			return codeBusy
		}
	}
	if !f.lockOutside(lock) {
		return codeBusy
	}
	f.lock = lock
	return codeOK
}

func (e *engine) Xgo_unlock(handle, lock address) int32 {
	f := e.fileAt(handle)
	f.lock = min(f.lock, lock)
	f.lockOutside(f.lock)
	return codeOK
}

func (e *engine) Xgo_check_reserved_lock(handle, result address) int32 {
	f := e.fileAt(handle)
	reserved := f.lock >= lockReserved || f.othersHold(lockReserved) || f.name != "" && f.storage.disk.ReservedElsewhere()
	e.store32(result, truth(reserved))
	return codeOK
}
