package schema

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Values are compared by their digests, which takes no memory. The seeds are
// secret, so nobody can choose different values whose digests are the same.
var firstSeed, secondSeed = maphash.MakeSeed(), maphash.MakeSeed()

// digest returns a number that equal values share, however they are written.
func (c *checker) digest(value rawjson.Value, seed maphash.Seed) uint64 {
	if !c.spend(value) {
		return 0
	}
	mix := func(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }
	var sum uint64
	c.depth++
	switch value.Kind() {
	case rawjson.Number:
		sum = readDecimal(value).digest(seed)
	case rawjson.String:
		sum = maphash.Bytes(seed, value.Text())
	case rawjson.Array:
		for item := range c.index.Items(value) {
			sum = mix(sum, c.digest(item, seed))
			if c.stop != nil {
				break
			}
		}
	case rawjson.Object:
		for key, member := range c.index.Members(value) {
			sum += mix(c.digest(key, seed), c.digest(member, seed)) // in any order
			if c.stop != nil {
				break
			}
		}
	default:
		sum = uint64(value[0])
	}
	c.depth--
	return mix(uint64(value.Kind()), sum)
}

// decimal is a number with no zeros that it does not need: the digits of whole and then of fraction, times 10**exponent.
type decimal struct {
	negative        bool
	whole, fraction []byte
	exponent        int64
}

func readDecimal(number rawjson.Value) (d decimal) {
	text, negative := bytes.CutPrefix(number, []byte("-"))
	if i := slices.IndexFunc(text, isExponentMark); i >= 0 {
		d.exponent, _ = strconv.ParseInt(string(text[i+1:]), 10, 60) // saturates
		text = text[:i]
	}
	d.whole, d.fraction, _ = bytes.Cut(text, []byte("."))
	d.fraction = bytes.TrimRight(d.fraction, "0")
	d.exponent -= int64(len(d.fraction))
	if len(d.fraction) == 0 {
		digits := bytes.TrimRight(d.whole, "0")
		d.whole, d.exponent = digits, d.exponent+int64(len(d.whole)-len(digits))
	}
	if string(d.whole) == "0" {
		d.whole, d.fraction = nil, bytes.TrimLeft(d.fraction, "0")
	}
	if len(d.whole)+len(d.fraction) == 0 {
		return decimal{}
	}
	d.negative = negative
	return d
}

func isExponentMark(c byte) bool { return c == 'e' || c == 'E' }

func (d decimal) digest(seed maphash.Seed) uint64 {
	var room [32]byte
	digits := append(append(room[:0], d.whole...), d.fraction...)
	if d.negative {
		digits = append(digits, '-')
	}
	return maphash.Bytes(seed, digits) + maphash.Comparable(seed, d.exponent)
}

// findRepeat returns the first of an array's count items that equals an earlier one, or nil.
func (c *checker) findRepeat(array rawjson.Value, count int) rawjson.Value {
	// Fewer than 128 values take under four bytes with their comma, so the table never fills.
	seen := make([]uint64, min(count, len(array)/4+128)*3/2+1)
	for item := range c.index.Items(array) {
		digest := c.digest(item, firstSeed) | 1 // zero is an empty slot
		slot, _ := bits.Mul64(digest, uint64(len(seen)))
		for seen[slot] != 0 && seen[slot] != digest {
			slot = (slot + 1) % uint64(len(seen))
		}
		if c.stop != nil || seen[slot] == digest && c.cameEarlier(array, item) {
			return item
		}
		seen[slot] = digest
	}
	return nil
}

// cameEarlier confirms a repeat by another digest, since among millions of items two may share one by chance.
func (c *checker) cameEarlier(array, item rawjson.Value) bool {
	digest := c.digest(item, secondSeed)
	for earlier := range c.index.Items(array) {
		if &earlier[0] == &item[0] {
			break
		}
		if c.digest(earlier, secondSeed) == digest || c.stop != nil {
			return true
		}
	}
	return false
}
