// Package pprint is Python's pprint module.
package pprint

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed pprint.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "pprint", Source: source}, &object.ModuleSpec{Name: "_pprint", Define: func(d *object.ModuleDef) {
		d.Func("one_line(printer, object, context, maxlevels, level, usual_format, /)", oneLine)
	}})
}
