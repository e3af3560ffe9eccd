package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.TupleType.Define(defineTuple) }

func defineTuple(d *object.TypeDef) {
	d.Doc("An immutable sequence.")
	defineItemSearch(d)
	DefineSizeOf(d, 32, object.ValueSize)
	d.New("(cls, iterable=(), /)", func(t *thread, a []value) (value, error) {
		tp, err := t.ToTuple(a[1])
		return object.Ref(tp), err
	})
	d.Method("__getnewargs__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewTuple(object.Ref(tupleOf(a[0]))), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return itemsRepr(t, a[0], "()") })
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		hash, err := t.HashTuple(tupleOf(a[0]))
		return object.Int64(hash), err
	})
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if tp, ok := object.As[*object.Tuple](other); ok {
			return t.CompareItems(o, &tupleOf(self).Items, &tp.Items)
		}
		return object.NotImplemented, nil
	})
	d.Method("__getitem__(self, key, /)", tupleGetItem)
	d.Method("__add__(self, value, /)", tupleAdd)
	d.Method("__mul__(self, value, /)", tupleMul)
	d.Method("__rmul__(self, value, /)", tupleMul)
}

func tupleOf(self value) *object.Tuple { return object.Self[*object.Tuple](self) }

func tupleGetItem(t *thread, a []value) (value, error) {
	tp := tupleOf(a[0])
	s, ok := a[1].Object().(*object.Slice)
	if !ok {
		i, err := itemPosition(t, &tp.Items, a[1], "tuple", "index")
		if err != nil {
			return value{}, err
		}
		return tp.Items[i], nil
	}
	b, err := s.Bounds(t)
	if err != nil {
		return value{}, err
	}
	count := b.Fit(len(tp.Items))
	if count == len(tp.Items) && b.Step == 1 {
		return object.Ref(tp), nil
	}
	part, err := t.NewTupleLen(count)
	if err != nil {
		return value{}, err
	}
	b.Select(part.Items, tp.Items)
	return object.Ref(part), nil
}

func tupleAdd(t *thread, a []value) (value, error) {
	tp := tupleOf(a[0])
	other, ok := object.As[*object.Tuple](a[1])
	switch {
	case !ok:
		return object.NotImplemented, nil
	case len(other.Items) == 0:
		return object.Ref(tp), nil
	case len(tp.Items) == 0:
		return object.Ref(other), nil
	}
	sum, err := t.NewTupleLen(len(tp.Items) + len(other.Items))
	if err != nil {
		return value{}, err
	}
	copy(sum.Items[copy(sum.Items, tp.Items):], other.Items)
	return object.Ref(sum), nil
}

func tupleMul(t *thread, a []value) (value, error) {
	if !t.HasIndex(a[1]) {
		return object.NotImplemented, nil
	}
	tp := tupleOf(a[0])
	size, err := itemsRepeatedLen(t, &tp.Items, a[1])
	if err != nil || size == len(tp.Items) {
		return object.Ref(tp), err
	}
	product, err := t.NewTupleLen(size)
	if err != nil {
		return value{}, err
	}
	itemsTile(product.Items, tp.Items)
	return object.Ref(product), nil
}
