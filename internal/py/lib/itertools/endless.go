package itertools

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	countType  = newType("count")
	cycleType  = newType("cycle")
	repeatType = newType("repeat")
)

func init() {
	defineIterator(countType, "(cls, start=0, step=1)", newCount)
	countType.Define(func(d *object.TypeDef) { d.Method("__repr__(self, /)", countRepr) })
	defineIterator(cycleType, "(cls, iterable, /)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, cycleType, a[0], value{})
		return &cycle{stream: s, seen: t.NewList(nil)}, err
	})
	defineIterator(repeatType, "(cls, object, times=?)", newRepeat)
	repeatType.Define(defineRepeat)
}

type count struct {
	object.Header
	current, step value
}

func newCount(t *thread, a []value) (object.Iterator, error) {
	for _, v := range a {
		if !t.IsNumber(v) {
			return nil, object.TypeErrorf("a number is required")
		}
	}
	it := &count{current: a[0], step: a[1]}
	if start, ok := it.current.AsInt(); ok && it.stepsByOne() {
		it.current = start
	}
	return it, nil
}

func (it *count) stepsByOne() bool {
	step, _ := it.step.AsInt()
	return step.Is(object.Int(1))
}

func (*count) Type() *object.Type { return countType }

func (it *count) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(it.current, it.step)
}

func (it *count) Next(t *thread) (value, error) {
	v := it.current
	following, err := t.Binary(op.Add, v, it.step)
	if err != nil {
		return value{}, err
	}
	it.current = following
	return v, nil
}

func countRepr(t *thread, a []value) (value, error) {
	it, b := object.Self[*count](a[0]), t.NewBuilder()
	b.WriteString(a[0].Type().Name + "(")
	b.Repr(it.current)
	if !it.stepsByOne() {
		b.WriteString(", ")
		b.Repr(it.step)
	}
	b.Byte(')')
	return b.Str()
}

type cycle struct {
	stream
	seen     *object.List
	position int
}

func (it *cycle) Walk(w *object.Walker) {
	it.stream.Walk(w)
	w.Object(it.seen)
}

func (it *cycle) Next(t *thread) (value, error) {
	v, err := it.read(t)
	switch {
	case err != nil:
		return value{}, err
	case v.Present():
		return v, it.seen.Append(t, v)
	}
	if it.source = nil; len(it.seen.Items) == 0 {
		return value{}, nil
	}
	v = it.seen.Items[it.position]
	it.position = (it.position + 1) % len(it.seen.Items)
	return v, nil
}

type repeat struct {
	object.Header
	item value
	left int // negative for ever
}

func newRepeat(t *thread, a []value) (object.Iterator, error) {
	if a[1].Absent() {
		return &repeat{item: a[0], left: -1}, nil
	}
	times, err := t.ToInt(a[1])
	return &repeat{item: a[0], left: max(times, 0)}, err
}

func (*repeat) Type() *object.Type { return repeatType }

func (it *repeat) Walk(w *object.Walker) {
	w.Add(40)
	w.Value(it.item)
}

func (it *repeat) Next(*thread) (value, error) {
	if it.left == 0 {
		return value{}, nil
	}
	if it.left > 0 {
		it.left--
	}
	return it.item, nil
}

func defineRepeat(d *object.TypeDef) {
	d.Method("__length_hint__(self, /)", func(_ *thread, a []value) (value, error) {
		if left := object.Self[*repeat](a[0]).left; left >= 0 {
			return object.Int(left), nil
		}
		return value{}, object.TypeErrorf("len() of unsized object")
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		it, b := object.Self[*repeat](a[0]), t.NewBuilder()
		b.WriteString(a[0].Type().Name + "(")
		b.Repr(it.item)
		if it.left >= 0 {
			b.WriteString(", ")
			b.Int(int64(it.left))
		}
		b.Byte(')')
		return b.Str()
	})
}
