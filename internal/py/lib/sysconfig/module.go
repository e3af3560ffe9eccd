// Package sysconfig is Python's sysconfig and site modules, which describe the installation.
package sysconfig

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed installation.py
	installationSource string
	//go:embed library_folders.py
	libraryFoldersSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "sysconfig", Source: installationSource, Unlisted: true},
		&object.ModuleSpec{Name: "site", Source: libraryFoldersSource, Unlisted: true},
	)
}
