// Package pystruct is Python's struct module.
package pystruct

import "github.com/sandboa/sandboa/internal/py/object"

type (
	thread = object.Thread
	value  = object.Value
)

var (
	structError  = object.NewExceptionType("struct.error", object.ExceptionType)
	structType   = object.NewType("_struct.Struct", nil, object.Subclassable)
	iteratorType = object.NewType("_struct.unpack_iterator", nil, 0)
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "struct", Define: define})
	structType.Define(defineStruct)
	iteratorType.Define((*object.TypeDef).SizedIterator)
}

func errorf(format string, args ...any) error { return object.Errorf(structError, format, args...) }

// operation is both a method of Struct and a function that takes the format first.
type operation struct {
	name, parameters string
	run              func(l *layout, t *thread, a []value) (value, error)
}

func operations() []operation {
	return []operation{
		{"pack", ", /, *values)", (*layout).pack},
		{"pack_into", ", buffer, offset, /, *values)", (*layout).packInto},
		{"unpack", ", buffer, /)", (*layout).unpack},
		{"unpack_from", ", /, buffer, offset=0)", (*layout).unpackFrom},
		{"iter_unpack", ", buffer, /)", (*layout).iterUnpack},
	}
}

func define(d *object.ModuleDef) {
	d.Doc("Convert between values and the bytes of C structures.")
	d.Type(structError, structType)
	size := func(l *layout, _ *thread, _ []value) (value, error) { return object.Int(l.size), nil }
	for _, o := range append(operations(), operation{"calcsize", ", /)", size}) {
		addShortcut(d.Func(o.name+"(format"+o.parameters, func(t *thread, a []value) (value, error) {
			l, err := object.State[recentLayouts](t).layoutOf(t, a[0])
			if err != nil {
				return value{}, err
			}
			return o.run(l, t, a[1:])
		}))
	}
}

// recentLayouts saves parsing the formats that a loop uses.
type recentLayouts struct {
	layouts [8]*layout
	next    int
}

func (r *recentLayouts) Walk(w *object.Walker) { object.Visit(w, r.layouts[:]...) }

func (r *recentLayouts) known(format string) *layout {
	for _, l := range &r.layouts {
		if l != nil && l.format == format {
			return l
		}
	}
	return nil
}

func (r *recentLayouts) layoutOf(t *thread, format value) (*layout, error) {
	text, err := formatText(format)
	if err != nil {
		return nil, err
	}
	if l := r.known(text); l != nil {
		return l, t.SpendBytes(len(text))
	}
	l, err := parse(t, text)
	if err == nil && len(text) <= 256 {
		r.layouts[r.next], r.next = l, (r.next+1)%len(r.layouts)
	}
	return l, err
}

// structObject is a Struct. Its layout is replaced, never changed, so that __init__ cannot disturb a running call.
type structObject struct {
	object.Header
	layout *layout
}

func (*structObject) Type() *object.Type { return structType }

func (s *structObject) Walk(w *object.Walker) {
	w.Add(16)
	object.Visit(w, s.layout)
}

func defineStruct(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(80)
		return object.Ref(&structObject{layout: new(layout)}), nil
	})
	d.Method("__init__(self, /, format)", func(t *thread, a []value) (value, error) {
		l, err := object.State[recentLayouts](t).layoutOf(t, a[1])
		if err == nil {
			object.Self[*structObject](a[0]).layout = l
		}
		return object.None, err
	})
	for _, o := range operations() {
		addShortcut(d.Method(o.name+"(self"+o.parameters, func(t *thread, a []value) (value, error) {
			return o.run(object.Self[*structObject](a[0]).layout, t, a[1:])
		}))
	}
	d.Getter("format", func(t *thread, self value) (value, error) {
		return t.NewStr(object.Self[*structObject](self).layout.format), nil
	})
	d.Getter("size", func(_ *thread, self value) (value, error) {
		return object.Int(object.Self[*structObject](self).layout.size), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString(a[0].Type().Name + "(")
		b.Repr(t.NewStr(object.Self[*structObject](a[0]).layout.format))
		b.Byte(')')
		return b.Str()
	})
}
