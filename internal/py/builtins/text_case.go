package builtins

import (
	"cmp"
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// caseStyle is what a method does to letters.
type caseStyle uint8

const (
	styleLower caseStyle = iota
	styleUpper
	styleSwap
	styleTitle
	styleCapitalize
	styleFold
)

// defineCase adds the methods that change or classify characters.
func (k textKind) defineCase(d *object.TypeDef) {
	styles := []string{"lower", "upper", "swapcase", "title", "capitalize"}
	if k == kindStr {
		styles = append(styles, "casefold")
		k.defineClass(d, "isdecimal", isASCIIDigit, ucd.IsDecimal)
		k.defineClass(d, "isnumeric", isASCIIDigit, ucd.IsNumeric)
		k.defineClass(d, "isspace", func(c byte) bool { return inByteSet(strSpaces, c) }, ucd.IsSpace)
		k.defineTest(d, "isidentifier", func(t *thread, v textView) bool {
			first, _ := object.DecodeRune(v.s)
			return v.s != "" && syntax.StartsIdentifier(first) && allRunes(t, v.s, syntax.InIdentifier)
		})
		k.defineTest(d, "isprintable", func(t *thread, v textView) bool { return allRunes(t, v.s, unicode.IsPrint) })
		d.Method("isascii(self, /)", func(_ *thread, a []value) (value, error) {
			return object.Bool(object.Self[*object.Str](a[0]).IsASCII()), nil
		})
	} else {
		k.defineClass(d, "isspace", func(c byte) bool { return inByteSet(bytesSpaces, c) }, nil)
		k.defineTest(d, "isascii", func(_ *thread, v textView) bool { return object.IsASCII(v.s) })
	}
	for style, name := range styles {
		change := d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) { return k.changeCase(t, a[0], caseStyle(style)) })
		switch caseStyle(style) {
		case styleLower, styleFold:
			k.withShortcut(change, caseShortcut('A'))
		case styleUpper:
			k.withShortcut(change, caseShortcut('a'))
		default:
		}
	}
	k.defineClass(d, "isalpha", isASCIILetter, unicode.IsLetter)
	k.defineClass(d, "isdigit", isASCIIDigit, ucd.IsDigit)
	k.defineClass(d, "isalnum", func(c byte) bool { return isASCIILetter(c) || isASCIIDigit(c) }, ucd.IsAlnum)
	k.defineTest(d, "islower", func(t *thread, v textView) bool { return v.hasOnly(t, seenLower) })
	k.defineTest(d, "isupper", func(t *thread, v textView) bool { return v.hasOnly(t, seenUpper) })
	k.defineTest(d, "istitle", func(t *thread, v textView) bool { return v.isTitle(t) })
}

func isASCIILetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isASCIIDigit(c byte) bool  { return c-'0' < 10 }

// defineTest adds a test of the characters. It may give up when a Tick fails: since
// it allocates nothing, that can only be a stop, which then replaces its answer.
func (k textKind) defineTest(d *object.TypeDef, name string, test func(*thread, textView) bool) *object.Builtin {
	return d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
		v, err := k.view(t, a[0])
		if err = cmp.Or(err, t.Tick()); err != nil {
			return value{}, err
		}
		passed := test(t, v)
		return object.Bool(passed), t.Halted()
	})
}

// defineClass adds a test that there are characters, and all are of one class.
func (k textKind) defineClass(d *object.TypeDef, name string, narrow func(byte) bool, wide func(rune) bool) {
	var members [256]bool
	for c := range members {
		members[c] = narrow(byte(c))
	}
	test := k.defineTest(d, name, func(t *thread, v textView) bool {
		if v.wide {
			return allRunes(t, v.s, wide)
		}
		t.Owe(len(v.s) >> 5)
		return allBytes(v.s, &members)
	})
	k.withShortcut(test, classShortcut(&members))
}

func allBytes(s string, members *[256]bool) bool {
	for i := range len(s) {
		if !members[s[i]] {
			return false
		}
	}
	return s != ""
}

func allRunes(t *thread, s string, test func(rune) bool) bool {
	for _, r := range object.Runes(s) {
		if !test(r) || t.Tick() != nil {
			return false
		}
	}
	return true
}

const (
	seenLower = 1 << iota
	seenUpper
	seenTitle
)

// caseAt returns the case of the character at an offset, or 0, and its size.
func (v *textView) caseAt(i int) (seen, size int) {
	switch c := v.s[i]; {
	case c-'a' < 26:
		return seenLower, 1
	case c-'A' < 26:
		return seenUpper, 1
	case c < 0x80 || !v.wide:
		return 0, 1
	}
	r, size := object.DecodeRune(v.s[i:])
	switch {
	case ucd.IsLower(r):
		seen = seenLower
	case ucd.IsUpper(r):
		seen = seenUpper
	case unicode.IsTitle(r):
		seen = seenTitle
	}
	return seen, size
}

// hasOnly reports whether there are cased characters, and all are of one case.
func (v *textView) hasOnly(t *thread, wanted int) bool {
	all := 0
	for i := 0; i < len(v.s) && all&^wanted == 0 && t.Tick() == nil; {
		seen, size := v.caseAt(i)
		all, i = all|seen, i+size
	}
	return all == wanted
}

func (v *textView) isTitle(t *thread) (anyCased bool) {
	inWord := false
	for i := 0; i < len(v.s) && t.Tick() == nil; {
		seen, size := v.caseAt(i)
		if seen != 0 && inWord != (seen == seenLower) {
			return false
		}
		inWord, anyCased, i = seen != 0, anyCased || seen != 0, i+size
	}
	return anyCased
}

func (k textKind) changeCase(t *thread, self value, style caseStyle) (value, error) {
	v, err := k.scan(t, self)
	switch {
	case err != nil:
		return value{}, err
	case v.wide:
		return changeUnicodeCase(t, v.s, style)
	case style == styleLower || style == styleFold:
		return v.flipLetters(t, 'A')
	case style == styleUpper:
		return v.flipLetters(t, 'a')
	}
	b := t.NewBuilder()
	b.WriteString(v.s)
	inWord := false
	for i, c := range b.Peek() {
		switch {
		case !isASCIILetter(c):
		case style == styleSwap:
			b.Peek()[i] = c ^ 0x20
		case i == 0 || style == styleTitle && !inWord:
			b.Peek()[i] = c &^ 0x20
		default:
			b.Peek()[i] = c | 0x20
		}
		inWord = isASCIILetter(c)
	}
	return k.finish(t, &b)
}

// flipLetters changes the case of the 26 letters from first on.
func (v *textView) flipLetters(t *thread, first byte) (value, error) {
	s, same := v.s, 0
	for same < len(s) && s[same]-first >= 26 {
		same++
	}
	if same == len(s) {
		return v.unchanged(t), nil
	}
	b := t.NewBuilder()
	writeFlipped(&b, s, first)
	return v.kind.finish(t, &b)
}

// writeFlipped writes s with the case of the 26 letters from first on changed.
func writeFlipped(b *object.Builder, s string, first byte) {
	start := b.Len()
	b.WriteString(s)
	flipCase(b.Peek()[start:], first)
}

// flipCase changes the case of those letters, eight bytes at a time, and reports whether there were any.
func flipCase(text []byte, first byte) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	var flipped uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		atLeastFirst := word&^highBits + ones*uint64(0x80-first)
		letters := atLeastFirst &^ (word&^highBits + ones*uint64(0x80-first-26)) &^ word & highBits
		binary.LittleEndian.PutUint64(text, word^letters>>2)
		flipped |= letters
	}
	for i, c := range text {
		if c-first < 26 {
			text[i], flipped = c^0x20, 1
		}
	}
	return flipped != 0
}

// asciiPrefix returns the length of the ASCII text that s starts with.
func asciiPrefix(s string) (n int) {
	for n+8 <= len(s) && object.IsASCII(s[n:n+8]) {
		n += 8
	}
	for n < len(s) && s[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func changeUnicodeCase(t *thread, s string, style caseStyle) (value, error) {
	b := t.NewBuilder()
	b.Grow(len(s))
	inWord := false
	for i, size := 0, 0; i < len(s); i += size {
		if s[i] < utf8.RuneSelf && style <= styleUpper {
			size = asciiPrefix(s[i:])
			writeFlipped(&b, s[i:i+size], "Aa"[style])
			continue
		}
		var r rune
		r, size = object.DecodeRune(s[i:])
		to := ucd.Lower
		switch {
		case style == styleUpper, style == styleSwap && ucd.IsLower(r):
			to = ucd.Upper
		case style == styleFold:
			to = ucd.Fold
		case style == styleTitle && !inWord, style == styleCapitalize && i == 0:
			to = ucd.Title
		case style == styleSwap && !ucd.IsUpper(r):
			b.Rune(r)
			continue
		}
		inWord = style == styleTitle && ucd.IsCased(r)
		if to == ucd.Lower && r == 'Σ' && sigmaEndsWord(s[:i], s[i+len("Σ"):]) {
			b.Rune('ς')
		} else if one, several := ucd.ToCase(to, r); several != "" {
			b.WriteString(several)
		} else {
			b.Rune(one)
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
	return b.Str()
}

func sigmaEndsWord(before, after string) bool {
	casedBefore := false
	for before != "" {
		r, size := object.DecodeLastRune(before)
		if !ucd.IsCaseIgnorable(r) {
			casedBefore = ucd.IsCased(r)
			break
		}
		before = before[:len(before)-size]
	}
	for _, r := range object.Runes(after) {
		if !ucd.IsCaseIgnorable(r) {
			return casedBefore && !ucd.IsCased(r)
		}
	}
	return casedBefore
}
