// Package pystring is Python's string module, with string.templatelib.
package pystring

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed string.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "string", Source: source},
		&object.ModuleSpec{Name: "string.templatelib", Define: defineTemplateLib},
		&object.ModuleSpec{Name: "_string", Define: defineFields},
	)
	templateType.Define(defineTemplate)
	interpolationType.Define(defineInterpolation)
}
