package codec

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	byteOrderMark    = '\uFEFF'
	refusedSurrogate = "surrogates not allowed"
	endOfData        = "unexpected end of data"
)

func isUTF8(s string) bool            { return utf8.ValidString(s) }
func hasSurrogate(s *object.Str) bool { return !s.IsASCII() && !isUTF8(s.String()) }

// readMark skips a byte order mark, and reports false if it is too early to tell whether there is one.
func (d *Decoder) readMark(run *decoding) bool {
	unit := d.Codec.unit
	switch {
	case d.Started:
	case unit == 1:
		const mark = string(byteOrderMark)
		if !run.final && len(run.in) < len(mark) && strings.HasPrefix(mark, run.in) {
			return false
		}
		run.in = strings.TrimPrefix(run.in, mark)
	case len(run.in) >= unit:
		run.bigEndian = true
		if run.bigEndian = run.unitAt(0) == byteOrderMark; run.unitAt(0) == byteOrderMark {
			run.at = unit
		}
		run.lacksMark = run.at == 0 && !d.Whole
		d.BigEndian = run.bigEndian
	case !run.final:
		return false
	}
	d.Started, run.bigEndian = true, d.BigEndian
	if unit > 1 && run.bigEndian {
		run.label += "-be"
	} else if unit > 1 {
		run.label += "-le"
	}
	return true
}

func (d *decoding) unitAt(offset int) rune {
	var r rune
	for i := range d.codec.unit {
		if c := rune(d.in[offset+i]); d.bigEndian {
			r = r<<8 | c
		} else {
			r |= c << (8 * i)
		}
	}
	return r
}

// writeUnicode writes any code point, even a surrogate, in the codec's UTF.
func (e *encoding) writeUnicode(r rune) {
	unit := e.codec.unit
	switch {
	case unit == 1:
		e.out.Rune(r)
	case unit == 2 && r > 0xFFFF:
		high, low := utf16.EncodeRune(r)
		e.writeUnicode(high)
		e.writeUnicode(low)
	default:
		for i := range unit {
			if e.codec.bigEndian {
				i = unit - 1 - i
			}
			e.out.Byte(byte(r >> (8 * i)))
		}
	}
}

func encodeUTF8(e *encoding) {
	for e.copyASCII() {
		if r, size := object.DecodeRune(e.in[e.at:]); object.IsSurrogate(r) {
			e.reject(e.runEnd(func(r rune) bool { return !object.IsSurrogate(r) }), refusedSurrogate)
		} else {
			e.out.Rune(r)
			e.at += size
		}
	}
}

func encodeWide(e *encoding) {
	for e.more() {
		if r, size := object.DecodeRune(e.in[e.at:]); object.IsSurrogate(r) {
			e.reject(e.at+size, refusedSurrogate)
		} else {
			e.writeUnicode(r)
			e.at += size
		}
	}
}

func decodeUTF8(d *decoding) {
	for d.copyASCII() {
		rest := d.in[d.at:]
		r, size := utf8.DecodeRuneInString(rest)
		if size > 1 {
			d.out.Rune(r)
			d.at += size
			continue
		}
		// good counts the bytes that could still begin a character.
		good := 0
		for good < len(rest) && !utf8.FullRuneInString(rest[:good+1]) {
			good++
		}
		halfSurrogate := len(rest) == 2 && rest[0] == 0xED && rest[1]&0xE0 == 0xA0
		switch {
		case good == 0:
			d.reject(1, "invalid start byte")
		case !d.final && (good == len(rest) || halfSurrogate):
			return
		case good == len(rest):
			d.reject(good, endOfData)
		default:
			d.reject(good, "invalid continuation byte")
		}
	}
}

func decodeUTF16(d *decoding) {
	for d.more() {
		left := len(d.in) - d.at
		if left < 2 {
			if !d.rejectTail("truncated data") {
				return
			}
			continue
		}
		switch r := d.unitAt(d.at); {
		case !object.IsSurrogate(r):
			d.out.Rune(r)
			d.at += 2
		case r >= 0xDC00:
			d.reject(2, "illegal encoding")
		case left < 4:
			if !d.rejectTail(endOfData) {
				return
			}
		case d.unitAt(d.at+2)&0xFC00 != 0xDC00:
			d.reject(2, "illegal UTF-16 surrogate")
		default:
			d.out.Rune(utf16.DecodeRune(r, d.unitAt(d.at+2)))
			d.at += 4
		}
	}
}

func decodeUTF32(d *decoding) {
	for d.more() {
		if len(d.in)-d.at < 4 {
			if !d.rejectTail("truncated data") {
				return
			}
			continue
		}
		switch r := d.unitAt(d.at); {
		case uint32(r) > utf8.MaxRune:
			d.reject(4, "code point not in range(0x110000)")
		case object.IsSurrogate(r):
			d.reject(4, "code point in surrogate code point range(0xd800, 0xe000)")
		default:
			d.out.Rune(r)
			d.at += 4
		}
	}
}
