// Package math is Python's math and cmath modules.
package math

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/libm"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "math", Define: func(d *object.ModuleDef) {
		d.Doc("Mathematical functions of real numbers.")
		defineConstants(d)
		defineElementary(d)
		defineRepresentation(d)
		defineIntegers(d)
		defineSums(d)
	}})
}

func defineConstants(d *object.ModuleDef) {
	d.Value("pi", object.Float(math.Pi))
	d.Value("e", object.Float(math.E))
	d.Value("tau", object.Float(2*math.Pi))
	d.Value("inf", object.Float(math.Inf(1)))
	d.Value("nan", object.Float(libm.NaN))
}

func domainError() error { return object.ValueErrorf("math domain error") }
func rangeError() error  { return object.OverflowErrorf("math range error") }

// elementary is a function of one float.
type elementary struct {
	name string
	fn   func(float64) float64
	// domain describes the arguments that have a result.
	domain string
	// overflows says that an infinite result is too large, rather than a pole.
	overflows bool
}

const positiveDomain = "a positive input"

func (e *elementary) call(t *thread, a []value) (value, error) {
	x, err := t.ToFloat(a[0])
	if err != nil {
		return value{}, err
	}
	result := e.fn(x)
	switch {
	case libm.IsFinite(result) || math.IsInf(result, 0) && math.IsInf(x, 0):
		return object.Float(result), nil
	case math.IsNaN(x):
		return object.Float(x), nil
	case e.overflows && !math.IsNaN(result):
		return value{}, rangeError()
	}
	return value{}, object.ValueErrorf("expected %s, got %s", e.domain, format.AppendFloat(nil, x))
}

func defineElementary(d *object.ModuleDef) {
	const finite, unit, noPole = "a finite input", "a number in range from -1 up to 1", "a noninteger or positive integer"
	for _, e := range []*elementary{
		{name: "sqrt", fn: math.Sqrt, domain: "a nonnegative input"},
		{name: "cbrt", fn: libm.Cbrt},
		{name: "fabs", fn: math.Abs},
		{name: "exp", fn: libm.Exp, overflows: true},
		{name: "exp2", fn: libm.Exp2, overflows: true},
		{name: "expm1", fn: math.Expm1, overflows: true},
		{name: "log1p", fn: math.Log1p, domain: "argument value > -1"},
		{name: "sin", fn: libm.Sin, domain: finite},
		{name: "cos", fn: libm.Cos, domain: finite},
		{name: "tan", fn: libm.Tan, domain: finite},
		{name: "asin", fn: libm.Asin, domain: unit},
		{name: "acos", fn: libm.Acos, domain: unit},
		{name: "atan", fn: libm.Atan},
		{name: "sinh", fn: libm.Sinh, overflows: true},
		{name: "cosh", fn: libm.Cosh, overflows: true},
		{name: "tanh", fn: libm.Tanh},
		{name: "asinh", fn: libm.Asinh},
		{name: "acosh", fn: libm.Acosh, domain: "argument value not less than 1"},
		{name: "atanh", fn: math.Atanh, domain: "a number between -1 and 1"},
		{name: "erf", fn: math.Erf},
		{name: "erfc", fn: math.Erfc},
		{name: "gamma", fn: libm.Gamma, domain: noPole, overflows: true},
		{name: "lgamma", fn: libm.Lgamma, domain: noPole, overflows: true},
	} {
		d.Func(e.name+"(x, /)", e.call)
	}
	d.Func("degrees(x, /)", ofFloat(func(x float64) value { return object.Float(x * (180 / math.Pi)) }))
	d.Func("radians(x, /)", ofFloat(func(x float64) value { return object.Float(x * (math.Pi / 180)) }))
	d.Func("log2(x, /)", logarithm(libm.Log2))
	d.Func("log10(x, /)", logarithm(libm.Log10))
	natural := logarithm(libm.Log)
	d.Func("log(x, base=?, /)", func(t *thread, a []value) (value, error) {
		result, err := natural(t, a[:1])
		if err != nil || a[1].Absent() {
			return result, err
		}
		unit, err := natural(t, a[1:])
		if err == nil && unit.Float() == 0 {
			err = object.DivisionByZero()
		}
		return object.Float(result.Float() / unit.Float()), err
	})
	d.Func("pow(x, y, /)", ofTwoFloats(power))
	d.Func("atan2(y, x, /)", ofTwoFloats(func(y, x float64) (float64, error) { return libm.Atan2(y, x), nil }))
	d.Func("copysign(x, y, /)", ofTwoFloats(func(x, y float64) (float64, error) { return math.Copysign(x, y), nil }))
	d.Func("fmod(x, y, /)", remainder(libm.Mod))
	d.Func("remainder(x, y, /)", remainder(math.Remainder))
}

func ofFloat(fn func(x float64) value) object.Func {
	return func(t *thread, a []value) (value, error) {
		x, err := t.ToFloat(a[0])
		return fn(x), err
	}
}

func toFloats(t *thread, floats []float64, args []value) (err error) {
	for i := 0; i < len(floats) && err == nil; i++ {
		floats[i], err = t.ToFloat(args[i])
	}
	return err
}

func ofTwoFloats(fn func(x, y float64) (float64, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		var x [2]float64
		if err := toFloats(t, x[:], a); err != nil {
			return value{}, err
		}
		result, err := fn(x[0], x[1])
		return object.Float(result), err
	}
}

// logarithm makes a logarithm that also takes ints too large for a float.
func logarithm(fn func(float64) float64) object.Func {
	onFloats := &elementary{fn: fn, domain: positiveDomain}
	return func(t *thread, a []value) (value, error) {
		n, isInt := a[0].AsInt()
		if !isInt {
			return onFloats.call(t, a)
		}
		if object.IntSign(n) <= 0 {
			return value{}, object.ValueErrorf("expected %s", positiveDomain)
		}
		if x, err := object.IntToFloat(n); err == nil {
			return object.Float(fn(x)), nil
		}
		fraction, exponent := frexpInt(n.Big())
		return object.Float(fn(fraction) + float64(fn(2)*float64(exponent))), t.SpendBytes(exponent / 8)
	}
}

func power(x, y float64) (float64, error) {
	result := libm.Pow(x, y)
	switch {
	case libm.IsFinite(result) || !libm.IsFinite(x) || !libm.IsFinite(y):
		return result, nil
	case x == 0 || math.IsNaN(result):
		return 0, domainError()
	}
	return 0, rangeError()
}

func remainder(fn func(x, y float64) float64) object.Func {
	return ofTwoFloats(func(x, y float64) (float64, error) {
		result := fn(x, y)
		if math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) {
			return 0, domainError()
		}
		return result, nil
	})
}
