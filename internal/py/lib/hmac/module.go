// Package hmac is Python's hmac module.
package hmac

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed hmac.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "hmac", Source: source}) }
