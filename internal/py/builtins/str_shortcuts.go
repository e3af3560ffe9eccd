package builtins

import (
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
	if len(args) != 1 && len(args) != 2 {
		return value{}
	}
	self, ok := shortStrAt(args, 0)
	if !ok || !self.IsASCII() {
		return value{}
	}
	s := self.String()
	var ends [shortcutText + 1]uint16
	count, empty := 0, 0
	if len(args) == 1 {
		for i := range len(s) {
			if inByteSet(strSpaces, s[i]) {
				if i == 0 || inByteSet(strSpaces, s[i-1]) {
					empty++
				}
				ends[count] = uint16(i)
				count++
			}
		}
	} else if sep, ok := shortStrAt(args, 1); ok && len(sep.String()) == 1 {
		separator := sep.String()[0]
		for i := range len(s) {
			ends[count] = uint16(i)
			if s[i] == separator {
				count++
			}
		}
	} else {
		return value{}
	}
	ends[count] = uint16(len(s))
	list, from := t.NewShortList(count+1-empty), 0
	for _, end := range ends[:count+1] {
		if to := int(end); to > from || len(args) == 2 {
			list.Items = append(list.Items, t.Substring(self, from, to))
		}
		from = int(end) + 1
	}
	t.Owe(count)
	return object.Ref(list)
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
