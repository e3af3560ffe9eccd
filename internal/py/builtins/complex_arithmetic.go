package builtins

import (
	"math"
	"math/cmplx"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// complexOperand remembers whether a number was real: it then has no imaginary
// zero to spoil a signed zero or an infinity.
type complexOperand struct {
	c      complex128
	isReal bool
}

func complexOperands(left, right value) (operands [2]complexOperand, ok bool, err error) {
	for i, v := range [2]value{left, right} {
		if z, isComplex := object.As[*object.Complex](v); isComplex {
			operands[i].c = z.C
			continue
		}
		f, ok, err := floatOperand(v)
		if !ok {
			return operands, false, err
		}
		operands[i] = complexOperand{complex(f, 0), true}
	}
	return operands, true, nil
}

func complexBinary(t *thread, o op.Binary, left, right value) (value, error) {
	operands, ok, err := complexOperands(left, right)
	if !ok {
		return object.NotImplemented, err
	}
	x, y := operands[0], operands[1]
	if o == op.Sub {
		o, y.c = op.Add, -y.c
	}
	if x.isReal && o != op.TrueDiv {
		x, y = y, x
	}
	var z complex128
	switch re, im, scalar := real(x.c), imag(x.c), real(y.c); {
	case o == op.Add && y.isReal:
		z = complex(re+scalar, im)
	case o == op.Add:
		z = x.c + y.c
	case o == op.Mul && y.isReal:
		z = complex(re*scalar, im*scalar)
	case o == op.Mul:
		z = complexProduct(x.c, y.c)
	case y.c == 0:
		return value{}, object.DivisionByZero()
	case y.isReal:
		z = complex(re/scalar, im/scalar)
	default:
		z = complexQuotient(x, y.c)
	}
	return t.NewComplex(z), nil
}

// complexPlainProduct rounds each product, on machines with fused multiplication too.
func complexPlainProduct(x, y complex128) complex128 {
	return complex(float64(real(x)*real(y))-float64(imag(x)*imag(y)), float64(real(x)*imag(y))+float64(imag(x)*real(y)))
}

func complexIsLost(z complex128) bool { return math.IsNaN(real(z)) && math.IsNaN(imag(z)) }

func complexIsFinite(z complex128) bool { return libm.IsFinite(real(z)) && libm.IsFinite(imag(z)) }

// complexDirection keeps only where an infinite number points, and of any other drops the NaNs.
func complexDirection(z complex128) complex128 {
	part := func(f float64) float64 {
		switch {
		case math.IsInf(f, 0):
			return math.Copysign(1, f)
		case math.IsNaN(f) || cmplx.IsInf(z):
			return math.Copysign(0, f)
		}
		return f
	}
	return complex(part(real(z)), part(imag(z)))
}

func complexScale(z complex128, factor float64) complex128 {
	return complex(real(z)*factor, imag(z)*factor)
}

// complexProduct keeps a product infinite where the plain formula gives two NaNs, as C does.
func complexProduct(x, y complex128) complex128 {
	z := complexPlainProduct(x, y)
	if complexIsLost(z) && (cmplx.IsInf(x) || cmplx.IsInf(y) || cmplx.IsInf(complexScale(x, real(y))) || cmplx.IsInf(complexScale(x, imag(y)))) {
		return complexScale(complexPlainProduct(complexDirection(x), complexDirection(y)), math.Inf(1))
	}
	return z
}

// complexQuotient divides through by the larger part of y, which is not zero, so that nothing overflows early.
func complexQuotient(x complexOperand, y complex128) (z complex128) {
	a, b, c, d := real(x.c), imag(x.c), real(y), imag(y)
	var scale float64
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		z, scale = complex(a+float64(b*ratio), b-float64(a*ratio)), c+float64(d*ratio)
		if x.isReal {
			z = complex(a, -a*ratio)
		}
	} else {
		ratio := c / d
		z, scale = complex(float64(a*ratio)+b, float64(b*ratio)-a), float64(c*ratio)+d
		if x.isReal {
			z = complex(a*ratio, -a)
		}
	}
	switch z = complex(real(z)/scale, imag(z)/scale); {
	case !complexIsLost(z):
	case cmplx.IsInf(x.c) && complexIsFinite(y) && !x.isReal:
		return complexScale(complexPlainProduct(complexDirection(x.c), cmplx.Conj(y)), math.Inf(1))
	case cmplx.IsInf(y) && complexIsFinite(x.c) && x.isReal:
		return complexScale(complexScale(cmplx.Conj(complexDirection(y)), a), 0)
	case cmplx.IsInf(y) && complexIsFinite(x.c):
		return complexScale(complexPlainProduct(x.c, cmplx.Conj(complexDirection(y))), 0)
	}
	return z
}

func complexPower(t *thread, base, exponent, modulus value) (value, error) {
	operands, ok, err := complexOperands(base, exponent)
	if !ok {
		return object.NotImplemented, err
	}
	if !modulus.IsNone() {
		return value{}, object.ValueErrorf("complex modulo")
	}
	const mostMultiplied = 100
	var z complex128
	x, y := operands[0].c, operands[1].c
	undefined := x == 0 && (imag(y) != 0 || real(y) < 0)
	if n := real(y); imag(y) == 0 && n == math.Trunc(n) && math.Abs(n) <= mostMultiplied {
		if z = complexWholePower(x, int(math.Abs(n))); n < 0 {
			undefined, z = z == 0, complexQuotient(complexOperand{c: 1}, z)
		}
	} else if x != 0 {
		size, direction := libm.Hypot(real(x), imag(x)), libm.Atan2(imag(x), real(x))
		length, phase := libm.Pow(size, real(y)), float64(direction*real(y))
		if imag(y) != 0 {
			length *= libm.Exp(-direction * imag(y))
			phase += float64(imag(y) * libm.Log(size))
		}
		z, undefined = complex(length*libm.Cos(phase), length*libm.Sin(phase)), math.IsInf(phase, 0)
	}
	switch {
	case undefined:
		return value{}, object.Errorf(object.ZeroDivisionError, "zero to a negative or complex power")
	case cmplx.IsInf(z):
		return value{}, object.OverflowErrorf("complex exponentiation")
	}
	return t.NewComplex(z), nil
}

func complexWholePower(x complex128, n int) complex128 {
	z := complex(1, 0)
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			z = complexProduct(z, x)
		}
		x = complexProduct(x, x)
	}
	return z
}
