package collections

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func defineCounterArithmetic(d *object.TypeDef) {
	d.Unhashable()
	d.Compare(counterCompare)
	for _, o := range [...]op.Binary{op.Add, op.Sub, op.Or, op.And} {
		d.Method("__"+o.Stem()+"__(self, other)", func(t *thread, a []value) (value, error) {
			if !a[1].IsInstance(counterType) {
				return object.NotImplemented, nil
			}
			return counterCombine(t, o, a[0], a[1])
		})
		d.Method("__i"+o.Stem()+"__(self, other)", func(t *thread, a []value) (value, error) {
			return a[0], counterCombineInPlace(t, o, a[0], a[1])
		})
	}
	d.Method("__pos__(self)", func(t *thread, a []value) (value, error) { return counterCombine(t, op.Add, newCounter(t), a[0]) })
	d.Method("__neg__(self)", func(t *thread, a []value) (value, error) { return counterCombine(t, op.Sub, newCounter(t), a[0]) })
}

func newCounter(t *thread) value { return t.NewDerived(counterType, object.Ref(t.NewDict())) }

// combineCounts applies a multiset operator to two counts: | takes the greater and & the lesser.
func combineCounts(t *thread, o op.Binary, mine, theirs value) (value, error) {
	if o == op.Add || o == op.Sub {
		return t.Binary(o, mine, theirs)
	}
	less, err := t.Less(mine, theirs)
	if less == (o == op.Or) {
		return theirs, err
	}
	return mine, err
}

// counterCombine keeps only the counts that come out positive.
func counterCombine(t *thread, o op.Binary, self, other value) (value, error) {
	result := newCounter(t)
	record := func(key, mine, theirs value) error {
		count, err := combineCounts(t, o, mine, theirs)
		if err != nil {
			return err
		}
		if positive, err := t.Holds(op.Gt, count, zero); !positive || err != nil {
			return err
		}
		return dictOf(result).Set(t, key, count)
	}
	err := eachItem(t, self, func(key, mine value) error {
		theirs, err := t.GetItem(other, key)
		if err != nil {
			return err
		}
		return record(key, mine, theirs)
	})
	if err != nil || o == op.And {
		return result, err
	}
	return result, eachItem(t, other, func(key, theirs value) error {
		if seen, err := t.Contains(self, key); seen || err != nil {
			return err
		}
		return record(key, zero, theirs)
	})
}

func counterCombineInPlace(t *thread, o op.Binary, self, other value) error {
	visited := other
	if o == op.And {
		visited = self
	}
	err := eachItem(t, visited, func(key, _ value) error {
		mine, err := t.GetItem(self, key)
		if err != nil {
			return err
		}
		theirs, err := t.GetItem(other, key)
		if err != nil {
			return err
		}
		count, err := combineCounts(t, o, mine, theirs)
		if err != nil || count.Is(mine) {
			return err
		}
		return t.SetItem(self, key, count)
	})
	if err != nil {
		return err
	}
	spent := t.NewList(nil)
	err = eachItem(t, self, func(key, count value) error {
		if positive, err := t.Holds(op.Gt, count, zero); positive || err != nil {
			return err
		}
		return spent.Append(t, key)
	})
	if err != nil {
		return err
	}
	return t.Each(object.Ref(spent), func(key value) error { return t.DelItem(self, key) })
}

// counterCompare compares multisets: a missing count is zero, and < means a proper subset.
func counterCompare(t *thread, o op.Compare, self, other value) (value, error) {
	if !other.IsInstance(counterType) {
		return object.NotImplemented, nil
	}
	if o == op.Ne {
		same, err := countsAllHold(t, op.Eq, self, other)
		return object.Bool(!same), err
	}
	holds, err := countsAllHold(t, o|op.Eq, self, other)
	if holds && err == nil && o&op.Eq == 0 {
		return counterCompare(t, op.Ne, self, other)
	}
	return object.Bool(holds), err
}

func countsAllHold(t *thread, o op.Compare, self, other value) (holds bool, err error) {
	holds = true
	check := func(key value) error {
		mine, err := t.GetItem(self, key)
		if err != nil {
			return err
		}
		theirs, err := t.GetItem(other, key)
		if err != nil {
			return err
		}
		if holds, err = t.Holds(o, mine, theirs); err == nil && !holds {
			return object.ErrBreak
		}
		return err
	}
	if err = t.Each(self, check); holds && err == nil {
		err = t.Each(other, check)
	}
	return holds, err
}
