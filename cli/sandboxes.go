package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
)

func sandboxesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sandboxes",
		Short: "List, configure and add sandboxes",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(listCommand(), configureCommand(), settingsCommand(), addCommand())
	return command
}

func listCommand() *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:   "list",
		Short: "Show each sandbox's state",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			file, err := loadConfig(command.Context(), path)
			if err != nil {
				return err
			}
			selected, err := file.Select("")
			if err != nil {
				warn(err.Error())
			}
			if !file.REPL.Enabled {
				warn("the REPL is disabled; turn it on with `sandboa sandboxes settings --set enabled=true`")
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tSTATE")
			unlisted := sandbox.Names()
			for _, s := range file.Sandboxes {
				state := map[bool]string{true: "enabled", false: "disabled"}[s.Enabled]
				if !slices.Contains(unlisted, s.Type) {
					state += ", not in this build"
				} else if s.Type == selected.Type {
					state += ", selected"
				}
				fmt.Fprintf(table, "%s\t%s\n", oneLine(s.Type), state)
				unlisted = slices.DeleteFunc(unlisted, func(name string) bool { return name == s.Type })
			}
			for _, name := range unlisted {
				fmt.Fprintf(table, "%s\t%s\n", name, map[bool]string{true: "not configured, selected", false: "not configured"}[name == selected.Type])
			}
			return table.Flush()
		},
	}
	addConfigFlag(command, &path)
	return command
}

// prompt asks for one key of a section. An empty answer keeps what is shown.
type prompt struct{ key, question, shown string }

func configureCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "configure NAME",
		Short:   "Edit one sandbox's settings, by prompts or with --set",
		Example: "  sandboa sandboxes configure embedded --set max_memory_bytes=512MB --set read_only_mounts./docs=docs",
		Args:    cobra.ExactArgs(1),
	}
	return editCommand(command, func(file *config.Config, args []string) ([]string, []prompt, error) {
		name := sandbox.CanonicalName(args[0])
		s := config.Sandbox{Enabled: true}
		if i := slices.IndexFunc(file.Sandboxes, func(s config.Sandbox) bool { return s.Type == name }); i >= 0 {
			s = file.Sandboxes[i]
		} else if _, err := file.Select(name); err != nil {
			return nil, nil, err
		}
		limit := func(value, fallback float64) string {
			switch value = cmp.Or(value, fallback); {
			case value < 0:
				return units.None
			case value == 0:
				return ""
			}
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		seconds, memory := 60.0, 256e6
		if name != "embedded" {
			seconds, memory = 0, 0 // its defaults are its own
		}
		return []string{"sandboxes", name}, []prompt{
			{"enabled", "Enabled", strconv.FormatBool(s.Enabled)},
			{"workspace_directory", "Directory that scripts see as /workspace", cmp.Or(s.Workspace, ".workspace")},
			{"read_only_mounts", "Read-only mount to add, as /virtual=DIR", ""},
			{"max_duration_seconds", "CPU seconds for a session", limit(s.Limits.MaxDuration.Seconds(), seconds)},
			{"max_memory_bytes", "Memory, such as 256MB", limit(float64(s.Limits.MaxMemory), memory)},
		}, nil
	})
}

func settingsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "settings",
		Short:   "Edit the settings of run_python, by prompts or with --set",
		Example: "  sandboa sandboxes settings --set enabled=true --set max_output_chars=8000",
		Args:    cobra.NoArgs,
	}
	return editCommand(command, func(file *config.Config, _ []string) ([]string, []prompt, error) {
		r := file.REPL
		return []string{"repl"}, []prompt{
			{"enabled", "Give the model run_python", strconv.FormatBool(r.Enabled)},
			{"sandbox", "Sandbox to run in, or null for the first that is enabled", cmp.Or(r.Sandbox, "null")},
			{"expose_tools", "Let Python call the other tools", strconv.FormatBool(r.ExposeTools)},
			{"max_output_chars", "Characters of output for one call", strconv.Itoa(r.MaxOutputChars)},
			{"approve_in_scripts", "Let a script wait for the user's approval", strconv.FormatBool(r.ApproveInScripts)},
		}, nil
	})
}

// editCommand completes a command that edits the section which describe names.
func editCommand(command *cobra.Command, describe func(*config.Config, []string) (section []string, prompts []prompt, err error)) *cobra.Command {
	var path string
	var assignments []string
	addConfigFlag(command, &path)
	command.Flags().StringArrayVar(&assignments, "set", nil, "set `KEY=VALUE` and ask nothing (repeatable); null restores a default")
	command.RunE = func(command *cobra.Command, args []string) error {
		var file *config.Config
		var err error
		if len(assignments) == 0 { // the prompts show the file's values, which takes trust
			file, err = loadConfig(command.Context(), path)
		} else {
			file, err = config.Load(path)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist), err != nil && len(assignments) > 0: // the change may create or mend it
			file = &config.Config{REPL: config.REPL{Enabled: true, ExposeTools: true, MaxOutputChars: 20000}}
		case err != nil:
			return err
		}
		section, prompts, err := describe(file, args)
		if err == nil && len(assignments) == 0 {
			assignments, err = askAssignments(command.Context(), prompts)
		}
		if err != nil {
			return err
		}
		if len(assignments) == 0 {
			fmt.Println("Nothing was changed.")
			return nil
		}
		changes := make([]config.Change, len(assignments))
		for i, assignment := range assignments {
			if changes[i], err = parseAssignment(section, assignment); err != nil {
				return err
			}
		}
		return saveConfig(path, changes)
	}
	return command
}

func askAssignments(ctx context.Context, prompts []prompt) (assignments []string, err error) {
	for _, p := range prompts {
		var answer string
		if was, isSwitch := parseYes(p.shown); isSwitch {
			var yes bool
			yes, err = askYes(ctx, p.question+"?", was)
			answer = strconv.FormatBool(yes)
		} else {
			answer, err = askOr(ctx, p.question, p.shown)
		}
		switch {
		case err != nil:
			return nil, err
		case answer == p.shown:
		case p.key == "read_only_mounts":
			assignments = append(assignments, p.key+"."+answer)
		default:
			assignments = append(assignments, p.key+"="+answer)
		}
	}
	return assignments, nil
}

// parseAssignment reads key=value or key.member=value. The value is JSON if it can be, and otherwise text.
func parseAssignment(section []string, assignment string) (config.Change, error) {
	key, text, assigns := strings.Cut(assignment, "=")
	if !assigns || key == "" {
		return config.Change{}, fmt.Errorf("%q: write it as KEY=VALUE, such as enabled=true", assignment)
	}
	keys := strings.SplitN(strings.TrimSpace(key), ".", 2)
	change := config.Change{Keys: slices.Concat(section, keys), Value: text}
	_, notNumber := strconv.ParseFloat(text, 64)
	namesAPlace := len(keys) > 1 || strings.HasSuffix(strings.ToLower(keys[0]), "directory") // 2024 is then a name
	if json.Valid([]byte(text)) && (notNumber != nil || !namesAPlace) {
		change.Value = json.RawMessage(text)
	}
	return change, nil
}
