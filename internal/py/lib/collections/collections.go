// Package collections is Python's collections module.
package collections

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed wrappers.py
var wrappersSource string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "collections", Define: define},
		&object.ModuleSpec{Name: "_collections_wrappers", Source: wrappersSource},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Containers beyond dict, list, set and tuple.")
	d.Type(dequeType, defaultDictType, orderedDictType, counterType)
	d.Func("namedtuple(typename, field_names, *, rename=False, defaults=None, module=None)", namedTuple)
	d.Forward("_collections_wrappers", "ChainMap", "UserDict", "UserList", "UserString")
	d.Submodules("abc")
	d.Exports("ChainMap", "Counter", "OrderedDict", "UserDict", "UserList", "UserString", "defaultdict", "deque", "namedtuple")
}

var (
	nameGet      = object.StaticStr("get")
	nameGetState = object.StaticStr("__getstate__")
	nameItems    = object.StaticStr("items")
	nameUpdate   = object.StaticStr("update")
)

func dictOf(self value) *object.Dict { return object.Self[*object.Dict](self) }

// eachItem calls visit with each pair of mapping.items().
func eachItem(t *thread, mapping value, visit func(key, v value) error) error {
	items, err := t.CallMethod(mapping, nameItems)
	if err != nil {
		return err
	}
	return t.EachUnpackedPair(items, visit)
}

// itemsIterator returns iter(mapping.items()), for __reduce__.
func itemsIterator(t *thread, mapping value) (value, error) {
	items, err := t.CallMethod(mapping, nameItems)
	if err != nil {
		return value{}, err
	}
	it, err := t.Iter(items)
	if err != nil {
		return value{}, err
	}
	return object.IteratorValue(it), nil
}

// callRepr returns the text of a call of self's type, as in "Counter({'a': 1})". An absent argument is left out.
func callRepr(t *thread, self, argument value) (value, error) {
	b := t.NewBuilder()
	b.WriteString(self.Type().Name)
	b.Byte('(')
	if argument.Present() {
		b.Repr(argument)
	}
	b.Byte(')')
	return b.Str()
}
