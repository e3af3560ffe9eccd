package builtins

import (
	"cmp"
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var bigRangeIteratorType = object.NewIteratorType("longrange_iterator")

func init() {
	object.RangeType.Define(defineRange)
	bigRangeIteratorType.Define(func(d *object.TypeDef) {
		d.Method("__length_hint__(self, /)", func(_ *thread, a []value) (value, error) {
			return object.Self[*bigRangeIterator](a[0]).left, nil
		})
		d.Method("__setstate__(self, state, /)", bigRangeIteratorSkip)
		d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
			c, it := rangeCalculator{t: t}, object.Self[*bigRangeIterator](a[0])
			rest, err := c.newRange(it.current, c.item(rangeParts{start: it.current, step: it.step}, it.left), it.step)
			if err != nil {
				return value{}, err
			}
			return t.ReduceToIter(object.None, rest)
		})
	})
}

// rangeParts describes any range, in plain ints.
type rangeParts struct{ start, stop, step, count value }

// bigRange is a range whose bounds or length do not fit an object.Range.
type bigRange struct {
	object.Header
	rangeParts
}

func (*bigRange) Type() *object.Type { return object.RangeType }

func (r *bigRange) Walk(w *object.Walker) {
	w.Add(112)
	w.Value(r.start, r.stop, r.step, r.count)
}

func (r *bigRange) Iterate(t *thread) object.Iterator {
	return rangeIterate(t, r.start, r.step, r.count)
}

func rangePartsOf(self value) rangeParts {
	if r, ok := self.Object().(*object.Range); ok {
		return rangeParts{object.Int64(r.Start), object.Int64(r.Stop), object.Int64(r.Step), object.Int64(r.Count)}
	}
	return object.Self[*bigRange](self).rangeParts
}

// rangeCalculator does arithmetic on ints of any size. After a failure, which it keeps, every result is 1.
type rangeCalculator struct {
	t   *thread
	err error
}

func (c *rangeCalculator) do(a value, o op.Binary, b value) (result value) {
	if c.err == nil {
		result, c.err = c.t.Binary(o, a, b)
	}
	return c.checked(result)
}

func (c *rangeCalculator) index(v value) (result value) {
	if c.err == nil {
		result, c.err = c.t.Index(v)
	}
	return c.checked(result)
}

func (c *rangeCalculator) checked(v value) value {
	if c.err != nil {
		return object.Int(1)
	}
	return v
}

func (c *rangeCalculator) item(r rangeParts, i value) value {
	return c.do(r.start, op.Add, c.do(i, op.Mul, r.step))
}

func rangeOrder(a, b value) int {
	if a.IsSmallInt() && b.IsSmallInt() {
		return cmp.Compare(a.SmallInt(), b.SmallInt())
	}
	return a.Big().Cmp(b.Big())
}

func rangeSign(n value) int { return rangeOrder(n, object.Int(0)) }

func (c *rangeCalculator) newRange(start, stop, step value) (value, error) {
	count := object.Int(0)
	if sign := rangeSign(step); rangeOrder(stop, start) == sign {
		span := c.do(c.do(stop, op.Sub, start), op.Sub, object.Int(sign))
		count = c.do(c.do(span, op.FloorDiv, step), op.Add, object.Int(1))
	}
	if start.IsSmallInt() && stop.IsSmallInt() && step.IsSmallInt() && count.IsSmallInt() {
		c.t.Note(48)
		return object.Ref(&object.Range{Start: start.SmallInt(), Stop: stop.SmallInt(), Step: step.SmallInt(), Count: count.SmallInt()}), c.err
	}
	c.t.Note(112)
	return object.Ref(&bigRange{rangeParts: rangeParts{start, stop, step, count}}), c.err
}

func rangeNew(t *thread, a []value) (value, error) {
	start, stop, step := a[1], a[2], a[3]
	if stop.Absent() {
		start, stop = object.Int(0), start
	}
	if start.IsSmallInt() && stop.IsSmallInt() && step.Is(object.Int(1)) {
		if count, fits := object.SubInts(stop.SmallInt(), start.SmallInt()); fits {
			t.Note(48)
			return object.Ref(&object.Range{Start: start.SmallInt(), Stop: stop.SmallInt(), Step: 1, Count: max(count, 0)}), nil
		}
	}
	c := rangeCalculator{t: t}
	if start, stop, step = c.index(start), c.index(stop), c.index(step); rangeSign(step) == 0 {
		return value{}, object.ValueErrorf("range() arg 3 must not be zero")
	}
	return c.newRange(start, stop, step)
}

func defineRange(d *object.TypeDef) {
	d.Doc("An immutable sequence of evenly spaced ints.")
	d.New("(cls, start, stop=?, step=1, /)", rangeNew)
	d.Getter("start", func(_ *thread, self value) (value, error) { return rangePartsOf(self).start, nil })
	d.Getter("stop", func(_ *thread, self value) (value, error) { return rangePartsOf(self).stop, nil })
	d.Getter("step", func(_ *thread, self value) (value, error) { return rangePartsOf(self).step, nil })
	d.Method("__len__(self, /)", func(t *thread, a []value) (value, error) {
		n, err := t.ToInt(rangePartsOf(a[0]).count)
		return object.Int(n), err
	})
	d.Method("__bool__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Bool(rangeSign(rangePartsOf(a[0]).count) > 0), nil
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return IterValue(t, a[0]) })
	d.Method("__reversed__(self, /)", func(t *thread, a []value) (value, error) {
		c, r := rangeCalculator{t: t}, rangePartsOf(a[0])
		last, step := c.item(r, c.do(r.count, op.Sub, object.Int(1))), c.do(object.Int(0), op.Sub, r.step)
		return object.Ref(rangeIterate(t, last, step, r.count)), c.err
	})
	d.Method("__getitem__(self, key, /)", rangeGetItem)
	d.Method("__repr__(self, /)", rangeRepr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		r := rangePartsOf(a[0])
		return t.NewTuple(object.Ref(object.RangeType), t.NewTuple(r.start, r.stop, r.step)), nil
	})
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		hash, err := t.HashItems(rangeEssence(a[0]))
		return object.Int64(hash), err
	})
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if other.Type() != object.RangeType || !o.IsEquality() {
			return object.NotImplemented, nil
		}
		left, right := rangeEssence(self), rangeEssence(other)
		return t.CompareItems(o, &left, &right)
	})
	d.Method("__contains__(self, key, /)", func(t *thread, a []value) (value, error) {
		position, _, err := rangeSearch(t, a[0], a[1], false)
		return object.Bool(position.Present()), err
	})
	d.Method("count(self, value, /)", func(t *thread, a []value) (value, error) {
		_, count, err := rangeSearch(t, a[0], a[1], true)
		return object.Int(count), err
	})
	d.Method("index(self, value, /)", func(t *thread, a []value) (value, error) {
		position, _, err := rangeSearch(t, a[0], a[1], false)
		switch {
		case err != nil || position.Present():
			return position, err
		case rangeIsPlainInt(a[1]):
			return value{}, object.ValueErrorf("range.index(x): x not in range")
		}
		return value{}, object.ValueErrorf("sequence.index(x): x not in sequence")
	})
}

// rangeEssence is the same for ranges with the same items.
func rangeEssence(self value) []value {
	switch r := rangePartsOf(self); {
	case r.count.Is(object.Int(0)):
		return []value{r.count, object.None, object.None}
	case r.count.Is(object.Int(1)):
		return []value{r.count, r.start, object.None}
	default:
		return []value{r.count, r.start, r.step}
	}
}

func rangeRepr(t *thread, a []value) (value, error) {
	r, b := rangePartsOf(a[0]), t.NewBuilder()
	b.WriteString("range(")
	b.Repr(r.start)
	b.WriteString(", ")
	b.Repr(r.stop)
	if !r.step.Is(object.Int(1)) {
		b.WriteString(", ")
		b.Repr(r.step)
	}
	b.Byte(')')
	return b.Str()
}

func rangeGetItem(t *thread, a []value) (value, error) {
	c, r := rangeCalculator{t: t}, rangePartsOf(a[0])
	if s, ok := a[1].Object().(*object.Slice); ok {
		start, stop, step := c.sliceIndices(s, r.count)
		return c.newRange(c.item(r, start), c.item(r, stop), c.do(r.step, op.Mul, step))
	}
	if !t.HasIndex(a[1]) {
		return value{}, object.TypeErrorf("range indices must be integers or slices, not %s", a[1].TypeName())
	}
	i := c.index(a[1])
	if rangeSign(i) < 0 {
		i = c.do(i, op.Add, r.count)
	}
	if c.err == nil && (rangeSign(i) < 0 || rangeOrder(i, r.count) >= 0) {
		return value{}, object.IndexErrorf("range object index out of range")
	}
	item := c.item(r, i)
	return item, c.err
}

func rangeIsPlainInt(v value) bool { return v.Type() == object.IntType || v.IsBool() }

// rangeSearch returns the first position of an item, or absent, and if all is set how often it occurs.
func rangeSearch(t *thread, self, item value, all bool) (position value, count int, err error) {
	if rangeIsPlainInt(item) {
		c, r := rangeCalculator{t: t}, rangePartsOf(self)
		offset := c.do(c.index(item), op.Sub, r.start)
		i, rest := c.do(offset, op.FloorDiv, r.step), c.do(offset, op.Mod, r.step)
		if rangeSign(rest) != 0 || rangeSign(i) < 0 || rangeOrder(i, r.count) >= 0 {
			return value{}, 0, c.err
		}
		return i, 1, c.err
	}
	i := -1
	err = t.Each(self, func(v value) error {
		i++
		if same, err := t.Equal(v, item); !same || err != nil {
			return err
		}
		position = position.Or(object.Int(i))
		if count++; all {
			return nil
		}
		return object.ErrBreak
	})
	return position, count, err
}

type bigRangeIterator struct {
	object.Header
	current, step, left value
}

func rangeIterate(t *thread, first, step, count value) object.Iterator {
	t.Note(80)
	if first.IsSmallInt() && step.IsSmallInt() && count.IsSmallInt() {
		span, spanFits := object.MulInts(step.SmallInt(), count.SmallInt())
		if _, fits := object.AddInts(first.SmallInt(), span); fits && spanFits && span != math.MinInt64 {
			return &object.RangeIterator{Current: first.SmallInt(), Step: step.SmallInt(), Left: count.SmallInt()}
		}
	}
	return &bigRangeIterator{current: first, step: step, left: count}
}

func bigRangeIteratorSkip(t *thread, a []value) (value, error) {
	c, it := rangeCalculator{t: t}, object.Self[*bigRangeIterator](a[0])
	n := c.index(a[1])
	if rangeOrder(n, it.left) > 0 {
		n = it.left
	}
	next, left := c.item(rangeParts{start: it.current, step: it.step}, n), c.do(it.left, op.Sub, n)
	if c.err == nil && rangeSign(n) > 0 {
		it.current, it.left = next, left
	}
	return object.None, c.err
}

func (*bigRangeIterator) Type() *object.Type { return bigRangeIteratorType }

func (it *bigRangeIterator) Walk(w *object.Walker) {
	w.Add(80)
	w.Value(it.current, it.step, it.left)
}

func (it *bigRangeIterator) Next(t *thread) (value, error) {
	if rangeSign(it.left) <= 0 {
		return value{}, nil
	}
	c, item := rangeCalculator{t: t}, it.current
	next, left := c.do(item, op.Add, it.step), c.do(it.left, op.Sub, object.Int(1))
	if c.err != nil {
		return value{}, c.err
	}
	it.current, it.left = next, left
	return item, nil
}
