package sqlite3

import (
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

// SQLite's types.
const (
	typeInteger = 1 + iota
	typeFloat
	typeText
	typeBlob
	typeNull
)

// datum is a Python value in the form that SQLite takes. Its kind is 0 if there is no such form.
type datum struct {
	kind    int32
	integer int64
	real    float64
	data    string
}

func utf8Of(t *thread, s *object.Str) (string, error) {
	if s.IsASCII() {
		return s.String(), nil
	}
	encoder := codec.Encoder{Codec: codec.UTF8, Errors: "strict"}
	return encoder.Encode(t, s)
}

func datumOf(t *thread, v value) (d datum, err error) {
	if v.IsSmallInt() {
		return datum{kind: typeInteger, integer: v.SmallInt()}, nil
	}
	if s, ok := object.As[*object.Str](v); ok {
		d.kind = typeText
		d.data, err = utf8Of(t, s)
	} else if real, ok := v.AsFloat(); ok {
		d = datum{kind: typeFloat, real: real}
	} else if v.IsNone() {
		d.kind = typeNull
	} else if n, ok := v.AsInt(); ok {
		if !n.IsSmallInt() {
			return d, object.OverflowErrorf("Python int too large to convert to SQLite INTEGER")
		}
		d = datum{kind: typeInteger, integer: n.SmallInt()}
	} else if object.IsBytesLike(v) {
		d.kind = typeBlob
		d.data, err = t.BytesOf(v)
	}
	return d, err
}

// bind sets a statement's parameters, inside a call.
func (e *engine) bind(handle address, data []datum) error {
	for i := range data {
		d, position := &data[i], int32(i+1)
		var code int32
		switch d.kind {
		case typeInteger:
			code = e.lib.Xsqlite3_bind_int64(handle, position, d.integer)
		case typeFloat:
			code = e.lib.Xsqlite3_bind_double(handle, position, d.real)
		case typeNull:
			code = e.lib.Xsqlite3_bind_null(handle, position)
		default:
			switch at := e.copyIn(d.data); {
			case at == 0:
				return budget.ErrMemory
			case d.kind == typeText:
				code = e.lib.Xsqlite3_bind_text_go(handle, position, at, int64(len(d.data)))
			default:
				code = e.lib.Xsqlite3_bind_blob_go(handle, position, at, int64(len(d.data)))
			}
		}
		if code != codeOK {
			return e.check(code)
		}
	}
	return nil
}

// give makes d the result of an SQL function.
func (e *engine) give(context address, d datum) {
	switch d.kind {
	case typeInteger:
		e.lib.Xsqlite3_result_int64(context, d.integer)
	case typeFloat:
		e.lib.Xsqlite3_result_double(context, d.real)
	case typeNull:
		e.lib.Xsqlite3_result_null(context)
	default:
		switch at := e.copyIn(d.data); {
		case at == 0:
			e.lib.Xsqlite3_result_error_nomem(context)
		case d.kind == typeText:
			e.lib.Xsqlite3_result_text_go(context, at, int64(len(d.data)))
		default:
			e.lib.Xsqlite3_result_blob_go(context, at, int64(len(d.data)))
		}
	}
}

// contentOf returns the bytes of an SQLite value that is not NULL, after making sure of room for a copy.
func (e *engine) contentOf(at address, kind int32) ([]byte, error) {
	var start address
	if kind == typeBlob {
		start = e.lib.Xsqlite3_value_blob(at)
	} else {
		start = e.lib.Xsqlite3_value_text(at)
	}
	size := e.lib.Xsqlite3_value_bytes(at)
	if start == 0 && (size > 0 || kind != typeBlob) {
		return nil, budget.ErrMemory
	}
	if size > maxUncharged {
		if err := e.t.Charge(int(size)); err != nil {
			return nil, err
		}
	}
	return e.bytesAt(start, size), nil
}

// read converts an SQLite value, inside a call. Text that is not UTF-8 becomes bytes.
func (e *engine) read(at address, textAsBytes bool) (v value, kind int32, err error) {
	switch kind = e.lib.Xsqlite3_value_type(at); kind {
	case typeInteger:
		return object.Int64(e.lib.Xsqlite3_value_int64(at)), kind, nil
	case typeFloat:
		return object.Float(e.lib.Xsqlite3_value_double(at)), kind, nil
	case typeNull:
		return object.None, kind, nil
	}
	content, err := e.contentOf(at, kind)
	switch {
	case err != nil:
		return value{}, kind, err
	case kind == typeText && !textAsBytes && utf8.Valid(content):
		return object.Ref(e.t.StrOfBytes(content)), kind, nil
	}
	return e.t.NewBytes(string(content)), kind, nil
}

var (
	nameAdapt   = object.StaticStr("__adapt__")
	nameConform = object.StaticStr("__conform__")
)

func isPlain(typ *object.Type) bool {
	switch typ {
	case object.IntType, object.StrType, object.FloatType, object.NoneType, object.BoolType, object.BytesType, object.ByteArrayType:
		return true
	}
	return false
}

// adapt is PEP 246. It returns absent if nothing adapts v.
func (s *session) adapt(t *thread, v, protocol value) (value, error) {
	adapter, err := s.adapters.Get(t, t.NewTuple(object.Ref(v.Type()), protocol))
	if err != nil {
		return value{}, err
	}
	if adapter.Present() {
		return t.Call(adapter, v)
	}
	for _, way := range [...]struct {
		owner, argument value
		name            *object.Str
	}{{protocol, v, nameAdapt}, {v, protocol, nameConform}} {
		method, err := t.OptionalAttr(way.owner, way.name)
		if err != nil {
			return value{}, err
		}
		if method.Absent() {
			continue
		}
		adapted, err := t.Call(method, way.argument)
		if err == nil && !adapted.IsNone() || err != nil && !object.Matches(err, object.TypeError) {
			return adapted, err
		}
	}
	return value{}, nil
}

func (s *session) appendParameter(t *thread, data []datum, v value) ([]datum, error) {
	if s.adaptsPlainTypes || !isPlain(v.Type()) {
		adapted, err := s.adapt(t, v, object.Ref(protocolType))
		if err != nil {
			return nil, err
		}
		v = adapted.Or(v)
		t.Keep(v)
	}
	d, err := datumOf(t, v)
	if err == nil && d.kind == 0 {
		err = object.Errorf(programmingError, "Error binding parameter %d: type '%s' is not supported", len(data)+1, v.TypeName())
	}
	return append(data, d), err
}

// parameters appends to data the values for a statement's placeholders.
func (s *session) parameters(t *thread, data []datum, st *statement, given value) (_ []datum, err error) {
	if given.IsInstance(object.DictType) {
		return s.namedParameters(t, data, st, given)
	}
	items, isPlain := given.ExactItems()
	count := len(items)
	if !isPlain {
		if t.Lookup(given.Type(), object.NameGetItem).Absent() {
			return nil, object.Errorf(programmingError, "parameters are of unsupported type")
		}
		if count, err = t.Len(given); err != nil {
			return nil, err
		}
	}
	if count != len(st.parameters) {
		return nil, object.Errorf(programmingError,
			"Incorrect number of bindings supplied. The current statement uses %d, and there are %d supplied.", len(st.parameters), count)
	}
	for i, name := range st.parameters {
		var item value
		// An adapter may have shortened the list.
		if items, _ = given.ExactItems(); i < len(items) {
			item = items[i]
		} else if item, err = t.GetItem(given, object.Int(i)); err != nil {
			return nil, err
		} else {
			t.Keep(item)
		}
		if name != "" && name[0] != '?' {
			return nil, object.Errorf(programmingError,
				"Binding %d ('%s') is a named parameter, but you supplied a sequence which requires nameless (qmark) placeholders.", i+1, name)
		}
		if data, err = s.appendParameter(t, data, item); err != nil {
			return nil, err
		}
	}
	return data, t.Spend(count)
}

func (s *session) namedParameters(t *thread, data []datum, st *statement, given value) ([]datum, error) {
	for i, name := range st.parameters {
		if name == "" {
			return nil, object.Errorf(programmingError, "Binding %d has no name, but you supplied a dictionary (which has only names).", i+1)
		}
		item, err := t.GetItem(given, object.Ref(t.CopyStr(name[1:])))
		if object.Matches(err, object.LookupError) {
			err = object.Errorf(programmingError, "You did not supply a value for binding parameter :%s.", name[1:])
		}
		if err != nil {
			return nil, err
		}
		t.Keep(item)
		if data, err = s.appendParameter(t, data, item); err != nil {
			return nil, err
		}
	}
	return data, t.Spend(len(data))
}
