// Package doctest is Python's doctest module.
package doctest

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed examples.py
	examplesSource string
	//go:embed checking.py
	checkingSource string
	//go:embed running.py
	source string
	//go:embed suites.py
	suitesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_doctest_examples", Source: examplesSource},
		&object.ModuleSpec{Name: "_doctest_checking", Source: checkingSource},
		&object.ModuleSpec{Name: "_doctest_suites", Source: suitesSource},
		&object.ModuleSpec{Name: "doctest", Source: source, Define: func(d *object.ModuleDef) {
			d.Forward("_doctest_suites", "DocFileCase", "DocFileSuite", "DocTestCase", "DocTestSuite", "set_unittest_reportflags")
		}},
	)
}
