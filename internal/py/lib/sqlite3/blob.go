package sqlite3

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// blob is an open blob as its engine knows it. Like a statement, it holds locks until it is closed.
type blob struct {
	// handle is 0 once it is closed.
	handle  address
	reached bool
}

// blobFile is a sqlite3.Blob.
type blobFile struct {
	object.Header
	*blob
	connection     *connection
	size, position int
}

func (*blobFile) Type() *object.Type { return blobType }

func (b *blobFile) Walk(w *object.Walker) {
	w.Add(64)
	w.Object(b.connection)
	b.reached = true
}

func connectionOpenBlob(t *thread, c *connection, e *engine, a []value) (_ value, err error) {
	var names [3]string
	for i, argument := range [...]struct {
		what  string
		value value
	}{{"'name'", a[5]}, {"1", a[1]}, {"2", a[2]}} {
		if names[i], err = cStringOf(t, "blobopen() argument "+argument.what, argument.value); err != nil {
			return value{}, err
		}
	}
	if !a[3].IsInstance(object.IntType) {
		return value{}, object.TypeErrorf("expected 'int'")
	}
	rowID, err := datumOf(t, a[3])
	if err != nil {
		return value{}, err
	}
	readOnly, err := t.Truth(a[4])
	if err != nil {
		return value{}, err
	}
	e.tidy()
	t.Note(128)
	b := &blobFile{blob: new(blob), connection: c}
	return object.Ref(b), e.callWith(func(texts [3]address) error {
		if err := e.check(e.lib.Xsqlite3_blob_open(e.db, texts[0], texts[1], texts[2], rowID.integer, truth(!readOnly), e.out)); err != nil {
			return err
		}
		b.handle = e.load32(e.out)
		b.size, e.blobs = int(e.lib.Xsqlite3_blob_bytes(b.handle)), append(e.blobs, b.blob)
		return nil
	}, names[:]...)
}

func (e *engine) closeBlob(b *blob) error {
	if b.handle == 0 {
		return nil
	}
	return e.cleanUp(func() error {
		handle := b.handle
		b.handle, e.blobs = 0, slices.DeleteFunc(e.blobs, func(other *blob) bool { return other == b })
		e.lib.Xsqlite3_blob_close(handle)
		return nil
	})
}

func errClosedBlob() error {
	return object.Errorf(programmingError, "Cannot operate on a closed blob.")
}

func defineBlob(d *object.TypeDef) {
	method := func(signature string, fn func(t *thread, b *blobFile, a []value) (value, error)) {
		d.Method(signature, func(t *thread, a []value) (value, error) {
			b := object.Self[*blobFile](a[0])
			if _, err := b.connection.usable(t); err != nil {
				return value{}, err
			}
			if b.handle == 0 && signature != "close(self, /)" {
				return value{}, errClosedBlob()
			}
			return fn(t, b, a)
		})
	}
	refusePickling(d)
	d.Value("__iter__", object.None)
	method("close(self, /)", func(_ *thread, b *blobFile, _ []value) (value, error) {
		return object.None, b.connection.engine.closeBlob(b.blob)
	})
	method("__enter__(self, /)", func(_ *thread, _ *blobFile, a []value) (value, error) { return a[0], nil })
	method("__exit__(self, type, val, tb, /)", func(_ *thread, b *blobFile, _ []value) (value, error) {
		return object.False, b.connection.engine.closeBlob(b.blob)
	})
	method("__len__(self, /)", func(_ *thread, b *blobFile, _ []value) (value, error) { return object.Int(b.size), nil })
	method("tell(self, /)", func(_ *thread, b *blobFile, _ []value) (value, error) { return object.Int(b.position), nil })
	method("seek(self, offset, origin=0, /)", blobSeek)
	method("read(self, length=-1, /)", blobRead)
	method("write(self, data, /)", blobWrite)
	method("__getitem__(self, key, /)", blobGetItem)
	method("__setitem__(self, key, value, /)", blobSetItem)
	method("__delitem__(self, key, /)", func(_ *thread, _ *blobFile, a []value) (value, error) {
		if a[1].IsInstance(object.SliceType) {
			return value{}, object.TypeErrorf("Blob doesn't support slice deletion")
		}
		return value{}, object.TypeErrorf("Blob doesn't support item deletion")
	})
}

// move copies between data and the blob, a piece at a time.
func (b *blobFile) move(data []byte, offset int, writes bool) error {
	e := b.connection.engine
	return e.call(func() (err error) {
		if b.handle == 0 {
			return errClosedBlob()
		}
		buffer := e.lib.Xsqlite3_malloc(int32(min(len(data), chunkSize)) + 1)
		if buffer == 0 {
			return budget.ErrMemory
		}
		for done := 0; done < len(data) && err == nil; done += chunkSize {
			piece := data[done:min(done+chunkSize, len(data))]
			size, at := int32(len(piece)), int32(offset+done)
			if writes {
				copy(e.bytesAt(buffer, size), piece)
				err = e.check(e.lib.Xsqlite3_blob_write(b.handle, buffer, size, at))
			} else {
				err = e.check(e.lib.Xsqlite3_blob_read(b.handle, buffer, size, at))
				copy(piece, e.bytesAt(buffer, size))
			}
			if err == nil {
				err = e.t.SpendBytes(len(piece))
			}
		}
		e.lib.Xsqlite3_free(buffer)
		return err
	})
}

func (b *blobFile) read(t *thread, offset, size int) ([]byte, error) {
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	return data, b.move(data, offset, false)
}

func (b *blobFile) write(t *thread, offset int, data string) error {
	if err := t.Reserve(len(data)); err != nil {
		return err
	}
	return b.move([]byte(data), offset, true)
}

func blobSeek(t *thread, b *blobFile, a []value) (value, error) {
	offset, err := int32Of(t, a[1])
	if err != nil {
		return value{}, err
	}
	origin, err := int32Of(t, a[2])
	if err != nil {
		return value{}, err
	}
	if origin < 0 || origin > 2 {
		return value{}, object.ValueErrorf("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
	}
	position := int64(offset) + int64([...]int{0, b.position, b.size}[origin])
	switch {
	case position > math.MaxInt32:
		return value{}, object.OverflowErrorf("seek offset results in overflow")
	case position < 0 || position > int64(b.size):
		return value{}, object.ValueErrorf("offset out of blob range")
	}
	b.position = int(position)
	return object.None, nil
}

func blobRead(t *thread, b *blobFile, a []value) (value, error) {
	length, err := int32Of(t, a[1])
	if err != nil {
		return value{}, err
	}
	size := b.size - b.position
	if length >= 0 {
		size = min(size, int(length))
	}
	data, err := b.read(t, b.position, size)
	if err != nil {
		return value{}, err
	}
	b.position += size
	return t.NewBytes(string(data)), nil
}

func blobWrite(t *thread, b *blobFile, a []value) (value, error) {
	data, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	if len(data) > b.size-b.position {
		return value{}, object.ValueErrorf("data longer than blob length")
	}
	if err := b.write(t, b.position, data); err != nil {
		return value{}, err
	}
	b.position += len(data)
	return object.None, nil
}

// selection is count bytes of a blob, step apart. They lie in the span that starts at offset, from its position first on.
type selection struct {
	offset, span, first, step, count int
	isIndex                          bool
}

func (b *blobFile) selectionOf(t *thread, key value) (selection, error) {
	if slice, ok := key.Object().(*object.Slice); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return selection{}, err
		}
		count := bounds.Fit(b.size)
		if count == 0 {
			return selection{}, nil
		}
		last := bounds.Start + (count-1)*bounds.Step
		offset := min(bounds.Start, last)
		return selection{offset: offset, span: max(bounds.Start, last) - offset + 1, first: bounds.Start - offset, step: bounds.Step, count: count}, nil
	}
	if !t.HasIndex(key) {
		return selection{}, object.TypeErrorf("Blob indices must be integers")
	}
	index, err := t.ToInt(key)
	if object.Matches(err, object.OverflowError) {
		err = object.IndexErrorf("cannot fit 'int' into an index-sized integer")
	}
	if index < 0 {
		index += b.size
	}
	if err == nil && (index < 0 || index >= b.size) {
		err = object.IndexErrorf("Blob index out of range")
	}
	return selection{offset: index, span: 1, step: 1, count: 1, isIndex: true}, err
}

func blobGetItem(t *thread, b *blobFile, a []value) (value, error) {
	s, err := b.selectionOf(t, a[1])
	if err != nil {
		return value{}, err
	}
	span, err := b.read(t, s.offset, s.span)
	if err != nil {
		return value{}, err
	}
	if s.isIndex {
		return object.Int(int(span[0])), nil
	}
	out := t.NewBuilder()
	for i := range s.count {
		out.Byte(span[s.first+i*s.step])
	}
	return out.Bytes()
}

func blobSetItem(t *thread, b *blobFile, a []value) (value, error) {
	given := a[2]
	s, err := b.selectionOf(t, a[1])
	if err != nil {
		return value{}, err
	}
	if s.isIndex {
		n, ok := given.AsInt()
		switch {
		case !ok:
			return value{}, object.TypeErrorf("'%s' object cannot be interpreted as an integer", given.TypeName())
		case !n.IsSmallInt() || n.SmallInt() < 0 || n.SmallInt() > 255:
			return value{}, object.ValueErrorf("byte must be in range(0, 256)")
		}
		return object.None, b.move([]byte{byte(n.SmallInt())}, s.offset, true)
	}
	data, err := t.BytesOf(given)
	if err != nil {
		return value{}, err
	}
	if len(data) != s.count {
		return value{}, object.IndexErrorf("Blob slice assignment is wrong size")
	}
	if s.step == 1 {
		return object.None, b.write(t, s.offset, data)
	}
	span, err := b.read(t, s.offset, s.span)
	if err != nil {
		return value{}, err
	}
	for i := range s.count {
		span[s.first+i*s.step] = data[i]
	}
	return object.None, b.move(span, s.offset, true)
}
