package archivewriter

import (
	"github.com/sandboa/sandboa/internal/py/lib/io"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

const (
	writerSize = 400
	// pieceSize is how much is taken between two looks at the budget and the quota.
	pieceSize = 32 << 10
)

// format is what differs between gzip and zip.
type format interface {
	// endingSize bounds the bytes of the ending, apart from what the open member holds back.
	endingSize() int64
	// writeEnding writes the ending at the writer's end, and returns the offset after it.
	writeEnding(w *writer) (int64, error)
	// locate sets the writer's end before it writes on. displaced means that
	// the ending was written, and that someone else has changed the file since.
	locate(w *writer, displaced bool) error
	// checkSize fails if the format cannot describe a file or a member so large.
	checkSize(t *thread, size int64) error
	memory() int
}

// writer writes one archive.
type writer struct {
	object.Header
	t      *thread
	file   value
	sink   io.Sink
	format format
	// owner is kept by the ZipFile or GzipFile.
	owner *lifetime.Token
	// appends is set if the file may have had members before, which no reader must miss.
	appends bool

	member *member // nil between the members of a zip
	// end is where the next byte of data goes, and the ending starts.
	end int64
	// settled is set while the ending is in the file. It stops at endingEnd, and the file then had settledSize bytes.
	settled                bool
	endingEnd, settledSize int64

	// standIn is the offset of an earlier ending that was left beyond the data, or zero.
	standIn int64

	busy, finished bool
	counted        object.Header // marks WalkPending's part
}

func (*writer) Type() *object.Type { return writerType }

func (w *writer) Walk(walker *object.Walker) {
	walker.Value(w.file)
	w.WalkPending(walker)
}

// WalkPending implements osfile.Ending.
func (w *writer) WalkPending(walker *object.Walker) {
	if !walker.First(&w.counted) {
		return
	}
	walker.Add(writerSize)
	if w.format != nil {
		walker.Add(w.format.memory())
	}
	if w.member != nil {
		w.member.walk(walker)
	}
}

// resume takes the ending back, and makes room for it to follow more bytes of data.
func (w *writer) resume(more int) error {
	if err := w.takeBack(); err != nil {
		return err
	}
	size, unpacked := w.end+int64(more)+w.format.endingSize(), int64(0)
	if w.member != nil {
		size += w.member.heldBack(more)
		unpacked = w.member.size + int64(more)
	}
	if err := w.format.checkSize(w.t, max(size, unpacked)); err != nil {
		return err
	}
	return w.sink.Reserve(size)
}

// takeBack makes the ending pending again. What was written for it, or reserved, stays reserved.
func (w *writer) takeBack() error {
	if w.finished || w.format == nil {
		return object.ValueErrorf("I/O operation on closed file.")
	}
	if err := w.sink.Await(w); err != nil {
		return err
	}
	displaced, err := w.isDisplaced()
	switch {
	case err != nil:
	case !w.settled || displaced:
		err = w.format.locate(w, displaced)
	case w.endingEnd == w.settledSize:
		err = w.sink.Cut(w.end)
	}
	if err != nil {
		return err
	}
	w.settled = false
	w.sink.MoveTo(w.end)
	return nil
}

func (w *writer) isDisplaced() (bool, error) {
	if !w.settled {
		return false, nil
	}
	size, err := w.sink.Size()
	return size != w.settledSize, err
}

func (w *writer) write(data string) error {
	for data != "" {
		piece := data[:min(len(data), pieceSize)]
		if err := w.writePiece(piece); err != nil {
			return err
		}
		data = data[len(piece):]
	}
	return nil
}

func (w *writer) writePiece(piece string) error {
	if w.member == nil {
		return object.ValueErrorf("I/O operation on closed file.")
	}
	if err := w.t.Spend(w.member.steps(len(piece))); err != nil {
		return err
	}
	err := w.resume(len(piece))
	if vfs.Is(err, vfs.ENOSPC) && w.member.unflushed > 0 {
		// The compressor's part is reserved at its worst. Its real size may leave room.
		w.member.flush()
		if err = w.drain(); err == nil {
			err = w.resume(len(piece))
		}
	}
	if err == nil {
		err = w.member.add(w.t, piece)
	}
	if err != nil {
		return err
	}
	return w.drain()
}

// drain moves what the member has produced to the file. If that fails, the member keeps it.
func (w *writer) drain() error {
	m := w.member
	if m.output.Len() == 0 {
		return nil
	}
	if w.end+int64(m.output.Len()+len(lastBlock)) > w.standIn {
		if err := w.removeStandIn(); err != nil {
			return err
		}
	}
	follows := w.sink.Position() == w.end
	if err := w.sink.WriteAt(m.output.String(), w.end); err != nil {
		return err
	}
	w.end += int64(m.output.Len())
	m.output.Reset()
	if follows {
		w.sink.MoveTo(w.end)
	}
	return nil
}

// flush makes all the data so far readable. With forget, what follows does not refer back to it.
func (w *writer) flush(forget bool) error {
	if w.member == nil || w.settled {
		return nil
	}
	if err := w.takeBack(); err != nil {
		return err
	}
	w.member.flush()
	if forget {
		w.member.rest()
	}
	return w.drain()
}

// Settle implements vfs.Ending. An archive that the script certainly holds is left
// as CPython leaves it, which also keeps a look after each write from costing a directory.
func (w *writer) Settle(look vfs.Look) error {
	canWait := look == vfs.Glance || look == vfs.Reading && !w.appends
	if w.busy || canWait && w.owner.IsHeld(w.t) {
		return nil
	}
	if z, ok := w.format.(*zipFormat); ok && look == vfs.Reading && z.isLarge() && !w.settled && w.owner.IsHeld(w.t) {
		if done, err := z.writeStandIn(w); done || err != nil {
			return err
		}
	}
	if !w.settled {
		if err := w.removeStandIn(); err != nil {
			return err
		}
		size, err := w.sink.Size()
		if err != nil {
			return err
		}
		w.end = min(w.end, size) // the script may have emptied the file, to stream what was in it
		if err := w.writeEnding(); err != nil {
			return err
		}
		w.settled, w.settledSize = true, max(size, w.endingEnd)
	}
	w.sink.Settled()
	return nil
}

func (w *writer) removeStandIn() error {
	if w.standIn == 0 {
		return nil
	}
	w.standIn = 0
	return w.sink.Cut(w.end)
}

func (w *writer) writeEnding() (err error) {
	if err := w.removeStandIn(); err != nil {
		return err
	}
	if w.member != nil {
		w.member.flush()
		if err := w.drain(); err != nil {
			return err
		}
	}
	follows := w.sink.Position() == w.end
	w.endingEnd, err = w.format.writeEnding(w)
	if err == nil && follows {
		w.sink.MoveTo(w.endingEnd)
	}
	return err
}

// finish writes the ending for good.
func (w *writer) finish() error {
	if w.finished || w.format == nil {
		return nil
	}
	if !w.settled {
		if err := w.sink.Await(w); err != nil {
			return err
		}
		if err := w.format.locate(w, false); err != nil {
			return err
		}
		w.sink.MoveTo(w.end)
		if w.member != nil && w.member.isWhole {
			w.member.close()
		}
		if err := w.writeEnding(); err != nil {
			return err
		}
		w.sink.Settled()
	}
	if w.member != nil {
		w.member.rest()
	}
	w.finished, w.settled, w.settledSize = true, true, w.endingEnd
	w.owner.Cancel()
	return nil
}

// abandon gives up an archive of which nothing has been written, so that it gets no ending either.
func (w *writer) abandon() {
	w.finished, w.settled = true, true
	w.owner.Cancel()
}
