package itertools

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

var (
	productType                     = newType("product")
	permutationsType                = newType("permutations")
	combinationsType                = newType("combinations")
	combinationsWithReplacementType = newType("combinations_with_replacement")
)

func init() {
	defineIterator(productType, "(cls, /, *iterables, repeat=1)", newProduct)
	defineIterator(permutationsType, "(cls, iterable, r=None)", newPermutations)
	for typ, gap := range map[*object.Type]int{combinationsType: 1, combinationsWithReplacementType: 0} {
		defineIterator(typ, "(cls, iterable, r)", func(t *thread, a []value) (object.Iterator, error) {
			return newCombinations(t, typ, gap, a)
		})
	}
}

// odometer yields tuples picked from pools, by indices that run through their values in lexicographic order.
type odometer struct {
	object.Header
	started, finished bool
	typ               *object.Type
	// pools are used in turn, one for each position of a result.
	pools []*object.Tuple
	// The first width indices pick the result.
	indices []int
	width   int
	// advance moves to the next indices, and reports false after the last.
	advance func(it *odometer) bool
	// gap is the least rise from one index of a combination to the next.
	gap int
	// These spare short ones two allocations.
	fewPools   [2]*object.Tuple
	fewIndices [6]int
}

func (it *odometer) Type() *object.Type { return it.typ }

// YieldsNewRows implements object.RowIterator.
func (*odometer) YieldsNewRows() {}

func (it *odometer) Walk(w *object.Walker) {
	w.Add(iteratorSize + 64 + 8*(cap(it.pools)+cap(it.indices)))
	object.Visit(w, it.pools...)
}

// start sets n indices to 0, gap, 2*gap and so on.
func (it *odometer) start(t *thread, n, gap int) error {
	if it.finished {
		return nil
	}
	if err := t.ChargeItems(n, 8); err != nil {
		return err
	}
	if n <= len(it.fewIndices) {
		it.indices = it.fewIndices[:n]
	} else {
		it.indices = make([]int, n)
	}
	for i := range it.indices {
		it.indices[i] = i * gap
	}
	return nil
}

func (it *odometer) Next(t *thread) (value, error) {
	if it.finished = it.finished || it.started && !it.advance(it); it.finished {
		return value{}, nil
	}
	it.started = true
	t.Owe(len(it.indices) >> 2)
	row := t.NewRow(it.width) // a few times the size of the indices, which are counted
	pool := 0
	for i := range row.Items {
		row.Items[i] = it.pools[pool].Items[it.indices[i]]
		if pool++; pool == len(it.pools) {
			pool = 0
		}
	}
	return object.Ref(row), nil
}

func newProduct(t *thread, a []value) (object.Iterator, error) {
	times, err := t.ToInt(a[0])
	iterables := a[1:]
	switch {
	case err != nil:
		return nil, err
	case times < 0:
		return nil, object.ValueErrorf("repeat argument cannot be negative")
	case times == 0:
		iterables = nil
	case len(iterables) > (1<<60)/times:
		return nil, object.OverflowErrorf("repeat argument too large")
	}
	it := &odometer{typ: productType, width: budget.Product(times, len(iterables)), advance: advanceProduct}
	it.pools = it.fewPools[:0]
	for _, iterable := range iterables {
		pool, err := t.ToTuple(iterable)
		if err != nil {
			return nil, err
		}
		it.pools, it.finished = append(it.pools, pool), it.finished || len(pool.Items) == 0
	}
	return it, it.start(t, it.width, 0)
}

func advanceProduct(it *odometer) bool {
	for i := it.width - 1; i >= 0; i-- {
		pool := i
		if pool >= len(it.pools) {
			pool %= len(it.pools)
		}
		if it.indices[i]++; it.indices[i] < len(it.pools[pool].Items) {
			return true
		}
		it.indices[i] = 0
	}
	return false
}

// newSelection makes an odometer that picks r items from one pool, or all of them for None.
func newSelection(t *thread, typ *object.Type, iterable, r value) (*odometer, error) {
	pool, err := t.ToTuple(iterable)
	if err != nil {
		return nil, err
	}
	width := len(pool.Items)
	if !r.IsNone() || typ != permutationsType {
		if width, err = t.ToInt(r); err != nil {
			return nil, err
		}
	}
	if width < 0 {
		return nil, object.ValueErrorf("r must be non-negative")
	}
	it := &odometer{typ: typ, width: width}
	it.pools = append(it.fewPools[:0], pool)
	return it, nil
}

// newCombinations picks indices that rise by at least gap.
func newCombinations(t *thread, typ *object.Type, gap int, a []value) (object.Iterator, error) {
	it, err := newSelection(t, typ, a[0], a[1])
	if err != nil {
		return nil, err
	}
	n := len(it.pools[0].Items)
	it.finished = it.width > 0 && (it.width-1)*gap >= n
	it.gap, it.advance = gap, advanceCombination
	return it, it.start(t, it.width, gap)
}

func advanceCombination(it *odometer) bool {
	indices := it.indices
	for i, highest := len(indices)-1, len(it.pools[0].Items)-1; i >= 0; i, highest = i-1, highest-it.gap {
		if indices[i] == highest {
			continue
		}
		indices[i]++
		for i++; i < len(indices); i++ {
			indices[i] = indices[i-1] + it.gap
		}
		return true
	}
	return false
}

func newPermutations(t *thread, a []value) (object.Iterator, error) {
	if _, isInt := a[1].AsInt(); !isInt && !a[1].IsNone() {
		return nil, object.TypeErrorf("Expected int as r")
	}
	it, err := newSelection(t, permutationsType, a[0], a[1])
	if err != nil {
		return nil, err
	}
	n := len(it.pools[0].Items)
	it.finished, it.advance = it.width > n, advancePermutation
	return it, it.start(t, n, 1)
}

// advancePermutation keeps the unused indices, those past the width, ascending.
func advancePermutation(it *odometer) bool {
	if it.width == 0 {
		return false
	}
	indices, last, unused := it.indices, &it.indices[it.width-1], it.indices[it.width:]
	if above, _ := slices.BinarySearch(unused, *last); above < len(unused) {
		*last, unused[above] = unused[above], *last
		return true
	}
	// With the unused ones descending, the next permutation of all the indices changes an earlier position.
	slices.Reverse(unused)
	pivot := it.width - 2
	for pivot >= 0 && indices[pivot] > indices[pivot+1] {
		pivot--
	}
	if pivot < 0 {
		return false
	}
	tail := indices[pivot+1:]
	slices.Reverse(tail)
	above, _ := slices.BinarySearch(tail, indices[pivot])
	indices[pivot], tail[above] = tail[above], indices[pivot]
	return true
}
