package builtins

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.ListType.Define(defineList) }

func defineList(d *object.TypeDef) {
	d.Doc("A mutable sequence.")
	defineItemSearch(d)
	DefineSizeOf(d, 40, object.ValueSize)
	d.Unhashable()
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(t.NewList(nil)), nil })
	d.Method("__init__(self, iterable=(), /)", func(t *thread, a []value) (value, error) {
		listOf(a[0]).Replace(nil)
		return listExtend(t, a)
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return itemsRepr(t, a[0], "[]") })
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if l, ok := object.As[*object.List](other); ok {
			return t.CompareItems(o, &listOf(self).Items, &l.Items)
		}
		return object.NotImplemented, nil
	})
	d.Method("__getitem__(self, index, /)", listGetItem)
	d.Method("__setitem__(self, key, value, /)", listSetItem)
	d.Method("__delitem__(self, key, /)", listDelItem)
	d.Method("__reversed__(self, /)", func(t *thread, a []value) (value, error) {
		l := listOf(a[0])
		return newReversed(t, listReverseIteratorType, object.Ref(l), len(l.Items)), nil
	})
	d.Method("__add__(self, value, /)", listAdd)
	d.Method("__iadd__(self, value, /)", func(t *thread, a []value) (value, error) {
		_, err := listExtend(t, a)
		return a[0], err
	})
	d.Method("__mul__(self, value, /)", listMul)
	d.Method("__rmul__(self, value, /)", listMul)
	d.Method("__imul__(self, value, /)", func(t *thread, a []value) (value, error) {
		product, err := listMul(t, a)
		if err != nil || product.IsNotImplemented() {
			return product, err
		}
		listOf(a[0]).Replace(listOf(product).Items)
		return a[0], nil
	})
	add := d.Method("append(self, object, /)", func(t *thread, a []value) (value, error) {
		return object.None, listOf(a[0]).Append(t, a[1])
	})
	add.Shortcut, add.Intrinsic = appendShortcut, object.IntrinsicAppend
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		listOf(a[0]).Replace(nil)
		return object.None, nil
	})
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) { return t.NewListOf(listOf(a[0]).Items...) })
	d.Method("extend(self, iterable, /)", listExtend).Drains = 1
	d.Method("insert(self, index, object, /)", listInsert)
	d.Method("pop(self, index=-1, /)", listPop).Shortcut = popShortcut
	d.Method("remove(self, value, /)", listRemove)
	d.Method("reverse(self, /)", func(t *thread, a []value) (value, error) {
		items := listOf(a[0]).Items
		slices.Reverse(items)
		return object.None, t.Spend(len(items))
	})
	d.Method("sort(self, /, *, key=None, reverse=False)", func(t *thread, a []value) (value, error) {
		reverse, err := t.Truth(a[2])
		if err != nil {
			return value{}, err
		}
		return object.None, SortList(t, listOf(a[0]), a[1], reverse)
	})
}

func listOf(self value) *object.List { return object.Self[*object.List](self) }

// listOfLen makes a list of n absent items for the caller to fill at once.
func listOfLen(t *thread, n int) (*object.List, error) {
	l, err := t.NewLooseList(n)
	if err == nil {
		l.Items = l.Items[:n]
	}
	return l, err
}

func listExtend(t *thread, a []value) (value, error) {
	l := listOf(a[0])
	if a[1].Is(a[0]) {
		return object.None, l.AppendAll(t, l.Items)
	}
	return object.None, l.Extend(t, a[1])
}

func listGetItem(t *thread, a []value) (value, error) {
	l := listOf(a[0])
	s, ok := a[1].Object().(*object.Slice)
	if !ok {
		i, err := itemPosition(t, &l.Items, a[1], "list", "index")
		if err != nil {
			return value{}, err
		}
		return l.Items[i], nil
	}
	b, err := s.Bounds(t)
	if err != nil {
		return value{}, err
	}
	part, err := listOfLen(t, b.Fit(len(l.Items)))
	if err != nil {
		return value{}, err
	}
	b.Select(part.Items, l.Items)
	return object.Ref(part), nil
}

func listSetItem(t *thread, a []value) (value, error) {
	l := listOf(a[0])
	if s, ok := a[1].Object().(*object.Slice); ok {
		return object.None, listSetSlice(t, l, s, a[2])
	}
	i, err := itemPosition(t, &l.Items, a[1], "list", "assignment index")
	if err == nil {
		l.Items[i] = a[2]
	}
	return object.None, err
}

func listSetSlice(t *thread, l *object.List, s *object.Slice, source value) error {
	b, err := s.Bounds(t)
	if err != nil {
		return err
	}
	items, exact := source.ExactItems()
	if !exact || source.Is(object.Ref(l)) {
		if !t.IsIterable(source) {
			return object.TypeErrorf("must assign iterable to extended slice")
		}
		copied, err := t.ToList(source)
		if err != nil {
			return err
		}
		items = copied.Items
	}
	count := b.Fit(len(l.Items))
	if b.Step == 1 {
		return ListReplace(t, l, b.Start, b.Start+count, items...)
	}
	if count != len(items) {
		return object.ValueErrorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), count)
	}
	for i := range items {
		l.Items[b.Start+i*b.Step] = items[i]
	}
	return t.Spend(count)
}

// ListReplace does l[from:to] = items, for bounds within the list and items that are not its own.
func ListReplace(t *thread, l *object.List, from, to int, items ...value) error {
	before := len(l.Items)
	after := before - (to - from) + len(items)
	if after > before {
		if err := l.Grow(t, after-before); err != nil {
			return err
		}
		l.Items = l.Items[:after]
	}
	if after != before {
		copy(l.Items[from+len(items):], l.Items[to:before])
		t.Owe((before - to) >> 2)
	}
	copy(l.Items[from:], items)
	if after < before {
		l.Truncate(t, after)
	}
	return t.Spend(len(items))
}

func listDelItem(t *thread, a []value) (value, error) {
	l := listOf(a[0])
	s, ok := a[1].Object().(*object.Slice)
	if !ok {
		i, err := itemPosition(t, &l.Items, a[1], "list", "assignment index")
		if err != nil {
			return value{}, err
		}
		return object.None, ListReplace(t, l, i, i+1)
	}
	b, err := s.Bounds(t)
	if err != nil {
		return value{}, err
	}
	count := b.Fit(len(l.Items))
	if count == 0 {
		return object.None, nil
	}
	if b.Step < 0 {
		b.Start, b.Step = b.Start+(count-1)*b.Step, -b.Step
	}
	if b.Step == 1 {
		return object.None, ListReplace(t, l, b.Start, b.Start+count)
	}
	kept := b.Start
	for i := b.Start; i < len(l.Items); i++ {
		if offset := i - b.Start; offset%b.Step != 0 || offset/b.Step >= count {
			l.Items[kept] = l.Items[i]
			kept++
		}
	}
	l.Truncate(t, kept)
	return object.None, t.Spend(kept + count - b.Start)
}

func listAdd(t *thread, a []value) (value, error) {
	other, ok := object.As[*object.List](a[1])
	if !ok {
		return object.NotImplemented, nil
	}
	return t.JoinLists(listOf(a[0]), other)
}

func listMul(t *thread, a []value) (value, error) {
	if !t.HasIndex(a[1]) {
		return object.NotImplemented, nil
	}
	l := listOf(a[0])
	size, err := itemsRepeatedLen(t, &l.Items, a[1])
	if err != nil {
		return value{}, err
	}
	product, err := listOfLen(t, size)
	if err != nil {
		return value{}, err
	}
	itemsTile(product.Items, l.Items)
	return object.Ref(product), nil
}

func listInsert(t *thread, a []value) (value, error) {
	i, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	l := listOf(a[0])
	if i < 0 {
		i += len(l.Items)
	}
	i = min(max(i, 0), len(l.Items))
	return object.None, ListReplace(t, l, i, i, a[2])
}

func listPop(t *thread, a []value) (value, error) {
	i, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	l := listOf(a[0])
	size := len(l.Items)
	if i < 0 {
		i += size
	}
	switch {
	case size == 0:
		return value{}, object.IndexErrorf("pop from empty list")
	case uint(i) >= uint(size):
		return value{}, object.IndexErrorf("pop index out of range")
	}
	item := l.Items[i]
	if i < size-1 {
		return item, ListReplace(t, l, i, i+1)
	}
	l.Truncate(t, i)
	return item, nil
}

func listRemove(t *thread, a []value) (value, error) {
	l := listOf(a[0])
	i, err := t.FindItem(&l.Items, a[1], 0, math.MaxInt)
	switch {
	case err != nil:
		return value{}, err
	case i < 0:
		return value{}, object.ValueErrorf("list.remove(x): x not in list")
	case i >= len(l.Items):
		return object.None, nil // __eq__ has removed it already
	}
	return object.None, ListReplace(t, l, i, i+1)
}
