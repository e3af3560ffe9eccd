// Package bisect is Python's bisect module.
package bisect

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() { object.RegisterModule(&object.ModuleSpec{Name: "bisect", Define: define}) }

var nameInsert = object.StaticStr("insert")

func define(d *object.ModuleDef) {
	d.Doc("Binary search in sorted sequences.")
	const parameters = "(a, x, lo=0, hi=None, *, key=None)"
	for _, side := range [...]string{"left", "right"} {
		right := side == "right"
		find := d.Func("bisect_"+side+parameters, func(t *thread, a []value) (value, error) {
			i, err := search(t, a, a[1], right)
			return object.Int(i), err
		})
		insert := d.Func("insort_"+side+parameters, func(t *thread, a []value) (value, error) { return insort(t, a, right) })
		if right {
			d.Value("bisect", object.Ref(find))
			d.Value("insort", object.Ref(insert))
		}
	}
}

func keyOf(t *thread, key, item value) (value, error) {
	if key.IsNone() {
		return item, nil
	}
	return t.Call(key, item)
}

func bounds(t *thread, sequence, lo, hi value) (low, high int, err error) {
	if low, err = t.ToInt(lo); err != nil {
		return 0, 0, err
	}
	switch high = -1; {
	case hi.IsNone():
	case !t.HasIndex(hi):
		err = object.TypeErrorf("argument should be integer or None, not '%s'", hi.TypeName())
	default:
		high, err = t.ToInt(hi)
	}
	switch {
	case err != nil:
	case low < 0:
		err = object.ValueErrorf("lo must be non-negative")
	case sequence.ItemsField() == nil && sequence.IsInstance(object.DictType):
		err = object.TypeErrorf("%s is not a sequence", sequence.TypeName())
	case high == -1:
		high, err = t.Len(sequence)
	}
	return low, high, err
}

// goesBefore tells whether wanted belongs before one of items, which may be nil, if that needs no Python code.
func goesBefore(items *[]value, position int, wanted *value, right bool) (before, known bool) {
	if items == nil || position >= len(*items) {
		return false, false
	}
	if right {
		return object.QuickLess(wanted, &(*items)[position])
	}
	less, known := object.QuickLess(&(*items)[position], wanted)
	return !less, known
}

// search returns where wanted belongs: after the items that equal it if right is set, else before them.
func search(t *thread, a []value, wanted value, right bool) (int, error) {
	low, high, err := bounds(t, a[0], a[2], a[3])
	if err != nil {
		return 0, err
	}
	var plain *[]value
	if a[4].IsNone() {
		plain = a[0].ItemsField()
	}
	for low < high {
		middle := low + (high-low)/2
		if before, known := goesBefore(plain, middle, &wanted, right); known {
			if before {
				high = middle
			} else {
				low = middle + 1
			}
			continue
		}
		probe, err := t.GetItem(a[0], object.Int(middle))
		if err == nil {
			probe, err = keyOf(t, a[4], probe)
		}
		if err != nil {
			return 0, err
		}
		first, second := probe, wanted
		if right {
			first, second = wanted, probe
		}
		less, err := t.Less(first, second)
		switch {
		case err != nil:
			return 0, err
		case less == right:
			high = middle
		default:
			low = middle + 1
		}
	}
	return low, nil
}

func insort(t *thread, a []value, right bool) (value, error) {
	wanted, err := keyOf(t, a[4], a[1])
	if err != nil {
		return value{}, err
	}
	i, err := search(t, a, wanted, right)
	if l, ok := a[0].Object().(*object.List); ok && err == nil {
		at := min(i, len(l.Items))
		err = builtins.ListReplace(t, l, at, at, a[1])
	} else if err == nil {
		_, err = t.CallMethod(a[0], nameInsert, object.Int(i), a[1])
	}
	return object.None, err
}
