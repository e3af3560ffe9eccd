// Package stat is the stat module.
package stat

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed stat.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "stat", Source: source}) }
