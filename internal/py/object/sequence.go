package object

// List is a Python list. Items may be read and assigned freely, but gets another array only through the methods.
type List struct {
	Header
	// inline is the capacity of the array that was allocated with the list, if any.
	inline uint8
	Items  []Value
}

// Tuple is a Python tuple. Items does not change once the tuple has been handed to Python.
type Tuple struct {
	Header
	// hashSlot, unless it is 0, is where the session's tupleHashes may still have the hash.
	hashSlot uint32
	Items    []Value
}

const sequenceSize = 32

// EmptyTuple is ().
var EmptyTuple = StaticTuple()

// Type implements Object.
func (*List) Type() *Type { return ListType }

// Type implements Object.
func (*Tuple) Type() *Type { return TupleType }

// Walk implements Object.
func (l *List) Walk(w *Walker) {
	w.Add(sequenceSize)
	w.Items(l.Items)
	if !l.isInline() {
		w.Add(int(l.inline) * ValueSize)
	}
}

// Walk implements Object.
func (tp *Tuple) Walk(w *Walker) {
	w.Add(sequenceSize)
	w.Items(tp.Items)
}

// NewList makes a list that takes over items, which were charged for or are few. It is kept.
func (t *Thread) NewList(items []Value) *List {
	t.Note(sequenceSize + cap(items)*ValueSize)
	l := &List{Items: items}
	t.Keep(Ref(l))
	return l
}

// NewListCap makes an empty list with room for n items. It is kept.
func (t *Thread) NewListCap(n int) (*List, error) {
	l, err := t.NewLooseList(n)
	if err != nil {
		l = new(List)
	}
	t.Keep(Ref(l))
	return l, err
}

// NewLooseList is NewListCap for a caller that fills the list at once. It is not kept.
func (t *Thread) NewLooseList(n int) (*List, error) {
	if uint(n) <= fewItems {
		t.Owe(n)
		return t.NewShortList(n), nil
	}
	if err := t.ChargeItems(n, ValueSize); err != nil {
		return nil, err
	}
	t.Note(sequenceSize)
	return blankList(n), nil
}

// fewItems are so few that they can be accounted for after they have been allocated.
const fewItems = 32

// NewShortList is NewLooseList for a length that the caller has bounded.
func (t *Thread) NewShortList(n int) *List {
	l := blankList(n)
	t.Note(sequenceSize + cap(l.Items)*ValueSize)
	return l
}

// NewListOf returns a list of a copy of items, and does not keep it.
func (t *Thread) NewListOf(items ...Value) (Value, error) {
	l, err := t.NewLooseList(len(items))
	if err != nil {
		return Value{}, err
	}
	l.Items = l.Items[:len(items)]
	copyValues(l.Items, items)
	return Ref(l), nil
}

// JoinLists returns a + b.
func (t *Thread) JoinLists(a, b *List) (Value, error) {
	sum, err := t.NewLooseList(len(a.Items) + len(b.Items))
	if err != nil {
		return Value{}, err
	}
	sum.Items = sum.Items[:len(a.Items)+len(b.Items)]
	copyValues(sum.Items, a.Items)
	copyValues(sum.Items[len(a.Items):], b.Items)
	return Ref(sum), nil
}

func (l *List) isInline() bool { return cap(l.Items) == int(l.inline) }

// Replace gives the list another array, which it takes over.
func (l *List) Replace(items []Value) {
	if l.isInline() {
		for i := range l.Items {
			l.Items[i] = None
		}
	}
	l.Items = items
}

func (l *List) resize(t *Thread, capacity int) error {
	if err := t.ChargeItems(capacity, ValueSize); err != nil {
		return err
	}
	items := make([]Value, len(l.Items), capacity)
	copyValues(items, l.Items)
	l.Replace(items)
	return nil
}

// Grow makes room for n more items.
func (l *List) Grow(t *Thread, n int) error {
	size := len(l.Items)
	if uint(n) <= uint(cap(l.Items)-size) {
		return nil
	}
	roomy := max(2*size, 4)
	if size >= 1<<16 {
		roomy = size + size/3
	}
	if n < 0 || size+n < 0 {
		return l.resize(t, -1)
	}
	return l.resize(t, max(size+n, roomy))
}

// Append adds an item.
func (l *List) Append(t *Thread, v Value) error {
	if len(l.Items) == cap(l.Items) {
		if err := l.Grow(t, 1); err != nil {
			return err
		}
	}
	l.Items = append(l.Items, v)
	return nil
}

// AppendInRoom is Append if the list need not grow, and reports whether that is so.
func (l *List) AppendInRoom(v *Value) bool {
	n := len(l.Items)
	if n >= cap(l.Items) {
		return false
	}
	l.Items = l.Items[:n+1]
	l.Items[n] = *v
	return true
}

// AppendAll adds items, which may be all of the list's own.
func (l *List) AppendAll(t *Thread, items []Value) error {
	size := len(l.Items)
	own := size > 0 && len(items) > 0 && &items[0] == &l.Items[0]
	if err := l.Grow(t, len(items)); err != nil {
		return err
	}
	if own {
		items = l.Items[:len(items)]
	}
	l.Items = l.Items[:size+len(items)]
	copyValues(l.Items[size:], items)
	return t.Spend(len(items))
}

// Extend adds the items of an iterable.
func (l *List) Extend(t *Thread, iterable Value) error {
	if items, ok := iterable.ExactItems(); ok {
		return l.AppendAll(t, items)
	}
	if err := l.Grow(t, knownLen(iterable)); err != nil {
		return err
	}
	// These run no Python code, so the room that is now there will do.
	switch o := iterable.ref.(type) {
	case *Str:
		if o.IsASCII() {
			for i := range len(o.s) {
				l.Items = append(l.Items, Ref(&asciiChars[o.s[i]&0x7F]))
			}
			return t.Spend(len(o.s))
		}
	case Sequence:
		for i := range o.Len() {
			l.Items = append(l.Items, o.ItemAt(i))
		}
		return t.Spend(o.Len())
	case *Dict:
		return l.appendPart(t, o, DictKeys)
	case *Set:
		for _, at := range o.slots {
			if at.position > 0 {
				l.AppendInRoom(&o.entries[at.position-1].key)
			}
		}
		return t.Spend(len(o.slots))
	case DictViewer:
		d, part := o.Viewed()
		return l.appendPart(t, d, part)
	}
	return t.Pour(iterable, &Sink{Kind: SinkItems, List: l}, func(v Value) error { return l.Append(t, v) })
}

// DictViewer is a view of a part of a dict.
type DictViewer interface {
	Object
	Len() int
	Viewed() (*Dict, DictPart)
}

// appendPart adds a part of a dict, for which there is room.
func (l *List) appendPart(t *Thread, d *Dict, part DictPart) error {
	for i := range d.values {
		switch v := &d.values[i]; {
		case v.Absent():
		case part == DictKeys:
			l.AppendInRoom(&d.keys.entries[i].key)
		case part == DictValues:
			l.AppendInRoom(v)
		default:
			pair := t.NewRow(2)
			pair.Items[0], pair.Items[1] = d.keys.entries[i].key, *v
			l.Items = append(l.Items, Ref(pair))
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
	return nil
}

func knownLen(v Value) int {
	if sized, ok := v.ref.(interface{ Len() int }); ok {
		return sized.Len()
	}
	return 0
}

// Truncate keeps the first n items, and gives back memory that is mostly unused.
func (l *List) Truncate(t *Thread, n int) {
	if dropped := l.Items[n:]; len(dropped) > 8 {
		clear(dropped)
	} else {
		for i := range dropped {
			dropped[i].Unbind()
		}
	}
	l.Items = l.Items[:n]
	if cap(l.Items) > 64 && n < cap(l.Items)/4 {
		t.Note(2 * n * ValueSize)
		l.Items = append(make([]Value, 0, 2*n), l.Items...)
	}
}

// ExactItems returns the items of exactly a list or tuple. A list's may change whenever Python code runs.
func (v Value) ExactItems() ([]Value, bool) {
	if l, ok := v.ref.(*List); ok {
		return l.Items, true
	}
	if tp, ok := v.ref.(*Tuple); ok {
		return tp.Items, true
	}
	return nil, false
}

// ItemsField is ExactItems for the dispatch loop, which has no machine registers to spare. It returns nil for other values.
func (v *Value) ItemsField() *[]Value {
	if l, ok := v.ref.(*List); ok {
		return &l.Items
	}
	if tp, ok := v.ref.(*Tuple); ok {
		return &tp.Items
	}
	return nil
}

// TupleOf copies items into a tuple that the caller accounts for.
func TupleOf(items ...Value) *Tuple {
	tp := blankTuple(len(items))
	copyValues(tp.Items, items)
	return tp
}

// StaticTuple makes a frozen tuple of inline or frozen items.
func StaticTuple(items ...Value) *Tuple {
	tp := &Tuple{Items: items}
	tp.Freeze()
	return tp
}

// NewTuple returns a tuple of a copy of items.
func (t *Thread) NewTuple(items ...Value) Value {
	t.Note(sequenceSize + len(items)*ValueSize)
	t.Owe(len(items))
	return Ref(TupleOf(items...))
}

// NewTupleLen makes a tuple of n absent items for the caller to fill. It is kept.
func (t *Thread) NewTupleLen(n int) (*Tuple, error) {
	if uint(n) <= fewItems {
		t.Note(n * ValueSize)
		t.Owe(n)
	} else if err := t.ChargeItems(n, ValueSize); err != nil {
		return nil, err
	}
	t.Note(sequenceSize)
	tp := blankTuple(n)
	t.Keep(Ref(tp))
	return tp, nil
}

// ToTuple returns tuple(iterable). It is kept, so it serves native code as a snapshot that no callback can change.
func (t *Thread) ToTuple(iterable Value) (tp *Tuple, err error) {
	if tp, ok := iterable.ref.(*Tuple); ok {
		return tp, nil
	}
	l, isList := iterable.ref.(*List)
	if !isList {
		if knownLen(iterable) > fewItems {
			l, err = t.ToList(iterable)
		} else {
			l, err = t.gather(iterable)
		}
		if err != nil {
			return nil, err
		}
	}
	if tp, err = t.NewTupleLen(len(l.Items)); err == nil {
		copyValues(tp.Items, l.Items)
	}
	switch {
	case isList:
	case cap(l.Items) == fewItems:
		t.returnList(l)
	default:
		l.Replace(nil) // still kept, and must not count twice
	}
	return tp, err
}

// ToList returns list(iterable). It is kept.
func (t *Thread) ToList(iterable Value) (*List, error) {
	items, exact := iterable.ExactItems()
	size := len(items)
	if !exact {
		size = knownLen(iterable)
	}
	if exact || size > 0 {
		l, err := t.NewListCap(size)
		if err != nil {
			return l, err
		}
		return l, l.Extend(t, iterable)
	}
	// A short list is then allocated once, and at its size.
	gathered, err := t.gather(iterable)
	if err != nil || cap(gathered.Items) != fewItems {
		return gathered, err
	}
	l := t.NewShortList(len(gathered.Items))
	l.Items = l.Items[:len(gathered.Items)]
	copyValues(l.Items, gathered.Items)
	t.Keep(Ref(l))
	t.returnList(gathered)
	return l, nil
}

// Range is a range whose bounds and length fit 64 bits.
type Range struct {
	Header
	Start, Stop, Step, Count int64
}

// Type implements Object.
func (*Range) Type() *Type { return RangeType }

// Walk implements Object.
func (*Range) Walk(w *Walker) { w.Add(48) }

// Len returns the number of items.
func (r *Range) Len() int { return int(r.Count) }

// ItemAt implements Sequence.
func (r *Range) ItemAt(i int) Value { return Int64(r.Start + int64(i)*r.Step) }
