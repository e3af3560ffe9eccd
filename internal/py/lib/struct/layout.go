package pystruct

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

// layout is a parsed format.
type layout struct {
	object.Header
	format       string
	fields       []field
	size, values int
	native       bool
}

// field is repeat items in a row. A string is one item, as long as its count, and a complex has two parts.
type field struct {
	packed.Item
	offset, repeat, stride int
}

const fieldSize = 40

func (*layout) Type() *object.Type { return structType }

func (l *layout) Walk(w *object.Walker) { w.Add(72 + len(l.format) + cap(l.fields)*fieldSize) }

func formatText(format value) (string, error) {
	switch o := format.Base().Object().(type) {
	case *object.Str:
		return o.String(), nil
	case *object.Bytes:
		return o.String(), nil
	}
	return "", object.TypeErrorf("Struct() argument 1 must be a str or bytes object, not %s", format.TypeName())
}

func parse(t *thread, format string) (*layout, error) {
	if strings.IndexByte(format, 0) >= 0 {
		return nil, errorf("embedded null character")
	}
	if err := t.ChargeItems(len(format), fieldSize); err != nil {
		return nil, err
	}
	l := &layout{format: format, native: true, fields: make([]field, 0, len(format))}
	t.Keep(object.Ref(l))
	bigEndian := false
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		l.native, bigEndian = format[0] == '@', format[0] == '>' || format[0] == '!'
		format = format[1:]
	}
	const tooLong = "total struct size too long"
	count, counted := 0, false
	for i := range len(format) {
		c := format[i]
		switch {
		case c-'0' < 10:
			if count > (math.MaxInt-int(c-'0'))/10 {
				return nil, errorf(tooLong)
			}
			count, counted = count*10+int(c-'0'), true
			continue
		case !counted && strings.IndexByte(" \t\n\r\v\f", c) >= 0:
			continue
		case !counted:
			count = 1
		}
		f, ok := l.newField(c, count)
		if !ok {
			return nil, errorf("bad char in struct format")
		}
		if f.BigEndian = bigEndian; f.offset < 0 || f.stride > 0 && f.repeat > (math.MaxInt-f.offset)/f.stride {
			return nil, errorf(tooLong)
		}
		if l.size = f.offset + f.repeat*f.stride; c != 'x' {
			l.fields, l.values = append(l.fields, f), l.values+f.repeat
		}
		count, counted = 0, false
	}
	if counted {
		return nil, errorf("repeat count given without format specifier")
	}
	return l, nil
}

// newField places a field after the others.
func (l *layout) newField(code byte, count int) (f field, ok bool) {
	f = field{offset: l.size, repeat: count}
	parts := 1
	switch code {
	case 's', 'p', 'x':
		f.Code, f.repeat, f.stride = code, 1, count
		return f, true
	case 'F', 'D':
		f.Item, ok = packed.Native(code | 0x20)
		f.Code, parts = code, 2
	default:
		f.Item, ok = packed.Native(code)
	}
	switch {
	case !ok:
	case l.native:
		f.offset += (f.Size - f.offset%f.Size) % f.Size
	case code == 'l' || code == 'L':
		f.Size = 4
	case code == 'n' || code == 'N' || code == 'P':
		ok = false
	}
	f.stride = parts * f.Size
	return f, ok
}
