package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/sandbox"
)

func runCommand() *cobra.Command {
	var o options
	var code string
	var asJSON bool
	command := &cobra.Command{
		Use:   "run [flags] (FILE | - | -c CODE) [-- ARG...]",
		Short: "Run a script as python would, with top-level await",
		Long: "Run a script as python would, with top-level await.\n\n" +
			"A failure prints a traceback and exits 1; sys.exit(n) exits n; a usage error exits 2.",
		RunE: func(command *cobra.Command, args []string) error {
			request := console.InlineScript(code, args)
			if !command.Flags().Changed("code") {
				var err error
				if request, err = console.ReadScript(args); err != nil {
					return err
				}
			}
			return o.withSession(command.Context(), func(_ *setup, session *sandboa.Session) error {
				if asJSON {
					return runToJSON(command.Context(), session, request)
				}
				return console.RunScript(command.Context(), runner(session), request)
			})
		},
	}
	command.Flags().StringVarP(&code, "code", "c", "", "run `CODE` in place of a file")
	command.Flags().BoolVar(&asJSON, "json", false, "print one object: stdout, stderr, value, error, tool_calls")
	o.addFlags(command)
	return command
}

func runner(session *sandboa.Session) console.Runner {
	return func(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
		result, err := session.Execute(ctx, request)
		return result.Result, err
	}
}

type jsonResult struct {
	Stdout    string         `json:"stdout"`
	Stderr    string         `json:"stderr"`
	Value     *string        `json:"value"`
	Error     *jsonException `json:"error"`
	ToolCalls []jsonToolCall `json:"tool_calls"`
}

type jsonException struct {
	Type      string `json:"type"`
	Message   string `json:"message"`
	Traceback string `json:"traceback"`
}

type jsonToolCall struct {
	Tool   string `json:"tool"`
	Status string `json:"status"`
}

func runToJSON(ctx context.Context, session *sandboa.Session, request sandbox.Request) error {
	var calls []sandboa.ToolCall
	result := console.Execute(ctx, func(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
		result, err := session.Execute(ctx, request)
		calls = result.ToolCalls
		return result.Result, err
	}, request)
	var warnings strings.Builder
	console.ReportWarnings(&warnings, result)
	object := jsonResult{Stdout: result.Stdout, Stderr: result.Stderr + warnings.String(), ToolCalls: []jsonToolCall{}}
	if result.Value != "" {
		object.Value = &result.Value
	}
	if e := result.Error; e != nil {
		object.Error = &jsonException{e.Type, e.Message, e.Traceback}
	}
	for _, call := range calls {
		object.ToolCalls = append(object.ToolCalls, jsonToolCall{call.Tool, string(call.Status)})
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	return console.ExitStatus(result.ExitCode)
}
