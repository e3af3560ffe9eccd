package codec

import (
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

func encodeEscapes(e *encoding) {
	for e.more() {
		r, size := object.DecodeRune(e.in[e.at:])
		if e.at += size; r >= ' ' && r < 0x7F && r != '\\' {
			e.out.Byte(byte(r))
		} else {
			e.out.ShortEscape(r)
		}
	}
}

func encodeRawEscapes(e *encoding) {
	for e.more() {
		r, size := object.DecodeRune(e.in[e.at:])
		if e.at += size; r <= 0xFF {
			e.out.Byte(byte(r))
		} else {
			e.out.Escape(r)
		}
	}
}

// literal passes on one byte as the code point of the same number.
func (d *decoding) literal() {
	d.out.Rune(rune(d.in[d.at]))
	d.at++
}

func decodeRawEscapes(d *decoding) {
	for d.more() {
		switch rest := d.in[d.at:]; {
		case rest == `\` && !d.final:
			return
		case rest[0] != '\\' || len(rest) == 1:
			d.literal()
		case rest[1] != 'u' && rest[1] != 'U':
			d.literal()
			d.literal()
		case !d.hexEscape(`\Uxxxxxxxx out of range`):
			return
		}
	}
}

func decodeEscapes(d *decoding) {
	for d.more() {
		if d.in[d.at] != '\\' {
			d.literal()
		} else if !d.escape() {
			return
		}
	}
}

// escape decodes what a backslash starts. Like the functions it calls, it reports false to wait for more input.
func (d *decoding) escape() bool {
	rest := d.in[d.at:]
	if len(rest) == 1 {
		return d.rejectTail(`\ at end of string`)
	}
	switch c := rest[1]; {
	case c == 'x' || c == 'u' || c == 'U':
		return d.hexEscape("illegal Unicode character")
	case c == 'N':
		return d.namedEscape()
	case c-'0' < 8:
		var r rune
		size := 1
		for ; size < min(4, len(rest)) && rest[size]-'0' < 8; size++ {
			r = r<<3 | rune(rest[size]-'0')
		}
		d.out.Rune(r)
		d.at += size
	case c == '\n':
		d.at += 2
	default:
		if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
			d.out.Byte("\\'\"\a\b\f\n\r\t\v"[i])
			d.at += 2
		} else {
			d.literal()
		}
	}
	return true
}

// HexDigit returns the value of a hexadecimal digit, or -1.
func HexDigit(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int((c|0x20)-'a') + 10
	}
	return -1
}

func (d *decoding) hexEscape(tooLarge string) bool {
	rest := d.in[d.at:]
	pattern := [...]string{`\xXX`, `\uXXXX`, `\UXXXXXXXX`}[strings.IndexByte("xuU", rest[1])]
	var code uint32
	for i := 2; i < len(pattern); i++ {
		if i == len(rest) {
			return d.rejectTail("truncated " + pattern + " escape")
		}
		digit := HexDigit(rest[i])
		if digit < 0 {
			d.reject(i, "truncated "+pattern+" escape")
			return true
		}
		code = code<<4 | uint32(digit)
	}
	if code > utf8.MaxRune {
		d.reject(len(pattern), tooLarge)
	} else {
		d.out.Rune(rune(code))
		d.at += len(pattern)
	}
	return true
}

func (d *decoding) namedEscape() bool {
	const malformed = `malformed \N character escape`
	rest := d.in[d.at:]
	if len(rest) > 2 && rest[2] != '{' {
		d.reject(2, malformed)
		return true
	}
	end := strings.IndexByte(rest, '}')
	if end < 0 {
		return d.rejectTail(malformed)
	}
	if end == 3 {
		d.reject(end, malformed)
	} else if r, ok := syntax.LookupRune(rest[3:end]); ok {
		d.out.Rune(r)
		d.at += end + 1
	} else {
		d.reject(end+1, "unknown Unicode character name")
	}
	return true
}
