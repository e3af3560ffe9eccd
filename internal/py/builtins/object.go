package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.ObjectType.Define(defineObject) }

func defineObject(d *object.TypeDef) {
	d.Doc("The base of every class.")
	d.New("(cls, /, *args, **kwargs)", objectNew)
	d.Method("__init__(self, /, *args, **kwargs)", objectInit)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return t.NewStr(t.DefaultRepr(a[0])), nil })
	d.Method("__str__(self, /)", func(t *thread, a []value) (value, error) { return textValue(t.Repr(a[0])) })
	d.Method("__format__(self, format_spec, /)", objectFormat)
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) { return object.Int64(t.IdentityHash(a[0])), nil })
	d.Method("__getattribute__(self, name, /)", objectGetAttribute)
	defineAttributeSetters(d)
	d.Compare(objectCompare)
	d.Method("__reduce_ex__(self, protocol, /)", objectReduceEx)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) { return objectReduce(t, a[0], 0) })
	d.Method("__getstate__(self, /)", func(t *thread, a []value) (value, error) { return objectState(t, a[0]) })
	d.ClassMethod("__subclasshook__(cls, subclass, /)", func(*thread, []value) (value, error) { return object.NotImplemented, nil })
	d.ClassMethod("__init_subclass__(cls, /, **kwargs)", objectInitSubclass)
	d.Method("__sizeof__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(object.SizeOf(a[0])), nil })
	d.Method("__dir__(self, /)", objectDir)
	d.GetSet("__class__", func(_ *thread, self value) (value, error) { return object.Ref(self.Type()), nil }, objectSetClass)
}

// textValue turns the result of Repr or Str into that of a method.
func textValue(s *object.Str, err error) (value, error) {
	if err != nil {
		return value{}, err
	}
	return object.Ref(s), nil
}

func objectNew(t *thread, a []value) (value, error) {
	class := object.Self[*object.Type](a[0])
	if len(a) > 2 || a[1].Present() {
		if !t.Inherits(class, object.NameNew, object.ObjectType) {
			return value{}, object.TypeErrorf("object.__new__() takes exactly one argument (the type to instantiate)")
		}
		if t.Inherits(class, object.NameInit, object.ObjectType) {
			return value{}, object.TypeErrorf("%s() takes no arguments", class.MessageName())
		}
	}
	if class.Has(object.Abstract) {
		return value{}, abstractClassError(t, class)
	}
	return object.Ref(t.NewInstance(class)), nil
}

func abstractClassError(t *thread, class *object.Type) error {
	methods, err := t.ToTuple(class.Members().GetStr(nameAbstractMethods).Or(object.Ref(object.EmptyTuple)))
	if err != nil {
		return err
	}
	var names []string
	for _, method := range methods.Items {
		name, err := t.Str(method)
		if err == nil {
			err = t.Reserve(2 * len(name.String()))
		}
		if err != nil {
			return err
		}
		names = append(names, name.String())
	}
	slices.Sort(names)
	noun := "method"
	if len(names) > 1 {
		noun = "methods"
	}
	return object.TypeErrorf("Can't instantiate abstract class %s without an implementation for abstract %s '%s'",
		class.Name, noun, object.JoinQuoted(names, "', '"))
}

func objectInit(t *thread, a []value) (value, error) {
	const refusal = "%s.__init__() takes exactly one argument (the instance to initialize)"
	if len(a) > 2 || a[1].Present() {
		class := a[0].Type()
		if !t.Inherits(class, object.NameInit, object.ObjectType) {
			return value{}, object.TypeErrorf(refusal, "object")
		}
		if t.Inherits(class, object.NameNew, object.ObjectType) {
			return value{}, object.TypeErrorf(refusal, class.MessageName())
		}
	}
	return object.None, nil
}

func objectInitSubclass(_ *thread, a []value) (value, error) {
	if a[1].Present() {
		return value{}, object.TypeErrorf("%s.__init_subclass__() takes no keyword arguments", object.Self[*object.Type](a[0]).QualName)
	}
	return object.None, nil
}

func objectFormat(t *thread, a []value) (value, error) {
	spec, ok := object.As[*object.Str](a[1])
	switch {
	case !ok:
		return value{}, object.TypeErrorf("__format__() argument must be str, not %s", a[1].TypeName())
	case spec.Len() > 0:
		return value{}, object.TypeErrorf("unsupported format string passed to %s.__format__", a[0].TypeName())
	}
	return textValue(t.Str(a[0]))
}

func objectCompare(t *thread, o op.Compare, self, other value) (value, error) {
	switch {
	case o == op.Eq && self.Is(other):
		return object.True, nil
	case o != op.Ne:
		return object.NotImplemented, nil
	}
	equal, err := t.CallSpecial(self, object.CompareName(op.Eq), other)
	if err != nil || equal.Absent() || equal.IsNotImplemented() {
		return object.NotImplemented, err
	}
	truth, err := t.Truth(equal)
	return object.Bool(!truth), err
}

func memberName(v value) (*object.Str, error) {
	if name, ok := object.As[*object.Str](v); ok {
		return name, nil
	}
	return nil, object.TypeErrorf("attribute name must be string, not '%s'", v.TypeName())
}

// attributeHook makes a __getattribute__ from a search that returns absent for a missing name.
//
//go:noinline
func attributeHook(find func(t *thread, self value, name *object.Str) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		name, err := memberName(a[1])
		if err != nil {
			return value{}, err
		}
		v, err := find(t, a[0], name)
		if err == nil && v.Absent() {
			err = object.NoAttribute(a[0], name)
		}
		return v, err
	}
}

var objectGetAttribute = attributeHook((*thread).GenericAttr)

func defineAttributeSetters(d *object.TypeDef) {
	set := func(t *thread, self, key, v value) (value, error) {
		name, err := memberName(key)
		if err != nil {
			return value{}, err
		}
		return object.None, t.GenericSetAttr(self, name, v)
	}
	d.Method("__setattr__(self, name, value, /)", func(t *thread, a []value) (value, error) { return set(t, a[0], a[1], a[2]) })
	d.Method("__delattr__(self, name, /)", func(t *thread, a []value) (value, error) { return set(t, a[0], a[1], value{}) })
}

func objectSetClass(t *thread, self, v value) error {
	if v.Absent() {
		return object.TypeErrorf("can't delete __class__ attribute")
	}
	class, ok := v.Object().(*object.Type)
	old := self.Type()
	module, isModule := self.Object().(*object.Module)
	switch {
	case !ok:
		return object.TypeErrorf("__class__ must be set to a class, not '%s' object", v.TypeName())
	case isModule && class.IsSubtype(object.ModuleType) && !class.Has(object.HasSlots):
		module.SetType(class)
		return nil
	case !class.IsClass() || !old.IsClass():
		return object.TypeErrorf("__class__ assignment only supported for mutable types or ModuleType subclasses")
	}
	same, err := sameLayout(t, old, class)
	if err != nil {
		return err
	}
	if same {
		switch o := self.Object().(type) {
		case object.Attributed:
			o.AsInstance().SetType(class)
			return nil
		case *object.Type:
			o.Meta = class
			t.ClassEpoch++
			return nil
		}
	}
	return object.TypeErrorf("__class__ assignment: '%s' object layout differs from '%s'", class.Name, old.Name)
}

// DefineInstanceDict adds __dict__ to a native type whose instances have one.
func DefineInstanceDict(d *object.TypeDef) { d.GetSet("__dict__", instanceDict, setInstanceDict) }

// instanceDict and setInstanceDict are the __dict__ attribute of instances.
func instanceDict(_ *thread, self value) (value, error) {
	if d := object.DictOf(self); d != nil {
		return object.Ref(d), nil
	}
	return value{}, object.AttributeErrorf("This object has no __dict__")
}

func setInstanceDict(t *thread, self, v value) error {
	holder, ok := self.Object().(object.Attributed)
	if !ok {
		return object.AttributeErrorf("attribute '__dict__' of '%s' objects is not writable", self.TypeName())
	}
	if v.Absent() {
		holder.AsInstance().SetDict(t.NewLooseDict())
		return nil
	}
	d, ok := object.As[*object.Dict](v)
	if !ok {
		return object.TypeErrorf("__dict__ must be set to a dictionary, not a '%s'", v.TypeName())
	}
	holder.AsInstance().SetDict(d)
	return nil
}
