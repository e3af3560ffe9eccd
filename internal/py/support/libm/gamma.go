package libm

import "math"

// stirlingStart is where five terms of Stirling's series are enough.
const stirlingStart = 40

func logWide(x Wide) Wide { return log(x.Hi).add(wide(x.Lo / x.Hi)) }

// logGamma returns the logarithm of |gamma(x)|, for a moderate x that is no pole.
func logGamma(x float64) Wide {
	if x < 0 {
		quarters, turn := 0, pi.mul(wide(math.Abs(x-math.Round(x))))
		if turn.Hi > math.Pi/4 {
			quarters, turn = 1, turn.sub(halfPi)
		}
		sin := sine(quarters, turn)
		return logWide(pi.div(sin)).sub(log(-x)).sub(logGamma(-x))
	}
	z, product := wide(x), wide(1)
	for ; z.Hi < stirlingStart; z = z.add(wide(1)) {
		product = product.mul(z)
	}
	inverse := wide(1).div(z)
	square := float64(inverse.Hi * inverse.Hi)
	tail := float64(square*inverse.Hi) * polynomial(square, -1./360, 1./1260, -1./1680, 1./1188, -691./360360)
	leading := z.sub(wide(0.5)).mul(logWide(z).sub(wide(1)))
	constant := logWide(pi.scale(2)).sub(wide(1)).scale(0.5)
	return leading.add(constant).add(inverse.div(wide(12))).add(wide(float64(tail))).sub(logWide(product))
}

func isGammaPole(x float64) bool { return x <= 0 && x == math.Floor(x) }

// Gamma returns the gamma function of x, or NaN at a pole.
func Gamma(x float64) float64 {
	switch size := math.Abs(x); {
	case isGammaPole(x):
		return NaN
	case size < 0x1p-70:
		return 1 / x
	case !(size < 200):
		return math.Gamma(x)
	case x < 0 && int(math.Floor(x))&1 != 0:
		return -exp(logGamma(x))
	}
	return exp(logGamma(x))
}

// Lgamma returns the logarithm of |gamma(x)|, or NaN at a pole.
func Lgamma(x float64) float64 {
	switch size := math.Abs(x); {
	case math.IsInf(x, 0):
		return size
	case isGammaPole(x):
		return NaN
	case x == 1 || x == 2:
		return 0
	case size < 0x1p-70:
		return -Log(size)
	case !(size < 1e300):
		return x * (Log(x) - 1)
	}
	return logGamma(x).Hi
}
