// Package copyreg is Python's copyreg module.
package copyreg

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed reducers.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "copyreg", Source: source}) }
