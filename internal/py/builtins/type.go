package builtins

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var nameAbstractMethods = object.StaticStr("__abstractmethods__")

func init() { object.TypeType.Define(defineType) }

func defineType(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", typeNew)
	d.Method("__init__(self, /, *args, **kwargs)", typeInit)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewStr("<class '" + typeSelf(a[0]).FullName() + "'>"), nil
	})
	d.Method("__call__(self, /, *args, **kwargs)", typeCall)
	d.Method("__getattribute__(self, name, /)", attributeHook(func(t *thread, self value, name *object.Str) (value, error) {
		return t.TypeAttr(typeSelf(self), name)
	}))
	defineAttributeSetters(d)
	d.Binary(op.Or, unionOr)
	d.Method("mro(self, /)", typeMRO)
	d.Method("__subclasses__(self, /)", typeSubclasses)
	d.ClassMethod("__prepare__(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(t.NewDict()), nil })
	d.Method("__instancecheck__(self, instance, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.RealInstance(a[1], typeSelf(a[0]))
		return object.Bool(yes), err
	})
	d.Method("__subclasscheck__(self, subclass, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.RealSubclass(a[1], typeSelf(a[0]))
		return object.Bool(yes), err
	})
	d.Method("__dir__(self, /)", typeDir)
	defineTypeNames(d)
	defineTypeAncestry(d)
	defineTypeAnnotations(d)
	d.Getter("__dict__", typeDict)
	d.Getter("__flags__", typeFlags)
	d.Getter("__text_signature__", constantGetter(object.None))
	typeAttribute(d, "__doc__", typeDoc, typeMemberSetter(object.NameDoc))
	typeAttribute(d, "__type_params__", func(_ *thread, class *object.Type) (value, error) {
		if params := class.Members().GetStr(object.NameTypeParams); class.IsClass() && params.Present() {
			return params, nil
		}
		return object.Ref(object.EmptyTuple), nil
	}, typeMemberSetter(object.NameTypeParams))
	d.GetSet("__abstractmethods__", typeAbstractMethods, typeSetAbstractMethods)
}

func typeSelf(v value) *object.Type { return object.Self[*object.Type](v) }

// typeAttribute adds an attribute that can be set on a class, and never deleted.
func typeAttribute(d *object.TypeDef, name string, get func(*thread, *object.Type) (value, error), set func(*thread, *object.Type, value) error) {
	d.GetSet(name, func(t *thread, self value) (value, error) { return get(t, typeSelf(self)) }, func(t *thread, self, v value) error {
		class := typeSelf(self)
		switch {
		case !class.IsClass():
			return object.TypeErrorf("cannot set '%s' attribute of immutable type '%s'", name, class.MessageName())
		case v.Absent():
			return object.TypeErrorf("cannot delete '%s' attribute of immutable type '%s'", name, class.Name)
		}
		return set(t, class, v)
	})
}

func typeMemberSetter(name *object.Str) func(*thread, *object.Type, value) error {
	return func(t *thread, class *object.Type, v value) error { return t.SetMember(class, name, v) }
}

func defineTypeNames(d *object.TypeDef) {
	text := func(name string, field func(*object.Type) *string) {
		typeAttribute(d, name, func(t *thread, class *object.Type) (value, error) {
			return t.NewStr(*field(class)), nil
		}, func(_ *thread, class *object.Type, v value) error {
			s, ok := object.As[*object.Str](v)
			switch {
			case !ok:
				return object.TypeErrorf("can only assign string to %s.%s, not '%s'", class.Name, name, v.TypeName())
			case name == "__name__" && strings.IndexByte(s.String(), 0) >= 0:
				return object.ValueErrorf("type name must not contain null characters")
			}
			*field(class) = s.String()
			return nil
		})
	}
	text("__name__", func(class *object.Type) *string { return &class.Name })
	text("__qualname__", func(class *object.Type) *string { return &class.QualName })
	typeAttribute(d, "__module__", func(t *thread, class *object.Type) (value, error) {
		if !class.IsClass() {
			return t.NewStr(class.Module), nil
		}
		if module := class.Members().GetStr(object.NameModule); module.Present() {
			return module, nil
		}
		return value{}, object.AttributeErrorf("__module__")
	}, typeMemberSetter(object.NameModule))
}

func defineTypeAncestry(d *object.TypeDef) {
	d.Getter("__mro__", func(t *thread, self value) (value, error) {
		return t.NewTuple(typeValues(typeSelf(self).MRO)...), nil
	})
	typeAttribute(d, "__bases__", func(t *thread, class *object.Type) (value, error) {
		return t.NewTuple(typeValues(class.Bases)...), nil
	}, typeSetBases)
	d.Getter("__base__", func(t *thread, self value) (value, error) {
		bases := typeSelf(self).Bases
		switch len(bases) {
		case 0:
			return object.None, nil
		case 1:
			return object.Ref(bases[0]), nil
		}
		base, err := primaryBase(t, bases)
		return object.RefOrNone(base), err
	})
}

func typeValues(types []*object.Type) []value {
	values := make([]value, len(types))
	for i, typ := range types {
		values[i] = object.Ref(typ)
	}
	return values
}

func typeInit(_ *thread, a []value) (value, error) {
	switch n := len(a) - 2; {
	case n == 1 && a[1].Present():
		return value{}, object.TypeErrorf("type.__init__() takes no keyword arguments")
	case n != 1 && n != 3:
		return value{}, object.TypeErrorf("type.__init__() takes 1 or 3 arguments")
	}
	return object.None, nil
}

func typeCall(t *thread, a []value) (value, error) {
	args := slices.Clone(a[2:])
	var names []*object.Str
	if kwargs, ok := a[1].Object().(*object.Dict); ok {
		for name, v := range kwargs.All() {
			args, names = append(args, v), append(names, object.Self[*object.Str](name))
		}
	}
	t.Note(len(args) * object.ValueSize)
	return t.Instantiate(typeSelf(a[0]), args, names)
}

func typeMRO(t *thread, a []value) (value, error) {
	order, err := defaultMRO(t, typeSelf(a[0]))
	if err != nil {
		return value{}, err
	}
	return object.Ref(t.NewList(typeValues(order))), nil
}

func typeSubclasses(t *thread, a []value) (value, error) {
	class := typeSelf(a[0])
	var found []*object.Type
	if !class.IsClass() {
		for _, member := range Module.Members().All() {
			if native, ok := member.Object().(*object.Type); ok && slices.Contains(native.Bases, class) && !slices.Contains(found, native) {
				found = append(found, native)
			}
		}
	}
	found = append(found, t.Subclasses(class)...)
	return object.Ref(t.NewList(typeValues(found))), t.Spend(len(found))
}

func typeDict(t *thread, self value) (value, error) {
	return NewMappingProxy(t, object.Ref(typeSelf(self).Members())), nil
}

func typeDoc(t *thread, class *object.Type) (value, error) {
	doc := class.Members().GetStr(object.NameDoc).Or(object.None)
	if !class.IsClass() && !doc.IsInstance(object.StrType) {
		return object.None, nil
	}
	return t.Bind(doc, value{}, class)
}

// typeFlags returns the bits of CPython's __flags__ that mean something here.
func typeFlags(_ *thread, self value) (value, error) {
	class, bits := typeSelf(self), 0
	for bit, set := range [...]bool{
		5: class.Has(object.MatchesSequence), 6: class.Has(object.MatchesMapping), 8: !class.IsClass(), 9: class.IsClass(),
		10: class.Has(object.Subclassable), 20: class.Has(object.Abstract), 22: class.Has(object.MatchesSelf),
	} {
		if set {
			bits |= 1 << bit
		}
	}
	return object.Int(bits), nil
}

func typeAbstractMethods(_ *thread, self value) (value, error) {
	class := typeSelf(self)
	if methods := class.Members().GetStr(nameAbstractMethods); class != object.TypeType && methods.Present() {
		return methods, nil
	}
	return value{}, object.AttributeErrorf("__abstractmethods__")
}

func typeSetAbstractMethods(t *thread, self, v value) error {
	class := typeSelf(self)
	if v.Absent() && class.Members().GetStr(nameAbstractMethods).Absent() {
		return object.AttributeErrorf("__abstractmethods__")
	}
	abstract, err := t.Truth(v.Or(object.False))
	if err == nil {
		err = t.SetMember(class, nameAbstractMethods, v)
	}
	if err != nil {
		return err
	}
	if abstract != class.Has(object.Abstract) {
		class.Flags ^= object.Abstract
		t.ClassEpoch++
	}
	return nil
}
