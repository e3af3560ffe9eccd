// Package colorsys is Python's colorsys module.
package colorsys

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed conversions.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "colorsys", Source: source})
}
