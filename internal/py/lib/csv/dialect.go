package csv

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	quoteMinimal = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
)

var quotingNames = [...]string{"QUOTE_MINIMAL", "QUOTE_ALL", "QUOTE_NONNUMERIC", "QUOTE_NONE", "QUOTE_STRINGS", "QUOTE_NOTNULL"}

// noChar stands for a quote or escape character that is not set.
const noChar = -1

// dialect is a checked set of options. It never changes.
type dialect struct {
	object.Header
	delimiter, quote, escape              rune
	doubleQuote, skipInitialSpace, strict bool
	quoting                               int
	terminator                            string
}

var dialectType = object.NewType("_csv.Dialect", nil, 0)

func init() { dialectType.Define(defineDialect) }

func excelDialect() *dialect {
	return &dialect{delimiter: ',', quote: '"', escape: noChar, doubleQuote: true, terminator: "\r\n"}
}

func (*dialect) Type() *object.Type      { return dialectType }
func (d *dialect) Walk(w *object.Walker) { w.Add(48 + len(d.terminator)) }

var optionNames = []string{"delimiter", "doublequote", "escapechar", "lineterminator", "quotechar", "quoting", "skipinitialspace", "strict"}

func defineDialect(d *object.TypeDef) {
	for _, name := range optionNames {
		d.Getter(name, func(t *thread, self value) (value, error) { return object.Self[*dialect](self).option(t, name), nil })
	}
}

func (d *dialect) option(t *thread, name string) value {
	char := d.delimiter
	switch name {
	case "doublequote":
		return object.Bool(d.doubleQuote)
	case "skipinitialspace":
		return object.Bool(d.skipInitialSpace)
	case "strict":
		return object.Bool(d.strict)
	case "quoting":
		return object.Int(d.quoting)
	case "lineterminator":
		return t.NewStr(d.terminator)
	case "escapechar":
		char = d.escape
	case "quotechar":
		char = d.quote
	}
	if char == noChar {
		return object.None
	}
	return t.NewChar(char)
}

func (d *dialect) setOption(t *thread, name string, v value) (err error) {
	switch name {
	case "delimiter":
		d.delimiter, err = charOption(name, v, "")
	case "escapechar":
		d.escape, err = charOption(name, v, " or None")
	case "quotechar":
		d.quote, err = charOption(name, v, " or None")
	case "doublequote":
		d.doubleQuote, err = t.Truth(v)
	case "skipinitialspace":
		d.skipInitialSpace, err = t.Truth(v)
	case "strict":
		d.strict, err = t.Truth(v)
	case "quoting":
		if v.Type() != object.IntType {
			return object.TypeErrorf(`"quoting" must be an integer, not %s`, v.TypeName())
		}
		d.quoting, err = t.ToInt(v)
	case "lineterminator":
		s, ok := object.As[*object.Str](v)
		if !ok {
			return object.TypeErrorf(`"lineterminator" must be a string, not %s`, v.TypeName())
		}
		d.terminator = s.String()
	}
	return err
}

func charOption(name string, v value, orNone string) (rune, error) {
	s, ok := object.As[*object.Str](v)
	switch {
	case v.IsNone() && orNone != "":
		return noChar, nil
	case !ok:
		return 0, object.TypeErrorf(`"%s" must be a unicode character%s, not %s`, name, orNone, v.TypeName())
	case s.Len() != 1:
		return 0, object.TypeErrorf(`"%s" must be a unicode character%s, not a string of length %d`, name, orNone, s.Len())
	}
	char, _ := object.DecodeRune(s.String())
	return char, nil
}

// newDialect combines a dialect's name or description with keyword options. Either may be absent.
func newDialect(t *thread, base, keywords value) (_ *dialect, err error) {
	options, _ := object.As[*object.Dict](keywords.Or(object.Ref(new(object.Dict))))
	for key := range options.All() {
		switch name := object.Self[*object.Str](key).String(); {
		case name == "dialect" && base.Present():
			return nil, object.TypeErrorf("argument for function given by name ('dialect') and position (1)")
		case name == "dialect":
			base = options.GetName(name)
		case !slices.Contains(optionNames, name):
			return nil, object.TypeErrorf("this function%s", strings.TrimPrefix(object.UnexpectedKeyword("", name, optionNames).Error(), "TypeError: ()"))
		}
	}
	if base.Present() && base.IsInstance(object.StrType) {
		if base, err = knownDialect(settingsOf(t).dialects.Get(t, base)); err != nil {
			return nil, err
		}
	}
	d, hasQuoting := excelDialect(), false
	for _, name := range optionNames {
		v := options.GetName(name)
		if v.Absent() && base.Present() {
			v, err = t.OptionalAttr(base, t.MakeStr(name))
		}
		if v.Present() {
			err = d.setOption(t, name, v)
			hasQuoting = hasQuoting || name == "quoting"
		}
		if err != nil {
			return nil, err
		}
	}
	if d.quote == noChar && !hasQuoting {
		d.quoting = quoteNone
	}
	t.Note(48)
	return d, d.check()
}

func (d *dialect) check() error {
	switch {
	case d.quoting < 0 || d.quoting >= len(quotingNames):
		return object.TypeErrorf(`bad "quoting" value`)
	case d.quote == noChar && d.quoting != quoteNone:
		return object.TypeErrorf("quotechar must be set if quoting enabled")
	}
	names, chars := [...]string{"delimiter", "escapechar", "quotechar"}, [...]rune{d.delimiter, d.escape, d.quote}
	for i, char := range chars {
		switch {
		case char == '\r' || char == '\n' || char == ' ' && i > 0 && d.skipInitialSpace:
			return object.ValueErrorf("bad %s value", names[i])
		case d.inTerminator(char):
			return object.ValueErrorf("bad %s or lineterminator value", names[i])
		}
	}
	for i, char := range chars {
		if j := slices.Index(chars[i+1:], char); j >= 0 && char != noChar {
			return object.ValueErrorf("bad %s or %s value", names[i], names[i+1+j])
		}
	}
	return nil
}

func (d *dialect) inTerminator(char rune) bool {
	var room [4]byte
	return char != noChar && strings.Contains(d.terminator, string(object.AppendRune(room[:0], char)))
}

// byteSet marks the bytes at which scanning must stop to look.
type byteSet [256]bool

// notableBytes returns the line breaks, and the first bytes of the dialect's characters and of those in more.
func (d *dialect) notableBytes(more string) (set byteSet) {
	var room [4]byte
	for _, char := range [...]rune{'\r', '\n', d.delimiter, d.quote, d.escape} {
		if char != noChar {
			set[object.AppendRune(room[:0], char)[0]] = true
		}
	}
	for i := range object.Runes(more) {
		set[more[i]] = true
	}
	return set
}

// span returns the length of the start of text that has none of the bytes.
func (set *byteSet) span(text string) int {
	for i := range len(text) {
		if set[text[i]] {
			return i
		}
	}
	return len(text)
}
