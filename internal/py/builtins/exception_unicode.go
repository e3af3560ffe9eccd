package builtins

import (
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

func init() {
	object.UnicodeEncodeError.Define(unicodeErrorKind{"encode", unicodeErrorFields}.define)
	object.UnicodeDecodeError.Define(unicodeErrorKind{"decode", unicodeErrorFields}.define)
	object.UnicodeTranslateError.Define(unicodeErrorKind{"translate", unicodeErrorFields[1:]}.define)
}

var unicodeErrorFields = []string{"encoding", "object", "start", "end", "reason"}

// unicodeErrorKind describes one of the three errors; fields are its arguments, in order.
type unicodeErrorKind struct {
	verb   string
	fields []string
}

func (k unicodeErrorKind) field(e *object.Exception, name string) value {
	return argumentField(e, name, slices.Index(k.fields, name))
}

func (k unicodeErrorKind) define(d *object.TypeDef) {
	for _, name := range unicodeErrorFields {
		if name != "start" && name != "end" {
			defineField(d, name, slices.Index(k.fields, name))
			continue
		}
		d.GetSet(name, func(_ *thread, self value) (value, error) {
			return object.Int64(k.field(exceptionSelf(self), name).SmallInt()), nil
		}, func(t *thread, self, v value) error {
			if v.Absent() {
				return object.TypeErrorf("can't delete numeric/char attribute")
			}
			n, err := t.ToInt(v)
			if err == nil {
				setField(exceptionSelf(self), name, object.Int(n))
			}
			return err
		})
	}
	defineFieldInit(d, k.fill)
	d.Method("__str__(self, /)", k.describe)
}

func (k unicodeErrorKind) fill(t *thread, e *object.Exception, args []value) error {
	if len(args) != len(k.fields) {
		return object.TypeErrorf("function takes exactly %d arguments (%d given)", len(k.fields), len(args))
	}
	for i, name := range k.fields {
		v := args[i]
		switch {
		case name == "start" || name == "end":
			n, err := t.ToInt(v)
			if err != nil {
				return err
			}
			v = object.Int(n)
		case name == "object" && k.verb == "decode":
			data, err := t.BytesOf(v)
			if err != nil {
				return err
			}
			v = t.NewBytes(data)
		case !v.IsInstance(object.StrType):
			return object.TypeErrorf("argument %d must be str, not %s", i+1, argumentTypeName(v))
		}
		setField(e, name, v)
	}
	return nil
}

func (k unicodeErrorKind) describe(t *thread, a []value) (value, error) {
	e := exceptionSelf(a[0])
	subject := k.field(e, "object")
	if subject.IsNone() {
		return t.NewStr(""), nil
	}
	text, isText := object.As[*object.Str](subject)
	data, isData := object.As[*object.Bytes](subject)
	unit := "character"
	switch {
	case k.verb == "decode" && !isData:
		return value{}, object.TypeErrorf("UnicodeError 'object' attribute must be a bytes")
	case k.verb == "decode":
		unit = "byte"
	case !isText:
		return value{}, object.TypeErrorf("UnicodeError 'object' attribute must be a string")
	}
	b := t.NewBuilder()
	if k.verb != "translate" {
		b.Byte('\'')
		writeStrOf(t, &b, k.field(e, "encoding"))
		b.WriteString("' codec ")
	}
	b.WriteString("can't " + k.verb + " " + unit)
	start, end := int(k.field(e, "start").SmallInt()), int(k.field(e, "end").SmallInt())
	switch single := start >= 0 && end == start+1; {
	case single && isData && start < len(data.String()):
		b.WriteString(fmt.Sprintf(" 0x%02x in position %d", data.String()[start], start))
	case single && isText && start < text.Len():
		b.WriteString(" '")
		for _, r := range object.Runes(text.String()[text.Offset(start):text.Offset(end)]) {
			b.Escape(r)
		}
		b.WriteString(fmt.Sprintf("' in position %d", start))
	default:
		b.WriteString(fmt.Sprintf("s in position %d-%d", start, end-1))
	}
	b.WriteString(": ")
	writeStrOf(t, &b, k.field(e, "reason"))
	return b.Str()
}
