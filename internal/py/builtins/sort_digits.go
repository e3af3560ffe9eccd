package builtins

import (
	"math"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Numbers, strs and tuples of them have a total order that no script can
// observe being computed. They are sorted without comparing: each key gets a
// 64-bit rank, the entries are distributed by it, and those that tie are ranked
// again by the next part of their key.

// sortPlace is the part of the keys that is being ranked; all that comes before it is equal.
type sortPlace struct {
	// column is a position in a tuple, or sortWholeKey.
	column int
	// offset is a position in the bytes of a str.
	offset int
}

const (
	sortWholeKey = -1
	// sortTextDigits is how many bytes of a str one rank holds. Its last byte says how many are left.
	sortTextDigits = 7
	sortMaxRounds  = 32
	sortFewEntries = 24
)

// part returns what is ranked of an entry's key, or absent if the key has no such column.
func (s *sorter) part(e sortEntry, column int) value {
	key := s.keys[e.index]
	if column == sortWholeKey {
		return key
	}
	if d, ok := key.Object().(*object.Derived); ok && d.Type() == s.tupleType {
		key = d.Unwrap()
	}
	if tp, ok := key.Object().(*object.Tuple); ok && column < len(tp.Items) {
		return tp.Items[column]
	}
	return value{}
}

func (s *sorter) byDigits(entries []sortEntry, at sortPlace, round int) error {
	if err := s.t.Spend(2 * len(entries)); err != nil {
		return err
	}
	isText := false
	switch {
	case round == sortMaxRounds || len(entries) <= 4:
		return s.byComparing(entries)
	case s.rankInts(entries, at.column) || s.rankFloats(entries, at.column):
	default:
		if at.offset, isText = s.rankTexts(entries, at); !isText {
			return s.byComparing(entries)
		}
	}
	if err := s.byRank(entries); err != nil {
		return err
	}
	if at.column == sortWholeKey && !isText {
		return nil
	}
	for len(entries) > 0 {
		rank, n := entries[0].rank, 1
		for n < len(entries) && entries[n].rank == rank {
			n++
		}
		var err error
		switch {
		case n == 1:
		case isText && byte(rank) > sortTextDigits:
			err = s.byDigits(entries[:n], sortPlace{at.column, at.offset + sortTextDigits}, round+1)
		case at.column != sortWholeKey:
			err = s.byDigits(entries[:n], sortPlace{column: at.column + 1}, round+1)
		}
		if err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}

func (s *sorter) rankInts(entries []sortEntry, column int) bool {
	for i := range entries {
		v := s.part(entries[i], column)
		if !v.IsSmallInt() && !v.IsBool() {
			return v.IsLargeInt() && s.rankWords(entries, column)
		}
		entries[i].rank = uint64(v.SmallInt()) ^ 1<<63
	}
	return true
}

// rankWords ranks ints that have no sign and up to 64 bits, as hashes do.
func (s *sorter) rankWords(entries []sortEntry, column int) (ok bool) {
	for i := range entries {
		if entries[i].rank, ok = s.part(entries[i], column).AsUint64(); !ok {
			return false
		}
	}
	return true
}

func (s *sorter) rankFloats(entries []sortEntry, column int) bool {
	for i := range entries {
		v := s.part(entries[i], column)
		f := v.Float()
		if n := v.SmallInt(); v.IsSmallInt() && -1<<53 <= n && n <= 1<<53 {
			f = float64(n)
		} else if !v.IsFloat() || math.IsNaN(f) {
			return false
		}
		rank := math.Float64bits(f) | 1<<63 // both zeros alike
		if f < 0 {
			rank = ^rank
		}
		entries[i].rank = rank
	}
	return true
}

// rankTexts ranks strs from the first byte at which they differ, and returns its offset.
func (s *sorter) rankTexts(entries []sortEntry, at sortPlace) (offset int, ok bool) {
	var shared string
	for i := range entries {
		str, ok := s.part(entries[i], at.column).Object().(*object.Str)
		if !ok {
			return 0, false
		}
		text := str.String()[at.offset:]
		if i == 0 {
			shared = text
		}
		n := min(len(shared), len(text))
		if shared[:n] != text[:n] {
			for n = 0; shared[n] == text[n]; {
				n++
			}
		}
		shared = shared[:n]
		if s.t.SpendBytes(n) != nil {
			return 0, false // the next step fails again
		}
	}
	offset = at.offset + len(shared)
	for i := range entries {
		text := object.Self[*object.Str](s.part(entries[i], at.column)).String()[offset:]
		rank := uint64(min(len(text), sortTextDigits+1))
		for j := range min(len(text), sortTextDigits) {
			rank |= uint64(text[j]) << (56 - 8*j)
		}
		entries[i].rank = rank
	}
	return offset, true
}

// byRank is a stable radix sort, from the highest bits in which the ranks differ.
func (s *sorter) byRank(entries []sortEntry) error {
	if len(entries) <= sortFewEntries {
		for i := 1; i < len(entries); i++ {
			e, at := entries[i], i
			for ; at > 0 && e.rank < entries[at-1].rank; at-- {
				entries[at] = entries[at-1]
			}
			entries[at] = e
		}
		return nil
	}
	low, high, sorted := entries[0].rank, entries[0].rank, true
	for _, e := range entries {
		sorted = sorted && e.rank >= high
		low, high = min(low, e.rank), max(high, e.rank)
	}
	if err := s.t.Spend(len(entries)); err != nil || sorted {
		return err
	}
	shift := max(bits.Len64(high-low)-8, 0)
	var next [256]int32
	for _, e := range entries {
		next[byte((e.rank-low)>>shift)]++
	}
	total := int32(0)
	for digit, count := range next {
		next[digit] = total
		total += count
	}
	for _, e := range entries {
		digit := byte((e.rank - low) >> shift)
		s.scratch[next[digit]] = e
		next[digit]++
	}
	copy(entries, s.scratch)
	if shift == 0 {
		return nil
	}
	start := int32(0)
	for _, end := range &next {
		if end-start > 1 {
			if err := s.byRank(entries[start:end]); err != nil {
				return err
			}
		}
		start = end
	}
	return nil
}
