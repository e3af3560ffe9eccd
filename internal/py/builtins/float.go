package builtins

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/libm"
)

func init() { object.FloatType.Define(defineFloat) }

func defineFloat(d *object.TypeDef) {
	d.Doc("A double-precision floating-point number, made from a number or from text.")
	d.New("(cls, x=0.0, /)", floatNew).Shortcut = floatShortcut
	method := func(name string, fn func(t *thread, f float64) (value, error)) {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) { return fn(t, floatSelf(a[0])) })
	}
	for _, name := range [...]string{"__float__", "__pos__", "conjugate"} {
		method(name, func(_ *thread, f float64) (value, error) { return object.Float(f), nil })
	}
	method("__neg__", func(_ *thread, f float64) (value, error) { return object.Float(-f), nil })
	method("__abs__", func(_ *thread, f float64) (value, error) { return object.Float(math.Abs(f)), nil })
	method("__bool__", func(_ *thread, f float64) (value, error) { return object.Bool(f != 0), nil })
	method("__int__", (*thread).FloatToInt)
	method("__trunc__", (*thread).FloatToInt)
	method("__floor__", func(t *thread, f float64) (value, error) { return t.FloatToInt(math.Floor(f)) })
	method("__ceil__", func(t *thread, f float64) (value, error) { return t.FloatToInt(math.Ceil(f)) })
	method("__getnewargs__", func(t *thread, f float64) (value, error) { return t.NewTuple(object.Float(f)), nil })
	method("__repr__", func(t *thread, f float64) (value, error) {
		var buf [32]byte
		return t.NewASCII(string(format.AppendFloat(buf[:0], f))), nil
	})
	method("is_integer", func(_ *thread, f float64) (value, error) {
		return object.Bool(libm.IsFinite(f) && f == math.Trunc(f)), nil
	})
	method("as_integer_ratio", floatRatio)
	method("hex", func(t *thread, f float64) (value, error) { return t.NewASCII(floatHex(f)), nil })
	d.Getter("real", func(_ *thread, self value) (value, error) { return self.Base(), nil })
	d.Getter("imag", func(*thread, value) (value, error) { return object.Float(0), nil })
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		if math.IsNaN(floatSelf(a[0])) {
			return object.Int64(t.IdentityHash(a[0])), nil
		}
		return numberHash(t, a)
	})
	d.Method("__round__(self, ndigits=None, /)", func(t *thread, a []value) (value, error) { return floatRound(t, floatSelf(a[0]), a[1]) })
	d.ClassMethod("fromhex(cls, string, /)", floatFromHex)
	d.ClassMethod("from_number(cls, number, /)", func(t *thread, a []value) (value, error) {
		f, err := t.ToFloat(a[1])
		if err != nil {
			return value{}, err
		}
		return numberOfClass(t, a[0], object.Float(f))
	})
	d.ClassMethod("__getformat__(cls, typestr, /)", func(t *thread, a []value) (value, error) {
		name, err := object.StrArgument("__getformat__() argument", a[1], "")
		if err == nil && name != "double" && name != "float" {
			err = object.ValueErrorf("__getformat__() argument 1 must be 'double' or 'float'")
		}
		return t.NewASCII("IEEE, little-endian"), err
	})
}

func floatSelf(v value) float64 {
	f, _ := v.AsFloat()
	return f
}

// isRealNumber reports whether t.ToFloat has a way to convert v.
func isRealNumber(t *thread, v value) bool {
	return v.IsFloat() || t.HasIndex(v) || t.Lookup(v.Type(), object.NameFloat).Present()
}

func floatNew(t *thread, a []value) (value, error) {
	x := a[1]
	switch _, isStr := x.Object().(*object.Str); {
	case x.IsFloat():
		return x, nil
	case x.IsSmallInt():
		return object.Float(float64(x.SmallInt())), nil
	case !isStr && isRealNumber(t, x):
		f, err := t.CallFloat(x)
		return object.Float(f), err
	}
	text, isText, err := numberText(t, x)
	if err != nil {
		return value{}, err
	}
	if !isText {
		return value{}, object.TypeErrorf("float() argument must be a string or a real number, not '%s'", x.TypeName())
	}
	if f, ok := format.ParseFloat(text); ok {
		return t.NewFloat(f), nil
	}
	shown, err := t.Repr(x)
	if err != nil {
		return value{}, err
	}
	return value{}, object.ValueErrorf("could not convert string to float: %s", shown)
}

func floatRound(t *thread, f float64, digits value) (value, error) {
	if digits.IsNone() {
		return t.FloatToInt(math.RoundToEven(f))
	}
	places, err := t.ToClampedInt(digits)
	switch {
	case err != nil || !libm.IsFinite(f):
		return object.Float(f), err
	case places >= 0:
		return object.Float(format.RoundFloat(f, places)), nil
	case places < -309:
		return object.Float(math.Copysign(0, f)), nil
	}
	exact := new(big.Rat).SetFloat64(f)
	whole, err := roundToTens(t, exact.Num(), exact.Denom(), -places)
	if err != nil {
		return value{}, err
	}
	rounded, _ := whole.Float64()
	if math.IsInf(rounded, 0) {
		return value{}, object.OverflowErrorf("rounded value too large to represent")
	}
	return object.Float(math.Copysign(rounded, f)), nil
}

func floatRatio(t *thread, f float64) (value, error) {
	switch {
	case math.IsInf(f, 0):
		return value{}, object.OverflowErrorf("cannot convert Infinity to integer ratio")
	case math.IsNaN(f):
		return value{}, object.ValueErrorf("cannot convert NaN to integer ratio")
	}
	exact := new(big.Rat).SetFloat64(f)
	return t.NewTuple(t.NewInt(exact.Num()), t.NewInt(exact.Denom())), nil
}

func floatHex(f float64) string {
	if !libm.IsFinite(f) {
		return string(format.AppendFloat(nil, f))
	}
	sign, raw := "", math.Float64bits(math.Abs(f))
	if math.Signbit(f) {
		sign = "-"
	}
	if f == 0 {
		return sign + "0x0.0p+0"
	}
	exponent := int(raw >> 52)
	return fmt.Sprintf("%s0x%d.%013xp%+d", sign, min(exponent, 1), raw&(1<<52-1), max(exponent, 1)-1023)
}

func floatFromHex(t *thread, a []value) (value, error) {
	s, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.TypeErrorf("bad argument type for built-in operation")
	}
	if !s.IsASCII() {
		return value{}, object.ValueErrorf(invalidHexFloat)
	}
	const copies = 4
	if err := cmp.Or(t.Reserve(budget.Product(s.Len(), copies)), t.Spend(s.Len())); err != nil {
		return value{}, err
	}
	text := format.TrimSpace(s.String())
	if f, size := format.ScanFloat(text); size == len(text) && !libm.IsFinite(f) && strings.ContainsAny(text, "nN") {
		return numberOfClass(t, a[0], object.Float(f))
	}
	text, negative := format.CutSign(text)
	f, ok := floatParseHex(strings.TrimPrefix(strings.ToLower(text), "0x"))
	switch {
	case !ok:
		return value{}, object.ValueErrorf(invalidHexFloat)
	case math.IsInf(f, 0):
		return value{}, object.OverflowErrorf("hexadecimal value too large to represent as a float")
	case negative:
		f = -f
	}
	return numberOfClass(t, a[0], object.Float(f))
}

const invalidHexFloat = "invalid hexadecimal floating-point string"

// floatParseHex reads lower-case digits, with an optional point and exponent.
func floatParseHex(text string) (float64, bool) {
	text, power, hasPower := strings.Cut(text, "p")
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	powerDigits, _ := format.CutSign(power)
	if digits == "" || strings.Trim(digits, "0123456789abcdef") != "" || hasPower && (powerDigits == "" || strings.Trim(powerDigits, "0123456789") != "") {
		return 0, false
	}
	// strconv misreads a long exponent, so the point moves to the first digit that counts.
	exponent, _ := strconv.ParseInt(power, 10, 48)
	digits = strings.TrimLeft(digits, "0")
	exponent += 4 * int64(len(digits)-len(fraction))
	f, _ := strconv.ParseFloat(fmt.Sprintf("0x0.%sp%d", digits, exponent), 64)
	return f, true
}
