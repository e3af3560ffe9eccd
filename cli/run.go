package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/sandbox"
)

func runCommand() *cobra.Command {
	var o options
	var code string
	var asJSON bool
	var inputs []string
	command := &cobra.Command{
		Use:   "run [flags] (FILE | - | -c CODE) [-- ARG...]",
		Short: "Run a script as python would, with top-level await",
		Long: "Run a script as python would, with top-level await.\n\n" +
			"A failure prints a traceback and exits 1; sys.exit(n) exits n; a usage error exits 2.\n" +
			"With --session, a script that needs an approval is suspended, and exits 75.",
		RunE: func(command *cobra.Command, args []string) error {
			request := console.InlineScript(code, args)
			inline := command.Flags().Changed("code")
			values, err := readInputs(inputs, !inline && len(args) > 0 && args[0] == "-")
			if err == nil && !inline {
				request, err = console.ReadScript(args)
			}
			if err != nil {
				return err
			}
			request.Inputs, request.Last = values, true
			return o.withSession(command.Context(), func(_ *setup, session *sandboa.Session) error {
				execute := o.durably(session.Execute)
				if asJSON {
					return runToJSON(command.Context(), execute, request)
				}
				return console.RunScript(command.Context(), runner(execute), request)
			})
		},
	}
	command.Flags().StringVarP(&code, "code", "c", "", "run `CODE` in place of a file")
	command.Flags().BoolVar(&asJSON, "json", false, "print one object: stdout, stderr, value, error, tool_calls, result")
	command.Flags().StringArrayVar(&inputs, "input", nil, "set a variable before the script: `NAME=JSON`, or NAME=@FILE for a JSON file (repeatable)")
	o.addFlags(command)
	o.addSessionFlags(command)
	return command
}

func runner(execute execution) console.Runner {
	return func(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
		result, err := execute(ctx, request)
		return result.Result, err
	}
}
