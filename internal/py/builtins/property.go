package builtins

import "github.com/sandboa/sandboa/internal/py/object"

var nameIsAbstractMethod = object.StaticStr("__isabstractmethod__")

func init() {
	object.PropertyType.Define(defineProperty)
	object.ClassMethodType.Define(func(d *object.TypeDef) {
		defineDecorator(d, func() object.Object { return &object.ClassMethod{Decorated: object.Decorated{Func: object.None}} })
	})
	object.StaticMethodType.Define(func(d *object.TypeDef) {
		defineDecorator(d, func() object.Object { return &object.StaticMethod{Decorated: object.Decorated{Func: object.None}} })
		d.Callable()
	})
}

func propertySelf(v value) *object.Property { return object.Self[*object.Property](v) }

func propertyAccessors(p *object.Property) [3]value { return [3]value{p.Getter, p.Setter, p.Deleter} }

func defineProperty(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(144)
		return object.Ref(&object.Property{Getter: object.None, Setter: object.None, Deleter: object.None, Doc: object.None}), nil
	})
	d.Method("__init__(self, /, fget=None, fset=None, fdel=None, doc=None)", propertyInit)
	d.DataDescriptor()
	for i, names := range [...][2]string{{"fget", "getter"}, {"fset", "setter"}, {"fdel", "deleter"}} {
		d.Getter(names[0], func(_ *thread, self value) (value, error) { return propertyAccessors(propertySelf(self))[i], nil })
		d.Method(names[1]+"(self, function, /)", func(t *thread, a []value) (value, error) { return propertyWith(t, a[0], i, a[1]) })
	}
	d.Method("__set_name__(self, owner, name, /)", func(_ *thread, a []value) (value, error) {
		propertySelf(a[0]).Name = a[2]
		return object.None, nil
	})
	d.GetSet("__doc__", func(_ *thread, self value) (value, error) { return propertySelf(self).Doc, nil }, func(_ *thread, self, v value) error {
		propertySelf(self).Doc = v.Or(object.None)
		return nil
	})
	d.GetSet("__name__", propertyName, func(_ *thread, self, v value) error {
		propertySelf(self).Name = v
		return nil
	})
	d.Getter("__isabstractmethod__", func(t *thread, self value) (value, error) {
		for _, accessor := range propertyAccessors(propertySelf(self)) {
			if abstract, err := IsAbstractMethod(t, accessor); abstract || err != nil {
				return object.True, err
			}
		}
		return object.False, nil
	})
}

// IsAbstractMethod reports whether v has a true __isabstractmethod__.
func IsAbstractMethod(t *thread, v value) (bool, error) {
	flag, err := t.OptionalAttr(v, nameIsAbstractMethod)
	if err != nil || flag.Absent() {
		return false, err
	}
	return t.Truth(flag)
}

func propertyInit(t *thread, a []value) (value, error) {
	p := propertySelf(a[0])
	p.Getter, p.Setter, p.Deleter, p.Doc, p.Name, p.DocFromGetter = a[1], a[2], a[3], a[4], value{}, false
	if p.Doc.IsNone() && p.Getter.Given() {
		doc, err := t.OptionalAttr(p.Getter, object.NameDoc)
		if err != nil {
			return value{}, err
		}
		p.Doc, p.DocFromGetter = doc.Or(object.None), doc.Given()
	}
	if a[0].Type() == object.PropertyType {
		return object.None, nil
	}
	// A subclass's own __doc__ would hide the property's.
	err := t.SetAttr(a[0], object.NameDoc, p.Doc)
	p.Doc = object.None
	if !p.DocFromGetter && object.Matches(err, object.AttributeError) {
		err = nil
	}
	return object.None, err
}

func propertyName(t *thread, self value) (name value, err error) {
	p := propertySelf(self)
	if name = p.Name; name.Absent() && p.Getter.Given() {
		name, err = t.OptionalAttr(p.Getter, object.NameName)
	}
	if err == nil && name.Absent() {
		err = object.AttributeErrorf("'property' object has no attribute '__name__'")
	}
	return name, err
}

// propertyWith returns a copy of a property with one accessor replaced.
func propertyWith(t *thread, self value, which int, fn value) (value, error) {
	p := propertySelf(self)
	accessors, doc := propertyAccessors(p), p.Doc
	if fn.Given() {
		accessors[which] = fn
	}
	if p.DocFromGetter && accessors[0].Given() {
		doc = object.None
	}
	result, err := t.Call(object.Ref(self.Type()), accessors[0], accessors[1], accessors[2], doc)
	if copied, ok := object.As[*object.Property](result); ok {
		copied.Name = p.Name
	}
	return result, err
}

func decoratedSelf(v value) *object.Decorated {
	if m, ok := object.As[*object.ClassMethod](v); ok {
		return &m.Decorated
	}
	return &object.Self[*object.StaticMethod](v).Decorated
}

// defineDecorator defines what classmethod and staticmethod have in common.
func defineDecorator(d *object.TypeDef, blank func() object.Object) {
	name := d.Type().Name
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(80)
		return object.Ref(blank()), nil
	})
	d.Method("__init__(self, function, /)", decoratorInit)
	d.Descriptor()
	d.Generic()
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString("<" + name + "(")
		b.Repr(decoratedSelf(a[0]).Func)
		b.WriteString(")>")
		return b.Str()
	})
	function := func(_ *thread, self value) (value, error) { return decoratedSelf(self).Func, nil }
	d.Getter("__func__", function)
	d.Getter("__wrapped__", function)
	d.Getter("__dict__", instanceDict)
	d.Getter("__isabstractmethod__", func(t *thread, self value) (value, error) {
		abstract, err := IsAbstractMethod(t, decoratedSelf(self).Func)
		return object.Bool(abstract), err
	})
	for _, key := range [...]*object.Str{object.NameAnnotations, object.NameAnnotate} {
		d.GetSet(key.String(), func(t *thread, self value) (value, error) {
			if own := object.DictOf(self).GetStr(key); own.Present() {
				return own, nil
			}
			return t.GetAttr(decoratedSelf(self).Func, key)
		}, func(t *thread, self, v value) error {
			if v.Present() {
				return object.DictOf(self).SetStr(t, key, v)
			}
			_, err := object.DictOf(self).Delete(t, object.Ref(key))
			return err
		})
	}
}

func decoratorInit(t *thread, a []value) (value, error) {
	m := decoratedSelf(a[0])
	if m.Func.Given() {
		t.ClassEpoch++ // call sites may have cached the old function
	}
	m.Func = a[1]
	for _, name := range [...]*object.Str{object.NameModule, object.NameName, object.NameQualName, object.NameDoc} {
		v, err := t.OptionalAttr(a[1], name)
		if err == nil && v.Present() {
			err = t.SetAttr(a[0], name, v)
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.None, nil
}
