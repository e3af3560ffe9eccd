package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// MappingProxyType is types.MappingProxyType.
var MappingProxyType = object.NewType("mappingproxy", nil, object.MatchesMapping)

func init() { MappingProxyType.Define(defineMappingProxy) }

type mappingProxy struct {
	object.Header
	mapping value
	// guarded is set for a namespace that scripts must not get hold of.
	guarded bool
}

// NewMappingProxy makes a read-only view of a mapping. The mapping itself is
// never handed to Python code, so it may be a type's namespace, even a frozen one.
func NewMappingProxy(t *thread, mapping value) value {
	t.Note(40)
	return object.Ref(&mappingProxy{mapping: mapping, guarded: true})
}

func (*mappingProxy) Type() *object.Type { return MappingProxyType }

func (p *mappingProxy) Walk(w *object.Walker) {
	w.Add(40)
	w.Value(p.mapping)
}

func mappingProxyTarget(self value) value { return object.Self[*mappingProxy](self).mapping }

// mappingProxyOperand returns what stands for v in an operator, whose reflected method would receive it.
func mappingProxyOperand(t *thread, v value) (value, error) {
	p, ok := v.Object().(*mappingProxy)
	switch {
	case !ok:
		return v, nil
	case p.guarded:
		copied := t.NewDict()
		return object.Ref(copied), UpdateDict(t, copied, p.mapping)
	}
	return p.mapping, nil
}

func defineMappingProxy(d *object.TypeDef) {
	d.Doc("A read-only view of a mapping.")
	d.Generic()
	d.New("(cls, mapping)", func(t *thread, a []value) (value, error) {
		if t.Lookup(a[1].Type(), object.NameGetItem).Absent() || a[1].IsInstance(object.ListType) || a[1].IsInstance(object.TupleType) {
			return value{}, object.TypeErrorf("mappingproxy() argument must be a mapping, not %s", a[1].TypeName())
		}
		t.Note(40)
		return object.Ref(&mappingProxy{mapping: a[1]}), nil
	})
	for _, name := range [...]string{"keys", "values", "items", "copy", "__reversed__"} {
		method := object.StaticStr(name)
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			return t.CallMethod(mappingProxyTarget(a[0]), method)
		})
	}
	get := object.StaticStr("get")
	d.Method("get(self, key, default=None, /)", func(t *thread, a []value) (value, error) {
		return t.CallMethod(mappingProxyTarget(a[0]), get, a[1], a[2])
	})
	d.Method("__getitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		return t.GetItem(mappingProxyTarget(a[0]), a[1])
	})
	d.Method("__contains__(self, key, /)", func(t *thread, a []value) (value, error) {
		found, err := t.Contains(mappingProxyTarget(a[0]), a[1])
		return object.Bool(found), err
	})
	d.Method("__len__(self, /)", func(t *thread, a []value) (value, error) {
		n, err := t.Len(mappingProxyTarget(a[0]))
		return object.Int(n), err
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return IterValue(t, mappingProxyTarget(a[0])) })
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		hash, err := t.Hash(mappingProxyTarget(a[0]))
		return object.Int64(hash), err
	})
	d.Method("__str__(self, /)", func(t *thread, a []value) (value, error) {
		s, err := t.Str(mappingProxyTarget(a[0]))
		return object.Ref(s), err
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString("mappingproxy(")
		b.Repr(mappingProxyTarget(a[0]))
		b.Byte(')')
		return b.Str()
	})
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		mapping, err := mappingProxyOperand(t, self)
		if err != nil {
			return value{}, err
		}
		return t.Compare(o, mapping, other)
	})
	d.Binary(op.Or, func(t *thread, left, right value) (_ value, err error) {
		if left, err = mappingProxyOperand(t, left); err != nil {
			return value{}, err
		}
		if right, err = mappingProxyOperand(t, right); err != nil {
			return value{}, err
		}
		return t.Binary(op.Or, left, right)
	})
	d.Method("__ior__(self, value, /)", func(*thread, []value) (value, error) {
		return value{}, object.TypeErrorf("'|=' is not supported by mappingproxy; use '|' instead")
	})
}
