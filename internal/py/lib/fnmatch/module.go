// Package fnmatch is the fnmatch module.
package fnmatch

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed fnmatch.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "fnmatch", Source: source}) }
