// Package locale is Python's locale module.
package locale

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed locale.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "locale", Source: source}) }
