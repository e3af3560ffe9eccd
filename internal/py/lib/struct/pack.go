package pystruct

import (
	"errors"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

func (l *layout) pack(t *thread, values []value) (value, error) {
	b := t.NewBuilder()
	b.Fail(l.encode(t, &b, "pack", values))
	return b.Bytes()
}

// encode fills an empty builder.
func (l *layout) encode(t *thread, b *object.Builder, function string, values []value) error {
	if len(values) != l.values {
		return errorf("%s expected %d items for packing (got %d)", function, l.values, len(values))
	}
	if !b.Grow(l.size) {
		return b.Err()
	}
	t.Owe(len(values) + len(l.fields))
	b.Truncate(l.size)
	data := b.Peek()
	clear(data)
	for n := range l.fields {
		f := &l.fields[n]
		for i := range f.repeat {
			place := data[f.offset+i*f.stride:][:f.stride]
			if f.putPlain(place, &values[i]) {
				continue
			}
			if err := f.put(t, place, values[i]); err != nil {
				return err
			}
		}
		values = values[f.repeat:]
	}
	return nil
}

// putPlain writes a number that needs no converting, and reports whether v was one.
func (f *field) putPlain(place []byte, v *value) bool {
	bits, ok := f.PlainBits(v)
	if ok = ok && f.stride == f.Size && f.Size > 0; ok {
		f.Put(place, bits)
	}
	return ok
}

func (f *field) put(t *thread, place []byte, v value) error {
	switch f.Code {
	case 's', 'p':
		return putString(t, f.Code, place, v)
	case 'F', 'D':
		return putComplex(t, f, place, v)
	}
	bits, err := f.Bits(t, v)
	isInteger := f.Kind == packed.Signed || f.Kind == packed.Unsigned
	switch outOfRange := errors.Is(err, packed.ErrRange); {
	case err == nil:
		f.Put(place, bits)
		return nil
	case f.Kind == packed.Char:
		return errorf("char format requires a bytes object of length 1")
	case outOfRange && isInteger:
		least, greatest := f.Limits()
		return errorf("'%c' format requires %d <= number <= %d", f.Code, least, greatest)
	case outOfRange:
		return object.OverflowErrorf("float too large to pack with %c format", f.Code)
	case isInteger && !t.HasIndex(v):
		return errorf("required argument is not an integer")
	case f.Kind == packed.Float && object.Matches(err, object.ExceptionType):
		return errorf("required argument is not a float")
	}
	return err
}

func putString(t *thread, code byte, place []byte, v value) error {
	if !v.IsInstance(object.BytesType) && !v.IsInstance(object.ByteArrayType) {
		return errorf("argument for '%c' must be a bytes object", code)
	}
	s, err := t.BytesOf(v)
	if code == 's' {
		copy(place, s)
	} else if len(place) > 0 {
		place[0] = byte(min(copy(place[1:], s), 0xFF))
	}
	return err
}

func putComplex(t *thread, f *field, place []byte, v value) error {
	if v.IsInstance(object.StrType) {
		return errorf("required argument is not a complex")
	}
	v, err := t.Call(object.Ref(object.ComplexType), v)
	if object.Matches(err, object.TypeError) {
		return errorf("required argument is not a complex")
	}
	if err != nil {
		return err
	}
	c := object.Self[*object.Complex](v).C
	for i, part := range [...]float64{real(c), imag(c)} {
		bits, err := f.FloatBits(part)
		if err != nil {
			return object.OverflowErrorf("float too large to pack with f format")
		}
		f.Put(place[i*f.Size:], bits)
	}
	return nil
}

func (l *layout) packInto(t *thread, a []value) (value, error) {
	offset, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	if err := l.encode(t, &b, "pack_into", a[2:]); err != nil {
		return value{}, err
	}
	buffer, err := object.WritableBytes("argument", a[0])
	if err != nil {
		return value{}, err
	}
	if offset < 0 && offset+l.size > 0 {
		return value{}, errorf("no space to pack %d bytes at offset %d", l.size, offset)
	}
	if offset, err = l.locate("pack_into", "packing", offset, len(buffer)); err == nil {
		copy(buffer[offset:], b.Peek())
		b.Truncate(0)
		_, err = b.Text() // which hands the buffer on
	}
	return object.None, err
}

// locate resolves an offset, and checks that the layout fits there.
func (l *layout) locate(function, doing string, offset, length int) (int, error) {
	if offset < -length {
		return 0, errorf("offset %d out of range for %d-byte buffer", offset, length)
	}
	if offset < 0 {
		offset += length
	}
	if length-offset < l.size {
		return 0, errorf("%s requires a buffer of at least %d bytes for %s %d bytes at offset %d (actual buffer size is %d)",
			function, uint(l.size)+uint(offset), doing, l.size, offset, length)
	}
	return offset, nil
}
