package object

// The types whose instances the virtual machine makes.
var (
	FunctionType       = NewType("function", nil, HasDict)
	CodeType           = NewType("code", nil, 0)
	FrameType          = NewType("frame", nil, 0)
	GeneratorType      = NewType("generator", nil, 0)
	CoroutineType      = NewType("coroutine", nil, 0)
	AsyncGeneratorType = NewType("async_generator", nil, 0)
)

// Resumable is a generator, a coroutine, or a native object that `await` can drive.
type Resumable interface {
	Object
	// Resume sends a value in, or raises thrown inside if that is not nil. It
	// returns the next value yielded, or with done set, the final result.
	Resume(t *Thread, sent Value, thrown error) (v Value, done bool, err error)
}

// Awaitable is a native object that `await` accepts without a call of __await__.
type Awaitable interface {
	Object
	Await(t *Thread) (Resumable, error)
}

var (
	nameSend  = StaticStr("send")
	nameThrow = StaticStr("throw")
	nameClose = StaticStr("close")
)

// Await returns the iterator that `await v` drives through Resume.
func (t *Thread) Await(v Value) (Value, error) {
	if a, ok := v.ref.(Awaitable); ok {
		r, err := a.Await(t)
		if r != nil || err != nil {
			return Value{ref: r}, err
		}
	}
	it, err := t.CallSpecial(v, NameAwait)
	switch {
	case err != nil:
		return Value{}, err
	case it.Absent():
		return Value{}, TypeErrorf("'%s' object can't be awaited", v.TypeName())
	case it.Type() == CoroutineType:
		return Value{}, TypeErrorf("__await__() returned a coroutine")
	case t.Lookup(it.Type(), NameNext).Absent():
		return Value{}, TypeErrorf("__await__() returned non-iterator of type '%s'", it.TypeName())
	}
	return it, nil
}

// Resume is Resumable.Resume for any iterator, as `yield from` and `await` do it.
// A thrown GeneratorExit closes the iterator, and is returned.
func (t *Thread) Resume(it, sent Value, thrown error) (v Value, done bool, err error) {
	if thrown != nil && Matches(thrown, GeneratorExit) {
		return Value{}, false, t.closeDelegate(it, thrown)
	}
	switch o := it.ref.(type) {
	case Resumable:
		if err := t.Enter(); err != nil {
			return Value{}, false, err
		}
		scope := t.OpenScope()
		v, done, err = o.Resume(t, sent, thrown)
		t.CloseScope(scope)
		t.Leave()
		return v, done, err
	case Iterator:
		if thrown == nil && sent.IsNone() && t.Lookup(it.Type(), nameSend).Absent() {
			v, err = t.Next(o)
			return v.Or(None), v.Absent() && err == nil, err
		}
	}
	switch {
	case thrown != nil:
		v, err = t.throwInto(it, thrown)
	case sent.IsNone():
		v, err = t.CallMethod(it, NameNext)
	default:
		v, err = t.CallMethod(it, nameSend, sent)
	}
	if e := Catch(err); e != nil && e.typ.IsSubtype(StopIteration) {
		return e.Field("value").Or(None), true, nil
	}
	return v, false, err
}

func (t *Thread) throwInto(it Value, thrown error) (Value, error) {
	e := Catch(thrown)
	if e == nil {
		return Value{}, thrown
	}
	throw, err := t.OptionalAttr(it, nameThrow)
	switch {
	case err != nil:
		return Value{}, err
	case throw.Absent():
		return Value{}, e
	}
	return t.Call(throw, Ref(e))
}

func (t *Thread) closeDelegate(it Value, exit error) error {
	method, err := t.OptionalAttr(it, nameClose)
	if err == nil && method.Present() {
		_, err = t.Call(method)
	}
	if err != nil {
		return err
	}
	return exit
}

// Resumable adds the generator protocol to a type whose instances implement Resumable.
func (d *TypeDef) Resumable() {
	d.Method("__iter__(self, /)", ReturnSelf)
	d.Method("__next__(self, /)", func(t *Thread, a []Value) (Value, error) {
		return Yielded(Self[Resumable](a[0]).Resume(t, None, nil))
	})
	d.Sendable()
}

// Sendable adds send, throw and close to a type whose instances implement Resumable.
func (d *TypeDef) Sendable() {
	d.Method("send(self, value, /)", func(t *Thread, a []Value) (Value, error) {
		return Yielded(Self[Resumable](a[0]).Resume(t, a[1], nil))
	})
	d.Method("throw(self, type, value=None, traceback=None, /)", func(t *Thread, a []Value) (Value, error) {
		e, err := t.ThrownException(a[1], a[2], a[3])
		if err != nil {
			return Value{}, err
		}
		return Yielded(Self[Resumable](a[0]).Resume(t, None, e))
	})
	d.Method("close(self, /)", func(t *Thread, a []Value) (Value, error) {
		v, done, err := Self[Resumable](a[0]).Resume(t, None, NewException(GeneratorExit))
		switch {
		case Matches(err, GeneratorExit):
			return None, nil
		case err == nil && !done:
			return Value{}, RuntimeErrorf("%s ignored GeneratorExit", a[0].TypeName())
		}
		return v, err
	})
}

// Yielded turns the result of Resume into that of send(): the end is a StopIteration.
func Yielded(v Value, done bool, err error) (Value, error) {
	if done && err == nil {
		return Value{}, NewStopIteration(v)
	}
	return v, err
}

// ThrownException makes the exception that throw(kind, value, traceback) names.
func (t *Thread) ThrownException(kind, value, traceback Value) (*Exception, error) {
	tb, ok := traceback.ref.(*Traceback)
	if !ok && traceback.Given() {
		return nil, TypeErrorf("throw() third argument must be a traceback object")
	}
	e, isInstance := kind.ref.(*Exception)
	class, isType := kind.ref.(*Type)
	switch {
	case isInstance && value.Given():
		return nil, TypeErrorf("instance exception may not have a separate value")
	case isInstance:
	case !isType || !class.IsSubtype(BaseException):
		return nil, TypeErrorf("exceptions must be classes or instances deriving from BaseException, not %s", kind.TypeName())
	case value.Given() && value.IsInstance(class):
		e = Self[*Exception](value)
	default:
		var args []Value
		if tp, ok := As[*Tuple](value); ok {
			args = tp.Items
		} else if value.Given() {
			args = []Value{value}
		}
		err := t.Raise(kind, args...)
		if e = Catch(err); e == nil {
			return nil, err
		}
	}
	if tb != nil {
		e.Traceback = tb
	}
	return e, nil
}
