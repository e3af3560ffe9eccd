package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.DictType.Define(defineDict) }

func defineDict(d *object.TypeDef) {
	d.Doc("A mapping from hashable keys to values, in the order of insertion.")
	d.Generic()
	d.Unhashable()
	DefineSizeOf(d, 48, 60)
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(t.NewDict()), nil }).
		Shortcut = emptyShortcut(object.DictType, func(t *thread) value { return object.Ref(t.NewLooseDict()) })
	d.Method("__init__(self, iterable=?, /, **kwargs)", dictUpdate)
	d.Method("update(self, iterable=?, /, **kwargs)", dictUpdate).Drains = 1
	d.ClassMethod("fromkeys(cls, iterable, value=None, /)", DictFromKeys)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return DictRepr(t, dictOf(a[0])) })
	d.Compare(dictCompare)
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(dictOf(a[0]).Len()), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return object.Ref(dictOf(a[0]).Iterate(t)), nil })
	d.Method("__reversed__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Ref(NewDictReverseIterator(t, dictOf(a[0]), object.DictKeys)), nil
	})
	d.Method("__contains__(self, key, /)", func(t *thread, a []value) (value, error) {
		v, err := dictOf(a[0]).Get(t, a[1])
		return object.Bool(v.Present()), err
	})
	d.Method("__getitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		return dictOf(a[0]).GetOrMissing(t, a[0], a[1])
	})
	d.Method("__setitem__(self, key, value, /)", func(t *thread, a []value) (value, error) {
		return object.None, dictOf(a[0]).Set(t, a[1], a[2])
	})
	d.Method("__delitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		old, err := dictOf(a[0]).Delete(t, a[1])
		if err == nil && old.Absent() {
			err = object.KeyErrorFor(a[1])
		}
		return object.None, err
	})
	d.Binary(op.Or, dictUnion)
	d.Method("__ior__(self, value, /)", func(t *thread, a []value) (value, error) {
		return a[0], UpdateDict(t, dictOf(a[0]), a[1])
	})
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		dictOf(a[0]).Clear()
		return object.None, nil
	})
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) {
		if plain, ok := t.PlainDict(a[0]); ok {
			copied, err := plain.Copy(t)
			return object.Ref(copied), err
		}
		copied := t.NewDict()
		return object.Ref(copied), UpdateDict(t, copied, a[0])
	})
	get := d.Method("get(self, key, default=None, /)", func(t *thread, a []value) (value, error) {
		v, err := dictOf(a[0]).Get(t, a[1])
		return v.Or(a[2]), err
	})
	get.Shortcut, get.Intrinsic = dictGetShortcut, object.IntrinsicGet
	d.Method("setdefault(self, key, default=None, /)", func(t *thread, a []value) (value, error) {
		slot, err := dictOf(a[0]).Slot(t, a[1], a[2])
		if err != nil {
			return value{}, err
		}
		return *slot, nil
	}).Intrinsic = object.IntrinsicSetDefault
	d.Method("pop(self, key, default=?, /)", dictPop)
	d.Method("popitem(self, /)", dictPopItem)
	for part, name := range [...]string{object.DictKeys: "keys", object.DictValues: "values", object.DictItems: "items"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			return object.Ref(NewDictView(t, dictOf(a[0]), object.DictPart(part))), nil
		}).Intrinsic = object.IntrinsicView + object.Intrinsic(part)
	}
}

func dictOf(self value) *object.Dict { return object.Self[*object.Dict](self) }

func dictUpdate(t *thread, a []value) (value, error) {
	for _, source := range a[1:3] {
		if source.Absent() {
			continue
		}
		if err := UpdateDict(t, dictOf(a[0]), source); err != nil {
			return value{}, err
		}
	}
	return object.None, nil
}

// UpdateDict does d.update(source), for a mapping or an iterable of pairs.
func UpdateDict(t *thread, d *object.Dict, source value) error {
	if other, ok := source.Object().(*object.Dict); ok {
		return d.Merge(t, other)
	}
	if pairs, ok := source.Object().(object.PairIterator); ok && pairs.YieldsPairs() {
		return t.EachUnpackedPair(source, func(key, v value) error { return d.Set(t, key, v) })
	}
	if other, ok := t.PlainDict(source); ok {
		return d.Merge(t, other)
	}
	if source.ItemsField() == nil {
		if isMapping, err := t.EachPair(source, func(key, v value) error { return d.Set(t, key, v) }); isMapping {
			return err
		}
	}
	position := -1
	return t.Each(source, func(element value) error {
		position++
		pair, err := dictElement(t, element, position)
		if err != nil {
			return err
		}
		return d.Set(t, pair[0], pair[1])
	})
}

var dictNameAddNote = object.StaticStr("add_note")

// dictElement returns the key and value in one element of an iterable of pairs.
func dictElement(t *thread, element value, position int) ([]value, error) {
	pair, exact := element.ExactItems()
	if !exact {
		if !t.IsIterable(element) {
			e := object.Errorf(object.TypeError, "object is not iterable")
			note := object.Errorf(object.TypeError, "Cannot convert dictionary update sequence element #%d to a sequence", position)
			if _, err := t.CallMethod(object.Ref(e), dictNameAddNote, note.Args.Items[0]); err != nil {
				return nil, err
			}
			return nil, e
		}
		defer t.CloseScope(t.OpenScope())
		l, err := t.ToList(element)
		if err != nil {
			return nil, err
		}
		pair = l.Items
	}
	if len(pair) != 2 {
		return nil, object.ValueErrorf("dictionary update sequence element #%d has length %d; 2 is required", position, len(pair))
	}
	return pair, nil
}

// DictFromKeys is the class method fromkeys.
func DictFromKeys(t *thread, a []value) (value, error) {
	result, err := t.Call(a[0])
	if err != nil {
		return value{}, err
	}
	t.Keep(result)
	d, exact := result.Object().(*object.Dict)
	if !exact || !setHasHashes(a[1]) {
		return result, t.Each(a[1], func(key value) error { return t.SetItem(result, key, a[2]) })
	}
	return result, setEachHashed(t, a[1], func(key value, hash int64) error { return d.SetHashed(t, key, hash, a[2]) })
}

// DictRepr returns repr(d).
func DictRepr(t *thread, d *object.Dict) (value, error) {
	if !t.EnterRepr(d) {
		return t.NewASCII("{...}"), nil
	}
	defer t.LeaveRepr()
	b := t.NewBuilder()
	b.Byte('{')
	for i := d.Next(t, 0); i >= 0 && b.Err() == nil; i = d.Next(t, i+1) {
		if b.Len() > 1 {
			b.WriteString(", ")
		}
		key, v := d.At(i)
		b.Repr(key)
		b.WriteString(": ")
		b.Repr(v)
		b.Fail(t.Tick())
	}
	b.Byte('}')
	return b.Str()
}

func dictCompare(t *thread, o op.Compare, self, other value) (value, error) {
	right, ok := object.As[*object.Dict](other)
	if !ok || !o.IsEquality() {
		return object.NotImplemented, nil
	}
	same, err := DictsEqual(t, dictOf(self), right)
	return object.Bool(same == (o == op.Eq)), err
}

// DictsEqual reports whether two dicts have the same entries, in any order.
func DictsEqual(t *thread, left, right *object.Dict) (bool, error) {
	if left.Len() != right.Len() {
		return false, nil
	}
	for i := left.Next(t, 0); i >= 0; i = left.Next(t, i+1) {
		if err := t.Tick(); err != nil {
			return false, err
		}
		key, mine := left.At(i)
		theirs, err := right.GetHashed(t, key, left.HashAt(i))
		if theirs.Absent() {
			return false, err
		}
		if same, err := t.Equal(mine, theirs); !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

func dictUnion(t *thread, left, right value) (value, error) {
	if !left.IsInstance(object.DictType) || !right.IsInstance(object.DictType) {
		return object.NotImplemented, nil
	}
	if plain, ok := left.Object().(*object.Dict); ok {
		union, err := plain.CopyWithRoom(t, dictOf(right).Len())
		if err != nil {
			return value{}, err
		}
		return object.Ref(union), UpdateDict(t, union, right)
	}
	union := t.NewDict()
	if err := UpdateDict(t, union, left); err != nil {
		return value{}, err
	}
	return object.Ref(union), UpdateDict(t, union, right)
}

func dictPop(t *thread, a []value) (v value, err error) {
	if d := dictOf(a[0]); d.Len() > 0 {
		v, err = d.Delete(t, a[1])
	}
	if v = v.Or(a[2]); err == nil && v.Absent() {
		err = object.KeyErrorFor(a[1])
	}
	return v, err
}

func dictPopItem(t *thread, a []value) (value, error) {
	d := dictOf(a[0])
	if d.Len() == 0 {
		return value{}, object.Errorf(object.KeyError, "popitem(): dictionary is empty")
	}
	last := d.Previous(t, dictEnd)
	return t.NewTuple(d.At(last)), d.DeleteAt(t, last)
}
