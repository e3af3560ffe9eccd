// Package shutil is the shutil module.
package shutil

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed shutil.py
	source string
	//go:embed archives.py
	archivesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "shutil", Source: source, Define: func(d *object.ModuleDef) {
			d.Forward("_shutil_archives", "make_archive", "unpack_archive", "get_archive_formats", "get_unpack_formats",
				"register_archive_format", "unregister_archive_format", "register_unpack_format", "unregister_unpack_format")
		}},
		&object.ModuleSpec{Name: "_shutil_archives", Source: archivesSource},
	)
}
