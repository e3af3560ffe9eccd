// Package json is Python's json module, and the codec for the values that cross to and from the host.
package json

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	//go:embed decoder.py
	decoderSource string
	//go:embed encoder.py
	encoderSource string
	//go:embed scanning.py
	scanningSource string
)

func init() {
	decodeErrorType.Define(defineDecodeError)
	object.RegisterModule(
		&object.ModuleSpec{Name: "json", Define: define},
		&object.ModuleSpec{Name: "json.decoder", Source: decoderSource},
		&object.ModuleSpec{Name: "json.encoder", Source: encoderSource},
		&object.ModuleSpec{Name: "_json_codec", Define: defineCodec},
		&object.ModuleSpec{Name: "json.scanner", Source: scanningSource},
	)
}

// The functions take their options in the order of these names, followed by cls and **kw.
var (
	encodeKeywords = []string{"skipkeys", "ensure_ascii", "check_circular", "allow_nan", "indent", "separators", "default", "sort_keys"}
	decodeKeywords = []string{"object_hook", "parse_float", "parse_int", "parse_constant", "object_pairs_hook"}

	nameEncode     = object.StaticStr("encode")
	nameIterEncode = object.StaticStr("iterencode")
	nameDecode     = object.StaticStr("decode")
	nameRead       = object.StaticStr("read")
	nameWrite      = object.StaticStr("write")
	nameStrict     = object.StaticStr("strict")
)

const (
	encodeParameters = "skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True, " +
		"indent=None, separators=None, default=None, sort_keys=False, cls=None, **kw)"
	decodeParameters = "object_hook=None, parse_float=None, parse_int=None, parse_constant=None, " +
		"object_pairs_hook=None, cls=None, **kw)"
)

func define(d *object.ModuleDef) {
	d.Doc("Convert between JSON text and Python values.")
	d.Func("dump(obj, fp, *, "+encodeParameters, dump)
	d.Func("dumps(obj, *, "+encodeParameters, dumps)
	d.Func("load(fp, *, "+decodeParameters, func(t *object.Thread, a []object.Value) (object.Value, error) {
		text, err := t.CallMethod(a[0], nameRead)
		if err != nil {
			return text, err
		}
		return loads(t, text, a[1:])
	})
	d.Func("loads(s, *, "+decodeParameters, func(t *object.Thread, a []object.Value) (object.Value, error) {
		return loads(t, a[0], a[1:])
	})
	d.Func("detect_encoding(b)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		data, err := t.BytesOf(a[0])
		return t.NewASCII(detectEncoding(data)), err
	})
	d.Type(decodeErrorType)
	d.Submodules("scanner")
	d.Forward("json.decoder", "JSONDecoder")
	d.Forward("json.encoder", "JSONEncoder")
	d.Submodules("decoder", "encoder")
	d.Exports("dump", "dumps", "load", "loads", "JSONDecoder", "JSONDecodeError", "JSONEncoder")
}

// defineCodec gives JSONDecoder and JSONEncoder the native codec.
func defineCodec(d *object.ModuleDef) {
	d.Type(decodeErrorType)
	d.Func("encode(obj, skipkeys, ensure_ascii, check_circular, allow_nan, indent, separators, default, sort_keys, /)",
		func(t *object.Thread, a []object.Value) (object.Value, error) { return encodeWith(t, a[0], a[1:]) })
	d.Func("scan(s, index, strict, object_hook, parse_float, parse_int, parse_constant, object_pairs_hook, /)",
		func(t *object.Thread, a []object.Value) (object.Value, error) {
			return scanFrom(t, a, hooks(a[3:]), (*decoder).value)
		})
	d.Func("scanstring(string, end, strict=True, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return scanFrom(t, a, decodeOptions{}, func(d *decoder) (object.Value, error) { return d.textBody(max(d.pos-1, 0)) })
	})
	for _, name := range [...]string{"encode_basestring", "encode_basestring_ascii"} {
		d.Func(name+"(string, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			if !a[0].IsInstance(object.StrType) {
				return object.Value{}, object.TypeErrorf("first argument must be a string, not %s", a[0].TypeName())
			}
			text, err := encode(t, a[0], encodeOptions{asciiOnly: strings.HasSuffix(name, "ascii")})
			return t.NewStr(text), err
		})
	}
}

// instantiate makes the encoder or decoder of a call that has cls or further keywords.
func instantiate(t *object.Thread, standard string, keywords []string, options []object.Value, withNone bool) (v object.Value, err error) {
	class, extra := options[len(keywords)], options[len(keywords)+1]
	if class.IsNone() {
		if class, err = t.ImportFrom("json", standard); err != nil {
			return v, err
		}
	}
	kwargs := t.NewDict()
	for i := 0; i < len(keywords) && err == nil; i++ {
		if withNone || !options[i].IsNone() {
			err = kwargs.SetName(t, keywords[i], options[i])
		}
	}
	if err == nil && extra.Present() {
		err = kwargs.Merge(t, object.Self[*object.Dict](extra))
	}
	if err != nil {
		return v, err
	}
	return t.CallWith(class, nil, object.Ref(kwargs))
}

func isPlainEncoding(options []object.Value) bool {
	return options[len(encodeKeywords)].IsNone() && options[len(encodeKeywords)+1].Absent()
}

func callEncoder(t *object.Thread, method *object.Str, v object.Value, options []object.Value) (object.Value, error) {
	instance, err := instantiate(t, "JSONEncoder", encodeKeywords, options, true)
	if err != nil {
		return instance, err
	}
	return t.CallMethod(instance, method, v)
}

func dumps(t *object.Thread, a []object.Value) (object.Value, error) {
	if isPlainEncoding(a[1:]) {
		return encodeWith(t, a[0], a[1:])
	}
	return callEncoder(t, nameEncode, a[0], a[1:])
}

func dump(t *object.Thread, a []object.Value) (chunks object.Value, err error) {
	if isPlainEncoding(a[2:]) {
		chunks, err = encodeWith(t, a[0], a[2:])
		chunks = t.NewTuple(chunks)
	} else {
		chunks, err = callEncoder(t, nameIterEncode, a[0], a[2:])
	}
	if err != nil {
		return object.Value{}, err
	}
	return object.None, t.Each(chunks, func(chunk object.Value) error {
		_, err := t.CallMethod(a[1], nameWrite, chunk)
		return err
	})
}

func encodeWith(t *object.Thread, v object.Value, a []object.Value) (_ object.Value, err error) {
	o := encodeOptions{itemSeparator: ", ", keySeparator: ": "}
	for i, flag := range [...]*bool{&o.skipKeys, &o.asciiOnly, &o.checkCircular, &o.allowNaN, 7: &o.sortKeys} {
		if flag != nil && err == nil {
			*flag, err = t.Truth(a[i])
		}
	}
	if a[6].Given() {
		o.fallback = a[6]
	}
	if err == nil {
		err = o.setLayout(t, a[4], a[5])
	}
	if err != nil {
		return object.Value{}, err
	}
	text, err := encode(t, v, o)
	return t.NewStr(text), err
}

func (o *encodeOptions) setLayout(t *object.Thread, indent, separators object.Value) (err error) {
	if indent.Given() {
		if !indent.IsInstance(object.StrType) {
			if indent, err = t.Binary(op.Mul, t.NewASCII(" "), indent); err != nil {
				return err
			}
		}
		text, err := t.Str(indent)
		if err != nil {
			return err
		}
		t.Keep(object.Ref(text))
		o.indented, o.indent, o.itemSeparator = true, text.String(), ","
	}
	if !separators.Given() {
		return nil
	}
	var pair [2]object.Value
	if err := t.Unpack(separators, pair[:]); err != nil {
		return err
	}
	for i, target := range [...]*string{&o.itemSeparator, &o.keySeparator} {
		s, ok := object.As[*object.Str](pair[i])
		if !ok {
			return object.TypeErrorf("separators must be str, not %s", pair[i].TypeName())
		}
		*target = s.String()
	}
	return nil
}

// hooks reads the values of decodeKeywords.
func hooks(a []object.Value) (o decodeOptions) {
	for i, hook := range [...]*object.Value{&o.objectHook, &o.parseFloat, &o.parseInt, &o.parseConstant, &o.pairsHook} {
		if a[i].Given() {
			*hook = a[i]
		}
	}
	return o
}

func loads(t *object.Thread, source object.Value, options []object.Value) (object.Value, error) {
	doc, err := documentText(t, source)
	if err != nil {
		return object.Value{}, err
	}
	t.Keep(object.Ref(doc))
	if err := t.SpendBytes(len(doc.String())); err != nil {
		return object.Value{}, err
	}
	plain, strict := options[len(decodeKeywords)].IsNone(), object.True
	if extra, ok := object.As[*object.Dict](options[len(decodeKeywords)+1]); ok {
		strict = extra.GetStr(nameStrict)
		plain = plain && extra.Len() == 1 && strict.IsBool()
	}
	if plain {
		d := newDecoder(t, doc, hooks(options))
		d.allowControl = !strict.Bool()
		return d.document()
	}
	instance, err := instantiate(t, "JSONDecoder", decodeKeywords, options, false)
	if err != nil {
		return instance, err
	}
	return t.CallMethod(instance, nameDecode, object.Ref(doc))
}

func documentText(t *object.Thread, source object.Value) (*object.Str, error) {
	if doc, ok := object.As[*object.Str](source); ok {
		if strings.HasPrefix(doc.String(), "\uFEFF") {
			return nil, t.Raise(object.Ref(decodeErrorType), t.NewASCII("Unexpected UTF-8 BOM (decode using utf-8-sig)"), source, object.Int(0))
		}
		return doc, nil
	}
	if !source.IsInstance(object.BytesType) && !source.IsInstance(object.ByteArrayType) {
		return nil, object.TypeErrorf("the JSON object must be str, bytes or bytearray, not %s", source.Type().Name)
	}
	data, err := t.BytesOf(source)
	if err != nil {
		return nil, err
	}
	text, err := t.CallMethod(source, nameDecode, t.NewASCII(detectEncoding(data)), t.NewASCII("surrogatepass"))
	if err != nil {
		return nil, err
	}
	return t.Str(text)
}

// detectEncoding goes by a byte order mark, or else by where the zero bytes of the leading ASCII are.
func detectEncoding(data string) string {
	switch {
	case strings.HasPrefix(data, "\x00\x00\xFE\xFF") || strings.HasPrefix(data, "\xFF\xFE\x00\x00"):
		return "utf-32"
	case strings.HasPrefix(data, "\xFE\xFF") || strings.HasPrefix(data, "\xFF\xFE"):
		return "utf-16"
	case strings.HasPrefix(data, "\xEF\xBB\xBF"):
		return "utf-8-sig"
	case len(data) < 4 && len(data) != 2:
	case len(data) >= 4 && data[:2] == "\x00\x00":
		return "utf-32-be"
	case data[0] == 0:
		return "utf-16-be"
	case strings.HasPrefix(data[1:], "\x00\x00\x00"):
		return "utf-32-le"
	case data[1] == 0:
		return "utf-16-le"
	}
	return "utf-8"
}

// scanFrom reads one thing from the text a[0] at the index a[1], with strictness a[2], and returns it with its end.
func scanFrom(t *object.Thread, a []object.Value, options decodeOptions, read func(*decoder) (object.Value, error)) (object.Value, error) {
	doc, ok := object.As[*object.Str](a[0])
	if !ok {
		return object.Value{}, object.TypeErrorf("first argument must be a string, not %s", a[0].TypeName())
	}
	index, err := t.ToInt(a[1])
	switch {
	case err != nil:
		return object.Value{}, err
	case index < 0:
		return object.Value{}, object.ValueErrorf("idx cannot be negative")
	case index > doc.Len():
		return object.Value{}, t.Raise(object.Ref(decodeErrorType), t.NewASCII("Expecting value"), a[0], a[1])
	}
	strict, err := t.Truth(a[2])
	if err != nil {
		return object.Value{}, err
	}
	d := newDecoder(t, doc, options)
	start := doc.Offset(index)
	d.pos, d.allowControl = start, !strict
	v, err := read(&d)
	if t.Owe((d.pos - start) >> 5); err != nil {
		return v, err
	}
	d.finish()
	return t.NewTuple(v, object.Int(doc.IndexAt(d.pos))), nil
}
