package object

import "errors"

// Iterator is a native iterator. Call it through Thread.Next, which guards depth and steps.
type Iterator interface {
	Object
	// Next returns the next item, or absent at the end.
	Next(t *Thread) (Value, error)
}

// PairIterator can yield its 2-tuples without making them, for `for a, b in ...`.
type PairIterator interface {
	Iterator
	// YieldsPairs reports whether NextPair may be used.
	YieldsPairs() bool
	// NextPair returns an absent first at the end.
	NextPair(t *Thread) (first, second Value, err error)
}

// RowIterator yields new tuples, and keeps no reference to them. A loop that only unpacks them reclaims them.
type RowIterator interface {
	Iterator
	YieldsNewRows()
}

// Iterable is a native container that makes its iterator without a call of __iter__.
type Iterable interface {
	Object
	Iterate(t *Thread) Iterator
}

// ErrBreak ends Each early, without an error.
var ErrBreak = errors.New("break")

// IsIterable reports whether v has __iter__ or __getitem__.
func (t *Thread) IsIterable(v Value) bool {
	if hook := t.Lookup(v.Type(), NameIter); hook.Present() {
		return !hook.IsNone()
	}
	return t.Lookup(v.Type(), NameGetItem).Present()
}

// Iter starts iterating v. IteratorValue gives the result's Python value.
func (t *Thread) Iter(v Value) (Iterator, error) {
	switch o := v.ref.(type) {
	case Iterable:
		return o.Iterate(t), nil
	case Iterator:
		return o, nil
	case Wrapper:
		if base, ok := inherited[Iterable](t, o, NameIter); ok {
			return base.Iterate(t), nil
		}
	}
	if !t.IsIterable(v) {
		return nil, TypeErrorf("'%s' object is not iterable", v.TypeName())
	}
	result, err := t.CallSpecial(v, NameIter)
	if err != nil {
		return nil, err
	}
	if result.Absent() {
		t.Note(iteratorSize)
		return &indexIterator{sequence: v}, nil
	}
	if it, ok := t.AsIterator(result); ok {
		return it, nil
	}
	return nil, TypeErrorf("iter() returned non-iterator of type '%s'", result.TypeName())
}

// AsIterator returns v as an Iterator if it has __next__.
func (t *Thread) AsIterator(v Value) (Iterator, bool) {
	if it, ok := v.ref.(Iterator); ok {
		return it, true
	}
	if t.Lookup(v.Type(), NameNext).Absent() {
		return nil, false
	}
	t.Note(iteratorSize)
	return &classIterator{instance: v}, true
}

// IteratorValue returns the Python object behind an Iterator.
func IteratorValue(it Iterator) Value {
	if c, ok := it.(*classIterator); ok {
		return c.instance
	}
	return Ref(it)
}

// Next advances an iterator, and returns absent at the end.
func (t *Thread) Next(it Iterator) (Value, error) {
	// These call nothing and keep nothing.
	if items, ok := it.(*ItemIterator); ok && !t.Due() {
		return items.Next(t)
	} else if numbers, ok := it.(*RangeIterator); ok && !t.Due() {
		return numbers.Next(t)
	} else if entries, ok := it.(*DictIterator); ok && !t.Due() {
		return entries.Next(t)
	} else if chars, ok := it.(*strIterator); ok && !t.Due() {
		return chars.Next(t)
	}
	if err := t.Enter(); err != nil {
		return Value{}, err
	}
	scope := t.OpenScope()
	v, err := it.Next(t)
	t.CloseScope(scope)
	t.Leave()
	return v, err
}

// Each calls visit with every item of an iterable, under the budget. visit may return ErrBreak.
func (t *Thread) Each(iterable Value, visit func(Value) error) error {
	err := t.each(iterable, visit)
	if err == ErrBreak {
		return nil
	}
	return err
}

func (t *Thread) each(iterable Value, visit func(Value) error) error {
	var items *[]Value
	switch o := iterable.ref.(type) {
	case *List:
		items = &o.Items
	case *Tuple:
		items = &o.Items
	case *Str:
		if !o.IsASCII() {
			return t.eachOfIterator(iterable, visit)
		}
		return t.eachASCII(o.s, visit)
	default:
		return t.eachOfIterator(iterable, visit)
	}
	for i := 0; i < len(*items); i++ {
		if err := t.Tick(); err != nil {
			return err
		}
		if err := visit((*items)[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) eachASCII(text string, visit func(Value) error) (err error) {
	for i := 0; i < len(text) && err == nil; i++ {
		if err = t.Tick(); err == nil {
			err = visit(Ref(&asciiChars[text[i]&0x7F]))
		}
	}
	return err
}

func (t *Thread) eachOfIterator(iterable Value, visit func(Value) error) error {
	it, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	t.pushArguments(1)[0] = Ref(it)
	for err == nil {
		var v Value
		if v, err = t.Next(it); err != nil || v.Absent() {
			break
		}
		err = visit(v)
	}
	t.popArguments(1)
	return err
}

// EachUnpackedPair does `for a, b in pairs: visit(a, b)`.
func (t *Thread) EachUnpackedPair(pairs Value, visit func(a, b Value) error) error {
	it, err := t.Iter(pairs)
	if err != nil {
		return err
	}
	direct, ok := it.(PairIterator)
	if !ok || !direct.YieldsPairs() {
		return t.Each(Ref(it), func(element Value) error {
			var pair [2]Value
			if err := t.Unpack(element, pair[:]); err != nil {
				return err
			}
			return visit(pair[0], pair[1])
		})
	}
	for {
		a, b, err := direct.NextPair(t)
		if err != nil || a.Absent() {
			return err
		}
		if err := visit(a, b); err != nil {
			return err
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
}

// plainItems is ExactItems, but also looks inside a named tuple or its like.
func (t *Thread) plainItems(v Value) ([]Value, bool) {
	if d, ok := v.ref.(*Derived); ok {
		if tp, ok := inherited[*Tuple](t, d, NameIter); ok {
			return tp.Items, true
		}
	}
	return v.ExactItems()
}

// UnpackAtOnce is Unpack for a few targets, which change only if it succeeds.
func (t *Thread) UnpackAtOnce(iterable Value, targets []Value) error {
	if items, ok := t.plainItems(iterable); ok && len(items) == len(targets) {
		copy(targets, items)
		return nil
	}
	scope := t.OpenScope()
	items, err := t.NewTupleLen(len(targets))
	if err == nil {
		err = t.Unpack(iterable, items.Items)
	}
	if t.CloseScope(scope); err == nil {
		copy(targets, items.Items)
	}
	return err
}

// Unpack fills targets from an iterable that must have exactly that many items.
func (t *Thread) Unpack(iterable Value, targets []Value) error {
	if items, ok := t.plainItems(iterable); ok && len(items) == len(targets) {
		copy(targets, items)
		return nil
	}
	items, exact := iterable.ExactItems()
	if !exact && !t.IsIterable(iterable) {
		return TypeErrorf("cannot unpack non-iterable %s object", iterable.TypeName())
	}
	count := len(items)
	if !exact {
		err := t.Each(iterable, func(v Value) error {
			if count++; count > len(targets) {
				return ErrBreak
			}
			targets[count-1] = v
			return nil
		})
		if err != nil {
			return err
		}
	}
	if d, ok := iterable.ref.(*Dict); ok {
		count, exact = d.Len(), true
	}
	switch {
	case count < len(targets):
		return ValueErrorf("not enough values to unpack (expected %d, got %d)", len(targets), count)
	case count > len(targets) && exact:
		return ValueErrorf("too many values to unpack (expected %d, got %d)", len(targets), count)
	case count > len(targets):
		return ValueErrorf("too many values to unpack (expected %d)", len(targets))
	}
	return nil
}
