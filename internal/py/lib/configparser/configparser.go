// Package configparser is Python's configparser module.
package configparser

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed sections.py
	source string
	//go:embed failures.py
	failuresSource string
	//go:embed interpolation.py
	interpolationSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "configparser", Source: source},
		&object.ModuleSpec{Name: "_configparser_failures", Source: failuresSource},
		&object.ModuleSpec{Name: "_configparser_interpolation", Source: interpolationSource},
	)
}
