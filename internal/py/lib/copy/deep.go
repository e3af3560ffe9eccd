package copy

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// copier copies the parts of an object: deeply if it has a memo, else not at all.
type copier struct {
	t *thread
	// memo maps the id of each object that has been copied to its copy.
	memo value
}

func (c copier) part(v value) (value, error) {
	if c.memo.Absent() {
		return v, nil
	}
	return c.deep(v)
}

func (c copier) remember(original, copied value) error {
	if c.memo.Absent() {
		return nil
	}
	return c.t.SetItem(c.memo, object.Int64(c.t.ID(original)), copied)
}

// recall returns the copy that has been made of v, or absent.
func (c copier) recall(v value) (value, error) {
	memo, ok := object.As[*object.Dict](c.memo)
	if !ok {
		return value{}, object.WrongArgument("deepcopy() argument 'memo'", "dict", c.memo)
	}
	return memo.Get(c.t, object.Int64(c.t.ID(v)))
}

func (c copier) deep(v value) (value, error) {
	t := c.t
	if isAtomic(v) {
		return v, t.Tick()
	}
	if copied, err := c.recall(v); err != nil || copied.Present() {
		return copied, err
	}
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	scope := t.OpenScope()
	copied, err := c.fresh(v)
	if err == nil && !copied.Is(v) {
		err = c.remember(v, copied)
	}
	t.CloseScope(scope)
	t.Leave()
	return copied, err
}

func (c copier) fresh(v value) (value, error) {
	t := c.t
	switch o := v.Object().(type) {
	case *object.List:
		l, err := t.NewListCap(len(o.Items))
		if err == nil {
			err = c.remember(v, object.Ref(l))
		}
		if err != nil {
			return value{}, err
		}
		return object.Ref(l), c.eachPart(v, func(item value) error { return l.Append(t, item) })
	case *object.Dict:
		d := object.Ref(t.NewDict())
		if err := c.remember(v, d); err != nil {
			return value{}, err
		}
		return d, c.setItems(d, object.Ref(o.IteratePart(t, object.DictItems)))
	case *object.Tuple:
		return c.tuple(o)
	case *object.BoundMethod:
		self, err := c.deep(o.Self)
		return t.NewBoundMethod(o.Func, self), err
	}
	hook, err := t.OptionalAttr(v, nameDeepCopy)
	switch {
	case err != nil:
		return value{}, err
	case hook.Given():
		return t.Call(hook, c.memo)
	}
	return c.rebuild(v)
}

func (c copier) eachPart(iterable value, visit func(value) error) error {
	return c.t.Each(iterable, func(item value) error {
		item, err := c.part(item)
		if err != nil {
			return err
		}
		return visit(item)
	})
}

func (c copier) parts(iterable value) ([]value, error) {
	l := c.t.NewList(nil)
	err := c.eachPart(iterable, func(item value) error { return l.Append(c.t, item) })
	return l.Items, err
}

func (c copier) tuple(original *object.Tuple) (value, error) {
	v := object.Ref(original)
	items, err := c.parts(v)
	if err != nil || slices.EqualFunc(items, original.Items, value.Is) {
		return v, err
	}
	// A tuple that contains itself has been copied on the way.
	copied, err := c.recall(v)
	return copied.Or(c.t.NewTuple(items...)), err
}

func (c copier) setItems(target, pairs value) error {
	set := func(key, v value) (err error) {
		if key, err = c.part(key); err != nil {
			return err
		}
		if v, err = c.part(v); err != nil {
			return err
		}
		return c.t.SetItem(target, key, v)
	}
	return c.t.EachUnpackedPair(pairs, set)
}

// reducerOf returns the function that copyreg has for a type, or absent.
func reducerOf(t *thread, typ *object.Type) (value, error) {
	if copyreg, ok := t.Modules.GetName("copyreg").Object().(*object.Module); ok {
		if table, ok := object.As[*object.Dict](copyreg.Dict().GetName("dispatch_table")); ok {
			return table.Get(t, object.Ref(typ))
		}
	}
	return value{}, nil
}

// isPlain reports whether an instance is only its class and its __dict__, with nothing that changes how it is reduced or rebuilt.
func isPlain(t *thread, instance *object.Instance) bool {
	class := instance.Type()
	if !class.IsClass() || class.Native != object.ObjectType || class.Has(object.HasSlots) || class.Has(object.Abstract) || !class.Has(object.HasDict) {
		return false
	}
	for _, name := range [...]*object.Str{nameReduceEx, nameReduce, nameGetState, object.NameNew, object.NameGetAttribute} {
		if !t.Inherits(class, name, object.ObjectType) {
			return false
		}
	}
	for _, name := range [...]*object.Str{nameSetState, nameNewArgs, nameNewArgsEx, object.NameGetAttr} {
		if t.Lookup(class, name).Present() {
			return false
		}
	}
	attributes := instance.Dict()
	return attributes.GetStr(nameReduceEx).Absent() && attributes.GetStr(nameGetState).Absent()
}

func (c copier) plainInstance(original *object.Instance) (value, error) {
	instance := c.t.NewInstance(original.Type())
	copied := object.Ref(instance)
	c.t.Keep(copied)
	if err := c.remember(object.Ref(original), copied); err != nil || original.Dict().Len() == 0 {
		return copied, err
	}
	state, err := c.part(object.Ref(original.Dict()))
	if err != nil {
		return value{}, err
	}
	if attributes, ok := state.Object().(*object.Dict); ok {
		return copied, instance.Dict().Merge(c.t, attributes)
	}
	_, err = c.t.CallMethod(object.Ref(instance.Dict()), nameUpdate, state) // the caller's memo can hold anything
	return copied, err
}

// rebuild makes a copy from an object's reduction, which comes from copyreg or else from the object.
func (c copier) rebuild(v value) (value, error) {
	t := c.t
	reducer, err := reducerOf(t, v.Type())
	if err != nil {
		return value{}, err
	}
	var reduced value
	switch instance, _ := v.Object().(*object.Instance); {
	case reducer.Present():
		reduced, err = t.Call(reducer, v)
	case instance != nil && isPlain(t, instance):
		return c.plainInstance(instance)
	default:
		reduced, err = t.CallMethod(v, nameReduceEx, object.Int(4))
	}
	if err != nil || reduced.IsInstance(object.StrType) {
		return v, err
	}
	recipe, err := t.ToTuple(reduced)
	if err != nil {
		return value{}, err
	}
	t.Keep(object.Ref(recipe))
	var steps [5]value
	if n := copy(steps[:], recipe.Items); n < 2 || n < len(recipe.Items) {
		return value{}, object.TypeErrorf("__reduce__ must return a string or a tuple of 2 to 5 items for an object to be copied")
	}
	maker, state, items, pairs := steps[0], steps[2], steps[3], steps[4]
	args, err := c.parts(steps[1])
	if err != nil {
		return value{}, err
	}
	copied, err := t.CallWith(maker, args, value{})
	if err != nil {
		return value{}, err
	}
	t.Keep(copied)
	if err = c.remember(v, copied); err == nil && state.Given() {
		err = c.restore(copied, state)
	}
	if err == nil && items.Given() {
		err = c.eachPart(items, func(item value) error {
			_, err := t.CallMethod(copied, nameAppend, item)
			return err
		})
	}
	if err == nil && pairs.Given() {
		err = c.setItems(copied, pairs)
	}
	return copied, err
}

// restore gives a copy its state: through __setstate__, or as its __dict__, or as a pair of that and its slots.
func (c copier) restore(copied, state value) error {
	t := c.t
	state, err := c.part(state)
	if err != nil {
		return err
	}
	hook, err := t.OptionalAttr(copied, nameSetState)
	if hook.Present() {
		_, err = t.Call(hook, state)
	}
	if err != nil || hook.Present() {
		return err
	}
	slots := object.None
	if pair, ok := object.As[*object.Tuple](state); ok && len(pair.Items) == 2 {
		state, slots = pair.Items[0], pair.Items[1]
	}
	if !state.IsNone() {
		attributes, err := t.GetAttr(copied, object.NameDict)
		if err == nil {
			_, err = t.CallMethod(attributes, nameUpdate, state)
		}
		if err != nil {
			return err
		}
	}
	_, err = t.EachPair(slots, func(key, v value) error {
		name, ok := object.As[*object.Str](key)
		if !ok {
			return object.TypeErrorf("attribute name must be string, not '%s'", key.TypeName())
		}
		return t.SetAttr(copied, name, v)
	})
	return err
}
