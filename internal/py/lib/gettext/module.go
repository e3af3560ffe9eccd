// Package gettext is Python's gettext module.
package gettext

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed catalogs.py
	catalogsSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "gettext", Source: catalogsSource, Unlisted: true},
	)
}
