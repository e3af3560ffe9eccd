// Package shlex is Python's shlex module.
package shlex

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed shlex.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "shlex", Source: source},
		&object.ModuleSpec{Name: "_shlex", Define: func(d *object.ModuleDef) {
			d.Func("split(text, comments, /)", splitWords)
			d.Func("quote(text, /)", quoteWord)
		}},
	)
}
