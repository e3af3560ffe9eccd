package builtins

import (
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// translation is what a character becomes: text, or else the character r unless that is negative.
type translation struct {
	text  *object.Str
	r     rune
	known bool
}

func translationOf(t *thread, table value, r rune) (translation, error) {
	var to value
	var err error
	if d, ok := table.Object().(*object.Dict); ok {
		to, err = d.Get(t, object.Int(int(r)))
	} else if to, err = t.GetItem(table, object.Int(int(r))); object.Matches(err, object.LookupError) {
		to, err = value{}, nil
	}
	if err != nil || to.Absent() {
		return translation{r: r, known: true}, err
	}
	if s, ok := object.As[*object.Str](to); ok {
		return translation{text: s, r: -1, known: true}, nil
	}
	n, isInt := to.AsInt()
	switch {
	case to.IsNone():
		return translation{text: object.EmptyStr, r: -1, known: true}, nil
	case !isInt:
		return translation{}, object.TypeErrorf("character mapping must return integer, None or str")
	case !n.IsSmallInt() || uint64(n.SmallInt()) > unicode.MaxRune:
		return translation{}, object.ValueErrorf("character mapping must be in range(0x110000)")
	}
	return translation{r: rune(n.SmallInt()), known: true}, nil
}

func strTranslate(t *thread, a []value) (value, error) {
	var ascii [utf8.RuneSelf]translation
	b := t.NewBuilder()
	for _, r := range object.Runes(object.Self[*object.Str](a[0]).String()) {
		var to translation
		if r < utf8.RuneSelf {
			to = ascii[r]
		}
		err := t.Tick()
		if !to.known && err == nil {
			if to, err = translationOf(t, a[1], r); r < utf8.RuneSelf && (to.text == nil || len(to.text.String()) <= utf8.UTFMax) {
				ascii[r] = to
			}
		}
		switch {
		case err != nil:
			return value{}, err
		case uint32(to.r) < utf8.RuneSelf:
			b.Byte(byte(to.r))
		case to.r >= 0:
			b.Rune(to.r)
		default:
			b.WriteString(to.text.String())
		}
	}
	return b.Str()
}

func strMakeTrans(t *thread, a []value) (value, error) {
	if a[1].Absent() {
		return translationsFromDict(t, a[0])
	}
	to, err := object.StrArgument("maketrans() argument 2", a[1], "")
	if err != nil {
		return value{}, err
	}
	deleted, err := object.StrArgument("maketrans() argument 3", a[2], "")
	if err != nil {
		return value{}, err
	}
	from, ok := object.As[*object.Str](a[0])
	if !ok {
		return value{}, object.TypeErrorf("first maketrans argument must be a string if there is a second argument")
	}
	if from.Len() != object.CountRunes(to) {
		return value{}, object.ValueErrorf("the first two maketrans arguments must have equal length")
	}
	table := t.NewDict()
	for _, chars := range [...]string{from.String(), deleted} {
		for _, r := range object.Runes(chars) {
			result := object.None
			if to != "" {
				mapped, size := object.DecodeRune(to)
				result, to = object.Int(int(mapped)), to[size:]
			}
			if err := table.Set(t, object.Int(int(r)), result); err != nil {
				return value{}, err
			}
			if err := t.Tick(); err != nil {
				return value{}, err
			}
		}
	}
	return object.Ref(table), nil
}

func translationsFromDict(t *thread, v value) (value, error) {
	source, ok := v.Object().(*object.Dict)
	if !ok {
		return value{}, object.TypeErrorf("if you give only one argument to maketrans it must be a dict")
	}
	table := t.NewDict()
	for key, result := range source.All() {
		if s, ok := object.As[*object.Str](key); ok {
			if s.Len() != 1 {
				return value{}, object.ValueErrorf("string keys in translatetable must be of length 1")
			}
			r, _ := object.DecodeRune(s.String())
			key = object.Int(int(r))
		} else if _, ok := key.AsInt(); !ok {
			return value{}, object.TypeErrorf("keys in translate table must be strings or integers")
		}
		if err := table.Set(t, key, result); err != nil {
			return value{}, err
		}
	}
	return object.Ref(table), t.Spend(table.Len())
}
