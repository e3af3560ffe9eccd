package decimal

import "bytes"

func (c *calc) logB(x number) number {
	switch {
	case x.isNaN():
		return c.propagate(x, x)
	case x.kind == infinite:
		return infinity(false)
	case x.isZero():
		c.raised |= divisionByZero
		return infinity(true)
	}
	return c.finish(integer(c.adjusted(x)))
}

// byPlaces makes an operation whose second operand is a count of places, up to a limit.
func byPlaces(limit func(c *calc) int64, move func(c *calc, x number, places int64) number) func(c *calc, x, y number) number {
	return func(c *calc, x, y number) number {
		switch {
		case x.isNaN() || y.isNaN():
			return c.propagate(x, y)
		case y.kind != finite || y.exponent != 0 || y.coefficient.cmp(word(uint64(limit(c)))) > 0:
			return c.invalid(invalidOperation)
		case x.kind == infinite:
			return x
		}
		return move(c, x, int64(y.sign())*int64(y.coefficient.low))
	}
}

func exponentSpan(c *calc) int64 { return 2 * (c.eMax + c.precision) }
func precision(c *calc) int64    { return c.precision }

func (c *calc) scaleB(x number, places int64) number {
	x.exponent += places
	return c.finish(x)
}

func (c *calc) shift(x number, places int64) number {
	if x.coefficient = c.lastDigits(x.coefficient, c.precision-max(places, 0)); places >= 0 {
		x.coefficient = c.withZeros(x.coefficient, places)
	} else {
		x.coefficient, _ = c.cut(x.coefficient, -places)
	}
	return x
}

func (c *calc) rotate(x number, places int64) number {
	if places < 0 {
		places += c.precision
	}
	x.coefficient = c.shift(x, places).coefficient.plus(c.shift(x, places-c.precision).coefficient)
	return x
}

// logical makes an operation on numbers whose digits are bits.
func logical(combine func(a, b byte) byte) func(c *calc, x, y number) number {
	return func(c *calc, x, y number) number {
		var digits [2][]byte
		for i, operand := range [2]number{x, y} {
			digits[i] = c.appendDigits(nil, operand.coefficient)
			if operand.kind != finite || operand.negative || operand.exponent != 0 || len(bytes.Trim(digits[i], "01")) > 0 {
				return c.invalid(invalidOperation)
			}
		}
		bit := func(digits []byte, place int) byte {
			if place >= len(digits) {
				return 0
			}
			return digits[len(digits)-1-place] & 1
		}
		size := int(c.precision)
		if combine(0, 0) == 0 {
			size = min(size, max(len(digits[0]), len(digits[1])))
		}
		if c.checked(nil, c.budget.ChargeItems(size, 2)); c.err != nil {
			return x
		}
		result := make([]byte, size)
		for place := range result {
			result[size-1-place] = '0' + combine(bit(digits[0], place), bit(digits[1], place))
		}
		return number{coefficient: c.parseDigits(string(result), "")}
	}
}

func (c *calc) logicalInvert(x number) number {
	return logical(func(a, _ byte) byte { return a ^ 1 })(c, x, number{})
}
