package builtins

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	object.MethodType.Define(defineMethod)
	object.BuiltinFunctionType.Define(defineBuiltinFunction)
	object.MethodWrapperType.Define(func(d *object.TypeDef) {
		defineBuiltinFunction(d)
		d.Getter("__objclass__", builtinOwner)
	})
	for _, typ := range [...]*object.Type{object.MethodDescriptorType, object.SlotWrapperType, object.ClassMethodDescrType} {
		typ.Define(defineMethodDescriptor)
	}
	object.GetSetType.Define(func(d *object.TypeDef) {
		defineDataDescriptor(d, "attribute", func(self value) (string, *object.Type) {
			g := object.Self[*object.GetSet](self)
			return g.Name, g.Owner
		})
	})
	object.MemberType.Define(func(d *object.TypeDef) {
		defineDataDescriptor(d, "member", func(self value) (string, *object.Type) {
			m := object.Self[*object.Member](self)
			return m.Name.String(), m.Owner
		})
	})
}

func methodSelf(v value) *object.BoundMethod { return object.Self[*object.BoundMethod](v) }

func defineMethod(d *object.TypeDef) {
	d.New("(cls, function, instance, /)", func(t *thread, a []value) (value, error) {
		switch {
		case !t.IsCallable(a[1]):
			return value{}, object.TypeErrorf("first argument must be callable")
		case a[2].IsNone():
			return value{}, object.TypeErrorf("instance must not be None")
		}
		return t.NewBoundMethod(a[1], a[2]), nil
	})
	d.Callable()
	defineMethodIdentity(d)
	d.Method("__get__(self, instance, owner=None, /)", object.ReturnSelf)
	d.Method("__repr__(self, /)", methodRepr)
	d.Method("__getattribute__(self, name, /)", attributeHook(func(t *thread, self value, name *object.Str) (value, error) {
		if own, err := t.GenericAttr(self, name); err != nil || own.Present() {
			return own, err
		}
		return t.GetAttr(methodSelf(self).Func, name)
	}))
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		name, err := t.GetAttr(a[0], object.NameName)
		if err != nil {
			return value{}, err
		}
		return reduceToGetattr(t, methodSelf(a[0]).Self, name), nil
	})
	d.Getter("__func__", func(_ *thread, self value) (value, error) { return methodSelf(self).Func, nil })
	d.Getter("__self__", func(_ *thread, self value) (value, error) { return methodSelf(self).Self, nil })
	d.Getter("__doc__", func(t *thread, self value) (value, error) { return t.GetAttr(methodSelf(self).Func, object.NameDoc) })
}

func reduceToGetattr(t *thread, holder, name value) value {
	return t.NewTuple(Module.Members().GetName("getattr"), t.NewTuple(holder, name))
}

// defineMethodIdentity makes bound methods equal when they bind the same function to the same object.
func defineMethodIdentity(d *object.TypeDef) {
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		a, bound := self.Object().(*object.BoundMethod)
		b, ok := other.Object().(*object.BoundMethod)
		if !o.IsEquality() || !bound || !ok {
			return object.NotImplemented, nil
		}
		same, err := t.Equal(a.Func, b.Func)
		return object.Bool((same && a.Self.Is(b.Self)) == (o == op.Eq)), err
	})
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		m, bound := a[0].Object().(*object.BoundMethod)
		if !bound {
			return object.Int64(t.IdentityHash(a[0])), nil
		}
		return hashValue(t.HashItems([]value{m.Func, object.Int64(t.ID(m.Self))}))
	})
}

func methodRepr(t *thread, a []value) (value, error) {
	m := methodSelf(a[0])
	name, err := t.OptionalAttr(m.Func, object.NameQualName)
	if err == nil && name.Absent() {
		name, err = t.OptionalAttr(m.Func, object.NameName)
	}
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	b.WriteString("<bound method ")
	if text, ok := object.As[*object.Str](name); ok {
		b.WriteString(text.String())
	} else {
		b.Byte('?')
	}
	b.WriteString(" of ")
	b.Repr(m.Self)
	b.Byte('>')
	return b.Str()
}

// builtinParts splits a native function or bound native method; receiver is absent for the former.
func builtinParts(v value) (fn *object.Builtin, receiver value) {
	if m, ok := v.Object().(*object.BoundMethod); ok {
		return object.Self[*object.Builtin](m.Func), m.Self
	}
	fn = object.Self[*object.Builtin](v)
	if fn.Kind == object.KindNew {
		receiver = object.Ref(fn.Owner)
	}
	return fn, receiver
}

func builtinOwner(_ *thread, self value) (value, error) {
	fn, _ := builtinParts(self)
	return object.RefOrNone(fn.Owner), nil
}

func defineBuiltinNames(d *object.TypeDef) {
	text := func(name string, get func(fn *object.Builtin, receiver value) string) {
		d.Getter(name, func(t *thread, self value) (value, error) {
			if s := get(builtinParts(self)); s != "" {
				return t.NewStr(s), nil
			}
			return object.None, nil
		})
	}
	text("__name__", func(fn *object.Builtin, _ value) string { return fn.Name })
	text("__qualname__", func(fn *object.Builtin, _ value) string { return fn.QualName() })
	text("__doc__", func(fn *object.Builtin, _ value) string { return fn.Doc })
	text("__text_signature__", func(fn *object.Builtin, _ value) string {
		signature := strings.ReplaceAll(fn.Text, "=?", "=<unrepresentable>")
		if fn.Kind == object.KindFunction {
			return signature
		}
		return "($" + signature[1:]
	})
	if d.Type() == object.BuiltinFunctionType {
		text("__module__", func(fn *object.Builtin, _ value) string { return fn.Module })
	}
	d.Callable()
}

func defineBuiltinFunction(d *object.TypeDef) {
	defineBuiltinNames(d)
	defineMethodIdentity(d)
	d.Getter("__self__", func(t *thread, self value) (value, error) {
		fn, receiver := builtinParts(self)
		return receiver.Or(t.Modules.GetName(fn.Module)).Or(object.None), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		fn, receiver := builtinParts(a[0])
		format := "<built-in method %s of %s object at %#x>"
		switch {
		case receiver.Absent():
			return t.NewStr("<built-in function " + fn.Name + ">"), nil
		case a[0].Type() == object.MethodWrapperType:
			format = "<method-wrapper '%s' of %s object at %#x>"
		}
		return t.NewStr(fmt.Sprintf(format, fn.Name, receiver.TypeName(), t.ID(receiver))), nil
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		fn, receiver := builtinParts(a[0])
		if receiver.Absent() {
			return t.NewStr(fn.QualName()), nil
		}
		return reduceToGetattr(t, receiver, t.NewStr(fn.Name)), nil
	})
}

func defineMethodDescriptor(d *object.TypeDef) {
	defineBuiltinNames(d)
	d.Descriptor()
	d.Getter("__objclass__", builtinOwner)
	kind := "method"
	if d.Type() == object.SlotWrapperType {
		kind = "slot wrapper"
	}
	defineDescriptorText(d, kind, func(self value) (string, *object.Type) {
		fn := object.Self[*object.Builtin](self)
		return fn.Name, fn.Owner
	})
}

func defineDescriptorText(d *object.TypeDef, kind string, parts func(self value) (string, *object.Type)) {
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		name, owner := parts(a[0])
		return t.NewStr("<" + kind + " '" + name + "' of '" + owner.MessageName() + "' objects>"), nil
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		name, owner := parts(a[0])
		return reduceToGetattr(t, object.Ref(owner), t.NewStr(name)), nil
	})
}

func defineDataDescriptor(d *object.TypeDef, kind string, parts func(self value) (string, *object.Type)) {
	d.DataDescriptor()
	defineDescriptorText(d, kind, parts)
	d.Getter("__name__", func(t *thread, self value) (value, error) {
		name, _ := parts(self)
		return t.NewStr(name), nil
	})
	d.Getter("__qualname__", func(t *thread, self value) (value, error) {
		name, owner := parts(self)
		return t.NewStr(owner.QualName + "." + name), nil
	})
	d.Getter("__objclass__", func(_ *thread, self value) (value, error) {
		_, owner := parts(self)
		return object.Ref(owner), nil
	})
}
