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
	found := knownCases.Of(r, findCases)
	if found.special != 0 {
		return r, specialCases[found.special-1].to[c]
	}
	return found.to[c], ""
}

// cases is all that has to do with the case of a character.
type cases struct {
	to [Fold + 1]rune
	// special is a position in specialCases, from 1, or 0.
	special             uint16
	lower, upper, cased bool
}

var knownCases Table[cases]

func findCases(r rune) cases {
	found := cases{
		to:    [...]rune{Upper: unicode.ToUpper(r), Lower: unicode.ToLower(r), Title: unicode.ToTitle(r), Fold: unicode.ToLower(r)},
		lower: unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r),
		upper: unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r),
	}
	found.cased = found.lower || found.upper || unicode.IsTitle(r)
	if unicode.Is(unicode.Cherokee, r) {
		found.to[Fold] = found.to[Upper]
	}
	if i, ok := slices.BinarySearchFunc(specialCases[:], r, func(s specialCase, r rune) int { return cmp.Compare(s.r, r) }); ok {
		found.special = uint16(i + 1)
	}
	return found
}

// IsLower reports Unicode's Lowercase property.
func IsLower(r rune) bool { return knownCases.Of(r, findCases).lower }

// IsUpper reports Unicode's Uppercase property.
func IsUpper(r rune) bool { return knownCases.Of(r, findCases).upper }

// IsCased reports whether a character is in lower, upper or title case.
func IsCased(r rune) bool { return knownCases.Of(r, findCases).cased }

// IsCaseIgnorable reports whether a character is skipped in deciding if a sigma ends a word.
func IsCaseIgnorable(r rune) bool {
	switch r {
	case '\'', '.', ':', 0xB7, 0x387, 0x55F, 0x5F4, 0x2018, 0x2019, 0x2024, 0x2027, 0xFE13, 0xFE52, 0xFE55, 0xFF07, 0xFF0E, 0xFF1A:
		return true
	}
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk)
}
