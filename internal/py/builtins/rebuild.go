package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// This file has the recipes by which a checkpoint holds classes, proxies and views.

// BareClass makes a class with no members of its own. It runs no metaclass, __init_subclass__
// or __set_name__. slots is the value of __slots__, or None.
func BareClass(t *thread, meta *object.Type, name string, given []value, slots value) (*object.Type, error) {
	bases, err := typeBases(t, given)
	if err != nil {
		return nil, err
	}
	winner, err := t.Metaclass(meta, given)
	if err != nil {
		return nil, err
	}
	if winner != meta || !meta.IsSubtype(object.TypeType) || !HasUsualOrder(t, meta) {
		return nil, object.ErrRecipe
	}
	namespace := t.NewDict()
	if !slots.IsNone() {
		if err := namespace.SetStr(t, object.NameSlots, slots); err != nil {
			return nil, err
		}
	}
	return buildClass(t, meta, name, bases, namespace)
}

// HasUsualOrder reports whether a metaclass leaves the order of its classes' bases to type.
func HasUsualOrder(t *thread, meta *object.Type) bool {
	return t.Inherits(meta, nameMRO, object.TypeType)
}

// Recipe implements object.Rebuildable.
func (p *mappingProxy) Recipe(*thread) object.Recipe {
	if p.mapping.IsShared() {
		return object.Recipe{Refusal: "the namespace of a built-in type"}
	}
	return object.Recipe{Name: "mappingproxy", Args: []value{p.mapping}}
}

var viewMethods = map[object.DictPart]string{object.DictKeys: "keys", object.DictValues: "values", object.DictItems: "items"}

// Recipe implements object.Rebuildable.
func (v *DictView) Recipe(t *thread) object.Recipe {
	return object.Recipe{Name: "view", Args: []value{object.Ref(v.Dict), t.NewStr(viewMethods[v.Part])}}
}

// Recipe implements object.Rebuildable.
func (g *genericAlias) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "alias", Args: []value{g.origin, object.Ref(g.args), object.Bool(g.unpacked)}}
}

// Recipe implements object.Rebuildable.
func (u *union) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "union", Args: []value{object.Ref(u.args)}}
}

// ClassAttribute makes the descriptor of __dict__ or __weakref__ for a class. It returns absent for another name.
func ClassAttribute(class *object.Type, name string) value {
	switch name {
	case "__dict__":
		return object.Ref(object.NewGetSet(class, name, instanceDict, setInstanceDict))
	case "__weakref__":
		return object.Ref(object.NewGetSet(class, name, constantGetter(object.None), nil))
	}
	return value{}
}

func init() {
	object.RegisterMaker("alias", 3, func(t *thread, a []value) (value, error) {
		if !object.Fits(a, nil, object.TupleType) {
			return value{}, object.ErrRecipe
		}
		t.Note(64)
		return object.Ref(&genericAlias{origin: a[0], typeArguments: typeArguments{args: object.Self[*object.Tuple](a[1])}, unpacked: a[2].Is(object.True)}), nil
	})
	object.RegisterMaker("union", 1, func(t *thread, a []value) (value, error) {
		if !object.Fits(a, object.TupleType) {
			return value{}, object.ErrRecipe
		}
		t.Note(32)
		return object.Ref(&union{typeArguments: typeArguments{args: object.Self[*object.Tuple](a[0])}}), nil
	})
	object.RegisterMaker("mappingproxy", 1, func(t *thread, a []value) (value, error) { return NewMappingProxy(t, a[0]), nil })
	object.RegisterMaker("view", 2, func(t *thread, a []value) (value, error) {
		method, isText := a[1].Object().(*object.Str)
		if !isText || a[0].Type() != object.DictType || !slices.Contains([]string{"keys", "values", "items"}, method.String()) {
			return value{}, object.ErrRecipe
		}
		return t.CallMethod(a[0], method)
	})
}
