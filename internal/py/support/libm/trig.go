package libm

import (
	"math"
	"math/big"
	"sync"
)

const (
	halfPiHi  = 0x1.921fb54442d18p0
	halfPiMid = 0x1.1a62633145c07p-54
	halfPiLo  = math.Pi/2 - halfPiHi - halfPiMid

	trigSteps = 64
	// piBits is enough of pi to reduce the largest float.
	piBits = 1280
)

var (
	halfPi = Wide{halfPiHi, halfPiMid}
	pi     = Wide{2 * halfPiHi, 2 * halfPiMid}
)

type sineCosine struct{ sin, cos Wide }

// sineTable covers the multiples of 1/trigSteps up to pi/4.
var sineTable = sync.OnceValue(func() *[trigSteps]sineCosine {
	const x = 1.0 / trigSteps
	taylor := func(term Wide, power float64) Wide {
		return series(term, func(n float64) Wide {
			term = term.scale(-x * x).div(wide((2*n + power) * (2*n + power - 1)))
			return term
		})
	}
	sin, cos := taylor(wide(x), 1), taylor(wide(1), 0)
	table := &[trigSteps]sineCosine{{cos: wide(1)}}
	for i := 1; i < trigSteps; i++ {
		last := table[i-1]
		table[i] = sineCosine{last.sin.mul(cos).add(last.cos.mul(sin)), last.cos.mul(cos).sub(last.sin.mul(sin))}
	}
	return table
})

// longHalfPi is pi/2 * 2**piBits, as 1 + 1/3 (1 + 2/5 (1 + 3/7 (...))).
var longHalfPi = sync.OnceValue(func() *big.Int {
	unit, sum := new(big.Int).Lsh(big.NewInt(1), piBits), new(big.Int)
	for n := int64(piBits + 8); n > 0; n-- {
		sum.Mul(sum, big.NewInt(n)).Quo(sum, big.NewInt(2*n+1)).Add(sum, unit)
	}
	return sum
})

// reduce returns x >= 0 as some quarter turns and a rest of at most an eighth.
func reduce(x float64) (quarters int, rest Wide) {
	if x < 0x1p30 {
		n := nearest(float64(x * (2 / math.Pi)))
		rest = wide(math.FMA(-n, halfPiHi, x)).sub(Product(n, halfPiMid))
		return int(n), orderedSum(rest.Hi, math.FMA(-n, halfPiLo, rest.Lo))
	}
	exact, quarter := big.NewFloat(x), longHalfPi()
	scaled, _ := exact.SetMantExp(exact, piBits).Int(nil)
	eighth := new(big.Int).Rsh(quarter, 1)
	turns, remainder := new(big.Int).QuoRem(scaled.Add(scaled, eighth), quarter, new(big.Int))
	exact = new(big.Float).SetInt(remainder.Sub(remainder, eighth))
	rest.Hi, _ = exact.SetMantExp(exact, -piBits).Float64()
	rest.Lo, _ = exact.Sub(exact, big.NewFloat(rest.Hi)).Float64()
	return int(turns.Bits()[0] & 3), rest
}

// sine returns the sine of some quarter turns and a reduced rest.
func sine(quarters int, rest Wide) Wide {
	if rest.Hi < 0 {
		quarters, rest = 2-quarters, rest.neg()
	}
	n := nearest(float64(rest.Hi * trigSteps))
	entry := &sineTable()[int(n)&(trigSteps-1)]
	value, slope := entry.sin, entry.cos
	if quarters&1 != 0 {
		value, slope = entry.cos, entry.sin.neg()
	}
	d := orderedSum(math.FMA(-n, 1.0/trigSteps, rest.Hi), rest.Lo)
	square := float64(d.Hi * d.Hi)
	cosTail := math.FMA(square, math.FMA(square, math.FMA(square, -1./720, 1./24), -1./2), float64(-d.Hi*d.Lo))
	sinTail := math.FMA(float64(square*d.Hi), math.FMA(square, math.FMA(square, -1./5040, 1./120), -1./6), d.Lo)
	linear := Product(slope.Hi, d.Hi)
	head := Sum(value.Hi, linear.Hi)
	tail := math.FMA(slope.Hi, sinTail, math.FMA(slope.Lo, d.Hi, head.Lo+linear.Lo+value.Lo))
	result := orderedSum(head.Hi, math.FMA(value.Hi, cosTail, tail))
	if quarters&2 != 0 {
		return result.neg()
	}
	return result
}

// odd gives f(x) for an odd function, from f(|x|).
func odd(x, ofMagnitude float64) float64 {
	if math.Signbit(x) {
		return -ofMagnitude
	}
	return ofMagnitude
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !IsFinite(x) {
		return NaN
	}
	return odd(x, sine(reduce(math.Abs(x))).Hi)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !IsFinite(x) {
		return NaN
	}
	quarters, rest := reduce(math.Abs(x))
	return sine(quarters+1, rest).Hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !IsFinite(x) {
		return NaN
	}
	quarters, rest := reduce(math.Abs(x))
	return odd(x, sine(quarters, rest).div(sine(quarters+1, rest)).Hi)
}

// atanTable covers the multiples of 1/trigSteps up to 1. Neighbours differ by a small angle, whose series is short.
var atanTable = sync.OnceValue(func() *[trigSteps + 1]Wide {
	table := new([trigSteps + 1]Wide)
	for i := 1; i <= trigSteps; i++ {
		power := wide(trigSteps).div(wide(float64(trigSteps*trigSteps + i*(i-1))))
		factor := power.mul(power).neg()
		table[i] = table[i-1].add(series(power, func(n float64) Wide {
			power = power.mul(factor)
			return power.div(wide(2*n + 1))
		}))
	}
	return table
})

// angle returns the direction of a point with y >= 0, of moderate size and not the origin.
func angle(y, x Wide) Wide {
	if x.Hi < 0 {
		return pi.sub(angle(y, x.neg()))
	}
	if y.Hi > x.Hi {
		return halfPi.sub(angle(x, y))
	}
	n := nearest(float64(y.Hi / x.Hi * trigSteps))
	tangent := wide(n / trigSteps)
	rest := y.sub(x.mul(tangent)).div(x.add(y.mul(tangent)))
	square := float64(rest.Hi * rest.Hi)
	rest.Lo = math.FMA(float64(square*rest.Hi), polynomial(square, -1./3, 1./5, -1./7, 1./9, -1./11), rest.Lo)
	return atanTable()[int(n)].add(rest)
}

// Atan2 returns the direction of the point (x, y).
func Atan2(y, x float64) float64 {
	if !hasLog(math.Abs(x)) || !hasLog(math.Abs(y)) {
		return math.Atan2(y, x)
	}
	if ratio := y / x; x > 0 && math.Abs(ratio) < 0x1p-60 {
		return ratio
	}
	scale := twoTo(-min(max(math.Ilogb(max(math.Abs(x), math.Abs(y))), -1000), 1000))
	return odd(y, angle(wide(math.Abs(y)).scale(scale), wide(x).scale(scale)).Hi)
}

// Atan returns the angle whose tangent is x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg returns the square root of 1 - x*x.
func otherLeg(x float64) Wide { return wide(1).sub(Product(x, x)).sqrt() }

// Asin returns the angle whose sine is x.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN
	}
	return odd(x, angle(wide(math.Abs(x)), otherLeg(x)).Hi)
}

// Acos returns the angle whose cosine is x.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN
	}
	return angle(otherLeg(x), wide(x)).Hi
}
