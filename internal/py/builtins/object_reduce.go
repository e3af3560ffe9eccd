package builtins

import "github.com/sandboa/sandboa/internal/py/object"

var (
	nameObjectReduce  = object.StaticStr("__reduce__")
	nameGetState      = object.StaticStr("__getstate__")
	nameGetNewArgs    = object.StaticStr("__getnewargs__")
	nameGetNewArgsEx  = object.StaticStr("__getnewargs_ex__")
	nameReducedValues = object.StaticStr("items")
)

func objectReduceEx(t *thread, a []value) (value, error) {
	protocol, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	if !t.Inherits(a[0].Type(), nameObjectReduce, object.ObjectType) {
		return t.CallMethod(a[0], nameObjectReduce)
	}
	return objectReduce(t, a[0], protocol)
}

func callFromModule(t *thread, module, function string, args ...value) (value, error) {
	fn, err := t.ImportFrom(module, function)
	if err != nil {
		return value{}, err
	}
	return t.Call(fn, args...)
}

// objectReduce returns the recipe from which copy and pickle rebuild an object.
func objectReduce(t *thread, self value, protocol int) (value, error) {
	if protocol < 2 {
		return callFromModule(t, "copyreg", "_reduce_ex", self, object.Int(protocol))
	}
	class := self.Type()
	args, kwargs, err := objectNewArguments(t, self)
	if err != nil {
		return value{}, err
	}
	isList, isDict := class.IsSubtype(object.ListType), class.IsSubtype(object.DictType)
	hasNativeState := class.Native != object.ObjectType && !isList && !isDict
	if args == nil && hasNativeState && t.Inherits(class, nameGetState, object.ObjectType) {
		return value{}, object.TypeErrorf("cannot pickle '%s' object", class.MessageName())
	}
	recipe := [5]value{3: object.None, 4: object.None}
	builder := "__newobj__"
	switch {
	case kwargs != nil && kwargs.Len() > 0:
		builder, recipe[1] = "__newobj_ex__", t.NewTuple(object.Ref(class), object.Ref(args), object.Ref(kwargs))
	case args != nil:
		recipe[1] = t.NewTuple(append([]value{object.Ref(class)}, args.Items...)...)
	default:
		recipe[1] = t.NewTuple(object.Ref(class))
	}
	if recipe[0], err = t.ImportFrom("copyreg", builder); err != nil {
		return value{}, err
	}
	if recipe[2], err = t.CallMethod(self, nameGetState); err != nil {
		return value{}, err
	}
	if isList || isDict {
		contents, position := self, 3
		if isDict {
			if contents, err = t.CallMethod(self, nameReducedValues); err != nil {
				return value{}, err
			}
			position = 4
		}
		it, err := t.Iter(contents)
		if err != nil {
			return value{}, err
		}
		recipe[position] = object.IteratorValue(it)
	}
	return t.NewTuple(recipe[:]...), nil
}

// objectNewArguments asks for the arguments of __new__; args is nil if the object does not say.
func objectNewArguments(t *thread, self value) (args *object.Tuple, kwargs *object.Dict, err error) {
	both, err := t.CallSpecial(self, nameGetNewArgsEx)
	if err != nil {
		return nil, nil, err
	}
	if both.Absent() {
		positional, err := t.CallSpecial(self, nameGetNewArgs)
		if err != nil || positional.Absent() {
			return nil, nil, err
		}
		if args, _ = object.As[*object.Tuple](positional); args == nil {
			err = object.TypeErrorf("__getnewargs__ should return a tuple, not '%s'", positional.TypeName())
		}
		return args, nil, err
	}
	pair, ok := object.As[*object.Tuple](both)
	if !ok {
		return nil, nil, object.TypeErrorf("__getnewargs_ex__ should return a tuple, not '%s'", both.TypeName())
	}
	if len(pair.Items) != 2 {
		return nil, nil, object.ValueErrorf("__getnewargs_ex__ should return a tuple of len 2, not %d", len(pair.Items))
	}
	const misfit = "%s item of the tuple returned by __getnewargs_ex__ must be a %s, not '%s'"
	if args, ok = object.As[*object.Tuple](pair.Items[0]); !ok {
		return nil, nil, object.TypeErrorf(misfit, "first", "tuple", pair.Items[0].TypeName())
	}
	if kwargs, ok = object.As[*object.Dict](pair.Items[1]); !ok {
		return nil, nil, object.TypeErrorf(misfit, "second", "dict", pair.Items[1].TypeName())
	}
	return args, kwargs, nil
}

// objectState is object.__getstate__: None, the attributes, or those and the slots.
func objectState(t *thread, self value) (value, error) {
	state := object.None
	if d := object.DictOf(self); d != nil && d.Len() > 0 {
		state = object.Ref(d)
	}
	if !self.Type().Has(object.HasSlots) {
		return state, nil
	}
	slots := t.NewDict()
	for _, class := range self.Type().MRO {
		for _, name := range class.Slots {
			v, err := t.OptionalAttr(self, name)
			if err == nil && v.Present() {
				err = slots.SetStr(t, name, v)
			}
			if err != nil {
				return value{}, err
			}
		}
	}
	if slots.Len() == 0 {
		return state, nil
	}
	return t.NewTuple(state, object.Ref(slots)), nil
}
