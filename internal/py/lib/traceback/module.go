// Package traceback is Python's traceback module.
package traceback

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
	report "github.com/sandboa/sandboa/internal/py/support/traceback"
)

//go:embed traceback.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "traceback", Source: source},
		&object.ModuleSpec{Name: "_traceback", Define: func(d *object.ModuleDef) {
			d.Func("hint(exception, /)", describing(report.Hint))
			d.Func("location(exception, /)", describing(report.Location))
		}},
	)
}

// describing makes a function of an exception. Any other argument has an empty description.
func describing(describe func(*object.Thread, *object.Exception) string) object.Func {
	return func(t *object.Thread, a []object.Value) (object.Value, error) {
		e, ok := a[0].Object().(*object.Exception)
		if !ok {
			return object.Ref(object.EmptyStr), nil
		}
		return t.NewStr(describe(t, e)), t.Stopped()
	}
}
