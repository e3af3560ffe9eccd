// Package functools is Python's functools module.
package functools

import (
	_ "embed"
	"sync"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed decorators.py
var decoratorsSource string

var keyWrapperType = object.NewType("functools.KeyWrapper", nil, 0)

const cacheInfoSource = `from collections import namedtuple
_CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize", module="functools")`

func init() {
	keyWrapperType.Define(defineKeyWrapper)
	object.RegisterModule(
		&object.ModuleSpec{Name: "functools", Define: define},
		&object.ModuleSpec{Name: "_functools_decorators", Source: decoratorsSource},
		&object.ModuleSpec{Name: "_functools_cache_info", Source: cacheInfoSource},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Functions that take or make other functions.")
	d.Type(partialType, cachedFunctionType)
	d.Value("Placeholder", thePlaceholder)
	d.Value("WRAPPER_ASSIGNMENTS", wrapperAssignments())
	d.Value("WRAPPER_UPDATES", wrapperUpdates())
	d.Func("reduce(function, iterable, /, initial=?)", reduce)
	d.Func("cmp_to_key(mycmp)", func(t *thread, a []value) (value, error) { return newKeyWrapper(t, a[0], value{}), nil })
	update := d.Func("update_wrapper(wrapper, wrapped, assigned=?, updated=?)", func(t *thread, a []value) (value, error) {
		return a[0], updateWrapper(t, a[0], a[1], a[2].Or(wrapperAssignments()), a[3].Or(wrapperUpdates()))
	})
	d.Func("wraps(wrapped, assigned=?, updated=?)", func(t *thread, a []value) (value, error) {
		args := []value{object.Ref(update), a[0], a[1].Or(wrapperAssignments()), a[2].Or(wrapperUpdates())}
		return t.CallKeywords(object.Ref(partialType), args, wrapsKeywords)
	})
	defineCaches(d)
	d.Forward("_functools_cache_info", "_CacheInfo")
	d.Forward("_functools_decorators", "total_ordering", "cached_property", "partialmethod", "singledispatch", "singledispatchmethod")
	d.Exports("update_wrapper", "wraps", "WRAPPER_ASSIGNMENTS", "WRAPPER_UPDATES", "total_ordering", "cache", "cmp_to_key",
		"lru_cache", "reduce", "partial", "partialmethod", "singledispatch", "singledispatchmethod", "cached_property", "Placeholder")
}

var (
	nameUpdate    = object.StaticStr("update")
	nameWrapped   = object.StaticStr("__wrapped__")
	wrapsKeywords = []*object.Str{object.StaticStr("wrapped"), object.StaticStr("assigned"), object.StaticStr("updated")}

	wrapperAssignments = namesTuple(object.NameModule, object.NameName, object.NameQualName, object.NameDoc, object.NameAnnotate, object.NameTypeParams)
	wrapperUpdates     = namesTuple(object.NameDict)
)

func namesTuple(names ...*object.Str) func() value {
	return sync.OnceValue(func() value {
		items := make([]value, len(names))
		for i, name := range names {
			items[i] = object.Ref(name)
		}
		return object.Ref(object.StaticTuple(items...))
	})
}

func eachName(t *thread, names value, visit func(*object.Str) error) error {
	return t.Each(names, func(v value) error {
		name, ok := object.As[*object.Str](v)
		if !ok {
			return object.TypeErrorf("attribute name must be string, not '%s'", v.TypeName())
		}
		return visit(name)
	})
}

func updateWrapper(t *thread, wrapper, wrapped, assigned, updated value) error {
	err := eachName(t, assigned, func(name *object.Str) error {
		v, err := t.OptionalAttr(wrapped, name)
		if err != nil || v.Absent() {
			return err
		}
		return t.SetAttr(wrapper, name, v)
	})
	if err != nil {
		return err
	}
	err = eachName(t, updated, func(name *object.Str) error {
		target, err := t.GetAttr(wrapper, name)
		if err != nil {
			return err
		}
		source, err := t.OptionalAttr(wrapped, name)
		if err == nil {
			_, err = t.CallMethod(target, nameUpdate, source.Or(object.Ref(t.NewDict())))
		}
		return err
	})
	if err != nil {
		return err
	}
	return t.SetAttr(wrapper, nameWrapped, wrapped)
}

func reduce(t *thread, a []value) (value, error) {
	if !t.IsIterable(a[1]) {
		return value{}, object.TypeErrorf("reduce() arg 2 must support iteration")
	}
	total := t.NewCell(a[2])
	t.Keep(object.Ref(total))
	err := t.Each(a[1], func(v value) (err error) {
		if total.Value.Present() {
			if v, err = t.Call(a[0], total.Value, v); err != nil {
				return err
			}
		}
		total.Value = v
		return nil
	})
	if err == nil && total.Value.Absent() {
		err = object.TypeErrorf("reduce() of empty iterable with no initial value")
	}
	return total.Value, err
}

// keyWrapper is both the result of cmp_to_key, which has no item, and the keys that it makes.
type keyWrapper struct {
	object.Header
	compare, item value
}

func newKeyWrapper(t *thread, compare, item value) value {
	t.Note(64)
	return object.Ref(&keyWrapper{compare: compare, item: item})
}

func (*keyWrapper) Type() *object.Type { return keyWrapperType }

func (k *keyWrapper) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(k.compare, k.item)
}

func defineKeyWrapper(d *object.TypeDef) {
	d.Unhashable()
	d.Method("__call__(self, /, obj)", func(t *thread, a []value) (value, error) {
		return newKeyWrapper(t, object.Self[*keyWrapper](a[0]).compare, a[1]), nil
	})
	d.Getter("obj", func(_ *thread, self value) (value, error) {
		return object.Self[*keyWrapper](self).item.Or(object.None), nil
	})
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		left := object.Self[*keyWrapper](self)
		right, ok := other.Object().(*keyWrapper)
		switch {
		case !ok:
			return value{}, object.TypeErrorf("other argument must be K instance")
		case left.item.Absent() || right.item.Absent():
			return value{}, object.AttributeErrorf("object")
		}
		sign, err := t.Call(left.compare, left.item, right.item)
		if err != nil {
			return value{}, err
		}
		return t.Compare(o, sign, object.Int(0))
	})
}
