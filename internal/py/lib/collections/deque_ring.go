package collections

import "github.com/sandboa/sandboa/internal/py/object"

// deque keeps its items in a ring whose size is a power of two.
type deque struct {
	object.Header
	// version changes whenever items come, go or move.
	version    uint32
	ring       []value
	head, size int
	// limit is maxlen, or unbounded.
	limit int
}

const (
	dequeSize = 56
	unbounded = -1
	minRing   = 4
)

func (*deque) Type() *object.Type { return dequeType }

func (q *deque) Walk(w *object.Walker) {
	w.Add(dequeSize)
	w.Items(q.ring)
}

// Len returns the number of items.
func (q *deque) Len() int { return q.size }

// ItemAt implements object.Sequence.
func (q *deque) ItemAt(i int) value { return *q.at(i) }

func (q *deque) at(i int) *value { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// copyTo copies the items to the start of a slice.
func (q *deque) copyTo(items []value) {
	copy(items[copy(items[:q.size], q.ring[q.head:]):q.size], q.ring)
}

func (q *deque) moveTo(ring []value) {
	q.copyTo(ring)
	q.ring, q.head = ring, 0
}

// push adds an item at one end. At the limit, one goes from the other end.
func (q *deque) push(t *thread, v value, left bool) error {
	switch {
	case q.limit == 0:
		return nil
	case q.size == q.limit:
		q.pop(t, !left)
	case q.size == len(q.ring):
		capacity := max(2*q.size, minRing)
		if err := t.ChargeItems(capacity, object.ValueSize); err != nil {
			return err
		}
		q.moveTo(make([]value, capacity))
	}
	q.put(v, left)
	return nil
}

// put adds an item for which there is room.
func (q *deque) put(v value, left bool) {
	i := q.size
	if left {
		q.head, i = (q.head-1)&(len(q.ring)-1), 0
	}
	*q.at(i) = v
	q.size++
	q.version++
}

// pop removes an item from one end of a deque that is not empty.
func (q *deque) pop(t *thread, left bool) value {
	q.size--
	q.version++
	slot := q.at(q.size)
	if left {
		slot, q.head = q.at(0), (q.head+1)&(len(q.ring)-1)
	}
	v := *slot
	*slot = value{}
	if len(q.ring) > 256 && q.size < len(q.ring)/8 {
		t.Note(len(q.ring) / 4 * object.ValueSize)
		q.moveTo(make([]value, len(q.ring)/4))
	}
	return v
}

func (q *deque) clear() {
	q.ring, q.head, q.size = nil, 0, 0
	q.version++
}

// rotate moves n items from the right end to the left, the shorter way round.
func (q *deque) rotate(t *thread, n int) error {
	if q.size <= 1 {
		return nil
	}
	if n %= q.size; n < 0 {
		n += q.size
	}
	leftwards := n > q.size/2
	if leftwards {
		n = q.size - n
	}
	q.version++
	for range n {
		q.put(q.pop(t, leftwards), !leftwards)
	}
	return t.Spend(n)
}

// shift moves the item at one position to another, past those between.
func (q *deque) shift(t *thread, from, to int) {
	step := 1
	if to < from {
		step = -1
	}
	t.Owe((to - from) * step)
	v := *q.at(from)
	for ; from != to; from += step {
		*q.at(from) = *q.at(from + step)
	}
	*q.at(to) = v
}

func (q *deque) remove(t *thread, i int) {
	left, end := i < q.size/2, q.size-1
	if left {
		end = 0
	}
	q.shift(t, i, end)
	q.pop(t, left)
}

func (q *deque) insert(t *thread, i int, v value) error {
	left, end := i < q.size/2, q.size
	if left {
		end = 0
	}
	if err := q.push(t, v, left); err != nil {
		return err
	}
	q.shift(t, end, i)
	return nil
}

// snapshot returns the items as a list, which is kept.
func (q *deque) snapshot(t *thread) (*object.List, error) {
	l, err := t.NewListCap(q.size)
	if err == nil {
		l.Items = l.Items[:q.size]
		q.copyTo(l.Items)
	}
	return l, err
}

type dequeIterator struct {
	object.Header
	version    uint32
	deque      *deque
	next, left int
	step       int
}

// Iterate implements object.Iterable.
func (q *deque) Iterate(t *thread) object.Iterator { return q.iterate(t, 0, 1) }

func (q *deque) iterate(t *thread, first, step int) *dequeIterator {
	t.Note(48)
	return &dequeIterator{deque: q, version: q.version, next: first, left: q.size, step: step}
}

func (it *dequeIterator) Type() *object.Type {
	if it.step < 0 {
		return dequeReverseIteratorType
	}
	return dequeIteratorType
}

func (it *dequeIterator) Walk(w *object.Walker) {
	w.Add(48)
	object.Visit(w, it.deque)
}

func (it *dequeIterator) Remaining() int { return it.left }

func (it *dequeIterator) Next(*thread) (value, error) {
	if it.deque.version != it.version && (it.left > 0 || it.step > 0) {
		it.left = 0
		return value{}, dequeMutated(object.RuntimeError)
	}
	if it.left == 0 || it.deque.size == 0 {
		return value{}, nil
	}
	v := *it.deque.at(it.next)
	it.next += it.step
	it.left--
	return v, nil
}

func dequeMutated(typ *object.Type) error {
	return object.Errorf(typ, "deque mutated during iteration")
}
