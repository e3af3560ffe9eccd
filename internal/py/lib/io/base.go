package io

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

const streamFlags = object.Subclassable | object.HasDict

// The classes that scripts derive their own streams from.
var (
	ioBaseType   = object.NewType("io.IOBase", nil, streamFlags)
	rawBaseType  = object.NewType("io.RawIOBase", ioBaseType, streamFlags)
	BufferedBase = object.NewType("io.BufferedIOBase", ioBaseType, streamFlags)
	TextBase     = object.NewType("io.TextIOBase", ioBaseType, streamFlags)
)

var (
	nameClose    = object.StaticStr("close")
	nameClosed   = object.StaticStr("closed")
	nameFlush    = object.StaticStr("flush")
	namePeek     = object.StaticStr("peek")
	nameRead     = object.StaticStr("read")
	nameRead1    = object.StaticStr("read1")
	nameReadable = object.StaticStr("readable")
	nameReadAll  = object.StaticStr("readall")
	nameReadInto = object.StaticStr("readinto")
	nameReadLine = object.StaticStr("readline")
	nameSeek     = object.StaticStr("seek")
	nameSeekable = object.StaticStr("seekable")
	nameWritable = object.StaticStr("writable")
	nameWrite    = object.StaticStr("write")
)

func init() {
	ioBaseType.Define(defineIOBase)
	rawBaseType.Define(defineRawBase)
	BufferedBase.Define(defineBufferedBase)
	TextBase.Define(defineTextBase)
}

// Stream is embedded by every Go type that derives from IOBase.
type Stream struct {
	object.Instance
	closed bool
}

type anyStream interface {
	object.Object
	asStream() *Stream
}

func (s *Stream) asStream() *Stream { return s }

func streamOf(v value) *Stream { return object.Self[anyStream](v).asStream() }

const streamSize = 160

// create gives a new stream its type, and counts it.
func create[S anyStream](t *thread, s S, typ *object.Type) S {
	t.Note(streamSize)
	s.asStream().SetType(typ)
	return s
}

// defineNew adds a __new__ that leaves the arguments to __init__.
func defineNew[S any, P interface {
	*S
	anyStream
}](d *object.TypeDef) {
	typ := d.Type()
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		return object.Ref(create(t, P(new(S)), typ)), nil
	})
}

func errClosed() error { return object.ValueErrorf("I/O operation on closed file.") }

func returning(v value) object.Func {
	return func(*thread, []value) (value, error) { return v, nil }
}

func defineUnsupported(d *object.TypeDef, signatures ...string) {
	for _, signature := range signatures {
		name, _, _ := strings.Cut(signature, "(")
		d.Method(signature, func(*thread, []value) (value, error) { return value{}, Unsupported(name) })
	}
}

func defineIOBase(d *object.TypeDef) {
	defineNew[Stream](d)
	defineUnsupported(d, "seek(self, offset, whence=0, /)", "truncate(self, size=None, /)", "fileno(self, /)")
	for _, name := range []string{"readable", "writable", "seekable"} {
		d.Method(name+"(self, /)", returning(object.False))
		ask := object.StaticStr(name)
		d.Method("_check"+strings.ToUpper(name[:1])+name[1:]+"(self, /)", func(t *thread, a []value) (value, error) {
			return object.True, require(t, a[0], ask)
		})
	}
	d.Method("_checkClosed(self, /)", func(t *thread, a []value) (value, error) { return object.None, checkOpen(t, a[0]) })
	d.Getter("closed", func(_ *thread, self value) (value, error) { return object.Bool(streamOf(self).closed), nil })
	d.Method("tell(self, /)", func(t *thread, a []value) (value, error) {
		return t.CallMethod(a[0], nameSeek, object.Int(0), object.Int(seekCurrent))
	})
	d.Method("flush(self, /)", func(_ *thread, a []value) (value, error) {
		if streamOf(a[0]).closed {
			return value{}, errClosed()
		}
		return object.None, nil
	})
	d.Method("close(self, /)", baseClose)
	d.Method("isatty(self, /)", func(t *thread, a []value) (value, error) { return object.False, checkOpen(t, a[0]) })
	selfIfOpen := func(t *thread, a []value) (value, error) { return a[0], checkOpen(t, a[0]) }
	d.Method("__enter__(self, /)", selfIfOpen)
	d.Method("__iter__(self, /)", selfIfOpen)
	d.Method("__exit__(self, /, *args)", func(t *thread, a []value) (value, error) {
		_, err := t.CallMethod(a[0], nameClose)
		return object.None, err
	})
	d.Method("__next__(self, /)", baseNext)
	d.Method("readline(self, size=-1, /)", baseReadLine)
	d.Method("readlines(self, hint=-1, /)", baseReadLines)
	d.Method("writelines(self, lines, /)", baseWriteLines)
}

func isClosed(t *thread, v value) (bool, error) {
	closed, err := t.OptionalAttr(v, nameClosed)
	if err != nil || closed.Absent() {
		return false, err
	}
	return t.Truth(closed)
}

func checkOpen(t *thread, v value) error {
	closed, err := isClosed(t, v)
	if closed {
		return errClosed()
	}
	return err
}

// ask calls a method such as readable.
func ask(t *thread, v value, ability *object.Str) (bool, error) {
	answer, err := t.CallMethod(v, ability)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

func require(t *thread, v value, ability *object.Str) error {
	able, err := ask(t, v, ability)
	if err == nil && !able {
		return Unsupported("File or stream is not " + ability.String() + ".")
	}
	return err
}

// sizeArgument reads a size for which None, like any negative number, means no limit.
func sizeArgument(t *thread, v value) (int, error) {
	switch {
	case !v.Given():
		return -1, nil
	case !t.HasIndex(v):
		return 0, object.TypeErrorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	return t.ToInt(v)
}

func baseClose(t *thread, a []value) (value, error) {
	s := streamOf(a[0])
	if s.closed {
		return object.None, nil
	}
	_, err := t.CallMethod(a[0], nameFlush)
	s.closed = true
	return object.None, err
}

func baseNext(t *thread, a []value) (value, error) {
	line, err := t.CallMethod(a[0], nameReadLine)
	if err != nil {
		return value{}, err
	}
	n, err := t.Len(line)
	if err == nil && n == 0 {
		err = object.NewException(object.StopIteration)
	}
	return line, err
}

// callForBytes calls a method that must return bytes. None, from a stream with nothing ready, reads as empty.
func callForBytes(t *thread, v value, method *object.Str, args ...value) (string, error) {
	result, err := t.CallMethod(v, method, args...)
	if err != nil || result.IsNone() {
		return "", err
	}
	data, ok := object.As[*object.Bytes](result)
	if !ok {
		return "", object.TypeErrorf("%s() should return bytes", method)
	}
	return data.String(), nil
}

func baseReadLine(t *thread, a []value) (value, error) {
	limit, err := sizeArgument(t, a[1])
	if err != nil {
		return value{}, err
	}
	peek, err := t.OptionalAttr(a[0], namePeek)
	if err != nil {
		return value{}, err
	}
	line := t.NewBuilder()
	for line.Len() != limit && line.Err() == nil {
		want := 1
		if peek.Present() {
			ahead, err := callForBytes(t, a[0], namePeek, object.Int(1))
			if err != nil {
				return value{}, err
			}
			want, _ = binaryLineEnd(ahead, remaining(limit, line.Len()))
		}
		part, err := callForBytes(t, a[0], nameRead, object.Int(max(want, 1)))
		if err != nil {
			return value{}, err
		}
		line.WriteString(part)
		if part == "" || part[len(part)-1] == '\n' {
			break
		}
	}
	return line.Bytes()
}

// remaining returns what is left of a limit; a negative limit stays so.
func remaining(limit, used int) int {
	if limit < 0 {
		return limit
	}
	return max(limit-used, 0)
}

// atMost returns n, cut to a limit unless that is negative.
func atMost(n, limit int) int {
	if limit < 0 {
		return n
	}
	return min(n, limit)
}

// binaryLineEnd returns how much of data belongs to the next line, and whether that ends it.
func binaryLineEnd(data string, limit int) (n int, complete bool) {
	data = data[:atMost(len(data), limit)]
	if i := strings.IndexByte(data, '\n'); i >= 0 {
		return i + 1, true
	}
	return len(data), len(data) == limit
}

func baseReadLines(t *thread, a []value) (value, error) {
	hint, err := sizeArgument(t, a[1])
	if err != nil {
		return value{}, err
	}
	lines, total := t.NewList(nil), 0
	err = t.Each(a[0], func(line value) error {
		if err := lines.Append(t, line); err != nil || hint <= 0 {
			return err
		}
		n, err := t.Len(line)
		if total += n; err == nil && total > hint {
			return object.ErrBreak
		}
		return err
	})
	return object.Ref(lines), err
}

func baseWriteLines(t *thread, a []value) (value, error) {
	if err := checkOpen(t, a[0]); err != nil {
		return value{}, err
	}
	return object.None, t.Each(a[1], func(line value) error {
		_, err := t.CallMethod(a[0], nameWrite, line)
		return err
	})
}

func defineRawBase(d *object.TypeDef) {
	notImplemented := func(*thread, []value) (value, error) {
		return value{}, object.NewException(object.NotImplementedError)
	}
	d.Method("readinto(self, buffer, /)", notImplemented)
	d.Method("write(self, data, /)", notImplemented)
	d.Method("read(self, size=-1, /)", func(t *thread, a []value) (value, error) {
		size, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		if size < 0 {
			return t.CallMethod(a[0], nameReadAll)
		}
		data, ready, err := readThroughReadInto(t, a[0], size)
		if err != nil || !ready {
			return object.None, err
		}
		return t.NewBytes(data), nil
	})
	d.Method("readall(self, /)", func(t *thread, a []value) (value, error) { return bytesResult(t)(readToEnd(t, a[0])) })
}

func readToEnd(t *thread, raw value) (string, error) {
	all := t.NewBuilder()
	for all.Err() == nil {
		part, err := callForBytes(t, raw, nameRead, object.Int(defaultBufferSize))
		if all.Fail(err); part == "" {
			break
		}
		all.WriteString(part)
	}
	return all.Text()
}

// readThroughReadInto reads once from a raw stream. ready is false if the stream answered None.
func readThroughReadInto(t *thread, raw value, size int) (data string, ready bool, err error) {
	defer t.CloseScope(t.OpenScope())
	if err := t.Charge(size); err != nil {
		return "", false, err
	}
	space := t.NewByteArray(make([]byte, size))
	result, err := t.CallMethod(raw, nameReadInto, object.Ref(space))
	if err != nil || result.IsNone() {
		return "", false, err
	}
	n, err := t.ToInt(result)
	if err != nil {
		return "", false, err
	}
	if n < 0 || n > len(space.Data) {
		return "", false, object.ValueErrorf("readinto returned %d outside buffer size %d", n, len(space.Data))
	}
	t.Note(n)
	return string(space.Data[:n]), true, nil
}

func defineBufferedBase(d *object.TypeDef) {
	defineUnsupported(d, "read(self, size=-1, /)", "read1(self, size=-1, /)", "write(self, data, /)", "detach(self, /)")
	d.Method("readinto(self, buffer, /)", readIntoThrough(nameRead))
	d.Method("readinto1(self, buffer, /)", readIntoThrough(nameRead1))
}

// readIntoThrough makes a readinto out of a method that returns bytes.
func readIntoThrough(method *object.Str) object.Func {
	return readIntoFrom(func(t *thread, self value, size int) (string, error) {
		return callForBytes(t, self, method, object.Int(size))
	})
}

func readIntoFrom(read func(t *thread, self value, size int) (string, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		space, err := object.WritableBytes("readinto() argument", a[1])
		if err != nil {
			return value{}, err
		}
		data, err := read(t, a[0], len(space))
		if err == nil {
			space, err = object.WritableBytes("readinto() argument", a[1]) // the call may have resized it
		}
		if err != nil {
			return value{}, err
		}
		if len(data) > len(space) {
			return value{}, object.ValueErrorf("read() returned too much data: %d bytes requested, %d returned", len(space), len(data))
		}
		return object.Int(copy(space, data)), nil
	}
}

func defineTextBase(d *object.TypeDef) {
	defineUnsupported(d, "read(self, size=-1, /)", "readline(self, size=-1, /)", "write(self, s, /)", "detach(self, /)")
	for _, name := range []string{"encoding", "errors", "newlines"} {
		d.Getter(name, func(*thread, value) (value, error) { return object.None, nil })
	}
}
