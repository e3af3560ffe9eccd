package itertools

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	accumulateType = newType("accumulate")
	batchedType    = newType("batched")
	pairwiseType   = newType("pairwise")
	starMapType    = newType("starmap")
)

func init() {
	defineIterator(accumulateType, "(cls, iterable, func=None, *, initial=None)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, accumulateType, a[0], a[1])
		it := &accumulate{stream: s, startsWithLast: !a[2].IsNone()}
		if it.startsWithLast {
			it.last = a[2]
		}
		return it, err
	})
	defineIterator(batchedType, "(cls, iterable, n, *, strict=False)", newBatched)
	defineIterator(pairwiseType, "(cls, iterable, /)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, pairwiseType, a[0], value{})
		return &pairwise{s}, err
	})
	defineIterator(starMapType, "(cls, function, iterable, /)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, starMapType, a[1], a[0])
		return &starMap{s}, err
	})
}

type accumulate struct {
	stream
	startsWithLast bool
}

func (it *accumulate) Next(t *thread) (value, error) {
	if it.startsWithLast {
		it.startsWithLast = false
		return it.last, nil
	}
	v, err := it.read(t)
	switch {
	case v.Absent():
		return v, err
	case it.last.Absent():
	case it.fn.IsNone():
		v, err = t.Binary(op.Add, it.last, v)
	default:
		v, err = t.Call(it.fn, it.last, v)
	}
	if err == nil {
		it.last = v
	}
	return builtins.EndOnStop(v, err)
}

type batched struct {
	stream
	size   int
	strict bool
}

func newBatched(t *thread, a []value) (_ object.Iterator, err error) {
	it := new(batched)
	if it.size, err = t.ToInt(a[1]); err != nil {
		return nil, err
	}
	if it.strict, err = t.Truth(a[2]); err != nil {
		return nil, err
	}
	if it.size < 1 {
		return nil, object.ValueErrorf("n must be at least one")
	}
	it.stream, err = openStream(t, batchedType, a[0], value{})
	return it, err
}

func (it *batched) Next(t *thread) (value, error) {
	defer t.CloseScope(t.OpenScope())
	batch, err := t.NewListCap(min(it.size, 128))
	for err == nil && len(batch.Items) < it.size {
		var v value
		if v, err = it.read(t); v.Absent() {
			break
		}
		err = batch.Append(t, v)
	}
	if err == nil && it.strict && len(batch.Items)%it.size != 0 {
		err = object.ValueErrorf("batched(): incomplete batch")
	}
	if err != nil || len(batch.Items) == 0 {
		it.source = nil
		return value{}, err
	}
	return object.Ref(&object.Tuple{Items: batch.Items}), nil
}

type pairwise struct{ stream }

func (*pairwise) YieldsPairs() bool { return true }

func (it *pairwise) NextPair(t *thread) (first, second value, err error) {
	if it.last.Absent() {
		if it.last, err = it.readOrClose(t); it.last.Absent() {
			return value{}, value{}, err
		}
	}
	first = it.last
	if it.last, err = it.readOrClose(t); it.last.Absent() {
		return value{}, value{}, err
	}
	return first, it.last, nil
}

func (it *pairwise) Next(t *thread) (value, error) { return builtins.NextAsTuple(t, it) }

type starMap struct{ stream }

func (it *starMap) Next(t *thread) (value, error) {
	v, err := it.read(t)
	if v.Absent() {
		return v, err
	}
	args, err := t.ToTuple(v)
	if err != nil {
		return value{}, err
	}
	return builtins.EndOnStop(t.CallWith(it.fn, args.Items, value{}))
}
