package regex

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const firstSurrogate, lastSurrogate = 0xD800, 0xDFFF

// decode is utf8.DecodeRuneInString at an offset, for text that may hold surrogates.
func decode(s string, i int) (r rune, size int) {
	lead := rune(s[i])
	switch rest := len(s) - i; {
	case lead >= 0xF0 && rest >= 4:
		return lead&0x07<<18 | rune(s[i+1]&0x3F)<<12 | rune(s[i+2]&0x3F)<<6 | rune(s[i+3]&0x3F), 4
	case lead >= 0xE0 && rest >= 3:
		return lead&0x0F<<12 | rune(s[i+1]&0x3F)<<6 | rune(s[i+2]&0x3F), 3
	case lead >= 0xC0 && rest >= 2:
		return lead&0x1F<<6 | rune(s[i+1]&0x3F), 2
	}
	return lead, 1
}

// previous returns the offset of the character that ends at i, which is above zero.
func previous(s string, i int) int {
	for i--; i > 0 && !utf8.RuneStart(s[i]); i-- {
	}
	return i
}

// appendChar appends a character to raw bytes or to UTF-8.
func appendChar(text []byte, r rune, bytes bool) []byte {
	switch {
	case bytes:
		return append(text, byte(r))
	case firstSurrogate <= r && r <= lastSurrogate:
		return append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(text, r)
}

func encode(chars []rune) string {
	text := make([]byte, 0, len(chars))
	for _, r := range chars {
		text = appendChar(text, r, false)
	}
	return string(text)
}

// quote returns Python's repr of a name, or its ascii.
func quote(name string, asciiOnly bool) string {
	mark := '\''
	if strings.Contains(name, "'") && !strings.Contains(name, `"`) {
		mark = '"'
	}
	out := []byte{byte(mark)}
	for i := 0; i < len(name); {
		r, size := decode(name, i)
		i += size
		switch short := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case short >= 0:
			out = append(out, '\\', "tnr"[short])
		case unicode.IsPrint(r) && (r < utf8.RuneSelf || !asciiOnly):
			out = utf8.AppendRune(out, r)
		case r <= 0xFF:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(mark)))
}

func isDigit(r rune) bool       { return '0' <= r && r <= '9' }
func isOctal(r rune) bool       { return '0' <= r && r <= '7' }
func isHex(r rune) bool         { return isDigit(r) || 'a' <= r|0x20 && r|0x20 <= 'f' }
func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isDigit(r) })
}

func isIdentifier(name string) bool {
	for i, r := range name {
		starts := r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		if !starts && (i == 0 || !unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)) {
			return false
		}
	}
	return name != ""
}
