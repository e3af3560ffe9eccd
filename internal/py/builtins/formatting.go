package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	groups = append(groups, func(d *object.ModuleDef) { d.Func("format(value, format_spec='', /)", formatValue) })
	for _, typ := range [...]*object.Type{object.StrType, object.IntType, object.FloatType, object.ComplexType} {
		typ.Define(func(d *object.TypeDef) { d.Method("__format__(self, format_spec, /)", formatMethod) })
	}
	for _, typ := range [...]*object.Type{object.StrType, object.BytesType, object.ByteArrayType} {
		typ.Define(func(d *object.TypeDef) {
			d.Binary(op.Mod, func(t *thread, template, args value) (value, error) { return formatPercent(t, typ, template, args) })
		})
	}
	object.StrType.Define(func(d *object.TypeDef) {
		d.Method("format(self, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
			return format.Expand(t, object.Self[*object.Str](a[0]).String(), a[2:], a[1])
		})
		d.Method("format_map(self, mapping, /)", func(t *thread, a []value) (value, error) {
			return format.ExpandMap(t, object.Self[*object.Str](a[0]).String(), a[1])
		})
	})
}

func formatValue(t *thread, a []value) (value, error) {
	spec, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.WrongArgument("format() argument 2", "str", a[1])
	}
	text, err := t.Format(a[0], spec)
	if err != nil {
		return value{}, err
	}
	return object.Ref(text), nil
}

func formatMethod(t *thread, a []value) (value, error) {
	spec, err := object.StrArgument("__format__() argument", a[1], "")
	if err != nil {
		return value{}, err
	}
	return formatToStr(t, a[0], spec)
}

func formatToStr(t *thread, v value, spec string) (value, error) {
	b := t.NewBuilder()
	b.Fail(format.AppendBuiltin(t, &b, v, spec))
	return b.Str()
}

func formatPercent(t *thread, typ *object.Type, template, args value) (value, error) {
	if !template.IsInstance(typ) {
		return object.NotImplemented, nil
	}
	if s, ok := object.As[*object.Str](template); ok && s.String() == "%s" && args.Type() == object.StrType {
		return args, nil
	}
	b := t.NewBuilder()
	if s, ok := object.As[*object.Str](template); ok {
		b.Fail(format.Percent(t, &b, s.String(), args, false))
		return b.Str()
	}
	content, err := t.BytesOf(template)
	if err != nil {
		return value{}, err
	}
	b.Fail(format.Percent(t, &b, content, args, true))
	if typ == object.BytesType {
		return b.Bytes()
	}
	if content, err = b.Text(); err != nil {
		return value{}, err
	}
	return object.Ref(t.NewByteArray([]byte(content))), nil
}
