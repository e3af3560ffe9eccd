package object

// A tuple that is built only to be looked up, as in `(x, y) in seen`, serves as the next tuple too.
//
// The invariant: nothing that can be read refers to Thread.spareTuple, because BuildTuple
// overwrites its items, and a tuple must never be seen to change. The compiler marks a key
// as FreshKey only if it is built for that one instruction. It could still get away in
// four ways, each of which ReclaimKey rules out:
//
//   - The container is not exactly a dict or set, so its methods were given the key.
//   - The container stored it, which changes its size. A key that is there already is not replaced.
//   - A stored key's __eq__ was given it, which keysShown counts.
//   - An exception holds it, as KeyError does.

// KeyLoan is the state of a session before a new tuple is used as a key.
type KeyLoan struct{ size, keysShown int }

// LendKey goes before one lookup or insertion in a container, and ReclaimKey after it.
func (t *Thread) LendKey(container Value) KeyLoan { return KeyLoan{tableSize(container), t.keysShown} }

// ReclaimKey takes a tuple that only the caller had, unless the container, an __eq__ or an exception may have kept it.
func (t *Thread) ReclaimKey(loan KeyLoan, container, key Value, err error) {
	if tuple, ok := key.ref.(*Tuple); ok && len(tuple.Items) > 0 && err == nil && loan.size >= 0 && loan == t.LendKey(container) && tuple.isPlain() {
		t.spareTuple = tuple
	}
}

// isPlain reports whether the items are ints and strs, so that no __hash__ has had the chance to resize the container.
func (tp *Tuple) isPlain() bool {
	for i := range tp.Items {
		if _, isStr := tp.Items[i].ref.(*Str); !isStr && !tp.Items[i].IsSmallInt() {
			return false
		}
	}
	return true
}

// tableSize returns the length of exactly a dict or set, and otherwise -1.
func tableSize(v Value) int {
	if d, ok := v.ref.(*Dict); ok {
		return int(d.used)
	}
	if s, ok := v.ref.(*Set); ok {
		return int(s.used)
	}
	return -1
}

// BuildTuple is NewTuple, but may return a tuple that has been reclaimed.
func (t *Thread) BuildTuple(items []Value) *Tuple {
	tp := t.NewRow(len(items))
	copyValues(tp.Items, items)
	return tp
}

// NewRow returns a tuple of a bounded length, all of whose items the caller must set. It is not kept.
// Reusing one is sound only while a Tuple caches nothing about its items, such as their hash.
func (t *Thread) NewRow(n int) *Tuple {
	t.Note(sequenceSize + n*ValueSize)
	t.Owe(n)
	spare := t.spareTuple
	if spare == nil || len(spare.Items) != n {
		return blankTuple(n)
	}
	t.spareTuple, spare.hashSlot = nil, 0
	return spare
}

// NewPieces is NewShortList for a list that is often only unpacked, and may return one that has been reclaimed.
func (t *Thread) NewPieces(n int) *List {
	spare := t.spareList
	if spare == nil || cap(spare.Items) < n || cap(spare.Items) > n+n/2 {
		return t.NewShortList(n)
	}
	t.Note(sequenceSize + cap(spare.Items)*ValueSize)
	t.spareList = nil
	return spare
}

// Reclaim takes a new tuple or list that nothing has seen, once its items have been read.
func (t *Thread) Reclaim(v Value) {
	if tuple, ok := v.ref.(*Tuple); ok && len(tuple.Items) > 0 {
		t.spareTuple = tuple
	} else if list, ok := v.ref.(*List); ok && cap(list.Items) <= fewItems {
		list.Truncate(t, 0)
		t.spareList = list
	}
}
