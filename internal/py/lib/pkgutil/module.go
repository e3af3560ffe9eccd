// Package pkgutil is Python's pkgutil module.
package pkgutil

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed pkgutil.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "pkgutil", Source: source}) }
