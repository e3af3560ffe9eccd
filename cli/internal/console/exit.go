package console

import "fmt"

// The exit statuses that are not a script's own.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitSuspended   = 75
	ExitInterrupted = 130
)

// ExitStatus ends a command that has already said all it has to say.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Refusal is the error of a [Runner] that has not started its script. It is reported as a usage error is.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }
