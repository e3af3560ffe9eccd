package dataclasses

import "github.com/sandboa/sandboa/internal/py/object"

// describe returns the repr of a dataclass, or of a Field, that shows the named fields.
func describe(t *object.Thread, a []object.Value) (object.Value, error) {
	between, err := t.Str(a[2])
	if err != nil {
		return object.Value{}, err
	}
	if !t.EnterRepr(a[0].Object()) {
		return t.NewStr("..."), nil
	}
	defer t.LeaveRepr()
	b := t.NewBuilder()
	b.WriteString(a[0].Type().QualName)
	b.Byte('(')
	separator := ""
	b.Fail(t.Each(a[1], func(v object.Value) error {
		name, err := t.Str(v)
		if err != nil {
			return err
		}
		field, err := t.GetAttr(a[0], name)
		if err != nil {
			return err
		}
		b.WriteString(separator)
		b.WriteString(name.String())
		b.Byte('=')
		b.Repr(field)
		separator = between.String()
		return b.Err()
	}))
	b.Byte(')')
	return b.Str()
}
