// Package tarfile is Python's tarfile module.
package tarfile

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed tarfile.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "tarfile", Source: source}) }
