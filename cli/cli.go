// Package cli is the sandboa command line. A program that registers a sandbox
// of its own and calls [Main] is that command line with the sandbox built in.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The exit statuses that are not a script's own.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// exitStatus ends a command that has already said all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Main runs the command that os.Args names, and exits.
func Main() {
	tuneCollector()
	root := &cobra.Command{
		Use:           "sandboa",
		Short:         "Run Python in a sandbox, with no Python installed",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.AddCommand(runCommand(), replCommand(), execCommand(), toolsCommand(), chatCommand(), mcpCommand(),
		initCommand(), sandboxesCommand(), doctorCommand())

	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		os.Exit(int(status))
	}
	fmt.Fprintln(os.Stderr, "sandboa:", err)
	os.Exit(exitUsage)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
