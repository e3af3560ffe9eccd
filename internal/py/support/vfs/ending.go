package vfs

import "cmp"

// Ending is the last part of a file, such as the directory of a zip, which its
// writer holds back for as long as more may be added. Nothing tells a writer that
// the script has dropped it, so the view asks for the ending before the file is seen.
type Ending interface {
	// Settle writes the ending, unless it can wait for a later look. It runs no
	// Python code and cannot be stopped, so it works after a limit has ended the script.
	Settle(look Look) error
}

// Look is the way in which a file is about to be seen. A later one is more pressing.
type Look uint8

// The looks.
const (
	// Glance is a stat, or any use of the same open file as the writer's.
	Glance Look = iota
	// Reading is by another open file, or by a tool.
	Reading
	// Final cannot wait: the call ends, the file closes, or another writer comes.
	Final
)

// Await makes e the file's pending ending, after settling any other.
func (f *File) Await(e Ending) error {
	n := f.node
	switch {
	case f.closed:
		return errno(EBADF)
	case n.ending == e:
		return nil
	}
	n.settle(Final)
	n.ending, n.endingFile = e, f
	f.view.unsettled = append(f.view.unsettled, n)
	return n.takeFailure()
}

// Settled says that the pending ending has been written, and gives back the quota that was left over.
func (f *File) Settled() { f.node.forgetEnding() }

func (n *node) forgetEnding() {
	n.view.shrink(n.spare)
	n.ending, n.endingFile, n.spare = nil, nil, 0
	n.view.unsettled = without(n.view.unsettled, n)
}

// settle passes a look on to the pending ending. A failure waits for the next use of the file.
func (n *node) settle(look Look) {
	if n == nil || n.ending == nil {
		return
	}
	if err := n.ending.Settle(look); err != nil {
		n.forgetEnding()
		n.failure = cmp.Or(n.failure, err)
	}
}

// settle is for an operation on f. What it means to the writer's own open file is only a Glance.
func (f *File) settle(look Look) {
	if f.node != nil && f.node.endingFile == f {
		look = Glance
	}
	f.node.settle(look)
}

// Show passes a look to the file's pending ending.
func (f *File) Show(look Look) { f.node.settle(look) }

func (v *View) settleAt(p place, look Look) {
	if len(v.unsettled) == 0 || p.mount == nil {
		return
	}
	info, err := p.mount.stat(p.name, true)
	if err != nil {
		return // the operation itself reports it
	}
	v.findOpen(v.unsettled, p, info, true).settle(look)
}

// settleAll goes backwards, since a settled node leaves the list.
func (v *View) settleAll(look Look) {
	for i := len(v.unsettled) - 1; i >= 0; i-- {
		v.unsettled[i].settle(look)
	}
}

// Endings calls visit with each pending ending.
func (v *View) Endings(visit func(Ending)) {
	for _, n := range v.unsettled {
		visit(n.ending)
	}
}

// The rest are for the writer of the pending ending, and so settle nothing.

// IsRegular reports whether the file is not /dev/null.
func (f *File) IsRegular() bool { return f.node != nil }

// Reserve charges the quota for the file to grow to size, in place of what was reserved before.
func (f *File) Reserve(size int64) error {
	n := f.node
	wanted := max(size-n.size, 0)
	if err := f.view.grow(max(wanted-n.spare, 0)); err != nil {
		return err
	}
	f.view.shrink(max(n.spare-wanted, 0))
	n.spare = wanted
	return nil
}

// WriteAt writes into what was reserved, and leaves the position alone. The quota
// never refuses it: if the reservation was too small, the file is still worth more.
func (f *File) WriteAt(data string, offset int64) error {
	if data == "" {
		return nil
	}
	n := f.node
	if lacking := offset + int64(len(data)) - n.size - n.spare; lacking > 0 {
		f.view.bytes += lacking
		n.spare += lacking
	}
	n.bufferFile = nil
	_, err := n.write(data, offset, forWriting)
	return err
}

// Cut shortens the file to size. What it frees stays reserved, so that the ending can be put back.
func (f *File) Cut(size int64) error {
	n, before := f.node, f.view.bytes
	if size >= n.size {
		return nil
	}
	err := n.truncate(size)
	n.spare += before - f.view.bytes
	f.view.bytes = before
	return err
}

// Size returns the file's size, which the host may have changed.
func (f *File) Size() (int64, error) {
	_, err := f.node.refresh()
	return f.node.size, err
}

// Position returns where Write would write.
func (f *File) Position() int64 {
	if f.flags&Append != 0 {
		return f.node.size
	}
	return f.offset
}

// MoveTo sets the position.
func (f *File) MoveTo(offset int64) { f.offset = offset }
