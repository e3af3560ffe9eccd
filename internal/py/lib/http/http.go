// Package http is Python's http module: status codes and methods, with no client or server.
package http

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed constants.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "http", Source: source})
}
