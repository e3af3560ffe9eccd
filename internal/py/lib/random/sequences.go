package random

import (
	"math"
	"sort"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func defineSequences(def *object.TypeDef) {
	method(def, "choice(self, seq)", (*draw).choice)
	method(def, "shuffle(self, x)", (*draw).shuffle)
	method(def, "sample(self, population, k, *, counts=None)", (*draw).sample)
	method(def, "choices(self, population, weights=None, *, cum_weights=None, k=1)", (*draw).choices)
}

func (d *draw) length(v value) int {
	n, err := d.t.Len(v)
	if d.fail(err); d.err != nil {
		return 0
	}
	return n
}

func (d *draw) item(sequence value, i int) value {
	if d.err != nil {
		return object.None
	}
	return d.must(d.t.GetItem(sequence, object.Int(i)))
}

// collect makes a list of count items.
func (d *draw) collect(count int, next func() value) value {
	if d.err != nil {
		return object.None
	}
	list, err := d.t.NewListCap(max(count, 0))
	for d.fail(err); count > 0 && d.err == nil; count-- {
		d.fail(list.Append(d.t, next()))
	}
	return object.RefOrNone(list)
}

func (d *draw) choice(a []value) value {
	n := d.length(a[0])
	if n == 0 {
		return d.must(value{}, object.IndexErrorf("Cannot choose from an empty sequence"))
	}
	return d.item(a[0], d.position(n))
}

func (d *draw) shuffle(a []value) value {
	for i := d.length(a[0]) - 1; i > 0 && d.err == nil; i-- {
		j := d.position(i + 1)
		if list, ok := a[0].Object().(*object.List); ok && i < len(list.Items) {
			list.Items[i], list.Items[j] = list.Items[j], list.Items[i]
		} else if chosen, last := d.item(a[0], j), d.item(a[0], i); d.err == nil {
			if d.err = d.t.SetItem(a[0], object.Int(i), chosen); d.err == nil {
				d.err = d.t.SetItem(a[0], object.Int(j), last)
			}
		}
	}
	return object.None
}

// runningTotals returns the partial sums of an iterable.
func (d *draw) runningTotals(iterable value) value {
	totals := d.t.NewList(nil)
	d.fail(d.t.Each(iterable, func(v value) error {
		if n := len(totals.Items); n > 0 {
			v = d.do(totals.Items[n-1], op.Add, v)
		}
		d.fail(totals.Append(d.t, v))
		return d.err
	}))
	return object.Ref(totals)
}

// firstAbove returns the position of the first total above x, but no more than last.
func (d *draw) firstAbove(totals, x value, last int) int {
	return sort.Search(last, func(i int) bool {
		above, err := d.t.Less(x, d.item(totals, i))
		d.fail(err)
		return above
	})
}

func (d *draw) choices(a []value) value {
	population, weights, totals := a[0], a[1], a[2]
	n := d.length(population)
	count, err := d.t.ToInt(a[3])
	switch d.fail(err); {
	case weights.IsNone() && totals.IsNone():
		return d.collect(count, func() value { return d.item(population, int(d.unit()*float64(n))) })
	case !weights.IsNone() && !totals.IsNone():
		return d.must(value{}, object.TypeErrorf("Cannot specify both weights and cumulative weights"))
	case weights.IsInstance(object.IntType):
		return d.must(value{}, object.TypeErrorf("The number of choices must be a keyword argument: k=%s", d.t.Describe(weights)))
	case totals.IsNone():
		totals = d.runningTotals(weights)
	}
	if d.length(totals) != n {
		d.fail(object.ValueErrorf("The number of weights does not match the population"))
	}
	total := d.float(d.do(d.item(totals, -1), op.Add, object.Float(0)))
	if total <= 0 {
		d.fail(object.ValueErrorf("Total of weights must be greater than zero"))
	} else if !libm.IsFinite(total) {
		d.fail(object.ValueErrorf("Total of weights must be finite"))
	}
	return d.collect(count, func() value { return d.item(population, d.firstAbove(totals, object.Float(d.unit()*total), n-1)) })
}

func (d *draw) isSequence(v value) bool {
	switch v.Type().Native {
	case object.ListType, object.TupleType, object.RangeType, object.StrType:
		return true
	}
	is, err := d.t.IsInstanceOf(v, d.must(d.t.ImportFrom("collections.abc", "Sequence")))
	d.fail(err)
	return is
}

func (d *draw) sample(a []value) value {
	population := a[0]
	if !d.isSequence(population) {
		return d.must(value{}, object.TypeErrorf("Population must be a sequence.  For dicts or sets, use sorted(d)."))
	}
	n := d.length(population)
	count, err := d.t.ToClampedInt(a[1])
	if d.fail(err); a[2].IsNone() {
		return d.distinct(n, count, func(i int) value { return d.item(population, i) })
	}
	totals, total := d.runningTotals(a[2]), object.Int(0)
	if d.length(totals) != n {
		d.fail(object.ValueErrorf("The number of counts does not match the population"))
	} else if n > 0 {
		total = d.item(totals, -1)
	}
	if !total.IsInstance(object.IntType) {
		d.fail(object.TypeErrorf("Counts must be integers"))
	}
	size, err := d.t.ToInt(total)
	if d.fail(err); size < 0 {
		d.fail(object.ValueErrorf("Counts must be non-negative"))
	}
	return d.distinct(size, count, func(i int) value { return d.item(population, d.firstAbove(totals, object.Int(i), n-1)) })
}

// distinct picks items at different positions below n: from a shrinking pool
// if the sample is a good part of them, and else by drawing again on a repeat.
func (d *draw) distinct(n, count int, itemAt func(int) value) value {
	const entrySize = 48
	if count < 0 || count > n {
		d.fail(object.ValueErrorf("Sample larger than population or is negative"))
	} else {
		d.fail(d.t.Reserve(min(count, math.MaxInt32) * entrySize))
	}
	poolLimit := 21.0
	if count > 5 {
		poolLimit += math.Pow(4, math.Ceil(libm.Log(3*float64(count))/libm.Log(4)))
	}
	moved := map[int]int{}
	if float64(n) > poolLimit {
		return d.collect(count, func() value {
			for d.err == nil {
				if i := d.position(n); moved[i] == 0 {
					moved[i] = 1
					return itemAt(i)
				}
			}
			return object.None
		})
	}
	// The pool is sparse: it records how far each item has been moved.
	return d.collect(count, func() value {
		i := d.position(n)
		picked := i + moved[i]
		n--
		moved[i] = n + moved[n] - i
		return itemAt(picked)
	})
}
