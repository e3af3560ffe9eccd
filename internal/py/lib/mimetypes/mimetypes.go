// Package mimetypes is Python's mimetypes module, which never reads the host's tables.
package mimetypes

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed guessing.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "mimetypes", Source: source})
}
