// Package tomllib is Python's tomllib module.
package tomllib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed tomllib.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "tomllib", Source: source}) }
