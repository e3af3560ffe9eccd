// Package difflib is Python's difflib module.
package difflib

import (
	_ "embed"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

//go:embed difflib.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "difflib", Source: source},
		&object.ModuleSpec{Name: "_difflib", Define: func(d *object.ModuleDef) {
			d.Func("longest_run(a, places, a_start, a_stop, b_start, b_stop, /)", longestRun)
		}},
	)
}

// run is a stretch of equal items that ends at an index of a.
type run struct{ end, length int }

// longestRun returns (i, j, size) of the earliest longest stretch that a and b share
// within bounds. places maps each item of b to its indexes, in ascending order.
func longestRun(t *object.Thread, a []object.Value) (object.Value, error) {
	var bounds [4]int
	for i := range bounds {
		var err error
		if bounds[i], err = t.ToInt(a[2+i]); err != nil {
			return object.Value{}, err
		}
	}
	aStart, aStop, bStart, bStop := bounds[0], bounds[1], bounds[2], bounds[3]
	places, ok := object.As[*object.Dict](a[1])
	if !ok {
		return object.Value{}, object.WrongArgument("b2j", "a dict", a[1])
	}
	width := max(bStop-bStart, 0)
	if err := t.Reserve(budget.Product(width, 16)); err != nil {
		return object.Value{}, err
	}
	// runs[k+1] is the latest run that ends at index bStart+k of b.
	runs := make([]run, width+1)
	bestI, bestJ, best := aStart, bStart, 0
	for i := aStart; i < aStop; i++ {
		indexes, err := placesOf(t, a[0], i, places)
		if err != nil {
			return object.Value{}, err
		}
		// Going backwards reads each run before this round replaces it.
		for _, index := range slices.Backward(indexes) {
			k := int(index.SmallInt()) - bStart
			if uint(k) >= uint(width) {
				continue
			}
			length := 1
			if runs[k].end == i-1 {
				length += runs[k].length
			}
			runs[k+1] = run{i, length}
			if length > best || length == best && i == bestI+best-1 {
				bestI, bestJ, best = i-length+1, bStart+k-length+1, length
			}
		}
	}
	return t.NewTuple(object.Int(bestI), object.Int(bestJ), object.Int(best)), nil
}

func placesOf(t *object.Thread, sequence object.Value, i int, places *object.Dict) ([]object.Value, error) {
	item, err := t.GetItem(sequence, object.Int(i))
	if err != nil {
		return nil, err
	}
	list, err := places.Get(t, item)
	if err != nil {
		return nil, err
	}
	indexes, _ := list.ExactItems()
	return indexes, t.Spend(1 + len(indexes))
}
