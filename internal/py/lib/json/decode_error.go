package json

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var decodeErrorType = object.NewExceptionType("json.decoder.JSONDecodeError", object.ValueError)

func defineDecodeError(d *object.TypeDef) {
	d.Doc("A ValueError for malformed JSON, with msg, doc, pos, lineno and colno.")
	d.Method("__init__(self, msg, doc, pos)", initDecodeError)
	d.Method("__reduce__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		fields := object.DictOf(a[0])
		field := func(name string) object.Value { return fields.GetName(name).Or(object.None) }
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(field("msg"), field("doc"), field("pos"))), nil
	})
}

func initDecodeError(t *object.Thread, a []object.Value) (object.Value, error) {
	message, err := t.Str(a[1])
	if err != nil {
		return object.Value{}, err
	}
	doc, ok := object.As[*object.Str](a[2])
	if !ok {
		return object.Value{}, object.TypeErrorf("doc must be a str, not %s", a[2].TypeName())
	}
	pos, err := t.ToInt(a[3])
	if err != nil {
		return object.Value{}, err
	}
	bounds := object.Bounds{Stop: pos, Step: 1}
	before := doc.String()[:doc.Offset(bounds.Fit(doc.Len()))]
	t.Owe(len(before) >> 5)
	line := strings.Count(before, "\n") + 1
	column := pos - doc.IndexAt(strings.LastIndexByte(before, '\n')+1) + 1
	e := object.Self[*object.Exception](a[0])
	e.Args = object.TupleOf(t.NewStr(fmt.Sprintf("%s: line %d column %d (char %d)", message, line, column, pos)))
	values := [...]object.Value{a[1], a[2], a[3], object.Int(line), object.Int(column)}
	for i, name := range [...]string{"msg", "doc", "pos", "lineno", "colno"} {
		if err := t.SetAttr(a[0], t.MakeStr(name), values[i]); err != nil {
			return object.Value{}, err
		}
	}
	return object.None, nil
}
