package vfs

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"time"
)

// This file has the changes that a view makes to the host's disk. Each says how it is
// settled after a crash, when nobody knows whether it was made.

// inRoot returns a change that is one call in the mount's directory.
func (m *mount) inRoot(perform func(*os.Root) error) Change {
	return Change{Perform: func() Answer {
		root, err := m.openRoot(true)
		if err == nil {
			err = translate(perform(root))
		}
		return Answer{Err: err}
	}}
}

func (m *mount) mkdir(name string, mode fs.FileMode) error {
	c := m.inRoot(func(root *os.Root) error { return root.Mkdir(name, mode) })
	perform := c.Perform
	c.Settle = func(int64) Answer {
		if info, err := m.statOnDisk(name, false); err == nil && info.IsDir() {
			return Answer{}
		}
		return perform()
	}
	return m.change(opMkdir, name, c, nil, int64(mode)).Err
}

// takingAway adds to a change that makes a name vanish. It has been made if the name is gone, or is now another file's.
func (m *mount) takingAway(name string, c Change) Change {
	identify := func() int64 {
		info, err := m.statOnDisk(name, false)
		switch {
		case err != nil:
			return 0
		case info.IsDir():
			return int64(inodeOf(info))<<1 | 1
		}
		return (int64(inodeOf(info))^info.ModTime().UnixNano())<<1 | 1
	}
	perform := c.Perform
	c.Mark = identify
	c.Settle = func(before int64) Answer {
		if before != 0 && identify() != before {
			return Answer{}
		}
		return perform()
	}
	return c
}

func (m *mount) remove(name string) error {
	c := m.inRoot(func(root *os.Root) error { return root.Remove(name) })
	return m.change(opRemove, name, m.takingAway(name, c), nil).Err
}

func (m *mount) removeAll(name string) error {
	c := m.inRoot(func(root *os.Root) error { return root.RemoveAll(name) })
	return m.change(opRemoveAll, name, m.takingAway(name, c), nil).Err
}

func (m *mount) rename(from, to string) error {
	c := m.inRoot(func(root *os.Root) error { return root.Rename(from, to) })
	return m.change(opRename, from, m.takingAway(from, c), []byte(to)).Err
}

func (m *mount) setTimes(name string, accessed, modified time.Time) error {
	c := m.inRoot(func(root *os.Root) error { return root.Chtimes(name, accessed, modified) })
	return m.change(opSetTimes, name, c, nil, accessed.UnixNano(), modified.UnixNano()).Err
}

// openFile opens a regular file, and creates it if the flags say so. In a replay there may be no
// descriptor, and then native is nil too. info describes the file as the script is to see it.
func (m *mount) openFile(name string, flags int, mode fs.FileMode) (host fs.File, native, info fs.FileInfo, err error) {
	open := func(flags int) (_ fs.FileInfo, err error) {
		host, native, err = m.openRegular(name, flags, mode)
		return native, err
	}
	// The numbers of the flags differ between systems, so they are no part of the request.
	if flags&os.O_CREATE == 0 || m.view.journal == nil {
		info, err = m.lookAtFile(opOpen, name, func() (fs.FileInfo, error) { return open(flags) })
		return host, native, info, err
	}
	create := func(flags int) Answer {
		if _, err := m.openRoot(true); err != nil {
			return Answer{Err: err}
		}
		return describedAs(open(flags))
	}
	info, err = m.change(opCreate, name, Change{
		Perform: func() Answer { return create(flags) },
		Settle:  func(int64) Answer { return create(flags &^ os.O_EXCL) },
	}, nil, int64(mode)).file()
	if err != nil && host != nil {
		_ = host.Close() // nothing was written
		host = nil
	}
	return host, native, info, err
}

// onDescriptor returns a change that is made through the node's descriptor.
func (n *node) onDescriptor(access int, perform func(*os.File) error) Change {
	return Change{Perform: func() Answer {
		if n.unlinked && n.host == nil && n.identity == nil {
			return Answer{} // it was deleted in a replay, so nothing could see the change
		}
		err := n.activate(access)
		if host, ok := n.host.(*os.File); ok && err == nil {
			err = translate(perform(host))
		}
		return Answer{Err: err}
	}}
}

func (n *node) writeAt(data []byte, offset int64) error {
	c := n.onDescriptor(forWriting, func(host *os.File) (err error) {
		if n.access == forAppending { // an unlinked file keeps the descriptor that it has
			_, err = host.Write(data)
		} else {
			_, err = host.WriteAt(data, offset)
		}
		return err
	})
	c.Repeatable = true
	return n.mount.change(opWrite, n.name, c, data, offset).Err
}

// appendTo writes at the end, wherever other programs may have moved that.
func (n *node) appendTo(data []byte) error {
	write := func(data []byte) Answer {
		return n.onDescriptor(forAppending, func(host *os.File) (err error) {
			if n.access == forAppending {
				_, err = host.Write(data)
			} else {
				_, err = host.WriteAt(data, n.bufferOffset)
			}
			return err
		}).Perform()
	}
	return n.mount.change(opAppend, n.name, Change{
		Perform: func() Answer { return write(data) },
		Mark: func() int64 {
			if info, err := n.statOnDisk(); err == nil {
				return info.Size()
			}
			return n.bufferOffset
		},
		Settle: func(sizeBefore int64) Answer { return write(data[n.appended(data, sizeBefore):]) },
	}, data).Err
}

// appended returns how much of some data is in the file already, after an offset.
func (n *node) appended(data []byte, offset int64) int {
	const othersData = 1 << 20 // what other programs may have appended first
	if n.activate(forReading) != nil {
		return 0
	}
	host, ok := n.host.(io.ReaderAt)
	if !ok {
		return 0
	}
	tail := make([]byte, len(data)+othersData)
	count, _ := host.ReadAt(tail, offset) // it ends with the file
	switch tail = tail[:count]; {
	case bytes.Contains(tail, data):
		return len(data)
	case bytes.HasPrefix(data, tail):
		return len(tail)
	}
	return 0
}

func (n *node) setSize(size int64) error {
	c := n.onDescriptor(forWriting, func(host *os.File) error { return host.Truncate(size) })
	return n.mount.change(opTruncate, n.name, c, nil, size).Err
}
