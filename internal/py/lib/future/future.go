// Package future is Python's __future__ module.
package future

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed features.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "__future__", Source: source}) }
