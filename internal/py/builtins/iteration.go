package builtins

import "github.com/sandboa/sandboa/internal/py/object"

var (
	callableIteratorType = object.NewIteratorType("callable_iterator")
	anextAwaitableType   = object.NewType("anext_awaitable", nil, 0)
)

func init() {
	groups = append(groups, defineIteration)
	callableIteratorType.Define(func(d *object.TypeDef) {
		d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
			if it := object.Self[*callableIterator](a[0]); it.fn.Present() {
				return t.ReduceToIter(value{}, it.fn, it.sentinel)
			}
			return t.ReduceToIter(value{}, t.NewTuple())
		})
	})
	anextAwaitableType.Define(func(d *object.TypeDef) {
		d.Resumable()
		d.Method("__await__(self, /)", object.ReturnSelf)
	})
}

func defineIteration(d *object.ModuleDef) {
	d.Func("iter(object, sentinel=?, /)", func(t *thread, a []value) (value, error) {
		if a[1].Absent() {
			return IterValue(t, a[0])
		}
		if !t.IsCallable(a[0]) {
			return value{}, object.TypeErrorf("iter(v, w): v must be callable")
		}
		t.Note(64)
		return object.Ref(&callableIterator{fn: a[0], sentinel: a[1]}), nil
	})
	d.Func("next(iterator, default=?, /)", iterationNext).Drains = 2
	d.Func("aiter(async_iterable, /)", func(t *thread, a []value) (value, error) {
		it, err := t.CallSpecial(a[0], object.NameAIter)
		switch {
		case err != nil:
		case it.Absent():
			err = object.TypeErrorf("'%s' object is not an async iterable", a[0].TypeName())
		case t.Lookup(it.Type(), object.NameANext).Absent():
			err = object.TypeErrorf("aiter() returned not an async iterator of type '%s'", it.TypeName())
		}
		return it, err
	})
	d.Func("anext(aiterator, default=?, /)", func(t *thread, a []value) (value, error) {
		step, err := t.CallSpecial(a[0], object.NameANext)
		if err == nil && step.Absent() {
			err = object.TypeErrorf("'%s' object is not an async iterator", a[0].TypeName())
		}
		if err != nil || a[1].Absent() {
			return step, err
		}
		t.Note(64)
		return object.Ref(&anextAwaitable{step: step, fallback: a[1]}), nil
	})
}

// IterValue returns iter(v).
func IterValue(t *thread, v value) (value, error) {
	it, err := t.Iter(v)
	if err != nil {
		return value{}, err
	}
	return object.IteratorValue(it), nil
}

func iterationNext(t *thread, a []value) (v value, err error) {
	// A generator's StopIteration carries its result, which only its __next__ gives.
	_, hasResult := a[0].Object().(object.Resumable)
	if it, ok := a[0].Object().(object.Iterator); ok && (!hasResult || a[1].Present()) {
		v, err = t.Next(it)
		if v = v.Or(a[1]); err == nil && v.Absent() {
			err = object.NewException(object.StopIteration)
		}
	} else if v, err = t.CallSpecial(a[0], object.NameNext); err == nil && v.Absent() {
		err = object.TypeErrorf("'%s' object is not an iterator", a[0].TypeName())
	}
	if err != nil && a[1].Present() && object.Matches(err, object.StopIteration) {
		return a[1], nil
	}
	return v, err
}

// EndOnStop makes the result of a call into that of an iterator's Next: StopIteration is the end.
func EndOnStop(v value, err error) (value, error) {
	switch {
	case err == nil:
		return v, nil
	case object.Matches(err, object.StopIteration):
		return value{}, nil
	}
	return value{}, err
}

type callableIterator struct {
	object.Header
	fn, sentinel value // fn is absent at the end
}

func (*callableIterator) Type() *object.Type { return callableIteratorType }

func (it *callableIterator) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(it.fn, it.sentinel)
}

func (it *callableIterator) Next(t *thread) (value, error) {
	if it.fn.Absent() {
		return value{}, nil
	}
	v, err := EndOnStop(t.Call(it.fn))
	done := v.Absent() || it.fn.Absent()
	if !done {
		done, err = t.Equal(it.sentinel, v)
	}
	switch {
	case err != nil:
		return value{}, err
	case done:
		it.fn = value{}
		return value{}, nil
	}
	return v, nil
}

// anextAwaitable awaits one step of an async iterator, and gives a default at its end.
type anextAwaitable struct {
	object.Header
	// started is set once step has been replaced by the iterator that awaits it.
	started        bool
	step, fallback value
}

func (*anextAwaitable) Type() *object.Type { return anextAwaitableType }

func (n *anextAwaitable) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(n.step, n.fallback)
}

func (n *anextAwaitable) Await(*thread) (object.Resumable, error) { return n, nil }

func (n *anextAwaitable) Resume(t *thread, sent value, thrown error) (value, bool, error) {
	if !n.started {
		it, err := t.Await(n.step)
		if err != nil {
			return value{}, false, err
		}
		n.step, n.started = it, true
	}
	v, done, err := t.Resume(n.step, sent, thrown)
	if err != nil && object.Matches(err, object.StopAsyncIteration) {
		return n.fallback, true, nil
	}
	return v, done, err
}
