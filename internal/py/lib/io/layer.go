package io

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/object"
)

// layer is a stream on top of another.
type layer struct {
	Stream
	inner    value // absent before __init__ and after detach
	detached bool
}

type anyLayer interface {
	anyStream
	asLayer() *layer
}

func (l *layer) asLayer() *layer { return l }

// Wrapped implements object.Conduit.
func (l *layer) Wrapped() value { return l.inner }

func (l *layer) Walk(w *object.Walker) {
	l.Instance.Walk(w)
	w.Value(l.inner)
}

func (l *layer) checkAttached() error {
	switch {
	case l.inner.Present():
		return nil
	case !l.detached:
		return object.ValueErrorf("I/O operation on uninitialized object")
	case l.Type() == textIOType:
		return object.ValueErrorf("underlying buffer has been detached")
	}
	return object.ValueErrorf("raw stream has been detached")
}

// call calls a method of the inner stream.
func (l *layer) call(t *thread, method *object.Str, args ...value) (value, error) {
	if err := l.checkAttached(); err != nil {
		return value{}, err
	}
	return t.CallMethod(l.inner, method, args...)
}

// callForInt is call for a method that returns a position.
func (l *layer) callForInt(t *thread, method *object.Str, args ...value) (int, error) {
	result, err := l.call(t, method, args...)
	if err != nil {
		return 0, err
	}
	return t.ToInt(result)
}

// innerClosed reports whether the stream at the bottom is closed.
func (l *layer) innerClosed(t *thread) (bool, error) {
	switch inner := l.inner.Object().(type) {
	case nil:
		return false, l.checkAttached()
	case *fileIO:
		return inner.file == nil, nil
	case *bytesIO:
		return inner.closed, nil
	case *buffered:
		if raw, ok := inner.inner.Object().(*fileIO); ok {
			return raw.file == nil, nil
		}
	}
	// Streams can be stacked to any depth.
	if err := t.Enter(); err != nil {
		return false, err
	}
	defer t.Leave()
	return isClosed(t, l.inner)
}

// defineLayer adds what a layer leaves to its inner stream, which is the attribute innerName.
func defineLayer(d *object.TypeDef, innerName string, methods []*object.Str, attributes ...*object.Str) {
	layerOf := func(v value) *layer { return object.Self[anyLayer](v).asLayer() }
	for _, method := range methods {
		d.Method(method.String()+"(self, /)", func(t *thread, a []value) (value, error) { return layerOf(a[0]).call(t, method) })
	}
	for _, name := range attributes {
		d.Getter(name.String(), func(t *thread, self value) (value, error) {
			l := layerOf(self)
			if err := l.checkAttached(); err != nil {
				return value{}, err
			}
			if err := t.Enter(); err != nil {
				return value{}, err
			}
			defer t.Leave()
			return t.GetAttr(l.inner, name)
		})
	}
	d.Getter(innerName, func(_ *thread, self value) (value, error) { return layerOf(self).inner.Or(object.None), nil })
	d.Method("close(self, /)", func(t *thread, a []value) (value, error) {
		l := layerOf(a[0])
		if closed, err := l.innerClosed(t); closed || err != nil {
			return object.None, err
		}
		_, flushErr := t.CallMethod(a[0], nameFlush)
		_, err := l.call(t, nameClose)
		return object.None, cmp.Or(flushErr, err)
	})
	d.Method("detach(self, /)", func(t *thread, a []value) (value, error) {
		l := layerOf(a[0])
		if _, err := t.CallMethod(a[0], nameFlush); err != nil {
			return value{}, err
		}
		inner, err := l.inner, l.checkAttached()
		l.inner, l.detached = value{}, true
		return inner, err
	})
	defineUnpicklable(d)
}
