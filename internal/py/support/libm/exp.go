package libm

import (
	"math"
	"sync"
)

const (
	ln2Hi   = 0x1.62e42fefa39efp-1
	log2EHi = 0x1.71547652b82fep0

	expSteps = 128
	logSteps = 256
)

var (
	ln2   = Wide{ln2Hi, math.Ln2 - ln2Hi}
	log2E = Wide{log2EHi, math.Log2E - log2EHi}
)

// expTable holds 2**(i/expSteps).
var expTable = sync.OnceValue(func() *[expSteps]Wide {
	x, term := ln2.scale(1.0/expSteps), wide(1)
	step := series(term, func(n float64) Wide {
		term = term.mul(x).div(wide(n))
		return term
	})
	table := &[expSteps]Wide{wide(1)}
	for i := 1; i < expSteps; i++ {
		table[i] = table[i-1].mul(step)
	}
	return table
})

// expParts returns e**x as a number near 1 and a power of two, for moderate x.
func expParts(x Wide) (Wide, int) {
	n := nearest(float64(x.Hi * (expSteps / math.Ln2)))
	r := Sum(math.FMA(-n, ln2Hi/expSteps, x.Hi), math.FMA(-n, (math.Ln2-ln2Hi)/expSteps, x.Lo))
	tail := math.FMA(float64(r.Hi*r.Hi), polynomial(r.Hi, 1./2, 1./6, 1./24, 1./120, 1./720), r.Lo)
	base := expTable()[int(n)&(expSteps-1)]
	linear := Product(base.Hi, r.Hi)
	head := orderedSum(base.Hi, linear.Hi)
	return orderedSum(head.Hi, math.FMA(base.Hi, tail, math.FMA(base.Lo, r.Hi, head.Lo+linear.Lo+base.Lo))), int(n) >> 7
}

func exp(x Wide) float64 {
	if !(math.Abs(x.Hi) < 750) {
		return math.Exp(x.Hi)
	}
	fraction, exponent := expParts(x)
	return fraction.ldexp(exponent)
}

// Exp returns e**x.
func Exp(x float64) float64 { return exp(wide(x)) }

// Exp2 returns 2**x.
func Exp2(x float64) float64 {
	if !(math.Abs(x) < 1075) {
		return math.Exp2(x)
	}
	return exp(ln2.mul(wide(x)))
}

// logEntry is the rounded inverse of a point from 0.75 to 1.5, and the logarithm of that inverse's inverse.
type logEntry struct {
	inverse float64
	log     Wide
}

var logTable = sync.OnceValue(func() *[logSteps*3/4 + 1]logEntry {
	table := new([logSteps*3/4 + 1]logEntry)
	for i := range table {
		inverse := logSteps / float64(i+logSteps*3/4)
		power := Sum(1, -inverse).div(Sum(1, inverse))
		square := power.mul(power)
		table[i] = logEntry{inverse, series(power, func(n float64) Wide {
			power = power.mul(square)
			return power.div(wide(2*n + 1))
		}).scale(2)}
	}
	return table
})

// log returns the logarithm of a finite x > 0.
func log(x float64) Wide {
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = x*0x1p54, -54
	}
	raw := math.Float64bits(x)
	shift := int64(raw-math.Float64bits(0.75)) >> 52
	fraction := math.Float64frombits(raw - uint64(shift)<<52)
	entry := &logTable()[int(math.FMA(fraction, logSteps, 0.5-logSteps*3/4))]
	near1 := Product(fraction, entry.inverse)
	r := orderedSum(near1.Hi-1, near1.Lo)
	square := Product(r.Hi, r.Hi)
	tail := math.FMA(r.Hi, polynomial(r.Hi, -1./4, 1./5, -1./6, 1./7, -1./8), 1./3)
	tail = math.FMA(float64(square.Hi*r.Hi), tail, math.FMA(-r.Hi, r.Lo, math.FMA(-0.5, square.Lo, r.Lo)))
	small := orderedSum(r.Hi, float64(-0.5*square.Hi))
	small.Lo += tail
	twos := float64(exponent + int(shift))
	large := Product(twos, ln2Hi)
	large.Lo = math.FMA(twos, math.Ln2-ln2Hi, large.Lo)
	return large.add(entry.log).add(small)
}

func hasLog(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !hasLog(x) {
		return math.Log(x)
	}
	return log(x).Hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !hasLog(x) {
		return math.Log(x)
	}
	return log(x).mul(log2E).Hi
}

// Log10 returns the decimal logarithm of x. Like the C library's, it is the sum
// of the logarithms of a power of two and of the rest, each rounded by itself.
func Log10(x float64) float64 {
	if !hasLog(x) {
		return math.Log(x)
	}
	const perTwoHi = 0x1.34413509f6p-2 // short, so that its multiples are exact
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	twos := float64(exponent)
	return float64(twos*(math.Ln2/math.Ln10-perTwoHi)) + float64(math.Log10E*log(fraction).Hi) + float64(twos*perTwoHi)
}

// Pow returns x**y, with C's special cases.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 2:
		return float64(x * x)
	case !hasLog(size) || !IsFinite(y) || y == 0 || x == 1:
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return NaN
	case y == 0.5:
		return math.Sqrt(x)
	}
	var result float64
	if n := int(min(max(y, 0), 32)); float64(n) == y && size > 0x1p-28 && size < 0x1p28 {
		// The C library breaks a tie either way, and for 10.0**23 upwards.
		power := wholePower(wide(size), n)
		result = power.Hi + math.FMA(math.Abs(power.Lo), 0x1p-50, power.Lo)
	} else if y == -1 {
		result = 1 / size
	} else if logarithm := log(size); math.Abs(logarithm.Hi*y) < 750 {
		result = exp(logarithm.mul(wide(y)))
	} else {
		result = math.Exp(logarithm.Hi * y)
	}
	if x < 0 && math.Abs(y) < 1<<53 && int64(y)&1 != 0 {
		return -result
	}
	return result
}

// wholePower is exact where the result is halfway between two floats.
func wholePower(x Wide, n int) Wide {
	result := wide(1)
	for {
		if n&1 != 0 {
			result = result.mul(x)
		}
		if n >>= 1; n == 0 {
			return result
		}
		x = x.mul(x)
	}
}
