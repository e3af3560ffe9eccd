package libm

import "math"

// The C library rounds these less well than the others, so agreeing with it
// means using the classic formulas, in plain floats.

const (
	// negligibleExp is where e**-x stops counting beside e**x.
	negligibleExp = 22
	// negligibleOne is where 1 stops counting beside x*x.
	negligibleOne = 0x1p28
)

// halfExp returns e**x / 2, also where e**x overflows.
func halfExp(x float64) float64 {
	if whole := Exp(x); IsFinite(whole) {
		return whole / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size >= negligibleExp {
		return odd(x, halfExp(size))
	}
	grown := math.Expm1(size)
	if size < 1 {
		return odd(x, (grown+grown-grown*grown/(grown+1))/2)
	}
	return odd(x, (grown+grown/(grown+1))/2)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < math.Ln2/2:
		grown := math.Expm1(size)
		return 1 + grown*grown/(2*(1+grown))
	case size < negligibleExp:
		whole := Exp(size)
		return (whole + 1/whole) / 2
	default:
		return halfExp(size)
	}
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return odd(x, 1-2/(math.Expm1(2*size)+2))
	}
	shrunk := math.Expm1(-2 * size)
	return odd(x, -shrunk/(shrunk+2))
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size, square := math.Abs(x), float64(x*x)
	switch {
	case size > negligibleOne:
		return odd(x, Log(size)+math.Ln2)
	case size > 2:
		return odd(x, Log(size+size+1/(math.Sqrt(square+1)+size)))
	}
	return math.Asinh(x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case x >= negligibleOne:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(x + x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	return math.Acosh(x)
}
