package datetime

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = civil.SecondsPerDay * microsPerSecond
	maxDeltaDays    = 999_999_999
	// A duration of fewer days than this fits 64 bits as microseconds.
	smallDeltaDays = 100_000_000
)

// delta is a timedelta.
type delta struct {
	object.Header
	days int32
	// micros is the rest, and is never negative.
	micros int
}

func (*delta) Type() *object.Type    { return deltaType }
func (*delta) Walk(w *object.Walker) { w.Add(16) }

func newDelta(t *object.Thread, days, micros int) (object.Value, error) {
	carried, micros := civil.FloorDiv(micros, microsPerDay)
	switch days += carried; {
	case days > math.MaxInt32 || days < math.MinInt32:
		return object.Value{}, errTooManyDays()
	case days > maxDeltaDays || days < -maxDeltaDays:
		return object.Value{}, object.OverflowErrorf("days=%d; must have magnitude <= %d", days, maxDeltaDays)
	}
	t.Note(16)
	return object.Ref(&delta{days: int32(days), micros: micros}), nil
}

func errTooManyDays() error { return object.OverflowErrorf("Python int too large to convert to C int") }

// NewDelta returns the timedelta of a number of microseconds.
func NewDelta(t *object.Thread, micros int) object.Value {
	v, _ := newDelta(t, 0, micros) // 64 bits of microseconds are always in range
	return v
}

// total returns the microseconds as a Python int.
func (d *delta) total(t *object.Thread) object.Value {
	if d.days > -smallDeltaDays && d.days < smallDeltaDays {
		return object.Int(int(d.days)*microsPerDay + d.micros)
	}
	n := big.NewInt(int64(d.days))
	return t.NewInt(n.Add(n.Mul(n, big.NewInt(microsPerDay)), big.NewInt(int64(d.micros))))
}

// inSeconds converts a Python int of microseconds, rounding only once.
func inSeconds(t *object.Thread, micros object.Value) (object.Value, error) {
	if n := micros.SmallInt(); micros.IsSmallInt() && n < 1<<53 && n > -1<<53 {
		return object.Float(float64(n) / microsPerSecond), nil
	}
	return t.Binary(op.TrueDiv, micros, object.Int(microsPerSecond))
}

// exact does arithmetic on Python's numbers, and keeps the first error.
type exact struct {
	t   *object.Thread
	err error
}

func (x *exact) do(o op.Binary, a, b object.Value) object.Value {
	if x.err == nil {
		a, x.err = x.t.Binary(o, a, b)
	}
	if x.err != nil {
		return object.Int(0)
	}
	return a
}

// nearest divides two ints, rounding a half to even.
func (x *exact) nearest(a, b object.Value) object.Value {
	quotient, remainder := x.do(op.FloorDiv, a, b), x.do(op.Mod, a, b)
	excess := x.do(op.Add, remainder, remainder).Big().CmpAbs(b.Big())
	if excess > 0 || excess == 0 && quotient.Big().Bit(0) == 1 {
		return x.do(op.Add, quotient, object.Int(1))
	}
	return quotient
}

// delta makes the timedelta of a Python int of microseconds.
func (x *exact) delta(micros object.Value) (object.Value, error) {
	if x.err == nil && micros.IsSmallInt() {
		return newDelta(x.t, 0, int(micros.SmallInt()))
	}
	days, rest := x.do(op.FloorDiv, micros, object.Int(microsPerDay)), x.do(op.Mod, micros, object.Int(microsPerDay))
	switch {
	case x.err != nil:
		return object.Value{}, x.err
	case !days.IsSmallInt():
		return object.Value{}, errTooManyDays()
	}
	return newDelta(x.t, int(days.SmallInt()), int(rest.SmallInt()))
}

// wholePart splits a float into a Python int and a fraction.
func (x *exact) wholePart(f float64) (object.Value, float64) {
	whole, fraction := math.Modf(f)
	if math.Abs(whole) < 1<<62 {
		return object.Int(int(whole)), fraction
	}
	n := object.Int(0)
	if x.err == nil {
		n, x.err = x.t.Call(object.Ref(object.IntType), object.Float(f))
	}
	return n.Or(object.Int(0)), 0
}

// deltaUnits lists the constructor's parameters from the smallest unit up, the order in which fractions are summed.
var deltaUnits = [...]struct {
	name             string
	position, micros int
}{
	{"microseconds", 3, 1}, {"milliseconds", 4, 1000}, {"seconds", 2, microsPerSecond}, {"minutes", 5, 60 * microsPerSecond},
	{"hours", 6, 3600 * microsPerSecond}, {"days", 1, microsPerDay}, {"weeks", 7, 7 * microsPerDay},
}

func constructDelta(t *object.Thread, a []object.Value) (object.Value, error) {
	x, total, leftover := exact{t: t}, object.Int(0), 0.0
	for i := range deltaUnits {
		unit := &deltaUnits[i]
		v := a[unit.position]
		if v.IsSmallInt() && v.SmallInt() == 0 {
			continue
		}
		if v.IsSmallInt() && total.IsSmallInt() {
			micros, fits := object.MulInts(v.SmallInt(), int64(unit.micros))
			if sum, sumFits := object.AddInts(total.SmallInt(), micros); fits && sumFits {
				total = object.Int64(sum)
				continue
			}
		}
		count, isInt := v.AsInt()
		if !isInt {
			f, isFloat := v.AsFloat()
			if !isFloat {
				return object.Value{}, object.TypeErrorf("unsupported type for timedelta %s component: %s", unit.name, v.TypeName())
			}
			count, f = x.wholePart(f)
			micros, fraction := math.Modf(f * float64(unit.micros))
			total, leftover = x.do(op.Add, total, object.Int(int(micros))), leftover+fraction
		}
		total = x.do(op.Add, total, x.do(op.Mul, count, object.Int(unit.micros)))
	}
	if leftover != 0 {
		rounded := math.Round(leftover)
		if math.Abs(rounded-leftover) == 0.5 {
			odd := float64(total.Big().Bit(0))
			rounded = math.RoundToEven(leftover+odd) - odd
		}
		total = x.do(op.Add, total, object.Int(int(rounded)))
	}
	return x.delta(total)
}

// Order implements object.Ordered.
func (d *delta) Order(other object.Value) (sign int, known bool) {
	if b, ok := other.Object().(*delta); ok {
		return d.order(b), true
	}
	return 0, false
}

func (d *delta) order(b *delta) int { return cmp.Or(cmp.Compare(d.days, b.days), d.micros-b.micros) }

func deltaSum(sign int) func(*object.Thread, object.Value, object.Value) (object.Value, error) {
	return func(t *object.Thread, left, right object.Value) (object.Value, error) {
		a, leftOK := object.As[*delta](left)
		b, rightOK := object.As[*delta](right)
		if !leftOK || !rightOK {
			return object.NotImplemented, nil
		}
		return newDelta(t, int(a.days)+sign*int(b.days), a.micros+sign*b.micros)
	}
}

var nameRatio = object.StaticStr("as_integer_ratio")

// scale multiplies or divides a timedelta by a number, to the nearest microsecond.
func (d *delta) scale(t *object.Thread, factor object.Value, divide bool) (object.Value, error) {
	ratio := [2]object.Value{factor, object.Int(1)}
	if _, isFloat := factor.AsFloat(); isFloat {
		pair, err := t.CallMethod(factor.Base(), nameRatio)
		if err != nil {
			return pair, err
		}
		copy(ratio[:], object.Self[*object.Tuple](pair).Items)
	} else if ratio[0], _ = factor.AsInt(); ratio[0].Absent() {
		return object.NotImplemented, nil
	}
	if divide {
		ratio[0], ratio[1] = ratio[1], ratio[0]
	}
	x := exact{t: t}
	product := x.do(op.Mul, d.total(t), ratio[0])
	if !ratio[1].Is(object.Int(1)) {
		product = x.nearest(product, ratio[1])
	}
	return x.delta(product)
}

func deltaDivide(t *object.Thread, o op.Binary, left, right object.Value) (object.Value, error) {
	d, ok := object.As[*delta](left)
	if !ok {
		return object.NotImplemented, nil
	}
	x := exact{t: t}
	divisor, byDelta := object.As[*delta](right)
	n, byInt := right.AsInt()
	switch {
	case byDelta && o == op.Mod:
		return x.delta(x.do(o, d.total(t), divisor.total(t)))
	case byDelta && o == op.DivMod:
		quotient := x.do(op.FloorDiv, d.total(t), divisor.total(t))
		remainder, err := x.delta(x.do(op.Mod, d.total(t), divisor.total(t)))
		return t.NewTuple(quotient, remainder), err
	case byDelta:
		return t.Binary(o, d.total(t), divisor.total(t))
	case o == op.TrueDiv:
		return d.scale(t, right, true)
	case o == op.FloorDiv && byInt:
		return x.delta(x.do(o, d.total(t), n))
	}
	return object.NotImplemented, nil
}

func deltaMethod(d *object.TypeDef, name string, fn func(t *object.Thread, d *delta) (object.Value, error)) {
	d.Method(name+"(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fn(t, object.Self[*delta](a[0]))
	})
}

func (d *delta) times(t *object.Thread, sign int) (object.Value, error) {
	return newDelta(t, sign*int(d.days), sign*d.micros)
}

func defineDelta(d *object.TypeDef) {
	d.Doc("A duration, held as days, seconds and microseconds.")
	d.New("(cls, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)", constructDelta)
	defineRange(d, &delta{days: -maxDeltaDays}, &delta{days: maxDeltaDays, micros: microsPerDay - 1}, &delta{micros: 1})
	intGetter(d, "days", func(d *delta) int { return int(d.days) })
	intGetter(d, "seconds", func(d *delta) int { return d.micros / microsPerSecond })
	intGetter(d, "microseconds", func(d *delta) int { return d.micros % microsPerSecond })
	deltaMethod(d, "total_seconds", func(t *object.Thread, d *delta) (object.Value, error) {
		return inSeconds(t, d.total(t))
	})
	deltaMethod(d, "__bool__", func(_ *object.Thread, d *delta) (object.Value, error) {
		return object.Bool(d.days != 0 || d.micros != 0), nil
	})
	deltaMethod(d, "__hash__", func(t *object.Thread, d *delta) (object.Value, error) {
		hash, err := t.HashItems([]object.Value{object.Int(int(d.days)), object.Int(d.micros / microsPerSecond), object.Int(d.micros % microsPerSecond)})
		return object.Int64(hash), err
	})
	deltaMethod(d, "__str__", func(t *object.Thread, d *delta) (object.Value, error) { return t.NewASCII(d.String()), nil })
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.NewStr(object.Self[*delta](a[0]).repr(a[0].TypeName())), nil
	})
	d.Method("__reduce__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		d := object.Self[*delta](a[0])
		state := t.NewTuple(object.Int(int(d.days)), object.Int(d.micros/microsPerSecond), object.Int(d.micros%microsPerSecond))
		return t.NewTuple(object.Ref(a[0].Type()), state), nil
	})
	d.Compare(func(_ *object.Thread, o op.Compare, self, other object.Value) (object.Value, error) {
		a := object.Self[*delta](self)
		b, ok := object.As[*delta](other)
		if !ok {
			return object.NotImplemented, nil
		}
		return object.Bool(o.Holds(a.order(b))), nil
	})
	defineDeltaArithmetic(d)
}

func defineDeltaArithmetic(d *object.TypeDef) {
	deltaMethod(d, "__pos__", func(t *object.Thread, d *delta) (object.Value, error) { return d.times(t, 1) })
	deltaMethod(d, "__neg__", func(t *object.Thread, d *delta) (object.Value, error) { return d.times(t, -1) })
	deltaMethod(d, "__abs__", func(t *object.Thread, d *delta) (object.Value, error) { return d.times(t, int(d.days>>31|1)) })
	d.Binary(op.Add, deltaSum(1))
	d.Binary(op.Sub, deltaSum(-1))
	d.Binary(op.Mul, func(t *object.Thread, left, right object.Value) (object.Value, error) {
		if !left.IsInstance(deltaType) {
			left, right = right, left
		}
		return object.Self[*delta](left).scale(t, right, false)
	})
	for _, o := range [...]op.Binary{op.TrueDiv, op.FloorDiv, op.Mod, op.DivMod} {
		d.Binary(o, func(t *object.Thread, left, right object.Value) (object.Value, error) {
			return deltaDivide(t, o, left, right)
		})
	}
}

func (d *delta) String() string {
	seconds, micros := d.micros/microsPerSecond, d.micros%microsPerSecond
	text := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if micros != 0 {
		text += fmt.Sprintf(".%06d", micros)
	}
	switch d.days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", d.days, text)
	}
	return fmt.Sprintf("%d days, %s", d.days, text)
}

func (d *delta) repr(typeName string) string {
	var parts []string
	for i, n := range [...]int{int(d.days), d.micros / microsPerSecond, d.micros % microsPerSecond} {
		if n != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	return typeName + "(" + cmp.Or(strings.Join(parts, ", "), "0") + ")"
}
