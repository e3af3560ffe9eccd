package itertools

import "github.com/sandboa/sandboa/internal/py/object"

var teeType = object.NewType("itertools._tee", nil, 0)

func init() {
	defineIterator(teeType, "(cls, iterable, /)", func(t *thread, a []value) (object.Iterator, error) { return newTee(t, a[0]) })
	teeType.Define(func(d *object.TypeDef) {
		d.Method("__copy__(self, /)", func(t *thread, a []value) (value, error) {
			return object.Ref(object.Self[*teeReader](a[0]).fork(t)), nil
		})
	})
}

const (
	teePageItems = 16
	teePageSize  = 40 + teePageItems*object.ValueSize
)

// teePage holds items that some reader has yet to see. Pages link forwards only, so those that all have passed are freed.
type teePage struct {
	object.Header
	reading bool
	filled  int
	source  object.Iterator
	next    *teePage
	items   [teePageItems]value
}

func newTeePage(t *thread, source object.Iterator) *teePage {
	t.Note(teePageSize)
	return &teePage{source: source}
}

func (*teePage) Type() *object.Type { return object.ObjectType }

func (p *teePage) Walk(w *object.Walker) {
	w.Add(teePageSize)
	w.Object(p.source)
	w.Value(p.items[:]...)
	object.Visit(w, p.next)
}

type teeReader struct {
	object.Header
	page     *teePage
	position int
}

func newTee(t *thread, iterable value) (*teeReader, error) {
	source, err := t.Iter(iterable)
	if reader, ok := source.(*teeReader); ok {
		return reader.fork(t), nil
	}
	return &teeReader{page: newTeePage(t, source)}, err
}

func (r *teeReader) fork(t *thread) *teeReader {
	t.Note(24)
	return &teeReader{page: r.page, position: r.position}
}

func tee(t *thread, a []value) (value, error) {
	n, err := t.ToInt(a[1])
	switch {
	case err != nil:
		return value{}, err
	case n < 0:
		return value{}, object.ValueErrorf("n must be >= 0")
	case n == 0:
		return t.NewTuple(), nil
	}
	readers, err := t.NewTupleLen(n)
	if err != nil {
		return value{}, err
	}
	first, err := newTee(t, a[0])
	for i := 0; i < n && err == nil; i++ {
		readers.Items[i], err = object.Ref(first.fork(t)), t.Tick()
	}
	return object.Ref(readers), err
}

func (*teeReader) Type() *object.Type { return teeType }

func (r *teeReader) Walk(w *object.Walker) {
	w.Add(24)
	w.Object(r.page)
}

func (r *teeReader) Next(t *thread) (value, error) {
	if r.position == teePageItems {
		if r.page.next == nil {
			r.page.next = newTeePage(t, r.page.source)
		}
		r.page, r.position = r.page.next, 0
	}
	p := r.page
	if r.position == p.filled {
		if p.reading {
			return value{}, object.RuntimeErrorf("cannot re-enter the tee iterator")
		}
		p.reading = true
		v, err := next(t, p.source)
		p.reading = false
		if v.Absent() {
			return v, err
		}
		p.items[p.filled] = v
		p.filled++
	}
	r.position++
	return p.items[r.position-1], nil
}
