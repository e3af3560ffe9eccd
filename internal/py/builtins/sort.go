package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// sortEntry stands for one item while a list is sorted. It holds no pointer, so moving it is cheap.
type sortEntry struct {
	// rank orders the entries in one round of sorting by digits.
	rank  uint64
	index int32
}

const (
	sortEntrySize = 16
	// sortShortRun is the length below which a list is sorted by insertion alone.
	sortShortRun = 64
)

type sorter struct {
	t       *thread
	keys    []value
	scratch []sortEntry
	// tupleType is the type of the first key if that orders as a tuple does, as a named tuple's does.
	tupleType *object.Type
}

// SortList does l.sort(key=key, reverse=reverse). The list looks empty to the code that this calls.
func SortList(t *thread, l *object.List, key value, reverse bool) error {
	items := l.Items
	l.Items = nil
	t.Keep(object.Ref(&object.List{Items: items}))
	err := sortItems(t, items, key, reverse)
	if err == nil && cap(l.Items) > 0 {
		err = object.ValueErrorf("list modified during sort")
	}
	l.Items = items
	return err
}

func sortItems(t *thread, items []value, key value, reverse bool) error {
	if !key.Given() {
		if len(items) < sortShortRun && sortFewInts(items, reverse) {
			return t.Spend(4 * len(items))
		}
		return SortByKeys(t, items, items, reverse)
	}
	keys, err := t.NewTupleLen(len(items))
	if err != nil {
		return err
	}
	for i := range items {
		k, err := t.Call(key, items[i])
		if err != nil {
			return err
		}
		keys.Items[i] = k
	}
	return SortByKeys(t, items, keys.Items, reverse)
}

// SortByKeys sorts items by the keys at the same positions, which stay where they are. No script may be able to change either.
func SortByKeys(t *thread, items, keys []value, reverse bool) error {
	s, n := sorter{t: t, keys: keys}, len(items)
	if n < 2 {
		return nil
	}
	var room [sortShortRun / 2]sortEntry
	entries := room[:min(n, len(room))]
	if n > len(room) {
		if err := t.Reserve(2 * n * sortEntrySize); err != nil {
			return err
		}
		both := make([]sortEntry, 2*n)
		entries, s.scratch = both[:n], both[n:]
	}
	for i := range entries {
		entries[i].index = int32(i)
	}
	// Reversing before and after keeps equal items in their order.
	if reverse {
		slices.Reverse(entries)
	}
	if err := s.sort(entries); err != nil {
		return err
	}
	if reverse {
		slices.Reverse(entries)
	}
	sortPermute(items, entries)
	return nil
}

func (s *sorter) sort(entries []sortEntry) error {
	if len(entries) < sortShortRun {
		return s.byComparing(entries)
	}
	if _, ok := s.keys[0].Base().Object().(*object.Tuple); ok {
		if typ := s.keys[0].Type(); s.t.Inherits(typ, object.CompareName(op.Lt), object.TupleType) {
			s.tupleType = typ
		}
		return s.byDigits(entries, sortPlace{column: 0}, 0)
	}
	return s.byDigits(entries, sortPlace{column: sortWholeKey}, 0)
}

// sortPermute puts the items in the order of the entries, which it uses up, one cycle at a time.
func sortPermute(items []value, entries []sortEntry) {
	for start := range entries {
		if int(entries[start].index) == start {
			continue
		}
		first := items[start]
		for to := start; ; {
			from := int(entries[to].index)
			entries[to].index = int32(to)
			if from == start {
				items[to] = first
				break
			}
			items[to], to = items[from], from
		}
	}
}

// sortFewInts sorts items by insertion if all are small ints, and reports whether they are.
func sortFewInts(items []value, reverse bool) bool {
	for i := range items {
		if !items[i].IsSmallInt() {
			return false
		}
	}
	for i := 1; i < len(items); i++ {
		n, at := items[i].SmallInt(), i
		for ; at > 0 && n < items[at-1].SmallInt(); at-- {
			items[at].SetSmallInt(items[at-1].SmallInt())
		}
		items[at].SetSmallInt(n)
	}
	if reverse {
		slices.Reverse(items)
	}
	return true
}
