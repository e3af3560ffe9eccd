// Package dataclasses is Python's dataclasses module.
package dataclasses

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed decorator.py
	decoratorSource string
	//go:embed instances.py
	instancesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "dataclasses", Define: define, Source: decoratorSource},
		&object.ModuleSpec{Name: "_dataclasses", Define: defineNative},
		&object.ModuleSpec{Name: "_dataclasses_instances", Source: instancesSource},
	)
}

func defineNative(d *object.ModuleDef) {
	d.Func("describe(instance, names, separator, /)", describe)
	d.Func("plain(value, factory, named, kind, otherwise, /)", plain)
	d.Func("replaced(instance, changes, class_kind, init_kind, missing, /)", replaced)
}

func define(d *object.ModuleDef) {
	d.Forward("_dataclasses_instances", "asdict", "astuple", "replace", "make_dataclass")
	d.Exports("dataclass", "field", "Field", "FrozenInstanceError", "InitVar", "KW_ONLY", "MISSING", "fields",
		"asdict", "astuple", "make_dataclass", "replace", "is_dataclass")
}
