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
		&object.ModuleSpec{Name: "argparse", Source: parserSource, Define: func(d *object.ModuleDef) {
			d.Forward("_argparse_actions", "_AppendAction", "_AppendConstAction", "_CountAction", "_ExtendAction", "_HelpAction", "_StoreAction",
				"_StoreConstAction", "_StoreFalseAction", "_StoreTrueAction", "_SubParsersAction", "_VersionAction")
		}},
		&object.ModuleSpec{Name: "_argparse_actions", Source: actionsSource},
		&object.ModuleSpec{Name: "_argparse_layout", Source: layoutSource},
	)
}
