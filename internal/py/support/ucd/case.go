package ucd

import (
	"cmp"
	"slices"
	"unicode"
)

// Case names a case mapping.
type Case uint8

// The case mappings.
const (
	Upper Case = iota
	Lower
	Title
	Fold
)

type specialCase struct {
	r  rune
	to [Fold + 1]string
}

// ToCase maps a character. The result is several, unless that is empty; then it is one.
func ToCase(c Case, r rune) (one rune, several string) {
	if mayBeSpecial := r == 'µ' || r == 'ß' || 0x130 <= r && r < 0x400 || 0x587 <= r && r <= 0x1FFF || 0xFB00 <= r && r <= 0xFB17; mayBeSpecial {
		i, found := slices.BinarySearchFunc(specialCases[:], r, func(s specialCase, r rune) int { return cmp.Compare(s.r, r) })
		if found {
			return r, specialCases[i].to[c]
		}
	}
	switch {
	case c == Title:
		return unicode.ToTitle(r), ""
	case c == Upper, c == Fold && r >= 0x13A0 && unicode.Is(unicode.Cherokee, r):
		return unicode.ToUpper(r), ""
	}
	return unicode.ToLower(r), ""
}

// IsLower reports Unicode's Lowercase property.
func IsLower(r rune) bool {
	return unicode.IsLower(r) || r >= 0xAA && unicode.Is(unicode.Other_Lowercase, r)
}

// IsUpper reports Unicode's Uppercase property.
func IsUpper(r rune) bool {
	return unicode.IsUpper(r) || r >= 0x2160 && unicode.Is(unicode.Other_Uppercase, r)
}

// IsCased reports whether a character is in lower, upper or title case.
func IsCased(r rune) bool { return IsLower(r) || IsUpper(r) || unicode.IsTitle(r) }

// IsCaseIgnorable reports whether a character is skipped in deciding if a sigma ends a word.
func IsCaseIgnorable(r rune) bool {
	switch r {
	case '\'', '.', ':', 0xB7, 0x387, 0x55F, 0x5F4, 0x2018, 0x2019, 0x2024, 0x2027, 0xFE13, 0xFE52, 0xFE55, 0xFF07, 0xFF0E, 0xFF1A:
		return true
	}
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk)
}
