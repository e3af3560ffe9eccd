package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
)

const defaultMachine = "subprocess"

func execCommand() *cobra.Command {
	var o options
	var call sandboa.CodeOptions
	var code string
	var asJSON bool
	command := &cobra.Command{
		Use:   "exec [flags] (FILE | - | -c CODE)",
		Short: "Run one snippet with real Python, bash or Node, in a jail or a container",
		Long:  "Run one snippet with real Python, bash or Node, in a jail or a container.\n\nIt exits as the snippet does; a timeout exits 124, and a usage error 2.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("code") {
				script, err := console.ReadScript(args)
				if err != nil {
					return err
				}
				languages := map[string]string{".sh": "bash", ".bash": "bash", ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript"}
				code, call.Language = script.Code, cmp.Or(call.Language, languages[filepath.Ext(script.Filename)])
			} else if len(args) > 0 {
				return errors.New("give a FILE or -c CODE, not both")
			}
			file, err := loadConfig(command.Context(), o.configPath)
			if err != nil {
				return err
			}
			warn(file.Warnings...)
			selected, err := o.snippetSandbox(file, cmp.Or(o.sandbox.Type, defaultMachine))
			if err != nil {
				return err
			}
			if call.RunIn = &selected; !asJSON {
				call.Stdout, call.Stderr = os.Stdout, os.Stderr
			}
			ctx, stop := signals.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			execution, err := sandboa.ExecuteCode(ctx, code, call)
			if ctx.Err() != nil {
				return console.ExitStatus(console.ExitInterrupted)
			}
			if err != nil {
				return err
			}
			return reportExecution(execution, asJSON)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&code, "code", "c", "", "run `CODE` in place of a file")
	flags.StringVarP(&call.Language, "language", "l", "", "python, bash, sh, javascript or node (default by the file's extension, else python)")
	flags.BoolVar(&asJSON, "json", false, "print one object: success, stdout, stderr, exitCode, metadata")
	flags.BoolVar(&call.SkipSecurityCheck, "no-security-check", false, "skip the static pre-check")
	o.addFlags(command)
	for name, usage := range map[string]string{
		"sandbox":      "the `NAME` of the sandbox to run in (default subprocess)",
		"workspace":    "the `DIR` that the code sees, read-write, as /workspace (default a temporary one)",
		"max-duration": "CPU time of each process in `SECONDS` (default none)",
		"timeout":      "wall-clock time in `SECONDS`, or none (default 30)",
		"max-memory":   "memory, as a `SIZE` or none (default 2GB)",
	} {
		flags.Lookup(name).Usage = usage
	}
	return command
}

// snippetSandbox leaves out the default workspace, unless files are to persist.
func (o *options) snippetSandbox(file *config.Config, name string) (selected sandbox.Config, err error) {
	selected, err = file.Select(name)
	if err != nil && !isConfigured(file, name) {
		selected, err = sandbox.Config{Type: name}, nil // it may be only a runner; if not, opening it lists those
	}
	if err != nil {
		return selected, err
	}
	settings, _ := selected.Normalize() // opening reports what is wrong with them
	if !settings.PersistFiles && filepath.Base(selected.Workspace) == ".workspace" {
		selected.Workspace = ""
	}
	selected = o.override(selected)
	return selected, file.CheckWorkspace(selected)
}

func isConfigured(file *config.Config, name string) bool {
	for _, entry := range file.Sandboxes {
		if entry.Type == sandbox.CanonicalName(name) {
			return true
		}
	}
	return false
}

func reportExecution(execution sandbox.Execution, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		return cmp.Or[error](encoder.Encode(execution), console.ExitStatus(execution.ExitCode))
	}
	fmt.Fprint(os.Stdout, execution.Stdout) // a runner need not stream
	fmt.Fprint(os.Stderr, execution.Stderr)
	warnings, _ := execution.Metadata["securityWarnings"].([]sandboa.SecurityWarning)
	for _, w := range warnings {
		warn(fmt.Sprintf("line %d: %s %s (%s)", w.Line, w.Pattern, w.Message, w.Severity))
	}
	for key, kind := range map[string]string{"directory": "", "container": "the container ", "pod": "the pod ", "sandboxId": "the E2B sandbox "} {
		if name, kept := execution.Metadata[key]; kept {
			fmt.Fprintf(os.Stderr, "sandboa: the files are kept in %s%v\n", kind, name)
		}
	}
	return console.ExitStatus(execution.ExitCode)
}
