// Package tomllib is Python's tomllib module.
package tomllib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed tomllib.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "tomllib", Source: source},
		&object.ModuleSpec{Name: "_tomllib", Define: func(d *object.ModuleDef) { d.Func("parse(text, parse_float, error_class, /)", parse) }},
	)
}
