package regex

import (
	"strings"
	"unicode"
)

// folding says which characters count as the same.
type folding uint8

const (
	foldNone folding = iota
	foldASCII
	foldUnicode
)

// caseFamilies are the characters that re treats as one where Go's case tables do not say so.
var caseFamilies = [...]string{"Ii\u0130\u0131", "\u00df\u1e9e", "\u0390\u1fd3", "\u03b0\u1fe3", "\ufb05\ufb06"}

// addFolded adds the characters from lo to hi in all their cases.
func (c *charClass) addFolded(lo, hi rune, fold folding) {
	c.ranges = append(c.ranges, charRange{lo, hi})
	switch fold {
	case foldASCII:
		for _, a := range [...]rune{'A', 'a'} {
			if from, to := max(lo, a), min(hi, a+25); from <= to {
				c.ranges = append(c.ranges, charRange{from ^ 0x20, to ^ 0x20})
			}
		}
	case foldUnicode:
		c.addUnicodeCases(lo, hi)
	case foldNone:
	}
}

func (c *charClass) addUnicodeCases(lo, hi rune) {
	inside := func(r rune) bool { return lo <= r && r <= hi }
	for _, family := range caseFamilies {
		if strings.ContainsFunc(family, inside) {
			for _, r := range family {
				c.ranges = append(c.ranges, charRange{r, r})
			}
		}
	}
	addOthers := func(r rune) {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if !inside(other) {
				c.ranges = append(c.ranges, charRange{other, other})
			}
		}
	}
	if lo == hi {
		addOthers(lo)
		return
	}
	for _, cased := range unicode.CaseRanges {
		for r := max(lo, rune(cased.Lo)); r <= min(hi, rune(cased.Hi)); r++ {
			addOthers(r)
		}
	}
}

// matchFolded returns the end of text at s[pos:], or -1. Unlike a literal, a
// reference to a group compares lower cases only.
func matchFolded(s string, pos int, text string, fold folding) int {
	if fold == foldNone {
		if strings.HasPrefix(s[pos:], text) {
			return pos + len(text)
		}
		return -1
	}
	for i := 0; i < len(text); {
		if pos >= len(s) {
			return -1
		}
		if fold == foldASCII {
			if a, b := s[pos], text[i]; a != b && (a^b != 0x20 || !isASCIILetter(rune(a))) {
				return -1
			}
			pos, i = pos+1, i+1
			continue
		}
		a, sizeA := decode(s, pos)
		b, sizeB := decode(text, i)
		if a != b && unicode.ToLower(a) != unicode.ToLower(b) {
			return -1
		}
		pos, i = pos+sizeA, i+sizeB
	}
	return pos
}
