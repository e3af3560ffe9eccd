package vfs

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Flags say how a file is opened. They have the values of Linux.
type Flags int

// The flags. A file with neither WriteOnly nor ReadWrite is read-only.
const (
	WriteOnly Flags = 0o1
	ReadWrite Flags = 0o2
	Create    Flags = 0o100
	Exclusive Flags = 0o200
	Truncate  Flags = 0o1000
	Append    Flags = 0o2000
)

// File is an open file, with a position of its own.
type File struct {
	// HoldsBack, if set, reports whether the script's other files should not yet see what was written.
	HoldsBack func() bool

	view   *View
	node   *node // nil for /dev/null
	flags  Flags
	offset int64
	closed bool
}

func (f Flags) writes() bool { return f&(WriteOnly|ReadWrite) != 0 }

// Open opens a regular file, or /dev/null.
func (v *View) Open(name string, flags Flags) (*File, error) { return v.OpenAs(name, flags, fileMode) }

// OpenAs is Open with the permissions of a new file. Its owner can always read and write it, and nobody can execute it.
func (v *View) OpenAs(name string, flags Flags, mode fs.FileMode) (*File, error) {
	p, err := v.locate(name)
	if err != nil {
		return nil, err
	}
	limit := limitOrNone(v.config.Limits.Open)
	if v.open >= limit {
		if v.collect(); v.open >= limit {
			return nil, explained(EMFILE, fmt.Sprintf("the limit is %d; close some", limit))
		}
	}
	if flags.writes() {
		v.settleAt(p, Final)
	} else {
		v.settleAt(p, Reading)
	}
	v.writeReleasedBuffers()
	f := &File{view: v, flags: flags}
	if p.full != Null {
		if f.node, err = v.openNode(p, flags, mode&fileMode|0o600); err != nil {
			return nil, err
		}
		f.node.users++
	}
	v.open++
	if flags&Truncate != 0 && flags.writes() && f.node != nil && f.node.size > 0 {
		if err := f.Truncate(0); err != nil {
			_ = f.Close()
			return nil, err
		}
	}
	return f, nil
}

// checkOpen decides whether p may be opened, without opening it: that alone can have effects on a device.
func (v *View) checkOpen(p place, flags Flags) (create bool, err error) {
	info, err := v.stat(p, true)
	switch {
	case Is(err, ENOENT) && flags&Create != 0 && p.mustBeDirectory:
		return false, errno(EISDIR)
	case Is(err, ENOENT) && flags&Create != 0:
		return true, v.checkNew(p)
	case err != nil:
		return false, err
	case flags&(Create|Exclusive) == Create|Exclusive:
		return false, errno(EEXIST)
	case info.Mode.IsDir():
		return false, errno(EISDIR)
	case !info.Mode.IsRegular():
		return false, errSpecial()
	case flags.writes():
		err = v.checkWritable(p, false)
	}
	return false, err
}

func (v *View) openNode(p place, flags Flags, mode fs.FileMode) (*node, error) {
	create, err := v.checkOpen(p, flags)
	if err != nil {
		return nil, err
	}
	access := flags.access()
	hostFlags := access
	if create {
		hostFlags |= os.O_CREATE
		if flags&Exclusive != 0 {
			hostFlags |= os.O_EXCL
		}
	}
	host, native, info, err := p.mount.openFile(p.name, hostFlags, mode)
	if err != nil {
		return nil, err
	}
	var n *node
	if create {
		v.files++
	} else {
		n = v.nodeOf(p, info)
	}
	if n == nil {
		n = &node{view: v, mount: p.mount}
		v.nodes = append(v.nodes, n)
	}
	n.name, n.identity, n.written = p.name, native, n.written || flags.writes()
	if len(n.buffer) == 0 {
		n.size = info.Size()
	}
	if host != nil {
		n.adopt(host, access)
	}
	return n, nil
}

func (f Flags) access() int {
	switch {
	case !f.writes():
		return forReading
	case f&Append != 0:
		return forAppending
	}
	return forWriting
}

// Read reads from the file's position. It returns less than p holds only at the end.
func (f *File) Read(p []byte) (int, error) {
	switch {
	case f.closed || f.flags&WriteOnly != 0:
		return 0, errno(EBADF)
	case f.node == nil:
		return 0, nil
	}
	f.settle(Reading)
	n, err := f.node.readAt(f, p, f.offset)
	f.offset += int64(n)
	return n, err
}

// Write writes at the file's position. Whoever looks through the view sees the data at once, but see HoldsBack.
func (f *File) Write(data string) error {
	switch {
	case f.closed || !f.flags.writes():
		return errno(EBADF)
	case f.node == nil || data == "":
		return nil
	}
	f.settle(Final)
	if len(f.node.buffer) == 0 {
		f.node.bufferFile = f
	} else if f.node.bufferFile != f {
		f.node.bufferFile = nil
	}
	end, err := f.node.write(data, f.offset, f.flags.access())
	if err == nil {
		f.offset = end
	}
	return err
}

// Seek moves the file's position, and returns it.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	switch {
	case f.closed:
		return 0, errno(EBADF)
	case f.node == nil:
		return 0, nil
	}
	f.settle(Reading)
	if isTell := whence == io.SeekCurrent && offset == 0; !isTell && f.node.bufferFile == f {
		f.node.bufferFile = nil // in CPython it would be flushed
	}
	switch {
	case whence == io.SeekCurrent:
		offset += f.offset
	case whence == io.SeekEnd:
		if _, err := f.node.refresh(); err != nil {
			return 0, err
		}
		offset += f.node.size
	case whence != io.SeekStart:
		return 0, errno(EINVAL)
	}
	if offset < 0 {
		return 0, errno(EINVAL)
	}
	f.offset = offset
	return offset, nil
}

// Unread returns the bytes from the position to the end, as last known.
func (f *File) Unread() int64 {
	if f.node == nil {
		return 0
	}
	return max(f.node.size-f.offset, 0)
}

// Truncate sets the file's size. A hole counts against the quota like data.
func (f *File) Truncate(size int64) error {
	switch {
	case f.closed:
		return errno(EBADF)
	case size < 0 || f.node == nil || !f.flags.writes():
		return errno(EINVAL)
	}
	f.settle(Final)
	return f.node.truncate(size)
}

// Stat describes the file.
func (f *File) Stat() (Info, error) {
	switch {
	case f.closed:
		return Info{}, errno(EBADF)
	case f.node == nil:
		return nullInfo(), nil
	}
	f.settle(Glance)
	info, err := f.node.refresh()
	if err != nil {
		return Info{}, err
	}
	return f.view.describe(f.node.mount, f.node.name, info), nil
}

// Identity is the same for all the Files that are open on one file. Unlike an inode, it holds when a replay goes on in a copy of the disk.
type Identity struct{ node *node }

// Identity returns that of the file.
func (f *File) Identity() Identity { return Identity{f.node} }

// IsAt reports whether a name still leads to the file.
func (f *File) IsAt(name string) bool {
	p, err := f.view.locate(name)
	if err != nil || p.mount == nil || f.node == nil {
		return f.node == nil
	}
	info, err := p.mount.stat(p.name, true)
	return err == nil && (p.mount.tree != nil || f.view.nodeOf(p, info) == f.node)
}

// Flush hands what was written to the host.
func (f *File) Flush() error {
	if f.closed || f.node == nil || f.node.hidesBufferFrom(f) {
		return nil
	}
	return f.node.sync()
}

// Close flushes and closes the file.
func (f *File) Close() error {
	if f.closed {
		return errno(EBADF)
	}
	n := f.node
	if n != nil && n.endingFile == f {
		n.settle(Final)
	}
	f.closed = true
	f.view.open--
	if n == nil {
		return nil
	}
	if n.users--; n.users == 0 {
		n.release()
	}
	if n.hidesBufferFrom(f) {
		return nil
	}
	return n.sync()
}
