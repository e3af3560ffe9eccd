package archivewriter

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// The layout of the records, from PKWARE's APPNOTE.TXT. Both of a member's headers
// have its checksum and its two sizes in a row, at these offsets.
const (
	localSizesAt   = 14
	centralSizesAt = 16
	sizesLength    = 12

	descriptorLength = 4 + sizesLength
	endLength        = 22
	end64Length      = 56
	locatorLength    = 20
)

// zipFormat keeps the directory ready to be written. Python builds each member's headers.
type zipFormat struct {
	seekable bool
	// records has the directory's entries of count members.
	records []byte
	count   int
	comment string

	// The rest describe the open member, or the last one.
	record                 []byte
	headerStart, dataStart int64
	handle                 *lifetime.Token
	// ended is the last member if it was added, and packed is its size in the file.
	ended  *member
	packed int64
}

func zipMethod(fn func(z *zipFormat, w *writer, a []value) (value, error)) object.Func {
	return method(func(w *writer, a []value) (value, error) {
		z, ok := w.format.(*zipFormat)
		if !ok {
			return value{}, object.ValueErrorf("the archive is not a zip file")
		}
		return fn(z, w, a)
	})
}

func defineZip(d *object.TypeDef) {
	d.Method("start_zip(self, offset, seekable, records, count, comment, /)", method(startZip))
	d.Method("set_directory(self, records, count, comment, /)", zipMethod((*zipFormat).setDirectory))
	d.Method("offset(self, /)", zipMethod(func(_ *zipFormat, w *writer, _ []value) (value, error) {
		return object.Int64(w.end), nil
	}))
	d.Method("is_displaced(self, /)", zipMethod(func(_ *zipFormat, w *writer, _ []value) (value, error) {
		displaced, err := w.isDisplaced()
		return object.Bool(displaced), err
	}))
	d.Method("forget_member(self, /)", zipMethod(func(z *zipFormat, _ *writer, _ []value) (value, error) {
		z.ended = nil
		return object.None, nil
	}))
	d.Method("begin_member(self, header, record, level, by_handle, /)", zipMethod((*zipFormat).beginMember))
	d.Method("is_handle_held(self, /)", zipMethod(func(z *zipFormat, w *writer, _ []value) (value, error) {
		return object.Bool(z.handle != nil && z.handle.IsHeld(w.t)), nil
	}))
	// A member that Python compresses is written as a stored one, and then told of its real content.
	d.Method("describe_member(self, checksum, size, /)", zipMethod(func(z *zipFormat, w *writer, a []value) (value, error) {
		checksum, size := a[0], a[1]
		if w.member == nil || !checksum.IsSmallInt() || !size.IsSmallInt() {
			return value{}, object.ValueErrorf("no member can be described so")
		}
		w.member.checksum, w.member.size = uint32(checksum.SmallInt()), size.SmallInt()
		return object.None, z.checkSize(w.t, w.member.size)
	}))
	d.Method("end_member(self, is_whole, /)", zipMethod((*zipFormat).endMember))
}

// startZip takes over at offset. If there are records, the file has them there already.
func startZip(w *writer, a []value) (value, error) {
	offset, err := w.t.ToInt(a[0])
	if err != nil {
		return value{}, err
	}
	if w.format != nil || offset < 0 {
		return value{}, object.ValueErrorf("the archive cannot start there")
	}
	z := &zipFormat{seekable: a[1].Is(object.True)}
	if err := z.load(w.t, a[2], a[3], a[4]); err != nil {
		return value{}, err
	}
	w.format, w.end = z, int64(offset)
	if sink, ok := w.sink.(*objectSink); ok {
		sink.seekable, sink.position = z.seekable, w.end
		if w.appends {
			err = sink.Cut(w.end)
		}
	} else if w.appends {
		// The old directory is an ending like one of our own: it stays until there is room for the new.
		w.settledSize, err = w.sink.Size()
		w.settled, w.endingEnd = true, w.settledSize
	}
	if err == nil {
		err = w.resume(0)
	}
	if err != nil && z.count == 0 && !w.appends {
		w.abandon()
	}
	return object.None, err
}

func (z *zipFormat) load(t *thread, recordsValue, countValue, commentValue value) error {
	comment, err := t.BytesOf(commentValue)
	if err != nil || recordsValue.IsNone() {
		z.comment = comment
		return err
	}
	records, err := t.BytesOf(recordsValue)
	if err != nil {
		return err
	}
	count, err := t.ToInt(countValue)
	if err == nil {
		err = t.Charge(len(records))
	}
	if err == nil {
		z.records, z.count, z.comment = []byte(records), count, comment
	}
	return err
}

// setDirectory replaces the comment, and the records unless they are None.
func (z *zipFormat) setDirectory(w *writer, a []value) (value, error) {
	records, count, comment := a[0], a[1], a[2]
	before := *z
	err := z.load(w.t, records, count, comment)
	if err == nil {
		err = w.resume(0)
	}
	if err != nil {
		*z = before
	}
	return object.None, err
}

// beginMember returns the token that the member's handle must keep. A member that is written
// through a handle is whole after every write; any other only once end_member says so.
func (z *zipFormat) beginMember(w *writer, a []value) (value, error) {
	t, level, byHandle := w.t, a[2], a[3].Is(object.True)
	header, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	record, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	if w.member != nil || len(record) < centralSizesAt+sizesLength {
		return value{}, object.ValueErrorf("a member cannot start here")
	}
	m, err := newMember(t, header, level)
	if err == nil {
		err = w.resume(int(m.heldBack(0)) + len(record) + descriptorLength + end64Length + locatorLength)
	}
	if err == nil {
		err = t.Charge(3 * len(record))
	}
	if err != nil {
		return value{}, err
	}
	m.isWhole, w.member = byHandle, m
	z.record, z.handle = []byte(record), lifetime.NewToken(t)
	z.headerStart, z.dataStart = w.end, w.end+int64(len(header))
	return object.Ref(z.handle), nil
}

// endMember adds the open member to the directory if it is whole, and otherwise takes it out
// of the file. It returns the checksum and the two sizes, or None. It can be repeated.
func (z *zipFormat) endMember(w *writer, a []value) (value, error) {
	if m := w.member; m != nil {
		m.isWhole = m.isWhole || a[0].Is(object.True)
		if err := z.closeMember(w); err != nil {
			return value{}, err
		}
	}
	if z.ended == nil {
		return object.None, nil
	}
	return w.t.NewTuple(object.Int64(int64(z.ended.checksum)), object.Int64(z.packed), object.Int64(z.ended.size)), nil
}

func (z *zipFormat) closeMember(w *writer) error {
	m := w.member
	if err := w.takeBack(); err != nil {
		return err
	}
	if !m.isWhole {
		m.rest()
		w.member, z.record, z.handle = nil, nil, nil
		if !z.seekable {
			return nil
		}
		w.end, w.standIn = z.headerStart, 0
		if err := w.sink.Cut(w.end); err != nil {
			return err
		}
		return w.resume(0)
	}
	m.close()
	if err := w.drain(); err != nil {
		return err
	}
	end, err := z.completeMember(w)
	if err != nil {
		return err
	}
	z.records = append(z.records, z.record...)
	z.count++
	z.ended, z.packed, z.record, z.handle = m, w.end-z.dataStart, nil, nil
	w.member, w.end = nil, end
	w.sink.MoveTo(end)
	return nil
}

// completeMember gives the drained member its last block and its sizes, and returns the offset after it.
func (z *zipFormat) completeMember(w *writer) (int64, error) {
	m := w.member
	tail := m.closing()
	sizes := z.record[centralSizesAt:][:sizesLength]
	binary.LittleEndian.PutUint32(sizes, m.checksum)
	binary.LittleEndian.PutUint32(sizes[4:], uint32(w.end+int64(len(tail))-z.dataStart))
	binary.LittleEndian.PutUint32(sizes[8:], uint32(m.size))
	if !z.seekable {
		tail += "PK\x07\x08" + string(sizes)
	} else if err := w.sink.WriteAt(string(sizes), z.headerStart+localSizesAt); err != nil {
		return 0, err
	}
	return w.end + int64(len(tail)), w.sink.WriteAt(tail, w.end)
}

func (z *zipFormat) writeEnding(w *writer) (end int64, err error) {
	start, count, last := w.end, z.count, ""
	if w.member != nil && w.member.isWhole {
		if start, err = z.completeMember(w); err != nil {
			return 0, err
		}
		count, last = count+1, string(z.record)
	}
	return z.writeDirectory(w, start, count, last)
}

// isLarge reports whether the directory costs too much to write for every tool call.
func (z *zipFormat) isLarge() bool { return len(z.records) > 64<<10 }

// writeStandIn keeps a large zip readable while the script holds it and adds to it. It writes
// the directory as far beyond the data as it is long. Readers go on seeing that one until the
// data reaches it, so the work stays in proportion to the data. It reports false if there is no room.
func (z *zipFormat) writeStandIn(w *writer) (bool, error) {
	if w.standIn != 0 {
		return true, nil
	}
	start := w.end + int64(len(z.records))
	size := start + z.endingSize()
	if w.member != nil {
		size += w.member.heldBack(0)
	}
	fits := size < math.MaxUint32 && w.sink.Reserve(size) == nil
	if !fits {
		return false, nil
	}
	w.standIn = start
	_, err := z.writeDirectory(w, start, z.count, "")
	if err != nil {
		return false, cmp.Or(w.removeStandIn(), err)
	}
	return true, nil
}

// writeDirectory writes the records and then last, which make count entries, and returns the offset after them.
func (z *zipFormat) writeDirectory(w *writer, start int64, count int, last string) (end int64, err error) {
	w.t.Owe(len(z.records) / 16)
	end = start
	for rest := z.records; len(rest) > 0; {
		piece := rest[:min(len(rest), pieceSize)]
		if err := w.sink.WriteAt(string(piece), end); err != nil {
			return 0, err
		}
		end, rest = end+int64(len(piece)), rest[len(piece):]
	}
	last += endRecords(count, start, int64(len(z.records)+len(last)), z.comment)
	return end + int64(len(last)), w.sink.WriteAt(last, end)
}

// endRecords returns what follows a directory of count entries, which takes size bytes from start.
func endRecords(count int, start, size int64, comment string) string {
	const zip64Version = 45
	var b []byte
	put := func(signature string, fields ...any) {
		b = append(b, signature...)
		for _, field := range fields {
			b, _ = binary.Append(b, binary.LittleEndian, field) // every field has a fixed size
		}
	}
	const disk = 0
	if count > math.MaxUint16 {
		put("PK\x06\x06", int64(end64Length-12), uint16(zip64Version), uint16(zip64Version), uint32(disk), uint32(disk),
			int64(count), int64(count), size, start)
		put("PK\x06\x07", uint32(disk), start+size, uint32(1))
	}
	short := uint16(min(count, math.MaxUint16))
	put("PK\x05\x06", uint16(disk), uint16(disk), short, short, uint32(size), uint32(start), uint16(len(comment)))
	return string(b) + comment
}

func (z *zipFormat) endingSize() int64 {
	size := len(z.records) + endLength + len(z.comment)
	if z.record != nil {
		size += len(z.record) + descriptorLength
	}
	if z.count >= math.MaxUint16 {
		size += end64Length + locatorLength
	}
	return int64(size)
}

// locate keeps the writer's own offset. Python reads the directory of a displaced zip again, and starts a new writer.
func (*zipFormat) locate(_ *writer, displaced bool) error {
	if displaced {
		return object.Errorf(object.OSError, "the zip file was changed by something else while it was open; open it again")
	}
	return nil
}

func (z *zipFormat) checkSize(t *thread, size int64) error {
	if size < math.MaxUint32 {
		return nil
	}
	class, err := t.ImportFrom("zipfile", "LargeZipFile")
	if err != nil {
		return err
	}
	return t.Raise(class, t.NewStr("this sandbox cannot write zip files of 4 GB or more"))
}

func (z *zipFormat) memory() int { return 200 + cap(z.records) + cap(z.record) + len(z.comment) }
