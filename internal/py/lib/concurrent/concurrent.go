// Package concurrent is Python's concurrent.futures, whose executors run each call when it is submitted.
package concurrent

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed futures.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "concurrent"},
		&object.ModuleSpec{Name: "concurrent.futures", Source: source},
	)
}
