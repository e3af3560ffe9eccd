// Package uuid is Python's uuid module.
package uuid

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed uuid.py
var source string

// safetySource is apart so that making a UUID does not import enum.
const safetySource = `import enum
SafeUUID = enum.Enum("SafeUUID", {"safe": 0, "unsafe": -1, "unknown": None}, module="uuid")
`

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "uuid", Source: source, Define: func(d *object.ModuleDef) { d.Forward("_uuid_safety", "SafeUUID") }},
		&object.ModuleSpec{Name: "_uuid_safety", Source: safetySource},
		&object.ModuleSpec{Name: "_uuid_text", Define: func(d *object.ModuleDef) {
			d.Func("read_canonical(text, /)", readCanonical)
			d.Func("with_version(source, version, /)", withVersion)
			d.Func("write(number, hyphens, /)", write)
		}},
	)
}
