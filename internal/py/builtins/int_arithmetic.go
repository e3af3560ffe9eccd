package builtins

import (
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	object.IntType.Define(defineIntArithmetic)
	object.BoolType.Define(defineBool)
}

func defineIntArithmetic(d *object.TypeDef) {
	binary := func(o op.Binary, fn func(t *thread, x, y value) (value, error)) { d.Binary(o, intOperator(fn)) }
	for _, o := range [...]op.Binary{op.Add, op.Sub, op.And, op.Or, op.Xor} {
		binary(o, intLinear(o))
	}
	binary(op.Mul, func(t *thread, x, y value) (value, error) {
		return t.IntResult(bigmath.Mul(&t.Budget, x.Big(), y.Big()))
	})
	binary(op.TrueDiv, intTrueDiv)
	binary(op.FloorDiv, func(t *thread, x, y value) (value, error) {
		quotient, _, err := intDivMod(t, x, y)
		return quotient, err
	})
	binary(op.Mod, func(t *thread, x, y value) (value, error) {
		_, remainder, err := intDivMod(t, x, y)
		return remainder, err
	})
	binary(op.DivMod, func(t *thread, x, y value) (value, error) {
		quotient, remainder, err := intDivMod(t, x, y)
		if err != nil {
			return value{}, err
		}
		return t.NewTuple(quotient, remainder), nil
	})
	binary(op.LShift, intShiftLeft)
	binary(op.RShift, intShiftRight)
	defineNumberPower(d, intPower)
	d.Compare(intCompare)
	d.Method("__neg__(self, /)", func(t *thread, a []value) (value, error) { return intNegate(t, intSelf(a[0])) })
	d.Method("__abs__(self, /)", func(t *thread, a []value) (value, error) {
		if n := intSelf(a[0]); object.IntSign(n) >= 0 {
			return n, nil
		}
		return intNegate(t, intSelf(a[0]))
	})
	d.Method("__invert__(self, /)", intInvert)
}

func defineBool(d *object.TypeDef) {
	d.Doc("True or False: the truth of the argument.")
	d.New("(cls, object=False, /)", func(t *thread, a []value) (value, error) {
		truth, err := t.Truth(a[1])
		return object.Bool(truth), err
	})
	names := [...]value{object.Ref(object.StaticStr("False")), object.Ref(object.StaticStr("True"))}
	d.Method("__repr__(self, /)", func(_ *thread, a []value) (value, error) { return names[a[0].SmallInt()], nil })
	d.Method("__invert__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Int64(^a[0].SmallInt()), t.Warn(object.DeprecationWarning, "Bitwise inversion '~' on bool is deprecated and will be "+
			"removed in Python 3.16. This returns the bitwise inversion of the underlying int object and is usually not what you expect "+
			"from negating a bool. Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int.")
	})
	for _, o := range [...]op.Binary{op.And, op.Or, op.Xor} {
		onInts := intOperator(func(t *thread, x, y value) (value, error) { return t.Binary(o, x, y) })
		d.Binary(o, func(t *thread, left, right value) (value, error) {
			result, err := onInts(t, left, right)
			if left.IsBool() && right.IsBool() {
				result = object.Bool(result.Bool())
			}
			return result, err
		})
	}
}

// intSelf returns a method's receiver as a plain int.
func intSelf(v value) value {
	n, _ := v.AsInt()
	return n
}

// intOperator makes an operator from a function of two plain ints.
func intOperator(fn func(t *thread, x, y value) (value, error)) func(t *thread, left, right value) (value, error) {
	return func(t *thread, left, right value) (value, error) {
		x, leftOK := left.AsInt()
		y, rightOK := right.AsInt()
		if !leftOK || !rightOK {
			return object.NotImplemented, nil
		}
		return fn(t, x, y)
	}
}

// intLinear makes an operation whose result is hardly larger than its operands.
func intLinear(o op.Binary) func(t *thread, x, y value) (value, error) {
	return func(t *thread, x, y value) (value, error) {
		if err := bigmath.Charge(&t.Budget, max(intBitLength(x), intBitLength(y))+1); err != nil {
			return value{}, err
		}
		// Calling each method by name lets the temporaries stay on the stack.
		switch z, a, b := new(big.Int), x.Big(), y.Big(); o {
		case op.Add:
			return t.NewInt(z.Add(a, b)), nil
		case op.Sub:
			return t.NewInt(z.Sub(a, b)), nil
		case op.And:
			return t.NewInt(z.And(a, b)), nil
		case op.Or:
			return t.NewInt(z.Or(a, b)), nil
		default:
			return t.NewInt(z.Xor(a, b)), nil
		}
	}
}

func intNegate(t *thread, n value) (value, error) {
	if n.IsSmallInt() && n.SmallInt() != math.MinInt64 {
		return object.Int64(-n.SmallInt()), nil
	}
	return t.Binary(op.Sub, object.Int(0), n)
}

func intInvert(t *thread, a []value) (value, error) {
	return t.Binary(op.Sub, object.Int(-1), intSelf(a[0]))
}

func intCompare(t *thread, o op.Compare, self, other value) (value, error) {
	x := intSelf(self)
	y, ok := other.AsInt()
	switch {
	case !ok:
		return object.NotImplemented, nil
	case x.IsSmallInt() && y.IsSmallInt():
		return object.Bool(o.Ints(x.SmallInt(), y.SmallInt())), nil
	case x.IsSmallInt():
		return object.Bool(o.Holds(-object.IntSign(y))), nil
	case y.IsSmallInt():
		return object.Bool(o.Holds(object.IntSign(x))), nil
	}
	return object.Bool(o.Holds(x.Big().Cmp(y.Big()))), t.SpendBytes(x.Big().BitLen() / 8)
}

func intDivMod(t *thread, x, y value) (quotient, remainder value, err error) {
	if object.IntSign(y) == 0 {
		return value{}, value{}, object.DivisionByZero()
	}
	if x.IsSmallInt() && y.IsSmallInt() && x.SmallInt() != math.MinInt64 {
		q, r := object.DivModInts(x.SmallInt(), y.SmallInt())
		return object.Int64(q), object.Int64(r), nil
	}
	if a, ok := x.AsUint64(); ok {
		if b, ok := y.AsUint64(); ok {
			return object.Uint64(a / b), object.Uint64(a % b), nil
		}
	}
	q, r, err := bigmath.DivMod(&t.Budget, x.Big(), y.Big())
	if err != nil {
		return value{}, value{}, err
	}
	return t.NewInt(q), t.NewInt(r), nil
}

func intTrueDiv(t *thread, x, y value) (value, error) {
	if object.IntSign(y) == 0 {
		return value{}, object.DivisionByZero()
	}
	isExact := func(n value) bool { return n.IsSmallInt() && uint64(n.SmallInt()+1<<53) <= 1<<54 }
	if isExact(x) && isExact(y) {
		return object.Float(float64(x.SmallInt()) / float64(y.SmallInt())), nil
	}
	f, err := bigmath.Ratio(&t.Budget, x.Big(), y.Big())
	if math.IsInf(f, 0) {
		err = object.OverflowErrorf("integer division result too large for a float")
	}
	return object.Float(f), err
}

func intShiftCount(t *thread, n value) (int, error) {
	if object.IntSign(n) < 0 {
		return 0, object.ValueErrorf("negative shift count")
	}
	return t.ToClampedInt(n)
}

func intShiftLeft(t *thread, x, y value) (value, error) {
	count, err := intShiftCount(t, y)
	if err != nil {
		return value{}, err
	}
	if !y.IsSmallInt() && object.IntSign(x) != 0 {
		return value{}, object.OverflowErrorf("too many digits in integer")
	}
	return t.IntResult(bigmath.Lsh(&t.Budget, x.Big(), count))
}

func intShiftRight(t *thread, x, y value) (value, error) {
	count, err := intShiftCount(t, y)
	if err == nil {
		err = bigmath.Charge(&t.Budget, x.Big().BitLen())
	}
	if err != nil {
		return value{}, err
	}
	return t.NewInt(new(big.Int).Rsh(x.Big(), uint(count))), nil
}

// defineNumberPower adds __pow__ and __rpow__, which unlike other operators take a modulus.
func defineNumberPower(d *object.TypeDef, fn func(t *thread, base, exponent, modulus value) (value, error)) {
	d.Method("__pow__(self, value, mod=None, /)", func(t *thread, a []value) (value, error) { return fn(t, a[0], a[1], a[2]) })
	d.Method("__rpow__(self, value, mod=None, /)", func(t *thread, a []value) (value, error) { return fn(t, a[1], a[0], a[2]) })
}

func intPower(t *thread, base, exponent, modulus value) (value, error) {
	x, baseOK := base.AsInt()
	n, exponentOK := exponent.AsInt()
	m, modulusOK := modulus.AsInt()
	switch {
	case !baseOK || !exponentOK || !modulusOK && !modulus.IsNone():
		return object.NotImplemented, nil
	case modulusOK:
		return intModPower(t, x, n, m)
	case object.IntSign(n) < 0:
		return floatPower(t, x, n, object.None)
	case x.IsSmallInt() && n.IsSmallInt():
		if result, fits := intSmallPower(x.SmallInt(), n.SmallInt()); fits {
			return object.Int64(result), nil
		}
	}
	count, _ := t.ToClampedInt(n)
	if !n.IsSmallInt() {
		count -= 1 - int(n.Big().Bit(0)) // only 0, 1 and -1 have such powers, and parity decides
	}
	return t.IntResult(bigmath.Pow(&t.Budget, x.Big(), count))
}

func intSmallPower(x, n int64) (result int64, fits bool) {
	for result, fits = 1, true; fits; x, fits = object.MulInts(x, x) {
		if n&1 != 0 {
			result, fits = object.MulInts(result, x)
		}
		if n >>= 1; n == 0 || !fits {
			break
		}
	}
	return result, fits
}

func intModPower(t *thread, x, n, modulus value) (value, error) {
	if object.IntSign(modulus) == 0 {
		return value{}, object.ValueErrorf("pow() 3rd argument cannot be 0")
	}
	if x.IsSmallInt() && n.IsSmallInt() && modulus.IsSmallInt() && n.SmallInt() >= 0 && modulus.SmallInt() > 0 {
		_, base := object.DivModInts(x.SmallInt(), modulus.SmallInt())
		return object.Int64(int64(bigmath.ModPow64(uint64(base), uint64(n.SmallInt()), uint64(modulus.SmallInt())))), nil
	}
	base, m := x.Big(), new(big.Int).Abs(modulus.Big())
	if object.IntSign(n) < 0 {
		var err error
		if base, err = bigmath.ModInverse(&t.Budget, base, m); err != nil {
			return value{}, err
		}
		if base == nil {
			return value{}, object.ValueErrorf("base is not invertible for the given modulus")
		}
	}
	result, err := bigmath.ModPow(&t.Budget, base, new(big.Int).Abs(n.Big()), m)
	if err == nil && object.IntSign(modulus) < 0 && result.Sign() != 0 {
		result.Sub(result, m)
	}
	return t.IntResult(result, err)
}
