// Package copy is Python's copy module.
package copy

import "github.com/sandboa/sandboa/internal/py/object"

type (
	thread = object.Thread
	value  = object.Value
)

var errorType = object.NewPlainSubtype("copy.Error", object.ExceptionType)

var (
	nameAppend    = object.StaticStr("append")
	nameCopy      = object.StaticStr("__copy__")
	nameDeepCopy  = object.StaticStr("__deepcopy__")
	nameReduceEx  = object.StaticStr("__reduce_ex__")
	nameReduce    = object.StaticStr("__reduce__")
	nameGetState  = object.StaticStr("__getstate__")
	nameNewArgs   = object.StaticStr("__getnewargs__")
	nameNewArgsEx = object.StaticStr("__getnewargs_ex__")
	nameReplace   = object.StaticStr("__replace__")
	nameSetState  = object.StaticStr("__setstate__")
	nameUpdate    = object.StaticStr("update")
)

func init() { object.RegisterModule(&object.ModuleSpec{Name: "copy", Define: define}) }

func define(d *object.ModuleDef) {
	d.Doc("Shallow and deep copies of any object.")
	d.Type(errorType)
	d.Value("error", object.Ref(errorType))
	d.Func("copy(x)", func(t *thread, a []value) (value, error) { return shallow(t, a[0]) })
	d.Func("deepcopy(x, memo=None)", func(t *thread, a []value) (value, error) {
		memo := a[1]
		if memo.IsNone() {
			memo = object.Ref(t.NewDict())
		}
		return copier{t: t, memo: memo}.deep(a[0])
	})
	d.Func("replace(obj, /, **changes)", func(t *thread, a []value) (value, error) {
		hook, err := t.OptionalAttr(object.Ref(a[0].Type()), nameReplace)
		if err == nil && !hook.Given() {
			err = object.TypeErrorf("replace() does not support %s objects", a[0].Type().Name)
		}
		if err != nil {
			return value{}, err
		}
		return t.CallWith(hook, a[:1], a[1])
	})
	d.Forward("copyreg", "dispatch_table")
	d.Exports("Error", "copy", "deepcopy", "replace")
}

// isAtomic reports whether v is its own copy, at any depth.
func isAtomic(v value) bool {
	switch v.Type() {
	case object.StrType, object.IntType, object.FloatType, object.NoneType, object.BoolType, object.BytesType,
		object.ComplexType, object.RangeType, object.EllipsisType, object.NotImplementedType, object.FunctionType,
		object.BuiltinFunctionType, object.CodeType, object.PropertyType, object.MethodDescriptorType, object.SlotWrapperType:
		return true
	}
	_, isType := v.Object().(*object.Type)
	return isType
}

func shallow(t *thread, v value) (value, error) {
	switch typ := v.Type(); {
	case isAtomic(v) || typ == object.TupleType || typ == object.FrozenSetType || typ == object.SliceType || typ == object.SuperType:
		return v, nil
	case typ == object.DictType:
		copied, err := object.Self[*object.Dict](v).Copy(t)
		return object.RefOrNone(copied), err
	case typ == object.ListType || typ == object.SetType || typ == object.ByteArrayType:
		return t.Call(object.Ref(typ), v)
	}
	hook, err := t.OptionalAttr(object.Ref(v.Type()), nameCopy)
	switch {
	case err != nil:
		return value{}, err
	case hook.Given():
		return t.Call(hook, v)
	}
	return copier{t: t}.rebuild(v)
}
