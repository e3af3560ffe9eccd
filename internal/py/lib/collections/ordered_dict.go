package collections

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	orderedDictType     = object.NewType("collections.OrderedDict", object.DictType, object.Subclassable|object.HasDict)
	orderedIteratorType = object.NewIteratorType("odict_iterator")
	orderedViewTypes    = [...]*object.Type{
		object.DictKeys:   object.NewType("odict_keys", builtins.DictViewTypes[object.DictKeys], 0),
		object.DictValues: object.NewType("odict_values", builtins.DictViewTypes[object.DictValues], 0),
		object.DictItems:  object.NewType("odict_items", builtins.DictViewTypes[object.DictItems], 0),
	}
)

func init() {
	orderedDictType.Define(defineOrderedDict)
	orderedIteratorType.Define(object.DefineReduceByListing[orderedIterator])
	for _, typ := range orderedViewTypes {
		typ.Define(defineOrderedView)
	}
}

// orderedDict keeps its order in the dict itself, so every method of dict agrees with it.
type orderedDict struct {
	object.Instance
	dict object.Dict
	// version changes when an entry goes or moves; iterators notice a new one by the length.
	version int
}

func (d *orderedDict) Unwrap() value { return object.Ref(&d.dict) }

// HeldDict implements object.DictHolder.
func (d *orderedDict) HeldDict() *object.Dict {
	if d.Type() != orderedDictType {
		return nil
	}
	return &d.dict
}

func (d *orderedDict) Walk(w *object.Walker) {
	d.Instance.Walk(w)
	w.Object(&d.dict)
}

func orderedOf(self value) *orderedDict { return object.Self[*orderedDict](self) }

func defineOrderedDict(d *object.TypeDef) {
	d.Doc("A dict whose entries can be moved to either end, and whose order counts for equality.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		t.Note(112)
		self := new(orderedDict)
		self.SetType(object.Self[*object.Type](a[0]))
		return object.Ref(self), nil
	})
	d.Method("__init__(self, /, *args, **kwargs)", orderedUpdater("expected at most 1 argument, got %d"))
	d.Method("update(self, /, *args, **kwargs)", orderedUpdater("update() takes at most 1 positional argument (%d given)"))
	d.ClassMethod("fromkeys(cls, iterable, value=None)", builtins.DictFromKeys)
	builtins.DefineInstanceDict(d)
	d.Method("move_to_end(self, /, key, last=True)", orderedMoveToEnd)
	d.Method("popitem(self, /, last=True)", orderedPopItem)
	d.Method("pop(self, /, key, default=?)", func(t *thread, a []value) (value, error) { return orderedOf(a[0]).pop(t, a[1], a[2]) })
	d.Method("__delitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		_, err := orderedOf(a[0]).pop(t, a[1], value{})
		return object.None, err
	})
	d.Method("setdefault(self, /, key, default=None)", func(t *thread, a []value) (value, error) {
		found, err := t.Contains(a[0], a[1])
		switch {
		case err != nil:
			return value{}, err
		case found:
			return t.GetItem(a[0], a[1])
		}
		return a[2], t.SetItem(a[0], a[1], a[2])
	})
	d.Method("copy(self, /)", orderedCopy)
	d.Binary(op.Or, unionOfKind(orderedDictType, func(t *thread, self, contents value) (value, error) {
		return t.Call(object.Ref(self.Type()), contents)
	}, orderedUpdate))
	d.Method("__ior__(self, value, /)", func(t *thread, a []value) (value, error) { return a[0], orderedUpdate(t, a[0], a[1]) })
	d.Unhashable()
	d.Compare(orderedCompare)
	d.Method("__repr__(self, /)", orderedRepr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		state, err := t.CallMethod(a[0], nameGetState)
		if err != nil {
			return value{}, err
		}
		items, err := itemsIterator(t, a[0])
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(), state, object.None, items), err
	})
	for _, name := range [...]string{"__iter__", "__reversed__"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			return object.Ref(orderedOf(a[0]).iterate(t, object.DictKeys, name == "__reversed__")), nil
		})
	}
	for part, name := range [...]string{object.DictKeys: "keys", object.DictValues: "values", object.DictItems: "items"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			t.Note(24)
			self := orderedOf(a[0])
			return object.Ref(&orderedView{owner: self, view: builtins.NewDictView(t, &self.dict, object.DictPart(part))}), nil
		})
	}
}

func orderedUpdater(tooMany string) object.Func {
	return func(t *thread, a []value) (_ value, err error) {
		kwargs, args := a[1], a[2:]
		switch {
		case len(args) > 1:
			err = object.TypeErrorf(tooMany, len(args))
		case len(args) == 1:
			err = orderedUpdate(t, a[0], args[0])
		}
		if err == nil && kwargs.Present() {
			err = orderedUpdate(t, a[0], kwargs)
		}
		return object.None, err
	}
}

// orderedUpdate goes through __setitem__, which a subclass may override.
func orderedUpdate(t *thread, self, source value) error {
	set := func(key, v value) error { return t.SetItem(self, key, v) }
	if isMapping, err := t.EachPair(source, set); isMapping {
		return err
	}
	items, err := t.OptionalAttr(source, nameItems)
	switch {
	case err != nil:
		return err
	case items.Present():
		return eachItem(t, source, set)
	}
	return t.Each(source, func(element value) error {
		var pair [2]value
		n := 0
		err := t.Each(element, func(v value) error {
			if n == len(pair) {
				return object.ValueErrorf("too many values to unpack (expected 2)")
			}
			pair[n] = v
			n++
			return nil
		})
		switch {
		case err != nil:
			return err
		case n < len(pair):
			return object.ValueErrorf("need more than %s to unpack", object.Plural(n, "value"))
		}
		return set(pair[0], pair[1])
	})
}

func (d *orderedDict) pop(t *thread, key, fallback value) (value, error) {
	v, err := d.dict.Delete(t, key)
	if v.Present() {
		d.version++
	}
	if v = v.Or(fallback); err == nil && v.Absent() {
		err = object.KeyErrorFor(key)
	}
	return v, err
}

// end returns the position of the last or the first entry, or -1.
func (d *orderedDict) end(t *thread, last bool) int {
	if last {
		return d.dict.Previous(t, math.MaxInt)
	}
	return d.dict.Next(t, 0)
}

func orderedMoveToEnd(t *thread, a []value) (value, error) {
	last, err := t.Truth(a[2])
	if err != nil {
		return value{}, err
	}
	hash, err := t.Hash(a[1])
	if err != nil {
		return value{}, err
	}
	self := orderedOf(a[0])
	before := self.end(t, last)
	found, err := self.dict.MoveToEnd(t, a[1], hash, last)
	if found.Absent() && err == nil {
		err = object.KeyErrorFor(a[1])
	}
	if self.end(t, last) != before {
		self.version++
	}
	return object.None, err
}

func orderedPopItem(t *thread, a []value) (value, error) {
	last, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	self := orderedOf(a[0])
	i := self.end(t, last)
	if i < 0 {
		return value{}, object.Errorf(object.KeyError, "dictionary is empty")
	}
	self.version++
	return t.NewTuple(self.dict.At(i)), self.dict.DeleteAt(t, i)
}

func orderedCopy(t *thread, a []value) (value, error) {
	copied, err := t.Call(object.Ref(a[0].Type()))
	if err != nil {
		return value{}, err
	}
	t.Keep(copied)
	return copied, t.Each(object.Ref(orderedOf(a[0]).iterate(t, object.DictKeys, false)), func(key value) error {
		v, err := t.GetItem(a[0], key)
		if err != nil {
			return err
		}
		return t.SetItem(copied, key, v)
	})
}

func orderedCompare(t *thread, o op.Compare, self, other value) (value, error) {
	if !o.IsEquality() || !other.IsInstance(object.DictType) {
		return object.NotImplemented, nil
	}
	same, err := builtins.DictsEqual(t, dictOf(self), dictOf(other))
	if peer, ok := object.As[*orderedDict](other); ok && same {
		theirs := peer.iterate(t, object.DictKeys, false)
		err = t.Each(object.Ref(orderedOf(self).iterate(t, object.DictKeys, false)), func(key value) error {
			counterpart, err := theirs.Next(t)
			if same = counterpart.Present(); same {
				same, err = t.Equal(key, counterpart)
			}
			if err == nil && !same {
				return object.ErrBreak
			}
			return err
		})
	}
	return object.Bool(same == (o == op.Eq)), err
}

func orderedRepr(t *thread, a []value) (value, error) {
	if dictOf(a[0]).Len() == 0 {
		return callRepr(t, a[0], value{})
	}
	if !t.EnterRepr(a[0].Object()) {
		return t.NewASCII("..."), nil
	}
	defer t.LeaveRepr()
	entries := t.NewDict()
	if err := builtins.UpdateDict(t, entries, a[0]); err != nil {
		return value{}, err
	}
	return callRepr(t, a[0], object.Ref(entries))
}

type orderedView struct {
	object.Header
	owner *orderedDict
	view  *builtins.DictView
}

func (v *orderedView) Type() *object.Type { return orderedViewTypes[v.view.Part] }
func (v *orderedView) Unwrap() value      { return object.Ref(v.view) }

func (v *orderedView) Iterate(t *thread) object.Iterator {
	return v.owner.iterate(t, v.view.Part, false)
}

func (v *orderedView) Walk(w *object.Walker) {
	w.Add(24)
	w.Object(v.owner)
	w.Object(v.view)
}

func defineOrderedView(d *object.TypeDef) {
	for _, name := range [...]string{"__iter__", "__reversed__"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			v := object.Self[*orderedView](a[0])
			return object.Ref(v.owner.iterate(t, v.view.Part, name == "__reversed__")), nil
		})
	}
}

type orderedIterator struct {
	object.Header
	part      object.DictPart
	backwards bool
	owner     *orderedDict
	// next is the position of the coming entry, or -1 at the end.
	next, size, version int
}

func (d *orderedDict) iterate(t *thread, part object.DictPart, backwards bool) *orderedIterator {
	t.Note(48)
	return &orderedIterator{part: part, backwards: backwards, owner: d, next: d.end(t, backwards), size: d.dict.Len(), version: d.version}
}

func (*orderedIterator) Type() *object.Type   { return orderedIteratorType }
func (it *orderedIterator) YieldsPairs() bool { return it.part == object.DictItems }

func (it *orderedIterator) Walk(w *object.Walker) {
	w.Add(48)
	w.Object(it.owner)
}

func (it *orderedIterator) NextPair(t *thread) (key, v value, err error) {
	d := &it.owner.dict
	if it.next < 0 {
		return key, v, nil
	}
	if it.owner.version != it.version || d.Len() != it.size || d.Next(t, it.next) != it.next {
		it.next = -1
		return key, v, object.RuntimeErrorf("OrderedDict mutated during iteration")
	}
	key, v = d.At(it.next)
	if it.backwards {
		it.next = d.Previous(t, it.next)
	} else {
		it.next = d.Next(t, it.next+1)
	}
	return key, v, nil
}

func (it *orderedIterator) Next(t *thread) (value, error) {
	key, v, err := it.NextPair(t)
	switch {
	case key.Absent() || it.part == object.DictKeys:
		return key, err
	case it.part == object.DictValues:
		return v, nil
	}
	return t.NewTuple(key, v), nil
}
