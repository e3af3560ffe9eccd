package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

// template is an f-string, with its fields' specs as values.
type template struct {
	operand
	*compile.Template
	specs []format.Prepared
	// isBare is set for f"{x}", which is x itself if that is a str.
	isBare bool
	// isPlain is set if no field has a conversion or a spec, and the literal text is short.
	isPlain bool
}

func (tp *template) Walk(w *object.Walker) {
	w.Add(96 + len(tp.Tail))
	for _, field := range tp.Fields {
		w.Add(48 + len(field.Before))
	}
	for i := range tp.specs {
		tp.specs[i].Walk(w)
	}
}

// formatted stands in a field's register for a value that has been formatted already.
type formatted struct {
	operand
	text *object.Str
}

func (f *formatted) Walk(w *object.Walker) { object.Visit(w, f.text) }

func convert(t *thread, v value, conversion byte) (value, error) {
	var s *object.Str
	var err error
	switch conversion {
	case 's':
		s, err = t.Str(v)
	case 'r':
		s, err = t.Repr(v)
	case 'a':
		s, err = t.ASCII(v)
	default:
		return v, nil
	}
	return object.Ref(s), err
}

func formatValue(t *thread, v value, conversion byte, spec *object.Str) (value, error) {
	v, err := convert(t, v, conversion)
	if err != nil {
		return value{}, err
	}
	s, err := t.Format(v, spec)
	return object.Ref(s), err
}

// formatEarly formats a value that evaluating the later fields might change.
func (tp *template) formatEarly(t *thread, field int, v value) (value, error) {
	text, err := formatValue(t, v, tp.Fields[field].Conversion, tp.specs[field].Text)
	if err != nil {
		return value{}, err
	}
	return object.Ref(&formatted{text: object.Self[*object.Str](text)}), nil
}

const (
	maxPlainFields  = 8
	maxPlainLiteral = 96
	maxPlainValue   = 48
)

func isPlainTemplate(tp *compile.Template) bool {
	literal := len(tp.Tail)
	for _, field := range tp.Fields {
		if literal += len(field.Before); field.Spec != "" || field.Conversion != 0 {
			return false
		}
	}
	return literal <= maxPlainLiteral && len(tp.Fields) <= maxPlainFields
}

// buildShort is build for short strs and ints in a plain template, which needs no Builder. Otherwise it returns nil.
func (tp *template) buildShort(t *thread, values []value) *object.Str {
	if !tp.isPlain {
		return nil
	}
	text := machineOf(t).shortText[:0]
	for i := range tp.Fields {
		text = object.AppendShort(text, tp.Fields[i].Before)
		if s, ok := values[i].Object().(*object.Str); ok && tp.isBare {
			return s
		} else if ok && len(s.String()) <= maxPlainValue {
			text = object.AppendShort(text, s.String())
		} else if values[i].IsSmallInt() {
			text = object.AppendInt(text, values[i].SmallInt())
		} else {
			return nil
		}
	}
	return t.StrOfBytes(object.AppendShort(text, tp.Tail))
}

func (tp *template) build(t *thread, values []value) (value, error) {
	if tp.isBare && values[0].Type() == object.StrType {
		return values[0], nil
	}
	b := t.NewBuilder()
	for i := range tp.Fields {
		field, v := &tp.Fields[i], values[i]
		if field.Before != "" {
			b.WriteString(field.Before)
		}
		var err error
		if s, ok := v.Object().(*object.Str); ok && field.Spec == "" && field.Conversion == 0 {
			b.WriteString(s.String())
		} else if early, ok := v.Object().(*formatted); ok {
			b.WriteString(early.text.String())
		} else if field.Conversion == 0 {
			err = tp.specs[i].Append(t, &b, v)
		} else if v, err = convert(t, v, field.Conversion); err == nil {
			err = tp.specs[i].Append(t, &b, v)
		}
		if err != nil {
			return value{}, err
		}
	}
	b.WriteString(tp.Tail)
	return b.Str()
}

// display prints a value as the interactive prompt does.
func display(t *thread, v value) error {
	if v.IsNone() {
		return nil
	}
	text, err := t.Repr(v)
	if err != nil {
		return err
	}
	if _, err := t.Call(t.Builtins.GetName("print").Or(object.None), object.Ref(text)); err != nil {
		return err
	}
	return t.Builtins.SetName(t, "_", v)
}
