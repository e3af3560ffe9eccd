package builtins

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"strings"
)

// Go's searches can take len(text) × len(needle) steps, so longer needles than this go to a rolling hash.
const shortNeedle = 64

// textIndex is strings.Index in linear time.
func textIndex(s, needle string) int {
	if len(needle) <= shortNeedle {
		return strings.Index(s, needle)
	}
	start := strings.Index(s, needle[:shortNeedle/2])
	if start < 0 || strings.HasPrefix(s[start:], needle) {
		return start
	}
	if i := rollingIndex(s[start:], needle, false); i >= 0 {
		return start + i
	}
	return -1
}

// textLastIndex is strings.LastIndex in linear time.
func textLastIndex(s, needle string) int {
	if len(needle) <= shortNeedle {
		return strings.LastIndex(s, needle)
	}
	return rollingIndex(s, needle, true)
}

// bufferIndex searches a bytearray's content where it lies.
func bufferIndex(data []byte, needle string, backward bool) int {
	switch {
	case len(needle) > shortNeedle:
		return rollingIndex(data, needle, backward)
	case backward:
		return bytes.LastIndex(data, []byte(needle))
	}
	return bytes.Index(data, []byte(needle))
}

// textCount counts the occurrences of a needle, which is not empty, up to limit.
func textCount(s, needle string, limit int) int {
	if len(needle) == 1 && limit >= len(s) {
		return strings.Count(s, needle)
	}
	count := 0
	for ; count < limit; count++ {
		i := textIndex(s, needle)
		if i < 0 {
			break
		}
		s = s[i+len(needle):]
	}
	return count
}

const rollingModulus = 1<<61 - 1

// rollingStep returns hash × base + c.
func rollingStep(hash, base, c uint64) uint64 {
	high, low := bits.Mul64(hash, base)
	return ((high<<3 | low>>61) + low&rollingModulus + c) % rollingModulus
}

// rollingIndex is Rabin-Karp with a random base, so that no script can arrange
// collisions. The result does not depend on the base.
func rollingIndex[T string | []byte](s T, needle string, backward bool) int {
	n, m := len(s), len(needle)
	if m > n {
		return -1
	}
	first, step, needleFirst := 0, 1, 0
	if backward {
		first, step, needleFirst = n-1, -1, m-1
	}
	base := rand.Uint64N(rollingModulus) //nolint:gosec // the script never sees it
	var want, have uint64
	power := uint64(1)
	for i := range m {
		want = rollingStep(want, base, uint64(needle[needleFirst+i*step]))
		have = rollingStep(have, base, uint64(s[first+i*step]))
		power = rollingStep(power, base, 0)
	}
	for i := 0; ; i++ {
		at := i
		if backward {
			at = n - m - i
		}
		if have == want && string(s[at:at+m]) == needle {
			return at
		}
		if i == n-m {
			return -1
		}
		leaving := rollingStep(power, uint64(s[first+i*step]), 0)
		have = rollingStep(have, base, uint64(s[first+(i+m)*step])+rollingModulus-leaving)
	}
}
