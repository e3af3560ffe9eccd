package builtins

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// These are the Builtin.Shortcut of str's most called methods. They take only
// short strs, whose work fits in the step that the call has paid for.

const shortcutText = 256

// shortStrAt returns an argument if it is exactly a str, and short.
func shortStrAt(args []value, i int) (*object.Str, bool) {
	s, ok := args[i].Object().(*object.Str)
	return s, ok && len(s.String()) <= shortcutText
}

// withShortcut gives the str form of a shared method its shortcut.
func (k textKind) withShortcut(method *object.Builtin, shortcut func(*thread, []value) value) {
	if k == kindStr {
		method.Shortcut = shortcut
	}
}

// withNewShortcut is withShortcut for one that returns a new tuple or list.
func (k textKind) withNewShortcut(method *object.Builtin, shortcut func(*thread, []value) value) {
	k.withShortcut(method, shortcut)
	method.ShortcutMakesNew = true
}

// asciiSet has a bit for each ASCII character.
type asciiSet struct{ low, high uint64 }

func (set asciiSet) has(c byte) bool {
	if c < 64 {
		return set.low>>c&1 != 0
	}
	return set.high>>(c-64)&1 != 0 // a shift past the width gives 0
}

func asciiSetOf(chars string) (set asciiSet) {
	for i := range len(chars) {
		set.low |= 1 << chars[i]
		set.high |= 1 << (chars[i] - 64)
	}
	return set
}

//go:noinline
func stripShortcut(side textSide) func(*thread, []value) value {
	return func(t *thread, args []value) value {
		if len(args) != 1 && len(args) != 2 {
			return value{}
		}
		self, ok := shortStrAt(args, 0)
		if !ok {
			return value{}
		}
		set := asciiSet{low: strSpaces}
		if len(args) == 2 {
			chars, ok := shortStrAt(args, 1)
			if !ok || !chars.IsASCII() {
				return value{}
			}
			set = asciiSetOf(chars.String())
		}
		s := self.String()
		from, to := 0, len(s)
		for side&sideLeft != 0 && from < to && set.has(s[from]) {
			from++
		}
		for side&sideRight != 0 && from < to && set.has(s[to-1]) {
			to--
		}
		if len(args) == 1 && from < to && s[from]|s[to-1] >= utf8.RuneSelf {
			return value{} // it may be a wide space
		}
		return t.Substring(self, from, to)
	}
}

//go:noinline
func padShortcut(side textSide) func(*thread, []value) value {
	return func(t *thread, args []value) value {
		if len(args) == 2 {
			return padShort(t, args, ' ', side)
		} else if len(args) != 3 {
			return value{}
		}
		if fill, ok := shortStrAt(args, 2); ok && len(fill.String()) == 1 {
			return padShort(t, args, fill.String()[0], side)
		}
		return value{}
	}
}

func zeroFillShortcut(t *thread, args []value) value {
	if len(args) == 2 {
		if self, ok := shortStrAt(args, 0); ok && self.String() != "" && self.String()[0] >= '0' { // so it has no sign
			return padShort(t, args, '0', sideLeft)
		}
	}
	return value{}
}

func padShort(t *thread, args []value, fill byte, side textSide) value {
	var room [64]byte
	self, ok := shortStrAt(args, 0)
	if !ok || !self.IsASCII() || !args[1].IsSmallInt() || uint64(args[1].SmallInt()) > uint64(len(room)) {
		return value{}
	}
	text := room[:args[1].SmallInt()]
	missing := len(text) - len(self.String())
	if missing <= 0 {
		return args[0]
	}
	padding, rest := text[:missing], text[missing:]
	if side == sideRight {
		rest, padding = text[:len(rest)], text[len(rest):]
	}
	for i := range padding {
		padding[i] = fill
	}
	copy(rest, self.String())
	return object.Ref(t.StrOfBytes(text))
}

func joinShortcut(t *thread, args []value) value {
	if len(args) == 2 {
		if separator, ok := shortStrAt(args, 0); ok && args[1].ItemsField() != nil {
			if joined := joinShort(t, separator.String(), *args[1].ItemsField()); joined != nil {
				return object.Ref(joined)
			}
		}
	}
	return value{}
}

//go:noinline
func affixShortcut(atEnd bool) func(*thread, []value) value {
	return func(_ *thread, args []value) value {
		if len(args) != 2 {
			return value{}
		}
		self, isStr := args[0].Object().(*object.Str)
		affix, ok := shortStrAt(args, 1)
		switch {
		case !ok || !isStr:
			return value{}
		case atEnd:
			return object.Bool(strings.HasSuffix(self.String(), affix.String()))
		}
		return object.Bool(strings.HasPrefix(self.String(), affix.String()))
	}
}

// classShortcut tests ASCII text against a table of the members of a class.
//
//go:noinline
func classShortcut(members *[256]bool) func(*thread, []value) value {
	return func(_ *thread, args []value) value {
		if len(args) != 1 {
			return value{}
		}
		self, ok := args[0].Object().(*object.Str)
		switch {
		case !ok:
		case len(self.String()) == 1:
			return object.Bool(members[self.String()[0]])
		case len(self.String()) <= shortcutText && self.IsASCII():
			return object.Bool(allBytes(self.String(), members))
		}
		return value{}
	}
}

// splitShortcut splits ASCII text at one character, or at spaces, in a single scan.
func splitShortcut(t *thread, args []value) value {
	if len(args) == 0 || len(args) > 3 {
		return value{}
	}
	self, ok := shortStrAt(args, 0)
	if !ok || !self.IsASCII() {
		return value{}
	}
	s := self.String()
	var ends [shortcutText + 1]uint8 // the last is not used, since it may be 256
	count, empty := 0, 0
	if len(args) == 1 {
		for i := range len(s) {
			if inByteSet(strSpaces, s[i]) {
				if i == 0 || inByteSet(strSpaces, s[i-1]) {
					empty++
				}
				ends[count] = uint8(i)
				count++
			}
		}
	} else if sep, ok := shortStrAt(args, 1); ok && len(sep.String()) == 1 {
		count = findAll(&ends, s, sep.String()[0])
	} else {
		return value{}
	}
	if len(args) == 3 {
		if !args[2].IsSmallInt() || args[2].SmallInt() < 0 {
			return value{}
		}
		count = int(min(int64(count), args[2].SmallInt()))
	}
	list, from := t.NewPieces(count+1-empty), 0
	for i := range count + 1 {
		to := len(s)
		if i < count {
			to = int(ends[i])
		}
		if to > from || len(args) > 1 {
			piece := t.Substring(self, from, to)
			list.AppendInRoom(&piece)
		}
		from = to + 1
	}
	t.Owe(count)
	return object.Ref(list)
}

// findAll stores the offsets of a byte in ASCII text, which it reads eight bytes at a time, and returns their number.
func findAll(offsets *[shortcutText + 1]uint8, s string, c byte) (count int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		differences := binary.LittleEndian.Uint64([]byte(s[i:i+8])) ^ ones*uint64(c)
		for found := ^(differences + ones*0x7F) & highBits; found != 0; found &= found - 1 {
			offsets[count] = uint8(i + bits.TrailingZeros64(found)/8)
			count++
		}
	}
	for ; i < len(s); i++ {
		if s[i] == c {
			offsets[count] = uint8(i)
			count++
		}
	}
	return count
}

func ordShortcut(_ *thread, args []value) value {
	if len(args) == 1 {
		if s, ok := args[0].Object().(*object.Str); ok && len(s.String()) == 1 {
			return object.Int(int(s.String()[0]))
		}
	}
	return value{}
}

func chrShortcut(t *thread, args []value) value {
	if len(args) == 1 && args[0].IsSmallInt() && uint64(args[0].SmallInt()) <= utf8.MaxRune {
		return t.NewChar(rune(args[0].SmallInt()))
	}
	return value{}
}

//go:noinline
func partitionShortcut(backward bool) func(*thread, []value) value {
	return func(t *thread, args []value) value {
		if len(args) != 2 {
			return value{}
		}
		self, isShort := shortStrAt(args, 0)
		separator, ok := shortStrAt(args, 1)
		if !isShort || !ok || separator.String() == "" {
			return value{}
		}
		s, sep, empty := self.String(), separator.String(), object.Ref(object.EmptyStr)
		var at int
		if backward {
			at = strings.LastIndex(s, sep)
		} else {
			at = strings.Index(s, sep)
		}
		parts := t.NewRow(3)
		switch items := (*[3]value)(parts.Items); {
		case at >= 0:
			items[0], items[1], items[2] = t.Substring(self, 0, at), args[1], t.Substring(self, at+len(sep), len(s))
		case backward:
			items[0], items[1], items[2] = empty, empty, args[0]
		default:
			items[0], items[1], items[2] = args[0], empty, empty
		}
		return object.Ref(parts)
	}
}

func replaceShortcut(t *thread, args []value) value {
	const maxReplacement = 16
	if len(args) != 3 {
		return value{}
	}
	self, isShort := shortStrAt(args, 0)
	old, oldOK := shortStrAt(args, 1)
	replacement, ok := shortStrAt(args, 2)
	if !isShort || !oldOK || !ok || old.String() == "" || len(replacement.String()) > maxReplacement {
		return value{}
	}
	rest := self.String()
	at := strings.Index(rest, old.String())
	if at < 0 {
		return args[0]
	}
	var room [shortcutText + maxReplacement]byte
	text := room[:0]
	for ; at >= 0; at = strings.Index(rest, old.String()) {
		if len(text)+len(rest) > shortcutText {
			return value{}
		}
		text = object.AppendShort(object.AppendShort(text, rest[:at]), replacement.String())
		rest = rest[at+len(old.String()):]
		t.Owe(1)
	}
	return object.Ref(t.StrOfBytes(object.AppendShort(text, rest)))
}

func findShortcut(_ *thread, args []value) value {
	if len(args) != 2 {
		return value{}
	}
	self, isShort := shortStrAt(args, 0)
	needle, ok := shortStrAt(args, 1)
	if !isShort || !ok || !self.IsASCII() {
		return value{}
	}
	return object.Int(strings.Index(self.String(), needle.String()))
}

// caseShortcut changes the case of the 26 letters from first on, in ASCII text.
//
//go:noinline
func caseShortcut(first byte) func(*thread, []value) value {
	return func(t *thread, args []value) value {
		var room [128]byte
		if len(args) != 1 {
			return value{}
		}
		self, ok := args[0].Object().(*object.Str)
		if !ok || len(self.String()) > len(room) || !self.IsASCII() {
			return value{}
		}
		text := room[:copy(room[:], self.String())]
		if !flipCase(room[:(len(text)+7)&^7], first) {
			return args[0]
		}
		return object.Ref(t.StrOfBytes(text))
	}
}

// encodeShortcut and decodeShortcut take UTF-8 where that changes no byte.
func encodeShortcut(t *thread, args []value) value {
	if namesUTF8(args) {
		if self, ok := shortStrAt(args, 0); ok && self.IsASCII() && len(self.String()) < shortcutText {
			return t.NewBytes(self.String())
		}
	}
	return value{}
}

func decodeShortcut(t *thread, args []value) value {
	if namesUTF8(args) {
		if self, ok := args[0].Object().(*object.Bytes); ok && len(self.String()) <= shortcutText && object.IsASCII(self.String()) {
			return t.NewASCII(self.String())
		}
	}
	return value{}
}

func namesUTF8(args []value) bool {
	if len(args) != 2 {
		return len(args) == 1
	}
	encoding, ok := shortStrAt(args, 1)
	return ok && encoding.String() == "utf-8"
}
