// Package weakref is Python's weakref module.
package weakref

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed weakref.py
	source string
	//go:embed containers.py
	containersSource string
	//go:embed proxies.py
	proxiesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "weakref", Source: source, Define: func(d *object.ModuleDef) {
			d.Forward("_weakref_containers", "WeakKeyDictionary", "WeakSet", "WeakValueDictionary")
			d.Forward("_weakref_proxies", "proxy", "ProxyType", "CallableProxyType", "ProxyTypes")
		}},
		&object.ModuleSpec{Name: "_weakref_containers", Source: containersSource},
		&object.ModuleSpec{Name: "_weakref_proxies", Source: proxiesSource},
	)
}
