package builtins

import "github.com/sandboa/sandboa/internal/py/object"

func init() { groups = append(groups, defineIntrospection) }

func defineIntrospection(d *object.ModuleDef) {
	length := d.Func("len(obj, /)", func(t *thread, a []value) (value, error) {
		n, err := t.Len(a[0])
		return object.Int(n), err
	})
	length.Shortcut, length.Intrinsic = lenShortcut, object.IntrinsicLen
	d.Func("repr(obj, /)", func(t *thread, a []value) (value, error) {
		s, err := t.Repr(a[0])
		return object.Ref(s), err
	})
	d.Func("hash(obj, /)", func(t *thread, a []value) (value, error) {
		hash, err := t.Hash(a[0])
		return object.Int64(hash), err
	}).Shortcut = hashShortcut
	d.Func("id(obj, /)", func(t *thread, a []value) (value, error) { return object.Int64(t.ID(a[0])), nil })
	d.Func("callable(obj, /)", func(t *thread, a []value) (value, error) { return object.Bool(t.IsCallable(a[0])), nil })
	isInstance := d.Func("isinstance(obj, class_or_tuple, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.IsInstanceOf(a[0], a[1])
		return object.Bool(yes), err
	})
	isInstance.Shortcut, isInstance.Intrinsic = isInstanceShortcut, object.IntrinsicIsInstance
	d.Func("issubclass(cls, class_or_tuple, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.IsSubclassOf(a[0], a[1])
		return object.Bool(yes), err
	})
	d.Func("getattr(object, name, default=?, /)", withAttributeName(func(t *thread, name *object.Str, a []value) (value, error) {
		if a[2].Absent() {
			return t.GetAttr(a[0], name)
		}
		v, err := t.OptionalAttr(a[0], name)
		return v.Or(a[2]), err
	}))
	d.Func("hasattr(obj, name, /)", withAttributeName(func(t *thread, name *object.Str, a []value) (value, error) {
		v, err := t.OptionalAttr(a[0], name)
		return object.Bool(v.Present()), err
	}))
	d.Func("setattr(obj, name, value, /)", withAttributeName(func(t *thread, name *object.Str, a []value) (value, error) {
		return object.None, t.SetAttr(a[0], name, a[2])
	}))
	d.Func("delattr(obj, name, /)", withAttributeName(func(t *thread, name *object.Str, a []value) (value, error) {
		return object.None, t.SetAttr(a[0], name, value{})
	}))
}

// withAttributeName checks a function's second argument.
//
//go:noinline
func withAttributeName(fn func(t *thread, name *object.Str, a []value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		name, ok := object.As[*object.Str](a[1])
		if !ok {
			return value{}, object.TypeErrorf("attribute name must be string, not '%s'", a[1].TypeName())
		}
		t.Owe(len(name.String()) >> 6)
		return fn(t, name, a)
	}
}
