// Package tempfile is the tempfile module.
package tempfile

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed tempfile.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "tempfile", Source: source}) }
