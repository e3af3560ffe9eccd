package object

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A str holds UTF-8 in which a surrogate is encoded like any other code point.
// Go's range loops and unicode/utf8 read those as errors; these functions do not.

// DecodeRune returns the first code point of a str's text, and its width.
func DecodeRune(s string) (rune, int) {
	r, size := utf8.DecodeRuneInString(s)
	if size == 1 && r == utf8.RuneError && startsWithSurrogate(s) {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return r, size
}

// DecodeLastRune returns the last code point of a str's text, and its width.
func DecodeLastRune(s string) (rune, int) {
	start := len(s) - 1
	for start > 0 && !utf8.RuneStart(s[start]) {
		start--
	}
	return DecodeRune(s[max(start, 0):])
}

func startsWithSurrogate(s string) bool {
	return len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80
}

// AppendRune appends a code point, which may be a surrogate.
func AppendRune(b []byte, r rune) []byte {
	if IsSurrogate(r) {
		return append(b, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// IsSurrogate reports whether r is in U+D800 to U+DFFF.
func IsSurrogate(r rune) bool { return r >= 0xD800 && r <= 0xDFFF }

// IsASCII reports whether every byte of s is below 128.
func IsASCII(s string) bool {
	const highBits = 0x8080808080808080
	switch n := len(s); {
	case n >= 8:
		for rest := s; len(rest) > 8; rest = rest[8:] {
			if load64(rest)&highBits != 0 {
				return false
			}
		}
		return load64(s[n-8:])&highBits == 0
	case n >= 4:
		return (load32(s)|load32(s[n-4:]))&highBits == 0
	case n > 0:
		return s[0]|s[n/2]|s[n-1] < utf8.RuneSelf
	}
	return true
}

// CountRunes returns the number of code points in a str's text.
func CountRunes(s string) int {
	n := 0
	for ; len(s) >= 8; s = s[8:] {
		word := load64(s)
		n += 8 - bits.OnesCount64(word&^(word<<1)&0x8080808080808080) // all but the bytes 10xxxxxx
	}
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return n
}

// Sanitize makes any Go string fit to be a str's text: malformed bytes become U+FFFD.
func Sanitize(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := DecodeRune(s)
		if r == utf8.RuneError {
			b.WriteRune(r)
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func load64[Text string | []byte](s Text) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func load32[Text string | []byte](s Text) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}
