package itertools

import "github.com/sandboa/sandboa/internal/py/object"

var (
	chainType      = newType("chain")
	zipLongestType = newType("zip_longest")
)

func init() {
	defineIterator(chainType, "(cls, /, *iterables)", func(t *thread, a []value) (object.Iterator, error) {
		return newChain(t, t.NewTuple(a...))
	})
	chainType.Define(func(d *object.TypeDef) {
		d.Generic()
		d.ClassMethod("from_iterable(cls, iterable, /)", func(t *thread, a []value) (value, error) {
			it, err := newChain(t, a[1])
			t.Note(iteratorSize)
			if class := object.Self[*object.Type](a[0]); class != chainType {
				return t.NewDerived(class, object.Ref(it)), err
			}
			return object.Ref(it), err
		})
	})
	defineIterator(zipLongestType, "(cls, /, *iterables, fillvalue=None)", newZipLongest)
}

// chain reads iterables from its source.
type chain struct {
	stream
	current object.Iterator
}

func newChain(t *thread, iterables value) (*chain, error) {
	s, err := openStream(t, chainType, iterables, value{})
	return &chain{stream: s}, err
}

func (it *chain) Walk(w *object.Walker) {
	it.stream.Walk(w)
	w.Object(it.current)
}

func (it *chain) Next(t *thread) (value, error) {
	for {
		if v, err := next(t, it.current); v.Present() || err != nil {
			return v, err
		}
		it.current = nil
		iterable, err := it.readOrClose(t)
		if iterable.Absent() {
			return iterable, err
		}
		if it.current, err = t.Iter(iterable); err != nil {
			it.source = nil
			return value{}, err
		}
	}
}

type zipLongest struct {
	object.Header
	// sources has nil in place of those that have ended; active counts the others.
	sources []object.Iterator
	active  int
	fill    value
}

func newZipLongest(t *thread, a []value) (object.Iterator, error) {
	iterables := a[1:]
	t.Note(16 * len(iterables))
	it := &zipLongest{sources: make([]object.Iterator, len(iterables)), active: len(iterables), fill: a[0]}
	t.Keep(object.Ref(it))
	for i, iterable := range iterables {
		var err error
		if it.sources[i], err = t.Iter(iterable); err != nil {
			return nil, err
		}
	}
	return it, t.Spend(len(iterables))
}

func (*zipLongest) Type() *object.Type { return zipLongestType }

func (it *zipLongest) Walk(w *object.Walker) {
	w.Add(64 + 16*len(it.sources))
	w.Value(it.fill)
	for _, source := range it.sources {
		w.Object(source)
	}
}

func (it *zipLongest) Next(t *thread) (value, error) {
	if it.active <= 0 {
		return value{}, nil
	}
	row, err := t.NewTupleLen(len(it.sources))
	if err != nil {
		return value{}, err
	}
	for i := range it.sources {
		v, err := next(t, it.sources[i])
		if err != nil {
			it.active = 0
			return value{}, err
		}
		if v.Absent() && it.sources[i] != nil {
			it.sources[i] = nil
			if it.active--; it.active <= 0 {
				return value{}, nil
			}
		}
		row.Items[i] = v.Or(it.fill)
	}
	return object.Ref(row), nil
}
