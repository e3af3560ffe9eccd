package pystring

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	templateType      = object.NewType("string.templatelib.Template", nil, 0)
	interpolationType = object.NewType("string.templatelib.Interpolation", nil, 0)
)

func defineTemplateLib(d *object.ModuleDef) {
	d.Doc("The values of t-strings.")
	d.Type(templateType, interpolationType)
	d.Func("convert(obj, /, conversion)", convert)
}

func convert(t *thread, a []value) (value, error) {
	if a[1].IsNone() {
		return a[0], nil
	}
	conversion, err := t.Str(a[1])
	if err != nil {
		return value{}, err
	}
	var text *object.Str
	switch conversion.String() {
	case "r":
		text, err = t.Repr(a[0])
	case "s":
		text, err = t.Str(a[0])
	case "a":
		text, err = t.ASCII(a[0])
	default:
		err = object.ValueErrorf("invalid conversion specifier: %s", conversion)
	}
	return object.Ref(text), err
}

var interpolationFields = [...]string{"value", "expression", "conversion", "format_spec"}

type interpolation struct {
	object.Header
	fields [len(interpolationFields)]value
}

const interpolationSize = 104

func (*interpolation) Type() *object.Type { return interpolationType }

func (i *interpolation) Walk(w *object.Walker) {
	w.Add(interpolationSize)
	w.Value(i.fields[:]...)
}

func defineInterpolation(d *object.TypeDef) {
	d.New("(cls, /, value, expression='', conversion=None, format_spec='')", newInterpolation)
	d.Generic()
	var names []value
	for i, name := range interpolationFields {
		names = append(names, object.Ref(object.StaticStr(name)))
		d.Getter(name, func(_ *thread, self value) (value, error) { return object.Self[*interpolation](self).fields[i], nil })
	}
	d.Value("__match_args__", object.Ref(object.StaticTuple(names...)))
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString("Interpolation")
		b.Repr(t.NewTuple(object.Self[*interpolation](a[0]).fields[:]...))
		return b.Str()
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewTuple(object.Ref(interpolationType), t.NewTuple(object.Self[*interpolation](a[0]).fields[:]...)), nil
	})
}

func newInterpolation(t *thread, a []value) (value, error) {
	for _, i := range [...]int{1, 2, 3} {
		name := interpolationFields[i]
		switch s, isStr := object.As[*object.Str](a[i+1]); {
		case name == "conversion" && a[i+1].IsNone():
		case !isStr:
			return value{}, object.WrongArgument("Interpolation() argument '"+name+"'", "str", a[i+1])
		case name == "conversion" && !slices.Contains([]string{"s", "a", "r"}, s.String()):
			return value{}, object.ValueErrorf("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
		}
	}
	t.Note(interpolationSize)
	return object.Ref(&interpolation{fields: [4]value(a[1:])}), nil
}

// template has one more string than interpolations, which lie between them.
type template struct {
	object.Header
	strings, interpolations *object.Tuple
}

func (*template) Type() *object.Type { return templateType }

func (tp *template) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, tp.strings, tp.interpolations)
}

// parts returns the strings that are not empty and the interpolations, in order.
func (tp *template) parts(t *thread) (*object.List, error) {
	parts, err := t.NewListCap(2 * len(tp.strings.Items))
	if err != nil {
		return nil, err
	}
	for i, s := range tp.strings.Items {
		if object.Self[*object.Str](s).Len() > 0 {
			parts.Items = append(parts.Items, s)
		}
		if i < len(tp.interpolations.Items) {
			parts.Items = append(parts.Items, tp.interpolations.Items[i])
		}
	}
	return parts, nil
}

func defineTemplate(d *object.TypeDef) {
	d.New("(cls, /, *args)", func(t *thread, a []value) (value, error) { return newTemplate(t, a[1:]) })
	d.Generic()
	d.Getter("strings", func(_ *thread, self value) (value, error) {
		return object.Ref(object.Self[*template](self).strings), nil
	})
	d.Getter("interpolations", func(_ *thread, self value) (value, error) {
		return object.Ref(object.Self[*template](self).interpolations), nil
	})
	d.Getter("values", func(t *thread, self value) (value, error) {
		interpolations := object.Self[*template](self).interpolations.Items
		values, err := t.NewTupleLen(len(interpolations))
		for i := 0; i < len(interpolations) && err == nil; i++ {
			values.Items[i] = object.Self[*interpolation](interpolations[i]).fields[0]
		}
		return object.Ref(values), err
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) {
		parts, err := object.Self[*template](a[0]).parts(t)
		if err != nil {
			return value{}, err
		}
		return object.Ref(parts.Iterate(t)), nil
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		parts, err := object.Self[*template](a[0]).parts(t)
		if err != nil {
			return value{}, err
		}
		return t.NewTuple(object.Ref(templateType), t.NewTuple(parts.Items...)), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString("Template(strings=")
		b.Repr(object.Ref(object.Self[*template](a[0]).strings))
		b.WriteString(", interpolations=")
		b.Repr(object.Ref(object.Self[*template](a[0]).interpolations))
		b.Byte(')')
		return b.Str()
	})
	d.Method("__add__(self, value, /)", addTemplates)
}

func addTemplates(t *thread, a []value) (value, error) {
	if a[1].Type() != templateType {
		return value{}, object.TypeErrorf(
			`can only concatenate string.templatelib.Template (not "%s") to string.templatelib.Template`, a[1].TypeName())
	}
	all := t.NewList(nil)
	for _, operand := range a {
		if err := all.Extend(t, operand); err != nil {
			return value{}, err
		}
	}
	return newTemplate(t, all.Items)
}

func newTemplate(t *thread, parts []value) (value, error) {
	strings, interpolations := t.NewList([]value{object.Ref(object.EmptyStr)}), t.NewList(nil)
	for _, part := range parts {
		var err error
		if s, ok := object.As[*object.Str](part); ok {
			last := &strings.Items[len(strings.Items)-1]
			*last, err = t.Concat(object.Self[*object.Str](*last), s)
		} else if part.Type() != interpolationType {
			err = object.TypeErrorf("Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s", part.TypeName())
		} else if err = interpolations.Append(t, part); err == nil {
			err = strings.Append(t, object.Ref(object.EmptyStr))
		}
		if err != nil {
			return value{}, err
		}
	}
	t.Note(24)
	return object.Ref(&template{
		strings:        object.Self[*object.Tuple](t.NewTuple(strings.Items...)),
		interpolations: object.Self[*object.Tuple](t.NewTuple(interpolations.Items...)),
	}), nil
}
