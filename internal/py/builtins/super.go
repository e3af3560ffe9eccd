package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

func init() { object.SuperType.Define(defineSuper) }

// superProxy looks up names in the part of start's MRO that follows class. An unbound one has no start.
type superProxy struct {
	object.Header
	class, start *object.Type
	self         value
}

func (*superProxy) Type() *object.Type { return object.SuperType }

func (s *superProxy) Walk(w *object.Walker) {
	w.Add(48)
	object.Visit(w, s.class, s.start)
	w.Value(s.self)
}

// Get implements object.Descriptor.
func (s *superProxy) Get(t *thread, instance value, _ *object.Type) (value, error) {
	if instance.Absent() || s.start != nil || s.class == nil {
		return object.Ref(s), nil
	}
	return t.Call(object.Ref(object.SuperType), object.Ref(s.class), instance)
}

func superSelf(v value) *superProxy { return object.Self[*superProxy](v) }

func defineSuper(d *object.TypeDef) {
	d.Doc("A proxy that finds attributes in the classes that follow a given one.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(48)
		return object.Ref(&superProxy{self: object.None}), nil
	})
	d.Method("__init__(self, type=?, object=None, /)", superInit)
	d.Method("__get__(self, instance, owner=None, /)", func(t *thread, a []value) (value, error) {
		if s := superSelf(a[0]); a[1].Given() && s.start == nil && s.class != nil {
			return t.Call(object.Ref(a[0].Type()), object.Ref(s.class), a[1])
		}
		return a[0], nil
	})
	d.Method("__getattribute__(self, name, /)", attributeHook(superAttribute))
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		s, class, instance := superSelf(a[0]), "NULL", "NULL"
		if s.class != nil {
			class = s.class.MessageName()
		}
		if s.start != nil {
			instance = "<" + s.start.MessageName() + " object>"
		}
		return t.NewStr("<super: <class '" + class + "'>, " + instance + ">"), nil
	})
	d.Getter("__thisclass__", func(_ *thread, self value) (value, error) { return object.RefOrNone(superSelf(self).class), nil })
	d.Getter("__self_class__", func(_ *thread, self value) (value, error) { return object.RefOrNone(superSelf(self).start), nil })
	d.Getter("__self__", func(_ *thread, self value) (value, error) { return superSelf(self).self, nil })
}

func superInit(t *thread, a []value) (_ value, err error) {
	given, self := a[1], a[2]
	if given.Absent() {
		if given, self, err = vm.ImplicitSuper(t); err != nil {
			return value{}, err
		}
	}
	class, ok := given.Object().(*object.Type)
	if !ok {
		return value{}, object.TypeErrorf("super() argument 1 must be a type, not %s", given.TypeName())
	}
	var start *object.Type
	if !self.IsNone() {
		if start, err = superStart(t, class, self); err != nil {
			return value{}, err
		}
	}
	s := superSelf(a[0])
	s.class, s.start, s.self = class, start, self
	return object.None, nil
}

func superStart(t *thread, class *object.Type, self value) (*object.Type, error) {
	selfClass, isType := self.Object().(*object.Type)
	if isType && selfClass.IsSubtype(class) {
		return selfClass, nil
	}
	if self.IsInstance(class) {
		return self.Type(), nil
	}
	claimed, err := t.OptionalAttr(self, object.NameClass)
	if other, ok := claimed.Object().(*object.Type); err != nil || ok && other.IsSubtype(class) {
		return other, err
	}
	what := "instance of " + self.TypeName()
	if isType {
		what = "type " + selfClass.MessageName()
	}
	return nil, object.TypeErrorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", what, class.MessageName())
}

func superAttribute(t *thread, self value, name *object.Str) (value, error) {
	if s := superSelf(self); s.start != nil && name.String() != "__class__" {
		if v, err := t.SuperAttr(s.class, s.start, s.self, name); err != nil || v.Present() {
			return v, err
		}
	}
	return t.GenericAttr(self, name)
}
