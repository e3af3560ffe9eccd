// Package pathlib is the pathlib module.
package pathlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed pure.py
	pureSource string
	//go:embed concrete.py
	concreteSource string
	//go:embed windows.py
	windowsSource string
	//go:embed windows_text.py
	windowsTextSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "pathlib", Define: define},
		&object.ModuleSpec{Name: "_pathlib_text", Define: func(d *object.ModuleDef) {
			d.Func("name(text, /)", withText(lastName))
			d.Func("stem(name, /)", withText(stem))
			d.Func("suffix(name, /)", withText(suffix))
			d.Func("parts(text, /)", withText(parts))
		}},
		&object.ModuleSpec{Name: "_pathlib_pure", Source: pureSource},
		&object.ModuleSpec{Name: "_pathlib_concrete", Source: concreteSource},
		&object.ModuleSpec{Name: "_pathlib_windows", Source: windowsSource},
		&object.ModuleSpec{Name: "pathlib.types", Define: func(d *object.ModuleDef) { d.Forward("_pathlib_concrete", "PathInfo") }},
		&object.ModuleSpec{Name: "ntpath", Source: windowsTextSource, Unlisted: true},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Paths as objects.")
	d.Exports("UnsupportedOperation", "PurePath", "PurePosixPath", "PureWindowsPath", "Path", "PosixPath", "WindowsPath")
	d.Forward("_pathlib_pure", "PurePath", "PurePosixPath", "UnsupportedOperation")
	d.Forward("_pathlib_concrete", "Path", "PosixPath")
	d.Forward("_pathlib_windows", "PureWindowsPath", "WindowsPath")
}
