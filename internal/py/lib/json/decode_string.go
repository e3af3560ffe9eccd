package json

import (
	"math/bits"
	"strings"
	"unicode/utf16"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// plainRun returns the offset of the first quote, backslash or control
// character from i on, or len(s). With asciiOnly, bytes from DEL up end the run too.
func plainRun(s string, i int, asciiOnly bool) int {
	var wide uint64
	if asciiOnly {
		wide = highBits
	}
	for ; i+8 <= len(s); i += 8 {
		p := s[i : i+8]
		w := uint64(p[0]) | uint64(p[1])<<8 | uint64(p[2])<<16 | uint64(p[3])<<24 |
			uint64(p[4])<<32 | uint64(p[5])<<40 | uint64(p[6])<<48 | uint64(p[7])<<56
		// Subtracting sets the high bit of the first byte that is below the operand.
		below := ((w ^ lowBits*'"') - lowBits) | ((w ^ lowBits*'\\') - lowBits) | (w - lowBits*' ')
		if found := below&^w&highBits | (w|(w+lowBits))&wide; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for ; i < len(s); i++ {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || asciiOnly && c > '~' {
			break
		}
	}
	return i
}

// key decodes a property name, as the same str each time that it recurs.
func (d *decoder) key() (object.Value, error) {
	if d.pos >= len(d.src) || d.src[d.pos] != '"' {
		return d.fail("Expecting property name enclosed in double quotes", d.pos)
	}
	start := d.pos + 1
	end := plainRun(d.src, start, false)
	if end == len(d.src) || d.src[end] != '"' || end-start > maxCachedKey {
		return d.text()
	}
	d.pos = end + 1
	return object.Ref(d.records.key(d.t, d.src[start:end])), nil
}

// text decodes the string whose opening quote is at the position.
func (d *decoder) text() (object.Value, error) {
	d.pos++
	return d.textBody(d.pos - 1)
}

func (d *decoder) textBody(quote int) (object.Value, error) {
	start := d.pos
	end := plainRun(d.src, start, false)
	if end < len(d.src) && d.src[end] == '"' {
		d.pos = end + 1
		return d.t.Substring(d.doc, start, end), nil
	}
	defer d.t.CloseScope(d.t.OpenScope())
	b := d.t.NewBuilder()
	for {
		b.WriteString(d.src[d.pos:end])
		d.pos = end
		switch {
		case end == len(d.src) || d.src[end:] == `\`:
			return d.fail("Unterminated string starting at", quote)
		case d.src[end] == '"':
			d.pos++
			return b.Str()
		case d.src[end] == '\\':
			r, err := d.escape()
			if err != nil {
				return object.Value{}, err
			}
			b.Rune(r)
		case d.allowControl:
			b.Byte(d.src[end])
			d.pos++
		default:
			return d.fail("Invalid control character at", end)
		}
		if err := d.t.Tick(); err != nil {
			return object.Value{}, err
		}
		end = plainRun(d.src, d.pos, false)
	}
}

// The one-letter escapes, and what they stand for.
const (
	escapeLetters = `"\nrtbf/`
	escapedChars  = "\"\\\n\r\t\b\f/"
)

func (d *decoder) escape() (r rune, err error) {
	start := d.pos
	if i := strings.IndexByte(escapeLetters, d.src[start+1]); i >= 0 {
		d.pos += 2
		return rune(escapedChars[i]), nil
	}
	if d.src[start+1] != 'u' {
		_, err = d.fail(`Invalid \escape`, start)
		return 0, err
	}
	if r = codeUnit(d.src[start:]); r < 0 {
		_, err = d.fail(`Invalid \uXXXX escape`, start+1)
		return 0, err
	}
	d.pos += len(`\uXXXX`)
	if r&^0x3FF == 0xD800 {
		if low := codeUnit(d.src[d.pos:]); low&^0x3FF == 0xDC00 {
			d.pos += len(`\uXXXX`)
			return utf16.DecodeRune(r, low), nil
		}
	}
	return r, nil
}

// codeUnit returns the value of the \uXXXX that s starts with, or -1.
func codeUnit(s string) rune {
	if len(s) < len(`\uXXXX`) || s[:2] != `\u` {
		return -1
	}
	var r rune
	for i := 2; i < 6; i++ {
		switch c := s[i]; {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case c|0x20 >= 'a' && c|0x20 <= 'f':
			r = r<<4 | rune((c|0x20)-'a'+10)
		default:
			return -1
		}
	}
	return r
}
