package pickle

import "github.com/sandboa/sandboa/internal/py/object"

var (
	nameReduceEx     = object.StaticStr("__reduce_ex__")
	nameReduce       = object.StaticStr("__reduce__")
	nameGetState     = object.StaticStr("__getstate__")
	nameGetNewArgs   = object.StaticStr("__getnewargs__")
	nameGetNewArgsEx = object.StaticStr("__getnewargs_ex__")
	nameWriting      = object.StaticStr("_pickle")
	nameDispatch     = object.StaticStr("dispatch_table")
	nameGet          = object.StaticStr("get")
)

// help calls a function of the Python half of the writer.
func (w *writer) help(function string, args ...value) (value, error) {
	helper, err := w.t.ImportFrom("_pickle", function)
	if err != nil {
		return value{}, err
	}
	return w.t.Call(helper, args...)
}

func (w *writer) saveLargeInt(v value) error {
	encoded, err := w.help("_int_as_bytes", v)
	if err != nil {
		return err
	}
	data, err := w.t.BytesOf(encoded)
	if err != nil {
		return err
	}
	return w.writeSized(data, opLong1, opLong4, 0)
}

func (w *writer) saveRarer(v value) error {
	t := w.t
	switch o := v.Object().(type) {
	case *object.ByteArray:
		data, err := t.BytesOf(v)
		if err != nil {
			return err
		}
		if w.protocol < 5 {
			return w.saveReduced(v, []value{object.Ref(object.ByteArrayType), t.NewTuple(t.NewBytes(data))})
		}
		if err := w.writeSized(data, 0, 0, opByteArray8); err != nil {
			return err
		}
		return w.remember(v)
	case *object.Set:
		items, err := t.ToList(v)
		switch {
		case err != nil:
			return err
		case o.Immutable:
			return w.saveMarked(v, items.Items, opFrozenSet)
		}
		w.out = append(w.out, opEmptySet)
		if err = w.remember(v); err == nil {
			w.planItems(jobSet, items, 0)
		}
		return err
	}
	return w.saveInstance(v)
}

// planBuilt has an object remembered, if it can be.
func (w *writer) planBuilt(v value) {
	if !v.IsInline() {
		w.plan(jobBuilt, v, 0)
	}
}

func (w *writer) saveInstance(v value) error {
	recipe, err := w.customRecipe(v)
	if err != nil {
		return err
	}
	if instance, ok := v.Object().(*object.Instance); ok && recipe.Absent() && w.isPlain(instance) {
		w.planValues(object.Ref(instance.Type()), object.Ref(object.EmptyTuple))
		w.planOpcode(opNewObj)
		w.planBuilt(v)
		if attributes := instance.Dict(); attributes.Len() > 0 {
			w.planValues(object.Ref(attributes))
			w.planOpcode(opBuild)
		}
		return nil
	}
	if recipe.Absent() {
		if class, isType := v.Object().(*object.Type); isType && class.IsClass() || v.Type() == object.FunctionType {
			recipe, err = w.t.GetAttr(v, nameQualName)
		} else if isType || v.Type().Module == "re" {
			recipe, err = w.help("_built_in_recipe", v, object.Int(w.protocol))
		} else {
			recipe, err = w.t.CallMethod(v, nameReduceEx, object.Int(w.protocol))
		}
		if err != nil {
			return err
		}
	}
	w.t.Keep(recipe)
	if recipe.IsInstance(object.StrType) {
		return w.saveNamed(v, recipe)
	}
	parts, ok := object.As[*object.Tuple](recipe)
	if !ok {
		return object.Errorf(picklingError, "__reduce__ must return a string or tuple, not %s", recipe.TypeName())
	}
	return w.saveReduced(v, parts.Items)
}

// isPlain reports whether an instance reduces to its class and its __dict__, as by default.
func (w *writer) isPlain(instance *object.Instance) bool {
	t, class := w.t, instance.Type()
	if class != w.plainClass || w.plainAt != t.ClassEpoch {
		if !reducesByDefault(t, class) {
			return false
		}
		w.plainClass, w.plainAt = class, t.ClassEpoch
	}
	own := instance.Dict()
	return own.GetStr(nameReduceEx).Absent() && own.GetStr(nameReduce).Absent() && own.GetStr(nameGetState).Absent()
}

func reducesByDefault(t *thread, class *object.Type) bool {
	if !class.IsClass() || class.Native != object.ObjectType || class.Has(object.HasSlots) || !class.Has(object.HasDict) {
		return false
	}
	for _, name := range [...]*object.Str{nameReduceEx, nameReduce, nameGetState, object.NameGetAttribute} {
		if !t.Inherits(class, name, object.ObjectType) {
			return false
		}
	}
	return t.Lookup(class, nameGetNewArgs).Absent() && t.Lookup(class, nameGetNewArgsEx).Absent()
}

// customRecipe returns what the pickler's hooks make of v, or absent.
func (w *writer) customRecipe(v value) (recipe value, err error) {
	t := w.t
	if !w.reducerOverride.IsNone() {
		if recipe, err = t.Call(w.reducerOverride, v); err != nil || !recipe.IsNotImplemented() {
			return recipe, err
		}
	}
	if w.dispatchTable.Absent() {
		module, err := imported(t, object.Ref(nameWriting))
		if err == nil {
			w.dispatchTable, err = t.GetAttr(module, nameDispatch)
		}
		if err != nil {
			return value{}, err
		}
	}
	var reducer value
	if table, ok := w.dispatchTable.Object().(*object.Dict); ok {
		reducer, err = table.Get(t, object.Ref(v.Type()))
	} else {
		reducer, err = t.CallMethod(w.dispatchTable, nameGet, object.Ref(v.Type()))
	}
	if err != nil || !reducer.Given() {
		return value{}, err
	}
	return t.Call(reducer, v)
}

func (w *writer) saveNamed(v, name value) error {
	module, err := homeOf(w.t, v, object.Self[*object.Str](name))
	if err != nil {
		return err
	}
	w.planValues(module, name)
	w.planOpcode(opStackGlobal)
	w.planBuilt(v)
	return nil
}

func (w *writer) saveReduced(v value, recipe []value) error {
	var parts [6]value
	if len(recipe) < 2 || len(recipe) > len(parts) {
		return object.Errorf(picklingError, "tuple returned by __reduce__ must contain 2 through 6 elements")
	}
	copy(parts[:], recipe)
	maker, arguments, state, items, pairs, setter := parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]
	if err := w.planMaking(maker, arguments); err != nil {
		return err
	}
	w.planBuilt(v)
	if items.Given() {
		list, err := w.t.ToList(items)
		if err != nil {
			return err
		}
		w.planItems(jobItemsOf, list, 0)
	}
	if pairs.Given() {
		list := w.t.NewList(nil)
		if err := w.t.EachUnpackedPair(pairs, func(key, item value) error { return list.AppendAll(w.t, []value{key, item}) }); err != nil {
			return err
		}
		w.planItems(jobPairsOf, list, 0)
	}
	switch {
	case state.Given() && setter.Given():
		w.planValues(setter, v, state)
		for _, opcode := range [...]byte{opTuple2, opReduce, opPop} {
			w.planOpcode(opcode)
		}
	case state.Given():
		w.planValues(state)
		w.planOpcode(opBuild)
	}
	return nil
}

func (w *writer) planMaking(maker, arguments value) error {
	if !w.t.IsCallable(maker) {
		return object.Errorf(picklingError, "first item of the tuple returned by __reduce__ must be callable, not %s", maker.TypeName())
	}
	args, ok := object.As[*object.Tuple](arguments)
	if !ok {
		return object.Errorf(picklingError, "second item of the tuple returned by __reduce__ must be a tuple, not %s", arguments.TypeName())
	}
	name, err := w.t.OptionalAttr(maker, object.NameName)
	if err != nil {
		return err
	}
	switch text, _ := name.Object().(*object.Str); {
	case text != nil && text.String() == "__newobj__":
		if len(args.Items) == 0 {
			return object.Errorf(picklingError, "__newobj__ expected at least 1 argument, got 0")
		}
		rest := w.t.NewTuple(args.Items[1:]...)
		w.t.Keep(rest)
		w.planValues(args.Items[0], rest)
		w.planOpcode(opNewObj)
	case text != nil && text.String() == "__newobj_ex__":
		if len(args.Items) != 3 {
			return object.Errorf(picklingError, "__newobj_ex__ expected 3 arguments, got %d", len(args.Items))
		}
		w.planValues(args.Items...)
		w.planOpcode(opNewObjEx)
	default:
		w.planValues(maker, arguments)
		w.planOpcode(opReduce)
	}
	return nil
}
