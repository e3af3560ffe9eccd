// Package linecache is Python's linecache module, and gives the library the source of code objects.
package linecache

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

//go:embed linecache.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "linecache", Source: source},
		&object.ModuleSpec{Name: "_linecache", Define: func(d *object.ModuleDef) { d.Func("source_of(code, /)", sourceOf) }},
	)
}

// sourceOf returns the whole text that a code object was compiled from.
func sourceOf(t *object.Thread, a []object.Value) (object.Value, error) {
	code, ok := a[0].Object().(*vm.Code)
	if !ok {
		return object.Value{}, object.WrongArgument("source_of() argument", "code", a[0])
	}
	text := t.NewBuilder()
	text.WriteString(object.Sanitize(code.SourceText()))
	return text.Str()
}
