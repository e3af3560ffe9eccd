package urllib

import (
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

var (
	utf8Name    = object.Ref(object.StaticStr("utf-8"))
	strictName  = object.Ref(object.StaticStr("strict"))
	replaceName = object.Ref(object.StaticStr("replace"))
)

// asciiSet has a bit for each ASCII character.
type asciiSet [2]uint64

func (s *asciiSet) add(characters string) {
	for i := range len(characters) {
		if c := characters[i]; c < utf8.RuneSelf {
			s[c>>6] |= 1 << (c & 63)
		}
	}
}

func (s *asciiSet) has(c byte) bool { return c < utf8.RuneSelf && s[c>>6]>>(c&63)&1 != 0 }

var unreserved = func() (s asciiSet) {
	s.add("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-~")
	return s
}()

// coding is how text and bytes are converted. Each of the two may be None.
type coding struct {
	encoding, errors value
	// plus says that a space is written as +, as in a form.
	plus bool
}

func orDefault(v, fallback value) value {
	if v.IsNone() {
		return fallback
	}
	return v
}

// isUTF8 reports whether well-formed text and its bytes are the same, so that no codec need be called.
func (c coding) isUTF8() bool {
	name, ok := orDefault(c.encoding, utf8Name).Object().(*object.Str)
	return ok && (name.String() == "utf-8" || name.String() == "utf8") && (c.errors.IsNone() || c.errors.Type() == object.StrType)
}

// quoter writes %XX for each byte that is not safe.
type quoter struct {
	coding
	safe asciiSet
}

func newQuoter(t *thread, safe value, c coding) (q quoter, err error) {
	if !safe.IsInstance(object.StrType) && !object.IsBytesLike(safe) {
		numbers, err := t.ToTuple(safe)
		if err == nil {
			safe, err = t.Call(object.Ref(object.BytesType), object.Ref(numbers))
		}
		if err != nil {
			return q, err
		}
	}
	_, characters, err := contentOf(t, safe)
	q = quoter{c, unreserved}
	q.safe.add(characters)
	return q, err
}

func (q *quoter) bytesOf(t *thread, v value) (_ string, err error) {
	s, isStr := object.As[*object.Str](v)
	switch {
	case isStr && (s.String() == "" || v.Type() == object.StrType && q.isUTF8() && (s.IsASCII() || utf8.ValidString(s.String()))):
		return s.String(), nil
	case isStr:
		if v, err = t.CallMethod(v, nameEncode, orDefault(q.encoding, utf8Name), orDefault(q.errors, strictName)); err != nil {
			return "", err
		}
		t.Keep(v)
	case !q.encoding.IsNone():
		return "", object.TypeErrorf("quote() doesn't support 'encoding' for bytes")
	case !q.errors.IsNone():
		return "", object.TypeErrorf("quote() doesn't support 'errors' for bytes")
	}
	if !v.IsInstance(object.BytesType) && !v.IsInstance(object.ByteArrayType) {
		return "", object.TypeErrorf("quote_from_bytes() expected bytes")
	}
	return t.BytesOf(v)
}

func (q *quoter) write(t *thread, out *object.Builder, v value) error {
	const digits = "0123456789ABCDEF"
	data, err := q.bytesOf(t, v)
	if err == nil {
		err = t.Spend(1 + len(data)/4)
	}
	if err != nil {
		return err
	}
	// An encoding can make a space of another character. That is escaped, unless the text has a real space too.
	plus := q.plus
	if s, ok := object.As[*object.Str](v); ok && plus {
		plus = strings.Contains(s.String(), " ")
	}
	for i := range len(data) {
		switch c := data[i]; {
		case c == ' ' && plus:
			out.Byte('+')
		case q.safe.has(c):
			out.Byte(c)
		default:
			out.Byte('%')
			out.Byte(digits[c>>4])
			out.Byte(digits[c&15])
		}
	}
	return out.Err()
}

func quote(t *thread, a []value) (value, error) {
	q, err := newQuoter(t, a[1], coding{encoding: a[2], errors: a[3], plus: a[4].Is(object.True)})
	if err != nil {
		return value{}, err
	}
	out := t.NewBuilder()
	out.Fail(q.write(t, &out, a[0]))
	return out.Str()
}

// writeUnescaped replaces each %XX by its byte, and leaves any other % as it is.
func writeUnescaped(out *object.Builder, data string, plus bool) {
	if !out.Grow(len(data)) {
		return
	}
	for i := 0; i < len(data); i++ {
		c := data[i]
		if c == '+' && plus {
			c = ' '
		} else if c == '%' && i+2 < len(data) {
			if high, low := codec.HexDigit(data[i+1]), codec.HexDigit(data[i+2]); high >= 0 && low >= 0 {
				c, i = byte(high<<4|low), i+2
			}
		}
		out.Byte(c)
	}
}

func unescape(t *thread, a []value) (value, error) {
	_, data, err := contentOf(t, a[0])
	if err != nil {
		return value{}, err
	}
	return coding{}.unquote(t, asBytes, data)
}

func unquote(t *thread, a []value) (value, error) {
	text, err := object.StrArgument("unquote() argument", a[0], "")
	if err == nil {
		err = t.Spend(len(text) / 8)
	}
	if err != nil {
		return value{}, err
	}
	return coding{encoding: a[1], errors: a[2], plus: a[3].Is(object.True)}.unquote(t, asStr, text)
}

func (c coding) unquote(t *thread, f form, text string) (value, error) {
	hasEscapes := strings.Contains(text, "%")
	if !hasEscapes && !(c.plus && strings.Contains(text, "+")) {
		return f.of(t, text), nil
	}
	out := t.NewBuilder()
	writeUnescaped(&out, text, c.plus)
	if f == asBytes || !hasEscapes || c.isUTF8() && utf8.Valid(out.Peek()) {
		return f.finish(&out)
	}
	// Only the runs of ASCII are decoded, each by itself.
	out.Truncate(0)
	for text != "" && out.Err() == nil {
		isASCII, end := text[0] < utf8.RuneSelf, 1
		for end < len(text) && (text[end] < utf8.RuneSelf) == isASCII {
			end++
		}
		run := text[:end]
		if isASCII {
			var err error
			run, err = c.decodeRun(t, run)
			out.Fail(err)
		}
		out.WriteString(run)
		text = text[end:]
	}
	return out.Str()
}

func (c coding) decodeRun(t *thread, run string) (string, error) {
	defer t.CloseScope(t.OpenScope())
	data, err := c.unquote(t, asBytes, run)
	if err != nil {
		return "", err
	}
	text, err := t.CallMethod(data, nameDecode, orDefault(c.encoding, utf8Name), orDefault(c.errors, replaceName))
	if err != nil {
		return "", err
	}
	return object.StrArgument("decoded text", text, "")
}
