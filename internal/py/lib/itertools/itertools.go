// Package itertools is Python's itertools module.
package itertools

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

func newType(name string) *object.Type {
	return object.NewType("itertools."+name, nil, object.Subclassable)
}

var filterFalseType = newType("filterfalse")

func init() {
	filterFalseType.Define(func(d *object.TypeDef) { builtins.DefineFilter(d, false) })
	object.RegisterModule(&object.ModuleSpec{Name: "itertools", Define: func(d *object.ModuleDef) {
		d.Doc("Iterators that make, cut, join and combine other iterators.")
		d.Type(accumulateType, batchedType, chainType, combinationsType, combinationsWithReplacementType, compressType,
			countType, cycleType, dropWhileType, filterFalseType, groupByType, isliceType, pairwiseType,
			permutationsType, productType, repeatType, starMapType, takeWhileType, zipLongestType)
		d.Func("tee(iterable, n=2, /)", tee)
	}})
}

// constructor makes an iterator from the arguments of a call, without the class.
type constructor func(t *thread, a []value) (object.Iterator, error)

// iteratorSize covers the fixed part of any iterator here.
const iteratorSize = 112

//go:noinline
func defineIterator(typ *object.Type, parameters string, construct constructor) {
	typ.Define(func(d *object.TypeDef) {
		d.Iterator()
		d.New(parameters, func(t *thread, a []value) (value, error) {
			it, err := construct(t, a[1:])
			t.Note(iteratorSize)
			return object.Ref(it), err
		})
	})
}

// stream is the common part of the iterators that read one source.
type stream struct {
	object.Header
	typ *object.Type
	// source is nil once nothing more will be read from it.
	source object.Iterator
	// fn is the function that the iterator calls, and last the value that it remembers. Either may be absent.
	fn, last value
}

func openStream(t *thread, typ *object.Type, iterable, fn value) (stream, error) {
	source, err := t.Iter(iterable)
	return stream{typ: typ, source: source, fn: fn}, err
}

func (s *stream) Type() *object.Type { return s.typ }

func (s *stream) Walk(w *object.Walker) {
	w.Add(iteratorSize)
	w.Object(s.source)
	w.Value(s.fn, s.last)
}

// read returns the next item of the source. It is absent at the end, and with an error.
func (s *stream) read(t *thread) (value, error) { return next(t, s.source) }

// readOrClose is read for an iterator that stays finished.
func (s *stream) readOrClose(t *thread) (value, error) {
	v, err := s.read(t)
	if v.Absent() {
		s.source = nil
	}
	return v, err
}

func next(t *thread, source object.Iterator) (value, error) {
	if source == nil {
		return value{}, nil
	}
	if item := object.PeekItem(source); item != nil && !t.Due() {
		object.SkipItem(source)
		return *item, nil
	}
	v, err := t.Next(source)
	if err != nil {
		return value{}, err
	}
	return v, nil
}

// test returns the truth of fn(v).
func (s *stream) test(t *thread, v value) (bool, error) {
	verdict, err := t.Call(s.fn, v)
	if err != nil {
		return false, err
	}
	return t.Truth(verdict)
}
