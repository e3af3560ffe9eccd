package io

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	readerType = object.NewType("_io.BufferedReader", BufferedBase, streamFlags)
	writerType = object.NewType("_io.BufferedWriter", BufferedBase, streamFlags)
	randomType = object.NewType("_io.BufferedRandom", BufferedBase, streamFlags)
)

func init() {
	readerType.Define(defineBuffered).Define(defineBufferedReading)
	writerType.Define(defineBuffered).Define(defineBufferedWriting)
	randomType.Define(defineBuffered).Define(defineBufferedReading).Define(defineBufferedWriting)
}

// buffered reads ahead of a raw stream. What is written goes straight through.
type buffered struct {
	layer
	size int
	// chunk was read last, and used of it has been handed out.
	chunk string
	used  int
}

func (b *buffered) Walk(w *object.Walker) {
	b.layer.Walk(w)
	w.Add(64 + len(b.chunk))
}

func (b *buffered) ahead() string { return b.chunk[b.used:] }

// checkOpen fails with a message such as "read of closed file".
func (b *buffered) checkOpen(t *thread, operation string) error {
	closed, err := b.innerClosed(t)
	if closed {
		return object.ValueErrorf("%s closed file", operation)
	}
	return err
}

func defineBuffered(d *object.TypeDef) {
	defineNew[buffered](d)
	defineLayer(d, "raw", []*object.Str{nameSeekable, nameFileno, nameIsATTY}, nameClosed, nameName, nameMode)
	d.Method("__init__(self, /, raw, buffer_size=?)", bufferedInit)
	d.Method("seek(self, target, whence=0, /)", bufferedSeek)
	d.Method("truncate(self, pos=None, /)", bufferedTruncate)
	d.Method("tell(self, /)", func(t *thread, a []value) (value, error) {
		b := object.Self[*buffered](a[0])
		position, err := b.callForInt(t, nameTell)
		return object.Int(max(position-len(b.ahead()), 0)), err
	})
	d.Method("flush(self, /)", func(t *thread, a []value) (value, error) {
		b := object.Self[*buffered](a[0])
		if b.Type() != readerType {
			if err := b.checkOpen(t, "flush of"); err != nil {
				return value{}, err
			}
			if err := b.rewind(t); err != nil {
				return value{}, err
			}
			if !b.inner.IsInstance(fileIOType) {
				return object.None, nil
			}
		}
		return b.call(t, nameFlush)
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return describe(t, a[0], "", nameName) })
}

func bufferedInit(t *thread, a []value) (value, error) {
	b := object.Self[*buffered](a[0])
	size, err := t.ToInt(a[2].Or(object.Int(defaultBufferSize)))
	if err == nil && b.Type() == randomType {
		err = require(t, a[1], nameSeekable)
	}
	if err == nil && b.Type() != writerType {
		err = require(t, a[1], nameReadable)
	}
	if err == nil && b.Type() != readerType {
		err = require(t, a[1], nameWritable)
	}
	if err != nil {
		return value{}, err
	}
	if size <= 0 {
		return value{}, object.ValueErrorf("buffer size must be strictly positive")
	}
	b.inner, b.size, b.chunk, b.used = a[1], size, "", 0
	return object.None, nil
}

// rewind moves the raw stream back over what was read ahead.
func (b *buffered) rewind(t *thread) (err error) {
	if unread := len(b.ahead()); unread > 0 {
		b.chunk, b.used = "", 0
		_, err = b.call(t, nameSeek, object.Int(-unread), object.Int(seekCurrent))
	}
	return err
}

func bufferedSeek(t *thread, a []value) (value, error) {
	b := object.Self[*buffered](a[0])
	offset, whence, err := seekArguments(t, a)
	if err != nil {
		return value{}, err
	}
	if whence < seekSet || whence > seekEnd {
		return value{}, object.ValueErrorf("whence value %d unsupported", whence)
	}
	if err := b.checkOpen(t, "seek of"); err != nil {
		return value{}, err
	}
	if err := require(t, b.inner.Or(a[0]), nameSeekable); err != nil {
		return value{}, err
	}
	if b.chunk != "" && whence != seekEnd {
		end, err := b.callForInt(t, nameTell)
		if err != nil {
			return value{}, err
		}
		if whence == seekCurrent {
			offset, whence = offset+end-len(b.ahead()), seekSet
		}
		if start := end - len(b.chunk); offset >= max(start, 0) && offset < end {
			b.used = offset - start
			return object.Int(offset), nil
		}
	}
	position, err := b.call(t, nameSeek, object.Int(offset), object.Int(whence))
	if err == nil {
		b.chunk, b.used = "", 0
	}
	return position, err
}

func bufferedTruncate(t *thread, a []value) (value, error) {
	b := object.Self[*buffered](a[0])
	if err := b.checkOpen(t, "truncate of"); err != nil {
		return value{}, err
	}
	if b.Type() == readerType {
		return value{}, Unsupported("truncate")
	}
	if err := b.rewind(t); err != nil {
		return value{}, err
	}
	return b.call(t, nameTruncate, a[1])
}

func defineBufferedReading(d *object.TypeDef) {
	reading := func(signature, operation string, read func(*buffered, *thread, int) (string, error)) {
		d.Method(signature, func(t *thread, a []value) (value, error) {
			b := object.Self[*buffered](a[0])
			limit, err := sizeArgument(t, a[1])
			if err == nil {
				err = b.checkOpen(t, operation)
			}
			if err != nil {
				return value{}, err
			}
			return bytesResult(t)(read(b, t, limit))
		})
	}
	reading("read(self, size=-1, /)", "read of", (*buffered).read)
	reading("read1(self, size=-1, /)", "read of", (*buffered).readOnce)
	reading("readline(self, size=-1, /)", "readline of", (*buffered).readLine)
	reading("peek(self, size=0, /)", "peek of", func(b *buffered, t *thread, _ int) (string, error) {
		err := b.fill(t)
		return strings.Clone(b.ahead()), err
	})
	d.Method("readable(self, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*buffered](a[0]).call(t, nameReadable)
	})
}

// readRaw reads once from the raw stream, or all of it if limit is negative.
func (b *buffered) readRaw(t *thread, limit int) (string, error) {
	if err := b.checkAttached(); err != nil {
		return "", err
	}
	if raw, ok := b.inner.Object().(*fileIO); ok {
		return raw.read(t, limit)
	}
	if limit >= 0 {
		data, _, err := readThroughReadInto(t, b.inner, min(limit, 8*defaultBufferSize))
		return data, err
	}
	if b.inner.IsInstance(rawBaseType) {
		return callForBytes(t, b.inner, nameReadAll)
	}
	return readToEnd(t, b.inner)
}

// fill reads the next chunk if the last is used up.
func (b *buffered) fill(t *thread) error {
	if b.ahead() != "" {
		return nil
	}
	chunk, err := b.readRaw(t, b.size)
	b.chunk, b.used = chunk, 0
	return err
}

// take hands out up to limit bytes of the chunk, without copying them.
func (b *buffered) take(limit int) string {
	data := b.ahead()
	data = data[:atMost(len(data), limit)]
	b.used += len(data)
	return data
}

func (b *buffered) readOnce(t *thread, limit int) (string, error) {
	if b.ahead() != "" || limit == 0 {
		return strings.Clone(b.take(limit)), nil
	}
	b.chunk, b.used = "", 0
	if limit < 0 {
		limit = b.size
	}
	return b.readRaw(t, limit)
}

func (b *buffered) read(t *thread, limit int) (string, error) {
	if limit < -1 {
		return "", object.ValueErrorf("read length must be non-negative or -1")
	}
	if limit >= 0 && limit <= len(b.ahead()) {
		return strings.Clone(b.take(limit)), nil
	}
	data := t.NewBuilder()
	data.WriteString(b.take(-1))
	for data.Len() != limit && data.Err() == nil {
		var part string
		var err error
		if want := remaining(limit, data.Len()); want >= 0 && want < b.size {
			err = b.fill(t)
			part = b.take(want)
		} else {
			b.chunk, b.used = "", 0
			if part, err = b.readRaw(t, want); data.Len() == 0 && (limit < 0 || len(part) == limit) {
				return part, err
			}
		}
		data.Fail(err)
		data.WriteString(part)
		if part == "" || limit < 0 {
			break
		}
	}
	return data.Text()
}

func (b *buffered) readLine(t *thread, limit int) (string, error) {
	n, complete := binaryLineEnd(b.ahead(), limit)
	if complete {
		return strings.Clone(b.take(n)), nil
	}
	line := t.NewBuilder()
	for !complete && line.Err() == nil {
		if line.Fail(b.fill(t)); b.ahead() == "" {
			break
		}
		n, complete = binaryLineEnd(b.ahead(), remaining(limit, line.Len()))
		line.WriteString(b.take(n))
	}
	return line.Text()
}

// Next implements object.Iterator.
func (b *buffered) Next(t *thread) (value, error) {
	if err := b.checkOpen(t, "readline of"); err != nil {
		return value{}, err
	}
	if b.Type() == writerType {
		return value{}, Unsupported("read")
	}
	line, err := b.readLine(t, -1)
	if err != nil || line == "" {
		return value{}, err
	}
	return t.NewBytes(line), nil
}

func defineBufferedWriting(d *object.TypeDef) {
	d.Method("write(self, buffer, /)", func(t *thread, a []value) (value, error) {
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		return object.Int(len(data)), object.Self[*buffered](a[0]).write(t, data)
	})
	d.Method("writable(self, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*buffered](a[0]).call(t, nameWritable)
	})
}

func (b *buffered) write(t *thread, data string) error {
	if err := b.checkOpen(t, "write to"); err != nil {
		return err
	}
	if err := b.rewind(t); err != nil {
		return err
	}
	b.chunk, b.used = "", 0
	if raw, ok := b.inner.Object().(*fileIO); ok {
		return raw.write(t, data)
	}
	for data != "" {
		piece := strings.Clone(data[:min(len(data), defaultBufferSize)])
		n, err := b.callForInt(t, nameWrite, t.NewBytes(piece))
		if err != nil {
			return err
		}
		if n < 0 || n > len(piece) {
			return object.Errorf(object.OSError, "raw write() returned invalid length %d (should have been between 0 and %d)", n, len(piece))
		}
		data = data[n:]
	}
	return nil
}
