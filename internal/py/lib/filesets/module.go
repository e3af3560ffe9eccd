// Package filesets holds the modules that work on several files at once: filecmp and fileinput.
package filesets

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed comparing.py
	comparingSource string
	//go:embed chaining.py
	chainingSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "filecmp", Source: comparingSource, Unlisted: true},
		&object.ModuleSpec{Name: "fileinput", Source: chainingSource, Unlisted: true},
	)
}
