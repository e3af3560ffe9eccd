// Package platform is Python's platform module.
package platform

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed platform.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "platform", Source: source}) }
