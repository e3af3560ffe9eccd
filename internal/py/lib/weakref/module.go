// Package weakref is Python's weakref module.
package weakref

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed weakref.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "weakref", Source: source}) }
