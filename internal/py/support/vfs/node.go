package vfs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

const (
	// maxActive bounds the host's descriptors that a view holds for files that it can open again.
	maxActive = 16
	// maxPinned is the number of open, deleted files from which a view looks for dropped ones.
	maxPinned = 64
	// writeBufferSize is the most that one file holds back.
	writeBufferSize = 64 << 10
)

// The ways in which the host's descriptor can be open.
const (
	forReading   = os.O_RDONLY
	forWriting   = os.O_RDWR
	forAppending = os.O_RDWR | os.O_APPEND
)

// node is a file that is open, shared by every File on it so that they all see
// the same content. Scripts drop files without closing them, so a node gives up
// its descriptor when others need one, and opens the file again when it is used.
type node struct {
	view     *View
	mount    *mount
	name     string
	identity fs.FileInfo // nil if a replay opened it, until the disk is asked
	users    int
	// written is set once a File has been opened for writing.
	written bool
	// unlinked nodes cannot be opened again, and keep their descriptor.
	unlinked bool

	host   fs.File // nil while parked
	access int
	lock   hostLock
	cursor int64 // how far a host file that cannot seek has been read

	// size includes the buffer. It is what the quota has been charged for.
	size         int64
	buffer       []byte
	bufferOffset int64
	bufferAccess int
	// bufferFile wrote all of the buffer, or is nil.
	bufferFile *File
	// failure is an error of a delayed write that nobody has been told of.
	failure error

	// ending is pending, and will be written through endingFile. The quota has been charged spare bytes for it.
	ending     Ending
	endingFile *File
	spare      int64
}

func (v *View) nodeOf(p place, info fs.FileInfo) *node { return v.findOpen(v.nodes, p, info, false) }

func (v *View) pinned() (count int) {
	for _, n := range v.nodes {
		if n.unlinked {
			count++
		}
	}
	return count
}

func without(nodes []*node, n *node) []*node {
	if i := slices.Index(nodes, n); i >= 0 {
		return slices.Delete(nodes, i, i+1)
	}
	return nodes
}

// adopt gives the node a descriptor.
func (n *node) adopt(host fs.File, access int) {
	n.park()
	v := n.view
	if len(v.active) == maxActive {
		v.active[0].park()
	}
	n.host, n.access, n.cursor = host, access, 0
	v.active = append(v.active, n)
}

// park closes the node's descriptor.
func (n *node) park() {
	if n.host == nil {
		return
	}
	if err := n.host.Close(); err != nil && n.access != forReading {
		n.failure = cmp.Or(n.failure, translate(err))
	}
	n.host = nil
	n.view.active = without(n.view.active, n)
}

func (v *View) parkAll() {
	for len(v.active) > 0 {
		v.active[0].park()
	}
}

// activate makes sure of a descriptor that allows an access.
func (n *node) activate(access int) error {
	if n.host != nil && (access == forReading || access == n.access || n.unlinked) {
		return nil
	}
	if n.unlinked {
		return explained(ESTALE, "the file was deleted while it was open, and did not survive the session's move to another process")
	}
	host, info, err := n.mount.openRegular(n.name, access, 0)
	if err == nil && n.identity == nil {
		n.identity = info
	}
	if err == nil && n.mount.tree == nil && !os.SameFile(info, n.identity) {
		_ = host.Close()
		err = errno(ENOENT)
	}
	if Is(err, ENOENT) {
		return explained(ESTALE, "the file was deleted or replaced from outside the sandbox; open it again")
	}
	if err == nil {
		n.adopt(host, access)
	}
	return err
}

func (m *mount) openRegular(name string, flags int, mode fs.FileMode) (fs.File, fs.FileInfo, error) {
	host, err := m.open(name, flags, mode)
	if err != nil {
		return nil, nil, err
	}
	info, err := host.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errSpecial()
	}
	if err != nil {
		_ = host.Close()
		return nil, nil, translate(err)
	}
	return host, info, nil
}

func (n *node) prepareToLoseName() error {
	access := forReading
	if n.written {
		access = forWriting
	}
	err := n.mount.look(opKeepOpen, n.name, func() Answer { return Answer{Err: n.activate(access)} }).Err
	if err == nil && n.host == nil {
		_ = n.activate(access) // a replay that deletes the file again needs the descriptor too
	}
	return err
}

func (n *node) loseName() {
	n.unlinked = true
	n.view.active = without(n.view.active, n)
}

// release forgets a node that is no longer open.
func (n *node) release() {
	n.flush()
	n.park()
	n.unlock()
	v := n.view
	v.nodes, v.dirty, n.buffer, n.users = without(v.nodes, n), without(v.dirty, n), nil, 0
	if n.unlinked {
		v.shrink(n.size)
	}
}

// refresh writes the buffer out and learns the size, which the host may have changed.
func (n *node) refresh() (fs.FileInfo, error) {
	if err := n.sync(); err != nil {
		return nil, err
	}
	info, err := n.mount.lookAtFile(opStatOpen, n.name, n.statOnDisk)
	if err == nil {
		n.size = info.Size()
	}
	return info, err
}

func (n *node) statOnDisk() (fs.FileInfo, error) {
	if err := n.activate(forReading); err != nil {
		return nil, err
	}
	info, err := n.host.Stat()
	return info, translate(err)
}

// hidesBufferFrom reports whether in CPython the buffer would still be with its writer.
// A loop that appends to the file that it reads depends on that to end.
func (n *node) hidesBufferFrom(reader *File) bool {
	writer := n.bufferFile
	return len(n.buffer) > 0 && writer != nil && writer != reader && !writer.closed && writer.HoldsBack != nil && writer.HoldsBack()
}

func (n *node) readAt(reader *File, p []byte, offset int64) (int, error) {
	if !n.hidesBufferFrom(reader) {
		if err := n.sync(); err != nil {
			return 0, err
		}
	}
	return n.read(p, offset)
}

func (n *node) read(p []byte, offset int64) (int, error) {
	answer := n.mount.look(opRead, n.name, func() Answer {
		count, err := n.readHost(p, offset)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) && offset+int64(count) >= n.size {
			err = nil
		}
		return Answer{Data: p[:count], Err: translate(err)}
	}, offset, int64(len(p)))
	return copy(p, answer.Data), answer.Err // it costs nothing if they are the same bytes
}

func (n *node) readHost(p []byte, offset int64) (int, error) {
	if offset < n.cursor {
		n.park()
	}
	if err := n.activate(forReading); err != nil {
		return 0, err
	}
	if host, ok := n.host.(io.ReaderAt); ok {
		count, err := host.ReadAt(p, offset)
		if offset > n.size && errors.Is(err, fs.ErrInvalid) {
			err = io.EOF // as embed.FS does not say
		}
		return count, err
	}
	skipped, err := io.CopyN(io.Discard, n.host, offset-n.cursor)
	if n.cursor += skipped; err != nil {
		return 0, err
	}
	count, err := io.ReadFull(n.host, p)
	n.cursor += int64(count)
	return count, err
}

// write charges the quota at once, so that only the host's own failures come late.
func (n *node) write(data string, offset int64, access int) (end int64, err error) {
	continues := len(n.buffer) > 0 && access == n.bufferAccess && (access == forAppending || offset == n.bufferOffset+int64(len(n.buffer)))
	if !continues {
		if _, err := n.refresh(); err != nil {
			return 0, err
		}
	}
	if access == forAppending {
		offset = n.size
	}
	if end = offset + int64(len(data)); end < 0 {
		return 0, errno(EFBIG)
	}
	if end > n.size {
		prepaid := min(end-n.size, n.spare)
		if err := n.view.grow(end - n.size - prepaid); err != nil {
			return 0, err
		}
		n.size, n.spare = end, n.spare-prepaid
	}
	if n.buffer == nil {
		n.view.dirty = append(n.view.dirty, n)
	}
	for data != "" && n.failure == nil {
		if len(n.buffer) == 0 {
			n.bufferOffset, n.bufferAccess = end-int64(len(data)), access
		}
		part := min(len(data), writeBufferSize-len(n.buffer))
		n.buffer, data = append(n.buffer, data[:part]...), data[part:]
		if len(n.buffer) == writeBufferSize {
			n.flush()
		}
	}
	return end, n.takeFailure()
}

func (n *node) flush() {
	if len(n.buffer) == 0 {
		return
	}
	var err error
	if n.bufferAccess == forAppending {
		err = n.appendTo(n.buffer)
	} else {
		err = n.writeAt(n.buffer, n.bufferOffset)
	}
	n.buffer, n.failure = n.buffer[:0], cmp.Or(n.failure, err)
}

func (n *node) takeFailure() error {
	err := n.failure
	n.failure = nil
	return err
}

func (n *node) sync() error {
	n.flush()
	return n.takeFailure()
}

func (n *node) truncate(size int64) error {
	if _, err := n.refresh(); err != nil || size == n.size && size > 0 {
		return err
	}
	growth := max(size-n.size, 0)
	if err := n.view.grow(growth); err != nil {
		return err
	}
	if err := n.setSize(size); err != nil {
		n.view.shrink(growth)
		return err
	}
	n.view.shrink(max(n.size-size, 0))
	n.size = size
	return nil
}

// FlushBuffers readies every file for a reader on the host. A failure waits for the next use of its file.
func (v *View) FlushBuffers() {
	v.settleAll(Reading)
	v.writeBuffers()
}

// writeBuffers writes out and frees every buffer.
func (v *View) writeBuffers() {
	for _, n := range v.dirty {
		n.flush()
		n.buffer = nil
	}
	v.dirty = nil
}

// writeReleasedBuffers is writeBuffers before the script itself looks at a file: it spares those that CPython
// would not have written yet. Asking is slow, so that is only for a script which is writing few files.
func (v *View) writeReleasedBuffers() {
	const maxAsked = 8
	if len(v.dirty) > maxAsked {
		v.writeBuffers()
	}
	v.dirty = slices.DeleteFunc(v.dirty, func(n *node) bool {
		if n.hidesBufferFrom(nil) {
			return false
		}
		n.flush()
		n.buffer = nil
		return true
	})
}

// Flush puts all that was written on the host, and gives up the descriptors that it can.
// The files stay open. It returns the first write that failed and has not been reported.
func (v *View) Flush() (err error) {
	v.settleAll(Final)
	v.writeBuffers()
	v.parkAll()
	for _, n := range v.nodes {
		err = cmp.Or(err, n.takeFailure())
	}
	return err
}

// Memory returns the bytes that open files hold.
func (v *View) Memory() int {
	const nodeSize = 400
	total := 0
	for _, n := range v.nodes {
		total += nodeSize + len(n.name) + cap(n.buffer)
	}
	return total
}
