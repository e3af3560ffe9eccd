package decimal

import (
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// exponentDigits is how many digits an exponent can have.
const exponentDigits = 19

// fixed computes with integers that stand for multiples of 2**-bits.
type fixed struct {
	*calc
	bits int
}

// fixedFor returns arithmetic that is good to so many decimal places, even after multiplying by an exponent.
func (c *calc) fixedFor(places int64) fixed {
	bits := float64(places+exponentDigits)*math.Log2(10) + 16
	if bits > bigmath.MaxBits {
		c.checked(nil, budget.ErrMemory)
	} else {
		c.checked(nil, bigmath.Expect(c.budget, 2*bits))
	}
	if c.err != nil {
		bits = 64
	}
	return fixed{c, int(bits + 2*math.Sqrt(bits))}
}

func (f fixed) whole(n int64) *big.Int { return new(big.Int).Lsh(big.NewInt(n), uint(f.bits)) }

func (f fixed) mul(x, y *big.Int) *big.Int {
	z := f.bigMul(x, y)
	return z.Rsh(z, uint(f.bits))
}

func (f fixed) div(x, y *big.Int) *big.Int {
	q, _ := f.bigDivMod(new(big.Int).Lsh(x, uint(f.bits)), y)
	return q
}

func (f fixed) from(x number) *big.Int {
	x.coefficient = naturalOf(new(big.Int).Lsh(x.coefficient.big(), uint(f.bits)))
	return signed(f.magnitude(x), x.negative)
}

// toNumber truncates x to so many decimal places.
func (f fixed) toNumber(x *big.Int, places int64) number {
	return number{coefficient: naturalOf(f.mul(x, f.tenTo(places).big())), exponent: -places, negative: x.Sign() < 0}
}

// exp sums the series at x / 2**halvings and squares the result back, for a small |x|.
func (f fixed) exp(x *big.Int) *big.Int {
	halvings := int(math.Sqrt(float64(f.bits)))
	sum, term, n := f.whole(1), f.whole(1), new(big.Int)
	for i := int64(1); term.BitLen() > 1 && f.err == nil; i++ {
		term = f.bigMul(term, x)
		sum.Add(sum, term.Rsh(term, uint(f.bits+halvings)).Quo(term, n.SetInt64(i)))
	}
	for ; halvings > 0 && f.err == nil; halvings-- {
		sum = f.mul(sum, sum)
	}
	return sum
}

// ln corrects a rough guess by the series of atanh, for x from 0.1 to 10.
func (f fixed) ln(x *big.Int) *big.Int {
	const guessBits = 40
	guess := big.NewInt(int64(math.Ldexp((bigmath.Log2(x)-float64(f.bits))*math.Ln2, guessBits)))
	power := f.exp(guess.Lsh(guess, uint(f.bits-guessBits)))
	power = f.div(new(big.Int).Sub(x, power), new(big.Int).Add(x, power))
	square := f.mul(power, power)
	power.Lsh(power, 1)
	for n := int64(1); power.BitLen() > 1 && f.err == nil; n += 2 {
		guess.Add(guess, new(big.Int).Quo(power, big.NewInt(n)))
		power = f.mul(power, square)
	}
	return guess
}

// roughExp returns e**x for a finite x, to so many digits give or take a unit or two.
func (c *calc) roughExp(x number, digits int64) number {
	if c.adjusted(x) >= exponentDigits && !x.isZero() {
		return outOfRange(!x.negative)
	}
	f := c.fixedFor(digits)
	decades, rest := new(big.Int), f.from(x)
	if rest.BitLen() > f.bits+1 {
		decades, rest = c.bigDivMod(rest, f.ln(f.whole(10)))
	}
	z := f.toNumber(f.exp(rest), digits)
	z.exponent += decades.Int64()
	return z
}

// outOfRange returns a number that overflows or underflows in any context.
func outOfRange(above bool) number {
	z := number{coefficient: word(555), exponent: 3 * maxExponent}
	if !above {
		z.exponent = -z.exponent
	}
	return z
}

// roughLog is like roughExp, for a finite x > 0 other than 1.
func (c *calc) roughLog(x number, digits int64, decimal bool) number {
	decades := c.adjusted(x)
	if decades == 0 || decades == -1 {
		gap, _ := c.under(unlimited, func() number { return c.subtract(x, one) })
		decades, digits = 0, digits-c.adjusted(gap)
	}
	x.exponent -= decades
	f := c.fixedFor(digits + 1)
	logarithm := f.ln(f.from(x))
	if decimal {
		logarithm = f.div(logarithm, f.ln(f.whole(10)))
		logarithm.Add(logarithm, f.whole(decades))
	} else if decades != 0 {
		logarithm.Add(logarithm, f.mul(f.whole(decades), f.ln(f.whole(10))))
	}
	return f.toNumber(logarithm, digits+1)
}

// settle asks for ever more digits of an irrational number, until its error cannot affect the rounding.
func (c *calc) settle(rough func(digits int64) number) number {
	c.rounding = roundHalfEven
	for spare := int64(6); ; spare *= 2 {
		z := rough(c.precision + spare)
		if c.err != nil {
			return z
		}
		low, high := z, z
		low.coefficient, high.coefficient = z.coefficient.minus(word(3)), z.coefficient.plus(word(3))
		low, _ = c.under(c.limits, func() number { return c.finish(low) })
		if high, _ = c.under(c.limits, func() number { return c.finish(high) }); c.order(low, high) == 0 {
			return c.finish(c.inexactly(z))
		}
	}
}

func (c *calc) exp(x number) number {
	switch {
	case x.isNaN():
		return c.propagate(x, x)
	case x.kind == infinite && x.negative:
		return number{}
	case x.kind == infinite:
		return x
	case x.isZero():
		return one
	}
	return c.settle(func(digits int64) number { return c.roughExp(x, digits) })
}

func (c *calc) ln(x number) number    { return c.logarithm(x, false) }
func (c *calc) log10(x number) number { return c.logarithm(x, true) }

func (c *calc) logarithm(x number, decimal bool) number {
	switch {
	case x.isNaN():
		return c.propagate(x, x)
	case x.isZero():
		return infinity(true)
	case x.negative:
		return c.invalid(invalidOperation)
	case x.kind == infinite:
		return x
	}
	if short := c.nearIdeal(x, maxExponent); short.coefficient == word(1) && decimal {
		return c.finishEvenly(integer(short.exponent))
	} else if short == one {
		return number{}
	}
	return c.settle(func(digits int64) number { return c.roughLog(x, digits, decimal) })
}

func (c *calc) isOdd(whole number) bool { return whole.exponent <= 0 && c.magnitude(whole).isOdd() }

func (c *calc) power(x, y number) number {
	if x.isNaN() || y.isNaN() {
		return c.propagate(x, y)
	}
	whole := c.isWhole(y)
	if x.isZero() && y.isZero() || x.sign() < 0 && !whole {
		return c.invalid(invalidOperation)
	}
	negative := x.negative && whole && c.isOdd(y)
	size := x.withSign(false)
	growth := c.order(size, one) * y.sign()
	switch {
	case y.isZero():
		return one
	case growth == 0:
		return c.powerOfOne(x, y, whole).withSign(negative)
	case x.isZero() || x.kind == infinite || y.kind == infinite:
		if growth > 0 {
			return infinity(negative)
		}
		return number{negative: negative}
	case c.adjusted(y) > exponentDigits+c.digits(x.coefficient):
		return c.finish(outOfRange(growth > 0).withSign(negative))
	case whole:
		return c.finish(c.wholePower(size, y).withSign(negative))
	}
	// With this many digits, a result that is really exact comes out so.
	digits := c.precision + exponentDigits + 4
	z := c.roughExp(c.product(y, c.roughLog(x, digits+exponentDigits+4, false)), digits+4)
	z, _ = c.under(limits{precision: digits, eMin: -5 * maxExponent, eMax: 5 * maxExponent}, func() number { return c.finish(z) })
	z = c.finish(z)
	c.raised |= inexact | rounded
	return z
}

// powerOfOne is 1, with as many zeros as repeated multiplication would give it.
func (c *calc) powerOfOne(x, y number, whole bool) number {
	zeros := c.precision - 1
	switch wanted := c.product(y, integer(-x.exponent)); {
	case !whole:
		c.raised = inexact | rounded
	case y.negative:
		return one
	case c.order(wanted, integer(zeros)) > 0:
		c.raised |= rounded
	default:
		zeros = int64(c.magnitude(wanted).low)
	}
	return number{coefficient: c.tenTo(zeros), exponent: -zeros}
}

// wholePower multiplies with a few spare digits, which is how CPython's results are rounded too.
func (c *calc) wholePower(x, y number) number {
	work := limits{eMin: c.eMin, eMax: c.eMax}
	if work.precision = c.precision + c.adjusted(y) + 3; y.negative {
		work.precision++
	}
	n := c.magnitude(y).big()
	z, raised := c.under(work, func() number {
		if y.negative {
			x = c.divide(one, x)
		}
		z := x
		for i := n.BitLen() - 2; i >= 0 && c.err == nil && c.raised&(overflow|clamped) == 0; i-- {
			if z = c.multiply(z, z); n.Bit(i) != 0 {
				z = c.multiply(z, x)
			}
		}
		return z
	})
	if raised&(overflow|clamped) != 0 {
		return outOfRange(raised&overflow != 0)
	}
	c.raised |= raised
	return z
}

func (c *calc) modularPower(x, y, modulus number) number {
	switch {
	case modulus.kind == signalingNaN && x.kind != signalingNaN && y.kind != signalingNaN:
		return c.propagate(modulus, modulus)
	case x.isNaN() || y.isNaN():
		return c.propagate(x, y)
	case modulus.isNaN():
		return c.propagate(modulus, modulus)
	case !c.isWhole(x) || !c.isWhole(y) || !c.isWhole(modulus) || y.sign() < 0 || modulus.isZero() ||
		x.isZero() && y.isZero() || c.adjusted(modulus) >= c.precision:
		return c.invalid(invalidOperation)
	}
	m := c.magnitude(modulus).big()
	zeros := c.checked(bigmath.ModPow(c.budget, big.NewInt(10), big.NewInt(max(x.exponent, 0)), m))
	x.exponent = min(x.exponent, 0)
	z := c.checked(bigmath.ModPow(c.budget, c.bigMul(c.magnitude(x).big(), zeros), c.magnitude(y).big(), m))
	return number{coefficient: naturalOf(z), negative: x.negative && c.isOdd(y)}
}
