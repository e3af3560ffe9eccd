package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

// maxScriptBytes is far above any sandbox's limit on source, and stops the reading of an endless file.
const maxScriptBytes = 64 << 20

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
			request := sandbox.Request{Code: code, Filename: "<string>", Args: append([]string{"-c"}, args...)}
			if !command.Flags().Changed("code") {
				var err error
				if request, err = readScript(args); err != nil {
					return err
				}
			}
			return o.withSession(command.Context(), func(_ *setup, session *sandboa.Session) error {
				if asJSON {
					return runToJSON(command.Context(), session, request)
				}
				return runToConsole(command.Context(), session, request)
			})
		},
	}
	command.Flags().StringVarP(&code, "code", "c", "", "run `CODE` in place of a file")
	command.Flags().BoolVar(&asJSON, "json", false, "print one object: stdout, stderr, value, error, tool_calls")
	o.addFlags(command)
	return command
}

func readScript(args []string) (sandbox.Request, error) {
	if len(args) == 0 {
		return sandbox.Request{}, errors.New("nothing to run: give a FILE, - for standard input, or -c CODE")
	}
	file, request := os.Stdin, sandbox.Request{Filename: "<stdin>", Args: args}
	if args[0] != "-" {
		var err error
		if file, err = os.Open(args[0]); err != nil {
			return request, err
		}
		defer file.Close()
		// The script is not told where on the host it lives.
		request.Filename = filepath.Base(args[0])
		args[0] = request.Filename
	}
	var code strings.Builder
	_, err := io.Copy(&code, io.LimitReader(file, maxScriptBytes+1))
	if code.Len() > maxScriptBytes {
		err = fmt.Errorf("%s is too large to be a script", file.Name())
	}
	request.Code = code.String()
	return request, err
}

// execute runs a request until it ends or Ctrl-C is pressed. Whatever stops it is put in the result.
func execute(ctx context.Context, session *sandboa.Session, request sandbox.Request) sandboa.Result {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	result, err := session.Execute(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		result.Error, result.ExitCode = &sandbox.Exception{Type: "KeyboardInterrupt"}, exitInterrupted
	case err != nil:
		result.Error, result.ExitCode = &sandbox.Exception{Type: "SandboxError", Message: err.Error()}, exitFailure
	case result.Error != nil && result.ExitCode == 0:
		result.ExitCode = exitFailure
	}
	return result
}

func runToConsole(ctx context.Context, session *sandboa.Session, request sandbox.Request) error {
	request.DiscardValue = true
	return exitStatus(executeOnConsole(ctx, session, request).ExitCode)
}

func executeOnConsole(ctx context.Context, session *sandboa.Session, request sandbox.Request) sandboa.Result {
	console, stdout, stderr := newConsole()
	request.Stdout, request.Stderr = stdout, stderr
	result := execute(ctx, session, request)
	fmt.Fprint(stdout, result.Stdout)
	fmt.Fprint(stderr, result.Stderr)
	if result.Value != "" && !request.DiscardValue {
		fmt.Fprintln(stdout, result.Value)
	}
	reportWarnings(stderr, result)
	reportError(stderr, result)
	if err := console.flush(); err != nil && result.ExitCode == 0 {
		fmt.Fprintln(os.Stderr, "sandboa:", err)
		result.ExitCode = exitFailure
	}
	return result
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
	result := execute(ctx, session, request)
	var warnings strings.Builder
	reportWarnings(&warnings, result)
	object := jsonResult{Stdout: result.Stdout, Stderr: result.Stderr + warnings.String(), ToolCalls: []jsonToolCall{}}
	if result.Value != "" {
		object.Value = &result.Value
	}
	if e := result.Error; e != nil {
		object.Error = &jsonException{e.Type, e.Message, e.Traceback}
	}
	for _, call := range result.ToolCalls {
		object.ToolCalls = append(object.ToolCalls, jsonToolCall{call.Tool, string(call.Status)})
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	return exitStatus(result.ExitCode)
}
