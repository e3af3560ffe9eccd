package builtins

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var nameClassDictCell = object.StaticStr("__classdictcell__")

const matchFlags = object.MatchesSequence | object.MatchesMapping

func typeNew(t *thread, a []value) (value, error) {
	meta, kwargs, args := object.Self[*object.Type](a[0]), a[1], a[2:]
	if len(args) != 3 {
		if meta != object.TypeType {
			return value{}, object.TypeErrorf("type.__new__() takes exactly 3 arguments (%d given)", len(args))
		}
		if len(args) == 1 && kwargs.Present() {
			return value{}, object.TypeErrorf("type() takes no keyword arguments")
		}
		return value{}, object.TypeErrorf("type() takes 1 or 3 arguments")
	}
	for i, want := range [...]*object.Type{object.StrType, object.TupleType, object.DictType} {
		if !args[i].IsInstance(want) {
			return value{}, object.TypeErrorf("type.__new__() argument %d must be %s, not %s", i+1, want.Name, args[i].TypeName())
		}
	}
	given := object.Self[*object.Tuple](args[1]).Items
	bases, err := typeBases(t, given)
	if err != nil {
		return value{}, err
	}
	winner, err := t.Metaclass(meta, given)
	if err != nil {
		return value{}, err
	}
	if winner != meta && !t.Inherits(winner, object.NameNew, object.TypeType) {
		constructor, err := t.GetAttr(object.Ref(winner), object.NameNew)
		if err != nil {
			return value{}, err
		}
		return t.CallWith(constructor, []value{object.Ref(winner), args[0], args[1], args[2]}, kwargs)
	}
	namespace, err := object.Self[*object.Dict](args[2]).Copy(t)
	if err != nil {
		return value{}, err
	}
	class, err := buildClass(t, winner, object.Self[*object.Str](args[0]).String(), bases, namespace)
	if err != nil {
		return value{}, err
	}
	if err := announceNames(t, class); err != nil {
		return value{}, err
	}
	hook, err := t.SuperAttr(class, class, object.Ref(class), object.NameInitSubclass)
	if err == nil && hook.Present() {
		_, err = t.CallWith(hook, nil, kwargs)
	}
	return object.Ref(class), err
}

func typeBases(t *thread, given []value) ([]*object.Type, error) {
	if len(given) == 0 {
		return []*object.Type{object.ObjectType}, nil
	}
	if err := t.ChargeItems(len(given), 8); err != nil {
		return nil, err
	}
	bases := make([]*object.Type, len(given))
	for i, v := range given {
		base, ok := v.Object().(*object.Type)
		if !ok {
			if t.Lookup(v.Type(), object.NameMROEntries).Present() {
				return nil, object.TypeErrorf("type() doesn't support MRO entry resolution; use types.new_class()")
			}
			if _, err := t.Metaclass(object.TypeType, given); err != nil {
				return nil, err
			}
			return nil, object.TypeErrorf("bases must be types")
		}
		bases[i] = base
	}
	return bases, t.Spend(len(bases))
}

func inheritedFlags(bases, ancestors []*object.Type, plan storagePlan) object.TypeFlags {
	flags := object.Subclassable
	for _, base := range bases {
		flags |= base.Flags & object.InheritedFlags &^ matchFlags
	}
	for _, base := range ancestors {
		if flags |= base.Flags & matchFlags; base.Has(matchFlags) {
			break
		}
	}
	if plan.dict {
		flags |= object.HasDict
	}
	if len(plan.slots) > 0 {
		flags |= object.HasSlots
	}
	return flags
}

func buildClass(t *thread, meta *object.Type, name string, bases []*object.Type, namespace *object.Dict) (*object.Type, error) {
	if strings.IndexByte(name, 0) >= 0 {
		return nil, object.ValueErrorf("type name must not contain null characters")
	}
	primary, err := primaryBase(t, bases)
	if err != nil {
		return nil, err
	}
	plan, err := planStorage(t, name, bases, primary, namespace)
	if err != nil {
		return nil, err
	}
	ownOrder := !t.Inherits(meta, nameMRO, object.TypeType)
	ancestors := primary.MRO
	if !ownOrder {
		if ancestors, err = linearize(t, bases); err != nil {
			return nil, err
		}
	}
	class := t.NewClass(meta, name, bases, ancestors, primary.Native, inheritedFlags(bases, ancestors, plan), namespace)
	class.Slots, class.Layout = plan.slots, layoutOf(primary)
	if len(plan.slots) > 0 {
		class.Layout = class
	}
	if err := takeCompilerEntries(t, class); err != nil {
		return nil, err
	}
	if err := addImplicitMembers(t, class, plan); err != nil {
		return nil, err
	}
	if ownOrder {
		err = resolveMRO(t, class)
	}
	return class, err
}

// takeCompilerEntries uses up the entries that a class body leaves for type.__new__.
func takeCompilerEntries(t *thread, class *object.Type) error {
	namespace := class.Members()
	for _, name := range [...]*object.Str{nameClassDictCell, object.NameClassCell, object.NameQualName} {
		v, err := namespace.Delete(t, object.Ref(name))
		if err != nil {
			return err
		}
		cell, isCell := v.Object().(*object.Cell)
		switch {
		case v.Absent():
		case name == object.NameQualName:
			text, ok := object.As[*object.Str](v)
			if !ok {
				return object.TypeErrorf("type __qualname__ must be a str, not %s", v.TypeName())
			}
			class.QualName = text.String()
		case !isCell:
			return object.TypeErrorf("%s must be a nonlocal cell, not %s", name, t.Describe(object.Ref(v.Type())))
		case name == object.NameClassCell:
			cell.Value = object.Ref(class)
		default:
			cell.Value = object.Ref(namespace)
		}
	}
	return nil
}

func addImplicitMembers(t *thread, class *object.Type, plan storagePlan) (err error) {
	namespace := class.Members()
	set := func(name *object.Str, v value) {
		if err == nil {
			err = namespace.SetStr(t, name, v)
		}
	}
	setDefault := func(name *object.Str, v value) {
		if v.Present() && namespace.GetStr(name).Absent() {
			set(name, v)
		}
	}
	if globals := t.Engine.Globals(); globals != nil {
		setDefault(object.NameModule, globals.GetStr(object.NameName))
	}
	for _, name := range [...]*object.Str{object.NameNew, object.NameInitSubclass, object.NameClassGetItem} {
		if fn := namespace.GetStr(name); fn.Present() && fn.Type() == object.FunctionType && err == nil {
			decorator := object.ClassMethodType
			if name == object.NameNew {
				decorator = object.StaticMethodType
			}
			fn, err = t.Call(object.Ref(decorator), fn)
			set(name, fn)
		}
	}
	for _, slot := range plan.slots {
		set(slot, object.Ref(&object.Member{Name: slot, Owner: class}))
	}
	if plan.dict {
		setDefault(object.NameDict, object.Ref(object.NewGetSet(class, "__dict__", instanceDict, setInstanceDict)))
	}
	if plan.weakref {
		setDefault(nameWeakref, object.Ref(object.NewGetSet(class, "__weakref__", constantGetter(object.None), nil)))
	}
	setDefault(object.NameDoc, object.None)
	if namespace.GetStr(object.CompareName(op.Eq)).Present() {
		setDefault(object.NameHash, object.None)
	}
	return err
}

func constantGetter(v value) func(*thread, value) (value, error) {
	return func(*thread, value) (value, error) { return v, nil }
}

// announceNames calls __set_name__ on the members that have it.
func announceNames(t *thread, class *object.Type) error {
	var listeners []value
	for key, member := range class.Members().All() {
		if t.Lookup(member.Type(), object.NameSetName).Present() {
			listeners = append(listeners, key, member)
		}
	}
	t.Owe(class.Members().Len())
	t.NewList(listeners)
	for i := 0; i < len(listeners); i += 2 {
		key, member := listeners[i], listeners[i+1]
		_, err := t.CallSpecial(member, object.NameSetName, object.Ref(class), key)
		if err == nil {
			continue
		}
		e := object.Catch(err)
		if e == nil {
			return err
		}
		note := "Error calling __set_name__ on '" + member.TypeName() + "' instance " + t.Describe(key) + " in '" + class.Name + "'"
		if _, err := exceptionAddNote(t, []value{object.Ref(e), t.NewStr(note)}); err != nil {
			return err
		}
		return e
	}
	return nil
}
