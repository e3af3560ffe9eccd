package re

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

// RegexFlag behaves as an enum.IntFlag but is native, so that importing re does not import enum.
var (
	flagType     = object.NewType("re.RegexFlag", object.IntType, object.LikeClass)
	flagMetaType = object.NewType("enum.EnumType", object.TypeType, object.LikeClass)
)

// members are the flags in the order in which a RegexFlag lists them.
var members = [...]struct {
	bit          regex.Flags
	name, letter string
}{
	{regex.ASCII, "ASCII", "A"}, {regex.IgnoreCase, "IGNORECASE", "I"}, {regex.Locale, "LOCALE", "L"}, {regex.Unicode, "UNICODE", "U"},
	{regex.Multiline, "MULTILINE", "M"}, {regex.DotAll, "DOTALL", "S"}, {regex.Verbose, "VERBOSE", "X"}, {regex.Debug, "DEBUG", ""},
}

const (
	commonFlags = 2 * regex.ASCII
	namedBits   = commonFlags - regex.IgnoreCase
	flagSize    = 16
)

// flag is a RegexFlag. Its bits are not negative.
type flag struct {
	object.Header
	bits regex.Flags
}

func (*flag) Type() *object.Type     { return flagType }
func (*flag) Walk(w *object.Walker)  { w.Add(flagSize) }
func (f *flag) Unwrap() object.Value { return object.Int(int(f.bits)) }

// sharedFlags holds every combination of the members, so that equal ones are identical.
var sharedFlags = sync.OnceValue(func() *[commonFlags]flag {
	all := new([commonFlags]flag)
	for i := range all {
		all[i].bits = regex.Flags(i)
		all[i].Freeze()
	}
	return all
})

func commonFlag(set regex.Flags) object.Value { return object.Ref(&sharedFlags()[set]) }

// newFlag converts an int. A negative one counts down from the next power of two that covers it.
func newFlag(t *object.Thread, n object.Value) (object.Value, error) {
	const maxBits = 62
	if !n.IsSmallInt() || n.SmallInt() <= -1<<maxBits || n.SmallInt() >= 1<<maxBits {
		return object.Value{}, object.OverflowErrorf("a RegexFlag of more than %d bits is not supported; use an int", maxBits)
	}
	set := regex.Flags(n.SmallInt())
	switch {
	case set < -commonFlags:
		set += 1 << bits.Len(uint(-set))
	case set < 0:
		set += commonFlags
	}
	if set < commonFlags {
		return commonFlag(set), nil
	}
	t.Note(flagSize)
	return object.Ref(&flag{bits: set}), nil
}

// eachFlagName visits every member and alias.
func eachFlagName(visit func(name string, value object.Value)) {
	visit("NOFLAG", commonFlag(0))
	for _, m := range members {
		visit(m.name, commonFlag(m.bit))
		if m.letter != "" {
			visit(m.letter, commonFlag(m.bit))
		}
	}
}

// flagWords returns the names of the members in a set.
func flagWords(set regex.Flags) (words []string) {
	if set == 0 {
		return []string{"NOFLAG"}
	}
	for _, m := range members {
		if set&m.bit != 0 {
			words = append(words, m.name)
		}
	}
	return words
}

// spell joins the names of the members, each after prefix, and any other bits. It returns "" if there is no member.
func (f *flag) spell(prefix string) string {
	words := flagWords(f.bits)
	if words == nil {
		return ""
	}
	text := prefix + strings.Join(words, "|"+prefix)
	if other := f.bits &^ namedBits; other != 0 {
		text += fmt.Sprintf("|%#x", int(other))
	}
	return text
}

func flagsIn(set regex.Flags) (flags []object.Value) {
	for _, m := range members {
		if set&m.bit != 0 {
			flags = append(flags, commonFlag(m.bit))
		}
	}
	return flags
}

func iterate(t *object.Thread, items []object.Value) (object.Value, error) {
	return object.Ref(object.TupleOf(items...).Iterate(t)), nil
}

func init() {
	flagType.Meta = flagMetaType
	flagType.Define(defineFlag).Define(defineFlagOperators)
	flagMetaType.Define(defineFlagClass)
}

func defineFlag(d *object.TypeDef) {
	eachFlagName(d.Value)
	d.New("(cls, value)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if n, ok := a[1].AsInt(); ok {
			return newFlag(t, n)
		}
		text, err := t.Repr(a[1])
		if err != nil {
			return object.Value{}, err
		}
		return object.Value{}, object.ValueErrorf("%s is not a valid RegexFlag", text)
	})
	for _, format := range [...]string{"%s", "_%s_"} {
		defineField(d, fmt.Sprintf(format, "value"), (*flag).Unwrap)
		d.Getter(fmt.Sprintf(format, "name"), func(t *object.Thread, self object.Value) (object.Value, error) {
			if name := object.Self[*flag](self).spell(""); name != "" {
				return t.NewASCII(name), nil
			}
			return object.None, nil
		})
	}
	d.Method("__repr__(self, /)", flagRepr)
	d.Method("__str__(self, /)", flagRepr)
	d.Method("__reduce_ex__(self, protocol, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.NewTuple(object.Ref(flagType), t.NewTuple(a[0].Base())), nil
	})
	defineImmutable(d)
}

func flagRepr(t *object.Thread, a []object.Value) (object.Value, error) {
	f := object.Self[*flag](a[0])
	if text := f.spell("re."); text != "" {
		return t.NewASCII(text), nil
	}
	return t.NewASCII(fmt.Sprintf("re.RegexFlag(%d)", f.bits)), nil
}

func defineFlagOperators(d *object.TypeDef) {
	for _, o := range [...]op.Binary{op.And, op.Or, op.Xor} {
		d.Binary(o, func(t *object.Thread, left, right object.Value) (object.Value, error) {
			x, leftIsInt := left.AsInt()
			y, rightIsInt := right.AsInt()
			if !leftIsInt || !rightIsInt {
				return object.NotImplemented, nil
			}
			n, err := t.Binary(o, x, y)
			if err != nil {
				return n, err
			}
			return newFlag(t, n)
		})
	}
	d.Method("__invert__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return newFlag(t, object.Int(int(^object.Self[*flag](a[0]).bits)))
	})
	d.Method("__contains__(self, other, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		other, ok := a[1].Object().(*flag)
		if !ok {
			return object.Value{}, object.TypeErrorf("unsupported operand type(s) for 'in': '%s' and 'RegexFlag'", a[1].Type().QualName)
		}
		return object.Bool(other.bits&^object.Self[*flag](a[0]).bits == 0), nil
	})
	d.Method("__iter__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return iterate(t, flagsIn(object.Self[*flag](a[0]).bits))
	})
	d.Method("__len__(self, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Int(bits.OnesCount(uint(object.Self[*flag](a[0]).bits))), nil
	})
}

func defineFlagClass(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", func(*object.Thread, []object.Value) (object.Value, error) {
		return object.Value{}, object.TypeErrorf("<enum 'RegexFlag'> cannot be extended; derive from enum.IntFlag instead")
	})
	d.Method("__repr__(self, /)", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return t.NewASCII("<flag 'RegexFlag'>"), nil
	})
	d.Method("__iter__(self, /)", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return iterate(t, flagsIn(namedBits))
	})
	d.Method("__reversed__(self, /)", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		flags := flagsIn(namedBits)
		slices.Reverse(flags)
		return iterate(t, flags)
	})
	d.Method("__len__(self, /)", func(*object.Thread, []object.Value) (object.Value, error) { return object.Int(len(members)), nil })
	d.Method("__contains__(self, value, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Bool(a[1].IsInstance(object.IntType)), nil
	})
	d.Method("__getitem__(self, name, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		byName, err := flagsByName(t, a[0])
		if err != nil {
			return byName, err
		}
		return t.GetItem(byName, a[1])
	})
	d.Getter("__members__", flagsByName)
}

func flagsByName(t *object.Thread, _ object.Value) (_ object.Value, err error) {
	defer t.CloseScope(t.OpenScope())
	byName := t.NewDict()
	eachFlagName(func(name string, value object.Value) {
		if err == nil {
			err = byName.SetName(t, name, value)
		}
	})
	if err != nil {
		return object.Value{}, err
	}
	return builtins.NewMappingProxy(t, object.Ref(byName)), nil
}
