package builtins

import "github.com/sandboa/sandboa/internal/py/object"

func init() {
	object.BaseException.Define(defineBaseException)
	object.KeyError.Define(func(d *object.TypeDef) {
		d.Method("__str__(self, /)", func(t *thread, a []value) (value, error) {
			if args := exceptionSelf(a[0]).Args.Items; len(args) == 1 {
				return textValue(t.Repr(args[0]))
			}
			return exceptionStr(t, a)
		})
	})
}

func exceptionSelf(v value) *object.Exception { return object.Self[*object.Exception](v) }

func defineBaseException(d *object.TypeDef) {
	d.Doc("The base of every exception.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		return object.Ref(newException(t, typeSelf(a[0]), a[2:])), nil
	})
	d.Method("__init__(self, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		_, err := exceptionInit(t, a)
		return object.None, err
	})
	d.Method("__str__(self, /)", exceptionStr)
	d.Method("__repr__(self, /)", exceptionRepr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		e := exceptionSelf(a[0])
		return exceptionRecipe(t, e, object.Ref(e.Args))
	})
	d.Method("__setstate__(self, state, /)", exceptionSetState)
	d.Method("add_note(self, note, /)", exceptionAddNote)
	d.Method("with_traceback(self, tb, /)", func(t *thread, a []value) (value, error) { return a[0], exceptionSetTraceback(t, a[0], a[1]) })
	d.GetSet("__dict__", instanceDict, setInstanceDict)
	d.GetSet("args", func(_ *thread, self value) (value, error) { return object.Ref(exceptionSelf(self).Args), nil }, exceptionSetArgs)
	d.GetSet("__traceback__", func(_ *thread, self value) (value, error) {
		return object.RefOrNone(exceptionSelf(self).Traceback), nil
	}, exceptionSetTraceback)
	defineExceptionChain(d)
}

func defineExceptionChain(d *object.TypeDef) {
	link := func(role string, get func(*object.Exception) *object.Exception, set func(e, other *object.Exception)) {
		d.GetSet("__"+role+"__", func(_ *thread, self value) (value, error) {
			return object.RefOrNone(get(exceptionSelf(self))), nil
		}, func(_ *thread, self, v value) error {
			other, ok := v.Object().(*object.Exception)
			switch {
			case v.Absent():
				return object.TypeErrorf("__%s__ may not be deleted", role)
			case !ok && !v.IsNone():
				return object.TypeErrorf("exception %s must be None or derive from BaseException", role)
			}
			set(exceptionSelf(self), other)
			return nil
		})
	}
	link("context", func(e *object.Exception) *object.Exception { return e.Context }, func(e, other *object.Exception) { e.Context = other })
	link("cause", func(e *object.Exception) *object.Exception { return e.Cause }, func(e, other *object.Exception) { _ = e.From(other) })
	d.GetSet("__suppress_context__", func(_ *thread, self value) (value, error) {
		return object.Bool(exceptionSelf(self).SuppressContext), nil
	}, func(_ *thread, self, v value) error {
		switch {
		case v.Absent():
			return object.TypeErrorf("can't delete numeric/char attribute")
		case !v.IsBool():
			return object.TypeErrorf("attribute value type must be bool")
		}
		exceptionSelf(self).SuppressContext = v.Bool()
		return nil
	})
}

func newException(t *thread, class *object.Type, args []value) *object.Exception {
	t.Note(object.ExceptionSize + len(args)*object.ValueSize)
	t.Owe(len(args))
	return object.NewException(class, args...)
}

// exceptionInit does what every exception's __init__(self, /, *args, **kwargs) starts with.
func exceptionInit(t *thread, a []value) (*object.Exception, error) {
	if a[1].Present() {
		return nil, object.TypeErrorf("%s() takes no keyword arguments", a[0].TypeName())
	}
	e := exceptionSelf(a[0])
	exceptionStoreArgs(t, e, a[2:])
	return e, nil
}

func exceptionStoreArgs(t *thread, e *object.Exception, args []value) {
	same := len(args) == len(e.Args.Items)
	for i := 0; same && i < len(args); i++ {
		same = args[i].Is(e.Args.Items[i])
	}
	if !same {
		e.Args = object.Self[*object.Tuple](t.NewTuple(args...))
	}
}

func exceptionStr(t *thread, a []value) (value, error) {
	args := exceptionSelf(a[0]).Args
	switch len(args.Items) {
	case 0:
		return t.NewStr(""), nil
	case 1:
		return textValue(t.Str(args.Items[0]))
	}
	return textValue(t.Str(object.Ref(args)))
}

func exceptionRepr(t *thread, a []value) (value, error) {
	e := exceptionSelf(a[0])
	b := t.NewBuilder()
	b.WriteString(e.Type().Name)
	if len(e.Args.Items) == 1 {
		b.Byte('(')
		b.Repr(e.Args.Items[0])
		b.Byte(')')
	} else {
		b.Repr(object.Ref(e.Args))
	}
	return b.Str()
}

// exceptionState returns the attributes and the named fields that are set, or nil if there are none.
func exceptionState(t *thread, e *object.Exception, fields ...string) (*object.Dict, error) {
	state, err := e.Dict().Copy(t)
	for _, name := range fields {
		if v := e.Field(name); err == nil && v.Present() {
			err = state.SetName(t, name, v)
		}
	}
	if err != nil || state.Len() == 0 {
		return nil, err
	}
	return state, nil
}

func exceptionRecipe(t *thread, e *object.Exception, args value, fields ...string) (value, error) {
	state, err := exceptionState(t, e, fields...)
	if state == nil {
		return t.NewTuple(object.Ref(e.Type()), args), err
	}
	return t.NewTuple(object.Ref(e.Type()), args, object.Ref(state)), nil
}

func exceptionSetState(t *thread, a []value) (value, error) {
	if a[1].IsNone() {
		return object.None, nil
	}
	if !a[1].IsInstance(object.DictType) {
		return value{}, object.TypeErrorf("state is not a dictionary")
	}
	_, err := t.EachPair(a[1], func(key, v value) error {
		name, err := memberName(key)
		if err != nil {
			return err
		}
		return t.SetAttr(a[0], name, v)
	})
	return object.None, err
}

func exceptionAddNote(t *thread, a []value) (value, error) {
	if !a[1].IsInstance(object.StrType) {
		return value{}, object.TypeErrorf("add_note() argument must be str, not %s", argumentTypeName(a[1]))
	}
	notes, err := t.OptionalAttr(a[0], object.NameNotes)
	if err == nil && notes.Absent() {
		notes = object.Ref(t.NewList(nil))
		err = t.SetAttr(a[0], object.NameNotes, notes)
	}
	if err != nil {
		return value{}, err
	}
	list, ok := object.As[*object.List](notes)
	if !ok {
		return value{}, object.TypeErrorf("Cannot add note: __notes__ is not a list")
	}
	return object.None, list.Append(t, a[1])
}

// argumentTypeName names an argument's type as CPython's checks of arguments do.
func argumentTypeName(v value) string {
	if v.IsNone() {
		return "None"
	}
	return v.TypeName()
}

func exceptionSetArgs(t *thread, self, v value) error {
	if v.Absent() {
		return object.TypeErrorf("args may not be deleted")
	}
	args, err := t.ToTuple(v)
	if err == nil {
		exceptionSelf(self).Args = args
	}
	return err
}

func exceptionSetTraceback(_ *thread, self, v value) error {
	tb, ok := v.Object().(*object.Traceback)
	switch {
	case v.Absent():
		return object.TypeErrorf("__traceback__ may not be deleted")
	case !ok && !v.IsNone():
		return object.TypeErrorf("__traceback__ must be a traceback or None")
	}
	exceptionSelf(self).Traceback = tb
	return nil
}
