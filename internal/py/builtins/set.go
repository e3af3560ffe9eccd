package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	object.SetType.Define(defineAnySet).Define(defineSet)
	object.FrozenSetType.Define(defineAnySet).Define(defineFrozenSet)
}

func setOf(self value) *object.Set { return object.Self[*object.Set](self) }

func defineAnySet(d *object.TypeDef) {
	d.Generic()
	DefineSizeOf(d, 200, 64)
	d.Method("__repr__(self, /)", setRepr)
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(setOf(a[0]).Len()), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return object.Ref(setOf(a[0]).Iterate(t)), nil })
	d.Method("__contains__(self, object, /)", func(t *thread, a []value) (value, error) {
		hash, err := setProbeHash(t, a[1])
		if err != nil {
			return value{}, err
		}
		found, err := setOf(a[0]).HasHashed(t, a[1], hash)
		return object.Bool(found), err
	})
	d.Method("__reduce__(self, /)", setReduce)
	d.Compare(setCompare)
	d.Binary(op.Or, setOperator(setUnion))
	d.Binary(op.And, setOperator(setIntersection))
	d.Binary(op.Sub, setOperator(setDifference))
	d.Binary(op.Xor, setOperator(setSymmetricDifference))
	d.Method("union(self, /, *others)", setMethod(setUnion, setAddAll))
	d.Method("intersection(self, /, *others)", setMethod(setIntersection, setKeepOnly))
	d.Method("difference(self, /, *others)", setMethod(setDifference, setRemoveAll))
	d.Method("symmetric_difference(self, other, /)", setMethod(setSymmetricDifference, setToggleAll))
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) {
		if a[0].Type() == object.FrozenSetType {
			return a[0], nil
		}
		copied, err := setCopy(t, setOf(a[0]))
		return object.Ref(copied), err
	})
	d.Method("isdisjoint(self, other, /)", func(t *thread, a []value) (value, error) {
		large, small := setOf(a[0]), a[1]
		if peer, ok := object.As[*object.Set](small); ok && peer.Len() > large.Len() {
			large, small = peer, a[0]
		}
		shared, err := setFind(t, small, large, true)
		return object.Bool(!shared), err
	})
	d.Method("issuperset(self, other, /)", func(t *thread, a []value) (value, error) {
		missing, err := setFind(t, a[1], setOf(a[0]), false)
		return object.Bool(!missing), err
	})
	d.Method("issubset(self, other, /)", func(t *thread, a []value) (value, error) {
		if result, err := setCompare(t, op.Le, a[0], a[1]); !result.IsNotImplemented() {
			return result, err
		}
		shared, err := setIntersection(t, setOf(a[0]), a[1])
		return object.Bool(shared.Len() == setOf(a[0]).Len()), err
	})
}

func defineFrozenSet(d *object.TypeDef) {
	d.Doc("An immutable collection of distinct hashable elements.")
	d.New("(cls, iterable=(), /)", func(t *thread, a []value) (value, error) {
		if a[1].Type() == object.FrozenSetType {
			return a[1], nil
		}
		s, err := setFrom(t, true, a[1])
		return object.Ref(s), err
	})
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) { return object.Int64(setHash(t, setOf(a[0]))), nil })
}

func defineSet(d *object.TypeDef) {
	d.Doc("A mutable collection of distinct hashable elements.")
	d.Unhashable()
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(t.NewSet(false)), nil }).
		Shortcut = emptyShortcut(object.SetType, func(t *thread) value { return object.Ref(t.NewLooseSet(false)) })
	d.Method("__init__(self, iterable=(), /)", func(t *thread, a []value) (value, error) {
		s := setOf(a[0])
		s.Clear()
		return object.None, s.Update(t, a[1])
	})
	d.Method("__ior__(self, value, /)", setInPlace(setAddAll))
	d.Method("__iand__(self, value, /)", setInPlace(setKeepOnly))
	d.Method("__isub__(self, value, /)", setInPlace(setRemoveAll))
	d.Method("__ixor__(self, value, /)", setInPlace(setToggleAll))
	d.Method("update(self, /, *others)", setUpdater(setAddAll)).Drains = 1
	d.Method("difference_update(self, /, *others)", setUpdater(setRemoveAll))
	d.Method("symmetric_difference_update(self, other, /)", setUpdater(setToggleAll))
	intersection := setMethod(setIntersection, setKeepOnly)
	d.Method("intersection_update(self, /, *others)", func(t *thread, a []value) (value, error) {
		result, err := intersection(t, a)
		if err == nil {
			setOf(a[0]).Take(setOf(result))
		}
		return object.None, err
	})
	d.Method("add(self, object, /)", func(t *thread, a []value) (value, error) { return object.None, setOf(a[0]).Add(t, a[1]) })
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		setOf(a[0]).Clear()
		return object.None, nil
	})
	d.Method("discard(self, object, /)", func(t *thread, a []value) (value, error) {
		_, err := setDiscard(t, a[0], a[1])
		return object.None, err
	})
	d.Method("remove(self, object, /)", func(t *thread, a []value) (value, error) {
		found, err := setDiscard(t, a[0], a[1])
		if err == nil && !found {
			err = object.KeyErrorFor(a[1])
		}
		return object.None, err
	})
	d.Method("pop(self, /)", func(t *thread, a []value) (value, error) {
		if v := setOf(a[0]).Pop(t); v.Present() {
			return v, nil
		}
		return value{}, object.Errorf(object.KeyError, "pop from an empty set")
	})
}

// setProbeHash hashes an element to look for, which may be a set that stands for the equal frozenset.
func setProbeHash(t *thread, key value) (int64, error) {
	if hash, ok := key.PlainHash(); ok {
		return hash, nil
	}
	if s, ok := object.As[*object.Set](key); ok && t.Lookup(key.Type(), object.NameHash).IsNone() {
		return setHash(t, s), nil
	}
	return t.HashElement(key)
}

func setDiscard(t *thread, self, key value) (bool, error) {
	hash, err := setProbeHash(t, key)
	if err != nil {
		return false, err
	}
	return setOf(self).Discard(t, key, hash)
}

//go:noinline
func setOperator(combine setCombination) func(t *thread, left, right value) (value, error) {
	return func(t *thread, left, right value) (value, error) {
		s, leftIsSet := object.As[*object.Set](left)
		if _, rightIsSet := object.As[*object.Set](right); !leftIsSet || !rightIsSet {
			return object.NotImplemented, nil
		}
		result, err := combine(t, s, right)
		return object.Ref(result), err
	}
}

// setMethod makes a method that combines the receiver with its first argument, and changes the result by the rest.
//
//go:noinline
func setMethod(combine setCombination, change setChange) object.Func {
	return func(t *thread, a []value) (value, error) {
		if len(a) == 1 {
			copied, err := setCopy(t, setOf(a[0]))
			return object.Ref(copied), err
		}
		result, err := combine(t, setOf(a[0]), a[1])
		for i := 2; i < len(a) && err == nil; i++ {
			if err = t.Tick(); err == nil {
				err = change(t, result, a[i])
			}
		}
		return object.Ref(result), err
	}
}

func setInPlace(change setChange) object.Func {
	return func(t *thread, a []value) (value, error) {
		if _, ok := object.As[*object.Set](a[1]); !ok {
			return object.NotImplemented, nil
		}
		return a[0], change(t, setOf(a[0]), a[1])
	}
}

func setUpdater(change setChange) object.Func {
	return func(t *thread, a []value) (value, error) {
		for _, other := range a[1:] {
			if err := change(t, setOf(a[0]), other); err != nil {
				return value{}, err
			}
		}
		return object.None, t.Spend(len(a))
	}
}

func setCompare(t *thread, o op.Compare, self, other value) (value, error) {
	large, ok := object.As[*object.Set](other)
	if !ok {
		return object.NotImplemented, nil
	}
	small, negate := setOf(self), o == op.Ne
	if negate {
		o = op.Eq
	}
	if !o.Holds(small.Len() - large.Len()) {
		return object.Bool(negate), nil
	}
	if o&op.Gt != 0 {
		small, large = large, small
	}
	missing, err := setFind(t, object.Ref(small), large, false)
	return object.Bool(missing == negate), err
}

func setRepr(t *thread, a []value) (value, error) {
	name := a[0].TypeName()
	if setOf(a[0]).Len() == 0 {
		return t.NewStr(name + "()"), nil
	}
	if !t.EnterRepr(a[0].Object()) {
		return t.NewStr(name + "(...)"), nil
	}
	defer t.LeaveRepr()
	elements, err := t.ToList(a[0].Base())
	if err != nil {
		return value{}, err
	}
	opening, closing := "{", "}"
	if a[0].Type() != object.SetType {
		opening, closing = name+"({", "})"
	}
	b := t.NewBuilder()
	b.WriteString(opening)
	WriteReprs(t, &b, object.Ref(elements))
	b.WriteString(closing)
	return b.Str()
}

var setNameGetState = object.StaticStr("__getstate__")

func setReduce(t *thread, a []value) (value, error) {
	elements, err := t.ToList(a[0])
	if err != nil {
		return value{}, err
	}
	state, err := t.CallMethod(a[0], setNameGetState)
	if err != nil {
		return value{}, err
	}
	return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(object.Ref(elements)), state), nil
}
