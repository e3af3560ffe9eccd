package format

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/sandboa/sandboa/internal/py/object"
)

// maxSignificantDigits is more than the exact decimal form of any float has.
const maxSignificantDigits = 800

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// scaled returns |f| * 10**places rounded half to even, exactly, if machine words suffice.
func scaled(f float64, places int) (uint64, bool) {
	raw := math.Float64bits(f)
	shift := 1075 - uint(raw>>52&0x7FF)
	if f == 0 || uint(places) >= uint(len(powersOfTen)) || shift-1 >= 127 {
		return 0, f == 0 && uint(places) < uint(len(powersOfTen))
	}
	high, low := bits.Mul64(raw&(1<<52-1)|1<<52, powersOfTen[places])
	var whole, fraction uint64
	switch {
	case shift >= 64:
		whole, fraction = high>>(shift-64), high<<(128-shift)|low>>(shift-64)
		if low<<(128-shift) != 0 {
			fraction |= 1
		}
	case high>>(shift-1) != 0:
		return 0, false
	default:
		whole, fraction = high<<(64-shift)|low>>shift, low<<(64-shift)
	}
	if fraction > 1<<63 || fraction == 1<<63 && whole&1 != 0 {
		whole++
	}
	return whole, true
}

// RoundFloat returns the float nearest to f rounded half to even at a decimal place >= 0.
func RoundFloat(f float64, places int) float64 {
	if n, ok := scaled(f, places); ok && n <= 1<<53 {
		return math.Copysign(float64(n)/float64(powersOfTen[places]), f)
	}
	if places > 330 || !(math.Abs(f) < 1<<52) {
		return f
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', places, 64), 64)
	return rounded
}

func appendFixed(dst []byte, f float64, places int) []byte {
	n, ok := scaled(f, places)
	if !ok {
		return strconv.AppendFloat(dst, f, 'f', places, 64)
	}
	unit := powersOfTen[places]
	dst = strconv.AppendUint(dst, n/unit, 10)
	if places > 0 {
		// Adding the unit keeps the leading zeros, behind a 1 that makes way for the point.
		point := len(dst)
		dst = strconv.AppendUint(dst, unit+n%unit, 10)
		dst[point] = '.'
	}
	return dst
}

// AppendFloat appends repr(f).
func AppendFloat(dst []byte, f float64) []byte {
	if isNegative(f) {
		dst = append(dst, '-')
	}
	return appendShortest(dst, math.Abs(f), true)
}

func isNegative(f float64) bool { return math.Signbit(f) && !math.IsNaN(f) }

// appendShortest appends the fewest digits that identify f >= 0.
func appendShortest(dst []byte, f float64, forceFraction bool) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case f > math.MaxFloat64:
		return append(dst, "inf"...)
	case f >= 1e16 || f < 1e-4 && f != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	if forceFraction && f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}

// generalText writes f >= 0 to so many significant digits into the empty buf.
func generalText(buf []byte, f float64, digits int, keepZeros, forceFraction bool) []byte {
	if !keepZeros {
		digits = min(digits, maxSignificantDigits)
	}
	text := strconv.AppendFloat(buf, f, 'e', digits-1, 64)
	end := bytes.LastIndexByte(text, 'e')
	exponent, _ := strconv.Atoi(string(text[end+1:]))
	fixed := exponent >= -4 && (exponent < digits-1 || exponent < digits && !forceFraction)
	if fixed {
		text = appendFixed(text[:0], f, digits-1-exponent)
		end = len(text)
	}
	if keepZeros || bytes.IndexByte(text, '.') < 0 {
		return text
	}
	kept := len(bytes.TrimRight(text[:end], "0"))
	if text[kept-1] == '.' {
		if kept--; fixed && forceFraction {
			kept += len(".0")
		}
	}
	return append(text[:kept], text[end:]...)
}

func isFloatKind(kind rune) bool {
	switch kind {
	case 0, 'e', 'E', 'f', 'F', 'g', 'G', 'n', '%':
		return true
	}
	return false
}

// floatText writes |f| into the empty buf as the specification's kind and precision say.
func (s *Spec) floatText(buf []byte, f float64, forceFraction bool) (text []byte, negative bool) {
	if s.Kind == '%' {
		f *= 100
	}
	negative, f = isNegative(f), math.Abs(f)
	precision, finite := s.Precision, f <= math.MaxFloat64
	if precision < 0 {
		precision = 6
	}
	switch {
	case !finite || s.Kind == 0 && s.Precision < 0:
		text = appendShortest(buf, f, forceFraction)
	case s.Kind == 'f' || s.Kind == 'F' || s.Kind == '%':
		text = appendFixed(buf, f, precision)
	case s.Kind == 'e' || s.Kind == 'E':
		text = strconv.AppendFloat(buf, f, 'e', precision, 64)
	default:
		text = generalText(buf, f, max(precision, 1), s.Alternate, forceFraction && s.Kind == 0)
	}
	if s.Alternate && finite && bytes.IndexByte(text, '.') < 0 {
		text = slices.Insert(text, leadingDigits(text), '.')
	}
	if s.NoNegativeZero && (f == 0 || len(bytes.Trim(text, "0.")) == 0) {
		negative = false
	}
	switch s.Kind {
	case '%':
		text = append(text, '%')
	case 'E', 'F', 'G':
		toUpper(text)
	}
	return text, negative
}

// allowPrecision charges for the digits of a float, unless they are few or most are dropped.
func (s *Spec) allowPrecision(t *thread) error {
	switch {
	case s.Precision <= 17:
		return nil
	case s.Precision > math.MaxInt32:
		return object.ValueErrorf("precision too big")
	case !s.Alternate && (s.Kind == 0 || s.Kind == 'g' || s.Kind == 'G' || s.Kind == 'n'):
		return t.Spend(maxSignificantDigits)
	}
	t.Owe(maxSignificantDigits)
	return t.ChargeItems(s.Precision, 3) // strconv grows its buffer by steps
}

func (s *Spec) writeFloat(t *thread, b *builder, f float64, owner value) error {
	if !isFloatKind(s.Kind) {
		return s.unknownKind(owner)
	}
	if err := s.allowPrecision(t); err != nil {
		return err
	}
	var buf [64]byte
	text, negative := s.floatText(buf[:0], f, true)
	s.WriteReal(b, negative, text)
	return nil
}

// AppendComplex writes repr(c).
func AppendComplex(t *thread, b *builder, c complex128) error {
	s := Spec{Fill: " ", Align: '>', Precision: -1}
	return s.writeComplex(t, b, c, object.None)
}

func (s *Spec) writeComplex(t *thread, b *builder, c complex128, owner value) error {
	switch {
	case !isFloatKind(s.Kind) || s.Kind == '%':
		return s.unknownKind(owner)
	case s.Fill == "0":
		return object.ValueErrorf("Zero padding is not allowed in complex format specifier")
	case s.Align == '=':
		return object.ValueErrorf("'=' alignment flag is not allowed in complex format specifier")
	}
	if err := s.allowPrecision(t); err != nil {
		return err
	}
	part, whole := *s, t.NewBuilder()
	part.Width = 0
	writePart := func(f float64) {
		text, negative := part.floatText(nil, f, false)
		part.WriteReal(&whole, negative, text)
		part.Sign = '+'
	}
	showReal := s.Kind != 0 || math.Float64bits(real(c)) != 0
	if showReal && s.Kind == 0 {
		whole.Byte('(')
	}
	if showReal {
		writePart(real(c))
	}
	writePart(imag(c))
	whole.Byte('j')
	if showReal && s.Kind == 0 {
		whole.Byte(')')
	}
	text, err := whole.Text()
	s.writePadded(b, text, len(text))
	return err
}
