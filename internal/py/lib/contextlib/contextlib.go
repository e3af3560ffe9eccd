// Package contextlib is Python's contextlib module.
package contextlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed contextlib.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "contextlib", Source: source}) }
