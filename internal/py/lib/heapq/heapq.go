// Package heapq is Python's heapq module.
package heapq

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed merge.py
var mergeSource string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "heapq", Define: define},
		&object.ModuleSpec{Name: "_heapq_merge", Source: mergeSource},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Lists kept as binary heaps, with the least (or greatest) item first.")
	var names []string
	for _, suffix := range [...]string{"", "_max"} {
		add := func(name, parameters string, fn func(h heap, a []value) (value, error)) {
			name += suffix
			what := name + "() argument 1"
			if parameters == "(heap, /)" {
				what = name + "() argument"
			}
			names = append(names, name)
			function := d.Func(name+parameters, func(t *thread, a []value) (value, error) {
				l, ok := object.As[*object.List](a[0])
				if !ok {
					return value{}, object.WrongArgument(what, "list", a[0])
				}
				return fn(heap{t: t, list: l, greatestFirst: suffix != ""}, a)
			})
			if suffix != "" {
				d.Value("_"+name, object.Ref(function)) // its name before 3.14, which much code uses
			}
		}
		add("heappush", "(heap, item, /)", heap.push)
		add("heappop", "(heap, /)", heap.pop)
		add("heapify", "(heap, /)", heap.arrange)
		add("heapreplace", "(heap, item, /)", func(h heap, a []value) (value, error) { return h.replaceTop(a[1]) })
		add("heappushpop", "(heap, item, /)", heap.pushPop)
	}
	d.Func("nsmallest(n, iterable, key=None)", func(t *thread, a []value) (value, error) { return selectBest(t, a, false) })
	d.Func("nlargest(n, iterable, key=None)", func(t *thread, a []value) (value, error) { return selectBest(t, a, true) })
	d.Forward("_heapq_merge", "merge", "_siftdown", "_siftup")
	d.Exports(append(names, "nlargest", "nsmallest", "merge")...)
}

// heap works on a list that any comparison may change.
type heap struct {
	t             *thread
	list          *object.List
	greatestFirst bool
}

func (h heap) compare(a, b value) (bool, error) {
	if h.greatestFirst {
		a, b = b, a
	}
	return h.t.Less(a, b)
}

// precedes compares the items at two positions.
func (h heap) precedes(i, j int) (bool, error) {
	items := h.list.Items
	if h.greatestFirst {
		i, j = j, i
	}
	if less, known := object.QuickLess(&items[i], &items[j]); known {
		return less, h.t.Tick()
	}
	less, err := h.t.Holds(op.Lt, items[i], items[j])
	if err == nil && len(h.list.Items) != len(items) {
		err = object.RuntimeErrorf("list changed size during iteration")
	}
	if err == nil {
		err = h.t.Tick()
	}
	return less, err
}

func (h heap) swap(i, j int) { h.list.Items[i], h.list.Items[j] = h.list.Items[j], h.list.Items[i] }

// raise moves the item at i up, but not above top.
func (h heap) raise(i, top int) error {
	for i > top {
		parent := (i - 1) / 2
		if rises, err := h.precedes(i, parent); !rises || err != nil {
			return err
		}
		h.swap(i, parent)
		i = parent
	}
	return nil
}

// sink takes the item at top down to a leaf and then raises it, which compares about half as often as stopping on the way.
func (h heap) sink(top int) error {
	i := top
	for child := 2*i + 1; child < len(h.list.Items); child = 2*i + 1 {
		if child+1 < len(h.list.Items) {
			leftFirst, err := h.precedes(child, child+1)
			if err != nil {
				return err
			}
			if !leftFirst {
				child++
			}
		}
		h.swap(i, child)
		i = child
	}
	return h.raise(i, top)
}

func (h heap) push(a []value) (value, error) {
	if err := h.list.Append(h.t, a[1]); err != nil {
		return value{}, err
	}
	return object.None, h.raise(len(h.list.Items)-1, 0)
}

func (h heap) pop([]value) (value, error) {
	last := len(h.list.Items) - 1
	if last < 0 {
		return value{}, emptyHeap()
	}
	item := h.list.Items[last]
	if h.list.Truncate(h.t, last); last == 0 {
		return item, nil
	}
	return h.replaceTop(item)
}

func (h heap) replaceTop(item value) (value, error) {
	if len(h.list.Items) == 0 {
		return value{}, emptyHeap()
	}
	item, h.list.Items[0] = h.list.Items[0], item
	return item, h.sink(0)
}

func (h heap) pushPop(a []value) (value, error) {
	if len(h.list.Items) == 0 {
		return a[1], nil
	}
	if topFirst, err := h.compare(h.list.Items[0], a[1]); !topFirst || err != nil {
		return a[1], err
	}
	return h.replaceTop(a[1])
}

func (h heap) arrange([]value) (value, error) {
	for i := len(h.list.Items)/2 - 1; i >= 0; i-- {
		if err := h.sink(i); err != nil {
			return value{}, err
		}
	}
	return object.None, nil
}

func emptyHeap() error { return object.IndexErrorf("index out of range") }
