package object

import (
	"strconv"
	"strings"
)

// Words, keys, codes and small numbers come up again and again. Finding such a
// str among the recent ones spares allocating it, hashing it and comparing its text.
type recentStrs [1024]recentStr

// recentStr has its text's fingerprint, so that a search reads nothing else.
type recentStr struct {
	first, last uint64
	hash, size  uint32
	str         *Str
}

const (
	// maxRecentText is the most that a fingerprint holds.
	maxRecentText = 16
	// warmStrs is how many short strs a call makes before remembering them is worth the memory.
	warmStrs = 1000
	// maxPackedText is the longest text that shares an allocation with its neighbours.
	maxPackedText = shortText / 2
)

// recall returns the recent str with a text, or else where to remember it. Both are nil if it is not to be remembered.
func recall[Text string | []byte](t *Thread, text Text) (*Str, *recentStr) {
	var first, last uint64
	n := len(text)
	switch {
	case n > maxRecentText:
		return nil, nil
	case n >= 8:
		first, last = load64(text), load64(text[n-8:])
	case n >= 4:
		first, last = load32(text), load32(text[n-4:])
	case n >= 2:
		first = uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16
	case n == 1:
		return &asciiChars[text[0]&0x7F], nil
	default:
		return EmptyStr, nil
	}
	if t.recent == nil {
		if t.coldStrs++; t.coldStrs < warmStrs {
			return nil, nil
		}
		t.recent, t.coldStrs = new(recentStrs), 0
	}
	hash := finishHash(first, last, hashSeed^uint64(n))
	slot := &t.recent[hash%uint32(len(t.recent))]
	if slot.first == first && slot.last == last && slot.size == uint32(n) {
		return slot.str, nil
	}
	slot.first, slot.last, slot.hash, slot.size = first, last, hash, 0
	return nil, slot
}

// admit accounts for a new str, and remembers it if recall has given a slot.
func (t *Thread) admit(s *Str, slot *recentStr) *Str {
	t.noteText(len(s.s))
	if slot != nil {
		slot.str, slot.size, s.hash = s, uint32(len(s.s)), slot.hash
	}
	return s
}

// CopyStr is MakeStr for text that the caller does not own.
func (t *Thread) CopyStr(text string) *Str {
	s, slot := recall(t, text)
	if s != nil {
		return s
	}
	return t.admit(newStr(t.ownText(text)), slot)
}

// StrOfBytes is CopyStr for well-formed text in a buffer.
func (t *Thread) StrOfBytes(text []byte) *Str {
	s, slot := recall(t, text)
	if s != nil {
		return s
	}
	if len(text) > maxPackedText {
		return t.admit(newStr(string(text)), nil)
	}
	start := t.roomToPack(len(text))
	t.packedText.Write(text)
	return t.admit(newStr(t.packedText.String()[start:]), slot)
}

// ownText copies text. Short ones are packed together, so one keeps as much alive as a slice of a short str does.
func (t *Thread) ownText(text string) string {
	if len(text) > maxPackedText {
		return strings.Clone(text)
	}
	start := t.roomToPack(len(text))
	t.packedText.WriteString(text)
	return t.packedText.String()[start:]
}

// roomToPack returns the offset in packedText at which n bytes fit.
func (t *Thread) roomToPack(n int) int {
	packed := &t.packedText
	if packed.Cap()-packed.Len() < n {
		packed.Reset()
		packed.Grow(shortText)
	}
	return packed.Len()
}

// StrOfInt returns str(n).
func (t *Thread) StrOfInt(n int64) *Str {
	if uint64(n) < 10 {
		return &asciiChars['0'+n]
	}
	var digits [20]byte
	return t.StrOfBytes(AppendInt(digits[:0], n))
}

// AppendInt is strconv.AppendInt in decimal, for a buffer with room for 20 bytes. It spares that function's copy.
func AppendInt(buf []byte, n int64) []byte {
	if uint64(n) >= 1e9 {
		return strconv.AppendInt(buf, n, 10)
	}
	rest, size := uint32(n), 1
	for limit := uint32(10); limit <= rest; limit *= 10 {
		size++
	}
	buf = buf[:len(buf)+size]
	for i := len(buf) - 1; size > 0; i, size = i-1, size-1 {
		buf[i], rest = '0'+byte(rest%10), rest/10
	}
	return buf
}
