package builtins

import (
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.FloatType.Define(defineFloatArithmetic) }

func defineFloatArithmetic(d *object.TypeDef) {
	for _, o := range [...]op.Binary{op.Add, op.Sub, op.Mul, op.TrueDiv, op.FloorDiv, op.Mod, op.DivMod} {
		d.Binary(o, func(t *thread, left, right value) (value, error) {
			x, y, ok, err := floatOperands(left, right)
			if !ok {
				return object.NotImplemented, err
			}
			return floatBinary(t, o, x, y)
		})
	}
	defineNumberPower(d, floatPower)
	d.Compare(floatCompare)
}

// floatOperand converts a float or an int; ok is false for anything else, and on failure.
func floatOperand(v value) (f float64, ok bool, err error) {
	if f, ok = v.AsFloat(); ok {
		return f, true, nil
	}
	n, ok := v.AsInt()
	if ok {
		f, err = object.IntToFloat(n)
	}
	return f, ok && err == nil, err
}

func floatOperands(left, right value) (x, y float64, ok bool, err error) {
	if x, ok, err = floatOperand(left); ok {
		y, ok, err = floatOperand(right)
	}
	return x, y, ok, err
}

func floatBinary(t *thread, o op.Binary, x, y float64) (value, error) {
	switch {
	case o == op.Add:
		return object.Float(x + y), nil
	case o == op.Sub:
		return object.Float(x - y), nil
	case o == op.Mul:
		return object.Float(x * y), nil
	case y == 0:
		return value{}, object.DivisionByZero()
	case o == op.TrueDiv:
		return object.Float(x / y), nil
	}
	quotient, remainder := libm.DivMod(x, y)
	switch o {
	case op.FloorDiv:
		return object.Float(quotient), nil
	case op.Mod:
		return object.Float(remainder), nil
	default:
		return t.NewTuple(object.Float(quotient), object.Float(remainder)), nil
	}
}

func floatPower(t *thread, base, exponent, modulus value) (value, error) {
	if !modulus.IsNone() {
		return value{}, object.TypeErrorf("pow() 3rd argument not allowed unless all arguments are integers")
	}
	x, y, ok, err := floatOperands(base, exponent)
	if !ok {
		return object.NotImplemented, err
	}
	result := libm.Pow(x, y)
	switch {
	case libm.IsFinite(result) || !libm.IsFinite(x) || !libm.IsFinite(y):
		return object.Float(result), nil
	case x == 0:
		return value{}, object.Errorf(object.ZeroDivisionError, "zero to a negative power")
	case math.IsNaN(result):
		return complexPower(t, base, exponent, modulus)
	}
	const errRange = 34
	return value{}, object.NewException(object.OverflowError, object.Int(errRange), t.NewASCII("Numerical result out of range"))
}

// floatCompare compares with an int exactly, however large it is.
func floatCompare(_ *thread, o op.Compare, self, other value) (value, error) {
	x := floatSelf(self)
	if y, ok := other.AsFloat(); ok {
		return object.Bool(o.Floats(x, y)), nil
	}
	n, ok := other.AsInt()
	switch {
	case !ok:
		return object.NotImplemented, nil
	case !libm.IsFinite(x):
		return object.Bool(o.Floats(x, 0)), nil
	case intBitLength(n) <= 53:
		return object.Bool(o.Floats(x, float64(n.SmallInt()))), nil
	case intBitLength(n) > 1024 || math.Abs(x) < 1<<53:
		return object.Bool(o.Holds(-object.IntSign(n))), nil
	}
	whole, _ := big.NewFloat(x).Int(nil)
	return object.Bool(o.Holds(whole.Cmp(n.Big()))), nil
}
