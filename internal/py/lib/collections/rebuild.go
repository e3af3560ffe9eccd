package collections

import "github.com/sandboa/sandboa/internal/py/object"

// This file has the recipes by which a checkpoint holds the containers, and the parts of a named tuple's class.

// Recipe implements object.Rebuildable.
func (d *orderedDict) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "ordered_dict", Args: []value{object.Ref(d.Type())}, State: []value{d.Unwrap()}}
}

// Restore implements object.Restorable.
func (d *orderedDict) Restore(t *thread, state []value) error {
	return restoreEntries(t, &d.dict, state)
}

// restoreEntries has nothing to do if the loader has filled the dict in place.
func restoreEntries(t *thread, own *object.Dict, state []value) error {
	if !object.Fits(state, object.DictType) {
		return object.ErrRecipe
	}
	return own.Merge(t, object.Self[*object.Dict](state[0]))
}

// Recipe implements object.Rebuildable.
func (*orderedView) Recipe(*thread) object.Recipe {
	return object.Recipe{Refusal: "a view of an OrderedDict"}
}

// Recipe implements object.Rebuildable.
func (d *defaultDict) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "defaultdict", State: []value{d.Unwrap(), d.factory}}
}

// Restore implements object.Restorable.
func (d *defaultDict) Restore(t *thread, state []value) error {
	if !object.Fits(state, object.DictType, nil) {
		return object.ErrRecipe
	}
	d.factory = state[1]
	return restoreEntries(t, &d.dict, state)
}

// Recipe implements object.Rebuildable.
func (q *deque) Recipe(*thread) object.Recipe {
	state := make([]value, 1+q.size)
	state[0] = object.Int(q.limit)
	q.copyTo(state[1:])
	return object.Recipe{Name: "deque", State: state}
}

// Restore implements object.Restorable.
func (q *deque) Restore(t *thread, state []value) error {
	if !object.Fits(state, object.IntType) || state[0].SmallInt() < unbounded {
		return object.ErrRecipe
	}
	q.clear()
	q.limit = int(state[0].SmallInt())
	for _, item := range state[1:] {
		if err := q.push(t, item.Or(object.None), false); err != nil {
			return err
		}
	}
	return nil
}

// Recipe implements object.Rebuildable.
func (g *fieldGetter) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "tuple_field", Args: []value{object.Int(g.index)}, State: []value{g.doc}}
}

// Restore implements object.Restorable.
func (g *fieldGetter) Restore(_ *thread, state []value) error {
	if len(state) != 1 {
		return object.ErrRecipe
	}
	g.doc = state[0]
	return nil
}

// Recipe implements object.Rebuildable.
func (c *tupleConstructor) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "tuple_constructor", Args: []value{object.Ref(c.name), object.Ref(c.fields)}, State: []value{c.defaults}}
}

// Restore implements object.Restorable.
func (c *tupleConstructor) Restore(_ *thread, state []value) error {
	if !object.Fits(state, nil) || !state[0].IsNone() && !state[0].IsInstance(object.TupleType) {
		return object.ErrRecipe
	}
	c.defaults = state[0]
	return nil
}

func makeTupleConstructor(t *thread, a []value) (value, error) {
	if !object.Fits(a, object.StrType, object.TupleType) {
		return value{}, object.ErrRecipe
	}
	name, fields := object.Self[*object.Str](a[0]), object.Self[*object.Tuple](a[1])
	for _, field := range fields.Items {
		if field.Type() != object.StrType {
			return value{}, object.ErrRecipe
		}
	}
	return newTupleConstructor(t, name, fields, object.None), nil
}

// SharedMethod returns the method that all named tuples have under a name, or absent.
func SharedMethod(name string) value {
	for _, method := range namedTupleMethods() {
		if method.Name == name {
			return object.Ref(method)
		}
	}
	return value{}
}

func init() {
	object.RegisterMaker("ordered_dict", 1, func(t *thread, a []value) (value, error) { return t.Blank(orderedDictType, a[0]) })
	object.RegisterMaker("defaultdict", 0, func(t *thread, _ []value) (value, error) { return t.Call(object.Ref(defaultDictType)) })
	object.RegisterMaker("deque", 0, func(t *thread, _ []value) (value, error) { return t.Call(object.Ref(dequeType)) })
	object.RegisterMaker("tuple_constructor", 2, makeTupleConstructor)
	object.RegisterMaker("tuple_field", 1, func(t *thread, a []value) (value, error) {
		if !object.Fits(a, object.IntType) || a[0].SmallInt() < 0 {
			return value{}, object.ErrRecipe
		}
		t.Note(fieldGetterSize)
		return object.Ref(&fieldGetter{index: int(a[0].SmallInt())}), nil
	})
}
