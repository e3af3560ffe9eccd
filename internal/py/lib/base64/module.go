// Package base64 is Python's base64 module.
package base64

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed base64.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "base64", Source: source}) }
