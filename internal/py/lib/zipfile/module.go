// Package zipfile is the zipfile module.
package zipfile

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed records.py
	recordsSource string
	//go:embed archive.py
	archiveSource string
	//go:embed methods.py
	methodsSource string
	//go:embed path.py
	pathSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "zipfile", Source: archiveSource, Define: func(d *object.ModuleDef) { d.Forward("_zipfile_path", "Path") }},
		&object.ModuleSpec{Name: "_zipfile_records", Source: recordsSource},
		&object.ModuleSpec{Name: "_zipfile_methods", Source: methodsSource},
		&object.ModuleSpec{Name: "_zipfile_path", Source: pathSource},
	)
}
