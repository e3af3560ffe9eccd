// Package statistics is Python's statistics module.
package statistics

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed statistics.py
	source string
	//go:embed _distributions.py
	distributions string
	//go:embed _relations.py
	relations string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "statistics", Source: source, Define: func(d *object.ModuleDef) {
			d.Forward("_statistics_distributions", "NormalDist", "kde", "kde_random")
			d.Forward("_statistics_relations", "LinearRegression", "correlation", "covariance", "linear_regression")
		}},
		&object.ModuleSpec{Name: "_statistics_sums", Define: func(d *object.ModuleDef) {
			d.Func("binary_sums(values, with_squares, /)", binarySums)
		}},
		&object.ModuleSpec{Name: "_statistics_distributions", Source: distributions},
		&object.ModuleSpec{Name: "_statistics_relations", Source: relations},
	)
}
