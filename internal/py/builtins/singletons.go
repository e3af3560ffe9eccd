package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	object.NoneType.Define(defineNone)
	object.EllipsisType.Define(func(d *object.TypeDef) {
		defineSingleton(d, "EllipsisType", "Ellipsis", object.Ellipsis)
	})
	object.NotImplementedType.Define(func(d *object.TypeDef) {
		defineSingleton(d, "NotImplementedType", "NotImplemented", object.NotImplemented)
		d.Method("__bool__(self, /)", func(*thread, []value) (value, error) {
			return value{}, object.TypeErrorf("NotImplemented should not be used in a boolean context")
		})
	})
}

func constantMethod(v value) object.Func {
	return func(*thread, []value) (value, error) { return v, nil }
}

func defineSingleton(d *object.TypeDef, typeName, name string, instance value) {
	d.New("(cls, /, *args, **kwargs)", func(_ *thread, a []value) (value, error) {
		if len(a) > 2 || a[1].Present() {
			return value{}, object.TypeErrorf("%s takes no arguments", typeName)
		}
		return instance, nil
	})
	text := constantMethod(object.Ref(object.StaticStr(name)))
	d.Method("__repr__(self, /)", text)
	if !instance.IsNone() {
		d.Method("__reduce__(self, /)", text)
	}
}

func defineNone(d *object.TypeDef) {
	d.Doc("The type of the None singleton.")
	defineSingleton(d, "NoneType", "None", object.None)
	d.Method("__bool__(self, /)", constantMethod(object.False))
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) { return hashValue(t.Hash(a[0])) })
	d.Compare(func(_ *thread, o op.Compare, _, other value) (value, error) {
		if o.IsEquality() && other.IsNone() {
			return object.Bool(o == op.Eq), nil
		}
		return object.NotImplemented, nil
	})
}

// hashValue turns the result of Hash into that of __hash__.
func hashValue(hash int64, err error) (value, error) { return object.Int64(hash), err }
