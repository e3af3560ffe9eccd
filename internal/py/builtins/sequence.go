package builtins

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// itemsOf returns where a list or a tuple keeps its items.
func itemsOf(self value) *[]value {
	if l, ok := object.As[*object.List](self); ok {
		return &l.Items
	}
	return &object.Self[*object.Tuple](self).Items
}

// defineItemSearch adds the methods that list and tuple have in common.
func defineItemSearch(d *object.TypeDef) {
	d.Generic()
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(len(*itemsOf(a[0]))), nil
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Ref(object.Self[object.Iterable](a[0]).Iterate(t)), nil
	})
	d.Method("__contains__(self, key, /)", func(t *thread, a []value) (value, error) {
		i, err := t.FindItem(itemsOf(a[0]), a[1], 0, math.MaxInt)
		return object.Bool(i >= 0), err
	})
	d.Method("count(self, value, /)", itemsCount)
	d.Method("index(self, value, start=0, stop=9223372036854775807, /)", itemsIndex)
}

func itemsCount(t *thread, a []value) (value, error) {
	items := itemsOf(a[0])
	for count, from := 0, 0; ; count++ {
		i, err := t.FindItem(items, a[1], from, math.MaxInt)
		if i < 0 {
			return object.Int(count), err
		}
		from = i + 1
	}
}

func itemsIndex(t *thread, a []value) (value, error) {
	items := itemsOf(a[0])
	from, to, err := SearchBounds(t, a[2], a[3], func() int { return len(*items) })
	if err != nil {
		return value{}, err
	}
	i, err := t.FindItem(items, a[1], from, to)
	if i < 0 && err == nil {
		err = object.ValueErrorf("%s.index(x): x not in %[1]s", a[0].Base().TypeName())
	}
	return object.Int(i), err
}

// SearchBounds converts the start and stop of a sequence's index method. Neither result is negative.
func SearchBounds(t *thread, start, stop value, length func() int) (from, to int, err error) {
	var bounds [2]int
	for i, v := range [2]value{start, stop} {
		if !t.HasIndex(v) {
			return 0, 0, object.TypeErrorf("slice indices must be integers or have an __index__ method")
		}
		if bounds[i], err = t.ToClampedInt(v); err != nil {
			return 0, 0, err
		}
	}
	for i, bound := range bounds {
		if bound < 0 {
			bounds[i] = max(bound+length(), 0)
		}
	}
	return bounds[0], bounds[1], nil
}

// IndexSized converts an index or a count, and raises the given exception if it does not fit.
func IndexSized(t *thread, v value, overflow *object.Type) (int, error) {
	if v.IsSmallInt() {
		return int(v.SmallInt()), nil
	}
	n, err := t.Index(v)
	if err == nil && !n.IsSmallInt() {
		err = object.Errorf(overflow, "cannot fit '%s' into an index-sized integer", v.TypeName())
	}
	return int(n.SmallInt()), err
}

// itemPosition resolves a subscript that is not a slice; what names the operation in the IndexError.
func itemPosition(t *thread, items *[]value, key value, kind, what string) (int, error) {
	if !t.HasIndex(key) {
		return 0, object.TypeErrorf("%s indices must be integers or slices, not %s", kind, key.TypeName())
	}
	i, err := IndexSized(t, key, object.IndexError)
	if err != nil {
		return 0, err
	}
	if i < 0 {
		i += len(*items)
	}
	if uint(i) >= uint(len(*items)) {
		return 0, object.IndexErrorf("%s %s out of range", kind, what)
	}
	return i, nil
}

// itemsRepeatedLen returns the length of a repetition, or one that no charge accepts.
func itemsRepeatedLen(t *thread, items *[]value, times value) (int, error) {
	n, err := IndexSized(t, times, object.OverflowError)
	if err != nil || n <= 0 || len(*items) == 0 {
		return 0, err
	}
	if size := budget.Product(n, len(*items)); size >= 0 {
		return size, nil
	}
	return 0, budget.ErrMemory
}

// itemsTile fills tiled with copies of pattern.
func itemsTile(tiled, pattern []value) {
	for done := copy(tiled, pattern); done < len(tiled); {
		done += copy(tiled[done:], tiled[:done])
	}
}

// itemsRepr shows a list or a tuple, which may change or contain itself.
func itemsRepr(t *thread, self value, brackets string) (value, error) {
	items := itemsOf(self)
	if len(*items) == 0 {
		return t.NewASCII(brackets), nil
	}
	if !t.EnterRepr(self.Object()) {
		return t.NewASCII(brackets[:1] + "..." + brackets[1:]), nil
	}
	defer t.LeaveRepr()
	b := t.NewBuilder()
	b.Byte(brackets[0])
	for i := 0; i < len(*items) && b.Err() == nil; i++ {
		if i > 0 {
			b.WriteString(", ")
		}
		b.Repr((*items)[i])
		b.Fail(t.Tick())
	}
	if len(*items) == 1 && brackets == "()" {
		b.Byte(',')
	}
	b.Byte(brackets[1])
	return b.Str()
}

// WriteReprs appends the repr of each item of an iterable, with commas between.
func WriteReprs(t *thread, b *object.Builder, iterable value) {
	separator := ""
	b.Fail(t.Each(iterable, func(v value) error {
		b.WriteString(separator)
		separator = ", "
		b.Repr(v)
		return b.Err()
	}))
}

// DefineSizeOf adds a __sizeof__ that reports a fixed part and so much an item.
func DefineSizeOf(d *object.TypeDef, fixed, perItem int) {
	d.Method("__sizeof__(self, /)", func(t *thread, a []value) (value, error) {
		n, err := t.Len(a[0].Base())
		return object.Int(fixed + n*perItem), err
	})
}
