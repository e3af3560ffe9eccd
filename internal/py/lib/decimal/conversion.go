package decimal

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/libm"
)

func fromInt(v value) (number, bool) {
	n, ok := v.AsInt()
	if !ok || n.IsSmallInt() {
		return integer(n.SmallInt()), ok
	}
	return number{coefficient: naturalOf(n.Big()), negative: n.Big().Sign() < 0}, true
}

func (c *calc) fromFloat(f float64) number {
	switch {
	case math.IsNaN(f):
		return number{kind: quietNaN}
	case math.IsInf(f, 0):
		return infinity(f < 0)
	case f == 0:
		return number{negative: math.Signbit(f)}
	}
	fraction, twos := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	twos += bits.TrailingZeros64(mantissa) - 53
	// A half is five tenths.
	base := big.NewInt(2)
	if twos < 0 {
		base.SetInt64(5)
	}
	scale := naturalOf(c.checked(bigmath.Pow(c.budget, base, max(twos, -twos))))
	return number{coefficient: c.times(word(mantissa>>bits.TrailingZeros64(mantissa)), scale), exponent: int64(min(twos, 0)), negative: f < 0}
}

func (c *calc) fromReal(v value) (number, bool) {
	if f, ok := v.AsFloat(); ok {
		return c.fromFloat(f), true
	}
	return fromInt(v)
}

// read converts the argument of a constructor exactly. A lenient one allows spaces around text, and underscores in it.
func (ctx *context) read(t *thread, c *calc, v value, lenient bool) (number, error) {
	if s, ok := object.As[*object.Str](v); ok {
		text, err := format.NumericText(t, s)
		if lenient {
			text = strings.ReplaceAll(format.TrimSpace(text), "_", "")
		}
		return c.parse(text), err
	}
	if f, ok := v.AsFloat(); ok {
		c.raised |= floatOperation
		return c.fromFloat(f), ctx.report(t, c)
	}
	if x, ok := operand(t, v); ok {
		return x, nil
	}
	parts, ok := sequence(v)
	if !ok {
		return number{}, unsupported(v)
	}
	text, err := tupleText(t, parts)
	if err != nil {
		return number{}, err
	}
	return c.parse(text), nil
}

func sequence(v value) ([]value, bool) { return v.Base().ExactItems() }

// tupleText spells out a sign, digits and an exponent.
func tupleText(t *thread, parts []value) (string, error) {
	if len(parts) != 3 {
		return "", object.ValueErrorf("argument must be a sequence of length 3")
	}
	isDigit := func(v value, most uint64) bool {
		n, ok := v.AsInt()
		return ok && n.IsSmallInt() && uint64(n.SmallInt()) <= most
	}
	if !isDigit(parts[0], 1) {
		return "", object.ValueErrorf("sign must be an integer with the value 0 or 1")
	}
	sign, name, suffix := "-"[:parts[0].Base().SmallInt()], "0", ""
	if s, ok := object.As[*object.Str](parts[2]); ok {
		if name, ok = map[string]string{"F": "Inf", "n": "NaN", "N": "sNaN"}[s.String()]; !ok {
			return "", object.ValueErrorf("string argument in the third position must be 'F', 'n' or 'N'")
		}
	} else if !parts[2].IsInstance(object.IntType) {
		return "", object.ValueErrorf("exponent must be an integer")
	} else if exponent, err := t.ToInt(parts[2]); err != nil {
		return "", err
	} else {
		suffix = "e" + strconv.Itoa(exponent)
	}
	digits, ok := sequence(parts[1])
	text := make([]byte, len(digits))
	for i, digit := range digits {
		ok, text[i] = ok && isDigit(digit, 9), '0'+byte(digit.Base().SmallInt())
	}
	if !ok {
		return "", object.ValueErrorf("coefficient must be a tuple of digits")
	}
	if name == "Inf" {
		text = nil
	}
	return sign + name + string(text) + suffix, t.Spend(len(digits))
}

func decimalNew(t *thread, a []value) (value, error) {
	ctx, err := chosen(t, a[2])
	if err != nil {
		return value{}, err
	}
	if a[1].Type() == decimalType {
		return a[1], nil
	}
	c := exactly(t)
	x, err := ctx.read(t, &c, a[1], true)
	if err != nil {
		return value{}, err
	}
	if x.exponent < c.eTiny() || x.exponent > c.eMax/2 && c.adjusted(x) > c.eMax {
		x = c.invalid(invalidOperation)
	}
	return ctx.conclude(t, &c, x)
}

func signed(n natural, negative bool) *big.Int {
	if negative {
		return new(big.Int).Neg(n.big())
	}
	return n.big()
}

func needFinite(x number, target string) error {
	switch {
	case x.isNaN():
		return object.ValueErrorf("cannot convert NaN to %s", target)
	case x.kind == infinite:
		return object.OverflowErrorf("cannot convert Infinity to %s", target)
	}
	return nil
}

func toInt(mode rounding) object.Func {
	return func(t *thread, a []value) (value, error) {
		c, x := exactly(t), self(a[0])
		if err := needFinite(x, "integer"); err != nil {
			return value{}, err
		}
		c.rounding = mode
		if x, _ = c.rescale(x, 0); x.coefficient.bitLen() < 64 {
			return object.Int64(int64(x.sign()) * int64(x.coefficient.low)), c.err
		}
		return t.IntResult(signed(x.coefficient, x.negative), c.err)
	}
}

func toFloat(t *thread, v value) (float64, error) {
	switch c, x := exactly(t), self(v); x.kind {
	case signalingNaN:
		return 0, object.ValueErrorf("cannot convert signaling NaN to float")
	case quietNaN:
		return math.Copysign(libm.NaN, float64(x.sign())), nil
	default:
		return c.toFloat(x), c.err
	}
}

func defineConversions(d *object.TypeDef) {
	d.Method("__int__(self, /)", toInt(roundDown))
	d.Method("__trunc__(self, /)", toInt(roundDown))
	d.Method("__floor__(self, /)", toInt(roundFloor))
	d.Method("__ceil__(self, /)", toInt(roundCeiling))
	d.Method("__round__(self, ndigits=?, /)", round)
	d.Method("__float__(self, /)", func(t *thread, a []value) (value, error) {
		f, err := toFloat(t, a[0])
		return object.Float(f), err
	})
	d.Method("__complex__(self, /)", func(t *thread, a []value) (value, error) {
		f, err := toFloat(t, a[0])
		return t.NewComplex(complex(f, 0)), err
	})
	d.Method("as_integer_ratio(self, /)", asRatio)
	d.Method("as_tuple(self, /)", asTuple)
	d.ClassMethod("from_float(cls, f, /)", func(t *thread, a []value) (value, error) {
		if !a[1].IsInstance(object.IntType) && !a[1].IsInstance(object.FloatType) {
			return value{}, object.TypeErrorf("argument must be int or float")
		}
		return fromNumber(t, a)
	})
	d.ClassMethod("from_number(cls, number, /)", fromNumber)
}

func fromNumber(t *thread, a []value) (value, error) {
	c := exactly(t)
	x, ok := operand(t, a[1])
	if !ok {
		x, ok = c.fromReal(a[1])
	}
	switch {
	case !ok:
		return value{}, unsupported(a[1])
	case c.err != nil || a[0].Is(object.Ref(decimalType)):
		return newDecimal(t, x), c.err
	}
	return t.Call(a[0], newDecimal(t, x))
}

func round(t *thread, a []value) (value, error) {
	if a[1].Absent() {
		return toInt(roundHalfEven)(t, a)
	}
	if !a[1].IsInstance(object.IntType) {
		return value{}, object.TypeErrorf("optional arg must be an integer")
	}
	places, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	ctx, err := current(t)
	if err != nil {
		return value{}, err
	}
	c := ctx.start(t)
	return ctx.conclude(t, &c, c.quantize(self(a[0]), number{exponent: -int64(places)}))
}

func asRatio(t *thread, a []value) (value, error) {
	c, x := exactly(t), self(a[0])
	if err := needFinite(x, "integer ratio"); err != nil {
		return value{}, err
	}
	if x.isZero() {
		x.exponent = 0
	}
	numerator, denominator := c.align(x, one)
	common := naturalOf(c.checked(bigmath.GCD(c.budget, numerator.big(), denominator.big())))
	numerator, _ = c.over(numerator, common)
	denominator, _ = c.over(denominator, common)
	return t.NewTuple(t.NewInt(signed(numerator, x.negative)), t.NewInt(denominator.big())), c.err
}

func asTuple(t *thread, a []value) (value, error) {
	class, err := t.ImportFrom(tupleModule, "DecimalTuple")
	if err != nil {
		return value{}, err
	}
	c, x := exactly(t), self(a[0])
	text, exponent := c.appendDigits(nil, x.coefficient), object.Int64(x.exponent)
	if x.kind != finite {
		exponent = t.NewASCII([...]string{infinite: "F", signalingNaN: "N", quietNaN: "n"}[x.kind])
	}
	if x.isNaN() && x.coefficient.isZero() {
		text = nil
	}
	if c.err != nil {
		return value{}, c.err
	}
	digits, err := t.NewTupleLen(len(text))
	if err != nil {
		return value{}, err
	}
	for i, digit := range text {
		digits.Items[i] = object.Int(int(digit - '0'))
	}
	return t.Call(class, object.Int64(object.Bool(x.negative).SmallInt()), object.Ref(digits), exponent)
}
