// Package calendar is Python's calendar module. Its names are English, whatever the host's locale.
package calendar

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed calendar.py
var source string

func init() { object.RegisterModule(&object.ModuleSpec{Name: "calendar", Source: source}) }
