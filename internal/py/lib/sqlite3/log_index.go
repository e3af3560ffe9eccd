package sqlite3

import "slices"

// The users of a write-ahead log share its index in memory. Engines can share none, so each has a copy.
// Only one engine runs at a time, and it takes over the newest content before it does.

const (
	regionSize = 32 << 10
	// writerSlot is the bit of the lock that the one writer holds.
	writerSlot = 1
)

type logIndex struct {
	// regions are out of date while there is an owner, whose copy is the newest.
	regions []*[regionSize]byte
	owner   *file
	writes  int
}

// indexUse is one file's view of the index.
type indexUse struct {
	copies []address
	// reading and writing have a bit for each lock that is held.
	reading, writing int32
	// seenWrites is logIndex.writes as it was when this file last wrote, or its dropped readers were looked for.
	seenWrites int
}

func (u *indexUse) isOpen() bool { return len(u.copies) > 0 }

func (x *logIndex) disown() {
	if owner := x.owner; owner != nil {
		for i, at := range owner.index.copies {
			copy(x.regions[i][:], owner.engine.bytesAt(at, regionSize))
		}
		x.owner = nil
	}
}

func (f *file) claimIndex() {
	x := &f.shared.index
	if x.owner == f {
		return
	}
	x.disown()
	for i, at := range f.index.copies {
		copy(f.engine.bytesAt(at, regionSize), x.regions[i][:])
	}
	f.engine.t.Owe(len(x.regions) * regionSize >> 6)
	x.owner = f
}

func (e *engine) claimIndexes() {
	for _, f := range e.files {
		if f != nil && f.index.isOpen() {
			f.claimIndex()
		}
	}
}

// leaveIndex empties the index if f was its last user. The next one builds it again from the log.
func (f *file) leaveIndex() {
	x := &f.shared.index
	x.disown()
	f.index = indexUse{}
	if !slices.ContainsFunc(f.shared.users, func(user *file) bool { return user.index.isOpen() }) {
		x.regions = nil
	}
}

// mayReadOldData reports, once, that another connection has written since. A dropped cursor would hide that.
func (e *engine) mayReadOldData() (may bool) {
	for _, f := range e.files {
		if f != nil && f.index.reading != 0 && f.index.seenWrites != f.shared.index.writes {
			may, f.index.seenWrites = true, f.shared.index.writes
		}
	}
	return may
}

func (e *engine) Xgo_shm_map(handle, region, size, extend, result address) int32 {
	f := e.fileAt(handle)
	x := &f.shared.index
	e.store32(result, 0)
	if size != regionSize {
		return codeIOErrSharedMap
	}
	if f.shared.hasLog = true; !f.lockOutside(f.lock) {
		return codeBusy
	}
	if int(region) >= len(x.regions) && extend == 0 {
		return codeOK
	}
	f.claimIndex()
	for len(f.index.copies) <= int(region) {
		at := e.lib.Xsqlite3_malloc(regionSize)
		if at == 0 {
			return codeIOErrNoMemory
		}
		if len(x.regions) == len(f.index.copies) {
			e.t.Note(regionSize)
			x.regions = append(x.regions, new([regionSize]byte))
		}
		copy(e.bytesAt(at, regionSize), x.regions[len(f.index.copies)][:])
		f.index.copies = append(f.index.copies, at)
	}
	e.store32(result, f.index.copies[region])
	return codeOK
}

func (e *engine) Xgo_shm_lock(handle, first, count, flags address) int32 {
	const unlock, exclusive = 1, 8
	f := e.fileAt(handle)
	slots := (int32(1)<<count - 1) << first
	if flags&unlock != 0 {
		if f.index.writing&slots&writerSlot != 0 {
			f.shared.index.writes++
			f.index.seenWrites = f.shared.index.writes
		}
		f.index.reading &^= slots
		f.index.writing &^= slots
		return codeOK
	}
	blocked := func() bool {
		return slices.ContainsFunc(f.shared.users, func(user *file) bool {
			return user != f && (user.index.writing&slots != 0 || flags&exclusive != 0 && user.index.reading&slots != 0)
		})
	}
	// SQLite tries the readers' slots all the time, and does without them.
	if slots != writerSlot && blocked() || e.isBlocked(blocked) {
		return codeBusy
	}
	if flags&exclusive != 0 {
		f.index.writing |= slots
	} else {
		f.index.reading |= slots
		f.index.seenWrites = f.shared.index.writes
	}
	f.claimIndex()
	return codeOK
}

func (e *engine) Xgo_shm_barrier(handle address) { e.fileAt(handle).claimIndex() }

func (e *engine) Xgo_shm_unmap(handle, _ address) int32 {
	f := e.fileAt(handle)
	copies := f.index.copies
	f.leaveIndex()
	for _, at := range copies {
		e.lib.Xsqlite3_free(at)
	}
	return codeOK
}
