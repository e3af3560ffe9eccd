package object

import (
	"iter"
	"math/bits"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Str is a Python str.
type Str struct {
	Header
	hash uint32 // 0 until computed
	s    string
	// ext is nil for ASCII text that is not being appended to.
	ext *strExtension
}

type strExtension struct {
	// wide counts the bytes beyond one a character, so it is 0 for ASCII.
	wide int
	// marks holds the byte offset of every markSpacing-th character, once the text has been indexed.
	marks []int32
	// buffer starts with the text. If nothing follows it there, more can be appended in place.
	buffer *appendBuffer
}

type appendBuffer struct {
	Header
	text strings.Builder
}

const (
	// StrSize is the size of a Str without its text.
	StrSize = 32

	markSpacing = 32
	// Text up to shortText bytes is scanned rather than indexed, and its slices may share it.
	shortText = 64
	// Concatenations from appendThreshold bytes on get room to grow.
	appendThreshold = 256
)

// shortExtensions serve all short non-ASCII strings, which need only a count.
var shortExtensions = func() (all [shortText]strExtension) {
	for wide := range all {
		all[wide].wide = wide
	}
	return all
}()

// EmptyStr is "".
var EmptyStr = StaticStr("")

var asciiChars = func() (all [utf8.RuneSelf]Str) {
	text := make([]byte, len(all))
	for c := range text {
		text[c] = byte(c)
	}
	joined := string(text)
	for c := range all {
		all[c].s = joined[c : c+1]
		all[c].freeze()
	}
	return all
}()

func newStr(s string) *Str {
	if IsASCII(s) {
		return &Str{s: s}
	}
	return strOfWidth(s, len(s)-CountRunes(s))
}

func strOfWidth(s string, wide int) *Str {
	switch {
	case wide == 0:
		return &Str{s: s}
	case len(s) <= shortText && wide < shortText:
		return &Str{s: s, ext: &shortExtensions[wide]}
	}
	return &Str{s: s, ext: &strExtension{wide: wide}}
}

// StaticStr makes a frozen str, for names and constants that all sessions share.
func StaticStr(s string) *Str {
	str := newStr(s)
	str.freeze()
	return str
}

func (s *Str) freeze() {
	s.Hash()
	if !s.IsASCII() && len(s.s) > shortText {
		s.index()
	}
	s.Freeze()
}

// MakeStr makes a str of well-formed text (see Sanitize) that the caller
// owns: not a slice of a longer string. Text that can be much longer than the
// values it came from must be charged before it is built.
func (t *Thread) MakeStr(text string) *Str {
	s, slot := recall(t, text)
	if s != nil {
		return s
	}
	return t.admit(newStr(text), slot)
}

func (t *Thread) noteText(n int) {
	t.Note(StrSize + n)
	t.Owe(n >> 5)
}

// NewStr is MakeStr as a Value.
func (t *Thread) NewStr(s string) Value { return Ref(t.MakeStr(s)) }

// NewASCII is NewStr for text that is known to be ASCII.
func (t *Thread) NewASCII(text string) Value {
	s, slot := recall(t, text)
	if s == nil {
		s = t.admit(&Str{s: text}, slot)
	}
	return Ref(s)
}

func shortStr(s string) *Str {
	if s == "" {
		return EmptyStr
	}
	return &asciiChars[s[0]&0x7F]
}

// NewChar returns the str of one code point.
func (t *Thread) NewChar(r rune) Value {
	if uint32(r) < utf8.RuneSelf {
		return Ref(&asciiChars[r])
	}
	if uint32(r) < twoByteLimit {
		return Ref(twoByteChars[r/charBlock]()[r%charBlock])
	}
	var buf [utf8.UTFMax]byte
	text := string(AppendRune(buf[:0], r))
	t.Note(StrSize + 8)
	return Ref(&Str{s: text, ext: &shortExtensions[len(text)-1]})
}

const (
	twoByteLimit = 0x800
	charBlock    = 64
)

// twoByteChars holds the strs of the letters of most alphabets, each block made when first needed.
var twoByteChars = func() (blocks [twoByteLimit / charBlock]func() *[charBlock]*Str) {
	for i := range blocks {
		blocks[i] = sync.OnceValue(func() *[charBlock]*Str {
			var block [charBlock]*Str
			for j := range block {
				block[j] = StaticStr(string(rune(i*charBlock + j)))
			}
			return &block
		})
	}
	return blocks
}()

// Substring returns the part of s between two byte offsets. It copies unless s
// is short, so that the part never pins a long text.
func (t *Thread) Substring(s *Str, from, to int) Value {
	if to-from == len(s.s) {
		return Ref(s)
	}
	part := s.s[from:to]
	known, slot := recall(t, part)
	if known != nil {
		return Ref(known)
	}
	if len(s.s) > shortText {
		part = t.ownText(part)
	}
	if s.IsASCII() {
		return Ref(t.admit(&Str{s: part}, slot))
	}
	return Ref(t.admit(newStr(part), slot))
}

// Concat returns a + b. Appending again and again to the result takes amortised linear time.
func (t *Thread) Concat(a, b *Str) (Value, error) {
	switch {
	case a.s == "":
		return Ref(b), nil
	case b.s == "":
		return Ref(a), nil
	}
	size := len(a.s) + len(b.s)
	if size <= maxPackedText {
		var joined [maxPackedText]byte
		copy(joined[copy(joined[:], a.s):], b.s)
		return Ref(t.StrOfBytes(joined[:size])), nil
	}
	if size < appendThreshold {
		var joined strings.Builder // cheaper than the runtime's general concatenation
		joined.Grow(size)
		joined.WriteString(a.s)
		joined.WriteString(b.s)
		t.Note(StrSize + size)
		return Ref(strOfWidth(joined.String(), a.wide()+b.wide())), nil
	}
	var ext *strExtension
	if a.ext != nil && a.ext.buffer != nil && a.ext.buffer.text.Len() == len(a.s) && a.ext.buffer.text.Cap() >= size {
		ext = a.ext
		t.Owe(len(b.s) >> 5)
	} else {
		capacity := size
		if a.ext != nil && a.ext.buffer != nil && a.ext.buffer.text.Len() == len(a.s) {
			capacity += size / 2 // the second append in a row: expect more
		}
		if err := t.Charge(capacity); err != nil {
			return Value{}, err
		}
		ext = &strExtension{wide: a.wide(), buffer: new(appendBuffer)}
		ext.buffer.text.Grow(capacity)
		ext.buffer.text.WriteString(a.s)
	}
	ext.buffer.text.WriteString(b.s)
	if wide := a.wide() + b.wide(); wide > 0 {
		ext = &strExtension{wide: wide, buffer: ext.buffer}
		if a.ext != nil && a.ext.buffer == ext.buffer {
			ext.marks = a.ext.marks // they still hold, and index extends them on demand
		}
	}
	t.Note(StrSize + 48)
	return Ref(&Str{s: ext.buffer.text.String(), ext: ext}), nil
}

// Type implements Object.
func (*Str) Type() *Type { return StrType }

// Walk implements Object.
func (s *Str) Walk(w *Walker) {
	w.Add(StrSize)
	if s.ext == nil || len(s.s) <= shortText {
		w.Add(len(s.s))
		return
	}
	w.Add(48 + 4*cap(s.ext.marks))
	if buffer := s.ext.buffer; buffer == nil {
		w.Add(len(s.s))
	} else if w.First(&buffer.Header) {
		w.Add(48 + buffer.text.Cap())
	}
}

// String returns the text.
func (s *Str) String() string { return s.s }

func (s *Str) wide() int {
	if s.ext == nil {
		return 0
	}
	return s.ext.wide
}

// Len returns the number of code points.
func (s *Str) Len() int { return len(s.s) - s.wide() }

// IsASCII reports whether byte offsets and character indexes coincide.
func (s *Str) IsASCII() bool { return s.ext == nil || s.ext.wide == 0 }

// Hash returns hash(s).
func (s *Str) Hash() int64 {
	if s.hash == 0 {
		s.hash = hashText(s.s)
	}
	return int64(s.hash)
}

// index completes and returns the marks of a long non-ASCII text.
func (s *Str) index() []int32 {
	marks := s.ext.marks
	if want := s.Len()/markSpacing + 1; len(marks) < want {
		if len(marks) == 0 {
			marks = append(make([]int32, 0, want), 0)
		}
		for len(marks) < want {
			marks = append(marks, int32(skipRunes(s.s, int(marks[len(marks)-1]), markSpacing)))
		}
		s.ext.marks = marks
	}
	return marks
}

// skipRunes returns the offset that lies count characters after another, eight bytes at a time.
func skipRunes(s string, offset, count int) int {
	for ; offset+8 <= len(s); offset += 8 {
		word := load64(s[offset:])
		starts := (^word | word<<1) & 0x8080808080808080 // all but the bytes 10xxxxxx
		if n := bits.OnesCount64(starts); n <= count {
			count -= n
			continue
		} else if n == 8 {
			return offset + count
		}
		for ; count > 0; count-- {
			starts &= starts - 1
		}
		return offset + bits.TrailingZeros64(starts)/8
	}
	for ; offset < len(s); offset++ {
		if utf8.RuneStart(s[offset]) {
			if count--; count < 0 {
				break
			}
		}
	}
	return offset
}

// Offset returns the byte offset of character i, for 0 <= i <= Len, in constant time.
func (s *Str) Offset(i int) int {
	switch {
	case s.IsASCII():
		return i
	case i == s.Len():
		return len(s.s)
	case len(s.s) <= shortText || i < markSpacing:
		return skipRunes(s.s, 0, i)
	}
	return skipRunes(s.s, int(s.index()[i/markSpacing]), i%markSpacing)
}

// IndexAt returns the character index at a byte offset.
func (s *Str) IndexAt(offset int) int {
	switch {
	case s.IsASCII():
		return offset
	case offset <= shortText:
		return CountRunes(s.s[:offset])
	}
	marks := s.index()
	m := sort.Search(len(marks), func(m int) bool { return int(marks[m]) > offset }) - 1
	return m*markSpacing + CountRunes(s.s[marks[m]:offset])
}

// ASCIIAt returns v[i] if v is exactly a str, is ASCII, and has that position counting from 0. Otherwise it returns nil.
func (v *Value) ASCIIAt(i int64) *Str {
	if s, ok := v.ref.(*Str); ok && uint64(i) < uint64(len(s.s)) && s.IsASCII() {
		return &asciiChars[s.s[i]&0x7F]
	}
	return nil
}

// ASCIIAtOffset is ASCIIAt for a byte offset, and needs only that one character to be ASCII.
func (v *Value) ASCIIAtOffset(offset int64) *Str {
	if s, ok := v.ref.(*Str); ok && uint64(offset) < uint64(len(s.s)) && s.s[offset] < utf8.RuneSelf {
		return &asciiChars[s.s[offset]&0x7F]
	}
	return nil
}

// CharAt returns s[i], for 0 <= i < Len.
func (t *Thread) CharAt(s *Str, i int) Value {
	if s.IsASCII() {
		return Ref(&asciiChars[s.s[i]&0x7F])
	}
	rest := s.s[s.Offset(i):]
	if rest[0] < utf8.RuneSelf {
		return Ref(&asciiChars[rest[0]])
	}
	r, _ := DecodeRune(rest)
	return t.NewChar(r)
}

// Runes yields each code point of a str's text with its byte offset.
func Runes(s string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for offset := 0; offset < len(s); {
			r, size := rune(s[offset]), 1
			if r >= utf8.RuneSelf {
				r, size = DecodeRune(s[offset:])
			}
			if !yield(offset, r) {
				return
			}
			offset += size
		}
	}
}
