// Package sqlite3 is Python's sqlite3 module, on real SQLite.
//
// It uses the translation of SQLite that is inside github.com/ncruces/go-sqlite3, and not that project's
// Go API, which gives SQL the host's files, clock and randomness, and keeps its memory where no budget sees it.
package sqlite3

import (
	_ "embed"
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	connectionType = object.NewType("sqlite3.Connection", nil, object.Subclassable)
	cursorType     = object.NewType("sqlite3.Cursor", nil, object.Subclassable)
	rowType        = object.NewType("sqlite3.Row", nil, object.Subclassable)
	blobType       = object.NewType("sqlite3.Blob", nil, 0)
	protocolType   = object.NewPlainSubtype("sqlite3.PrepareProtocol", object.ObjectType)
)

var (
	//go:embed dbapi2.py
	source string
	//go:embed dump.py
	dumpSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_sqlite3", Define: defineModule, Init: initModule},
		&object.ModuleSpec{Name: "_sqlite3_api", Source: source},
		&object.ModuleSpec{Name: "_sqlite3_dump", Source: dumpSource},
		&object.ModuleSpec{Name: "sqlite3", Source: "from _sqlite3_api import *\n", Define: func(d *object.ModuleDef) {
			d.Doc("SQLite databases, through the interface of DB-API 2.0.")
			d.Submodules("dbapi2")
		}},
		&object.ModuleSpec{Name: "sqlite3.dbapi2", Source: "from _sqlite3_api import *\n"},
	)
	connectionType.Define(defineConnection)
	cursorType.Define(defineCursor)
	rowType.Define(defineRow)
	blobType.Define(defineBlob)
}

func sessionOf(t *thread) *session {
	s := object.State[session](t)
	if s.adapters == nil {
		s.adapters, s.converters = t.NewLooseDict(), t.NewLooseDict()
	}
	return s
}

func initModule(t *thread, m *object.Module) error {
	s := sessionOf(t)
	if err := m.Dict().SetName(t, "adapters", object.Ref(s.adapters)); err != nil {
		return err
	}
	return m.Dict().SetName(t, "converters", object.Ref(s.converters))
}

func defineModule(d *object.ModuleDef) {
	d.Type(connectionType, cursorType, rowType, blobType, protocolType)
	d.Type(exceptionTypes()...)
	for name, number := range constantsIn(resultCodes + otherConstants) {
		d.Value("SQLITE_"+name, object.Int(number))
	}
	d.Value("PARSE_DECLTYPES", object.Int(parseDeclaredTypes))
	d.Value("PARSE_COLNAMES", object.Int(parseColumnNames))
	d.Value("LEGACY_TRANSACTION_CONTROL", object.Int(autocommitLegacy))
	d.Value("sqlite_version", object.Ref(object.StaticStr(theLayout().version)))
	d.Value("threadsafety", object.Int(3))
	d.Func("connect(*args, **kwargs)", connect)
	d.Func("complete_statement(statement)", completeStatement)
	d.Func("register_adapter(type, adapter, /)", func(t *thread, a []value) (value, error) {
		s, class, adapter := sessionOf(t), a[0], a[1]
		if typ, ok := class.Object().(*object.Type); ok && isPlain(typ) {
			s.adaptsPlainTypes = true
		}
		return object.None, s.adapters.Set(t, t.NewTuple(class, object.Ref(protocolType)), adapter)
	})
	d.Func("register_converter(typename, converter, /)", func(t *thread, a []value) (value, error) {
		name, converter := a[0], a[1]
		if !name.IsInstance(object.StrType) {
			return value{}, object.WrongArgument("register_converter() argument 1", "str", name)
		}
		key, err := t.CallMethod(name, nameUpper)
		if err != nil {
			return value{}, err
		}
		return object.None, sessionOf(t).converters.Set(t, key, converter)
	})
	d.Func("adapt(obj, proto=?, alt=?, /)", func(t *thread, a []value) (value, error) {
		v, protocol, alternative := a[0], a[1], a[2]
		adapted, err := sessionOf(t).adapt(t, v, protocol.Or(object.Ref(protocolType)))
		if adapted = adapted.Or(alternative); err == nil && adapted.Absent() {
			err = object.Errorf(programmingError, "can't adapt")
		}
		return adapted, err
	})
	d.Func("enable_callback_tracebacks(enable, /)", func(t *thread, a []value) (_ value, err error) {
		sessionOf(t).printsTracebacks, err = t.Truth(a[0])
		return object.None, err
	})
}

// connect passes all its arguments to the factory among them.
func connect(t *thread, a []value) (value, error) {
	const factoryPosition = 5
	keywords, positional := a[0], a[1:]
	factory := object.Ref(connectionType)
	if len(positional) > factoryPosition {
		factory = positional[factoryPosition]
	} else if keywords.Present() {
		factory = object.Self[*object.Dict](keywords).GetName("factory").Or(factory)
	}
	return t.CallWith(factory, positional, keywords)
}

func refusePickling(d *object.TypeDef) {
	d.Method("__reduce__(self, /)", func(_ *thread, a []value) (value, error) {
		return value{}, object.TypeErrorf("cannot pickle '%s' object", a[0].TypeName())
	})
}

// defineField adds an attribute that holds any value.
func defineField(d *object.TypeDef, name string, field func(self value) *value) {
	d.GetSet(name, func(_ *thread, self value) (value, error) { return *field(self), nil }, func(_ *thread, self, given value) error {
		if given.Absent() {
			return object.AttributeErrorf("cannot delete %s attribute", name)
		}
		*field(self) = given
		return nil
	})
}

func cStringOf(t *thread, what string, v value) (string, error) {
	text, err := textOf(t, what, v)
	if err != nil {
		return "", err
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", object.ValueErrorf("embedded null character")
	}
	return text, t.SpendBytes(len(text))
}

func int32Of(t *thread, v value) (int32, error) {
	n, err := t.ToClampedInt(v)
	if err == nil && (n < math.MinInt32 || n > math.MaxInt32) {
		err = object.OverflowErrorf("Python int too large to convert to C int")
	}
	return int32(n), err
}
