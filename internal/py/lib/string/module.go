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
		&object.ModuleSpec{Name: "_string_dollars", Define: func(d *object.ModuleDef) {
			d.Func("substitute(template, mapping, keywords, lenient, /)", substitute)
		}},
	)
	templateType.Define(defineTemplate)
	interpolationType.Define(defineInterpolation)
}
