// Package cli is the sandboa command line. A program that registers a sandbox
// of its own and calls [Main] is that command line with the sandbox built in.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/worker"
	_ "github.com/sandboa/sandboa/sandbox/docker" // the machines register themselves
	_ "github.com/sandboa/sandboa/sandbox/e2b"
	_ "github.com/sandboa/sandboa/sandbox/kubernetes"
)

// Main runs the command that os.Args names, and exits.
func Main() {
	collector.Tune()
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
	root.AddCommand(runCommand(), replCommand(), execCommand(), toolsCommand(), chatCommand(), mcpCommand(), sessionsCommand(),
		initCommand(), trustCommand(), loginCommand(), logoutCommand(), sandboxesCommand(), doctorCommand())

	err := traced(root.Execute)
	worker.RetireIdle()
	status, reported := errors.AsType[console.ExitStatus](err)
	if err != nil && !reported {
		fmt.Fprintln(os.Stderr, "sandboa:", printable(err.Error()))
		status = console.ExitUsage
	}
	os.Exit(int(status))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
