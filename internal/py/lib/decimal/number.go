package decimal

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

type kind uint8

// The kinds, in their total order.
const (
	finite kind = iota
	infinite
	signalingNaN
	quietNaN
)

// number is coefficient * 10**exponent. The coefficient of a NaN is its payload.
type number struct {
	coefficient natural
	exponent    int64
	negative    bool
	kind        kind
}

var one = number{coefficient: word(1)}

func integer(n int64) number { return number{coefficient: word(uint64(max(n, -n))), negative: n < 0} }

func infinity(negative bool) number { return number{kind: infinite, negative: negative} }

func (x number) isZero() bool { return x.kind == finite && x.coefficient.isZero() }
func (x number) isNaN() bool  { return x.kind >= signalingNaN }

func (x number) withSign(negative bool) number {
	x.negative = negative
	return x
}

func (x number) sign() int {
	switch {
	case x.isZero():
		return 0
	case x.negative:
		return -1
	}
	return 1
}

// conditions is a set of the things that can happen in an operation.
type conditions uint16

const (
	invalidOperation conditions = 1 << iota
	conversionSyntax
	divisionImpossible
	divisionUndefined
	floatOperation
	divisionByZero
	overflow
	underflow
	subnormal
	inexact
	rounded
	clamped

	// anyInvalid are the conditions that share the signal InvalidOperation.
	anyInvalid = invalidOperation | conversionSyntax | divisionImpossible | divisionUndefined
)

type rounding uint8

const (
	roundHalfEven rounding = iota
	roundHalfUp
	roundHalfDown
	roundUp
	roundDown
	roundCeiling
	roundFloor
	round05Up
)

const (
	maxPrecision = 999_999_999_999_999_999
	maxExponent  = maxPrecision
)

// limits are the settings of a context that decide results.
type limits struct {
	precision, eMin, eMax int64
	rounding              rounding
	clamp                 bool
}

var unlimited = limits{precision: maxPrecision, eMin: -maxExponent, eMax: maxExponent}

func (l *limits) eTiny() int64 { return l.eMin - l.precision + 1 }
func (l *limits) eTop() int64  { return l.eMax - l.precision + 1 }

// calc is one operation in progress. Once the budget has refused something,
// err is set and the results are meaningless, so only loops need to check it.
type calc struct {
	limits
	budget *budget.Budget
	raised conditions
	err    error
}

// under runs part of an operation with other limits, and returns its conditions instead of raising them.
func (c *calc) under(l limits, part func() number) (number, conditions) {
	outer, before := c.limits, c.raised
	c.limits, c.raised = l, 0
	x, raised := part(), c.raised
	c.limits, c.raised = outer, before
	return x, raised
}

func (c *calc) invalid(condition conditions) number {
	c.raised |= condition
	return number{kind: quietNaN}
}

// adjusted returns the exponent of the first digit.
func (c *calc) adjusted(x number) int64 { return x.exponent + c.digits(x.coefficient) - 1 }

// propagate returns the result of an operation with a NaN among its operands.
func (c *calc) propagate(x, y number) number {
	if !x.isNaN() || y.kind == signalingNaN && x.kind != signalingNaN {
		x = y
	}
	if x.kind == signalingNaN {
		c.raised |= invalidOperation
	}
	x.kind = quietNaN
	return c.finish(x)
}

func (c *calc) payloadDigits() int64 {
	if c.clamp {
		return c.precision - 1
	}
	return c.precision
}

func (c *calc) lastDigits(x natural, n int64) natural {
	if c.digits(x) > n {
		_, x = c.over(x, c.tenTo(n))
	}
	return x
}

// roundsAway reports whether x, from which something has been cut, gains a unit.
func (c *calc) roundsAway(x number, lost loss) bool {
	switch c.rounding {
	case roundHalfEven:
		return lost == overHalf || lost == half && x.coefficient.isOdd()
	case roundHalfUp:
		return lost >= half
	case roundHalfDown:
		return lost == overHalf
	case roundCeiling, roundFloor:
		return x.negative == (c.rounding == roundFloor)
	case round05Up:
		return c.lastDigit(x.coefficient)%5 == 0
	default:
		return c.rounding == roundUp
	}
}

// rescale gives a finite x an exponent, whatever the precision, and reports whether its value changed.
func (c *calc) rescale(x number, exponent int64) (_ number, changed bool) {
	lost := nothing
	if exponent <= x.exponent {
		x.coefficient = c.withZeros(x.coefficient, x.exponent-exponent)
	} else if x.coefficient, lost = c.cut(x.coefficient, exponent-x.exponent); lost != nothing && c.roundsAway(x, lost) {
		x.coefficient = x.coefficient.plus(word(1))
	}
	x.exponent = exponent
	return x, lost != nothing
}

// finish fits an exact result to the context.
func (c *calc) finish(x number) number {
	if x.kind == finite && !c.clamp && x.coefficient.large == nil && x.exponent >= c.eMin && x.exponent < c.eMax-inlineDigits &&
		x.coefficient.cmp(tens[min(c.precision, inlineDigits)]) < 0 {
		return x
	}
	return c.fit(x)
}

func (c *calc) fit(x number) number {
	if x.kind != finite {
		x.coefficient = c.lastDigits(x.coefficient, c.payloadDigits())
		return x
	}
	highest := c.eMax
	if c.clamp {
		highest = c.eTop()
	}
	if x.isZero() {
		if exponent := min(max(x.exponent, c.eTiny()), highest); exponent != x.exponent {
			x.exponent = exponent
			c.raised |= clamped
		}
		return x
	}
	first := c.adjusted(x)
	if first < c.eMin {
		c.raised |= subnormal
	}
	if exponent := max(first-c.precision+1, c.eTiny()); exponent > x.exponent {
		var changed bool
		x, changed = c.rescale(x, exponent)
		c.raised |= rounded
		if changed {
			c.raised |= inexact
			if first < c.eMin {
				c.raised |= underflow
			}
		}
		if x.isZero() {
			c.raised |= clamped
		} else if c.digits(x.coefficient) > c.precision {
			x, _ = c.rescale(x, exponent+1)
			first++
		}
	}
	if first > c.eMax {
		return c.overflowed(x.negative)
	}
	if x.exponent > highest {
		x, _ = c.rescale(x, highest)
		c.raised |= clamped
	}
	return x
}

func (c *calc) largest(negative bool) number {
	return number{coefficient: c.tenTo(c.precision).minus(word(1)), exponent: c.eTop(), negative: negative}
}

func (c *calc) overflowed(negative bool) number {
	c.raised |= overflow | inexact | rounded
	if c.roundsAway(integer(9).withSign(negative), overHalf) {
		return infinity(negative)
	}
	return c.largest(negative)
}

// order compares two numbers that are not NaNs.
func (c *calc) order(x, y number) int {
	sign := x.sign()
	if other := y.sign(); sign != other || sign == 0 {
		return cmp.Compare(sign, other)
	}
	if x.kind != finite || y.kind != finite {
		return sign * cmp.Compare(x.kind, y.kind)
	}
	if gap := x.exponent - y.exponent; max(gap, -gap) > wordDigits {
		if order := cmp.Compare(c.adjusted(x), c.adjusted(y)); order != 0 {
			return sign * order
		}
	}
	a, b := c.align(x, y)
	return sign * a.cmp(b)
}

// align returns the coefficients at the smaller exponent.
func (c *calc) align(x, y number) (a, b natural) {
	if x.exponent > y.exponent {
		return c.withZeros(x.coefficient, x.exponent-y.exponent), y.coefficient
	}
	return x.coefficient, c.withZeros(y.coefficient, y.exponent-x.exponent)
}

// totalOrder also tells apart the representations of one value, and NaNs.
func (c *calc) totalOrder(x, y number) int {
	sign := 1
	if x.negative {
		sign = -1
	}
	switch {
	case x.negative != y.negative:
		return sign
	case x.kind != finite || y.kind != finite:
		return sign * cmp.Or(cmp.Compare(x.kind, y.kind), x.coefficient.cmp(y.coefficient))
	}
	return cmp.Or(c.order(x, y), sign*cmp.Compare(x.exponent, y.exponent))
}

// isWhole reports whether x is an integer, however it is written.
func (c *calc) isWhole(x number) bool {
	if x.kind != finite || x.exponent >= 0 {
		return x.kind == finite
	}
	_, lost := c.cut(x.coefficient, -x.exponent)
	return lost == nothing
}

// magnitude returns the integer part of a finite |x|.
func (c *calc) magnitude(x number) natural {
	if x.exponent >= 0 {
		return c.withZeros(x.coefficient, x.exponent)
	}
	n, _ := c.cut(x.coefficient, -x.exponent)
	return n
}
