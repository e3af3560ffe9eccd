package io

import (
	"slices"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

var stringIOType = object.NewType("_io.StringIO", TextBase, streamFlags)

func init() { stringIOType.Define(defineStringIO) }

// stringIO holds its text as a str does, so it tracks its place both in characters and in bytes.
type stringIO struct {
	Stream
	text     []byte
	length   int // in characters
	position int // in characters; it may be past the end
	offset   int // the byte offset of position, or len(text) if that is past the end
	// hole counts unused bytes of text at offset. Overwriting with characters of other widths takes from it or adds to it, and moves nothing.
	hole     int
	newlines newlines
	// marks holds the byte offset of every markSpacing-th character, as far as a seek has needed them.
	marks []int32
}

const markSpacing = 128

func (s *stringIO) Walk(w *object.Walker) {
	s.Instance.Walk(w)
	w.Add(112 + 4*cap(s.marks))
	w.Add(cap(s.text))
}

// bottomStream is a stream that has no other beneath it.
type bottomStream interface {
	anyStream
	checkOpen() error
}

// whileOpen adapts a method that a closed stream refuses.
func whileOpen[S bottomStream](method func(s S, t *thread, a []value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		s := object.Self[S](a[0])
		if err := s.checkOpen(); err != nil {
			return value{}, err
		}
		return method(s, t, a)
	}
}

func defineAlwaysAble[S bottomStream](d *object.TypeDef) {
	for _, name := range []string{"readable", "writable", "seekable"} {
		d.Method(name+"(self, /)", whileOpen(func(S, *thread, []value) (value, error) { return object.True, nil }))
	}
}

func (s *stringIO) checkOpen() error {
	if s.closed {
		return object.ValueErrorf("I/O operation on closed file")
	}
	return nil
}

func defineStringIO(d *object.TypeDef) {
	defineNew[stringIO](d)
	defineAlwaysAble[*stringIO](d)
	d.Method(`__init__(self, /, initial_value='', newline=?)`, stringIOInit)
	d.Method("getvalue(self, /)", whileOpen((*stringIO).getValue))
	d.Method("write(self, s, /)", whileOpen((*stringIO).writeMethod)).Shortcut = appendShortcut
	d.Method("seek(self, pos, whence=0, /)", whileOpen((*stringIO).seek))
	d.Method("truncate(self, pos=None, /)", whileOpen((*stringIO).truncate))
	d.Method("read(self, size=-1, /)", whileOpen(func(s *stringIO, t *thread, a []value) (value, error) {
		limit, err := sizeArgument(t, a[1])
		if err != nil {
			return value{}, err
		}
		size, _ := skipCharacters(s.rest(), limit)
		return s.take(t, size)
	}))
	d.Method("readline(self, size=-1, /)", whileOpen(func(s *stringIO, t *thread, a []value) (value, error) {
		limit, err := sizeArgument(t, a[1])
		if err != nil {
			return value{}, err
		}
		return s.take(t, s.lineSize(limit))
	}))
	d.Method("tell(self, /)", whileOpen(func(s *stringIO, _ *thread, _ []value) (value, error) {
		return object.Int(s.position), nil
	}))
	d.Method("flush(self, /)", returning(object.None))
	d.Method("close(self, /)", func(_ *thread, a []value) (value, error) {
		s := object.Self[*stringIO](a[0])
		s.closed, s.text, s.marks, s.length, s.offset, s.hole = true, nil, nil, 0, 0, 0
		return object.None, nil
	})
	d.Getter("line_buffering", func(_ *thread, self value) (value, error) {
		return object.False, object.Self[*stringIO](self).checkOpen()
	})
	d.Getter("newlines", func(t *thread, self value) (value, error) {
		s := object.Self[*stringIO](self)
		return s.newlines.report(t), s.checkOpen()
	})
	d.Method("__getstate__(self, /)", whileOpen((*stringIO).getState))
	d.Method("__setstate__(self, state, /)", whileOpen((*stringIO).setState))
}

func stringIOInit(t *thread, a []value) (value, error) {
	s := object.Self[*stringIO](a[0])
	newline := a[2].Or(t.NewChar('\n'))
	if !newline.IsNone() && !newline.IsInstance(object.StrType) {
		return value{}, object.TypeErrorf("newline must be str or None, not %s", newline.TypeName())
	}
	mode, valid := parseNewline(newline)
	if !valid {
		return value{}, object.ValueErrorf("illegal newline value: %s", t.Describe(newline))
	}
	initial, ok := object.As[*object.Str](a[1])
	if !ok && !a[1].IsNone() {
		return value{}, object.TypeErrorf("initial_value must be str or None, not %s", a[1].TypeName())
	}
	s.closed, s.newlines, s.text, s.length, s.position, s.offset = false, mode, nil, 0, 0, 0
	s.marks, s.hole = nil, 0
	var err error
	if ok {
		err = s.write(t, initial)
		s.position, s.offset = 0, 0
	}
	return object.None, err
}

func (s *stringIO) getValue(t *thread, _ []value) (value, error) {
	if err := t.Charge(len(s.text)); err != nil {
		return value{}, err
	}
	return t.NewStr(s.content()), nil
}

// rest returns the text from the position on.
func (s *stringIO) rest() []byte { return s.text[s.offset+s.hole:] }

func (s *stringIO) content() string { return string(s.text[:s.offset]) + string(s.rest()) }

// closeHole makes text the plain content again.
func (s *stringIO) closeHole(t *thread) {
	if s.hole > 0 {
		t.Owe(len(s.rest()) >> 6)
		s.text, s.hole = append(s.text[:s.offset], s.rest()...), 0
	}
}

// overwrite replaces count characters, or all that are left.
func (s *stringIO) overwrite(t *thread, text string, count int) (err error) {
	replaced, _ := skipCharacters(s.rest(), count)
	if replaced == len(text) && s.hole == 0 {
		copy(s.text[s.offset:], text)
		s.moveMarks(count)
		return nil
	}
	s.forgetMarks(s.position)
	if missing := len(text) - replaced - s.hole; missing > 0 {
		size := len(s.rest())
		if s.text, err = extend(t, s.text, missing+size/8, 0); err != nil {
			return err
		}
		t.Owe(size >> 6)
		copy(s.text[len(s.text)-size:], s.rest()[:size])
		s.hole += missing + size/8
	}
	copy(s.text[s.offset:], text)
	s.hole += replaced - len(text)
	return nil
}

// take reads the next size bytes.
func (s *stringIO) take(t *thread, size int) (value, error) {
	if err := t.Charge(size); err != nil {
		return value{}, err
	}
	text := t.StrOfBytes(s.rest()[:size])
	if s.hole > 0 {
		copy(s.text[s.offset:], text.String())
	}
	s.offset += size
	s.position += text.Len()
	return object.Ref(text), nil
}

func (s *stringIO) lineSize(limit int) int {
	rest := s.rest()
	if limit >= 0 {
		rest = rest[:min(len(rest), utf8.UTFMax*min(limit, len(rest)))]
	}
	if end := lineEnd(rest, s.newlines.ending); end >= 0 {
		rest = rest[:end]
	}
	if limit < 0 {
		return len(rest)
	}
	size, _ := skipCharacters(rest, limit)
	return size
}

// Next implements object.Iterator.
func (s *stringIO) Next(t *thread) (value, error) {
	if err := s.checkOpen(); err != nil || len(s.rest()) == 0 {
		return value{}, err
	}
	return s.take(t, s.lineSize(-1))
}

func (s *stringIO) writeMethod(t *thread, a []value) (value, error) {
	text, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.TypeErrorf("string argument expected, got '%s'", a[1].TypeName())
	}
	return object.Int(text.Len()), s.write(t, text)
}

// appendShortcut is write at the end of the text, where there is room and nothing to translate.
func appendShortcut(t *thread, a []value) value {
	if len(a) != 2 {
		return value{}
	}
	s, _ := a[0].Object().(*stringIO)
	str, ok := a[1].Object().(*object.Str)
	if !ok || s == nil || s.closed || s.position != s.length || s.hole > 0 || s.newlines.ending != "\n" || len(str.String()) > cap(s.text)-len(s.text) {
		return value{}
	}
	s.text = s.text[:len(object.AppendShort(s.text, str.String()))]
	s.offset, s.length = len(s.text), s.length+str.Len()
	s.position = s.length
	t.Owe(len(str.String()) >> 6)
	return object.Int(str.Len())
}

func (s *stringIO) write(t *thread, str *object.Str) error {
	text, err := s.newlines.outgoing(t, s.newlines.incoming(str.String()))
	if err != nil || text == "" {
		return err
	}
	count := str.Len() + len(text) - len(str.String()) // translation changes only ASCII
	if s.position >= s.length {
		s.closeHole(t)
		gap := s.position - s.length
		if s.text, err = extend(t, s.text, gap, len(text)); err != nil {
			return err
		}
		s.text = append(s.text, text...)
	} else if err := s.overwrite(t, text, count); err != nil {
		return err
	}
	s.offset += max(s.position-s.length, 0) + len(text)
	s.position += count
	s.length = max(s.length, s.position)
	return t.SpendBytes(len(text))
}

// extend appends gap zero bytes to data, and makes room for more after them.
func extend(t *thread, data []byte, gap, more int) ([]byte, error) {
	if gap > cap(data)-len(data)-more {
		size := len(data) + gap + more
		if size >= 0 {
			size = max(size, cap(data)+cap(data)/2, 64)
		}
		if err := t.Charge(size); err != nil {
			return data, err
		}
		data = append(make([]byte, 0, size), data...)
	}
	if gap > 0 {
		data = data[:len(data)+gap]
		clear(data[len(data)-gap:])
		t.Owe(gap >> 6)
	}
	return data, nil
}

// offsetOf returns the byte offset of a character, or the end.
func (s *stringIO) offsetOf(t *thread, position int) int {
	s.closeHole(t)
	switch {
	case position >= s.length:
		return len(s.text)
	case s.length == len(s.text):
		return position
	}
	mark := position / markSpacing
	if len(s.marks) <= mark {
		t.Note(4 * (mark + 1 - len(s.marks)))
		t.Owe((mark + 1 - len(s.marks)) * markSpacing >> 4)
	}
	if len(s.marks) == 0 {
		s.marks = append(s.marks, 0)
	}
	for len(s.marks) <= mark {
		last := s.marks[len(s.marks)-1]
		size, _ := skipCharacters(s.text[last:], markSpacing)
		s.marks = append(s.marks, last+int32(size))
	}
	size, _ := skipCharacters(s.text[s.marks[mark]:], position%markSpacing)
	return int(s.marks[mark]) + size
}

// moveMarks corrects the marks among count characters that have just been written over as many bytes.
func (s *stringIO) moveMarks(count int) {
	for mark := s.position/markSpacing + 1; mark < len(s.marks) && mark*markSpacing <= s.position+count; mark++ {
		size, _ := skipCharacters(s.text[s.marks[mark-1]:], markSpacing)
		s.marks[mark] = s.marks[mark-1] + int32(size)
	}
}

// forgetMarks drops the marks after a position at which the text changes.
func (s *stringIO) forgetMarks(position int) {
	s.marks = s.marks[:min(len(s.marks), position/markSpacing+1)]
}

func (s *stringIO) moveTo(t *thread, position int) {
	s.offset = s.offsetOf(t, position)
	s.position = position
}

func seekArguments(t *thread, a []value) (offset, whence int, err error) {
	if offset, err = t.ToInt(a[1]); err == nil {
		whence, err = t.ToInt(a[2])
	}
	return offset, whence, err
}

func (s *stringIO) seek(t *thread, a []value) (value, error) {
	position, whence, err := seekArguments(t, a)
	switch {
	case err != nil:
		return value{}, err
	case whence < seekSet || whence > seekEnd:
		return value{}, object.ValueErrorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == seekSet && position < 0:
		return value{}, object.ValueErrorf("Negative seek position %d", position)
	case whence != seekSet && position != 0:
		return value{}, object.Errorf(object.OSError, "Can't do nonzero cur-relative seeks")
	case whence == seekSet:
		s.moveTo(t, position)
	case whence == seekEnd:
		s.moveTo(t, s.length)
	}
	return object.Int(s.position), nil
}

func (s *stringIO) truncate(t *thread, a []value) (value, error) {
	size, err := sizeArgument(t, a[1])
	switch {
	case err != nil:
		return value{}, err
	case a[1].IsNone():
		size = s.position
	case size < 0:
		return value{}, object.ValueErrorf("Negative size value %d", size)
	}
	if size < s.length {
		end := s.offsetOf(t, size)
		s.text = shrink(s.text, end)
		s.forgetMarks(size)
		s.length, s.offset = size, min(s.offset, len(s.text))
	}
	return object.Int(size), nil
}

// shrink cuts data to a size, and frees its array if most would be unused.
func shrink(data []byte, size int) []byte {
	if cap(data) > 4096 && size < cap(data)/4 {
		return slices.Clone(data[:size])
	}
	return data[:size]
}

func (s *stringIO) getState(t *thread, a []value) (value, error) {
	text, err := s.getValue(t, a)
	if err != nil {
		return value{}, err
	}
	newline := object.None
	if !s.newlines.translate {
		newline = t.NewASCII(s.newlines.ending)
	}
	attributes, err := savedAttributes(t, a[0])
	return t.NewTuple(text, newline, object.Int(s.position), attributes), err
}

func (s *stringIO) setState(t *thread, a []value) (value, error) {
	state, position, err := restoreState(t, a[0], a[1], 4)
	if err != nil {
		return value{}, err
	}
	// The text has been translated once already.
	if _, err := stringIOInit(t, []value{a[0], state[0], {}}); err != nil {
		return value{}, err
	}
	mode, valid := parseNewline(state[1])
	if !valid {
		return value{}, object.ValueErrorf("illegal newline value: %s", t.Describe(state[1]))
	}
	s.newlines = mode
	s.moveTo(t, position)
	return object.None, nil
}

func savedAttributes(t *thread, self value) (value, error) {
	d := object.DictOf(self)
	if d == nil || d.Len() == 0 {
		return object.None, nil
	}
	saved, err := d.Copy(t)
	return object.RefOrNone(saved), err
}

// restoreState checks a state that ends with a position and attributes, and restores the attributes.
func restoreState(t *thread, self, state value, size int) (items []value, position int, err error) {
	tuple, ok := object.As[*object.Tuple](state)
	if !ok || len(tuple.Items) < size {
		return nil, 0, object.TypeErrorf("%s.__setstate__ argument should be %d-tuple, got %s", self.TypeName(), size, state.TypeName())
	}
	if position, err = t.ToInt(tuple.Items[size-2]); err != nil {
		return nil, 0, err
	}
	if position < 0 {
		return nil, 0, object.ValueErrorf("position value cannot be negative")
	}
	if saved, ok := object.As[*object.Dict](tuple.Items[size-1]); ok && object.DictOf(self) != nil {
		err = object.DictOf(self).Merge(t, saved)
	}
	return tuple.Items, position, err
}
