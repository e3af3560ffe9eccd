// Package abc is Python's abc and collections.abc modules.
package abc

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed decorators.py
	decoratorsSource string
	//go:embed containers.py
	containersSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "abc", Define: define, Init: addBaseClass},
		&object.ModuleSpec{Name: "_abc", Define: defineInternals},
		&object.ModuleSpec{Name: "_abc_decorators", Source: decoratorsSource},
		&object.ModuleSpec{Name: "_collections_abc", Source: "from collections.abc import *\n" +
			"dict_keys, dict_values, dict_items = type({}.keys()), type({}.values()), type({}.items())\n" +
			"def _check_methods(C, *methods): return all(getattr(C, m, None) is not None for m in methods) or NotImplemented"},
		&object.ModuleSpec{Name: "collections.abc", Source: containersSource},
	)
}

var nameIsAbstract = object.StaticStr("__isabstractmethod__")

func define(d *object.ModuleDef) {
	d.Doc("Abstract base classes.")
	d.Type(metaType)
	d.Func("abstractmethod(funcobj)", func(t *thread, a []value) (value, error) {
		return a[0], t.SetAttr(a[0], nameIsAbstract, object.True)
	})
	d.Func("get_cache_token()", func(t *thread, _ []value) (value, error) {
		return object.Int(object.State[registrations](t).count), nil
	})
	d.Func("update_abstractmethods(cls)", func(t *thread, a []value) (value, error) {
		if class, ok := a[0].Object().(*object.Type); ok && registryOf(class) != nil {
			return a[0], findAbstractMethods(t, class)
		}
		return a[0], nil
	})
	d.Forward("_abc_decorators", "abstractclassmethod", "abstractstaticmethod", "abstractproperty")
}

func addBaseClass(t *thread, m *object.Module) error {
	namespace := t.NewDict()
	if err := namespace.SetStr(t, object.NameModule, t.NewStr("abc")); err != nil {
		return err
	}
	if err := namespace.SetStr(t, object.NameSlots, object.Ref(object.EmptyTuple)); err != nil {
		return err
	}
	base, err := t.Call(object.Ref(metaType), t.NewStr("ABC"), object.Ref(object.EmptyTuple), object.Ref(namespace))
	if err != nil {
		return err
	}
	return m.Dict().SetName(t, "ABC", base)
}

func defineInternals(d *object.ModuleDef) {
	d.Func("searching_subclasses()", func(t *thread, _ []value) (value, error) {
		return object.Bool(object.State[registrations](t).searches > 0), nil
	})
	for i, flag := range [...]object.TypeFlags{object.MatchesSequence, object.MatchesMapping} {
		d.Func([...]string{"match_as_sequence", "match_as_mapping"}[i]+"(cls, /)", func(t *thread, a []value) (value, error) {
			if class, ok := a[0].Object().(*object.Type); ok {
				setMatchFlag(t, class, flag)
			}
			return a[0], nil
		})
	}
}
