// Package glob is the glob module.
package glob

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed glob.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "glob", Source: source}) }
