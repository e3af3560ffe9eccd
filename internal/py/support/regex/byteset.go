package regex

import "math/bits"

// byteSet is a set of bytes, in the form that is quick to combine.
type byteSet [4]uint64

// byteTable is a set of bytes, in the form that is quick to test.
type byteTable [256]bool

const full = ^uint64(0)

var (
	allBytes   = byteSet{full, full, full, full}
	asciiBytes = byteSet{full, full, 0, 0}
	// startBytes are those that a UTF-8 character can start with.
	startBytes = byteSet{full, full, 0, full}
	newlineSet = byteSet{1 << '\n'}
)

func (s *byteSet) addRange(lo, hi byte) {
	for c := int(lo); c <= int(hi); c++ {
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s byteSet) union(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) intersect(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s byteSet) overlaps(t byteSet) bool { return s.intersect(t) != byteSet{} }

// only returns the member of a set that has exactly one.
func (s byteSet) only() (member byte, ok bool) {
	count := 0
	for i, word := range s {
		if word != 0 {
			count += bits.OnesCount64(word)
			member = byte(i*64 + bits.TrailingZeros64(word))
		}
	}
	return member, count == 1
}

func (s byteSet) table() *byteTable {
	t := new(byteTable)
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			t[i*64+bits.TrailingZeros64(word)] = true
		}
	}
	return t
}
