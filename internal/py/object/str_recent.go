package object

import (
	"strconv"
	"strings"
)

// Words, keys, codes and small numbers come up again and again. Finding such a
// str among the recent ones spares allocating it, hashing it and comparing its text.
type recentStrs [1024]recentStr

type recentStr struct {
	hash uint32
	str  *Str
}

const (
	maxRecentText = 16
	// warmStrs is how many short strs a call makes before remembering them is worth the memory.
	warmStrs = 1000
)

// recall returns the recent str with a text, or else where to remember it. Both are nil if it is not to be remembered.
func (t *Thread) recall(text string) (*Str, *recentStr) {
	switch {
	case len(text) <= 1:
		return shortStr(text), nil
	case len(text) > maxRecentText:
		return nil, nil
	case t.recent == nil:
		if t.coldStrs++; t.coldStrs < warmStrs {
			return nil, nil
		}
		t.recent, t.coldStrs = new(recentStrs), 0
	}
	hash := hashText(text)
	slot := &t.recent[hash%uint32(len(t.recent))]
	if slot.hash != hash {
		slot.hash, slot.str = hash, nil
	} else if slot.str != nil && slot.str.s == text {
		return slot.str, nil
	}
	return nil, slot
}

// admit accounts for a new str, and remembers it if recall has given a slot.
func (t *Thread) admit(s *Str, slot *recentStr) *Str {
	t.noteText(len(s.s))
	if slot != nil {
		slot.str, s.hash = s, slot.hash
	}
	return s
}

// CopyStr is MakeStr for text that the caller does not own.
func (t *Thread) CopyStr(text string) *Str {
	s, slot := t.recall(text)
	if s != nil {
		return s
	}
	return t.admit(newStr(t.ownText(text)), slot)
}

// StrOfBytes is CopyStr for well-formed text in a buffer.
func (t *Thread) StrOfBytes(text []byte) *Str {
	if len(text) > maxPackedText {
		return t.admit(newStr(string(text)), nil)
	}
	return t.CopyStr(string(text)) // which Go converts on the stack
}

// maxPackedText is the longest text that shares an allocation with its neighbours.
const maxPackedText = shortText / 2

// ownText copies text. Short ones are packed together, so one keeps as much alive as a slice of a short str does.
func (t *Thread) ownText(text string) string {
	if len(text) > maxPackedText {
		return strings.Clone(text)
	}
	packed := &t.packedText
	if packed.Cap()-packed.Len() < len(text) {
		packed.Reset()
		packed.Grow(shortText)
	}
	start := packed.Len()
	packed.WriteString(text)
	return packed.String()[start:]
}

// StrOfInt returns str(n).
func (t *Thread) StrOfInt(n int64) *Str {
	if uint64(n) < 10 {
		return &asciiChars['0'+n]
	}
	var digits [20]byte
	return t.StrOfBytes(strconv.AppendInt(digits[:0], n, 10))
}
