// Package ipaddress is Python's ipaddress module.
package ipaddress

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed addresses.py
	addressesSource string
	//go:embed networks.py
	networksSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "ipaddress", Source: networksSource},
		&object.ModuleSpec{Name: "_ipaddress", Source: addressesSource},
		&object.ModuleSpec{Name: "_ipaddress_dotted", Define: func(d *object.ModuleDef) {
			d.Func("read_dotted(text, /)", readDotted)
			d.Func("write_dotted(number, /)", writeDotted)
		}},
	)
}
