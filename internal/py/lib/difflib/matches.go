package difflib

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// match says that a[i:i+size] equals b[j:j+size].
type match struct{ i, j, size int }

// window is the parts of a and b that are searched.
type window struct{ aStart, aStop, bStart, bStop int }

// run is a stretch of equal items that ends in a round of the search.
type run struct{ round, length int }

const matchSize, runSize, rowSize = 24, 16, 24

// searcher finds matches within one window, or any part of it.
type searcher struct {
	t          *thread
	a, b, junk value
	hasJunk    bool
	places     *object.Dict
	class      *object.Type
	whole      window
	// rows has, for each item of a that has been looked up so far, its indexes in b in ascending order.
	rows [][]value
	// runs[k+1] is the latest run that ends at index whole.bStart+k of b. Rounds are never numbered twice, so it needs no clearing.
	runs  []run
	round int
}

// newSearcher takes the first five arguments of both functions.
func newSearcher(t *thread, a []value) (s searcher, err error) {
	s = searcher{t: t, a: a[0], b: a[1], junk: a[3]}
	s.class, _ = a[4].Object().(*object.Type)
	if s.class == nil || !s.class.IsClass() || s.class.Native != object.TupleType {
		return s, object.TypeErrorf("Match must be a named tuple")
	}
	if s.places, err = placesArgument(a[2]); err == nil {
		s.hasJunk, err = t.Truth(s.junk)
	}
	return s, err
}

func (s *searcher) cover(w window) error {
	width := max(w.bStop-w.bStart, 0)
	if err := s.t.Reserve(budget.Product(width, runSize)); err != nil {
		return err
	}
	s.whole, s.runs = w, make([]run, width+1)
	for i := w.aStart; i < w.aStop; i++ {
		item, err := s.item(s.a, i)
		if err != nil {
			return err
		}
		found, err := s.places.Get(s.t, item)
		if err != nil {
			return err
		}
		indexes, _ := found.ExactItems()
		if s.rows, err = appendReserved(s.t, s.rows, indexes, rowSize); err != nil {
			return err
		}
	}
	return nil
}

// appendReserved is append for scratch memory. It takes a step.
func appendReserved[T any](t *thread, items []T, item T, size int) ([]T, error) {
	if len(items) == cap(items) {
		more := max(len(items), 8)
		if err := t.Reserve(more * size); err != nil {
			return nil, err
		}
		items = append(make([]T, 0, len(items)+more), items...)
	}
	return append(items, item), t.Tick()
}

func (s *searcher) item(sequence value, i int) (value, error) {
	if char := sequence.ASCIIAt(int64(i)); char != nil {
		return object.Ref(char), nil
	}
	if items, _ := sequence.ExactItems(); uint(i) < uint(len(items)) {
		return items[i], nil
	}
	return s.t.GetItem(sequence, object.Int(i))
}

// longest returns the earliest longest junk-free match, widened by equal items and then by equal junk.
func (s *searcher) longest(w window) (best match, err error) {
	best = match{w.aStart, w.bStart, 0}
	s.round++
	for i := w.aStart; i < w.aStop; i++ {
		indexes := s.rows[i-s.whole.aStart]
		if err := s.t.Spend(1 + len(indexes)/4); err != nil {
			return best, err
		}
		s.round++
		// Going backwards reads each run before this round replaces it.
		for _, index := range slices.Backward(indexes) {
			j := int(index.SmallInt())
			if j >= w.bStop {
				continue
			}
			if j < w.bStart {
				break
			}
			k, length := j-s.whole.bStart, 1
			if s.runs[k].round == s.round-1 {
				length += s.runs[k].length
			}
			s.runs[k+1] = run{s.round, length}
			if length > best.size || length == best.size && i == best.i+best.size-1 {
				best = match{i - length + 1, j - length + 1, length}
			}
		}
	}
	if err = s.widen(&best, w, false); err == nil && s.hasJunk {
		err = s.widen(&best, w, true)
	}
	return best, err
}

func (s *searcher) widen(m *match, w window, overJunk bool) error {
	for m.i > w.aStart && m.j > w.bStart {
		if fits, err := s.pairs(m.i-1, m.j-1, overJunk); err != nil {
			return err
		} else if !fits {
			break
		}
		*m = match{m.i - 1, m.j - 1, m.size + 1}
	}
	for m.i+m.size < w.aStop && m.j+m.size < w.bStop {
		if fits, err := s.pairs(m.i+m.size, m.j+m.size, overJunk); err != nil || !fits {
			return err
		}
		m.size++
	}
	return nil
}

// pairs reports whether a[i] equals b[j], and that is junk or not as asked.
func (s *searcher) pairs(i, j int, wantJunk bool) (bool, error) {
	if err := s.t.Tick(); err != nil {
		return false, err
	}
	right, err := s.item(s.b, j)
	if err != nil {
		return false, err
	}
	if s.hasJunk {
		if isJunk, err := s.t.Contains(s.junk, right); err != nil || isJunk != wantJunk {
			return false, err
		}
	}
	left, err := s.item(s.a, i)
	if err != nil {
		return false, err
	}
	return s.t.Holds(op.Eq, left, right)
}

func (s *searcher) export(m match) value {
	return s.t.NewDerived(s.class, s.t.NewTuple(object.Int(m.i), object.Int(m.j), object.Int(m.size)))
}

func toInts(t *thread, values []value, targets ...*int) (err error) {
	for i, target := range targets {
		if *target, err = t.ToInt(values[i]); err != nil {
			break
		}
	}
	return err
}

func longestMatch(t *thread, a []value) (value, error) {
	s, err := newSearcher(t, a)
	if err != nil {
		return value{}, err
	}
	var w window
	if err := toInts(t, a[5:], &w.aStart, &w.aStop, &w.bStart, &w.bStop); err != nil {
		return value{}, err
	}
	length, err := t.Len(s.b)
	if err != nil {
		return value{}, err
	}
	w.bStop = min(w.bStop, length)
	if err := s.cover(w); err != nil {
		return value{}, err
	}
	best, err := s.longest(w)
	return s.export(best), err
}

// ask leaves one search to a subclass's find_longest_match.
func (s *searcher) ask(find value, w window) (m match, err error) {
	found, err := s.t.Call(find, object.Int(w.aStart), object.Int(w.aStop), object.Int(w.bStart), object.Int(w.bStop))
	if err != nil {
		return m, err
	}
	var parts [3]value
	if err = s.t.Unpack(found, parts[:]); err == nil {
		err = toInts(s.t, parts[:], &m.i, &m.j, &m.size)
	}
	return m, err
}

// matchingBlocks returns all the matches in order, and last an empty one at both ends. find is None, or a function for ask.
func matchingBlocks(t *thread, a []value) (value, error) {
	find := a[5]
	s, err := newSearcher(t, a)
	if err != nil {
		return value{}, err
	}
	var end match
	if end.i, end.j, err = lengths(t, s.a, s.b); err == nil && find.IsNone() {
		err = s.cover(window{0, end.i, 0, end.j})
	}
	// ahead holds matches that wait for the gap before them to be searched. latest is the last one passed, which may yet grow.
	blocks, ahead, latest := t.NewList(nil), append(make([]match, 0, 8), end), match{}
	for err == nil && len(ahead) > 0 {
		limit := ahead[len(ahead)-1]
		gap := window{latest.i + latest.size, limit.i, latest.j + latest.size, limit.j}
		var found match
		switch {
		case gap.aStart >= gap.aStop || gap.bStart >= gap.bStop:
		case find.IsNone():
			found, err = s.longest(gap)
		default:
			found, err = s.ask(find, gap)
		}
		switch {
		case err != nil:
		case found.size != 0:
			ahead, err = appendReserved(t, ahead, found, matchSize)
		case limit.size != 0 && gap.aStart == gap.aStop && gap.bStart == gap.bStop:
			ahead, latest.size = ahead[:len(ahead)-1], latest.size+limit.size
		default:
			if latest.size != 0 {
				err = blocks.Append(t, s.export(latest))
			}
			ahead, latest = ahead[:len(ahead)-1], limit
		}
	}
	if err != nil {
		return value{}, err
	}
	return object.Ref(blocks), blocks.Append(t, s.export(end))
}
