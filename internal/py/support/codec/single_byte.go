package codec

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/sandboa/sandboa/internal/py/object"
)

// rangeCodec makes a codec whose bytes are the code points below limit.
func rangeCodec(name, label string, limit rune) *Codec {
	return singleByteCodec(name, label, "ordinal not in range("+strconv.Itoa(int(limit))+")",
		func(c byte) (rune, bool) { return rune(c), rune(c) < limit },
		func(r rune) (byte, bool) { return byte(r), r < limit })
}

type codePage struct {
	runes [256]rune
	bytes map[rune]byte
}

// pageCodec makes a codec from a table of x/text, corrected where Python's differs.
func pageCodec(name string, table interface{ DecodeByte(byte) rune }) *Codec {
	page := sync.OnceValue(func() *codePage {
		p := &codePage{bytes: map[rune]byte{}}
		for c := range p.runes {
			r := table.DecodeByte(byte(c))
			switch {
			case strings.HasPrefix(name, "iso") && c < 0xA0:
				r = rune(c)
			case name == "cp1255" && c == 0xCA:
				r = utf8.RuneError
			case name == "koi8-u" && (c == 0xAE || c == 0xBE):
				r = charmap.KOI8R.DecodeByte(byte(c))
			}
			if p.runes[c] = r; r != utf8.RuneError {
				p.bytes[r] = byte(c)
			}
		}
		return p
	})
	c := singleByteCodec(name, "charmap", "character maps to <undefined>",
		func(c byte) (rune, bool) { r := page().runes[c]; return r, r != utf8.RuneError },
		func(r rune) (byte, bool) { c, ok := page().bytes[r]; return c, ok })
	c.asciiCompatible = table.DecodeByte('A') == 'A'
	return c
}

func singleByteCodec(name, label, reason string, toRune func(byte) (rune, bool), toByte func(rune) (byte, bool)) *Codec {
	encodable := func(r rune) bool { _, ok := toByte(r); return ok }
	return &Codec{
		Name: name, label: label, asciiCompatible: true,
		encode: func(e *encoding) {
			for e.more() {
				r, size := object.DecodeRune(e.in[e.at:])
				if c, ok := toByte(r); ok {
					e.out.Byte(c)
					e.at += size
				} else {
					e.reject(e.runEnd(encodable), reason)
				}
			}
		},
		decode: func(d *decoding) {
			for d.more() {
				if r, ok := toRune(d.in[d.at]); ok {
					d.out.Rune(r)
					d.at++
				} else {
					d.reject(1, reason)
				}
			}
		},
	}
}
