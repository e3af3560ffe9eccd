package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// The hooks through which type variables take part in substitution.
var (
	nameTypeParameters    = object.StaticStr("__parameters__")
	nameTypingSubst       = object.StaticStr("__typing_subst__")
	nameTypingPrepare     = object.StaticStr("__typing_prepare_subst__")
	nameUnpackedTupleArgs = object.StaticStr("__typing_unpacked_tuple_args__")
	nameUnpackedVariadic  = object.StaticStr("__typing_is_unpacked_typevartuple__")
)

// typeArguments are what an alias or a union is made of.
type typeArguments struct {
	// variables is found once: aliases can share parts, and searching each path would take exponential time.
	args, variables *object.Tuple
}

func (a *typeArguments) parameters(t *thread) (value, error) {
	if a.variables == nil {
		found, err := TypeParameters(t, a.args.Items)
		if err != nil {
			return value{}, err
		}
		a.variables = object.Self[*object.Tuple](found)
	}
	return object.Ref(a.variables), nil
}

// freeVariables returns the type variables that one type argument mentions.
func freeVariables(t *thread, arg value) (variables []value, isVariable bool, err error) {
	if _, isType := arg.Object().(*object.Type); isType {
		return nil, false, nil
	}
	if items, ok := arg.ExactItems(); ok {
		variables, err = typeParameters(t, slices.Clone(items))
		return variables, false, err
	}
	hook, err := t.OptionalAttr(arg, nameTypingSubst)
	if err != nil || hook.Present() {
		return []value{arg}, true, err
	}
	inner, err := t.OptionalAttr(arg, nameTypeParameters)
	if items, ok := object.As[*object.Tuple](inner); ok {
		variables = items.Items
	}
	return variables, false, err
}

// typeParameters returns the distinct type variables in args, in order.
func typeParameters(t *thread, args []value) ([]value, error) {
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	var found []value
	for _, arg := range args {
		variables, _, err := freeVariables(t, arg)
		if err == nil {
			err = t.Spend(1 + len(variables)*(len(found)+len(variables)))
		}
		if err != nil {
			return nil, err
		}
		for _, variable := range variables {
			if !slices.ContainsFunc(found, variable.Is) {
				found = append(found, variable)
			}
		}
	}
	return found, nil
}

// TypeParameters returns the __parameters__ of an alias with these arguments.
func TypeParameters(t *thread, args []value) (value, error) {
	found, err := typeParameters(t, args)
	return t.NewTuple(found...), err
}

// SubstituteTypes returns an alias's args with their type variables replaced by the items of a subscript.
func SubstituteTypes(t *thread, alias value, args []value, subscript value) (*object.Tuple, error) {
	parameters, err := typeParameters(t, args)
	if err != nil {
		return nil, err
	}
	if len(parameters) == 0 {
		return nil, object.TypeErrorf("%s is not a generic class", t.Describe(alias))
	}
	items, err := spreadUnpacked(t, subscriptItems(t, subscript).Items)
	if err != nil {
		return nil, err
	}
	for _, parameter := range parameters {
		prepare, err := t.OptionalAttr(parameter, nameTypingPrepare)
		if err == nil && prepare.Given() {
			if subscript, err = t.Call(prepare, alias, t.NewTuple(items...)); err == nil {
				items = subscriptItems(t, subscript).Items
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(items) != len(parameters) {
		amount := "few"
		if len(items) > len(parameters) {
			amount = "many"
		}
		return nil, object.TypeErrorf("Too %s arguments for %s; actual %d, expected %d", amount, t.Describe(alias), len(items), len(parameters))
	}
	replaced, err := typeBindings{t, parameters, items}.applyAll(args)
	if err != nil {
		return nil, err
	}
	return t.ToTuple(object.Ref(replaced))
}

// spreadUnpacked replaces each *tuple[A, B] of fixed length by A and B.
func spreadUnpacked(t *thread, items []value) ([]value, error) {
	spread := t.NewList(nil)
	for i, item := range items {
		parts := items[i : i+1]
		if !item.IsInstance(object.TypeType) {
			inner, err := t.OptionalAttr(item, nameUnpackedTupleArgs)
			if err != nil {
				return nil, err
			}
			if fixed, ok := object.As[*object.Tuple](inner); ok && !slices.ContainsFunc(fixed.Items, object.Ellipsis.Is) {
				parts = fixed.Items
			}
		}
		if err := spread.AppendAll(t, parts); err != nil {
			return nil, err
		}
	}
	return spread.Items, nil
}

// typeBindings gives a value to each type variable.
type typeBindings struct {
	t                 *thread
	variables, values []value
}

func (b typeBindings) valueOf(variable value) value {
	b.t.Owe(len(b.variables))
	if i := slices.IndexFunc(b.variables, variable.Is); i >= 0 {
		return b.values[i]
	}
	return variable
}

func (b typeBindings) applyAll(args []value) (*object.List, error) {
	if err := b.t.Enter(); err != nil {
		return nil, err
	}
	defer b.t.Leave()
	result := b.t.NewList(nil)
	for _, arg := range args {
		variadic, err := b.t.OptionalAttr(arg, nameUnpackedVariadic)
		if err == nil {
			arg, err = b.apply(arg, variadic.Is(object.True))
		}
		switch {
		case err != nil:
		case variadic.Is(object.True) && arg.IsInstance(object.TupleType):
			err = result.Extend(b.t, arg)
		default:
			err = result.Append(b.t, arg)
		}
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (b typeBindings) apply(arg value, variadic bool) (value, error) {
	if items, ok := arg.ExactItems(); ok {
		replaced, err := b.applyAll(slices.Clone(items))
		if err != nil {
			return value{}, err
		}
		return b.t.Call(object.Ref(arg.Type()), object.Ref(replaced))
	}
	variables, isVariable, err := freeVariables(b.t, arg)
	switch {
	case err != nil || len(variables) == 0:
		return arg, err
	case variadic:
		return b.valueOf(variables[0]), nil
	case isVariable:
		return b.t.CallMethod(arg, nameTypingSubst, b.valueOf(arg))
	}
	subscript := b.t.NewList(nil)
	for _, variable := range variables {
		// Only a TypeVarTuple can be iterated, and its value is a run of types.
		if v := b.valueOf(variable); v.IsInstance(object.TupleType) && b.t.Lookup(variable.Type(), object.NameIter).Present() {
			err = subscript.Extend(b.t, v)
		} else {
			err = subscript.Append(b.t, v)
		}
		if err != nil {
			return value{}, err
		}
	}
	return b.t.GetItem(arg, b.t.NewTuple(subscript.Items...))
}
