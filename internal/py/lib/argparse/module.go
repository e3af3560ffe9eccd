// Package argparse is Python's argparse module.
package argparse

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed parser.py
	parserSource string
	//go:embed actions.py
	actionsSource string
	//go:embed layout.py
	layoutSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "argparse", Source: parserSource},
		&object.ModuleSpec{Name: "_argparse_actions", Source: actionsSource},
		&object.ModuleSpec{Name: "_argparse_layout", Source: layoutSource},
	)
}
