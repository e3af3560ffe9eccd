package math

import (
	"math"
	"math/cmplx"

	"github.com/sandboa/sandboa/internal/py/support/libm"
)

// The inverse functions follow Kahan, "Branch Cuts for Complex Elementary
// Functions", and the infinities and NaNs follow Annex G of the C standard.

// huge is where a sum of two parts may overflow.
const huge = math.MaxFloat64 / 4

func isFinite(z complex128) bool     { return libm.IsFinite(real(z)) && libm.IsFinite(imag(z)) }
func hasNaN(z complex128) bool       { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }
func isHuge(z complex128) bool       { return math.Abs(real(z)) > huge || math.Abs(imag(z)) > huge }
func magnitude(z complex128) float64 { return libm.Hypot(real(z), imag(z)) }
func phase(z complex128) float64     { return libm.Atan2(imag(z), real(z)) }
func timesI(z complex128) complex128 { return complex(-imag(z), real(z)) }

// rotated turns a hyperbolic function into its circular one: f(iz) / i.
func rotated(fn func(complex128) complex128) func(complex128) complex128 {
	return func(z complex128) complex128 { return -timesI(fn(timesI(z))) }
}

// times is x * y, except that a zero wins over an infinity or a NaN.
func times(x, y float64) float64 {
	if product := x * y; !math.IsNaN(product) || x != 0 && y != 0 {
		return product
	}
	if math.IsNaN(x) {
		return y
	} else if math.IsNaN(y) {
		return x
	}
	return math.Copysign(0, x) * math.Copysign(0, y)
}

// turned returns x*cos(angle) + i*y*sin(angle). An infinite x survives an unknown angle.
func turned(x, y, angle float64) complex128 {
	if math.IsInf(x, 0) && !libm.IsFinite(angle) {
		return complex(math.Inf(1), libm.NaN)
	}
	return complex(times(x, libm.Cos(angle)), times(y, libm.Sin(angle)))
}

func fromPolar(length, angle float64) complex128 { return turned(length, length, angle) }

// growing applies functions that grow like e**|x|, without overflowing before the angle has had its effect.
func growing(first, second func(float64) float64, z complex128) complex128 {
	x := real(z)
	if x != 0 && libm.IsFinite(x) && !libm.IsFinite(imag(z)) {
		return complex(libm.NaN, libm.NaN)
	}
	if size := math.Abs(x); size < 708.4 || !libm.IsFinite(size) || first(x) < 1 && first(x) >= 0 {
		return turned(first(x), second(x), imag(z))
	}
	x -= math.Copysign(1, x)
	w := turned(first(x), second(x), imag(z))
	return complex(real(w)*math.E, imag(w)*math.E)
}

func complexExp(z complex128) complex128  { return growing(libm.Exp, libm.Exp, z) }
func complexSinh(z complex128) complex128 { return growing(libm.Sinh, libm.Cosh, z) }
func complexCosh(z complex128) complex128 { return growing(libm.Cosh, libm.Sinh, z) }

func complexTanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case math.IsNaN(x) && y == 0:
		return z
	case math.IsInf(x, 0) && !libm.IsFinite(y):
		return complex(math.Copysign(1, x), 0)
	case math.Abs(x) > 708.4 && libm.IsFinite(y):
		return complex(math.Copysign(1, x), 4*libm.Sin(y)*libm.Cos(y)*libm.Exp(-2*math.Abs(x)))
	case x == 0 && !libm.IsFinite(y):
		return complex(x, libm.NaN)
	}
	tanh, tan, sech := libm.Tanh(x), libm.Tan(y), 1/libm.Cosh(x)
	cross := float64(tanh * tan)
	scale := 1 + float64(cross*cross)
	return complex(tanh*(1+float64(tan*tan))/scale, tan/scale*sech*sech)
}

func complexSqrt(z complex128) complex128 {
	x, y := math.Abs(real(z)), math.Abs(imag(z))
	switch {
	case math.IsInf(y, 0):
		return complex(y, imag(z))
	case z == 0:
		return complex(0, imag(z))
	}
	scale, unscale := 0x1p-3, 2.0
	if max(x, y) < 0x1p-1000 {
		scale, unscale = 0x1p53, 0x1p-27
	}
	larger := math.Sqrt(float64(x*scale)+libm.Hypot(x*scale, y*scale)) * unscale
	smaller := y / (2 * larger)
	if real(z) < 0 {
		larger, smaller = smaller, larger
	}
	return complex(larger, math.Copysign(smaller, imag(z)))
}

func logMagnitude(z complex128) float64 {
	x, y := math.Abs(real(z)), math.Abs(imag(z))
	switch size := magnitude(z); {
	case isHuge(z):
		return libm.Log(libm.Hypot(x/2, y/2)) + math.Ln2
	case max(x, y) < 0x1p-1022:
		return libm.Log(libm.Hypot(x*0x1p53, y*0x1p53)) - 53*math.Ln2
	case size >= 0.71 && size <= 1.73:
		x, y = max(x, y), min(x, y)
		return math.Log1p(float64((x-1)*(x+1))+float64(y*y)) / 2
	default:
		return libm.Log(size)
	}
}

func complexLog(z complex128) complex128 { return complex(logMagnitude(z), phase(z)) }

// logTwice returns the logarithm of |2z| for a huge z.
func logTwice(z complex128) float64 {
	return libm.Log(libm.Hypot(real(z)/2, imag(z)/2)) + 2*math.Ln2
}

// dot and cross are the parts of conj(a) * b.
func dot(a, b complex128) float64   { return float64(real(a)*real(b)) + float64(imag(a)*imag(b)) }
func cross(a, b complex128) float64 { return float64(real(a)*imag(b)) - float64(imag(a)*real(b)) }

// rootsAround returns the square roots of 1 - z and 1 + z.
func rootsAround(z complex128) (below, above complex128) {
	return complexSqrt(complex(1-real(z), -imag(z))), complexSqrt(complex(1+real(z), imag(z)))
}

func complexAsinh(z complex128) complex128 {
	switch {
	case isHuge(z):
		return complex(math.Copysign(logTwice(z), real(z)), libm.Atan2(imag(z), math.Abs(real(z))))
	case math.IsNaN(real(z)) && imag(z) == 0:
		return z
	}
	below, above := rootsAround(timesI(z))
	return complex(libm.Asinh(cross(below, above)), libm.Atan2(imag(z), dot(cmplx.Conj(below), above)))
}

func complexAcos(z complex128) complex128 {
	switch {
	case isHuge(z):
		return complex(libm.Atan2(math.Abs(imag(z)), real(z)), -math.Copysign(logTwice(z), imag(z)))
	case real(z) == 0 && math.IsNaN(imag(z)):
		return complex(math.Pi/2, imag(z))
	}
	below, above := rootsAround(z)
	return complex(2*libm.Atan2(real(below), real(above)), libm.Asinh(cross(above, below)))
}

func complexAcosh(z complex128) complex128 {
	switch {
	case isHuge(z):
		return complex(logTwice(z), phase(z))
	case real(z) == 0 && math.IsNaN(imag(z)):
		return complex(imag(z), math.Pi/2)
	}
	below, above := complexSqrt(complex(real(z)-1, imag(z))), complexSqrt(complex(real(z)+1, imag(z)))
	return complex(libm.Asinh(dot(below, above)), 2*libm.Atan2(imag(below), real(above)))
}

func complexAtanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch size := math.Abs(y); {
	case x < 0:
		return -complexAtanh(-z)
	case math.IsNaN(y) && (x == 0 || math.IsInf(x, 0)):
		return complex(math.Copysign(0, x), y)
	case cmplx.IsInf(z):
		return complex(math.Copysign(0, x), math.Copysign(math.Pi/2, y))
	case max(x, size) > 0x1p511:
		half := libm.Hypot(x/2, y/2)
		return complex(x/4/half/half, math.Copysign(math.Pi/2, y))
	case x == 1 && size < 0x1p-511:
		return complex(-libm.Log(math.Sqrt(size)/math.Sqrt2), math.Copysign(math.Pi/4, y))
	}
	square := float64(y * y)
	return complex(math.Log1p(4*x/(float64((1-x)*(1-x))+square))/4, libm.Atan2(2*y, float64((1-x)*(1+x))-square)/2)
}
