// Package runcmd is `sandboa run`, with the flags, the console and the exit statuses
// that the other commands share. It is apart from package cli so that it imports no
// client of a model, a server or a cluster, and can run before they are initialised.
package runcmd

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

// MaxScriptBytes is far above any sandbox's limit on source, and stops the reading of an endless file.
const MaxScriptBytes = 64 << 20

// New returns the command. withSession opens the session that the flags ask for, and closes it after use.
func New(o *Flags, withSession func(ctx context.Context, use func(*sandboa.Session) error) error) *cobra.Command {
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
				if request, err = ReadScript(args); err != nil {
					return err
				}
			}
			return withSession(command.Context(), func(session *sandboa.Session) error {
				if asJSON {
					return runToJSON(command.Context(), session, request)
				}
				return runToConsole(command.Context(), session, request)
			})
		},
	}
	command.Flags().StringVarP(&code, "code", "c", "", "run `CODE` in place of a file")
	command.Flags().BoolVar(&asJSON, "json", false, "print one object: stdout, stderr, value, error, tool_calls")
	o.Add(command)
	return command
}

// ReadScript reads the file that the first argument names, or standard input for -.
func ReadScript(args []string) (sandbox.Request, error) {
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
	_, err := io.Copy(&code, io.LimitReader(file, MaxScriptBytes+1))
	if code.Len() > MaxScriptBytes {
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
		result.Error, result.ExitCode = &sandbox.Exception{Type: "KeyboardInterrupt"}, ExitInterrupted
	case err != nil:
		result.Error, result.ExitCode = &sandbox.Exception{Type: "SandboxError", Message: err.Error()}, ExitFailure
	case result.Error != nil && result.ExitCode == 0:
		result.ExitCode = ExitFailure
	}
	return result
}

func runToConsole(ctx context.Context, session *sandboa.Session, request sandbox.Request) error {
	request.DiscardValue = true
	return ExitStatus(ExecuteOnConsole(ctx, session, request).ExitCode)
}

// ExecuteOnConsole prints a request's output as it comes, and then its value, warnings and error.
func ExecuteOnConsole(ctx context.Context, session *sandboa.Session, request sandbox.Request) sandboa.Result {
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
		result.ExitCode = ExitFailure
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
	return ExitStatus(result.ExitCode)
}
