// Package queue is Python's queue module.
package queue

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed queue.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "queue", Source: source}) }
