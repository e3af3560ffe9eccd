package io

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

var bytesIOType = object.NewType("_io.BytesIO", BufferedBase, streamFlags)

func init() { bytesIOType.Define(defineBytesIO) }

type bytesIO struct {
	Stream
	content  bytesContent
	position int
	// ending is that of an archive which is being written here, while it is pending.
	ending osfile.Ending
}

func (b *bytesIO) Walk(w *object.Walker) {
	b.Instance.Walk(w)
	if b.ending != nil {
		b.ending.WalkPending(w)
	}
	w.Add(16)
	w.Object(&b.content)
}

// checkOpen comes before every use, so it also gives a dropped archive its ending.
func (b *bytesIO) checkOpen() error {
	if b.closed {
		return errClosed()
	}
	return b.settle(vfs.Glance)
}

func defineBytesIO(d *object.TypeDef) {
	defineNew[bytesIO](d)
	defineAlwaysAble[*bytesIO](d)
	d.Method("__init__(self, /, initial_bytes=None)", func(t *thread, a []value) (value, error) {
		return object.None, object.Self[*bytesIO](a[0]).reset(t, a[1])
	})
	d.Method("getvalue(self, /)", whileOpen(func(b *bytesIO, t *thread, a []value) (value, error) {
		if err := b.settle(vfs.Reading); err != nil {
			return value{}, err
		}
		return b.getValue(t, a)
	}))
	d.Method("getbuffer(self, /)", whileOpen(func(b *bytesIO, t *thread, _ []value) (value, error) {
		memoryView, err := t.ImportFrom("builtins", "memoryview")
		if err == nil {
			err = b.content.makeWritable(t)
		}
		if err != nil {
			return value{}, err
		}
		return t.Call(memoryView, object.Ref(&b.content))
	}))
	d.Method("read(self, size=-1, /)", whileOpen((*bytesIO).read))
	d.Method("read1(self, size=-1, /)", whileOpen((*bytesIO).read))
	d.Method("readline(self, size=-1, /)", whileOpen(func(b *bytesIO, t *thread, a []value) (value, error) {
		limit, err := sizeArgument(t, a[1])
		if err != nil {
			return value{}, err
		}
		return b.take(t, b.lineSize(limit))
	}))
	d.Method("write(self, b, /)", whileOpen(func(b *bytesIO, t *thread, a []value) (value, error) {
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		return object.Int(len(data)), b.write(t, data)
	}))
	d.Method("seek(self, pos, whence=0, /)", whileOpen((*bytesIO).seek))
	d.Method("truncate(self, size=None, /)", whileOpen((*bytesIO).truncate))
	d.Method("tell(self, /)", whileOpen(func(b *bytesIO, _ *thread, _ []value) (value, error) {
		return object.Int(b.position), nil
	}))
	d.Method("close(self, /)", func(_ *thread, a []value) (value, error) {
		b := object.Self[*bytesIO](a[0])
		b.ending = nil
		b.closed = true
		b.content.set(nil)
		return object.None, nil
	})
	d.Method("__getstate__(self, /)", whileOpen(func(b *bytesIO, t *thread, a []value) (value, error) {
		content, err := b.getValue(t, a)
		if err != nil {
			return value{}, err
		}
		attributes, err := savedAttributes(t, a[0])
		return t.NewTuple(content, object.Int(b.position), attributes), err
	}))
	d.Method("__setstate__(self, state, /)", whileOpen(func(b *bytesIO, t *thread, a []value) (value, error) {
		state, position, err := restoreState(t, a[0], a[1], 3)
		if err == nil {
			err = b.reset(t, state[0])
			b.position = position
		}
		return object.None, err
	}))
}

func (b *bytesIO) reset(t *thread, initial value) error {
	content, ok := initial.Object().(*object.Bytes)
	if !ok && !initial.IsNone() {
		data, err := t.BytesOf(initial)
		if err != nil {
			return err
		}
		content = t.ShareBytes(data)
	}
	b.content.set(content)
	b.closed, b.position = false, 0
	return nil
}

func (b *bytesIO) getValue(t *thread, _ []value) (value, error) { return b.content.whole(t) }

// unread returns how many bytes are left, up to limit.
func (b *bytesIO) unread(limit int) int { return atMost(max(b.content.len()-b.position, 0), limit) }

func (b *bytesIO) lineSize(limit int) int { return b.content.lineSize(b.position, b.unread(limit)) }

// take reads the next size bytes.
func (b *bytesIO) take(t *thread, size int) (value, error) {
	data, err := b.content.part(t, b.position, size)
	if err == nil {
		b.position += size
	}
	return data, err
}

func (b *bytesIO) read(t *thread, a []value) (value, error) {
	limit, err := sizeArgument(t, a[1])
	if err != nil {
		return value{}, err
	}
	return b.take(t, b.unread(limit))
}

// Next implements object.Iterator.
func (b *bytesIO) Next(t *thread) (value, error) {
	if err := b.settle(vfs.Glance); err != nil {
		return value{}, err
	}
	if size := b.lineSize(-1); size > 0 {
		return b.take(t, size)
	}
	return value{}, b.checkOpen()
}

func (b *bytesIO) write(t *thread, data string) error {
	if data == "" {
		return nil
	}
	if err := b.content.write(t, b.position, data); err != nil {
		return err
	}
	b.position += len(data)
	return t.SpendBytes(len(data))
}

func (b *bytesIO) seek(t *thread, a []value) (value, error) {
	offset, whence, err := seekArguments(t, a)
	if err != nil {
		return value{}, err
	}
	origin := 0
	switch whence {
	case seekSet:
		if offset < 0 {
			return value{}, object.ValueErrorf("negative seek value %d", offset)
		}
	case seekCurrent:
		origin = b.position
	case seekEnd:
		origin = b.content.len()
	default:
		return value{}, object.ValueErrorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if offset > math.MaxInt-origin {
		return value{}, object.OverflowErrorf("new position too large")
	}
	b.position = max(origin+offset, 0)
	return object.Int(b.position), nil
}

func (b *bytesIO) truncate(t *thread, a []value) (value, error) {
	size, err := sizeArgument(t, a[1])
	switch {
	case err != nil:
		return value{}, err
	case a[1].IsNone():
		size = b.position
	case size < 0:
		return value{}, object.ValueErrorf("negative size value %d", size)
	}
	if size < b.content.len() {
		err = b.content.truncate(t, size)
	}
	return object.Int(size), err
}
