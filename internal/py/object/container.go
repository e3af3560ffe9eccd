package object

import "strings"

// Sequence is a native container whose length and items can be read without a call of its methods.
type Sequence interface {
	Object
	Len() int
	// ItemAt returns the item at a position that is within the length.
	ItemAt(i int) Value
}

// inherited returns the built-in container inside w if it is a T, and supplies the special method of w.
func inherited[T Object](t *Thread, w Wrapper, name *Str) (T, bool) {
	base, ok := w.Unwrap().ref.(T)
	return base, ok && t.Inherits(w.Type(), name, base.Type())
}

// DictHolder is a native subtype of dict.
type DictHolder interface {
	Wrapper
	// HeldDict returns nil unless the object certainly reads and writes its entries as dict does.
	HeldDict() *Dict
}

// HeldDict implements DictHolder.
func (d *Derived) HeldDict() *Dict {
	held, _ := d.base.ref.(*Dict)
	if !d.typ.Has(PlainEntries) {
		return nil
	}
	return held
}

// HeldDict returns the dict whose entries v has, if it is a dict or a DictHolder. Otherwise it returns nil.
func (v *Value) HeldDict() *Dict {
	switch o := v.ref.(type) {
	case *Dict:
		return o
	case *List, *Str, *Tuple:
		return nil
	case DictHolder:
		return o.HeldDict()
	}
	return nil
}

// dictBehind returns the dict in an instance of a subtype, if that supplies the special method. Otherwise it returns nil.
func (t *Thread) dictBehind(v Value, name *Str) *Dict {
	if d := v.HeldDict(); d != nil {
		return d
	}
	if w, ok := v.ref.(Wrapper); ok {
		if d, ok := inherited[*Dict](t, w, name); ok {
			return d
		}
	}
	return nil
}

// PlainLen returns the length of exactly a list, str or dict, and otherwise -1. One more case, and Go would not inline it.
func (v *Value) PlainLen() int {
	if l, ok := v.ref.(*List); ok {
		return len(l.Items)
	}
	if s, ok := v.ref.(*Str); ok {
		return s.Len()
	}
	if d, ok := v.ref.(*Dict); ok {
		return int(d.used)
	}
	return -1
}

// Len returns len(v).
func (t *Thread) Len(v Value) (int, error) {
	switch o := v.ref.(type) {
	case *List:
		return len(o.Items), nil
	case *Str:
		return o.Len(), nil
	case *Dict:
		return o.Len(), nil
	case *Tuple:
		return len(o.Items), nil
	case *Set:
		return o.Len(), nil
	case *Bytes:
		return len(o.s), nil
	case *ByteArray:
		return len(o.Data), nil
	case *Instance:
	case Sequence:
		return o.Len(), nil
	case Wrapper:
		if d := t.dictBehind(v, NameLen); d != nil {
			return d.Len(), nil
		}
	}
	result, err := t.CallSpecial(v, NameLen)
	if err != nil {
		return 0, err
	}
	if result.Absent() {
		return 0, TypeErrorf("object of type '%s' has no len()", v.TypeName())
	}
	n, err := t.Index(result)
	switch {
	case err != nil:
		return 0, err
	case n.IsSmallInt() && n.SmallInt() >= 0:
		return int(n.SmallInt()), nil
	case n.Big().Sign() < 0:
		return 0, ValueErrorf("__len__() should return >= 0")
	}
	return 0, OverflowErrorf("cannot fit 'int' into an index-sized integer")
}

// position resolves a small int index against a length.
func position(key Value, length int) (int, bool) {
	i := key.SmallInt()
	if i < 0 {
		i += int64(length)
	}
	return int(i), key.IsSmallInt() && uint64(i) < uint64(length)
}

// GetItem returns v[key].
func (t *Thread) GetItem(v, key Value) (Value, error) {
	if d, ok := v.ref.(*Dict); ok {
		value, err := d.Get(t, key)
		if err == nil && value.Absent() {
			err = KeyErrorFor(key)
		}
		return value, err
	}
	if s, ok := v.ref.(*Str); ok {
		if i, ok := position(key, s.Len()); ok {
			return t.CharAt(s, i), nil
		}
	} else if items, ok := v.ExactItems(); ok {
		if i, ok := position(key, len(items)); ok {
			return items[i], nil
		}
	}
	return t.getOtherItem(v, key)
}

func (t *Thread) getOtherItem(v, key Value) (Value, error) {
	switch o := v.ref.(type) {
	case *Instance:
	case *Bytes:
		if i, ok := position(key, len(o.s)); ok {
			return Int(int(o.s[i])), nil
		}
	case *ByteArray:
		if i, ok := position(key, len(o.Data)); ok {
			return Int(int(o.Data[i])), nil
		}
	case *Derived:
		if tp, ok := o.base.ref.(*Tuple); ok && t.Inherits(o.typ, NameGetItem, TupleType) {
			return t.GetItem(Ref(tp), key)
		}
		if d := t.dictBehind(v, NameGetItem); d != nil {
			return d.GetOrMissing(t, v, key)
		}
	case Wrapper:
		if d := t.dictBehind(v, NameGetItem); d != nil {
			return d.GetOrMissing(t, v, key)
		}
	case Sequence:
		if i, ok := position(key, o.Len()); ok {
			return o.ItemAt(i), nil
		}
	}
	result, err := t.CallSpecial(v, NameGetItem, key)
	if err != nil || result.Present() {
		return result, err
	}
	if class, ok := v.ref.(*Type); ok {
		return t.subscriptClass(class, key)
	}
	return Value{}, TypeErrorf("'%s' object is not subscriptable", v.TypeName())
}

func (t *Thread) subscriptClass(class *Type, key Value) (Value, error) {
	if class == TypeType {
		return t.Call(Ref(GenericAliasType), Ref(class), key)
	}
	hook, err := t.OptionalAttr(Ref(class), NameClassGetItem)
	if err != nil {
		return Value{}, err
	}
	if !hook.Given() {
		return Value{}, TypeErrorf("type '%s' is not subscriptable", class.MessageName())
	}
	return t.Call(hook, key)
}

// SetItem does `v[key] = value`.
func (t *Thread) SetItem(v, key, value Value) error {
	switch o := v.ref.(type) {
	case *Dict:
		return o.Set(t, key, value)
	case *List:
		if i, ok := position(key, len(o.Items)); ok {
			o.Items[i] = value
			return nil
		}
	case *ByteArray:
		if i, ok := position(key, len(o.Data)); ok && value.IsSmallInt() && value.bits <= 0xFF {
			o.Data[i] = byte(value.bits)
			return nil
		}
	case *Instance:
	default:
		if d := t.dictBehind(v, NameSetItem); d != nil {
			return d.Set(t, key, value)
		}
	}
	result, err := t.CallSpecial(v, NameSetItem, key, value)
	if err == nil && result.Absent() {
		return TypeErrorf("'%s' object does not support item assignment", v.TypeName())
	}
	return err
}

// DelItem does `del v[key]`.
func (t *Thread) DelItem(v, key Value) error {
	if d, ok := v.ref.(*Dict); ok {
		old, err := d.Delete(t, key)
		if err == nil && old.Absent() {
			err = KeyErrorFor(key)
		}
		return err
	}
	result, err := t.CallSpecial(v, NameDelItem, key)
	if err != nil || result.Present() {
		return err
	}
	if t.HasIndex(key) && t.Lookup(v.Type(), NameLen).Present() {
		return TypeErrorf("'%s' object doesn't support item deletion", v.TypeName())
	}
	return TypeErrorf("'%s' object does not support item deletion", v.TypeName())
}

// Contains returns `item in container`.
func (t *Thread) Contains(container, item Value) (bool, error) {
	switch o := container.ref.(type) {
	case *Dict:
		value, err := o.Get(t, item)
		return value.Present(), err
	case *Set:
		if hash, ok := item.PlainHash(); ok {
			return o.HasHashed(t, item, hash)
		}
		if _, isSet := As[*Set](item); !isSet {
			return o.Has(t, item)
		}
	case *List:
		i, err := t.FindItem(&o.Items, item, 0, len(o.Items))
		return i >= 0, err
	case *Tuple:
		i, err := t.FindItem(&o.Items, item, 0, len(o.Items))
		return i >= 0, err
	case *Str:
		if part, ok := item.ref.(*Str); ok && len(o.s) <= 4*shortText {
			return strings.Contains(o.s, part.s), nil
		}
	case *Range:
		if n := item.SmallInt(); item.IsSmallInt() && o.Step == 1 {
			return n >= o.Start && n < o.Stop, nil
		}
	case *Instance:
	default:
		if d := t.dictBehind(container, NameContains); d != nil {
			value, err := d.Get(t, item)
			return value.Present(), err
		}
	}
	switch hook := t.Lookup(container.Type(), NameContains); {
	case hook.IsNone():
		return false, TypeErrorf("'%s' object is not a container", container.TypeName())
	case hook.Present():
		result, err := t.callMember(hook, container, item)
		if err != nil {
			return false, err
		}
		return t.Truth(result)
	case !t.IsIterable(container):
		return false, TypeErrorf("argument of type '%s' is not a container or iterable", container.TypeName())
	}
	found := false
	err := t.Each(container, func(v Value) (err error) {
		if found, err = t.Equal(v, item); found {
			return ErrBreak
		}
		return err
	})
	return found, err
}

// FindItem returns the first position of item in (*items)[from:to], or -1. A list may change meanwhile.
func (t *Thread) FindItem(items *[]Value, item Value, from, to int) (int, error) {
	steps := 1
	if s, ok := item.ref.(*Str); ok {
		steps += len(s.s) >> 6
	}
	for i := from; i < to && i < len(*items); i++ {
		end := min(to, len(*items))
		skipped := t.countUnequal((*items)[i:min(i+scanStride, end)], item)
		t.Owe(skipped >> 2)
		if i += skipped; i == end {
			break
		} else if (*items)[i].isSameIntOrStr(item) {
			return i, nil
		}
		same, known := t.quickSameKeys((*items)[i], item)
		err := t.Spend(steps)
		if !known && err == nil {
			same, err = t.Equal((*items)[i], item)
		}
		if err != nil {
			return -1, err
		}
		if same {
			return i, nil
		}
	}
	return -1, nil
}

// countUnequal returns how many items, from the first on, plainly differ from item.
func (t *Thread) countUnequal(items []Value, item Value) (n int) {
	switch sought := item.ref.(type) {
	case intTag:
		for n < len(items) && items[n].IsSmallInt() && items[n].bits != item.bits {
			n++
		}
	case floatTag:
		for n < len(items) && items[n].IsFloat() && items[n].bits != item.bits && items[n].Float() != item.Float() {
			n++
		}
	case *Str:
		for ; n < len(items) && len(sought.s) <= shortText; n++ {
			if own, ok := items[n].ref.(*Str); !ok || own.s == sought.s {
				break
			}
		}
	case *Instance:
		for ; n < len(items) && t.habitsOf(sought.typ)&equalsIdentity != 0; n++ {
			if own, ok := items[n].ref.(*Instance); !ok || own == sought || t.habitsOf(own.typ)&equalsIdentity == 0 {
				break
			}
		}
	}
	return n
}
