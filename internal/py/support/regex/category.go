package regex

import (
	"sync"
	"unicode"
)

// categories is a set of the escapes \d, \D, \s, \S, \w and \W.
type categories uint8

const (
	digits categories = 1 << iota
	nonDigits
	spaces
	nonSpaces
	words
	nonWords

	categoryLetters = "dDsSwW"
)

func (c categories) haveWide(r rune) bool {
	either := func(members categories, isMember bool) bool {
		return isMember && c&members != 0 || !isMember && c&(members<<1) != 0
	}
	return c&(words|nonWords) != 0 && either(words, isWideWord(r)) ||
		c&(spaces|nonSpaces) != 0 && either(spaces, unicode.IsSpace(r)) ||
		c&(digits|nonDigits) != 0 && either(digits, unicode.IsDigit(r))
}

// planeSize is the number of characters in Unicode's basic plane.
const planeSize = 1 << 16

// basicWords has a bit for each letter and number of the basic plane, which is quicker than searching Go's tables.
var basicWords = sync.OnceValue(func() *[planeSize / 64]uint64 {
	bitmap := new([planeSize / 64]uint64)
	for _, table := range [...]*unicode.RangeTable{unicode.L, unicode.N} {
		eachRange(table, func(lo, hi rune) {
			for r := lo; r <= min(hi, planeSize-1); r++ {
				bitmap[r/64] |= 1 << (r % 64)
			}
		})
	}
	return bitmap
})

func isWideWord(r rune) bool {
	if c := uint32(r); c < planeSize {
		return basicWords()[c/64]&(1<<(c%64)) != 0
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

// eachRange visits the unbroken ranges of a table.
func eachRange(table *unicode.RangeTable, visit func(lo, hi rune)) {
	strided := func(lo, hi, stride rune) {
		if stride == 1 {
			visit(lo, hi)
			return
		}
		for r := lo; r <= hi; r += stride {
			visit(r, r)
		}
	}
	for _, r := range table.R16 {
		strided(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		strided(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
}
