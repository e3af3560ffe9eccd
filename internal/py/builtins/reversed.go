package builtins

import "github.com/sandboa/sandboa/internal/py/object"

var (
	reversedType            = object.NewType("reversed", nil, object.Subclassable)
	listReverseIteratorType = object.NewType("list_reverseiterator", nil, 0)
)

func init() {
	groups = append(groups, func(d *object.ModuleDef) { d.Type(reversedType) })
	listReverseIteratorType.Define(defineReverseIterator)
	reversedType.Define(defineReverseIterator).Define(func(d *object.TypeDef) {
		d.Doc("Iterates a sequence from its end.")
		d.New("(cls, sequence, /)", reversedNew)
	})
}

type reverseIterator struct {
	object.Header
	typ      *object.Type
	sequence value // absent at the end
	left     int
}

func newReversed(t *thread, typ *object.Type, sequence value, length int) value {
	t.Note(48)
	return object.Ref(&reverseIterator{typ: typ, sequence: sequence, left: length})
}

func reversedNew(t *thread, a []value) (value, error) {
	if l, ok := a[1].Object().(*object.List); ok {
		return newReversed(t, listReverseIteratorType, a[1], len(l.Items)), nil
	}
	hook := t.Lookup(a[1].Type(), object.NameReversed)
	if hook.Given() {
		return t.CallSpecial(a[1], object.NameReversed)
	}
	if hook.IsNone() || t.Lookup(a[1].Type(), object.NameGetItem).Absent() {
		return value{}, object.TypeErrorf("'%s' object is not reversible", a[1].TypeName())
	}
	length, err := t.Len(a[1])
	return newReversed(t, reversedType, a[1], length), err
}

func defineReverseIterator(d *object.TypeDef) {
	d.Iterator()
	d.Method("__length_hint__(self, /)", func(t *thread, a []value) (value, error) {
		it := object.Self[*reverseIterator](a[0])
		if it.sequence.Absent() {
			return object.Int(0), nil
		}
		if length, err := t.Len(it.sequence); err != nil || length < it.left {
			return object.Int(0), err
		}
		return object.Int(it.left), nil
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		it, maker := object.Self[*reverseIterator](a[0]), object.Ref(a[0].Type())
		if it.typ == listReverseIteratorType {
			maker = object.Ref(reversedType)
		}
		if it.sequence.Absent() {
			return t.NewTuple(maker, t.NewTuple(object.Ref(object.EmptyTuple))), nil
		}
		return t.NewTuple(maker, t.NewTuple(it.sequence), object.Int(it.left-1)), nil
	})
	d.Method("__setstate__(self, state, /)", func(t *thread, a []value) (value, error) {
		it := object.Self[*reverseIterator](a[0])
		position, err := t.ToInt(a[1])
		if err != nil || it.sequence.Absent() {
			return object.None, err
		}
		length, err := t.Len(it.sequence)
		it.left = max(min(position, length-1)+1, 0)
		return object.None, err
	})
}

func (it *reverseIterator) Type() *object.Type { return it.typ }

func (it *reverseIterator) Walk(w *object.Walker) {
	w.Add(48)
	w.Value(it.sequence)
}

func (it *reverseIterator) Next(t *thread) (v value, err error) {
	if it.left > 0 && it.sequence.Present() {
		it.left--
		if items, _ := it.sequence.ExactItems(); it.left < len(items) {
			return items[it.left], nil
		} else if char := it.sequence.ASCIIAt(int64(it.left)); char != nil {
			return object.Ref(char), nil
		}
		if v, err = t.GetItem(it.sequence, object.Int(it.left)); err == nil {
			return v, nil
		}
		if object.Matches(err, object.IndexError) || object.Matches(err, object.StopIteration) {
			err = nil
		}
	}
	it.sequence, it.left = value{}, 0
	return value{}, err
}
