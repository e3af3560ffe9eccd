package builtins

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// dictEnd is a position after every entry.
const dictEnd = math.MaxInt32

// DictViewTypes are the types of a dict's views, by part.
var DictViewTypes = [...]*object.Type{
	object.DictKeys:   object.NewType("dict_keys", nil, 0),
	object.DictValues: object.NewType("dict_values", nil, 0),
	object.DictItems:  object.NewType("dict_items", nil, 0),
}

var dictReverseIteratorTypes = [...]*object.Type{
	object.DictKeys:   object.NewType("dict_reversekeyiterator", nil, 0),
	object.DictValues: object.NewType("dict_reversevalueiterator", nil, 0),
	object.DictItems:  object.NewType("dict_reverseitemiterator", nil, 0),
}

func init() {
	for part, typ := range DictViewTypes {
		typ.Define(defineDictView)
		if object.DictPart(part) != object.DictValues {
			typ.Define(defineDictViewAsSet)
		}
		dictReverseIteratorTypes[part].Define((*object.TypeDef).SizedIterator).Define(object.DefineReduceByListing[dictReverseIterator])
	}
}

// DictView is the result of a dict's keys, values or items.
type DictView struct {
	object.Header
	Part object.DictPart
	Dict *object.Dict
}

// NewDictView makes a view.
func NewDictView(t *thread, d *object.Dict, part object.DictPart) *DictView {
	t.Note(16)
	return &DictView{Part: part, Dict: d}
}

// Type implements object.Object.
func (v *DictView) Type() *object.Type { return DictViewTypes[v.Part] }

// Walk implements object.Object.
func (v *DictView) Walk(w *object.Walker) {
	w.Add(16)
	object.Visit(w, v.Dict)
}

// Len returns the number of entries.
func (v *DictView) Len() int { return v.Dict.Len() }

// Viewed implements object.DictViewer.
func (v *DictView) Viewed() (*object.Dict, object.DictPart) { return v.Dict, v.Part }

// Iterate implements object.Iterable.
func (v *DictView) Iterate(t *thread) object.Iterator { return v.Dict.IteratePart(t, v.Part) }

func dictViewOf(self value) *DictView { return object.Self[*DictView](self) }

// dictSetView returns v if it is a view of keys or items, else nil.
func dictSetView(v value) *DictView {
	if view, ok := object.As[*DictView](v); ok && view.Part != object.DictValues {
		return view
	}
	return nil
}

func defineDictView(d *object.TypeDef) {
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(dictViewOf(a[0]).Len()), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return object.Ref(dictViewOf(a[0]).Iterate(t)), nil })
	d.Method("__reversed__(self, /)", func(t *thread, a []value) (value, error) {
		view := dictViewOf(a[0])
		return object.Ref(NewDictReverseIterator(t, view.Dict, view.Part)), nil
	})
	d.Getter("mapping", func(t *thread, self value) (value, error) {
		return NewMappingProxy(t, object.Ref(dictViewOf(self).Dict)), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		if !t.EnterRepr(a[0].Object()) {
			return t.NewASCII("..."), nil
		}
		defer t.LeaveRepr()
		items, err := t.ToList(a[0])
		if err != nil {
			return value{}, err
		}
		b := t.NewBuilder()
		b.WriteString(a[0].TypeName() + "([")
		WriteReprs(t, &b, object.Ref(items))
		b.WriteString("])")
		return b.Str()
	})
}

func defineDictViewAsSet(d *object.TypeDef) {
	d.Unhashable()
	d.Method("__contains__(self, key, /)", dictViewContains)
	d.Compare(dictViewCompare)
	d.Binary(op.And, dictViewIntersection)
	d.Binary(op.Or, dictViewOperator(setAddAll))
	d.Binary(op.Sub, dictViewOperator(setRemoveAll))
	d.Binary(op.Xor, dictViewSymmetricDifference)
	d.Method("isdisjoint(self, other, /)", func(t *thread, a []value) (value, error) {
		large, small := a[0], a[1]
		if size, ok := dictViewPeerLen(small); ok && size > dictViewOf(large).Len() {
			large, small = small, large
		}
		shared, err := dictViewFind(t, small, large, true)
		return object.Bool(!shared), err
	})
}

func dictViewContains(t *thread, a []value) (value, error) {
	view := dictViewOf(a[0])
	if view.Part == object.DictKeys {
		v, err := view.Dict.Get(t, a[1])
		return object.Bool(v.Present()), err
	}
	pair, ok := object.As[*object.Tuple](a[1])
	if !ok || len(pair.Items) != 2 {
		return object.False, nil
	}
	v, err := view.Dict.Get(t, pair.Items[0])
	if v.Absent() {
		return object.False, err
	}
	same, err := t.Equal(v, pair.Items[1])
	return object.Bool(same), err
}

// dictViewPeerLen returns the length of a set or a set-like view.
func dictViewPeerLen(v value) (int, bool) {
	if s, ok := object.As[*object.Set](v); ok {
		return s.Len(), true
	}
	if view := dictSetView(v); view != nil {
		return view.Len(), true
	}
	return 0, false
}

// dictViewFind reports whether `item in container` is wanted for some item of an iterable.
func dictViewFind(t *thread, iterable, container value, wanted bool) (found bool, err error) {
	err = t.Each(iterable, func(item value) error {
		contained, err := t.Contains(container, item)
		if found = err == nil && contained == wanted; found {
			return object.ErrBreak
		}
		return err
	})
	return found, err
}

func dictViewCompare(t *thread, o op.Compare, self, other value) (value, error) {
	size, ok := dictViewPeerLen(other)
	if !ok {
		return object.NotImplemented, nil
	}
	negate := o == op.Ne
	if negate {
		o = op.Eq
	}
	if !o.Holds(dictViewOf(self).Len() - size) {
		return object.Bool(negate), nil
	}
	if o&op.Gt != 0 {
		self, other = other, self
	}
	missing, err := dictViewFind(t, self, other, false)
	return object.Bool(missing == negate), err
}

// dictViewOperator makes an operator that changes a new set of the left operand.
func dictViewOperator(change setChange) func(t *thread, left, right value) (value, error) {
	return func(t *thread, left, right value) (value, error) {
		if view, ok := left.Object().(*DictView); ok && view.Part == object.DictKeys {
			left = object.Ref(view.Dict)
		}
		result := t.NewSet(false)
		if err := setAddAll(t, result, left); err != nil {
			return value{}, err
		}
		return object.Ref(result), change(t, result, right)
	}
}

func dictViewIntersection(t *thread, view, other value) (value, error) {
	if dictSetView(view) == nil {
		view, other = other, view
	}
	size := dictViewOf(view).Len()
	if s, ok := other.Object().(*object.Set); ok && !s.Immutable && size <= s.Len() {
		result, err := setIntersection(t, s, view)
		return object.Ref(result), err
	}
	if peer := dictSetView(other); peer != nil && peer.Len() > size {
		view, other = other, view
	}
	result := t.NewSet(false)
	return object.Ref(result), t.Each(other, func(item value) error {
		if contained, err := t.Contains(view, item); !contained || err != nil {
			return err
		}
		return result.Add(t, item)
	})
}

// dictViewSymmetricDifference never hashes the items that two dicts share, so their values may be unhashable.
func dictViewSymmetricDifference(t *thread, left, right value) (value, error) {
	first, second := dictSetView(left), dictSetView(right)
	if first == nil || second == nil || first.Part != object.DictItems || second.Part != object.DictItems {
		return dictViewOperator(setToggleAll)(t, left, right)
	}
	result := t.NewSet(false)
	for _, views := range [2][2]value{{right, left}, {left, right}} {
		err := t.Each(views[0], func(item value) error {
			if contained, err := t.Contains(views[1], item); contained || err != nil {
				return err
			}
			return result.Add(t, item)
		})
		if err != nil {
			return value{}, err
		}
	}
	return object.Ref(result), nil
}

type dictReverseIterator struct {
	object.Header
	part object.DictPart
	dict *object.Dict // nil at the end
	// size is the dict's length when iteration began, and left what remains of it.
	size, left, end int
}

// NewDictReverseIterator iterates a part of a dict from its last entry.
func NewDictReverseIterator(t *thread, d *object.Dict, part object.DictPart) object.SizedIterator {
	t.Note(48)
	return &dictReverseIterator{part: part, dict: d, size: d.Len(), left: d.Len(), end: dictEnd}
}

func (it *dictReverseIterator) Type() *object.Type { return dictReverseIteratorTypes[it.part] }

func (it *dictReverseIterator) Walk(w *object.Walker) {
	w.Add(48)
	object.Visit(w, it.dict)
}

func (it *dictReverseIterator) Remaining() int {
	if it.dict == nil || it.dict.Len() != it.size {
		return 0
	}
	return max(it.left, 0)
}

func (it *dictReverseIterator) Next(t *thread) (value, error) {
	if it.dict == nil {
		return value{}, nil
	}
	if it.dict.Len() != it.size {
		it.size = -1 // keep failing, even if the size is restored
		return value{}, object.RuntimeErrorf("dictionary changed size during iteration")
	}
	if it.end = it.dict.Previous(t, it.end); it.end < 0 {
		it.dict = nil
		return value{}, nil
	}
	it.left--
	switch key, v := it.dict.At(it.end); it.part {
	case object.DictKeys:
		return key, nil
	case object.DictValues:
		return v, nil
	default:
		return t.NewTuple(key, v), nil
	}
}
