// Package csv is Python's csv module.
package csv

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed dialects.py
var dialectsSource string

//go:embed sniffer.py
var snifferSource string

var errorType = object.NewPlainSubtype("_csv.Error", object.ExceptionType)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "csv", Define: define},
		&object.ModuleSpec{Name: "_csv_dialects", Source: dialectsSource},
		&object.ModuleSpec{Name: "_csv_sniffer", Source: snifferSource},
	)
}

func errorf(format string, args ...any) error { return object.Errorf(errorType, format, args...) }

func define(d *object.ModuleDef) {
	d.Doc("Reads and writes comma-separated values.")
	for quoting, name := range quotingNames {
		d.Value(name, object.Int(quoting))
	}
	d.Type(errorType, dictReaderType, dictWriterType)
	d.Func("reader(*args, **fmtparams)", withDialect("reader", newReader))
	d.Func("writer(*args, **fmtparams)", withDialect("writer", newWriter))
	d.Func("register_dialect(*args, **fmtparams)", withDialect("register_dialect", func(t *thread, name value, d *dialect) (value, error) {
		if !name.IsInstance(object.StrType) {
			return value{}, object.TypeErrorf("dialect name must be a string")
		}
		return object.None, settingsOf(t).dialects.Set(t, name, object.Ref(d))
	}))
	d.Func("unregister_dialect(name)", func(t *thread, a []value) (value, error) {
		_, err := knownDialect(settingsOf(t).dialects.Delete(t, a[0]))
		return object.None, err
	})
	d.Func("get_dialect(name)", func(t *thread, a []value) (value, error) { return knownDialect(settingsOf(t).dialects.Get(t, a[0])) })
	d.Func("list_dialects()", func(t *thread, _ []value) (value, error) {
		names, err := t.ToList(object.Ref(settingsOf(t).dialects))
		return object.Ref(names), err
	})
	d.Func("field_size_limit(new_limit=?)", fieldSizeLimit)
	d.Forward("_csv_dialects", "Dialect", "excel", "excel_tab", "unix_dialect")
	d.Forward("_csv_sniffer", "Sniffer")
	d.Exports(append(quotingNames[:], "Error", "Dialect", "excel", "excel_tab", "field_size_limit", "reader", "writer",
		"register_dialect", "get_dialect", "list_dialects", "Sniffer", "unregister_dialect", "DictReader", "DictWriter", "unix_dialect")...)
}

// withDialect makes a function of one argument, an optional dialect, and options that override it.
func withDialect(name string, fn func(t *thread, first value, d *dialect) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		options, args := a[0], a[1:]
		var base value
		switch len(args) {
		case 0:
			return value{}, object.TypeErrorf("%s expected at least 1 argument, got 0", name)
		case 1:
		case 2:
			base = args[1]
		default:
			return value{}, object.TypeErrorf("%s expected at most 2 arguments, got %d", name, len(args))
		}
		d, err := newDialect(t, base, options)
		if err != nil {
			return value{}, err
		}
		return fn(t, args[0], d)
	}
}

func knownDialect(found value, err error) (value, error) {
	if err == nil && found.Absent() {
		err = errorf("unknown dialect")
	}
	return found, err
}

// settings is a session's state.
type settings struct {
	dialects   *object.Dict
	fieldLimit int
}

func (s *settings) Walk(w *object.Walker) { object.Visit(w, s.dialects) }

var standardDialectNames = []*object.Str{object.StaticStr("excel"), object.StaticStr("excel-tab"), object.StaticStr("unix")}

const defaultFieldLimit = 128 << 10

// standardDialects makes the dialects of standardDialectNames.
func standardDialects() [3]*dialect {
	excel, tab, unix := excelDialect(), excelDialect(), excelDialect()
	tab.delimiter = '\t'
	unix.terminator, unix.quoting = "\n", quoteAll
	return [...]*dialect{excel, tab, unix}
}

func settingsOf(t *thread) *settings {
	s := object.State[settings](t)
	if s.dialects == nil {
		d := standardDialects()
		s.dialects = t.NewDictLike(object.StaticShape(standardDialectNames), []value{object.Ref(d[0]), object.Ref(d[1]), object.Ref(d[2])})
		s.fieldLimit = defaultFieldLimit
	}
	return s
}

func fieldSizeLimit(t *thread, a []value) (value, error) {
	s := settingsOf(t)
	old := object.Int(s.fieldLimit)
	if a[0].Absent() {
		return old, nil
	}
	if a[0].Type() != object.IntType {
		return value{}, object.TypeErrorf("limit must be an integer")
	}
	limit, err := t.ToInt(a[0])
	if err == nil {
		s.fieldLimit = limit
	}
	return old, err
}
