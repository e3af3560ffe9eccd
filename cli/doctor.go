package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/sandbox"
)

func doctorCommand() *cobra.Command {
	var configPath, only string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Try the sandboxes, and say which protections are in force",
		Long: "Try the configured sandboxes and subprocess, and say which protections are in force and how to get the rest.\n\n" +
			"It exits 1 if a sandbox that is configured or named does not work.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			file, err := loadConfig(command.Context(), configPath)
			if err != nil {
				return err
			}
			warn(file.Warnings...)
			var names []string
			for _, entry := range file.Sandboxes {
				if entry.Enabled {
					names = append(names, entry.Type)
				}
			}
			if only != "" {
				names = []string{only}
			}
			needed := slices.Clone(names)
			if only == "" && !isConfigured(file, defaultMachine) {
				names = append(names, defaultMachine)
			}
			var status console.ExitStatus
			for _, name := range names {
				if err := examine(command.Context(), file, name); err != nil {
					fmt.Printf("%s: does not work: %s\n", oneLine(name), printable(err.Error()))
					if slices.Contains(needed, name) {
						status = console.ExitFailure
					}
				}
			}
			if rest := slices.DeleteFunc(sandbox.Names(), func(name string) bool { return slices.Contains(names, name) }); only == "" && len(rest) > 0 {
				fmt.Printf("not tried: %s; name one with --sandbox\n", strings.Join(rest, ", "))
			}
			return status
		},
	}
	addConfigFlag(command, &configPath)
	command.Flags().StringVar(&only, "sandbox", "", "try only the sandbox of this `NAME`")
	return command
}

func examine(ctx context.Context, file *config.Config, name string) (err error) {
	selected, err := file.Select(name)
	if err == nil {
		err = file.CheckWorkspace(selected)
	}
	if err == nil {
		selected, err = selected.Normalize()
	}
	if err != nil {
		return err
	}
	temp, err := scratch.Temp(false)
	if err != nil {
		return err
	}
	defer func() { _ = temp.Remove() }() // the next process tries again
	selected.Workspace, selected.Keep, selected.Progress = filepath.Join(temp.Path, "workspace"), false, os.Stderr
	session, err := sandbox.Open(ctx, selected)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	result, err := session.Run(ctx, sandbox.Request{Code: "import sys; open('doctor', 'w').close(); print(*sys.version_info[:2], sep='.', end='')"})
	if err != nil {
		return err
	}
	if result.Error != nil {
		return errors.New(result.Error.Error())
	}
	fmt.Printf("%s: works, with Python %s\n", name, result.Stdout)
	if isolation := session.Describe().Isolation; isolation != "" {
		fmt.Println("  isolation:", isolation)
	}
	if shell := session.Describe().Shell; shell != nil {
		examineMachine(ctx, shell)
	}
	return nil
}

func examineMachine(ctx context.Context, machine sandbox.Shell) {
	for _, language := range []string{"bash", "node"} {
		state := "works"
		if execution, err := machine.Execute(ctx, sandbox.Snippet{Language: language}); err != nil {
			state = err.Error()
		} else if !execution.Success {
			state = "fails: " + strings.TrimSpace(execution.Stderr)
		}
		fmt.Printf("  %s: %s\n", language, state)
	}
	info := machine.Info()
	if isolation, ok := info.Metadata["isolation"]; ok {
		fmt.Printf("  isolation: %v\n", isolation)
	}
	if protections, _ := info.Metadata["protections"].([]string); len(protections) > 0 {
		fmt.Printf("  protections: %s\n", strings.Join(protections, ", "))
	}
	for _, advice := range info.Advice {
		fmt.Println("  note:", advice)
	}
}
