// Package console reads a script for the command line, runs it on the terminal and gives its exit status.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/python"
)

// MaxScriptBytes is far above any sandbox's limit on source, and stops the reading of an endless file.
const MaxScriptBytes = 64 << 20

// Runner is a session's way to run a request.
type Runner func(context.Context, python.Request) (python.Result, error)

// InlineScript is the script of -c.
func InlineScript(code string, args []string) python.Request {
	return python.Request{Code: code, Filename: "<string>", Args: append([]string{"-c"}, args...)}
}

// ReadScript reads the file that the first argument names, or standard input for -.
func ReadScript(args []string) (python.Request, error) {
	if len(args) == 0 {
		return python.Request{}, errors.New("nothing to run: give a FILE, - for standard input, or -c CODE")
	}
	file, request := os.Stdin, python.Request{Filename: "<stdin>", Args: args}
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

// Execute runs a request until it ends or Ctrl-C is pressed. Whatever stops it is put in the result.
func Execute(ctx context.Context, run Runner, request python.Request) python.Result {
	ctx, stop := signals.NotifyContext(ctx, os.Interrupt)
	defer stop()
	result, err := run(ctx, request)
	switch _, refused := errors.AsType[Refusal](err); {
	case refused:
		result.Error, result.ExitCode = &python.Exception{Type: "SandboxError", Message: err.Error(), Traceback: "sandboa: " + err.Error()}, ExitUsage
	case result.Suspended:
		result.ExitCode = ExitSuspended
	case err != nil && ctx.Err() != nil:
		result.Error, result.ExitCode = &python.Exception{Type: "KeyboardInterrupt"}, ExitInterrupted
	case err != nil:
		result.Error, result.ExitCode = &python.Exception{Type: "SandboxError", Message: err.Error()}, ExitFailure
	case result.Error != nil && result.ExitCode == 0:
		result.ExitCode = ExitFailure
	}
	return result
}

// RunScript runs a whole program as python would, and returns its [ExitStatus].
func RunScript(ctx context.Context, run Runner, request python.Request) error {
	request.DiscardValue, request.Last = true, true
	return ExitStatus(Show(ctx, run, request).ExitCode)
}

// Show prints a request's output as it comes, and then its value, warnings and error.
func Show(ctx context.Context, run Runner, request python.Request) python.Result {
	console, stdout, stderr := newConsole()
	request.Stdout, request.Stderr, request.DiscardJSON = stdout, stderr, true
	result := Execute(ctx, run, request)
	fmt.Fprint(stdout, result.Stdout)
	fmt.Fprint(stderr, result.Stderr)
	if result.Value != "" && !request.DiscardValue {
		fmt.Fprintln(stdout, result.Value)
	}
	if count := len(result.Images); count > 0 {
		fmt.Fprintf(stderr, "Warning: images cannot be shown here (%d); write them to files, or get them from `sandboa run --json`.\n", count)
	}
	ReportWarnings(stderr, result)
	reportError(stderr, result)
	if err := console.flush(); err != nil && result.ExitCode == 0 {
		fmt.Fprintln(os.Stderr, "sandboa:", err)
		result.ExitCode = ExitFailure
	}
	return result
}
