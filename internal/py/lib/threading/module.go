// Package threading is Python's threading module for a session's one thread, so that code with locks runs.
package threading

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed locks.py
	locksSource string
	//go:embed threading.py
	source string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_thread", Source: locksSource},
		&object.ModuleSpec{Name: "threading", Source: source},
	)
}
