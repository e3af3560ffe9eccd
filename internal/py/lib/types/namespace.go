package types

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var namespaceType = object.NewType("types.SimpleNamespace", nil, object.Subclassable|object.HasDict)

func init() { namespaceType.Define(defineNamespace) }

func attributesOf(self value) value { return object.Ref(object.DictOf(self)) }

func defineNamespace(d *object.TypeDef) {
	d.Doc("An object that holds the attributes it is given.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		return object.Ref(t.NewInstance(object.Self[*object.Type](a[0]))), nil
	})
	d.Method("__init__(self, mapping_or_iterable=?, /, **kwargs)", namespaceInit)
	d.Method("__repr__(self, /)", namespaceRepr)
	d.Unhashable()
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if !o.IsEquality() || !other.IsInstance(namespaceType) {
			return object.NotImplemented, nil
		}
		return t.Compare(o, attributesOf(self), attributesOf(other))
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewTuple(object.Ref(a[0].Type()), object.Ref(object.EmptyTuple), attributesOf(a[0])), nil
	})
	d.Method("__replace__(self, /, **changes)", func(t *thread, a []value) (value, error) {
		twin, err := t.Call(object.Ref(a[0].Type()))
		if err != nil {
			return value{}, err
		}
		if !twin.IsInstance(namespaceType) {
			return value{}, object.TypeErrorf("expect types.SimpleNamespace type, but %s() returned '%s' object", a[0].TypeName(), twin.TypeName())
		}
		_, err = namespaceInit(t, []value{twin, attributesOf(a[0]), a[1]})
		return twin, err
	})
	d.Getter("__dict__", func(_ *thread, self value) (value, error) { return attributesOf(self), nil })
}

func namespaceInit(t *thread, a []value) (value, error) {
	attributes := object.DictOf(a[0])
	if a[1].Present() {
		given, err := t.Call(object.Ref(object.DictType), a[1])
		if err != nil {
			return value{}, err
		}
		_, err = t.EachPair(given, func(key, v value) error {
			if !key.IsInstance(object.StrType) {
				return object.TypeErrorf("keywords must be strings")
			}
			return attributes.Set(t, key, v)
		})
		if err != nil {
			return value{}, err
		}
	}
	if a[2].Present() {
		return object.None, attributes.Merge(t, object.Self[*object.Dict](a[2]))
	}
	return object.None, nil
}

func namespaceRepr(t *thread, a []value) (value, error) {
	name := "namespace"
	if a[0].Type() != namespaceType {
		name = a[0].TypeName()
	}
	if !t.EnterRepr(a[0].Object()) {
		return t.NewStr(name + "(...)"), nil
	}
	defer t.LeaveRepr()
	b := t.NewBuilder()
	b.WriteString(name + "(")
	separator := ""
	_, err := t.EachPair(attributesOf(a[0]), func(key, v value) error {
		if text, ok := object.As[*object.Str](key); ok && text.Len() > 0 {
			b.WriteString(separator)
			b.WriteString(text.String())
			b.Byte('=')
			b.Repr(v)
			separator = ", "
		}
		return b.Err()
	})
	b.Fail(err)
	b.Byte(')')
	return b.Str()
}
