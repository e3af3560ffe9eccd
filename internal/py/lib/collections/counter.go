package collections

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// counterType adds only methods to dict, so a class may inherit from it and from OrderedDict.
var counterType = object.NewPlainSubtype("collections.Counter", object.DictType)

func init() {
	counterType.Flags |= object.PlainEntries | object.Drains
	counterType.Define(defineCounter).Define(defineCounterArithmetic)
}

var zero = object.Int(0)

func defineCounter(d *object.TypeDef) {
	d.Doc("A dict that counts hashable items; a missing item counts zero.")
	builtins.DefineInstanceDict(d)
	d.Method("__init__(self, iterable=None, /, **kwds)", func(t *thread, a []value) (value, error) {
		if a[0].Type() == counterType {
			return counterUpdate(t, a)
		}
		if _, err := callSuper(t, a[0], object.NameInit); err != nil {
			return value{}, err
		}
		update, err := t.GetAttr(a[0], nameUpdate)
		if err == nil {
			_, err = t.CallWith(update, a[1:2], a[2])
		}
		return object.None, err
	})
	d.Method("update(self, iterable=None, /, **kwds)", counterUpdate)
	d.Method("subtract(self, iterable=None, /, **kwds)", func(t *thread, a []value) (value, error) { return counterChange(t, op.Sub, a) })
	d.Method("__missing__(self, key)", func(*thread, []value) (value, error) { return zero, nil })
	d.Method("__delitem__(self, elem)", func(t *thread, a []value) (value, error) {
		if found, err := t.Contains(a[0], a[1]); !found || err != nil {
			return object.None, err
		}
		return callSuper(t, a[0], object.NameDelItem, a[1])
	})
	d.Method("total(self)", func(t *thread, a []value) (value, error) {
		counts := builtins.NewDictView(t, dictOf(a[0]), object.DictValues)
		return t.Call(builtins.Module.Members().GetName("sum"), object.Ref(counts))
	})
	d.Method("most_common(self, n=None)", counterMostCommon)
	d.Method("elements(self)", counterElements)
	d.ClassMethod("fromkeys(cls, iterable, v=None)", func(*thread, []value) (value, error) {
		return value{}, object.Errorf(object.NotImplementedError, "Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")
	})
	d.Method("copy(self)", func(t *thread, a []value) (value, error) { return t.Call(object.Ref(a[0].Type()), a[0]) })
	d.Method("__reduce__(self)", func(t *thread, a []value) (value, error) {
		entries, err := dictOf(a[0]).Copy(t)
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(object.Ref(entries))), err
	})
	d.Method("__repr__(self)", counterRepr)
}

// callSuper calls the method that follows Counter's own in the order of self's class.
func callSuper(t *thread, self value, name *object.Str, args ...value) (value, error) {
	method, err := t.SuperAttr(counterType, self.Type(), self, name)
	if err != nil {
		return value{}, err
	}
	return t.Call(method, args...)
}

func counterUpdate(t *thread, a []value) (value, error) { return counterChange(t, op.Add, a) }

// counterChange adds or subtracts the counts of a positional argument and of keywords.
func counterChange(t *thread, o op.Binary, a []value) (_ value, err error) {
	self := a[0]
	for _, source := range a[1:3] {
		switch {
		case !source.Given():
		case !source.Type().Has(object.MatchesMapping):
			err = counterTally(t, o, self, source)
		case o == op.Add && dictOf(self).Len() == 0:
			_, err = callSuper(t, self, nameUpdate, source)
		default:
			err = eachItem(t, source, func(key, count value) error { return counterAdjust(t, o, self, key, count) })
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.None, nil
}

func counterAdjust(t *thread, o op.Binary, self, key, amount value) error {
	count, err := t.CallMethod(self, nameGet, key, zero)
	if err == nil {
		count, err = t.Binary(o, count, amount)
	}
	if err != nil {
		return err
	}
	return t.SetItem(self, key, count)
}

func counterTally(t *thread, o op.Binary, self, iterable value) error {
	typ, one := self.Type(), object.Int(1)
	if o != op.Add || !t.Inherits(typ, nameGet, object.DictType) || !t.Inherits(typ, object.NameSetItem, object.DictType) {
		return t.Each(iterable, func(key value) error { return counterAdjust(t, o, self, key, one) })
	}
	d := dictOf(self)
	return t.Each(iterable, func(key value) error {
		slot, err := d.Slot(t, key, zero)
		if err != nil {
			return err
		}
		if count, fits := object.AddInts(slot.SmallInt(), 1); fits && slot.IsSmallInt() {
			*slot = object.Int64(count)
			return nil
		}
		return counterAdjust(t, o, self, key, one)
	})
}

func counterMostCommon(t *thread, a []value) (_ value, err error) {
	d := dictOf(a[0])
	wanted := d.Len()
	if !a[1].IsNone() {
		if wanted, err = t.ToClampedInt(a[1]); err != nil {
			return value{}, err
		}
	}
	n := d.Len()
	table, err := t.NewTupleLen(3 * n)
	if err != nil {
		return value{}, err
	}
	order, keys, counts := table.Items[:0:n], table.Items[n:2*n], table.Items[2*n:]
	for key, count := range d.All() {
		i := len(order)
		order, keys[i], counts[i] = append(order, object.Int(i)), key, count
	}
	if err := builtins.SortByKeys(t, order, counts, true); err != nil {
		return value{}, err
	}
	order = order[:min(max(wanted, 0), n)]
	result, err := t.NewListCap(len(order))
	if err != nil {
		return value{}, err
	}
	for _, position := range order {
		i := position.SmallInt()
		result.Items = append(result.Items, t.NewTuple(keys[i], counts[i]))
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
	return object.Ref(result), nil
}

var nameFromIterable = object.StaticStr("from_iterable")

// counterElements is lazy, and of the type that CPython's is: a chain of one repeat an entry.
func counterElements(t *thread, a []value) (_ value, err error) {
	var tools [3]value
	for i, name := range [...]string{"chain", "starmap", "repeat"} {
		if tools[i], err = t.ImportFrom("itertools", name); err != nil {
			return value{}, err
		}
	}
	items, err := itemsIterator(t, a[0])
	if err == nil {
		items, err = t.Call(tools[1], tools[2], items)
	}
	if err != nil {
		return value{}, err
	}
	return t.CallMethod(tools[0], nameFromIterable, items)
}

var nameMostCommon = object.StaticStr("most_common")

func counterRepr(t *thread, a []value) (value, error) {
	if dictOf(a[0]).Len() == 0 {
		return callRepr(t, a[0], value{})
	}
	source, err := t.CallMethod(a[0], nameMostCommon)
	if object.Matches(err, object.TypeError) {
		source, err = a[0], nil // the counts have no order
	}
	entries := t.NewDict()
	if err == nil {
		err = builtins.UpdateDict(t, entries, source)
	}
	if err != nil {
		return value{}, err
	}
	return callRepr(t, a[0], object.Ref(entries))
}
