package pystring

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

// defineFields gives Formatter the parser of str.format.
func defineFields(d *object.ModuleDef) {
	d.Func("formatter_parser(text, /)", parseFields)
	d.Func("formatter_field_name_split(name, /)", splitFieldName)
}

func textArgument(t *thread, v value) (string, error) {
	s, ok := object.As[*object.Str](v)
	if !ok {
		return "", object.TypeErrorf("expected str, got %s", v.TypeName())
	}
	return s.String(), t.SpendBytes(len(s.String()))
}

func part(t *thread, s string) value { return t.NewStr(strings.Clone(s)) }

// iterateParts returns an iterator over what cut takes from the start of a text, again and again.
func iterateParts(t *thread, text string, cut func(string) (value, string, error)) (value, error) {
	parts := t.NewList(nil)
	for text != "" {
		v, rest, err := cut(text)
		if err == nil {
			err = parts.Append(t, v)
		}
		if err == nil {
			err = t.Tick()
		}
		if err != nil {
			return value{}, err
		}
		text = rest
	}
	return object.Ref(parts.Iterate(t)), nil
}

func parseFields(t *thread, a []value) (value, error) {
	text, err := textArgument(t, a[0])
	if err != nil {
		return value{}, err
	}
	return iterateParts(t, text, func(text string) (value, string, error) {
		literal, field, rest, err := format.NextField(text)
		name, spec, conversion := object.None, object.None, object.None
		if field.Present {
			name, spec = part(t, field.Name), part(t, field.Spec)
		}
		if field.Conversion != 0 {
			conversion = t.NewChar(field.Conversion)
		}
		return t.NewTuple(part(t, literal), name, spec, conversion), rest, err
	})
}

func selectorValue(t *thread, s format.Selector) value {
	if s.Index >= 0 {
		return object.Int(s.Index)
	}
	return part(t, s.Name)
}

func splitFieldName(t *thread, a []value) (value, error) {
	name, err := textArgument(t, a[0])
	if err != nil {
		return value{}, err
	}
	first, path, err := format.FirstSelector(name)
	if err != nil {
		return value{}, err
	}
	steps, err := iterateParts(t, path, func(path string) (value, string, error) {
		s, rest, err := format.NextSelector(path)
		return t.NewTuple(object.Bool(s.IsAttr), selectorValue(t, s)), rest, err
	})
	return t.NewTuple(selectorValue(t, first), steps), err
}
