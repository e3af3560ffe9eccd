// Package ucd answers Python's questions about Unicode characters. It adds to
// Go's tables the full case mappings and numeric values that they lack.
package ucd

//go:generate sh -c "python3.14 generate.py > tables.go"

import (
	"slices"
	"unicode"
)

// span is an inclusive range of code points.
type span struct{ first, last rune }

func (s span) compare(r rune) int {
	switch {
	case s.last < r:
		return -1
	case s.first > r:
		return 1
	}
	return 0
}

// numberRun is a span whose values count up from value.
type numberRun struct {
	span
	value float64
}

func within(spans []span, r rune) bool {
	_, found := slices.BinarySearchFunc(spans, r, span.compare)
	return found
}

// Numeric returns the number that a character stands for, such as 0.5 for ½.
func Numeric(r rune) (float64, bool) {
	i, found := slices.BinarySearchFunc(numbers[:], r, numberRun.compare)
	if !found {
		return 0, false
	}
	return numbers[i].value + float64(r-numbers[i].first), true
}

// IsNumeric is str.isnumeric.
func IsNumeric(r rune) bool {
	_, ok := Numeric(r)
	return ok
}

// IsDigit is str.isdigit: decimals, and the likes of superscripts.
func IsDigit(r rune) bool { return within(digits[:], r) }

// IsDecimal is str.isdecimal.
func IsDecimal(r rune) bool { return unicode.IsDigit(r) }

// IsAlnum is str.isalnum.
func IsAlnum(r rune) bool {
	return *knownAlnums.Of(r, func(r rune) bool { return unicode.IsLetter(r) || IsNumeric(r) })
}

var knownAlnums Table[bool]

// IsSpace is str.isspace.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

// IsMirrored reports whether a character is drawn mirrored in right-to-left text.
func IsMirrored(r rune) bool { return within(mirrored[:], r) }

type decomposition struct {
	r    rune
	into string
}

// Decomposition returns one step of a character's decomposition, as Unicode's database writes it, or "".
func Decomposition(r rune) string {
	i, found := slices.BinarySearchFunc(decompositions[:], r, func(d decomposition, r rune) int { return int(d.r - r) })
	if !found {
		return ""
	}
	return decompositions[i].into
}
