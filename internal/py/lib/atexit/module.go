// Package atexit is Python's atexit module. Its functions run when the session ends.
package atexit

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed handlers.py
	handlersSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "atexit", Source: handlersSource, Unlisted: true},
	)
}
