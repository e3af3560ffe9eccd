package object

// These let copy.copy make a second iterator at the same position.

func init() {
	for _, typ := range [...]*Type{ListIteratorType, TupleIteratorType, StrIteratorType, ASCIIIteratorType, RangeIteratorType, indexIteratorType} {
		typ.Define(defineSeekable)
	}
	for _, typ := range [...]*Type{DictKeyIteratorType, DictValueIteratorType, DictItemIteratorType} {
		typ.Define(DefineReduceByListing[DictIterator])
	}
	SetIteratorType.Define(DefineReduceByListing[SetIterator])
	indexIteratorType.Define(func(d *TypeDef) { d.Method("__length_hint__(self, /)", indexIteratorLengthHint) })
}

// ReduceToIter returns the result of __reduce__ for an iterator that iter(*args) makes again. state may be absent.
func (t *Thread) ReduceToIter(state Value, args ...Value) (Value, error) {
	iter := t.Builtins.GetName("iter")
	switch {
	case iter.Absent():
		return Value{}, AttributeErrorf("iter")
	case state.Absent():
		return t.NewTuple(iter, t.NewTuple(args...)), nil
	}
	return t.NewTuple(iter, t.NewTuple(args...), state), nil
}

// DefineReduceByListing adds a __reduce__ that lists what is left, for an iterator that a plain copy of its struct duplicates.
func DefineReduceByListing[T any, P interface {
	*T
	Iterator
}](d *TypeDef) {
	d.Method("__reduce__(self, /)", func(t *Thread, a []Value) (Value, error) {
		twin := *Self[P](a[0])
		rest, err := t.ToList(Ref(P(&twin)))
		if err != nil {
			return Value{}, err
		}
		return t.ReduceToIter(Value{}, Ref(rest))
	})
}

// seekable is an iterator over a sequence.
type seekable interface {
	Iterator
	// tell returns a sequence, and the position in it, which may be absent for its start.
	tell(t *Thread) (sequence, position Value)
	seek(position int)
}

func defineSeekable(d *TypeDef) {
	d.Method("__reduce__(self, /)", func(t *Thread, a []Value) (Value, error) {
		sequence, position := Self[seekable](a[0]).tell(t)
		return t.ReduceToIter(position, sequence)
	})
	d.Method("__setstate__(self, state, /)", func(t *Thread, a []Value) (Value, error) {
		position, err := t.ToInt(a[1])
		if err == nil {
			Self[seekable](a[0]).seek(max(position, 0))
		}
		return None, err
	})
}

func (it *ItemIterator) tell(t *Thread) (sequence, position Value) {
	switch {
	case it.container != nil:
		return Ref(it.container), Int(it.next)
	case it.isTuple:
		return Ref(EmptyTuple), Value{}
	}
	return Ref(t.NewList(nil)), Value{}
}

func (it *ItemIterator) seek(position int) { it.next = min(position, len(*it.items)) }

func (it *strIterator) tell(*Thread) (sequence, position Value) {
	return Ref(it.s), Int(it.s.IndexAt(it.offset))
}

func (it *strIterator) seek(position int) { it.offset = it.s.Offset(min(position, it.s.Len())) }

func (it *RangeIterator) tell(t *Thread) (sequence, position Value) {
	t.Note(48)
	rest := &Range{Start: it.Current, Stop: it.Current, Step: it.Step, Count: it.Left}
	if it.Left > 0 {
		// One past the last item always fits, where a whole step past it may not.
		rest.Stop += (it.Left-1)*it.Step + max(min(it.Step, 1), -1)
	}
	return Ref(rest), None
}

// seek skips items, since a range iterator does not remember its start.
func (it *RangeIterator) seek(position int) {
	n := min(int64(position), it.Left)
	it.Current += n * it.Step
	it.Left -= n
}

func (it *indexIterator) tell(*Thread) (sequence, position Value) {
	if it.sequence.Absent() {
		return Ref(EmptyTuple), Value{}
	}
	return it.sequence, Int(it.next)
}

func (it *indexIterator) seek(position int) { it.next = position }

func indexIteratorLengthHint(t *Thread, a []Value) (Value, error) {
	it := Self[*indexIterator](a[0])
	switch {
	case it.sequence.Absent():
		return Int(0), nil
	case t.Lookup(it.sequence.Type(), NameLen).Absent():
		return NotImplemented, nil
	}
	n, err := t.Len(it.sequence)
	return Int(max(n-it.next, 0)), err
}
