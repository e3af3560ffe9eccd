package civil

import (
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Parsed is what Strptime reads.
type Parsed struct {
	Fields
	Microsecond, OffsetMicroseconds int
}

// step is a directive, with the literal text of the format before it and the input that it matched.
type step struct {
	literal string
	letter  byte
	matched string
}

// Strptime parses text by a format. Both arguments are checked to be strings.
func Strptime(t *object.Thread, textValue, formatValue object.Value) (p Parsed, err error) {
	var texts [2]string
	for i, v := range [...]object.Value{textValue, formatValue} {
		s, ok := object.As[*object.Str](v)
		if !ok {
			return p, object.TypeErrorf("strptime() argument %d must be str, not %s", i+1, ArgumentType(v))
		}
		texts[i] = s.String()
	}
	if err := t.Spend(len(texts[1])); err != nil {
		return p, err
	}
	var room [10]step
	steps, err := plan(room[:0], texts[1])
	if err != nil {
		return p, err
	}
	rest, ok := match(t, steps, texts[0])
	switch err := t.Tick(); {
	case err != nil:
		return p, err
	case !ok:
		return p, object.ValueErrorf("time data %s does not match format %s", t.Describe(textValue), t.Describe(formatValue))
	case rest != "":
		return p, object.ValueErrorf("unconverted data remains: %s", rest)
	}
	return interpret(steps)
}

// ArgumentType names a value's type as the errors about a wrong argument do.
func ArgumentType(v object.Value) string {
	if v.IsNone() {
		return "None"
	}
	return v.TypeName()
}

// plan splits a format into steps. The last has no directive.
func plan(steps []step, format string) ([]step, error) {
	start := 0
	for i := 0; i < len(format); {
		if format[i] != '%' {
			i++
			continue
		}
		d := scanDirective(format[i:])
		letter, literal := canonical(d.letter), format[start:i]
		i += len(d.text)
		switch {
		case letter == '%':
			continue
		case strings.IndexByte("cxXrRTDF", letter) >= 0:
			var err error
			steps = append(steps, step{literal: literal})
			if steps, err = plan(steps, composite(letter)); err != nil {
				return nil, err
			}
		case strings.IndexByte("aAbBdfGHIjmMpSuUVwWyYzZ", letter) < 0:
			return nil, badDirective(d, format)
		default:
			for _, earlier := range steps {
				if earlier.letter == letter {
					return nil, object.ValueErrorf("'%c' is a repeated directive in format '%s'", letter, format)
				}
			}
			steps = append(steps, step{literal: literal, letter: letter})
		}
		start = i
	}
	return append(steps, step{literal: format[start:]}), nil
}

// canonical returns the directive that reads the same input as letter.
func canonical(letter byte) byte {
	if i := strings.IndexByte("eklP", letter); i >= 0 {
		return "dHIp"[i]
	}
	return letter
}

func badDirective(d directive, format string) error {
	if d.text == "%" || d.letter == ' ' {
		return object.ValueErrorf("stray %% in format '%s'", format)
	}
	return object.ValueErrorf("'%s' is a bad directive in format '%s'", d.text[len(d.text)-1:], format)
}

// match finds the first way in which the steps match the start of text, trying
// longer numbers first. No directive repeats, so the search is shallow.
func match(t *object.Thread, steps []step, text string) (rest string, ok bool) {
	if len(steps) == 0 {
		return text, true
	}
	s, before := &steps[0], len(text)
	text, ok = skipLiteral(s.literal, text)
	if t.Spend(1+len(s.literal)+before-len(text)) != nil || !ok {
		return "", false
	}
	if s.letter == 0 {
		return match(t, steps[1:], text)
	}
	for size := min(longest(s.letter), len(text)); size > 0; size-- {
		if s.matched = text[:size]; accepts(s.letter, s.matched) {
			if rest, ok = match(t, steps[1:], text[size:]); ok {
				return rest, true
			}
		}
	}
	return "", false
}

// skipLiteral ignores case, and lets any white space stand for any other.
func skipLiteral(literal, text string) (rest string, ok bool) {
	for literal != "" {
		if literal[0] == '%' {
			literal = literal[len(scanDirective(literal).text)-1:]
		}
		want, wantSize := object.DecodeRune(literal)
		got, gotSize := object.DecodeRune(text)
		switch {
		case text == "":
			return text, false
		case unicode.IsSpace(want) && unicode.IsSpace(got):
			literal, text = strings.TrimLeftFunc(literal, unicode.IsSpace), strings.TrimLeftFunc(text, unicode.IsSpace)
		case want == got || unicode.ToLower(want) == unicode.ToLower(got):
			literal, text = literal[wantSize:], text[gotSize:]
		default:
			return text, false
		}
	}
	return text, true
}

func longest(letter byte) int {
	switch letter {
	case 'u', 'w':
		return 1
	case 'a', 'b', 'j', 'Z':
		return 3
	case 'Y', 'G':
		return 4
	case 'f':
		return 6
	case 'A', 'B':
		return len("September")
	case 'z':
		return len("+00:00:00.000000")
	}
	return 2
}

// Digits returns the number that a short text of ASCII digits spells, or -1.
func Digits(text string) int {
	n := 0
	for i := range len(text) {
		if !isDigit(text[i]) {
			return -1
		}
		n = n*10 + int(text[i]-'0')
	}
	if text == "" {
		return -1
	}
	return n
}

// Microseconds reads up to six digits after a decimal point.
func Microseconds(digits string) int {
	n := Digits(digits)
	for range 6 - len(digits) {
		n *= 10
	}
	return n
}

// valueOf returns the number or the name's position that a directive's text stands for, or -1.
func valueOf(letter byte, text string) int {
	switch letter {
	case 'a', 'A':
		return findName(text, dayName, 0, 6, letter == 'a')
	case 'b', 'B':
		return findName(text, monthName, 1, 12, letter == 'b')
	case 'p':
		return findName(text, func(i int) string { return [...]string{"AM", "PM"}[i] }, 0, 1, false)
	case 'Z':
		return findName(text, func(i int) string { return [...]string{"UTC", "GMT"}[i] }, 0, 1, false)
	case 'd', 'H', 'I':
		text = strings.TrimPrefix(text, " ")
	}
	return Digits(text)
}

func findName(text string, name func(int) string, first, last int, short bool) int {
	for i := first; i <= last; i++ {
		candidate := name(i)
		if short {
			candidate = candidate[:3]
		}
		if len(candidate) == len(text) && strings.EqualFold(candidate, text) {
			return i
		}
	}
	return -1
}

func accepts(letter byte, text string) bool {
	n := valueOf(letter, text)
	within := func(low, high int) bool { return low <= n && n <= high }
	switch letter {
	case 'd':
		return within(1, 31)
	case 'm', 'I':
		return within(1, 12)
	case 'H':
		return within(0, 23)
	case 'M':
		return within(0, 59)
	case 'S':
		return within(0, 61)
	case 'j':
		return within(1, 366)
	case 'U', 'W':
		return within(0, 53)
	case 'V':
		return within(1, 53) || text == "0"
	case 'u':
		return within(1, 7)
	case 'w':
		return within(0, 6)
	case 'y', 'Y', 'G':
		return n >= 0 && len(text) == longest(letter)
	case 'z':
		_, _, _, ok := parseOffset(text)
		return ok
	}
	return n >= 0
}

// parseOffset reads Z or ±HH[:]MM[[:]SS[.ffffff]].
func parseOffset(text string) (seconds, micros int, consistent, ok bool) {
	if text == "Z" {
		return 0, 0, true, true
	}
	rest, fraction, hasFraction := strings.Cut(text[1:], ".")
	if len(rest) < 4 || text[0] != '+' && text[0] != '-' || Digits(rest[:2]) < 0 {
		return 0, 0, false, false
	}
	seconds, rest = Digits(rest[:2])*3600, rest[2:]
	parts, colons := 0, 0
	for unit := 60; unit > 0 && rest != ""; unit /= 60 {
		if rest[0] == ':' {
			rest, colons = rest[1:], colons+1
		}
		if len(rest) < 2 || uint(Digits(rest[:2])) > 59 {
			return 0, 0, false, false
		}
		seconds, rest, parts = seconds+unit*Digits(rest[:2]), rest[2:], parts+1
	}
	if hasFraction {
		micros = Microseconds(fraction)
	}
	ok = rest == "" && (!hasFraction || parts == 2 && len(fraction) <= 6 && micros >= 0)
	if text[0] == '-' {
		seconds, micros = -seconds, -micros
	}
	return seconds, micros, colons == 0 || colons == parts, ok
}
