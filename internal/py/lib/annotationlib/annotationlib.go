// Package annotationlib is Python's annotationlib module.
package annotationlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed annotations.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "annotationlib", Source: source}) }
