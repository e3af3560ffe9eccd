// Package unittest is Python's unittest and unittest.mock.
package unittest

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed assertions.py
	assertionsSource string
	//go:embed cases.py
	casesSource string
	//go:embed running.py
	source string
	//go:embed mocks.py
	mocksSource string
	//go:embed patching.py
	patchingSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_assertions", Source: assertionsSource},
		&object.ModuleSpec{Name: "unittest.case", Source: casesSource},
		&object.ModuleSpec{Name: "unittest", Source: source},
		&object.ModuleSpec{Name: "_mocks", Source: mocksSource},
		&object.ModuleSpec{Name: "unittest.mock", Source: patchingSource},
	)
}
