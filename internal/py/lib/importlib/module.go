// Package importlib is the importlib module, and the finder and loader of source files that import uses.
package importlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed importlib.py
	source string
	//go:embed machinery.py
	machinerySource string
	//go:embed specs.py
	utilSource string
	//go:embed metadata.py
	metadataSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "importlib", Source: source, Define: func(d *object.ModuleDef) { d.Submodules("machinery", "util") }},
		&object.ModuleSpec{Name: "importlib.machinery", Source: machinerySource, Define: defineMachinery},
		&object.ModuleSpec{Name: "importlib.util", Source: utilSource},
		&object.ModuleSpec{Name: "importlib.metadata", Source: metadataSource},
	)
}

func defineMachinery(d *object.ModuleDef) {
	d.Func("_is_standard(name, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		name, err := object.StrArgument("module name", a[0], "")
		return object.Bool(object.StandardModule(name) != nil), err
	})
}
