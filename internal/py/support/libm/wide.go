// Package libm has the elementary functions to the last bit.
//
// CPython's come from the C library, which rounds nearly every result
// correctly. Go's are often one unit off, and that shows when a float is
// printed. These work in twice the precision and round once at the end.
//
// Products are converted to float64, or written as math.FMA, because the
// compiler may otherwise fuse them with a sum on some machines and not others.
package libm

import "math"

// Wide is the unevaluated sum of two floats, which holds about 106 bits.
type Wide struct{ Hi, Lo float64 }

// Sum returns a + b exactly.
func Sum(a, b float64) Wide {
	s := a + b
	fromB := s - a
	return Wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is Sum for |a| >= |b|, or a == 0.
func orderedSum(a, b float64) Wide {
	s := a + b
	return Wide{s, b - (s - a)}
}

// Product returns a * b exactly.
func Product(a, b float64) Wide {
	p := float64(a * b)
	return Wide{p, math.FMA(a, b, -p)}
}

func wide(f float64) Wide { return Wide{Hi: f} }

func (a Wide) neg() Wide { return Wide{-a.Hi, -a.Lo} }

func (a Wide) add(b Wide) Wide {
	s := Sum(a.Hi, b.Hi)
	return orderedSum(s.Hi, s.Lo+(a.Lo+b.Lo))
}

func (a Wide) sub(b Wide) Wide { return a.add(b.neg()) }

func (a Wide) mul(b Wide) Wide {
	p := Product(a.Hi, b.Hi)
	return orderedSum(p.Hi, math.FMA(a.Hi, b.Lo, math.FMA(a.Lo, b.Hi, p.Lo)))
}

func (a Wide) div(b Wide) Wide {
	q := a.Hi / b.Hi
	return orderedSum(q, math.FMA(-q, b.Lo, math.FMA(-q, b.Hi, a.Hi)+a.Lo)/b.Hi)
}

func (a Wide) sqrt() Wide {
	root := math.Sqrt(a.Hi)
	if root == 0 {
		return Wide{}
	}
	return orderedSum(root, (math.FMA(-root, root, a.Hi)+a.Lo)/(root+root))
}

// scale multiplies by a power of two.
func (a Wide) scale(power float64) Wide { return Wide{float64(a.Hi * power), float64(a.Lo * power)} }

// twoTo returns 2**n, for a normal result.
func twoTo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// ldexp returns a * 2**n rounded once, for a near 1.
func (a Wide) ldexp(n int) float64 {
	switch {
	case n > 1000:
		return math.Ldexp(a.Hi, n)
	case n > -1000:
		return float64(a.Hi * twoTo(n))
	case n < -1100:
		return 0
	}
	// Next to 1, a float has the spacing of the subnormals.
	if small := a.scale(twoTo(n + 1022)); small.Hi < 1 {
		return float64((wide(1).add(small).Hi - 1) * 0x1p-1022)
	}
	return math.Ldexp(a.Hi, n)
}

// nearest rounds |x| < 2**51 to an integer.
func nearest(x float64) float64 { return float64(x+0x1.8p52) - 0x1.8p52 }

// polynomial returns c0 + c1*x + ... + c4*x**4.
func polynomial(x, c0, c1, c2, c3, c4 float64) float64 {
	return math.FMA(x, math.FMA(x, math.FMA(x, math.FMA(x, c4, c3), c2), c1), c0)
}

// series sums the terms that follow first, until they no longer count. It is for building tables.
func series(first Wide, next func(n float64) Wide) Wide {
	for n := 1.0; ; n++ {
		term := next(n)
		if first = first.add(term); math.Abs(term.Hi) <= 0x1p-90*math.Abs(first.Hi) {
			return first
		}
	}
}

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// NaN is Python's float('nan'). Go's has a payload, which struct would show.
var NaN = math.Float64frombits(0x7FF8 << 48)

// Hypot returns the length of a vector.
func Hypot(coordinates ...float64) float64 {
	largest := 0.0
	for _, x := range coordinates {
		if math.IsInf(x, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(x))
	}
	if largest == 0 || math.IsNaN(largest) {
		return largest
	}
	exponent := min(max(int(math.Float64bits(largest)>>52)-1023, -1022), 1022)
	var squares Wide
	for _, x := range coordinates {
		x = float64(x * twoTo(-exponent))
		squares = squares.add(Product(x, x))
	}
	return squares.sqrt().ldexp(exponent)
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if x == 0 || !IsFinite(x) {
		return x
	}
	fraction, exponent := math.Frexp(x)
	fraction = math.Ldexp(fraction, exponent%3)
	root := math.Cbrt(fraction)
	square := Product(root, root)
	excess := square.mul(wide(root)).sub(wide(fraction)).Hi
	return math.Ldexp(root-excess/(3*square.Hi), exponent/3)
}

// Mod is math.Mod, without its loop where the quotient is moderate.
func Mod(x, y float64) float64 {
	size, unit := math.Abs(x), math.Abs(y)
	quotient := math.Trunc(size / unit)
	if !(quotient < 1<<52) || !IsFinite(y) {
		return math.Mod(x, y)
	}
	remainder := math.FMA(-quotient, unit, size)
	if remainder < 0 {
		remainder = math.FMA(1-quotient, unit, size)
	}
	return math.Copysign(remainder, x)
}

// DivMod returns Python's x // y and x % y, for a y that is not 0.
func DivMod(x, y float64) (quotient, remainder float64) {
	remainder = Mod(x, y)
	quotient = (x - remainder) / y
	if remainder != 0 && (remainder < 0) != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	// The division was of a whole multiple, but may have been rounded to either side.
	whole := math.Floor(quotient)
	if quotient-whole > 0.5 {
		whole++
	}
	if whole == 0 {
		whole = math.Copysign(0, x/y)
	}
	if remainder == 0 {
		remainder = math.Copysign(0, y)
	}
	return whole, remainder
}
