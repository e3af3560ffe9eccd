package builtins

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	mapType    = object.NewType("map", nil, object.Subclassable)
	filterType = object.NewType("filter", nil, object.Subclassable)
)

func init() {
	groups = append(groups, func(d *object.ModuleDef) { d.Type(object.EnumerateType, object.ZipType, mapType, filterType) })
	object.EnumerateType.Define(defineEnumerate)
	object.ZipType.Define(defineZip)
	mapType.Define(defineMap)
	filterType.Define(defineFilter)
}

type enumerateIterator struct {
	object.Header
	source object.Iterator
	count  value
}

func defineEnumerate(d *object.TypeDef) {
	d.Doc("Yields each item with its number.")
	d.Iterator()
	d.Generic()
	d.New("(cls, iterable, start=0)", func(t *thread, a []value) (value, error) {
		start, err := t.Index(a[2])
		if err != nil {
			return value{}, err
		}
		source, err := t.Iter(a[1])
		t.Note(48)
		return object.Ref(&enumerateIterator{source: source, count: start}), err
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		it := object.Self[*enumerateIterator](a[0])
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(object.IteratorValue(it.source), it.count)), nil
	})
}

func (*enumerateIterator) Type() *object.Type { return object.EnumerateType }
func (*enumerateIterator) YieldsPairs() bool  { return true }

func (it *enumerateIterator) Walk(w *object.Walker) {
	w.Add(48)
	w.Object(it.source)
	w.Value(it.count)
}

func (it *enumerateIterator) NextPair(t *thread) (number, item value, err error) {
	if next := object.PeekItem(it.source); next != nil {
		item = *next
		object.SkipItem(it.source)
	} else if item, err = t.Next(it.source); err != nil || item.Absent() {
		return value{}, value{}, err
	}
	number = it.count
	if n := number.SmallInt(); number.IsSmallInt() && n < math.MaxInt64 {
		it.count.SetSmallInt(n + 1)
		return number, item, nil
	}
	next, err := t.Binary(op.Add, number, object.Int(1))
	if err != nil {
		return value{}, value{}, err
	}
	it.count = next
	return number, item, nil
}

func (it *enumerateIterator) Next(t *thread) (value, error) { return NextAsTuple(t, it) }

// NextAsTuple is Next for an iterator that yields pairs.
func NextAsTuple(t *thread, it object.PairIterator) (value, error) {
	first, second, err := it.NextPair(t)
	if first.Absent() {
		return value{}, err
	}
	return t.NewTuple(first, second), nil
}

// lockstep advances several iterators together, for zip and map.
type lockstep struct {
	sources []object.Iterator
	strict  bool
	room    [3]object.Iterator
}

const lockstepSize = 104

// start begins iterating for owner, the object that l is part of.
func (l *lockstep) start(t *thread, owner object.Object, iterables []value, strict value) (err error) {
	if l.strict, err = t.Truth(strict); err != nil {
		return err
	}
	if err := t.Charge(lockstepSize + 16*len(iterables)); err != nil {
		return err
	}
	t.Keep(object.Ref(owner))
	l.sources = l.room[:0]
	for _, iterable := range iterables {
		source, err := t.Iter(iterable)
		if err != nil {
			return err
		}
		l.sources = append(l.sources, source)
	}
	return nil
}

func (l *lockstep) Walk(w *object.Walker) {
	w.Add(lockstepSize)
	if len(l.sources) > len(l.room) {
		w.Add(16 * cap(l.sources))
	}
	for _, source := range l.sources {
		w.Object(source)
	}
}

// item returns the next of one source, or absent at the end.
func (l *lockstep) item(t *thread, name string, source int) (value, error) {
	item, err := t.Next(l.sources[source])
	switch {
	case err != nil:
		return value{}, err
	case item.Absent() && l.strict:
		return item, l.checkEnd(t, name, source)
	}
	return item, nil
}

// advance fills items with the next of each source, and reports false at the end.
func (l *lockstep) advance(t *thread, name string, items []value) (more bool, err error) {
	for i := range l.sources {
		if items[i], err = l.item(t, name, i); items[i].Absent() {
			return false, err
		}
	}
	return len(items) > 0, nil
}

// hasItemsAtHand reports whether there are a few distinct sources, each over a list or tuple that has another item.
func (l *lockstep) hasItemsAtHand() bool {
	if len(l.sources) == 0 || len(l.sources) > 8 {
		return false
	}
	for i, source := range l.sources {
		if object.PeekItem(source) == nil {
			return false
		}
		for _, earlier := range l.sources[:i] {
			if earlier.(*object.ItemIterator) == source.(*object.ItemIterator) {
				return false
			}
		}
	}
	return true
}

// checkEnd fails unless every source ends with the one that has just done so.
func (l *lockstep) checkEnd(t *thread, name string, ended int) error {
	if ended > 0 {
		return lockstepMismatch(name, ended, "shorter")
	}
	for i := 1; i < len(l.sources); i++ {
		item, err := t.Next(l.sources[i])
		if err != nil {
			return err
		}
		if item.Present() {
			return lockstepMismatch(name, i, "longer")
		}
	}
	return nil
}

func lockstepMismatch(name string, position int, how string) error {
	if position == 1 {
		return object.ValueErrorf("%s() argument 2 is %s than argument 1", name, how)
	}
	return object.ValueErrorf("%s() argument %d is %s than arguments 1-%d", name, position+1, how, position)
}

func (l *lockstep) reduce(t *thread, self value, args ...value) value {
	for _, source := range l.sources {
		args = append(args, object.IteratorValue(source))
	}
	if l.strict {
		return t.NewTuple(object.Ref(self.Type()), t.NewTuple(args...), object.True)
	}
	return t.NewTuple(object.Ref(self.Type()), t.NewTuple(args...))
}

type zipIterator struct {
	object.Header
	lockstep
}

func defineZip(d *object.TypeDef) {
	d.Doc("Yields tuples of one item from each iterable.")
	d.Iterator()
	d.New("(cls, /, *iterables, strict=False)", func(t *thread, a []value) (value, error) {
		it := new(zipIterator)
		return object.Ref(it), it.start(t, it, a[2:], a[1])
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*zipIterator](a[0]).reduce(t, a[0]), nil
	})
	d.Method("__setstate__(self, state, /)", func(t *thread, a []value) (_ value, err error) {
		object.Self[*zipIterator](a[0]).strict, err = t.Truth(a[1])
		return object.None, err
	})
}

func (*zipIterator) Type() *object.Type   { return object.ZipType }
func (*zipIterator) YieldsNewRows()       {}
func (it *zipIterator) YieldsPairs() bool { return len(it.sources) == 2 }

func (it *zipIterator) NextPair(t *thread) (first, second value, err error) {
	left, right := it.sources[0], it.sources[1]
	if a := object.PeekItem(left); a != nil {
		object.SkipItem(left) // before looking at right, which may be the same
		if b := object.PeekItem(right); b != nil {
			object.SkipItem(right)
			return *a, *b, nil
		}
		first = *a
	} else {
		first, err = it.item(t, "zip", 0)
	}
	if first.Present() {
		second, err = it.item(t, "zip", 1)
	}
	if second.Absent() {
		return value{}, value{}, err
	}
	return first, second, nil
}

func (it *zipIterator) Next(t *thread) (value, error) {
	if it.YieldsPairs() {
		return NextAsTuple(t, it)
	}
	if it.hasItemsAtHand() {
		row := t.NewRow(len(it.sources))
		for i, source := range it.sources {
			row.Items[i] = *object.PeekItem(source)
			object.SkipItem(source)
		}
		return object.Ref(row), nil
	}
	row := t.NewRow(len(it.sources)) // no larger than the sources, which are counted
	t.Keep(object.Ref(row))
	if more, err := it.advance(t, "zip", row.Items); !more {
		return value{}, err
	}
	return object.Ref(row), nil
}

type mapIterator struct {
	object.Header
	lockstep
	fn value
}

func defineMap(d *object.TypeDef) {
	d.Doc("Yields the results of a function for the items of iterables.")
	d.Iterator()
	d.New("(cls, /, *args, strict=False)", func(t *thread, a []value) (value, error) {
		if len(a) < 4 {
			return value{}, object.TypeErrorf("map() must have at least two arguments.")
		}
		it := &mapIterator{fn: a[2]}
		return object.Ref(it), it.start(t, it, a[3:], a[1])
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		it := object.Self[*mapIterator](a[0])
		return it.reduce(t, a[0], it.fn), nil
	})
	d.Method("__setstate__(self, state, /)", func(t *thread, a []value) (_ value, err error) {
		object.Self[*mapIterator](a[0]).strict, err = t.Truth(a[1])
		return object.None, err
	})
}

func (*mapIterator) Type() *object.Type { return mapType }

func (it *mapIterator) Walk(w *object.Walker) {
	it.lockstep.Walk(w)
	w.Value(it.fn)
}

func (it *mapIterator) Next(t *thread) (value, error) {
	if len(it.sources) == 1 {
		item, err := t.Next(it.sources[0])
		if err != nil || item.Absent() {
			return value{}, err
		}
		return EndOnStop(t.Call(it.fn, item))
	}
	var room [2]value
	args := room[:min(len(it.sources), len(room))]
	if len(it.sources) > len(room) {
		defer t.CloseScope(t.OpenScope())
		row, err := t.NewTupleLen(len(it.sources))
		if err != nil {
			return value{}, err
		}
		args = row.Items
	}
	if more, err := it.advance(t, "map", args); !more {
		return value{}, err
	}
	return EndOnStop(t.Call(it.fn, args...))
}

// Filter yields the items for which a predicate has a given truth.
type Filter struct {
	object.Header
	wanted    bool
	typ       *object.Type
	predicate value
	source    object.Iterator
}

// DefineFilter makes a type's instances Filters.
func DefineFilter(d *object.TypeDef, wanted bool) {
	typ := d.Type()
	d.Iterator()
	d.New("(cls, function, iterable, /)", func(t *thread, a []value) (value, error) {
		source, err := t.Iter(a[2])
		t.Note(64)
		return object.Ref(&Filter{wanted: wanted, typ: typ, predicate: a[1], source: source}), err
	})
}

func defineFilter(d *object.TypeDef) {
	d.Doc("Yields the items for which a function, or the item itself, is true.")
	DefineFilter(d, true)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		it := object.Self[*Filter](a[0])
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(it.predicate, object.IteratorValue(it.source))), nil
	})
}

// Type implements object.Object.
func (it *Filter) Type() *object.Type { return it.typ }

// Walk implements object.Object.
func (it *Filter) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(it.predicate)
	w.Object(it.source)
}

// Next implements object.Iterator.
func (it *Filter) Next(t *thread) (value, error) {
	for {
		item, err := t.Next(it.source)
		if err != nil || item.Absent() {
			return value{}, err
		}
		verdict := item
		if !it.predicate.IsNone() {
			if verdict, err = t.Call(it.predicate, item); err != nil {
				return EndOnStop(value{}, err)
			}
		}
		if truth, err := t.Truth(verdict); err != nil || truth == it.wanted {
			return EndOnStop(item, err)
		}
	}
}
