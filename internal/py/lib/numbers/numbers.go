// Package numbers is Python's numbers module.
package numbers

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed numbers.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "numbers", Source: source}) }
