package format

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Spec is a parsed format specification. A zero field means that the part was left out.
type Spec struct {
	// Fill is one character, and Align one of "<>^="; neither is ever left out.
	Fill           string
	Align          byte
	Sign           byte
	NoNegativeZero bool
	Alternate      bool
	// Aligned records that Align was given, and ZeroFlag a 0 before the width, which supplies what was not.
	Aligned, ZeroFlag bool
	// PlainFill keeps separators out of the fill, even where it is zeros after the sign.
	PlainFill bool
	// Separator groups the integer digits, and FractionSeparator those after the point.
	Separator, FractionSeparator byte
	Width                        int
	// Precision is -1 if it was left out.
	Precision int
	Kind      rune
}

// ParseSpec parses a specification for formatting v.
func ParseSpec(t *thread, text string, v value) (s Spec, err error) {
	err = s.parse(t, text, v)
	return s, err
}

func isAlign(c byte) bool { return c == '<' || c == '>' || c == '^' || c == '=' }

// cursor is the unread part of a specification.
type cursor string

func (c *cursor) peek() byte {
	if *c == "" {
		return 0
	}
	return (*c)[0]
}

func (c *cursor) take() byte {
	first := (*c)[0]
	*c = (*c)[1:]
	return first
}

func (c *cursor) accept(want byte) bool {
	if c.peek() != want {
		return false
	}
	c.take()
	return true
}

// number reads decimal digits of any script, and returns -1 if there is none.
func (c *cursor) number() (int, error) {
	n := -1
	for *c != "" {
		digit, size := int((*c)[0]-'0'), 1
		if (*c)[0] >= utf8.RuneSelf {
			var r rune
			r, size = object.DecodeRune(string(*c))
			digit = decimalValue(r)
		}
		if uint(digit) > 9 {
			break
		}
		if n >= math.MaxInt/10 && n > (math.MaxInt-digit)/10 {
			return 0, object.ValueErrorf("Too many decimal digits in format string")
		}
		n, *c = max(n, 0)*10+digit, (*c)[size:]
	}
	return n, nil
}

func (c *cursor) separator() (byte, error) {
	if first := c.peek(); first != ',' && first != '_' {
		return 0, nil
	}
	separator := c.take()
	if next := c.peek(); next != separator && (next == ',' || next == '_') {
		return 0, object.ValueErrorf("Cannot specify both ',' and '_'.")
	}
	return separator, nil
}

func (s *Spec) parse(t *thread, text string, v value) (err error) {
	t.Owe(len(text) >> 3)
	c := cursor(text)
	fillSize := 1
	if c.peek() >= utf8.RuneSelf {
		_, fillSize = object.DecodeRune(text)
	}
	if len(text) > fillSize && isAlign(text[fillSize]) {
		s.Fill, s.Align, c = text[:fillSize], text[fillSize], c[fillSize+1:]
	} else if isAlign(c.peek()) {
		s.Align = c.take()
	}
	if sign := c.peek(); sign == '+' || sign == '-' || sign == ' ' {
		s.Sign = c.take()
	}
	s.NoNegativeZero = c.accept('z')
	s.Alternate = c.accept('#')
	s.Aligned, s.ZeroFlag = s.Align != 0, c.accept('0')
	isText := !v.IsFloat() && !v.IsSmallInt() && v.IsInstance(object.StrType)
	s.applyDefaults(isText)
	if s.Width, err = c.number(); err != nil {
		return err
	}
	s.Width, s.Precision = max(s.Width, 0), -1
	if s.Separator, err = c.separator(); err != nil {
		return err
	}
	if c.accept('.') {
		if s.Precision, err = c.number(); err != nil {
			return err
		}
		if s.FractionSeparator, err = c.separator(); err != nil {
			return err
		}
		if s.Precision < 0 && s.FractionSeparator == 0 {
			return object.ValueErrorf("Format specifier missing precision")
		}
	}
	if c != "" {
		kind, size := rune(c[0]), 1
		if kind >= utf8.RuneSelf {
			kind, size = object.DecodeRune(string(c))
		}
		if size < len(c) {
			return object.ValueErrorf("Invalid format specifier '%s' for object of type '%s'", text, v.TypeName())
		}
		if s.Kind = kind; kind == 0 && !v.IsInstance(object.FloatType) && !v.IsInstance(object.ComplexType) {
			return s.unknownKind(v)
		}
	} else if isText {
		s.Kind = 's'
	}
	return s.checkSeparators()
}

func (s *Spec) applyDefaults(isText bool) {
	switch {
	case s.Fill != "":
	case s.ZeroFlag:
		s.Fill = "0"
	default:
		s.Fill = " "
	}
	switch {
	case s.Align != 0:
	case isText:
		s.Align = '<'
	case s.ZeroFlag:
		s.Align = '='
	default:
		s.Align = '>'
	}
}

func (s *Spec) checkSeparators() error {
	refused := s.Separator
	switch {
	case refused == 0 || s.Kind == 0 || strings.ContainsRune("fdeEgG%F", s.Kind) || refused == '_' && s.groupSize() == 4:
		if refused = s.FractionSeparator; refused == 0 || s.Kind != 'n' {
			return nil
		}
	}
	return object.ValueErrorf("Cannot specify '%c' with '%s'.", refused, showCode(s.Kind))
}

func (s *Spec) groupSize() int {
	switch s.Kind {
	case 'b', 'o', 'x', 'X':
		return 4
	}
	return 3
}

func showCode(r rune) string {
	if r > ' ' && r < utf8.RuneSelf {
		return string(r)
	}
	return fmt.Sprintf(`\x%x`, r)
}

func (s *Spec) unknownKind(v value) error {
	return object.ValueErrorf("Unknown format code '%s' for object of type '%s'", showCode(s.Kind), v.TypeName())
}
