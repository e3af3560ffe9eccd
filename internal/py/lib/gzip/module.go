// Package gzip is Python's gzip module.
package gzip

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed gzip.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "gzip", Source: source}) }
