package math

import (
	"math"
	"math/cmplx"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.RegisterModule(&object.ModuleSpec{Name: "cmath", Define: defineComplexModule}) }

func defineComplexModule(d *object.ModuleDef) {
	d.Doc("Mathematical functions of complex numbers.")
	defineConstants(d)
	constant := func(name string, imaginary float64) {
		c := &object.Complex{C: complex(0, imaginary)}
		c.Freeze()
		d.Value(name, object.Ref(c))
	}
	constant("infj", math.Inf(1))
	constant("nanj", libm.NaN)
	for _, f := range []complexFunction{
		{name: "sqrt", fn: complexSqrt},
		{name: "exp", fn: complexExp, overflows: true},
		{name: "log10", fn: func(z complex128) complex128 {
			z = complexLog(z)
			return complex(real(z)/math.Ln10, imag(z)/math.Ln10)
		}},
		{name: "sinh", fn: complexSinh, overflows: true},
		{name: "cosh", fn: complexCosh, overflows: true},
		{name: "tanh", fn: complexTanh},
		{name: "sin", fn: rotated(complexSinh), overflows: true},
		{name: "cos", fn: func(z complex128) complex128 { return complexCosh(timesI(z)) }, overflows: true},
		{name: "tan", fn: rotated(complexTanh)},
		{name: "asinh", fn: complexAsinh},
		{name: "acosh", fn: complexAcosh},
		{name: "atanh", fn: complexAtanh},
		{name: "asin", fn: rotated(complexAsinh)},
		{name: "acos", fn: complexAcos},
		{name: "atan", fn: rotated(complexAtanh)},
	} {
		d.Func(f.name+"(z, /)", f.call)
	}
	d.Func("log(z, base=?, /)", logInBase)
	ofComplex := func(name string, fn func(z complex128) value) {
		d.Func(name+"(z, /)", func(t *thread, a []value) (value, error) {
			z, err := t.ToComplex(a[0].Base())
			return fn(z), err
		})
	}
	ofComplex("phase", func(z complex128) value { return object.Float(phase(z)) })
	ofComplex("isfinite", func(z complex128) value { return object.Bool(isFinite(z)) })
	ofComplex("isinf", func(z complex128) value { return object.Bool(cmplx.IsInf(z)) })
	ofComplex("isnan", func(z complex128) value { return object.Bool(hasNaN(z)) })
	d.Func("polar(z, /)", func(t *thread, a []value) (value, error) {
		z, err := t.ToComplex(a[0])
		if isFinite(z) && !libm.IsFinite(magnitude(z)) {
			err = rangeError()
		}
		return t.NewTuple(object.Float(magnitude(z)), object.Float(phase(z))), err
	})
	d.Func("rect(r, phi, /)", func(t *thread, a []value) (value, error) {
		var polar [2]float64
		err := toFloats(t, polar[:], a)
		if math.IsInf(polar[1], 0) && math.Abs(polar[0]) > 0 {
			err = domainError()
		}
		return t.NewComplex(fromPolar(polar[0], polar[1])), err
	})
	d.Func("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", func(t *thread, a []value) (value, error) {
		x, err := t.ToComplex(a[0])
		if err != nil {
			return value{}, err
		}
		y, err := t.ToComplex(a[1])
		if err != nil {
			return value{}, err
		}
		return isClose(t, x, y, a[2:])
	})
}

// complexFunction is like elementary.
type complexFunction struct {
	name      string
	fn        func(complex128) complex128
	overflows bool
}

func (f complexFunction) call(t *thread, a []value) (value, error) {
	z, err := t.ToComplex(a[0])
	if err != nil {
		return value{}, err
	}
	result := f.fn(z)
	switch {
	case hasNaN(result) && !hasNaN(z):
		return value{}, domainError()
	case isFinite(result) || !isFinite(z):
		return t.NewComplex(result), nil
	case f.overflows:
		return value{}, rangeError()
	}
	return value{}, domainError()
}

func logInBase(t *thread, a []value) (value, error) {
	natural := complexFunction{fn: complexLog}
	result, err := natural.call(t, a[:1])
	if err != nil || a[1].Absent() {
		return result, err
	}
	base, err := t.ToComplex(a[1])
	if err != nil {
		return value{}, err
	}
	if base == 0 || base == 1 {
		return value{}, domainError()
	}
	return t.Binary(op.TrueDiv, result, t.NewComplex(complexLog(base)))
}
