package tomllib

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

func (r *reader) value() (value, error) {
	if err := r.t.Enter(); err != nil {
		return value{}, err
	}
	defer r.t.Leave()
	switch rest := r.rest(); {
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
		return r.quoted(rest[:3])
	case isQuote(r.peek()):
		return r.quoted(rest[:1])
	case r.take("["):
		return r.array()
	case r.take("{"):
		return r.inlineTable()
	case r.take("true"):
		return object.True, nil
	case r.take("false"):
		return object.False, nil
	case len(rest) > 4 && isDigit(rest[1]) && (rest[2] == ':' || rest[4] == '-'):
		if v, err := r.moment(); err != nil || v.Present() {
			return v, err
		}
	}
	return r.number()
}

// moment returns a date, a time or both, or absent if none starts here.
func (r *reader) moment() (value, error) {
	read, err := r.t.ImportFrom("tomllib", "_read_moment")
	if err != nil {
		return value{}, err
	}
	found, err := r.t.Call(read, object.Ref(r.source), object.Int(r.source.IndexAt(r.at)))
	if err != nil || found.IsNone() {
		return value{}, err
	}
	var pair [2]value
	if err := r.t.Unpack(found, pair[:]); err != nil {
		return value{}, err
	}
	length, err := r.t.ToInt(pair[1])
	r.at += max(min(length, len(r.rest())), 0)
	return pair[0], err
}

// digits moves over digits of a base, which single underscores may separate, and reports whether there were any.
func (r *reader) digits(base int) bool {
	isDigitAt := func(i int) bool { return i < len(r.text) && uint(codec.HexDigit(r.text[i])) < uint(base) }
	start := r.at
	for isDigitAt(r.at) || r.at > start && r.peek() == '_' && isDigitAt(r.at+1) {
		r.at++
	}
	r.t.Owe((r.at - start) / 4)
	return r.at > start
}

// digitsAfter moves over a mark, a sign if one is allowed, and digits. Without all that it stays, and reports false.
func (r *reader) digitsAfter(mark string, signed bool, base int) bool {
	start := r.at
	if !r.take(mark) {
		return false
	}
	if signed {
		r.sign()
	}
	found := r.digits(base)
	if !found {
		r.at = start
	}
	return found
}

func (r *reader) sign() {
	if c := r.peek(); c == '+' || c == '-' {
		r.at++
	}
}

func (r *reader) number() (value, error) {
	t, start, isFloat := r.t, r.at, false
	if !r.digitsAfter("0x", false, 16) && !r.digitsAfter("0o", false, 8) && !r.digitsAfter("0b", false, 2) {
		r.sign()
		switch {
		case r.take("inf"), r.take("nan"):
			isFloat = true
		case r.take("0"), r.digits(10):
			hasFraction := r.digitsAfter(".", false, 10)
			isFloat = r.digitsAfter("e", true, 10) || r.digitsAfter("E", true, 10) || hasFraction
		default:
			r.at = start
			return value{}, r.refuse("Invalid value")
		}
	}
	if isFloat {
		v, err := t.Call(r.parseFloat, t.Substring(r.source, start, r.at))
		if err == nil && isContainer(v) {
			err = object.ValueErrorf("parse_float must not return dicts or lists")
		}
		return v, err
	}
	if n, err := strconv.ParseInt(r.text[start:r.at], 0, 64); err == nil {
		return object.Int64(n), nil
	}
	return t.Call(object.Ref(object.IntType), t.Substring(r.source, start, r.at), object.Int(0))
}

// quoted reads a string that starts here, with one quotation mark or three.
func (r *reader) quoted(quote string) (value, error) {
	multiline, literal := len(quote) == 3, quote[0] == '\''
	r.at += len(quote)
	if multiline {
		r.take("\n")
	}
	defer r.t.CloseScope(r.t.OpenScope())
	out := r.t.NewBuilder()
	for ; out.Err() == nil; out.Fail(r.t.Tick()) {
		out.WriteString(r.span(func(c byte) bool { return isPrintable(c) && c != quote[0] && (literal || c != '\\') }))
		switch c := r.peek(); {
		case r.take(quote):
			for extra := 0; multiline && extra < 2 && r.take(quote[:1]); extra++ {
				out.Byte(quote[0])
			}
			return out.Str()
		case c == '\\':
			r.escape(&out, multiline)
		case c == quote[0] || c == '\n' && multiline:
			out.Byte(c)
			r.at++
		case !literal && r.atEnd():
			out.Fail(r.refuse("Unterminated string"))
		case !literal:
			out.Fail(r.refuse("Illegal character %r", r.character()))
		case strings.Contains(r.rest(), quote):
			out.Fail(r.refuse("Found invalid character %r", r.character()))
		default:
			r.at = len(r.text)
			out.Fail(r.refuse("Expected %r", object.Ref(r.t.CopyStr(quote))))
		}
	}
	return out.Str()
}

func (r *reader) escape(out *object.Builder, multiline bool) {
	r.at++
	if start := r.at; multiline {
		if r.span(isBlank); r.take("\n") {
			r.span(func(c byte) bool { return isBlank(c) || c == '\n' })
			return
		}
		r.at = start
	}
	letter, length := r.peek(), 4
	switch i := strings.IndexByte(`btnfr"\`, letter); {
	case i >= 0:
		out.Byte("\b\t\n\f\r\"\\"[i])
		r.at++
		return
	case letter == 'U':
		length = 8
	case letter != 'u':
		out.Fail(r.refuseAt(r.source.IndexAt(r.at)+1, `Unescaped '\' in a string`))
		return
	}
	r.at++
	digits := r.rest()[:min(length, len(r.rest()))]
	number, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) < length {
		out.Fail(r.refuse("Invalid hex value"))
		return
	}
	r.at += length
	if number > utf8.MaxRune || object.IsSurrogate(rune(number)) {
		out.Fail(r.refuse("Escaped character is not a Unicode scalar value"))
		return
	}
	out.Rune(rune(number))
}
