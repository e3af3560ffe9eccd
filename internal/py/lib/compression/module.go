// Package compression is Python's compression package, and what bz2 and lzma
// share: compressor and decompressor objects under the budget, and a file class.
//
// Both formats are written by libraries. Their decoders are our own, because
// Go's pull their input and cannot be suspended, and Python pushes it in pieces.
package compression

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// pieceSize is how much plain data passes between two looks at the budget.
const pieceSize = 32 << 10

//go:embed files.py
var filesSource string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_compressed_files", Source: filesSource},
		&object.ModuleSpec{Name: "compression", Define: func(d *object.ModuleDef) {
			d.Doc("Other names for bz2, gzip, lzma and zlib.")
			d.Submodules("bz2", "gzip", "lzma", "zlib")
		}},
		&object.ModuleSpec{Name: "compression.bz2", Source: "from bz2 import *\n"},
		&object.ModuleSpec{Name: "compression.gzip", Source: "from gzip import *\n"},
		&object.ModuleSpec{Name: "compression.lzma", Source: "from lzma import *\n"},
		&object.ModuleSpec{Name: "compression.zlib", Source: "from zlib import *\n"},
	)
}

func refusePickling(d *object.TypeDef) {
	d.Method("__reduce__(self, /)", func(_ *thread, a []value) (value, error) {
		return value{}, object.TypeErrorf("cannot pickle '%s' object", a[0].TypeName())
	})
}
