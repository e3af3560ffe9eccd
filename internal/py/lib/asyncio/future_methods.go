package asyncio

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// method adapts a method of one of this package's types.
func method[T object.Object](fn func(s *scheduler, self T, a []object.Value) (object.Value, error)) object.Func {
	return func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fn(schedulerOf(t), object.Self[T](a[0]), a[1:])
	}
}

// reader adapts a method that only reads its receiver.
func reader[T object.Object](read func(self T) object.Value) object.Func {
	return func(_ *object.Thread, a []object.Value) (object.Value, error) { return read(object.Self[T](a[0])), nil }
}

// function adapts a function of the module.
func function(fn func(s *scheduler, a []object.Value) (object.Value, error)) object.Func {
	return func(t *object.Thread, a []object.Value) (object.Value, error) { return fn(schedulerOf(t), a) }
}

func defineFuture(d *object.TypeDef) {
	d.Doc("A result that is not there yet.")
	d.Generic()
	d.New("(cls, /, *args, **kwargs)", function(func(s *scheduler, a []object.Value) (object.Value, error) {
		f := s.newFuture(s.eventLoop())
		f.SetType(object.Self[*object.Type](a[0]))
		return object.Ref(f), nil
	}))
	d.Method("__init__(self, /, *, loop=None)", method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
		loop, err := s.loopArgument(a[0])
		if err == nil {
			f.loop = loop
		}
		return object.None, err
	}))
	d.Method("done(self, /)", reader(func(f *Future) object.Value { return object.Bool(f.state != pending) }))
	d.Method("cancelled(self, /)", reader(func(f *Future) object.Value { return object.Bool(f.state == cancelled) }))
	d.Method("get_loop(self, /)", reader(func(f *Future) object.Value { return object.Ref(f.loop) }))
	d.Method("result(self, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Self[*Future](a[0]).outcome()
	})
	d.Method("exception(self, /)", method(futureException))
	d.Method("cancel(self, /, msg=None)", method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
		accepted, err := f.cancel(s, a[0])
		return object.Bool(accepted), err
	}))
	d.Method("set_result(self, result, /)", method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
		err := f.checkSettable("set_result")
		if err == nil {
			f.resolve(s, a[0])
		}
		return object.None, err
	}))
	d.Method("set_exception(self, exception, /)", method(futureSetException))
	d.Method("add_done_callback(self, fn, /, *, context=None)", method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
		h, err := s.newHandle(f.loop, a[0], a[1], nil)
		if err == nil {
			f.whenDone(s, h)
		}
		return object.None, err
	}))
	d.Method("remove_done_callback(self, fn, /)", method(futureRemoveCallback))
	for _, name := range [...]string{"__await__", "__iter__"} {
		d.Method(name+"(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			t.Note(16)
			return object.Ref(&awaiter{future: object.Self[*Future](a[0])}), nil
		})
	}
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.NewStr(object.Self[*Future](a[0]).describe(t)), nil
	})
}

func futureException(_ *scheduler, f *Future, _ []object.Value) (object.Value, error) {
	switch f.state {
	case pending:
		return object.Value{}, object.Errorf(invalidStateError, "Exception is not set.")
	case cancelled:
		return object.Value{}, f.cancelledError()
	default:
		return object.RefOrNone(f.failure()), nil
	}
}

func (f *Future) checkSettable(operation string) error {
	switch {
	case f.task != nil:
		return object.RuntimeErrorf("Task does not support %s operation", operation)
	case f.state != pending:
		return object.Errorf(invalidStateError, "invalid state")
	}
	return nil
}

func futureSetException(s *scheduler, f *Future, a []object.Value) (_ object.Value, err error) {
	v := a[0]
	if class, ok := v.Object().(*object.Type); ok && class.IsSubtype(object.BaseException) {
		if v, err = s.t.Call(v); err != nil {
			return v, err
		}
	}
	if err := f.checkSettable("set_exception"); err != nil {
		return v, err
	}
	e, ok := v.Object().(*object.Exception)
	if !ok {
		return v, object.TypeErrorf("invalid exception object")
	}
	if v.IsInstance(object.StopIteration) {
		const message = "StopIteration interacts badly with generators and cannot be raised into a Future"
		e = object.Errorf(object.RuntimeError, message).From(e).During(s.t, e)
	}
	f.reject(s, e)
	return object.None, nil
}

func futureRemoveCallback(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
	removed := 0
	s.t.Owe(len(f.reactions))
	for _, r := range slices.Clone(f.reactions) {
		h, ok := r.(*Handle)
		if !ok {
			continue
		}
		same, err := s.t.Equal(h.callback, a[0])
		if err != nil {
			return object.Value{}, err
		}
		if same {
			f.forget(s, r)
			removed++
		}
	}
	return object.Int(removed), nil
}
