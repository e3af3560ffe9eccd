package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

var nameDirSort = object.StaticStr("sort")

func init() {
	groups = append(groups, func(d *object.ModuleDef) { d.Func("dir(object=?, /)", dir) })
}

func dir(t *thread, a []value) (names value, err error) {
	if a[0].Absent() {
		if names, err = vm.Locals(t); err == nil {
			names, err = t.CallMethod(names, object.NameKeys)
		}
	} else if names, err = t.CallSpecial(a[0], object.NameDir); err == nil && names.Absent() {
		err = object.TypeErrorf("object does not provide __dir__")
	}
	if err != nil {
		return value{}, err
	}
	list, err := t.ToList(names)
	if err == nil {
		_, err = t.CallMethod(object.Ref(list), nameDirSort)
	}
	return object.Ref(list), err
}

// dirOf lists the keys of own, which may be nil, and the members of class and its ancestors.
func dirOf(t *thread, own *object.Dict, class *object.Type) (value, error) {
	names := t.NewDict()
	if own != nil {
		if err := names.Merge(t, own); err != nil {
			return value{}, err
		}
	}
	for _, base := range class.MRO {
		if err := names.Merge(t, base.Members()); err != nil {
			return value{}, err
		}
	}
	list, err := t.ToList(object.Ref(names))
	return object.Ref(list), err
}

func typeDir(t *thread, a []value) (value, error) { return dirOf(t, nil, typeSelf(a[0])) }

func objectDir(t *thread, a []value) (value, error) {
	attributes, err := t.OptionalAttr(a[0], object.NameDict)
	if err != nil {
		return value{}, err
	}
	claimed, err := t.OptionalAttr(a[0], object.NameClass)
	if err != nil {
		return value{}, err
	}
	class, ok := claimed.Object().(*object.Type)
	if !ok {
		class = a[0].Type()
	}
	own, _ := object.As[*object.Dict](attributes)
	return dirOf(t, own, class)
}

func moduleDir(t *thread, a []value) (value, error) {
	m := object.Self[*object.Module](a[0])
	if hook := m.Dict().GetStr(object.NameDir); hook.Present() {
		return t.Call(hook)
	}
	names, err := t.ToList(object.Ref(m.Dict()))
	for _, name := range m.ForwardedNames() {
		if err == nil && m.Dict().GetName(name).Absent() {
			err = names.Append(t, t.NewStr(name))
		}
	}
	return object.Ref(names), err
}
