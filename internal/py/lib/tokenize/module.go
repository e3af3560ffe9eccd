// Package tokenize is Python's tokenize and token modules.
package tokenize

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed kinds.py
	kindsSource string
	//go:embed tokens.py
	tokensSource string
	//go:embed scanner.py
	scannerSource string
	//go:embed patterns.py
	patternsSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "token", Source: kindsSource, Unlisted: true},
		&object.ModuleSpec{Name: "tokenize", Source: tokensSource, Define: func(d *object.ModuleDef) {
			d.Forward("_token_patterns", strings.Fields(`Binnumber ContStr Decnumber Double Double3 Expfloat Funny Hexnumber Ignore Octnumber
				PlainToken Pointfloat PseudoExtras PseudoToken Single Single3 Special String StringPrefix Token Triple
				_all_string_prefixes any endpats group maybe single_quoted tabsize triple_quoted`)...)
		}},
		&object.ModuleSpec{Name: "_token_patterns", Source: patternsSource},
		&object.ModuleSpec{Name: "_token_scanner", Source: scannerSource},
	)
}
