package console

import "fmt"

// The exit statuses that are not a script's own.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitInterrupted = 130
)

// ExitStatus ends a command that has already said all it has to say.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }
