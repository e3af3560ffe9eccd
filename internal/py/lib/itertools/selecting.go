package itertools

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	compressType  = newType("compress")
	dropWhileType = newType("dropwhile")
	takeWhileType = newType("takewhile")
	isliceType    = newType("islice")
)

func init() {
	defineIterator(compressType, "(cls, data, selectors)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, compressType, a[0], value{})
		if err != nil {
			return nil, err
		}
		selectors, err := t.Iter(a[1])
		return &compress{s, selectors}, err
	})
	defineIterator(dropWhileType, "(cls, predicate, iterable, /)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, dropWhileType, a[1], a[0])
		return &dropWhile{stream: s}, err
	})
	defineIterator(takeWhileType, "(cls, predicate, iterable, /)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, takeWhileType, a[1], a[0])
		return &takeWhile{s}, err
	})
	defineIterator(isliceType, "(cls, iterable, start, stop=?, step=None, /)", newIslice)
}

type compress struct {
	stream
	selectors object.Iterator
}

func (it *compress) Walk(w *object.Walker) {
	it.stream.Walk(w)
	w.Object(it.selectors)
}

func (it *compress) Next(t *thread) (value, error) {
	for {
		v, err := it.read(t)
		if v.Absent() {
			return v, err
		}
		selector, err := next(t, it.selectors)
		if selector.Absent() {
			return selector, err
		}
		if selected, err := t.Truth(selector); selected || err != nil {
			return builtins.EndOnStop(v, err)
		}
	}
}

type dropWhile struct {
	stream
	passing bool
}

func (it *dropWhile) Next(t *thread) (value, error) {
	for {
		v, err := it.read(t)
		if v.Absent() || it.passing {
			return v, err
		}
		if drop, err := it.test(t, v); !drop || err != nil {
			it.passing = err == nil
			return builtins.EndOnStop(v, err)
		}
	}
}

type takeWhile struct{ stream }

func (it *takeWhile) Next(t *thread) (value, error) {
	v, err := it.read(t)
	if v.Absent() {
		return v, err
	}
	if take, err := it.test(t, v); take || err != nil {
		return builtins.EndOnStop(v, err)
	}
	it.source = nil
	return value{}, nil
}

type islice struct {
	stream
	// consumed counts the items read, and wanted is the position of the next one to yield.
	consumed, wanted, stop, step int
}

// isliceBound returns fallback for None, and -1 for anything that is not an index.
func isliceBound(t *thread, v value, fallback int) int {
	if !v.Given() {
		return fallback
	}
	n, err := t.ToInt(v)
	if err != nil {
		return -1
	}
	return n
}

func newIslice(t *thread, a []value) (_ object.Iterator, err error) {
	start, stop := a[1], a[2]
	if stop.Absent() {
		start, stop = object.None, start
	}
	it := &islice{stop: isliceBound(t, stop, math.MaxInt), wanted: isliceBound(t, start, 0), step: isliceBound(t, a[3], 1)}
	switch {
	case it.stop == -1:
		return nil, object.ValueErrorf("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	case it.wanted < 0 || it.stop < 0:
		return nil, object.ValueErrorf("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	case it.step < 1:
		return nil, object.ValueErrorf("Step for islice() must be a positive integer or None.")
	}
	it.stream, err = openStream(t, isliceType, a[0], value{})
	return it, err
}

func (it *islice) Next(t *thread) (value, error) {
	for ; it.consumed < it.wanted; it.consumed++ {
		if v, err := it.readOrClose(t); v.Absent() {
			return v, err
		}
	}
	if it.consumed >= it.stop {
		it.source = nil
	}
	v, err := it.readOrClose(t)
	if v.Present() {
		it.consumed++
		it.wanted += min(it.step, it.stop-it.wanted)
	}
	return v, err
}
