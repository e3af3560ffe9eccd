// Package logging is Python's logging package.
package logging

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed records.py
	recordsSource string
	//go:embed loggers.py
	loggersSource string
	//go:embed handlers.py
	handlersSource string
	//go:embed config.py
	configSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "logging", Source: loggersSource},
		&object.ModuleSpec{Name: "_logging_records", Source: recordsSource},
		&object.ModuleSpec{Name: "logging.handlers", Source: handlersSource},
		&object.ModuleSpec{Name: "logging.config", Source: configSource},
	)
}
