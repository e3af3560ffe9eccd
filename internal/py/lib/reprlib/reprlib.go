// Package reprlib is Python's reprlib module.
package reprlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed reprlib.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "reprlib", Source: source}) }
