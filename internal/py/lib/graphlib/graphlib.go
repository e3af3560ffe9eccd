// Package graphlib is Python's graphlib module.
package graphlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed graphlib.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "graphlib", Source: source}) }
