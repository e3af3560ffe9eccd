// Package gc is Python's gc module.
package gc

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed gc.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "gc", Source: source}) }
