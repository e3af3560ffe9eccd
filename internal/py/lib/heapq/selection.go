package heapq

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

// selection finds the best few of many items. Candidates are gathered until
// there are twice as many as wanted, and then sorted and cut.
type selection struct {
	t           *thread
	wanted      int
	largest     bool
	items, keys *object.List
	// bar is the key that a candidate must beat, once enough have been seen.
	bar value
}

func selectBest(t *thread, a []value, largest bool) (value, error) {
	wanted, err := t.ToClampedInt(a[0])
	if err != nil {
		return value{}, err
	}
	s := selection{t: t, wanted: wanted, largest: largest, items: t.NewList(nil), keys: t.NewList(nil)}
	if wanted <= 0 {
		_, err = t.Iter(a[1])
		return object.Ref(s.items), err
	}
	err = t.Each(a[1], func(item value) (err error) {
		key := item
		if !a[2].IsNone() {
			if key, err = t.Call(a[2], item); err != nil {
				return err
			}
		}
		return s.offer(item, key)
	})
	if err == nil {
		err = s.cut()
	}
	return object.Ref(s.items), err
}

func (s *selection) offer(item, key value) error {
	if s.bar.Present() {
		low, high := key, s.bar
		if s.largest {
			low, high = high, low
		}
		if better, err := s.t.Less(low, high); !better || err != nil {
			return err
		}
	}
	if err := s.items.Append(s.t, item); err != nil {
		return err
	}
	if err := s.keys.Append(s.t, key); err != nil || len(s.items.Items)/2 < s.wanted {
		return err
	}
	return s.cut()
}

func (s *selection) cut() error {
	defer s.t.CloseScope(s.t.OpenScope())
	n := len(s.items.Items)
	if err := s.t.Reserve(3 * n * object.ValueSize); err != nil || n == 0 {
		return err
	}
	order, items, keys := make([]value, n), slices.Clone(s.items.Items), slices.Clone(s.keys.Items)
	for i := range order {
		order[i] = object.Int(i)
	}
	if err := builtins.SortByKeys(s.t, order, keys, s.largest); err != nil {
		return err
	}
	n = min(n, s.wanted)
	for to, from := range order[:n] {
		s.items.Items[to], s.keys.Items[to] = items[from.SmallInt()], keys[from.SmallInt()]
	}
	s.items.Truncate(s.t, n)
	s.keys.Truncate(s.t, n)
	s.bar = s.keys.Items[n-1]
	return nil
}
