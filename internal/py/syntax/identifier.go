package syntax

import (
	"unicode"
	"unicode/utf8"
)

// IsIdentifier reports whether s is spelled as a name, as str.isidentifier does. Keywords are.
func IsIdentifier(s string) bool { return s != "" && identifierLength(s) == len(s) }

// identifierLength returns how many bytes at the start of s form a name.
func identifierLength(s string) int {
	for i, r := range s {
		if !StartsIdentifier(r) && (i == 0 || !continuesIdentifier(r)) {
			return i
		}
	}
	return len(s)
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }
func isDigit(c byte) bool  { return c-'0' < 10 }

// isWordByte reports whether c can be part of a name; non-ASCII names are checked later.
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c >= utf8.RuneSelf }

// StartsIdentifier is Unicode's XID_Start, and the underscore.
func StartsIdentifier(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) &&
		!unicode.Is(unicode.Pattern_Syntax, r) && !normalizesToSpace(r) && !normalizesToMark(r)
}

// InIdentifier reports whether a name may have r after its first character.
func InIdentifier(r rune) bool { return StartsIdentifier(r) || continuesIdentifier(r) }

// continuesIdentifier is what XID_Continue adds to XID_Start.
func continuesIdentifier(r rune) bool {
	switch r {
	case 0x200C, 0x200D, 0x30FB, 0xFF65: // since Unicode 15.1
		return true
	}
	return unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue) || normalizesToMark(r)
}

func normalizesToMark(r rune) bool { return r == 0x0E33 || r == 0x0EB3 || r == 0xFF9E || r == 0xFF9F }

func normalizesToSpace(r rune) bool {
	return r == 0x037A || r == 0x309B || r == 0x309C || r == 0xFDFA || r == 0xFDFB ||
		0xFC5E <= r && r <= 0xFC63 || 0xFE70 <= r && r <= 0xFE7E && r%2 == 0
}
