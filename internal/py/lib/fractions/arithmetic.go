package fractions

import (
	"math"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	nameNumerator   = object.StaticStr("_numerator")
	nameDenominator = object.StaticStr("_denominator")
	one             = object.Int(1)
)

// calculator works on terms, which are ints or a script's own integers. It keeps the first failure, and then does nothing.
type calculator struct {
	t   *thread
	err error
}

func (c *calculator) keep(v value, err error) value {
	if c.err = err; err != nil {
		return one
	}
	if !v.IsSmallInt() {
		c.t.Keep(v)
	}
	return v
}

func (c *calculator) apply(o op.Binary, x, y value) value {
	if c.err != nil {
		return one
	}
	return c.keep(c.t.Binary(o, x, y))
}

func (c *calculator) times(x, y value) value {
	if x.IsSmallInt() && y.IsSmallInt() {
		if product, fits := object.MulInts(x.SmallInt(), y.SmallInt()); fits {
			return object.Int64(product)
		}
	}
	return c.apply(op.Mul, x, y)
}

// cancel divides by a factor.
func (c *calculator) cancel(x, factor value) value {
	switch {
	case factor.Is(one):
		return x
	case x.IsSmallInt() && factor.IsSmallInt() && factor.SmallInt() > 0:
		return object.Int64(x.SmallInt() / factor.SmallInt())
	}
	return c.apply(op.FloorDiv, x, factor)
}

func (c *calculator) gcd(x, y value) value {
	if x.IsSmallInt() && y.IsSmallInt() && min(x.SmallInt(), y.SmallInt()) > math.MinInt64 {
		m, n := x.SmallInt(), y.SmallInt()
		return object.Int64(int64(bigmath.GCD64(uint64(max(m, -m)), uint64(max(n, -n)))))
	}
	if c.err != nil {
		return one
	}
	if (x.IsSmallInt() || x.IsLargeInt()) && (y.IsSmallInt() || y.IsLargeInt()) {
		return c.keep(c.t.IntResult(bigmath.GCD(&c.t.Budget, x.Big(), y.Big())))
	}
	gcd := c.keep(c.t.ImportFrom("math", "gcd"))
	if c.err != nil {
		return one
	}
	return c.keep(c.t.Call(gcd, x, y))
}

// fraction makes an instance of a class from terms that are lowest already.
func (c *calculator) fraction(class, top, bottom value) (result value, err error) {
	t := c.t
	if c.err != nil {
		return value{}, c.err
	}
	if typ, ok := class.Object().(*object.Type); ok && typ.IsClass() && typ.Native == object.ObjectType && !typ.Has(object.Abstract) {
		result = object.Ref(t.NewInstance(typ))
	} else if result, err = t.Call(t.Lookup(object.ObjectType, object.NameNew), class); err != nil {
		return value{}, err
	}
	if err = setTerm(t, result, nameNumerator, top); err == nil {
		err = setTerm(t, result, nameDenominator, bottom)
	}
	return result, err
}

func setTerm(t *thread, fraction value, name *object.Str, term value) error {
	class := fraction.Type()
	if slot, ok := t.Lookup(class, name).Object().(*object.Member); ok && t.Inherits(class, object.NameSetAttr, object.ObjectType) {
		return slot.Set(t, fraction, term)
	}
	return t.SetAttr(fraction, name, term)
}

func assemble(t *thread, a []value) (value, error) {
	c := calculator{t: t}
	return c.fraction(a[0], a[1], a[2])
}

// reduce is assemble for any terms whose bottom is not zero.
func reduce(t *thread, a []value) (value, error) {
	c, class, top, bottom := calculator{t: t}, a[0], a[1], a[2]
	negative, err := t.Less(bottom, object.Int(0))
	if err != nil {
		return value{}, err
	}
	common := c.gcd(top, bottom)
	if negative {
		common = c.times(common, object.Int(-1))
	}
	return c.fraction(class, c.cancel(top, common), c.cancel(bottom, common))
}

// hashRatio returns the hash of a fraction whose terms are small ints, and None for any other.
func hashRatio(_ *thread, a []value) (value, error) {
	const modulus = 1<<61 - 1
	if !a[0].IsSmallInt() || !a[1].IsSmallInt() || a[1].SmallInt() <= 0 || a[1].SmallInt() >= modulus {
		return object.None, nil
	}
	inverse, next := int64(0), int64(1)
	for x, y := int64(modulus), a[1].SmallInt(); y != 0; x, y = y, x%y {
		inverse, next = next, inverse-x/y*next
	}
	top := a[0].SmallInt() % modulus
	high, low := bits.Mul64(uint64(max(top, -top)), uint64(inverse+modulus)%modulus)
	hash := int64(bits.Rem64(high, low, modulus))
	if top < 0 {
		hash = -hash
	}
	return object.Int64(object.HashInt(hash)), nil
}

// The operations take a class and the terms of two fractions. Cancelling before multiplying keeps the terms small.

func sumBy(o op.Binary) object.Func {
	return func(t *thread, a []value) (value, error) {
		c, class, leftTop, leftBottom, rightTop, rightBottom := calculator{t: t}, a[0], a[1], a[2], a[3], a[4]
		shared := c.gcd(leftBottom, rightBottom)
		leftBottom = c.cancel(leftBottom, shared)
		top := c.apply(o, c.times(leftTop, c.cancel(rightBottom, shared)), c.times(rightTop, leftBottom))
		if !shared.Is(one) {
			common := c.gcd(top, shared)
			top, rightBottom = c.cancel(top, common), c.cancel(rightBottom, common)
		}
		return c.fraction(class, top, c.times(leftBottom, rightBottom))
	}
}

func product(t *thread, a []value) (value, error) {
	c, class, leftTop, leftBottom, rightTop, rightBottom := calculator{t: t}, a[0], a[1], a[2], a[3], a[4]
	first, second := c.gcd(leftTop, rightBottom), c.gcd(rightTop, leftBottom)
	top := c.times(c.cancel(leftTop, first), c.cancel(rightTop, second))
	return c.fraction(class, top, c.times(c.cancel(leftBottom, second), c.cancel(rightBottom, first)))
}
