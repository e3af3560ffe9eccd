package console

import (
	"errors"
	"fmt"
	"os"
)

// The exit statuses that are not a script's own.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitInterrupted = 130
)

// ExitStatus ends a command that has already said all it has to say.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Exit ends the process with the outcome of a command.
func Exit(err error) {
	if status, ok := errors.AsType[ExitStatus](err); ok || err == nil {
		os.Exit(int(status))
	}
	fmt.Fprintln(os.Stderr, "sandboa:", err)
	os.Exit(ExitUsage)
}
