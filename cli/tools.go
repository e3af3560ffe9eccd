package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/tool"
)

func toolsCommand() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "tools",
		Short: "Print the prompt section that the model would get",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := o.load(command.Context(), withTheREPL)
			if err != nil {
				return err
			}
			defer s.close()
			if !s.config.REPL.Enabled {
				fmt.Fprintln(os.Stderr, "sandboa: the REPL is disabled, so the model gets no prompt section; "+
					"turn it on with `sandboa sandboxes settings --set enabled=true`")
				return nil
			}
			// A chat has someone to ask, which decides what it lists.
			session, err := s.open(command.Context(), func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.No, nil })
			if err != nil {
				return err
			}
			defer session.Close()
			_, err = fmt.Print(session.Prompt(command.Context()))
			return err
		},
	}
	o.addFlags(command)
	return command
}
