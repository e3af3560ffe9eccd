package builtins

import "github.com/sandboa/sandboa/internal/py/object"

func init() { object.ModuleType.Define(defineModuleType) }

func defineModuleType(d *object.TypeDef) {
	d.Doc("A namespace that can be imported.")
	d.New("(cls, /, *args, **kwargs)", moduleNew)
	d.Method("__init__(self, /, name, doc=None)", moduleInit)
	d.Method("__repr__(self, /)", moduleRepr)
	d.Method("__dir__(self, /)", moduleDir)
	d.Getter("__dict__", instanceDict)
	defineModuleAnnotations(d)
}

func moduleNew(t *thread, a []value) (value, error) {
	namespace := t.NewDict()
	m := object.Ref(t.NewModule(namespace))
	if class := typeSelf(a[0]); class != object.ModuleType {
		m = t.NewDerived(class, m)
		object.Self[*object.Derived](m).SetDict(namespace)
	}
	return m, nil
}

func moduleInit(t *thread, a []value) (value, error) {
	if !a[1].IsInstance(object.StrType) {
		return value{}, object.TypeErrorf("module() argument 'name' must be str, not %s", a[1].TypeName())
	}
	namespace := object.Self[*object.Module](a[0]).Dict()
	values := [...]value{a[1], a[2], object.None, object.None, object.None}
	for i, name := range [...]string{"__name__", "__doc__", "__package__", "__loader__", "__spec__"} {
		if err := namespace.SetName(t, name, values[i]); err != nil {
			return value{}, err
		}
	}
	return object.None, nil
}

func moduleRepr(t *thread, a []value) (value, error) {
	m := object.Self[*object.Module](a[0])
	b := t.NewBuilder()
	b.WriteString("<module ")
	b.Repr(m.Dict().GetStr(object.NameName).Or(t.NewStr("?")))
	if file := m.Dict().GetStr(object.NameFile); file.Given() {
		b.WriteString(" from ")
		b.Repr(file)
	} else if m.Spec() != nil {
		b.WriteString(" (built-in)")
	}
	b.Byte('>')
	return b.Str()
}
