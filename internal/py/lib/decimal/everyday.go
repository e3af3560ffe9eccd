package decimal

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// Amounts like those of money fit one machine word. These paths take only them, and leave the rest to calc.

func (x *number) isShort() bool {
	n := &x.coefficient
	return x.kind == finite && n.large == nil && n.low>>62|n.middle|n.high == 0
}

// signed returns the coefficient of a short number, with its sign.
func (x *number) signed() int64 {
	if x.negative {
		return -int64(x.coefficient.low)
	}
	return int64(x.coefficient.low)
}

// everyday adds, subtracts or multiplies amounts like those of money, where nothing is rounded or signalled.
func (l *limits) everyday(o op.Binary, x, y *number) (coefficient, exponent int64, ok bool) {
	if !x.isShort() || !y.isShort() {
		return 0, 0, false
	}
	a, b := x.signed(), y.signed()
	exponent = x.exponent
	switch {
	case o == op.Mul:
		a, ok = object.MulInts(a, b)
		exponent += y.exponent
	case o == op.Add && exponent == y.exponent:
		a, ok = a+b, true
	case o == op.Sub && exponent == y.exponent:
		a, ok = a-b, true
	}
	return a, exponent, ok && (a != 0 || !x.negative && !y.negative && o != op.Sub) && l.allowsWordAt(exponent)
}

func (l *limits) allowsWordAt(exponent int64) bool {
	return l.precision >= wordDigits && !l.clamp && exponent >= l.eMin && exponent <= l.eMax-wordDigits
}

func newShort(t *thread, magnitude uint64, negative bool, exponent int64) value {
	d := new(decimal)
	d.coefficient.low, d.negative, d.exponent = magnitude, negative, exponent
	t.Note(64)
	return object.Ref(d)
}

// quantizeShort is Decimal.quantize for dropping a few places of an everyday amount. It returns absent for all else.
func quantizeShort(t *thread, a []value) (value, error) {
	x, leftOK := a[0].Object().(*decimal)
	pattern, rightOK := a[1].Object().(*decimal)
	if !leftOK || !rightOK || a[3].Given() || !x.isShort() || pattern.kind != finite {
		return value{}, nil
	}
	ctx, err := current(t)
	places := pattern.exponent - x.exponent
	if err != nil || places < 0 || places > wordDigits || !ctx.allowsWordAt(pattern.exponent) {
		return value{}, err
	}
	var c calc
	if c.rounding = ctx.rounding; a[2].Given() {
		c.err = c.setRounding(a[2])
	}
	unit := tens[places].low
	kept, rest := x.coefficient.low/unit, x.coefficient.low%unit
	if places > 0 && x.coefficient.low != 0 {
		c.raised = rounded
	}
	if rest != 0 {
		c.raised |= inexact
		if c.roundsAway(number{coefficient: word(kept), negative: x.negative}, lossOf(cmp.Compare(rest, unit/2), false, false)) {
			kept++
		}
	}
	return newShort(t, kept, x.negative, pattern.exponent), ctx.report(t, &c)
}

// newShortcut is the Builtin.Shortcut of Decimal(), for ints and plain digits.
func newShortcut(t *thread, args []value) value {
	if len(args) != 2 {
		return value{}
	}
	if class, _ := args[0].Object().(*object.Type); class != decimalType {
		return value{}
	}
	if n := args[1].SmallInt(); args[1].IsSmallInt() {
		return newShort(t, uint64(max(n, -n)), n < 0, 0)
	}
	if s, ok := args[1].Object().(*object.Str); ok {
		text, negative := format.CutSign(s.String())
		if n, places, ok := format.ShortDecimal(text); ok {
			return newShort(t, uint64(n), negative, -int64(max(places, 0)))
		}
	}
	return value{}
}

// Order implements object.Ordered, for a short Decimal and an int or a short Decimal that has no more places.
func (d *decimal) Order(right value) (order int, ok bool) {
	if !d.isShort() {
		return 0, false
	}
	n, places := right.SmallInt(), -d.exponent
	if y, ok := right.Object().(*decimal); ok && y.isShort() {
		n, places = y.signed(), y.exponent-d.exponent
	} else if !right.IsSmallInt() {
		return 0, false
	}
	if places < 0 || places >= wordDigits {
		return 0, false
	}
	n, ok = object.MulInts(n, int64(tens[places].low))
	return cmp.Compare(d.signed(), n), ok
}
