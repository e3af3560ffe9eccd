package osfile

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

const (
	// standardStreams is the number of descriptors that are not files.
	standardStreams = 3
	// pieceSize is how much is read or written between two looks at the budget.
	pieceSize = 256 << 10
)

// Descriptor is an open file or a standard stream, with its number. Its methods return Python's errors.
type Descriptor struct {
	Number int
	// Owned is set once a file object is to close the descriptor. That object calls Reach from its Walk.
	Owned  bool
	file   *vfs.File // nil for a standard stream
	stream object.Stream
	// sharers counts the descriptors that dup has given the file to. It is nil while there is only one.
	sharers         *int
	reached, closed bool
}

// table holds a session's open files, by number.
type table struct {
	view  *vfs.View
	files []*Descriptor
	// standard holds the descriptors 0 to 2, once they have been asked for.
	standard [standardStreams]*Descriptor
	// firstFree is no higher than the first nil in files.
	firstFree int
	scratch   []byte
}

func (tb *table) Walk(w *object.Walker) {
	w.Add(64*cap(tb.files) + cap(tb.scratch))
	if tb.view != nil {
		w.Add(tb.view.Memory())
		tb.view.Endings(func(e vfs.Ending) { e.(Ending).WalkPending(w) })
	}
}

// Ending is an ending that holds memory.
type Ending interface {
	vfs.Ending
	// WalkPending counts that memory. It must not visit the file, which could then never be found dropped.
	WalkPending(w *object.Walker)
}

// Regular returns the descriptor's file, or nil for a standard stream or /dev/null.
func (d *Descriptor) Regular() *vfs.File {
	if d.file == nil || !d.file.IsRegular() {
		return nil
	}
	return d.file
}

// Reach tells the collector that the script can still use the descriptor.
func (d *Descriptor) Reach(w *object.Walker) {
	w.Add(80)
	d.reached = true
}

// closeDropped stands in for reference counting: it closes the files that the script can no longer reach.
func (tb *table) closeDropped(t *object.Thread) {
	for _, d := range tb.files {
		if d != nil {
			d.reached = false
		}
	}
	t.Live()
	t.Owe(1 << 20) // a walk is slow, so look at the clock next
	for _, d := range tb.files {
		if d != nil && d.Owned && !d.reached {
			_ = tb.close(d) // nobody is left to tell
		}
	}
}

func (tb *table) close(d *Descriptor) error {
	if slot := d.Number - standardStreams; tb.files[slot] == d {
		tb.files[slot], tb.firstFree = nil, min(tb.firstFree, slot)
	}
	if d.closed {
		return &vfs.Error{Number: vfs.EBADF}
	}
	d.closed = true
	return d.release()
}

// Open opens a file under the lowest free number.
func Open(t *object.Thread, path Path, flags vfs.Flags) (*Descriptor, error) {
	return OpenAs(t, path, flags, fs.ModePerm)
}

// OpenAs is Open with the permissions of a new file.
func OpenAs(t *object.Thread, path Path, flags vfs.Flags, mode fs.FileMode) (*Descriptor, error) {
	if path.HasNull() {
		return nil, object.ValueErrorf("embedded null byte")
	}
	tb, view := object.State[table](t), View(t)
	if tb.view != view {
		tb.view, view.Collect = view, func() { tb.closeDropped(t) }
	}
	file, err := view.OpenAs(path.Name, flags, mode)
	if vfs.Is(err, vfs.EMFILE) {
		// Dropped generators and objects with __del__ hold their files until they are finalized.
		if found, stop := lifetime.Watched(t).Collect(); stop != nil {
			return nil, stop
		} else if found > 0 {
			file, err = view.OpenAs(path.Name, flags, mode)
		}
	}
	if err != nil {
		return nil, Error(t, err, path.Value)
	}
	t.Note(512 + len(path.Name))
	return tb.add(&Descriptor{file: file}), nil
}

// add gives a descriptor the lowest free number.
func (tb *table) add(d *Descriptor) *Descriptor {
	slot := len(tb.files)
	if free := slices.Index(tb.files[tb.firstFree:], nil); free >= 0 {
		slot = tb.firstFree + free
	} else {
		tb.files = append(tb.files, nil)
	}
	d.Number, tb.files[slot], tb.firstFree = slot+standardStreams, d, slot+1
	return d
}

// DescriptorOf returns the descriptor with a number.
func DescriptorOf(t *object.Thread, number object.Value) (*Descriptor, error) {
	n, err := t.ToInt(number)
	tb := object.State[table](t)
	files := tb.files
	switch slot := n - standardStreams; {
	case err != nil:
		return nil, err
	case n >= 0 && slot < 0:
		if tb.standard[n] == nil {
			tb.standard[n] = &Descriptor{Number: n, stream: object.Stream(n)}
		}
		return tb.standard[n], nil
	case slot >= 0 && slot < len(files) && files[slot] != nil:
		return files[slot], nil
	}
	return nil, Errno(t, vfs.EBADF)
}

// Errno makes the OSError of a number.
func Errno(t *object.Thread, number vfs.Errno) error { return Error(t, &vfs.Error{Number: number}) }

// Seekable reports whether the descriptor is a file.
func (d *Descriptor) Seekable() bool { return d.file != nil }

// Read reads up to limit bytes, or all if limit is negative.
func (d *Descriptor) Read(t *object.Thread, limit int) (string, error) {
	if d.file == nil || limit == 0 {
		return "", nil
	}
	var data strings.Builder
	for {
		// One byte more than is expected shows whether the file has grown.
		want := int(min(max(d.file.Unread()+1, int64(data.Len()), 512), pieceSize))
		if limit > 0 {
			want = min(want, limit-data.Len())
		}
		piece, err := d.readPiece(t, want)
		if err != nil {
			return "", err
		}
		if len(piece) > data.Cap()-data.Len() {
			more := max(len(piece)+int(min(d.file.Unread(), 1<<31-1)), data.Len()/2)
			if limit > 0 {
				more = min(more, limit-data.Len())
			}
			if err := t.Charge(2*data.Cap() + more); err != nil {
				return "", err
			}
			data.Grow(more)
		}
		data.Write(piece)
		if data.Len() == limit || len(piece) < want && d.file.Unread() == 0 || len(piece) == 0 {
			return data.String(), nil
		}
	}
}

func (d *Descriptor) readPiece(t *object.Thread, size int) ([]byte, error) {
	tb := object.State[table](t)
	if len(tb.scratch) < size {
		tb.scratch = make([]byte, min(2*size, pieceSize))
		t.Note(len(tb.scratch))
	}
	n, err := d.file.Read(tb.scratch[:size])
	if err != nil {
		return nil, Error(t, err)
	}
	return tb.scratch[:n], t.Spend(systemCallSteps + n/32)
}

// Write writes all of data.
func (d *Descriptor) Write(t *object.Thread, data string) error {
	if d.file == nil {
		if d.stream == 0 {
			return Errno(t, vfs.EBADF)
		}
		return t.Host.Write(d.stream, strings.ToValidUTF8(data, "\uFFFD"))
	}
	for {
		piece := data[:min(len(data), pieceSize)]
		if err := d.file.Write(piece); err != nil {
			return Error(t, err)
		}
		t.Note(min(len(piece), 4096)) // the buffer may have grown
		if err := t.Spend(4 + len(piece)/16); err != nil || len(piece) == len(data) {
			return err
		}
		data = data[len(piece):]
	}
}

// Move is lseek.
func (d *Descriptor) Move(t *object.Thread, offset, whence int) (int, error) {
	if d.file == nil {
		return 0, Errno(t, vfs.ESPIPE)
	}
	t.Owe(systemCallSteps / 10)
	position, err := d.file.Seek(int64(offset), whence)
	return int(position), Error(t, err)
}

// Truncate sets the file's size.
func (d *Descriptor) Truncate(t *object.Thread, size int) error {
	if d.file == nil {
		return Errno(t, vfs.EINVAL)
	}
	t.Owe(systemCallSteps)
	return Error(t, d.file.Truncate(int64(size)))
}

// Stat describes the file.
func (d *Descriptor) Stat(t *object.Thread) (vfs.Info, error) {
	if d.file == nil {
		return View(t).Stat(vfs.Null, true)
	}
	t.Owe(systemCallSteps)
	info, err := d.file.Stat()
	return info, Error(t, err)
}

// Flush hands what was written to the host.
func (d *Descriptor) Flush(t *object.Thread) error {
	if d.file == nil {
		return nil
	}
	t.Owe(systemCallSteps / 10)
	return Error(t, d.file.Flush())
}

// Close closes the file and frees its number. The standard streams stay open.
func (d *Descriptor) Close(t *object.Thread) error {
	if d.Number < standardStreams {
		return nil
	}
	return Error(t, object.State[table](t).close(d))
}

// HasOpenFiles reports whether a script has left a file open, or put one in the place of a standard stream. It first closes those that were dropped.
func HasOpenFiles(t *object.Thread) bool {
	tb := object.State[table](t)
	for number, d := range tb.standard {
		if d != nil && (d.closed || d.file != nil || d.stream != object.Stream(number)) {
			return true
		}
	}
	isOpen := func(d *Descriptor) bool { return d != nil }
	if slices.ContainsFunc(tb.files, isOpen) {
		tb.closeDropped(t)
	}
	return slices.ContainsFunc(tb.files, isOpen)
}
