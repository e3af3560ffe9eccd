// Package warnings is Python's warnings module.
package warnings

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

var (
	//go:embed warnings.py
	source string
	//go:embed deprecation.py
	deprecationSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "warnings", Define: define, Source: source},
		&object.ModuleSpec{Name: "_warnings_deprecation", Source: deprecationSource},
	)
}

func define(d *object.ModuleDef) {
	d.Func("warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=())", warn).Doc =
		"Issue a warning, which the filters may show, ignore or raise."
	d.Forward("_warnings_deprecation", "deprecated")
}

// warn is native so that it adds no frame to the stack, nor to the traceback of a warning that is raised.
func warn(t *object.Thread, a []object.Value) (object.Value, error) {
	message, category, origin, prefixes := a[0], a[1], a[3], a[4]
	level, err := t.ToInt(a[2])
	if err != nil {
		return object.Value{}, err
	}
	if !prefixes.IsInstance(object.TupleType) {
		return object.Value{}, object.WrongArgument("warn() argument 'skip_file_prefixes'", "tuple", prefixes)
	}
	if message.IsInstance(object.Warning) {
		category = object.Ref(message.Type())
	} else if category.IsNone() {
		category = object.Ref(object.UserWarning)
	}
	if class, ok := object.As[*object.Type](category); !ok || !class.IsSubtype(object.Warning) {
		return object.Value{}, object.TypeErrorf("category must be a Warning subclass, not '%s'", category.TypeName())
	}
	caller, err := vm.Frame(t, 0)
	if err != nil {
		caller = object.None // native code called, with no Python below it
	}
	issue, err := t.ImportFrom("warnings", "_issue_from")
	if err != nil {
		return object.Value{}, err
	}
	outcome, err := t.Call(issue, caller, object.Int(level), prefixes, message, category, origin)
	if raised, ok := outcome.Object().(*object.Exception); ok && err == nil {
		err = raised
	}
	return object.None, err
}
