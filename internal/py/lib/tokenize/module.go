// Package tokenize is Python's tokenize and token modules.
package tokenize

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed kinds.py
	kindsSource string
	//go:embed tokens.py
	tokensSource string
	//go:embed scanner.py
	scannerSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "token", Source: kindsSource, Unlisted: true},
		&object.ModuleSpec{Name: "tokenize", Source: tokensSource},
		&object.ModuleSpec{Name: "_token_scanner", Source: scannerSource},
	)
}
