package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/tool"
)

func toolsCommand() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "tools",
		Short: "Print the prompt section that the model would get, and which tools ask first or are hidden",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := o.load(command.Context(), withTheREPL)
			if err != nil {
				return err
			}
			defer s.close()
			ctx := command.Context()
			// A chat has someone to ask, which decides what it lists.
			gate := s.gate(func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.No, nil })
			if !s.config.REPL.Enabled {
				fmt.Fprintln(os.Stderr, "sandboa: the REPL is disabled, so the model gets no prompt section; "+
					"turn it on with `sandboa sandboxes settings --set enabled=true`")
				return s.showStandings(ctx, gate, s.python.Tools)
			}
			session, err := s.open(ctx, gate)
			if err != nil {
				return err
			}
			defer session.Close()
			if _, err := fmt.Print(session.Prompt(ctx)); err != nil {
				return err
			}
			return s.showStandings(ctx, gate, slices.Concat([]*tool.Tool{session.Tool()}, session.WorkspaceTools(), s.python.Tools))
		},
	}
	o.addFlags(command)
	return command
}

// showStandings lists the tools that do not simply run, and why. It writes to stderr, so that stdout is only the prompt section.
func (s *setup) showStandings(ctx context.Context, gate *tool.Gate, tools []*tool.Tool) error {
	words := map[tool.Action]string{tool.Ask: "asks first", tool.Deny: "denied", tool.Hide: "hidden"}
	var rows strings.Builder
	for _, t := range tools {
		verdict := gate.Verdict(ctx, t)
		standing, rule := words[verdict.Action], s.config.RuleFor(t, verdict.Action)
		if standing == "" {
			if words[t.Default.Action] == "" {
				continue
			}
			standing, rule, verdict.Reason = "allowed", s.config.RuleFor(t, tool.Permit), "although "+t.Default.Reason
		}
		why := verdict.Reason
		switch {
		case rule == "":
		case why == "":
			why = rule
		default:
			why += " (" + rule + ")"
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\n", oneLine(fullName(t)), standing, oneLine(why))
	}
	if rows.Len() == 0 {
		return nil
	}
	table := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nTOOL\tSTANDING\tWHY\n", rows.String())
	return table.Flush()
}

func fullName(t *tool.Tool) string {
	if t.Source == "" {
		return t.Name
	}
	return t.Source + "/" + t.Name
}
