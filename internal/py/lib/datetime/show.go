package datetime

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

var (
	nameISOFormat = object.StaticStr("isoformat")
	nameStrftime  = object.StaticStr("strftime")
)

func defineText(d *object.TypeDef, k kind) {
	addMethod(d, "__repr__(self, /)", repr)
	addMethod(d, "strftime(self, format)", strftime)
	d.Method("__str__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if k == hasBoth {
			return t.CallMethod(a[0], nameISOFormat, t.NewASCII(" "))
		}
		return t.CallMethod(a[0], nameISOFormat)
	})
	d.Method("__format__(self, format_spec, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		spec, ok := object.As[*object.Str](a[1])
		switch {
		case !ok:
			return object.Value{}, wrongArgument("__format__", 1, "str", a[1])
		case spec.Len() > 0:
			return t.CallMethod(a[0], nameStrftime, a[1])
		}
		text, err := t.Str(a[0])
		return object.RefOrNone(text), err
	})
	addMethod(d, "isoformat(self"+[...]string{hasDate: ", /)", hasTime: ", timespec='auto')", hasBoth: ", sep='T', timespec='auto')"}[k],
		func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) { return m.isoFormat(t, k, a) })
	if k&hasDate != 0 {
		addMethod(d, "ctime(self, /)", func(t *object.Thread, m *moment, _ []object.Value) (object.Value, error) {
			b, f := t.NewBuilder(), m.civil()
			civil.Strftime(t, &b, "%a %b %e %T %Y", &f, nil)
			return b.Str()
		})
	}
}

// appendDigits appends n, which is not negative, with leading zeros.
func appendDigits(dst []byte, n, digits int) []byte {
	dst = append(dst, "000000"[:digits]...)
	for i := len(dst) - 1; n > 0; i, n = i-1, n/10 {
		dst[i] += byte(n % 10)
	}
	return dst
}

// appendClock appends HH:MM:SS.ffffff.
func appendClock(dst []byte, micros int, separator string) []byte {
	seconds := micros / microsPerSecond
	dst = append(appendDigits(dst, seconds/3600, 2), separator...)
	dst = append(appendDigits(dst, seconds/60%60, 2), separator...)
	dst = append(appendDigits(dst, seconds%60, 2), '.')
	return appendDigits(dst, micros%microsPerSecond, 6)
}

func appendOffset(dst []byte, micros int, separator string) []byte {
	sign := byte('+')
	if micros < 0 {
		sign, micros = '-', -micros
	}
	dst = appendClock(append(dst, sign), micros, separator)
	switch {
	case micros%(60*microsPerSecond) == 0:
		return dst[:len(dst)-len("SS.ffffff")-len(separator)]
	case micros%microsPerSecond == 0:
		return dst[:len(dst)-len(".ffffff")]
	}
	return dst
}

// clockLength returns how much of HH:MM:SS.ffffff a timespec shows.
func (m *moment) clockLength(timespec object.Value, position int) (int, error) {
	spec, ok := object.As[*object.Str](timespec)
	if !ok {
		return 0, wrongArgument("isoformat", position, "str", timespec)
	}
	switch name := spec.String(); {
	case name == "seconds" || name == "auto" && m.micro == 0:
		return len("HH:MM:SS"), nil
	case name == "microseconds" || name == "auto":
		return len("HH:MM:SS.ffffff"), nil
	case name == "milliseconds":
		return len("HH:MM:SS.fff"), nil
	case name == "minutes":
		return len("HH:MM"), nil
	case name == "hours":
		return len("HH"), nil
	}
	return 0, object.ValueErrorf("Unknown timespec value")
}

// isoFormat is the isoformat method of the type of kind k, which for a datetime may be date.
func (m *moment) isoFormat(t *object.Thread, k kind, a []object.Value) (object.Value, error) {
	var room [48]byte
	text := room[:0]
	if k&hasDate != 0 {
		text = append(appendDigits(text, int(m.year), 4), '-')
		text = append(appendDigits(text, int(m.month), 2), '-')
		text = appendDigits(text, int(m.day), 2)
	}
	if k == hasBoth {
		separator, ok := object.As[*object.Str](a[1])
		switch {
		case !ok:
			return object.Value{}, wrongArgument("isoformat", 1, "a unicode character", a[1])
		case separator.Len() != 1:
			return object.Value{}, object.TypeErrorf("isoformat() argument 1 must be a unicode character, not a string of length %d", separator.Len())
		}
		text = append(text, separator.String()...)
	}
	if k&hasTime != 0 {
		length, err := m.clockLength(a[len(a)-1], len(a)-1)
		if err != nil {
			return object.Value{}, err
		}
		text = appendClock(text, m.microsOfDay(), ":")[:len(text)+length]
		offset, aware, err := m.offset(t, a[0])
		if err != nil {
			return object.Value{}, err
		}
		if aware {
			text = appendOffset(text, offset, ":")
		}
	}
	return t.NewStr(string(text)), nil
}

func repr(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
	b, f := t.NewBuilder(), m.fields()
	from, to := m.kind.span()
	for to > second && f[to-1] == 0 {
		to--
	}
	b.WriteString(a[0].TypeName())
	separator := "("
	for _, n := range f[from:to] {
		b.WriteString(separator)
		b.Int(int64(n))
		separator = ", "
	}
	if m.fold && m.kind == hasBoth {
		b.WriteString(", fold=1")
	}
	if m.zone != nil {
		b.WriteString(", tzinfo=")
		b.Repr(m.tzinfo())
	}
	if m.fold && m.kind == hasTime {
		b.WriteString(", fold=1")
	}
	b.Byte(')')
	return b.Str()
}

func strftime(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
	format, ok := object.As[*object.Str](a[1])
	if !ok {
		return object.Value{}, wrongArgument("strftime", 1, "str", a[1])
	}
	b, f := t.NewBuilder(), m.civil()
	civil.Strftime(t, &b, format.String(), &f, func(rest string) int { return m.writeOwnDirective(t, &b, a[0], rest) })
	return b.Str()
}

// writeOwnDirective handles %f, %z, %:z and %Z, and returns the length of the one that format starts with, or 0.
func (m *moment) writeOwnDirective(t *object.Thread, b *object.Builder, self object.Value, format string) int {
	var room [24]byte
	separator := ""
	switch {
	case strings.HasPrefix(format, "%f"):
		b.WriteBytes(appendDigits(room[:0], int(m.micro), 6))
	case strings.HasPrefix(format, "%Z"):
		name, err := m.zoneName(t, self)
		if s, ok := object.As[*object.Str](name); ok {
			b.WriteString(s.String())
		}
		b.Fail(err)
	case strings.HasPrefix(format, "%:z"):
		separator = ":"
		fallthrough
	case strings.HasPrefix(format, "%z"):
		offset, aware, err := m.offset(t, self)
		if b.Fail(err); aware {
			b.WriteBytes(appendOffset(room[:0], offset, separator))
		}
	default:
		return 0
	}
	return 2 + len(separator)
}
