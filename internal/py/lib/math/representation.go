package math

import (
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
)

// defineRepresentation adds the functions that take floats apart, round them or compare them.
func defineRepresentation(d *object.ModuleDef) {
	d.Func("floor(x, /)", rounding("__floor__", math.Floor))
	d.Func("ceil(x, /)", rounding("__ceil__", math.Ceil))
	nameTrunc := object.StaticStr("__trunc__")
	d.Func("trunc(x, /)", func(t *thread, a []value) (value, error) {
		result, err := t.CallSpecial(a[0], nameTrunc)
		if err == nil && result.Absent() {
			err = object.TypeErrorf("type %s doesn't define __trunc__ method", a[0].TypeName())
		}
		return result, err
	})
	d.Func("isnan(x, /)", ofFloat(func(x float64) value { return object.Bool(math.IsNaN(x)) }))
	d.Func("isinf(x, /)", ofFloat(func(x float64) value { return object.Bool(math.IsInf(x, 0)) }))
	d.Func("isfinite(x, /)", ofFloat(func(x float64) value { return object.Bool(libm.IsFinite(x)) }))
	d.Func("ulp(x, /)", ofFloat(ulp))
	d.Func("frexp(x, /)", func(t *thread, a []value) (value, error) {
		x, err := t.ToFloat(a[0])
		fraction, exponent := math.Frexp(x)
		return t.NewTuple(object.Float(fraction), object.Int(exponent)), err
	})
	d.Func("modf(x, /)", func(t *thread, a []value) (value, error) {
		x, err := t.ToFloat(a[0])
		whole, fraction := math.Modf(x)
		if math.IsInf(x, 0) {
			fraction = math.Copysign(0, x)
		}
		return t.NewTuple(object.Float(fraction), object.Float(whole)), err
	})
	d.Func("ldexp(x, i, /)", ldexp)
	d.Func("nextafter(x, y, /, *, steps=None)", nextAfter)
	d.Func("fma(x, y, z, /)", fusedMultiplyAdd)
	d.Func("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", func(t *thread, a []value) (value, error) {
		var x [2]float64
		if err := toFloats(t, x[:], a); err != nil {
			return value{}, err
		}
		return isClose(t, complex(x[0], 0), complex(x[1], 0), a[2:])
	})
}

func rounding(method string, fn func(float64) float64) object.Func {
	name := object.StaticStr(method)
	return func(t *thread, a []value) (value, error) {
		if !a[0].IsFloat() {
			if result, err := t.CallSpecial(a[0], name); err != nil || result.Present() {
				return result, err
			}
		}
		x, err := t.ToFloat(a[0])
		if err != nil {
			return value{}, err
		}
		return t.FloatToInt(fn(x))
	}
}

func frexpInt(n *big.Int) (fraction float64, exponent int) {
	rounded := new(big.Float).SetPrec(53).SetInt(n)
	exponent = rounded.MantExp(rounded)
	fraction, _ = rounded.Float64()
	return fraction, exponent
}

func ulp(x float64) value {
	switch x = math.Abs(x); {
	case !libm.IsFinite(x):
		return object.Float(x)
	case x == math.MaxFloat64:
		return object.Float(x - math.Nextafter(x, 0))
	}
	return object.Float(math.Nextafter(x, math.Inf(1)) - x)
}

func ldexp(t *thread, a []value) (value, error) {
	x, err := t.ToFloat(a[0])
	if err != nil {
		return value{}, err
	}
	if !a[1].IsInstance(object.IntType) {
		return value{}, object.TypeErrorf("Expected an int as second argument to ldexp.")
	}
	const beyondAnyFloat = 4000
	exponent, err := t.ToClampedInt(a[1])
	result := math.Ldexp(x, min(max(exponent, -beyondAnyFloat), beyondAnyFloat))
	if libm.IsFinite(x) && !libm.IsFinite(result) {
		err = rangeError()
	}
	return object.Float(result), err
}

// rank numbers the floats in order, with both zeros at 0.
func rank(x float64) int64 {
	if math.Signbit(x) {
		return -int64(math.Float64bits(-x))
	}
	return int64(math.Float64bits(x))
}

func nextAfter(t *thread, a []value) (value, error) {
	var ends [2]float64
	if err := toFloats(t, ends[:], a); err != nil {
		return value{}, err
	}
	from, to, steps := ends[0], ends[1], uint64(1)
	if a[2].IsNone() && from != to {
		return object.Float(math.Nextafter(from, to)), nil
	} else if !a[2].IsNone() {
		n, err := nonNegative(t, a[2], "steps must be a non-negative integer")
		if err != nil {
			return value{}, err
		}
		if steps = math.MaxUint64; n.Big().IsUint64() {
			steps = n.Big().Uint64()
		}
	}
	start, end := rank(from), rank(to)
	switch {
	case steps == 0 || math.IsNaN(from):
		return object.Float(from), nil
	case math.IsNaN(to) || steps >= uint64(max(start, end)-min(start, end)):
		return object.Float(to), nil
	case end < start:
		steps = -steps
	}
	reached := start + int64(steps)
	if reached != 0 {
		from = float64(reached)
	}
	return object.Float(math.Copysign(math.Float64frombits(uint64(max(reached, -reached))), from)), nil
}

func fusedMultiplyAdd(t *thread, a []value) (value, error) {
	var x [3]float64
	if err := toFloats(t, x[:], a); err != nil {
		return value{}, err
	}
	result, largest := math.FMA(x[0], x[1], x[2]), max(math.Abs(x[0]), math.Abs(x[1]), math.Abs(x[2]))
	switch {
	case math.IsNaN(result) && !math.IsNaN(largest):
		return value{}, object.ValueErrorf("invalid operation in fma")
	case math.IsInf(result, 0) && libm.IsFinite(largest):
		return value{}, object.OverflowErrorf("overflow in fma")
	}
	return object.Float(result), nil
}

func isClose(t *thread, x, y complex128, tolerances []value) (value, error) {
	var allowed [2]float64
	if err := toFloats(t, allowed[:], tolerances); err != nil {
		return value{}, err
	}
	relative, absolute := allowed[0], allowed[1]
	switch {
	case relative < 0 || absolute < 0:
		return value{}, object.ValueErrorf("tolerances must be non-negative")
	case x == y || !isFinite(x) || !isFinite(y):
		return object.Bool(x == y), nil
	}
	gap := magnitude(x - y)
	return object.Bool(gap <= absolute || gap <= relative*max(magnitude(x), magnitude(y))), nil
}
