package syntax

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescape decodes the backslash escapes in the body of a literal. On failure
// problem is the message of the SyntaxError.
func unescape(body string, flags stringFlags) (text, problem string) {
	if flags&flagRaw != 0 || strings.IndexByte(body, '\\') < 0 {
		return body, ""
	}
	isBytes := flags&flagBytes != 0
	out := make([]byte, 0, len(body))
	for i := 0; i < len(body); {
		if body[i] != '\\' || i+1 == len(body) {
			out = append(out, body[i])
			i++
			continue
		}
		r, length, reason := decodeEscape(body[i:], isBytes)
		switch {
		case reason != "" && isBytes:
			return "", fmt.Sprintf(`(value error) invalid \x escape at position %d`, i)
		case reason != "":
			return "", fmt.Sprintf("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s",
				escapedLength(body[:i]), escapedLength(body[:i+length])-1, reason)
		case r == noRune:
		case isBytes:
			out = append(out, byte(r))
		case utf16.IsSurrogate(r):
			out = append(out, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		default:
			out = utf8.AppendRune(out, r)
		}
		i += length
	}
	return string(out), ""
}

// escapedLength measures s as CPython's messages do, with each non-ASCII character as \UXXXXXXXX.
func escapedLength(s string) (n int) {
	for _, r := range s {
		if n++; r >= utf8.RuneSelf {
			n += len("UXXXXXXXX")
		}
	}
	return n
}

const noRune = -1

// decodeEscape reads the escape that s starts with. An unknown one is a plain backslash.
func decodeEscape(s string, isBytes bool) (r rune, length int, reason string) {
	c := s[1]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 2, ""
	}
	switch {
	case c == '\n':
		return noRune, 2, ""
	case digitValue(c) < 8:
		value, digits := leadingDigits(s[1:], 8, 3)
		return rune(value), 1 + digits, ""
	case c == 'x':
		return decodeHexEscape(s, 2)
	case isBytes:
	case c == 'u':
		return decodeHexEscape(s, 4)
	case c == 'U':
		return decodeHexEscape(s, 8)
	case c == 'N':
		return decodeNamedEscape(s)
	}
	return '\\', 1, ""
}

func leadingDigits(s string, base, limit int) (value int64, digits int) {
	for ; digits < min(limit, len(s)) && digitValue(s[digits]) < base; digits++ {
		value = value*int64(base) + int64(digitValue(s[digits]))
	}
	return value, digits
}

func decodeHexEscape(s string, want int) (r rune, length int, reason string) {
	value, digits := leadingDigits(s[2:], 16, want)
	switch {
	case digits < want:
		reason = "truncated " + s[:2] + strings.Repeat("X", want) + " escape"
	case value > utf8.MaxRune:
		reason = "illegal Unicode character"
	}
	return rune(value), 2 + digits, reason
}

func decodeNamedEscape(s string) (r rune, length int, reason string) {
	const opening, malformed = `\N{`, `malformed \N character escape`
	if !strings.HasPrefix(s, opening) {
		return 0, 2, malformed
	}
	name, _, closed := strings.Cut(s[len(opening):], "}")
	length = len(opening) + len(name)
	if !closed || name == "" {
		return 0, length, malformed
	}
	r, ok := LookupRune(name)
	if !ok {
		reason = "unknown Unicode character name"
	}
	return r, length + 1, reason
}
