// Package http is Python's http module: status codes, methods and cookies, with no client or server.
package http

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed constants.py
	source string
	//go:embed cookies.py
	cookiesSource string
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "http", Source: source}, &object.ModuleSpec{Name: "http.cookies", Source: cookiesSource})
}
