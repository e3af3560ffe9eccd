package object

import (
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Builder assembles a str or bytes under the budget. A failure is kept until
// the end, so writes need no checks; a loop that only writes must still tick.
// It lives no longer than the native call that made it.
type Builder struct {
	t   *Thread
	buf []byte
	err error
	// reserved is the size of buf's array, where the budget has been told of it.
	reserved int
}

// spareSize is the size of the buffer that a session's builders hand on to each other.
const spareSize = 1024

// NewBuilder returns an empty builder.
func (t *Thread) NewBuilder() Builder {
	buf := t.spare[0]
	t.spare[0], t.spare[1] = t.spare[1], nil
	return Builder{t: t, buf: buf}
}

// Grow makes room for n more bytes, and reports whether the budget allows them.
func (b *Builder) Grow(n int) bool { return uint(n) <= uint(cap(b.buf)-len(b.buf)) || b.grow(n) }

func (b *Builder) grow(n int) bool {
	if b.err != nil {
		return false
	}
	size := -1
	if n >= 0 {
		size = max(len(b.buf)+n, cap(b.buf)+cap(b.buf)/2, min(4*cap(b.buf), 32*spareSize), spareSize)
	}
	// A reservation cannot be given back before its scope ends, so only the increase is added.
	if size < 0 {
		b.err = b.t.Charge(size)
	} else if b.err = b.t.Reserve(size - b.reserved); b.err == nil {
		b.err = b.t.Tick()
	}
	if b.err != nil {
		return false
	}
	b.reserved = size
	b.buf = append(make([]byte, 0, size), b.buf...)
	return true
}

// WriteString appends text.
func (b *Builder) WriteString(s string) {
	if b.Grow(len(s)) {
		b.buf = b.buf[:len(AppendShort(b.buf, s))] // only the length is written, which needs no barrier
	}
}

// AppendShort is append where there is room. It is quicker for one byte or none, as separators are.
func AppendShort(buf []byte, s string) []byte {
	n := len(buf)
	buf = buf[:n+len(s)]
	if len(s) > 1 {
		copy(buf[n:], s)
	} else if len(s) == 1 {
		buf[n] = s[0]
	}
	return buf
}

// WriteBytes appends bytes.
func (b *Builder) WriteBytes(p []byte) {
	if b.Grow(len(p)) {
		b.buf = append(b.buf, p...)
	}
}

// Byte appends one byte.
func (b *Builder) Byte(c byte) {
	if len(b.buf) < cap(b.buf) || b.grow(1) {
		b.buf = append(b.buf, c)
	}
}

// Rune appends a code point, which may be a surrogate.
func (b *Builder) Rune(r rune) {
	if b.Grow(utf8.UTFMax) {
		b.buf = AppendRune(b.buf, r)
	}
}

// Int appends a number in decimal.
func (b *Builder) Int(n int64) {
	if b.Grow(20) {
		b.buf = b.buf[:len(AppendInt(b.buf, n))]
	}
}

// Repeat appends s count times; a count below one appends nothing.
func (b *Builder) Repeat(s string, count int) {
	if count <= 0 || s == "" || !b.Grow(budget.Product(count, len(s))) {
		return
	}
	start := len(b.buf)
	b.buf = b.buf[:start+count*len(s)]
	for done := start + copy(b.buf[start:], s); done < len(b.buf); {
		done += copy(b.buf[done:], b.buf[start:done])
	}
}

// Repr appends repr(v).
func (b *Builder) Repr(v Value) {
	switch {
	case b.err != nil:
	case v.IsSmallInt():
		b.Int(v.SmallInt())
	default:
		s, err := b.t.Repr(v)
		if b.err = err; err == nil {
			b.WriteString(s.s)
		}
	}
}

// Arguments appends the reprs of a call's arguments, with separator before the first. keywords may be nil.
func (b *Builder) Arguments(separator string, args []Value, keywords *Dict) {
	for _, arg := range args {
		b.WriteString(separator)
		b.Repr(arg)
		separator = ", "
	}
	b.t.Owe(len(args))
	if keywords == nil {
		return
	}
	for key, value := range keywords.All() {
		name, err := b.t.Str(key)
		if b.Fail(err); b.err != nil {
			return
		}
		b.WriteString(separator + name.s + "=")
		b.Repr(value)
		separator = ", "
	}
}

// Fail records an error, unless there is one already.
func (b *Builder) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Err returns the first failure.
func (b *Builder) Err() error { return b.err }

// Len returns the number of bytes written.
func (b *Builder) Len() int { return len(b.buf) }

// Reserved returns how much of the budget the builder holds.
func (b *Builder) Reserved() int { return b.reserved }

// Peek returns what has been written, valid until the next write.
func (b *Builder) Peek() []byte { return b.buf }

// Truncate keeps the first n bytes.
func (b *Builder) Truncate(n int) { b.buf = b.buf[:n] }

// Text finishes the builder and returns what it holds.
func (b *Builder) Text() (text string, err error) {
	if b.err == nil && len(b.buf) > spareSize {
		b.err = b.t.Charge(len(b.buf))
	}
	if b.err == nil {
		text = string(b.buf)
	}
	b.release()
	return text, b.err
}

func (b *Builder) release() {
	if b.buf != nil && cap(b.buf) <= 8*spareSize {
		b.t.spare[0], b.t.spare[1] = b.buf[:0], b.t.spare[0]
	}
	b.buf = nil
}

// Str finishes the builder and returns a str.
func (b *Builder) Str() (Value, error) {
	if b.err == nil && len(b.buf) <= spareSize {
		s := b.t.StrOfBytes(b.buf)
		b.release()
		return Ref(s), nil
	}
	text, err := b.Text()
	if err != nil {
		return Value{}, err
	}
	return b.t.NewStr(text), nil
}

// Bytes finishes the builder and returns a bytes.
func (b *Builder) Bytes() (Value, error) {
	text, err := b.Text()
	if err != nil {
		return Value{}, err
	}
	return b.t.NewBytes(text), nil
}
