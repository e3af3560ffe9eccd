package format

import (
	"strconv"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
)

// intDigits appends the digits of a plain int's magnitude.
func intDigits(t *thread, dst []byte, n value, base int) (digits []byte, negative bool, err error) {
	large, ok := n.Object().(*object.BigInt)
	if magnitude, isWord := n.AsUint64(); isWord {
		return strconv.AppendUint(dst, magnitude, base), false, nil
	} else if !ok {
		return strconv.AppendUint(dst, uint64(max(n.SmallInt(), -n.SmallInt())), base), n.SmallInt() < 0, nil
	}
	limited := base == 10 && t.MaxIntDigits > 0
	if !limited || large.Big().BitLen()/4 <= t.MaxIntDigits {
		digits, err = bigmath.AppendDigits(&t.Budget, nil, large.Big(), base)
		if err != nil || !limited || len(digits) <= t.MaxIntDigits {
			return digits, large.Big().Sign() < 0, err
		}
	}
	return nil, false, object.ValueErrorf("Exceeds the limit (%d digits) for integer string conversion; "+
		"use sys.set_int_max_str_digits() to increase the limit", t.MaxIntDigits)
}

// radix returns the base and prefix of an integer format code, or a base of 0.
func radix(kind rune) (base int, prefix string) {
	switch kind {
	case 0, 'd', 'n':
		return 10, ""
	case 'b':
		return 2, "0b"
	case 'o':
		return 8, "0o"
	case 'x':
		return 16, "0x"
	case 'X':
		return 16, "0X"
	}
	return 0, ""
}

func (s *Spec) writeInt(t *thread, b *builder, n, owner value) error {
	base, prefix := radix(s.Kind)
	switch {
	case base == 0 && s.Kind != 'c':
		if !isFloatKind(s.Kind) {
			return s.unknownKind(owner)
		}
		f, err := t.ToFloat(owner)
		if err != nil {
			return err
		}
		return s.writeFloat(t, b, f, owner)
	case s.Precision >= 0:
		return object.ValueErrorf("Precision not allowed in integer format specifier")
	case s.NoNegativeZero:
		return object.ValueErrorf("Negative zero coercion (z) not allowed in integer format specifier")
	case s.Kind == 'c':
		return s.writeChar(b, n)
	}
	var buf [64]byte
	digits, negative, err := intDigits(t, buf[:0], n, base)
	if err != nil {
		return err
	}
	if s.Kind == 'X' {
		toUpper(digits)
	}
	if !s.Alternate {
		prefix = ""
	}
	s.writeNumber(b, negative, prefix, digits, nil)
	return nil
}

func (s *Spec) writeChar(b *builder, n value) error {
	switch {
	case s.Sign != 0:
		return object.ValueErrorf("Sign not allowed with integer format specifier 'c'")
	case s.Alternate:
		return object.ValueErrorf("Alternate form (#) not allowed with integer format specifier 'c'")
	case !n.IsSmallInt() && !n.IsBool():
		return object.OverflowErrorf("Python int too large to convert to C long")
	case uint64(n.SmallInt()) > unicode.MaxRune:
		return object.OverflowErrorf("%%c arg not in range(0x110000)")
	}
	s.writePadded(b, string(object.AppendRune(nil, rune(n.SmallInt()))), 1)
	return nil
}
