// Package format converts between values and text: the format-spec
// mini-language, str.format, the % operator, and the reading and writing of numbers.
package format

import "github.com/sandboa/sandboa/internal/py/object"

type (
	thread  = object.Thread
	value   = object.Value
	builder = object.Builder
)

// Append writes format(v, spec). It allocates nothing for an exact str, float or small int.
// As always with a Builder, running out of memory may show only when it is finished.
func Append(t *thread, b *builder, v value, spec *object.Str) error {
	if isPlain(v) {
		return AppendBuiltin(t, b, v, spec.String())
	}
	s, err := t.Format(v, spec)
	if err == nil {
		b.WriteString(s.String())
	}
	return err
}

func isPlain(v value) bool {
	_, isStr := v.Object().(*object.Str)
	return isStr || v.IsSmallInt() || v.IsFloat()
}

// AppendBuiltin is the __format__ of str, int, float and complex, for instances of them and their subclasses.
func AppendBuiltin(t *thread, b *builder, v value, spec string) error {
	if spec == "" {
		return appendStr(t, b, v)
	}
	var s Spec
	if err := s.parse(t, spec, v); err != nil {
		return err
	}
	base := v
	if !isPlain(v) {
		base = v.Base()
	}
	switch o := base.Object().(type) {
	case *object.Str:
		return s.writeStr(b, o, v)
	case *object.Complex:
		return s.writeComplex(t, b, o.C, v)
	}
	if base.IsFloat() {
		return s.writeFloat(t, b, base.Float(), v)
	}
	return s.writeInt(t, b, base, v)
}

// appendStr writes str(v).
func appendStr(t *thread, b *builder, v value) error {
	switch {
	case v.IsSmallInt():
		b.Int(v.SmallInt())
	case v.IsFloat():
		var buf [32]byte
		b.WriteBytes(AppendFloat(buf[:0], v.Float()))
	default:
		s, err := t.Str(v)
		if err != nil {
			return err
		}
		b.WriteString(s.String())
	}
	return nil
}

func (s *Spec) writeStr(b *builder, text *object.Str, owner value) error {
	switch {
	case s.Kind != 0 && s.Kind != 's':
		return s.unknownKind(owner)
	case s.Sign == ' ':
		return object.ValueErrorf("Space not allowed in string format specifier")
	case s.Sign != 0:
		return object.ValueErrorf("Sign not allowed in string format specifier")
	case s.NoNegativeZero:
		return object.ValueErrorf("Negative zero coercion (z) not allowed in string format specifier")
	case s.Alternate:
		return object.ValueErrorf("Alternate form (#) not allowed in string format specifier")
	case s.Align == '=':
		return object.ValueErrorf("'=' alignment not allowed in string format specifier")
	}
	s.writeTruncated(b, text)
	return nil
}

func (s *Spec) writeTruncated(b *builder, text *object.Str) {
	if s.Precision >= 0 && s.Precision < text.Len() {
		s.writePadded(b, text.String()[:text.Offset(s.Precision)], s.Precision)
	} else {
		s.writePadded(b, text.String(), text.Len())
	}
}
