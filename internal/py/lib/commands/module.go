// Package commands holds the modules that read command lines and prompts, other than argparse: getopt, optparse, cmd, code and codeop.
package commands

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed short_options.py
	shortOptionsSource string
	//go:embed options.py
	optionsSource string
	//go:embed option_help.py
	optionHelpSource string
	//go:embed incomplete.py
	incompleteSource string
	//go:embed consoles.py
	consolesSource string
	//go:embed loops.py
	loopsSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "getopt", Source: shortOptionsSource, Unlisted: true},
		&object.ModuleSpec{Name: "optparse", Source: optionsSource, Unlisted: true},
		&object.ModuleSpec{Name: "_optparse_help", Source: optionHelpSource},
		&object.ModuleSpec{Name: "codeop", Source: incompleteSource, Unlisted: true},
		&object.ModuleSpec{Name: "code", Source: consolesSource, Unlisted: true},
		&object.ModuleSpec{Name: "cmd", Source: loopsSource, Unlisted: true},
	)
}
