package regex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

type charRange struct{ lo, hi rune }

// rangeBytes is what a range costs while its class is built, copies included.
const rangeBytes = 32

// charClass is a set of characters.
type charClass struct {
	// ranges are sorted and apart once normalise has run.
	ranges []charRange
	// categories apply beyond ASCII only; their ASCII members are in ranges.
	categories categories
	negated    bool
}

// addCategory adds the characters of an escape such as \d, given its letter.
func (c *charClass) addCategory(letter rune, wide bool) {
	var members []charRange
	switch unicode.ToLower(letter) {
	case 'd':
		members = []charRange{{'0', '9'}}
	case 'w':
		members = []charRange{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	default:
		members = []charRange{{'\t', '\r'}, {' ', ' '}}
		if wide {
			members[1].lo = 0x1C
		}
	}
	last := unicode.MaxRune
	if wide {
		last = unicode.MaxASCII
		c.categories |= 1 << strings.IndexRune(categoryLetters, letter)
	}
	if unicode.IsUpper(letter) {
		members = gaps(members, last)
	}
	c.ranges = append(c.ranges, members...)
}

// gaps returns the characters up to last that sorted ranges leave out.
func gaps(ranges []charRange, last rune) []charRange {
	out := make([]charRange, 0, len(ranges)+1)
	next := rune(0)
	for _, r := range ranges {
		if r.lo > next {
			out = append(out, charRange{next, r.lo - 1})
		}
		next = r.hi + 1
	}
	if next <= last {
		out = append(out, charRange{next, last})
	}
	return out
}

func (c *charClass) normalise() {
	slices.SortFunc(c.ranges, func(a, b charRange) int { return cmp.Compare(a.lo, b.lo) })
	merged := c.ranges[:0]
	for _, r := range c.ranges {
		if last := len(merged) - 1; last >= 0 && r.lo <= merged[last].hi+1 {
			merged[last].hi = max(merged[last].hi, r.hi)
		} else {
			merged = append(merged, r)
		}
	}
	c.ranges = merged
}

// negate inverts a normalised class.
func (c *charClass) negate() {
	if c.categories == 0 {
		c.ranges = gaps(c.ranges, unicode.MaxRune)
	} else {
		c.negated = true
	}
}

// hasWide reports whether a character beyond ASCII is a member.
func (c *charClass) hasWide(r rune) bool {
	lo, hi := 0, len(c.ranges)
	for lo < hi {
		switch mid := (lo + hi) / 2; {
		case r < c.ranges[mid].lo:
			hi = mid
		case r > c.ranges[mid].hi:
			lo = mid + 1
		default:
			return !c.negated
		}
	}
	return c.categories.haveWide(r) != c.negated
}

// narrow returns the members that are one byte long.
func (c *charClass) narrow(bytes bool) byteSet {
	last := rune(unicode.MaxASCII)
	if bytes {
		last = 0xFF
	}
	var set byteSet
	for _, r := range c.ranges {
		if r.lo > last {
			break
		}
		set.addRange(byte(r.lo), byte(min(r.hi, last)))
	}
	if c.negated {
		return set.complement().intersect(asciiBytes)
	}
	return set
}

// leads returns the bytes that members can start with.
func (c *charClass) leads(bytes bool) byteSet {
	set := c.narrow(bytes)
	if bytes {
		return set
	}
	if c.negated || c.categories&^(digits|spaces) != 0 {
		set.addRange(0xC0, 0xFF)
		return set
	}
	if c.categories&digits != 0 {
		eachRange(unicode.Nd, set.addWideLeads)
	}
	if c.categories&spaces != 0 {
		eachRange(unicode.White_Space, set.addWideLeads)
	}
	for _, r := range c.ranges {
		set.addWideLeads(r.lo, r.hi)
	}
	return set
}

// addWideLeads adds the first bytes of the characters from lo to hi that are beyond ASCII.
func (s *byteSet) addWideLeads(lo, hi rune) {
	lead := func(r rune) byte { return appendChar(make([]byte, 0, utf8.UTFMax), r, false)[0] }
	if hi >= utf8.RuneSelf {
		s.addRange(lead(max(lo, utf8.RuneSelf)), lead(hi))
	}
}

// reach says how many characters beyond ASCII a class has.
type reach uint8

const (
	noWide reach = iota
	someWide
	allWide
)

func (c *charClass) reach(bytes bool) reach {
	top := charRange{}
	if len(c.ranges) > 0 {
		top = c.ranges[len(c.ranges)-1]
	}
	bothSides := c.categories&(c.categories>>1)&(digits|spaces|words) != 0
	switch {
	case bytes || c.categories == 0 && top.hi < utf8.RuneSelf:
		return noWide
	case !c.negated && (bothSides || top.lo <= utf8.RuneSelf && top.hi == unicode.MaxRune):
		return allWide
	}
	return someWide
}

// charTest is a class in the form that the matcher uses.
type charTest struct {
	// table has the members that are one byte long.
	table *byteTable
	class *charClass
	reach reach
	// stopper, unless empty, is the only character that is not a member.
	stopper string
	// everything says that all characters are members.
	everything bool
}

// step returns the end of the member at pos, or -1.
func (t *charTest) step(s string, pos int) int {
	switch {
	case pos >= len(s):
		return -1
	case t.table[s[pos]]:
		return pos + 1
	}
	return t.stepWide(s, pos)
}

func (t *charTest) stepWide(s string, pos int) int {
	if s[pos] < utf8.RuneSelf || t.reach == noWide {
		return -1
	}
	r, size := decode(s, pos)
	if t.reach == someWide && !t.class.hasWide(r) {
		return -1
	}
	return pos + size
}

// narrowRun returns the end of the run of one-byte members at pos.
func (t *charTest) narrowRun(s string, pos int) int {
	table := t.table
	for uint(pos) < uint(len(s)) && table[s[pos]] {
		pos++
	}
	return pos
}

// runToStopper returns the end of the run of members at pos, for a test that has a stopper.
func (t *charTest) runToStopper(s string, pos int) int {
	if n := strings.IndexByte(s[pos:], t.stopper[0]); n >= 0 {
		return pos + n
	}
	return len(s)
}

// run returns the end of a run of at most limit members at pos, and how many it falls short by.
// It ends early if the call is stopped, which the matcher finds at its next step.
func (t *charTest) run(b *budget.Budget, s string, pos, limit int) (end, short int) {
	for ; limit > 0 && pos < len(s); limit-- {
		if t.table[s[pos]] {
			pos++
			continue
		}
		next := t.stepWide(s, pos)
		if next < 0 || b.Tick() != nil {
			break
		}
		pos = next
	}
	return pos, limit
}
