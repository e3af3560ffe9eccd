// Package email is Python's email.utils: the dates and addresses of message headers.
package email

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed headers.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "email"},
		&object.ModuleSpec{Name: "email.utils", Source: source},
	)
}
