// Package stringprep is Python's stringprep module.
package stringprep

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed tables.py
	tablesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "stringprep", Source: tablesSource, Unlisted: true},
	)
}
