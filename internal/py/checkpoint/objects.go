package checkpoint

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/lib/collections"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// This file makes and fills the objects of the data model. Native modules register the makers of their own.

// mayLackState lists the recipes in whose state a value may be absent.
var mayLackState = map[string]bool{"function": true, "cell": true, "property": true, "tuple_field": true}

func init() {
	blank := func(name string, size int, make func(t *thread) object.Object) {
		object.RegisterMaker(name, 0, func(t *thread, _ []value) (value, error) {
			t.Note(size)
			return object.Ref(make(t)), nil
		})
	}
	blank("set", 0, func(t *thread) object.Object { return t.NewSet(false) })
	blank("frozenset", 0, func(t *thread) object.Object { return t.NewSet(true) })
	blank("cell", 0, func(t *thread) object.Object { return t.NewCell(value{}) })
	blank("property", 144, func(*thread) object.Object { return new(object.Property) })
	blank("classmethod", 72, func(*thread) object.Object {
		return &object.ClassMethod{Decorated: object.Decorated{Func: object.None}}
	})
	blank("staticmethod", 72, func(*thread) object.Object {
		return &object.StaticMethod{Decorated: object.Decorated{Func: object.None}}
	})
	object.RegisterMaker("instance", 1, makeInstance)
	object.RegisterMaker("class", 3, makeClass)
	object.RegisterMaker("exception", 1, makeException)
	object.RegisterMaker("traceback", 2, makeTraceback)
	object.RegisterMaker("slot", 2, makeSlot)
	object.RegisterMaker("class_attribute", 2, makeClassAttribute)
	object.RegisterMaker("type", 3, makeNativeType)
	object.RegisterMaker("type_member", 2, makeTypeMember)
	object.RegisterMaker("module_member", 2, makeModuleMember)
	object.RegisterMaker("imported", 2, makeImported)
	object.RegisterMaker("call", 1, makeByCall)
	object.RegisterMaker("method", 2, func(t *thread, a []value) (value, error) { return t.NewBoundMethod(a[0], a[1]), nil })
	object.RegisterMaker("tuple_method", 1, func(_ *thread, a []value) (value, error) {
		name, _ := textOf(a[0])
		return collections.SharedMethod(name), nil
	})
	object.RegisterMaker("complex", 2, func(t *thread, a []value) (value, error) {
		return t.NewComplex(complex(a[0].Float(), a[1].Float())), nil
	})
	object.RegisterMaker("module", 1, func(t *thread, a []value) (value, error) {
		if !object.Fits(a, object.DictType) {
			return value{}, object.ErrRecipe
		}
		return object.Ref(t.NewModule(object.Self[*object.Dict](a[0]))), nil
	})
}

func (d *decoder) makeObject(recipe string, args []value) (v value, err error) {
	switch maker := object.MakerOf(recipe); {
	case recipe == "globals":
		v = object.Ref(d.globals)
	case recipe == "main":
		v = d.library.find([]value{d.t.NewStr("__main__")})
	case recipe == "constant" && len(args) == 3:
		v = d.library.member(args[1], args[2], args[0])
	case recipe == "library" && len(args) > 0:
		if v = d.library.find(args[1:]); v.Absent() {
			homes, _ := textOf(args[0])
			err = lacking(cmp.Or(homes, "such part of the standard library"))
		}
	case maker.Make == nil:
		err = object.ValueErrorf("this interpreter cannot load the %s that it needs", recipe)
	case len(args) >= maker.Arguments:
		v, err = maker.Make(d.t, args)
	}
	if err == nil && v.Absent() {
		err = object.ErrRecipe
	}
	return v, err
}

func makeInstance(t *thread, a []value) (value, error) {
	class, ok := a[0].Object().(*object.Type)
	switch {
	case !ok:
	case len(a) == 1 && isPlainClass(class):
		return object.Ref(t.NewInstance(class)), nil
	case len(a) > 1 && class != class.Native && class.Native == a[1].Type():
		base := a[1]
		if _, holdsItsClass := base.Object().(object.Attributed); !holdsItsClass && class.Native != object.TypeType {
			return t.NewDerived(class, base), nil
		}
	}
	return value{}, object.ErrRecipe
}

func makeClass(t *thread, a []value) (value, error) {
	meta, isType := a[0].Object().(*object.Type)
	name, isText := textOf(a[1])
	slots, bases := a[2], a[3:]
	if !isType || !isText || !slots.IsNone() && slots.Type() != object.TupleType {
		return value{}, object.ErrRecipe
	}
	class, err := builtins.BareClass(t, meta, name, bases, slots)
	if err != nil {
		return value{}, err
	}
	t.AdoptMembers(class, t.NewLooseDict())
	return object.Ref(class), nil
}

func makeException(t *thread, a []value) (value, error) {
	class, ok := a[0].Object().(*object.Type)
	if !ok || !class.IsSubtype(object.BaseException) {
		return value{}, object.ErrRecipe
	}
	t.Note(object.ExceptionSize)
	return object.Ref(object.NewException(class)), nil
}

func makeTraceback(t *thread, a []value) (value, error) {
	code, ok := a[0].Object().(*vm.Code)
	if !ok {
		return value{}, object.ErrRecipe
	}
	t.Note(object.TracebackSize)
	return object.Ref(&object.Traceback{Code: code, Line: int32(a[1].SmallInt())}), nil
}

func makeSlot(t *thread, a []value) (value, error) {
	class, isType := a[0].Object().(*object.Type)
	name, isText := a[1].Object().(*object.Str)
	if !isType || !isText || !class.Has(object.HasSlots) {
		return value{}, object.ErrRecipe
	}
	t.Note(24)
	return object.Ref(&object.Member{Name: name, Owner: class}), nil
}

func makeClassAttribute(t *thread, a []value) (value, error) {
	class, isType := a[0].Object().(*object.Type)
	name, _ := textOf(a[1])
	if !isType || !class.IsClass() {
		return value{}, object.ErrRecipe
	}
	t.Note(48)
	return builtins.ClassAttribute(class, name), nil
}

func (d *decoder) fillObject(recipe string, v value, state []value) error {
	own := state[stateOwn:]
	switch {
	case !state[stateAttributes].Given() && !state[stateSlots].Given() && len(own) == 0 && !mayBeEmptied[recipe]:
		return nil
	case v.IsShared():
		return object.ErrRecipe // no checkpoint may change what all sessions share
	}
	if err := d.adoptDicts(v, state[stateAttributes], state[stateSlots]); err != nil {
		return err
	}
	if recipe == "call" && len(own) > 0 {
		// An iterator's position must wait until its list is whole.
		return d.putOff(own, func(own []value) error {
			_, err := d.t.CallSpecial(v, nameSetState, own[0])
			return err
		})
	}
	switch o := v.Object().(type) {
	case *object.Set:
		return d.fillSet(o, own)
	case *object.Type:
		return fillClass(d.t, o, own)
	case *object.Exception:
		return fillException(o, own)
	case object.Restorable:
		return o.Restore(d.t, own)
	}
	return fillFields(d.t, v, own)
}

// mayBeEmptied lists the recipes for which an empty state differs from that of a new object.
var mayBeEmptied = map[string]bool{"abc_registry": true, "bytes_io": true, "string_io": true}

// adoptDicts gives an object the dicts that could not be filled in place, since something else led to them first.
func (d *decoder) adoptDicts(v, attributes, slots value) error {
	ownAttributes, ownSlots := ownDicts(v)
	if given, ok := slots.Object().(*object.Dict); ok && ownSlots != nil {
		if err := ownSlots.Merge(d.t, given); err != nil {
			return err
		}
	}
	given, ok := attributes.Object().(*object.Dict)
	if !ok || given == ownAttributes {
		return nil
	}
	switch o := v.Object().(type) {
	case *object.Type:
		d.t.AdoptMembers(o, given)
	case *vm.Function:
		o.SetDict(given)
	case object.Attributed:
		if ownAttributes == nil {
			return object.ErrRecipe
		}
		o.AsInstance().SetDict(given)
	default:
		if ownAttributes == nil {
			return object.ErrRecipe
		}
		return ownAttributes.Merge(d.t, given)
	}
	return nil
}

func fillClass(t *thread, class *object.Type, state []value) error {
	if !object.Fits(state, object.StrType, object.IntType) {
		return object.ErrRecipe
	}
	class.QualName, _ = textOf(state[0])
	for bit, flag := range classFlags {
		class.Flags &^= flag
		if state[1].SmallInt()&(1<<bit) != 0 {
			class.Flags |= flag
		}
	}
	t.ClassEpoch++ // its namespace was filled behind the caches' back
	return nil
}

func fillException(e *object.Exception, state []value) error {
	if !object.Fits(state, object.TupleType, nil, nil, nil, object.BoolType) {
		return object.ErrRecipe
	}
	e.Args, e.SuppressContext = object.Self[*object.Tuple](state[0]), state[4].Bool()
	e.Traceback, _ = state[1].Object().(*object.Traceback)
	e.Cause, _ = state[2].Object().(*object.Exception)
	e.Context, _ = state[3].Object().(*object.Exception)
	for fields := state[5:]; object.Fits(fields, object.StrType, nil); fields = fields[2:] {
		name, _ := textOf(fields[0])
		e.With(name, fields[1])
	}
	return nil
}

// fillFields fills the objects whose state is a fixed list of fields.
func fillFields(t *thread, v value, state []value) error {
	var fields []*value
	var flag, next, globals, frame, class value
	switch o := v.Object().(type) {
	case *object.Cell:
		fields = []*value{&o.Value}
	case *object.ClassMethod:
		fields = []*value{&o.Func}
	case *object.StaticMethod:
		fields = []*value{&o.Func}
	case *object.Property:
		fields = []*value{&o.Getter, &o.Setter, &o.Deleter, &o.Doc, &o.Name, &flag}
	case *object.Traceback:
		fields = []*value{&next, &globals, &frame}
	case *object.Module:
		fields = []*value{&class}
	}
	if len(fields) != len(state) {
		return object.ErrRecipe
	}
	for i, field := range fields {
		*field = state[i]
	}
	switch o := v.Object().(type) {
	case *object.Property:
		o.DocFromGetter = flag.Is(object.True)
	case *object.Module:
		typ, ok := class.Object().(*object.Type)
		if !ok || typ.Native != object.ModuleType || typ.Has(object.HasSlots) {
			return object.ErrRecipe
		}
		o.SetType(typ)
	case *object.Traceback:
		if view, ok := frame.Object().(*vm.FrameView); ok {
			o.Frame = view
		}
		o.Globals, _ = globals.Object().(*object.Dict)
		following, _ := next.Object().(*object.Traceback)
		for tb := following; tb != nil; tb = tb.Next {
			if tb == o || t.Tick() != nil { // native code follows the chain to its end
				return object.ErrRecipe
			}
		}
		o.Next = following
	}
	return nil
}
