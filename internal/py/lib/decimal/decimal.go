package decimal

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// decimal is a decimal.Decimal.
type decimal struct {
	object.Header
	number
}

func newDecimal(t *thread, x number) value {
	d := &decimal{number: x}
	t.Note(d.size())
	return object.Ref(d)
}

func (d *decimal) size() int {
	if large := d.coefficient.large; large != nil {
		return 96 + 8*cap(large.Bits())
	}
	return 64
}

func (*decimal) Type() *object.Type      { return decimalType }
func (d *decimal) Walk(w *object.Walker) { w.Add(d.size()) }

// Operate implements object.Arithmetic.
func (d *decimal) Operate(t *thread, o op.Binary, right value) (value, error) {
	if o > op.TrueDiv || o == op.MatMul || d.coefficient.large != nil {
		return value{}, nil
	}
	if other, ok := right.Object().(*decimal); ok && other.coefficient.large == nil {
		return apply(t, o, &d.number, &other.number)
	}
	if !right.IsSmallInt() {
		return value{}, nil
	}
	y := integer(right.SmallInt())
	return apply(t, o, &d.number, &y)
}

func self(v value) number { return object.Self[*decimal](v).number }

// operand converts a Decimal or an int, and spends the steps of reading it.
func operand(t *thread, v value) (x number, ok bool) {
	if d, ok := object.As[*decimal](v); ok {
		x = d.number
	} else if x, ok = fromInt(v); !ok {
		return x, false
	}
	if large := x.coefficient.large; large != nil {
		t.Owe(len(large.Bits()))
	}
	return x, true
}

// exactly starts work that no context governs.
func exactly(t *thread) calc { return calc{limits: unlimited, budget: &t.Budget} }

func defineDecimal(d *object.TypeDef) {
	d.Doc("A decimal number, made exactly from text, an int, a float or a tuple.")
	d.New("(cls, value='0', context=None)", decimalNew).Shortcut = newShortcut
	for _, o := range [...]op.Binary{op.Add, op.Sub, op.Mul, op.TrueDiv, op.FloorDiv, op.Mod, op.DivMod} {
		d.Binary(o, func(t *thread, left, right value) (value, error) { return arithmetic(t, o, left, right) })
	}
	d.Method("__pow__(self, value, mod=None, /)", func(t *thread, a []value) (value, error) { return power(t, a[0], a[1], a[2]) })
	d.Method("__rpow__(self, value, mod=None, /)", func(t *thread, a []value) (value, error) { return power(t, a[1], a[0], a[2]) })
	for _, o := range [...]operation{unary("__neg__", "", (*calc).minus), unary("__pos__", "", (*calc).plus),
		unary("__abs__", "", (*calc).abs), spelling("__str__", "", false)} {
		d.Method(o.name+"(self, /)", func(t *thread, a []value) (value, error) {
			ctx, err := current(t)
			if err != nil {
				return value{}, err
			}
			return o.run(t, ctx, ctx.start(t), [3]number{self(a[0])})
		})
	}
	d.Compare(richCompare)
	d.Method("__hash__(self, /)", hash)
	d.Method("__format__(self, format_spec, /)", decimalFormat)
	d.Method("__bool__(self, /)", func(_ *thread, a []value) (value, error) { return object.Bool(!self(a[0]).isZero()), nil })
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		text, err := t.Str(a[0].Base())
		if err != nil {
			return value{}, err
		}
		return t.NewASCII("Decimal('" + text.String() + "')"), nil
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		text, err := t.Str(a[0].Base())
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(object.RefOrNone(text))), err
	})
	d.Method("__copy__(self, /)", object.ReturnSelf)
	d.Method("__deepcopy__(self, memo, /)", object.ReturnSelf)
	d.Method("conjugate(self, /)", object.ReturnSelf)
	d.Getter("real", func(_ *thread, v value) (value, error) { return v, nil })
	d.Getter("imag", func(t *thread, _ value) (value, error) { return newDecimal(t, number{}), nil })
	d.Method("adjusted(self, /)", func(t *thread, a []value) (value, error) {
		c, x := exactly(t), self(a[0])
		if x.kind != finite {
			return object.Int(0), nil
		}
		return object.Int64(c.adjusted(x)), c.err
	})
}

func arithmetic(t *thread, o op.Binary, left, right value) (value, error) {
	x, leftOK := operand(t, left)
	y, rightOK := operand(t, right)
	if !leftOK || !rightOK {
		return object.NotImplemented, nil
	}
	return apply(t, o, &x, &y)
}

// apply calls each operation by name, which keeps its calc off the heap.
func apply(t *thread, o op.Binary, x, y *number) (value, error) {
	ctx, err := current(t)
	if err != nil {
		return value{}, err
	}
	if n, exponent, ok := ctx.everyday(o, x, y); ok {
		return newShort(t, uint64(max(n, -n)), n < 0, exponent), nil
	}
	c := ctx.start(t)
	var z number
	switch o {
	case op.Add:
		z = c.add(*x, *y)
	case op.Sub:
		z = c.subtract(*x, *y)
	case op.Mul:
		z = c.multiply(*x, *y)
	case op.TrueDiv:
		z = c.divide(*x, *y)
	case op.FloorDiv:
		z = c.divideWhole(*x, *y)
	case op.Mod:
		z = c.remainder(*x, *y)
	default:
		return divMod(t, ctx, c, [3]number{*x, *y})
	}
	return ctx.conclude(t, &c, z)
}

func power(t *thread, base, exponent, modulus value) (value, error) {
	fits := func(v value) bool { return v.IsInstance(decimalType) || v.IsInstance(object.IntType) }
	if !fits(base) || !fits(exponent) || !fits(modulus) && !modulus.IsNone() {
		return object.NotImplemented, nil
	}
	ctx, err := current(t)
	if err != nil {
		return value{}, err
	}
	return ctx.power(t, base, exponent, modulus)
}

func richCompare(t *thread, o op.Compare, receiver, other value) (value, error) {
	c := exactly(t)
	x, _ := operand(t, receiver)
	y, ok := operand(t, other)
	if ok && !x.isNaN() && !y.isNaN() {
		return object.Bool(o.Holds(c.order(x, y))), c.err
	}
	ctx, err := current(t)
	if err != nil {
		return value{}, err
	}
	if z, isComplex := object.As[*object.Complex](other); isComplex && o.IsEquality() && imag(z.C) == 0 {
		other = object.Float(real(z.C))
	}
	if f, isFloat := other.AsFloat(); isFloat {
		if y, ctx.flags = c.fromFloat(f), ctx.flags|floatOperation; !o.IsEquality() && ctx.traps&floatOperation != 0 {
			return value{}, trapError(t, floatOperation)
		}
	} else if !ok {
		ratio, ok, err := rational(t, other)
		if !ok {
			return object.NotImplemented, err
		}
		if y = ratio[0]; x.kind == finite {
			x = c.product(x, ratio[1])
		}
	}
	if !x.isNaN() && !y.isNaN() {
		return object.Bool(o.Holds(c.order(x, y))), c.err
	}
	if !o.IsEquality() || x.kind == signalingNaN || y.kind == signalingNaN {
		c.raised |= invalidOperation
	}
	return object.Bool(o == op.Ne), ctx.report(t, &c)
}

// rational returns the numerator and denominator of a numbers.Rational.
func rational(t *thread, v value) (ratio [3]number, ok bool, err error) {
	if t.Modules.GetName("numbers").Absent() {
		return ratio, false, nil
	}
	class, err := t.ImportFrom("numbers", "Rational")
	if err == nil {
		ok, err = t.IsInstanceOf(v, class)
	}
	if !ok {
		return ratio, false, err
	}
	var parts [2]value
	for i, name := range [...]string{"numerator", "denominator"} {
		if parts[i], err = t.GetAttr(v, t.MakeStr(name)); err != nil {
			return ratio, false, err
		}
	}
	ratio, err = operands(t, parts[:])
	return ratio, err == nil, err
}

func hash(t *thread, a []value) (value, error) {
	x, _ := operand(t, a[0])
	switch x.kind {
	case signalingNaN:
		return value{}, object.TypeErrorf("Cannot hash a signaling NaN value")
	case quietNaN:
		return object.Int64(t.IdentityHash(a[0])), nil
	case infinite:
		return object.Int64(object.HashFloat(math.Inf(x.sign()))), nil
	default:
	}
	const modulus = object.HashModulus
	const tenth = (9*modulus + 1) / 10 // 10 * tenth is 1 modulo the modulus
	base := uint64(10)
	if x.exponent < 0 {
		base = tenth
	}
	c := exactly(t)
	_, residue := c.over(x.coefficient, word(modulus))
	_, residue = c.over(residue.timesWord(bigmath.ModPow64(base, uint64(max(x.exponent, -x.exponent)), modulus)), word(modulus))
	return object.Int64(object.HashInt(int64(x.sign()) * int64(residue.low))), c.err
}
