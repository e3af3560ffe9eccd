package object

import "unicode/utf8"

// The types of the iterators over built-in containers.
var (
	ListIteratorType      = newSizedIteratorType("list_iterator")
	TupleIteratorType     = newSizedIteratorType("tuple_iterator")
	RangeIteratorType     = newSizedIteratorType("range_iterator")
	StrIteratorType       = newSizedIteratorType("str_iterator")
	ASCIIIteratorType     = newSizedIteratorType("str_ascii_iterator")
	SetIteratorType       = newSizedIteratorType("set_iterator")
	DictKeyIteratorType   = newSizedIteratorType("dict_keyiterator")
	DictValueIteratorType = newSizedIteratorType("dict_valueiterator")
	DictItemIteratorType  = newSizedIteratorType("dict_itemiterator")
	indexIteratorType     = NewIteratorType("iterator")
)

const iteratorSize = 48

// SizedIterator knows how many items it has left.
type SizedIterator interface {
	Iterator
	Remaining() int
}

func newSizedIteratorType(name string) *Type {
	return NewType(name, nil, 0).Define((*TypeDef).SizedIterator)
}

// SizedIterator is Iterator with __length_hint__, for a type whose instances implement SizedIterator.
func (d *TypeDef) SizedIterator() {
	d.Iterator()
	d.Method("__length_hint__(self, /)", func(_ *Thread, a []Value) (Value, error) {
		return Int(Self[SizedIterator](a[0]).Remaining()), nil
	})
}

// ItemIterator iterates a list or a tuple.
type ItemIterator struct {
	Header
	isTuple bool
	next    int
	// items points into the container, or to noItems once the end has been seen.
	items     *[]Value
	container Object
}

var noItems []Value

// Iterate implements Iterable.
func (l *List) Iterate(t *Thread) Iterator {
	t.Note(iteratorSize)
	return &ItemIterator{items: &l.Items, container: l}
}

// Iterate implements Iterable.
func (tp *Tuple) Iterate(t *Thread) Iterator {
	t.Note(iteratorSize)
	return &ItemIterator{items: &tp.Items, container: tp, isTuple: true}
}

// Type implements Object.
func (it *ItemIterator) Type() *Type {
	if it.isTuple {
		return TupleIteratorType
	}
	return ListIteratorType
}

// Walk implements Object.
func (it *ItemIterator) Walk(w *Walker) {
	w.Add(iteratorSize)
	w.Object(it.container)
}

// Remaining implements SizedIterator.
func (it *ItemIterator) Remaining() int { return max(len(*it.items)-it.next, 0) }

// Next implements Iterator.
func (it *ItemIterator) Next(*Thread) (Value, error) {
	if items := *it.items; it.next < len(items) {
		it.next++
		return items[it.next-1], nil
	}
	it.items, it.container = &noItems, nil
	return Value{}, nil
}

// PeekItem returns the next item if it iterates a list or tuple and has one, and otherwise nil.
func PeekItem(it Iterator) *Value {
	if it, ok := it.(*ItemIterator); ok && uint(it.next) < uint(len(*it.items)) {
		return &(*it.items)[it.next]
	}
	return nil
}

// SkipItem passes the item that PeekItem has returned.
func SkipItem(it Iterator) { it.(*ItemIterator).next++ }

// RangeIterator yields Left numbers, from Current on.
type RangeIterator struct {
	Header
	Current, Step, Left int64
}

// Iterate implements Iterable.
func (r *Range) Iterate(t *Thread) Iterator {
	t.Note(32)
	return &RangeIterator{Current: r.Start, Step: r.Step, Left: r.Count}
}

// Type implements Object.
func (*RangeIterator) Type() *Type { return RangeIteratorType }

// Walk implements Object.
func (*RangeIterator) Walk(w *Walker) { w.Add(32) }

// Remaining implements SizedIterator.
func (it *RangeIterator) Remaining() int { return int(it.Left) }

// Next implements Iterator.
func (it *RangeIterator) Next(*Thread) (Value, error) {
	if it.Left <= 0 {
		return Value{}, nil
	}
	v := Int64(it.Current)
	it.Left--
	it.Current += it.Step
	return v, nil
}

type strIterator struct {
	Header
	s      *Str
	offset int
}

// Iterate implements Iterable.
func (s *Str) Iterate(t *Thread) Iterator {
	t.Note(24)
	return &strIterator{s: s}
}

func (it *strIterator) Type() *Type {
	if it.s.IsASCII() {
		return ASCIIIteratorType
	}
	return StrIteratorType
}

func (it *strIterator) Walk(w *Walker) {
	w.Add(24)
	Visit(w, it.s)
}

func (it *strIterator) Remaining() int { return it.s.Len() - it.s.IndexAt(it.offset) }

func (it *strIterator) Next(t *Thread) (Value, error) {
	if it.offset >= len(it.s.s) {
		return Value{}, nil
	}
	if c := it.s.s[it.offset]; c < utf8.RuneSelf {
		it.offset++
		return Ref(&asciiChars[c]), nil
	}
	r, size := DecodeRune(it.s.s[it.offset:])
	it.offset += size
	return t.NewChar(r), nil
}

// DictPart selects what a dict's view or iterator shows.
type DictPart uint8

// The parts of a dict.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

// DictIterator iterates a part of a dict.
type DictIterator struct {
	Header
	part DictPart
	dict *Dict // nil at the end
	// size is the dict's length when iteration began, and left what remains of it.
	size, left int32
	next       int
}

// Iterate implements Iterable.
func (d *Dict) Iterate(t *Thread) Iterator { return d.IteratePart(t, DictKeys) }

// IteratePart iterates the keys, values or items.
func (d *Dict) IteratePart(t *Thread, part DictPart) Iterator {
	t.Note(32)
	it := new(DictIterator)
	it.Start(d, part)
	return it
}

// Start makes it an iterator that has yielded nothing yet.
func (it *DictIterator) Start(d *Dict, part DictPart) {
	it.part, it.dict, it.size, it.left, it.next = part, d, d.used, d.used, 0
}

// Step returns the next key and value where they are, or nils where NextPair must decide.
// A part that is not DictItems is given first.
func (it *DictIterator) Step() (first, second *Value) {
	d, i := it.dict, it.next
	if d == nil || d.used != it.size || it.left == 0 || i >= len(d.values) || d.values[i].ref == nil {
		return nil, nil
	}
	it.next++
	it.left--
	if it.part == DictValues {
		return &d.values[i], nil
	}
	return &d.keys.entries[i].key, &d.values[i]
}

func (it *DictIterator) Type() *Type {
	return [...]*Type{DictKeyIteratorType, DictValueIteratorType, DictItemIteratorType}[it.part]
}

func (it *DictIterator) Walk(w *Walker) {
	w.Add(32)
	Visit(w, it.dict)
}

func (it *DictIterator) Remaining() int {
	if it.dict == nil || it.dict.used != it.size {
		return 0
	}
	return int(it.left)
}

func (it *DictIterator) YieldsPairs() bool { return it.part == DictItems }

func (it *DictIterator) NextPair(t *Thread) (key, value Value, err error) {
	d := it.dict
	if d == nil {
		return key, value, nil
	}
	if d.used != it.size {
		it.size = -1 // keep failing, even if the size is restored
		return key, value, RuntimeErrorf("dictionary changed size during iteration")
	}
	i := d.Next(t, it.next)
	if i < 0 || it.left == 0 {
		if it.dict = nil; i >= 0 {
			err = RuntimeErrorf("dictionary keys changed during iteration")
		}
		return key, value, err
	}
	it.next = i + 1
	it.left--
	key, value = d.At(i)
	return key, value, nil
}

func (it *DictIterator) Next(t *Thread) (Value, error) {
	if it.part != DictItems {
		if item, _ := it.Step(); item != nil {
			return *item, nil
		}
	}
	key, value, err := it.NextPair(t)
	switch {
	case key.Absent() || it.part == DictKeys:
		return key, err
	case it.part == DictValues:
		return value, nil
	}
	return t.NewTuple(key, value), nil
}

// SetIterator iterates a set.
type SetIterator struct {
	Header
	set        *Set // nil at the end
	size, left int32
	next       int
}

// Iterate implements Iterable.
func (s *Set) Iterate(t *Thread) Iterator {
	t.Note(32)
	return &SetIterator{set: s, size: s.used, left: s.used}
}

func (*SetIterator) Type() *Type { return SetIteratorType }

func (it *SetIterator) Walk(w *Walker) {
	w.Add(32)
	Visit(w, it.set)
}

func (it *SetIterator) Remaining() int {
	if it.set == nil || it.set.used != it.size {
		return 0
	}
	return max(int(it.left), 0)
}

func (it *SetIterator) Next(t *Thread) (Value, error) {
	s := it.set
	if s == nil {
		return Value{}, nil
	}
	if s.used != it.size {
		it.size = -1
		return Value{}, RuntimeErrorf("Set changed size during iteration")
	}
	slot := s.Next(t, it.next)
	if slot < 0 {
		it.set = nil
		return Value{}, nil
	}
	it.next = slot + 1
	it.left--
	key, _ := s.At(slot)
	return key, nil
}

// indexIterator iterates an object that has only __getitem__.
type indexIterator struct {
	Header
	sequence Value // absent at the end
	next     int
}

func (*indexIterator) Type() *Type { return indexIteratorType }

func (it *indexIterator) Walk(w *Walker) {
	w.Add(iteratorSize)
	w.Value(it.sequence)
}

func (it *indexIterator) Next(t *Thread) (Value, error) {
	if it.sequence.Absent() {
		return Value{}, nil
	}
	v, err := t.GetItem(it.sequence, Int(it.next))
	if err == nil {
		it.next++
	} else if Matches(err, IndexError) || Matches(err, StopIteration) {
		it.sequence = Value{}
		return Value{}, nil
	}
	return v, err
}

// classIterator adapts an object with __next__. Python never sees it: see IteratorValue.
type classIterator struct {
	Header
	instance Value
}

func (*classIterator) Type() *Type { return indexIteratorType }

func (it *classIterator) Walk(w *Walker) {
	w.Add(32)
	w.Value(it.instance)
}

func (it *classIterator) Next(t *Thread) (Value, error) {
	v, err := t.CallSpecial(it.instance, NameNext)
	switch {
	case err != nil && Matches(err, StopIteration):
		return Value{}, nil
	case err == nil && v.Absent():
		return v, TypeErrorf("'%s' object is not an iterator", it.instance.TypeName())
	}
	return v, err
}
