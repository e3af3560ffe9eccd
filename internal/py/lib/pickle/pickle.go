// Package pickle is Python's pickle module. Loading reaches only what the script could import itself.
package pickle

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed writing.py
	writingSource string
	//go:embed reading.py
	source string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_pickle", Source: writingSource},
		&object.ModuleSpec{Name: "pickle", Source: source},
	)
}
