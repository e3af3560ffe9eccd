// Package timeit is Python's timeit module.
package timeit

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed timer.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "timeit", Source: source})
}
