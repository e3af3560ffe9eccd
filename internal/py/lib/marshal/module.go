// Package marshal is Python's marshal module, for data but not for code.
package marshal

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed values.py
	valuesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "marshal", Source: valuesSource, Unlisted: true},
	)
}
