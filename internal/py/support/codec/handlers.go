package codec

import (
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// runEnd returns the offset of the next character that can be encoded.
func (e *encoding) runEnd(encodable func(rune) bool) int {
	for i, r := range object.Runes(e.in[e.at:]) {
		if e.t.Owe(1); encodable(r) {
			return e.at + i
		}
	}
	return len(e.in)
}

// reject deals with the characters up to offset end, which the codec cannot encode.
func (e *encoding) reject(end int, reason string) {
	if e.replacing {
		e.refused, e.at = true, len(e.in)
		return
	}
	switch e.errors {
	case "strict":
	case "ignore", "replace", "backslashreplace", "xmlcharrefreplace", "namereplace", "surrogateescape", "surrogatepass":
		for start := e.at; e.at < end && e.more(); {
			r, size := object.DecodeRune(e.in[e.at:])
			if !e.substitute(r) {
				if e.label == "charmap" {
					e.at = start
				}
				e.out.Fail(e.exception(end, reason))
			}
			e.at += size
		}
		return
	default:
		e.callHandler(end, reason)
		return
	}
	e.out.Fail(e.exception(end, reason))
}

// substitute applies a built-in handler to one character, and reports whether it could.
func (e *encoding) substitute(r rune) bool {
	switch e.errors {
	case "ignore":
		return true
	case "replace":
		return e.encodeInstead("?")
	case "surrogateescape":
		e.out.Byte(byte(r))
		return 0xDC80 <= r && r <= 0xDCFF && e.codec.unit <= 1
	case "surrogatepass":
		e.writeUnicode(r)
		return e.codec.unit > 0
	}
	scope := e.t.OpenScope()
	b := e.t.NewBuilder()
	if e.errors == "xmlcharrefreplace" {
		b.WriteString("&#")
		b.Int(int64(r))
		b.Byte(';')
	} else if e.errors == "namereplace" && syntax.RuneName(r) != "" {
		b.WriteString(`\N{` + syntax.RuneName(r) + "}")
	} else {
		b.Escape(r)
	}
	text, err := b.Text()
	e.t.CloseScope(scope)
	e.out.Fail(err)
	return e.encodeInstead(text)
}

func (e *encoding) encodeInstead(replacement string) bool {
	in, at := e.in, e.at
	e.in, e.at, e.replacing = replacement, 0, true
	e.codec.encode(e)
	e.in, e.at, e.replacing = in, at, false
	return !e.refused
}

func (e *encoding) exception(end int, reason string) error {
	return e.t.Raise(object.Ref(object.UnicodeEncodeError), e.t.NewStr(e.label), object.Ref(e.source),
		object.Int(e.source.IndexAt(e.at)), object.Int(e.source.IndexAt(end)), e.t.NewStr(reason))
}

func (e *encoding) callHandler(end int, reason string) {
	const shape = "encoding error handler must return (str/bytes, int) tuple"
	problem := e.exception(end, reason)
	replacement, position, err := e.ask(problem, e.source.Len(), shape)
	if err != nil {
		e.out.Fail(err)
		return
	}
	switch r := replacement.Base().Object().(type) {
	case *object.Str:
		if e.codec.unit > 0 && !r.IsASCII() || !e.encodeInstead(r.String()) {
			e.out.Fail(problem)
		}
	case *object.Bytes:
		if e.out.WriteString(r.String()); len(r.String())%max(e.codec.unit, 1) != 0 {
			e.out.Fail(problem)
		}
	default:
		e.out.Fail(object.TypeErrorf(shape))
	}
	e.at = e.source.Offset(position)
}

// ask calls a handler that the script has registered, for a replacement and the place to go on from.
func (c *conversion) ask(problem error, length int, shape string) (replacement object.Value, position int, err error) {
	if !object.Matches(problem, object.UnicodeError) {
		return replacement, 0, problem
	}
	lookup, err := c.t.ImportFrom("codecs", "lookup_error")
	if err != nil {
		return replacement, 0, err
	}
	handler, err := c.t.Call(lookup, c.t.NewStr(c.errors))
	if err != nil {
		return replacement, 0, err
	}
	result, err := c.t.Call(handler, object.Ref(object.Catch(problem)))
	if err != nil {
		return replacement, 0, err
	}
	pair, ok := object.As[*object.Tuple](result)
	if !ok || len(pair.Items) != 2 {
		return replacement, 0, object.TypeErrorf("%s", shape)
	}
	if position, err = c.t.ToInt(pair.Items[1]); position < 0 {
		position += length
	}
	if err == nil && (position < 0 || position > length) {
		err = object.IndexErrorf("position %d from error handler out of bounds", position)
	}
	return pair.Items[0], position, err
}

// rejectTail rejects the rest of the input, or reports false if more of it may still come.
func (d *decoding) rejectTail(reason string) bool {
	if d.final {
		d.reject(len(d.in)-d.at, reason)
	}
	return d.final
}

// reject deals with the next size bytes, which the codec cannot decode.
func (d *decoding) reject(size int, reason string) {
	bad := d.in[d.at : d.at+size]
	handled := size
	switch d.errors {
	case "strict":
		handled = 0
	case "ignore":
	case "replace":
		d.out.Rune(utf8.RuneError)
	case "backslashreplace":
		for i := range len(bad) {
			d.out.Escape(rune(bad[i]))
		}
	case "surrogateescape":
		for handled = 0; handled < min(size, 4) && bad[handled] >= 0x80; handled++ {
			d.out.Rune(0xDC00 + rune(bad[handled]))
		}
	case "surrogatepass":
		handled = d.passSurrogate()
	default:
		d.callHandler(size, reason)
		return
	}
	if handled == 0 {
		d.out.Fail(d.exception(size, reason))
	}
	d.at += handled
}

// passSurrogate decodes a lone surrogate, and returns its size, or 0 if there is none.
func (d *decoding) passSurrogate() int {
	var r rune
	size := d.codec.unit
	if size == 1 {
		r, size = object.DecodeRune(d.in[d.at:])
	} else if d.at+size <= len(d.in) {
		r = d.unitAt(d.at)
	}
	if !object.IsSurrogate(r) {
		return 0
	}
	d.out.Rune(r)
	return size
}

func (d *decoding) exception(size int, reason string) error {
	return d.t.Raise(object.Ref(object.UnicodeDecodeError), d.t.NewStr(d.label), d.t.NewBytes(d.in),
		object.Int(d.at), object.Int(d.at+size), d.t.NewStr(reason))
}

func (d *decoding) callHandler(size int, reason string) {
	const shape = "decoding error handler must return (str, int) tuple"
	replacement, position, err := d.ask(d.exception(size, reason), len(d.in), shape)
	if err != nil {
		d.out.Fail(err)
	} else if s, ok := object.As[*object.Str](replacement); ok {
		d.out.WriteString(s.String())
		d.at = position
	} else {
		d.out.Fail(object.TypeErrorf(shape))
	}
}
