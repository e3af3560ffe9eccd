package decimal

import "github.com/sandboa/sandboa/internal/py/support/bigmath"

func (c *calc) add(x, y number) number {
	if x.kind != finite || y.kind != finite {
		switch {
		case x.isNaN() || y.isNaN():
			return c.propagate(x, y)
		case x.kind == y.kind && x.negative != y.negative:
			return c.invalid(invalidOperation)
		case x.kind == infinite:
			return x
		}
		return y
	}
	if x.exponent < y.exponent {
		x, y = y, x
	}
	if x.exponent-y.exponent > wordDigits && !x.isZero() {
		// Far below the last digit of the result, all numbers round alike.
		if floor := min(x.exponent-1, c.adjusted(x)-c.precision-1); c.adjusted(y) < floor {
			if y.exponent = floor; !y.isZero() {
				y.coefficient = word(1)
			}
		}
	}
	a, b := c.align(x, y)
	if x.negative == y.negative {
		y.coefficient = a.plus(b)
	} else if order := a.cmp(b); order > 0 {
		y.coefficient, y.negative = a.minus(b), x.negative
	} else if y.coefficient = b.minus(a); order == 0 {
		y.negative = c.rounding == roundFloor
	}
	return c.finish(y)
}

func (c *calc) subtract(x, y number) number {
	return c.add(x, y.withSign(y.negative == y.isNaN()))
}

func (c *calc) plus(x number) number  { return c.add(number{exponent: x.exponent}, x) }
func (c *calc) minus(x number) number { return c.subtract(number{exponent: x.exponent}, x) }

func (c *calc) abs(x number) number {
	if x.negative {
		return c.minus(x)
	}
	return c.plus(x)
}

// product is the exact product of two numbers that are not NaNs.
func (c *calc) product(x, y number) number {
	negative := x.negative != y.negative
	switch {
	case x.kind == finite && y.kind == finite:
		return number{coefficient: c.times(x.coefficient, y.coefficient), exponent: x.exponent + y.exponent, negative: negative}
	case x.isZero() || y.isZero():
		return c.invalid(invalidOperation)
	}
	return infinity(negative)
}

func (c *calc) multiply(x, y number) number {
	if x.isNaN() || y.isNaN() {
		return c.propagate(x, y)
	}
	return c.finish(c.product(x, y))
}

func (c *calc) fusedMultiplyAdd(x, y, z number) number {
	if x.isNaN() || y.isNaN() {
		x = c.propagate(x, y)
	} else {
		x = c.product(x, y)
	}
	if c.raised&invalidOperation != 0 {
		return x
	}
	return c.add(x, z)
}

// oddQuotient handles a NaN, an infinite dividend or a zero divisor.
func (c *calc) oddQuotient(x, y number) (_ number, isOdd bool) {
	switch {
	case x.isNaN() || y.isNaN():
		return c.propagate(x, y), true
	case x.kind == infinite && y.kind == infinite:
		return c.invalid(invalidOperation), true
	case x.kind == infinite:
	case !y.isZero():
		return x, false
	case x.isZero():
		return c.invalid(divisionUndefined), true
	default:
		c.raised |= divisionByZero
	}
	return infinity(x.negative != y.negative), true
}

// inexactly marks a truncated x, which has a digit to spare, as lying between two roundings.
func (c *calc) inexactly(x number) number {
	if c.lastDigit(x.coefficient)%5 == 0 {
		x.coefficient = x.coefficient.plus(word(1))
	}
	return x
}

// nearIdeal removes zeros from an exact x, up to the ideal exponent.
func (c *calc) nearIdeal(x number, ideal int64) number {
	var removed int64
	x.coefficient, removed = c.withoutZeros(x.coefficient, ideal-x.exponent)
	x.exponent += removed
	return x
}

// roomyPrecision is a precision at which an exact result is sought before all digits are computed.
const roomyPrecision = 1000

func (c *calc) divide(x, y number) number {
	if result, isOdd := c.oddQuotient(x, y); isOdd {
		return result
	}
	ideal := x.exponent - y.exponent
	z := number{exponent: ideal, negative: x.negative != y.negative}
	if y.kind == infinite {
		z.exponent = c.eTiny()
		c.raised |= clamped
	}
	if y.kind == infinite || x.isZero() {
		return c.finish(z)
	}
	attempt := func(zeros int64) (exact bool) {
		var rest natural
		z.coefficient, rest = c.over(c.withZeros(x.coefficient, zeros), y.coefficient)
		z.exponent = ideal - zeros
		return rest.isZero()
	}
	// A quotient that ends does so within as many places as the divisor has bits.
	if c.precision > roomyPrecision && attempt(int64(y.coefficient.bitLen())) ||
		attempt(max(c.precision+1+c.digits(y.coefficient)-c.digits(x.coefficient), 0)) {
		return c.finish(c.nearIdeal(z, ideal))
	}
	return c.finish(c.inexactly(z))
}

// longDivision divides a finite x by y, which is not zero. It fails if the quotient needs too many digits.
func (c *calc) longDivision(x, y number) (q, r number, ok bool) {
	q.negative = x.negative != y.negative
	if y.kind == infinite {
		return q, x, true
	}
	gap := c.adjusted(x) - c.adjusted(y)
	if x.isZero() || gap < 0 {
		r, _ = c.rescale(x, min(x.exponent, y.exponent))
		return q, r, true
	}
	if gap <= c.precision {
		r = number{exponent: min(x.exponent, y.exponent), negative: x.negative}
		if q.coefficient, r.coefficient = c.over(c.align(x, y)); c.digits(q.coefficient) <= c.precision {
			return q, r, true
		}
	}
	q = c.invalid(divisionImpossible)
	return q, q, false
}

func (c *calc) divideWhole(x, y number) number {
	q, isOdd := c.oddQuotient(x, y)
	if !isOdd {
		q, _, _ = c.longDivision(x, y)
	}
	if y.kind == infinite {
		return q
	}
	return c.finish(q)
}

func (c *calc) oddRemainder(x, y number) (_ number, isOdd bool) {
	switch {
	case x.isNaN() || y.isNaN():
		return c.propagate(x, y), true
	case x.isZero() && y.isZero():
		return c.invalid(divisionUndefined), true
	case x.kind == infinite || y.isZero():
		return c.invalid(invalidOperation), true
	}
	return x, false
}

func (c *calc) remainder(x, y number) number {
	r, isOdd := c.oddRemainder(x, y)
	if !isOdd {
		_, r, _ = c.longDivision(x, y)
	}
	return c.finish(r)
}

func (c *calc) remainderNear(x, y number) number {
	if r, isOdd := c.oddRemainder(x, y); isOdd {
		return r
	}
	q, r, ok := c.longDivision(x, y)
	if !ok || y.kind == infinite {
		return c.finish(r)
	}
	twice := number{coefficient: r.coefficient.plus(r.coefficient), exponent: r.exponent}
	switch order := c.order(twice, y.withSign(false)); {
	case order < 0 || order == 0 && !q.coefficient.isOdd():
		return c.finish(r)
	case c.digits(q.coefficient.plus(word(1))) > c.precision:
		return c.invalid(divisionImpossible)
	}
	return c.add(r, y.withSign(!r.negative))
}

// finishEvenly is finish for the functions that ignore the context's rounding.
func (c *calc) finishEvenly(x number) number {
	c.rounding = roundHalfEven
	return c.finish(x)
}

func (c *calc) sqrt(x number) number {
	ideal := x.exponent >> 1
	switch {
	case x.isNaN():
		return c.propagate(x, x)
	case x.isZero():
		x.exponent = ideal
		return c.finish(x)
	case x.negative:
		return c.invalid(invalidOperation)
	case x.kind == infinite:
		return x
	}
	var z number
	attempt := func(places int64) (exact bool) {
		square := c.withZeros(x.coefficient, 2*places+x.exponent&1)
		z = number{coefficient: naturalOf(c.checked(bigmath.Sqrt(c.budget, square.big()))), exponent: ideal - places}
		return c.times(z.coefficient, z.coefficient).cmp(square) == 0
	}
	if c.precision > roomyPrecision && attempt(0) || attempt(max(c.precision+1-c.digits(x.coefficient)/2, 0)) {
		return c.finishEvenly(c.nearIdeal(z, ideal))
	}
	return c.finishEvenly(c.inexactly(z))
}

func (c *calc) quantize(x, pattern number) number {
	exponent := pattern.exponent
	switch {
	case x.isNaN() || pattern.isNaN():
		return c.propagate(x, pattern)
	case x.kind == infinite && pattern.kind == infinite:
		return x
	case x.kind == infinite || pattern.kind == infinite || exponent < c.eTiny() || exponent > c.eMax:
		return c.invalid(invalidOperation)
	case x.isZero():
		x.exponent = exponent
		return c.finish(x)
	case c.adjusted(x)-exponent >= c.precision:
		return c.invalid(invalidOperation)
	}
	z, changed := c.rescale(x, exponent)
	if first := c.adjusted(z); first > c.eMax || first-exponent >= c.precision {
		return c.invalid(invalidOperation)
	}
	if exponent > x.exponent {
		c.raised |= rounded
	}
	if changed {
		c.raised |= inexact
	}
	return c.finish(z)
}

func (c *calc) toIntegralExact(x number) number {
	if x.isNaN() {
		return c.propagate(x, x)
	}
	if x.exponent >= 0 {
		return x
	}
	z, changed := c.rescale(x, 0)
	if !x.isZero() {
		c.raised |= rounded
	}
	if changed {
		c.raised |= inexact
	}
	return z
}

func (c *calc) toIntegral(x number) number {
	x = c.toIntegralExact(x)
	c.raised &^= rounded | inexact
	return x
}

func (c *calc) normalize(x number) number {
	if x.isNaN() {
		return c.propagate(x, x)
	}
	if x = c.finish(x); x.isZero() || x.kind == infinite {
		x.exponent = 0
		return x
	}
	if c.clamp {
		return c.nearIdeal(x, c.eTop())
	}
	return c.nearIdeal(x, c.eMax)
}

func (c *calc) compare(x, y number) number {
	if x.isNaN() || y.isNaN() {
		return c.propagate(x, y)
	}
	return integer(int64(c.order(x, y)))
}

func (c *calc) compareSignal(x, y number) number {
	if x.isNaN() || y.isNaN() {
		c.raised |= invalidOperation
	}
	return c.compare(x, y)
}

// extreme makes max (direction 1) or min (-1), of values or of magnitudes.
func extreme(direction int, byMagnitude bool) func(c *calc, x, y number) number {
	return func(c *calc, x, y number) number {
		switch {
		case x.kind == quietNaN && !y.isNaN():
			return c.finish(y)
		case y.kind == quietNaN && !x.isNaN():
			return c.finish(x)
		case x.isNaN() || y.isNaN():
			return c.propagate(x, y)
		}
		order := 0
		if byMagnitude {
			order = c.order(x.withSign(false), y.withSign(false))
		}
		if order == 0 {
			order = c.totalOrder(x, y)
		}
		if order*direction < 0 {
			x = y
		}
		return c.finish(x)
	}
}

// neighbour returns the next number that the context can hold, downwards or upwards.
func (c *calc) neighbour(x number, down bool) number {
	switch {
	case x.isNaN():
		return c.propagate(x, x)
	case x.kind == infinite && x.negative == down:
		return x
	case x.kind == infinite:
		return c.largest(x.negative)
	}
	directed := c.limits
	if directed.rounding = roundCeiling; down {
		directed.rounding = roundFloor
	}
	z, _ := c.under(directed, func() number {
		z := c.finish(x)
		if c.raised&inexact != 0 {
			return z
		}
		return c.add(z, number{coefficient: word(1), exponent: c.eTiny() - 1, negative: down})
	})
	return z
}

func (c *calc) nextToward(x, y number) number {
	if x.isNaN() || y.isNaN() {
		return c.propagate(x, y)
	}
	order := c.order(x, y)
	if order == 0 {
		return x.withSign(y.negative)
	}
	z := c.neighbour(x, order > 0)
	switch {
	case z.kind == infinite:
		c.raised |= overflow | inexact | rounded
	case c.adjusted(z) >= c.eMin:
	case z.isZero():
		c.raised |= underflow | subnormal | inexact | rounded | clamped
	default:
		c.raised |= underflow | subnormal | inexact | rounded
	}
	return z
}

func (c *calc) class(x number) string {
	name := "Normal"
	switch {
	case x.kind == quietNaN:
		return "NaN"
	case x.kind == signalingNaN:
		return "sNaN"
	case x.kind == infinite:
		name = "Infinity"
	case x.isZero():
		name = "Zero"
	case c.adjusted(x) < c.eMin:
		name = "Subnormal"
	}
	if x.negative {
		return "-" + name
	}
	return "+" + name
}
