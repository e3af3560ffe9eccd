package sqlite3

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// This file is SQLite's only file system, under whatever name a URI asks for it.

// memoryFS is SQLite's name for the file system whose databases are in memory, and shared if their names start with a slash.
const memoryFS = "memdb"

const (
	openReadOnly, openReadWrite, openCreate = 0x1, 0x2, 0x4
	openExclusive, openURI                  = 0x10, 0x40
	openMainDatabase, openLog               = 0x100, 0x80000

	// stepsPerTransfer is the cost of reading or writing a page.
	stepsPerTransfer = 100
)

// file is a file that SQLite has open.
type file struct {
	engine  *engine
	storage *storage
	// name is empty unless the file has one in the session's file system.
	name string
	// shared is set for a database, and nil for a journal or a temporary file.
	shared *sharedFile
	lock   int32
	index  indexUse
}

func (e *engine) Xgo_vfs_find(name address) int32 {
	return truth(slices.Contains([]string{memoryFS, "unix", "unix-none", "unix-excl", "unix-dotfile"}, string(e.cString(name))))
}

func (e *engine) isMemoryFS(fs address) bool {
	const nameField = 16
	return string(e.cString(e.load32(fs+nameField))) == memoryFS
}

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// fileNumber reads the field in which Xgo_open has put a position in e.files.
func (e *engine) fileNumber(handle address) int { return int(e.load32(handle + 4)) }

func (e *engine) fileAt(handle address) *file { return e.files[e.fileNumber(handle)] }

// codeOf returns SQLite's code for an error of the file system or of the budget.
func (e *engine) codeOf(err error, otherwise int32) int32 {
	if err == nil {
		return codeOK
	}
	failure, ok := errors.AsType[*vfs.Error](err)
	if !ok {
		e.stopFor(err)
		return codeIOErrNoMemory
	}
	if failure.Reason != "" {
		e.refusal = failure.Error()
	}
	if failure.Number == vfs.ENOSPC || failure.Number == vfs.EFBIG {
		return codeFull
	}
	return otherwise
}

func (e *engine) Xgo_full_pathname(fs, relative, room, to address) int32 {
	name := string(e.cString(relative))
	if !e.isMemoryFS(fs) {
		if !path.IsAbs(name) {
			name = osfile.View(e.t).Directory() + "/" + name
		}
		name = path.Clean(name)
	}
	if len(name) >= int(room) {
		return codeCantOpen
	}
	copy(e.bytesAt(to, room), name+"\x00")
	return codeOK
}

func (e *engine) Xgo_access(fs, name, _, result address) int32 {
	exists := false
	if !e.isMemoryFS(fs) {
		// As on Unix, an empty journal is none.
		info, err := osfile.View(e.t).Stat(string(e.cString(name)), true)
		exists = err == nil && (info.Size > 0 || !info.Mode.IsRegular())
	}
	e.store32(result, truth(exists))
	return codeOK
}

func (e *engine) Xgo_delete(fs, name, _ address) int32 {
	if e.isMemoryFS(fs) {
		return codeOK
	}
	err := osfile.View(e.t).Remove(string(e.cString(name)))
	if vfs.Is(err, vfs.ENOENT) {
		return codeIOErrDeleteMissing
	}
	return e.codeOf(err, codeIOErrDelete)
}

func (e *engine) Xgo_open(fs, nameAt, handle, flags, grantedAt, abilitiesAt address) int32 {
	const hasSharedMemory = 1
	name := string(e.cString(nameAt))
	f := &file{engine: e, storage: new(storage)}
	switch {
	case name != "" && !e.isMemoryFS(fs):
		var err error
		if flags, err = f.openOnDisk(name, flags); err != nil {
			return e.codeOf(err, codeCantOpen)
		}
		e.store32(abilitiesAt, hasSharedMemory)
	case flags&openMainDatabase != 0 && strings.HasPrefix(name, "/"):
		f.share(identity{memoryName: name})
		f.storage = &f.shared.content
	}
	e.needsWatching = e.needsWatching || f.shared != nil
	number := slices.Index(e.files, nil)
	if number < 0 {
		number, e.files = len(e.files), append(e.files, nil)
	}
	e.files[number] = f
	e.store32(handle+4, int32(number))
	if grantedAt != 0 {
		e.store32(grantedAt, flags)
	}
	return codeOK
}

// openOnDisk falls back on reading a database that cannot be written, and returns the flags that say so.
func (f *file) openOnDisk(name string, flags int32) (granted int32, err error) {
	view := osfile.View(f.engine.t)
	var wanted vfs.Flags
	for _, flag := range [...]struct {
		sqlite int32
		ours   vfs.Flags
	}{{openReadWrite, vfs.ReadWrite}, {openCreate, vfs.Create}, {openExclusive, vfs.Exclusive}} {
		if flags&flag.sqlite != 0 {
			wanted |= flag.ours
		}
	}
	disk, err := view.Open(name, wanted)
	if vfs.Is(err, vfs.EROFS) || vfs.Is(err, vfs.EACCES) || vfs.Is(err, vfs.EPERM) {
		readable, failure := view.Open(name, 0)
		switch {
		case failure == nil:
			disk, err, flags = readable, nil, flags&^(openReadWrite|openCreate)|openReadOnly
		case flags&openLog != 0:
			return flags, nil // an empty log in memory lets a database on a read-only mount be read
		}
	}
	if err != nil {
		return 0, err
	}
	if flags&openMainDatabase != 0 {
		f.share(identity{file: disk.Identity()})
	}
	f.name, f.storage.disk = name, disk
	return flags, nil
}

func (f *file) share(id identity) {
	f.shared = f.engine.session.acquire(id)
	f.shared.users = append(f.shared.users, f)
}

func (e *engine) Xgo_close(handle address) int32 {
	return e.codeOf(e.closeFile(e.fileNumber(handle)), codeIOErrClose)
}

func (e *engine) closeFile(number int) (err error) {
	f := e.files[number]
	e.files[number] = nil
	f.lockOutside(lockNone)
	if f.shared == nil || f.name != "" {
		err = f.storage.close()
	}
	if f.shared != nil {
		f.leaveIndex()
		f.shared.users = slices.DeleteFunc(f.shared.users, func(user *file) bool { return user == f })
		err = errors.Join(err, e.session.release(f.shared))
	}
	return err
}

func (e *engine) Xgo_read(handle, to, size address, offset int64) int32 {
	e.t.Owe(stepsPerTransfer)
	p := e.bytesAt(to, size)
	count, err := e.fileAt(handle).storage.readAt(p, offset)
	if err == nil && count < len(p) {
		clear(p[count:])
		return codeIOErrShortRead
	}
	return e.codeOf(err, codeIOErrRead)
}

func (e *engine) Xgo_write(handle, from, size address, offset int64) int32 {
	e.t.Owe(stepsPerTransfer)
	s := e.fileAt(handle).storage
	err := s.writeAt(e.t, e.bytesAt(from, size), offset)
	e.needsWatching = e.needsWatching || s.disk != nil
	return e.codeOf(err, codeIOErrWrite)
}

func (e *engine) Xgo_truncate(handle address, size int64) int32 {
	return e.codeOf(e.fileAt(handle).storage.resize(e.t, size), codeIOErrTruncate)
}

func (e *engine) Xgo_sync(handle, _ address) int32 {
	return e.codeOf(e.fileAt(handle).storage.flush(), codeIOErrSync)
}

func (e *engine) Xgo_file_size(handle, to address) int32 {
	size, err := e.fileAt(handle).storage.length()
	e.store64(to, size)
	return e.codeOf(err, codeIOErrStat)
}

func (e *engine) Xgo_file_control(handle, request, argument address) int32 {
	const hasMoved, beforeSync = 20, 21
	switch f := e.fileAt(handle); {
	case request == hasMoved && f.name != "" && f.shared != nil:
		// SQLite must not touch the journal of a new database that has taken this one's name.
		e.store32(argument, truth(!f.storage.disk.IsAt(f.name)))
		return codeOK
	case request == beforeSync:
		// This comes even with synchronous=OFF, and the pages must reach the host before their journal is deleted.
		return e.Xgo_sync(handle, 0)
	}
	return codeNotFound
}

func (*engine) Xgo_sector_size(address) int32 { return 4096 }

func (*engine) Xgo_device_characteristics(address) int32 {
	const writesSpareNeighbours, readsAnyPart = 0x1000, 0x8000
	return writesSpareNeighbours | readsAnyPart
}
