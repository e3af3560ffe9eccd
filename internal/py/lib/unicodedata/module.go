// Package unicodedata is Python's unicodedata module.
package unicodedata

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() { object.RegisterModule(&object.ModuleSpec{Name: "unicodedata", Define: define}) }

func define(d *object.ModuleDef) {
	d.Doc("The properties of Unicode characters.")
	d.Value("unidata_version", object.Ref(object.StaticStr(unicode.Version)))
	d.Func("lookup(name, /)", lookup)
	d.Func("normalize(form, unistr, /)", func(t *thread, a []value) (value, error) { return normalize(t, "normalize", a) })
	d.Func("is_normalized(form, unistr, /)", func(t *thread, a []value) (value, error) {
		normal, err := normalize(t, "is_normalized", a)
		if err != nil {
			return value{}, err
		}
		return object.Bool(object.Self[*object.Str](normal).String() == object.Self[*object.Str](a[1]).String()), nil
	})
	text := func(name string, get func(rune) string) {
		property(d, name, "", func(t *thread, r rune) value { return t.NewASCII(get(r)) })
	}
	var categoryNames [len(categories) + 1]value
	for i := range categoryNames {
		categoryNames[i] = object.Ref(object.StaticStr(categoryName(uint8(i))))
	}
	property(d, "category", "", func(_ *thread, r rune) value { return categoryNames[traitsOf(r).category] })
	text("bidirectional", direction)
	text("decomposition", decomposition)
	text("east_asian_width", func(r rune) string {
		if object.IsSurrogate(r) {
			return "N"
		}
		return [...]string{
			width.Neutral: "N", width.EastAsianAmbiguous: "A", width.EastAsianWide: "W",
			width.EastAsianNarrow: "Na", width.EastAsianFullwidth: "F", width.EastAsianHalfwidth: "H",
		}[width.LookupRune(r).Kind()]
	})
	property(d, "combining", "", func(_ *thread, r rune) value { return object.Int(int(traitsOf(r).class)) })
	property(d, "mirrored", "", func(_ *thread, r rune) value { return object.Int64(object.Bool(ucd.IsMirrored(r)).SmallInt()) })
	property(d, "name", "no such name", func(t *thread, r rune) value {
		if name := syntax.RuneName(r); name != "" {
			return t.NewASCII(name)
		}
		return value{}
	})
	property(d, "decimal", "not a decimal", integer(ucd.IsDecimal))
	property(d, "digit", "not a digit", integer(ucd.IsDigit))
	property(d, "numeric", "not a numeric character", func(_ *thread, r rune) value {
		if n, ok := ucd.Numeric(r); ok {
			return object.Float(n)
		}
		return value{}
	})
}

func integer(has func(rune) bool) func(*thread, rune) value {
	return func(_ *thread, r rune) value {
		if n, _ := ucd.Numeric(r); has(r) {
			return object.Int(int(n))
		}
		return value{}
	}
}

// property adds a function of one character. If get can return absent, it takes a default, or else raises missing.
func property(d *object.ModuleDef, name, missing string, get func(*thread, rune) value) {
	parameters, what := "(chr, /)", name+"() argument"
	if missing != "" {
		parameters, what = "(chr, default=?, /)", what+" 1"
	}
	d.Func(name+parameters, func(t *thread, a []value) (value, error) {
		s, ok := object.As[*object.Str](a[0])
		if !ok {
			return value{}, object.WrongArgument(what, "a unicode character", a[0])
		}
		if s.Len() != 1 {
			return value{}, object.TypeErrorf("%s must be a unicode character, not a string of length %d", strings.Replace(what, "()", "():", 1), s.Len())
		}
		r, _ := object.DecodeRune(s.String())
		if result := get(t, r); result.Present() {
			return result, nil
		}
		if a[1].Absent() {
			return value{}, object.ValueErrorf("%s", missing)
		}
		return a[1], nil
	}).Shortcut = func(t *thread, a []value) value {
		if len(a) == 1 {
			if s, ok := a[0].Object().(*object.Str); ok && s.String() != "" {
				if r, size := object.DecodeRune(s.String()); size == len(s.String()) {
					return get(t, r)
				}
			}
		}
		return value{}
	}
}

// categories has the commonest first.
var categories = [...]struct {
	name  string
	table *unicode.RangeTable
}{
	{"Ll", unicode.Ll}, {"Lu", unicode.Lu}, {"Zs", unicode.Zs}, {"Nd", unicode.Nd}, {"Po", unicode.Po}, {"Lo", unicode.Lo},
	{"Mn", unicode.Mn}, {"So", unicode.So}, {"Cc", unicode.Cc}, {"Pd", unicode.Pd}, {"Ps", unicode.Ps}, {"Pe", unicode.Pe},
	{"Sm", unicode.Sm}, {"Sc", unicode.Sc}, {"Sk", unicode.Sk}, {"Pc", unicode.Pc}, {"Pi", unicode.Pi}, {"Pf", unicode.Pf},
	{"Cf", unicode.Cf}, {"Lm", unicode.Lm}, {"Lt", unicode.Lt}, {"Mc", unicode.Mc}, {"Me", unicode.Me}, {"Nl", unicode.Nl},
	{"No", unicode.No}, {"Zl", unicode.Zl}, {"Zp", unicode.Zp}, {"Cs", unicode.Cs}, {"Co", unicode.Co},
}

// categoryIndex returns a position in categories, or the one after them for a character that is not assigned.
func categoryIndex(r rune) uint8 {
	for i := range uint8(len(categories)) {
		if unicode.Is(categories[i].table, r) {
			return i
		}
	}
	return uint8(len(categories))
}

func categoryName(index uint8) string {
	if int(index) == len(categories) {
		return "Cn"
	}
	return categories[index].name
}

func decomposition(r rune) string {
	if !isHangul(r) {
		return ucd.Decomposition(r)
	}
	return strings.Trim(fmt.Sprintf("%04X", []rune(norm.NFD.String(string(r)))), "[]")
}

func direction(r rune) string {
	switch {
	case object.IsSurrogate(r):
		return "L"
	case categoryName(traitsOf(r).category) == "Cn":
		return ""
	}
	properties, _ := bidi.LookupRune(r)
	return [...]string{
		bidi.L: "L", bidi.R: "R", bidi.EN: "EN", bidi.ES: "ES", bidi.ET: "ET", bidi.AN: "AN", bidi.CS: "CS", bidi.B: "B",
		bidi.S: "S", bidi.WS: "WS", bidi.ON: "ON", bidi.BN: "BN", bidi.NSM: "NSM", bidi.AL: "AL", bidi.LRO: "LRO",
		bidi.RLO: "RLO", bidi.LRE: "LRE", bidi.RLE: "RLE", bidi.PDF: "PDF", bidi.LRI: "LRI", bidi.RLI: "RLI",
		bidi.FSI: "FSI", bidi.PDI: "PDI",
	}[properties.Class()]
}

func lookup(t *thread, a []value) (value, error) {
	name, err := object.StrArgument("lookup() argument", a[0], "")
	if err != nil {
		return value{}, err
	}
	r, ok := syntax.LookupRune(name)
	if !ok {
		return value{}, object.Errorf(object.KeyError, "undefined character name '%s'", name)
	}
	return t.NewChar(r), nil
}
