package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/sandbox"
)

func replCommand() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "repl",
		Short: "Open an interactive session",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return o.withSession(command.Context(), func(s *setup, session *sandboa.Session) error {
				if !onTerminal() {
					return s.interact(command.Context(), &o, session, pipeReader(stdin))
				}
				fmt.Println("sandboa: Python 3.14, with top-level await. Ctrl-D leaves.")
				return s.interact(command.Context(), &o, session, terminalReader(".sandboa_history"))
			})
		},
	}
	o.addFlags(command)
	o.addSessionFlags(command)
	return command
}

func (s *setup) interact(ctx context.Context, o *options, session *sandboa.Session, read lineReader) error {
	stored, _ := session.Stored(ctx) // a new session has none
	for entry := stored.Scripts + 1; ; entry++ {
		code, err := readEntry(read)
		if err == errInterrupted {
			fmt.Fprintln(os.Stderr, err)
			continue
		}
		if err != nil && err != io.EOF {
			return err
		}
		if err == io.EOF && code == "" {
			return nil
		}
		session = s.withCurrentTools(ctx, session)
		result := console.Show(ctx, runner(o.durably(session.Execute)), sandbox.Request{Code: code, Filename: fmt.Sprintf("<input %d>", entry)})
		switch {
		case result.Exited, result.Suspended:
			return console.ExitStatus(result.ExitCode)
		case err == io.EOF:
			return nil
		case result.Reset:
			fmt.Fprintln(os.Stderr, "The session was restarted: variables are lost, files kept.")
		}
	}
}

// readEntry reads lines until they are ready to run. At the end of input it returns those it has, with io.EOF.
func readEntry(read lineReader) (string, error) {
	var code strings.Builder
	for prompt := ">>> "; ; prompt = "... " {
		line, pasted, err := read(prompt)
		if err != nil {
			return code.String(), err
		}
		code.WriteString(line + "\n")
		if !pasted && isComplete(code.String(), strings.TrimSpace(line) == "") {
			return code.String(), nil
		}
	}
}

// isComplete reports whether code should run now, if only to show its syntax error.
func isComplete(code string, endsInBlankLine bool) bool {
	module, err := syntax.Parse(code, syntax.Exec, budget.New(budget.Limits{}))
	if failure, ok := errors.AsType[*syntax.Error](err); ok && failure.Incomplete {
		return endsInBlankLine && failure.Kind == syntax.IndentationError // a block with no body
	}
	if err != nil || endsInBlankLine || len(module.Body) == 0 {
		return true
	}
	switch module.Body[len(module.Body)-1].(type) {
	case *syntax.FunctionDef, *syntax.ClassDef, *syntax.If, *syntax.For, *syntax.While, *syntax.With, *syntax.Try, *syntax.Match:
		return false
	}
	return true
}
