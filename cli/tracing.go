package cli

import (
	"github.com/sandboa/sandboa/cli/internal/otlp"
	"github.com/sandboa/sandboa/cli/internal/signals"
)

// traced runs a command. If the environment asks for traces, they are sent however it ends: by a return, a panic or a signal.
func traced(run func() error) error {
	if flush := otlp.Start(version(), warn); flush != nil {
		defer flush()
		signals.BeforeDeath(flush)
	}
	return run()
}
