// Package pprint is Python's pprint module.
package pprint

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed pprint.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "pprint", Source: source}) }
