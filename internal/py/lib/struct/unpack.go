package pystruct

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

func (l *layout) unpack(t *thread, a []value) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	if len(data) != l.size {
		return value{}, errorf("unpack requires a buffer of %d bytes", l.size)
	}
	return l.decode(t, data)
}

func (l *layout) unpackFrom(t *thread, a []value) (value, error) {
	offset, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	source, err := object.ViewBytes(a[0])
	if err != nil {
		return value{}, err
	}
	if offset < 0 && offset+l.size > 0 {
		return value{}, errorf("not enough data to unpack %d bytes at offset %d", l.size, offset)
	}
	if offset, err = l.locate("unpack_from", "unpacking", offset, source.Len()); err != nil {
		return value{}, err
	}
	return l.decode(t, source.Part(offset, offset+l.size))
}

func (l *layout) decode(t *thread, data string) (value, error) {
	result, err := t.NewTupleLen(l.values)
	if err != nil {
		return value{}, err
	}
	t.Owe(len(l.fields))
	items := result.Items
	for n := range l.fields {
		f := &l.fields[n]
		for i := range f.repeat {
			items[i] = f.get(t, data[f.offset+i*f.stride:][:f.stride])
			if err := t.Tick(); err != nil {
				return value{}, err
			}
		}
		items = items[f.repeat:]
	}
	return object.Ref(result), nil
}

func (f *field) get(t *thread, data string) value {
	switch f.Code {
	case 'p':
		if data != "" {
			data = data[1:min(1+int(data[0]), len(data))]
		}
		fallthrough
	case 's':
		return t.NewBytes(strings.Clone(data))
	case 'F', 'D':
		return t.NewComplex(complex(f.Value(t, packed.Get(f.Item, data)).Float(), f.Value(t, packed.Get(f.Item, data[f.Size:])).Float()))
	}
	return f.Value(t, packed.Get(f.Item, data))
}

func (l *layout) iterUnpack(t *thread, a []value) (value, error) {
	if l.size == 0 {
		return value{}, errorf("cannot iteratively unpack with a struct of length 0")
	}
	data, err := object.ViewBytes(a[0])
	if err != nil {
		return value{}, err
	}
	if data.Len()%l.size != 0 {
		return value{}, errorf("iterative unpacking requires a buffer of a multiple of %d bytes", l.size)
	}
	t.Note(64)
	return object.Ref(&unpackIterator{layout: l, source: a[0], size: data.Len()}), nil
}

type unpackIterator struct {
	object.Header
	layout *layout
	source value
	// size is the length that source had at first.
	offset, size int
}

func (*unpackIterator) Type() *object.Type { return iteratorType }

func (it *unpackIterator) Walk(w *object.Walker) {
	w.Add(64)
	object.Visit(w, it.layout)
	w.Value(it.source)
}

func (it *unpackIterator) Remaining() int {
	return (it.size - it.offset) / it.layout.size
}

func (it *unpackIterator) Next(t *thread) (value, error) {
	if it.Remaining() == 0 {
		return value{}, nil
	}
	data, err := object.ViewBytes(it.source)
	if err != nil {
		return value{}, err
	}
	if data.Len() < it.size {
		return value{}, object.Errorf(object.BufferError, "the buffer has shrunk during iter_unpack; unpack a copy of it instead")
	}
	it.offset += it.layout.size
	return it.layout.decode(t, data.Part(it.offset-it.layout.size, it.offset))
}
