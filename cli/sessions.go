package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

func sessionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sessions",
		Short: "List, show, resume, fork and delete durable sessions",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var asJSON bool
	list := storeCommand("list", "List the sessions in the store", 0, func(ctx context.Context, in store.Store, _ []string) error {
		return listSessions(ctx, in, asJSON)
	})
	show := storeCommand("show NAME", "Show a session, and the calls that it waits for", 1, func(ctx context.Context, in store.Store, args []string) error {
		return showSession(ctx, in, args[0], asJSON)
	})
	list.Flags().BoolVar(&asJSON, "json", false, "print a list of objects")
	show.Flags().BoolVar(&asJSON, "json", false, "print one object, with the calls in pending")
	command.AddCommand(list, show, resumeCommand(),
		storeCommand("fork NAME NEW", "Copy a session, with its files and without its approvals", 2, func(ctx context.Context, in store.Store, args []string) error {
			return sandboa.Fork(ctx, in, args[0], args[1])
		}),
		storeCommand("delete NAME", "Delete a session, with its own files", 1, func(ctx context.Context, in store.Store, args []string) error {
			return sandboa.Delete(ctx, in, args[0])
		}))
	return command
}

// storeCommand makes a command that needs the store, and no sandbox or server.
func storeCommand(use, short string, arguments int, work func(context.Context, store.Store, []string) error) *cobra.Command {
	var o options
	command := &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(arguments),
		RunE: func(command *cobra.Command, args []string) error {
			return o.withStore(command.Context(), func(_ *config.Config, in store.Store) error { return work(command.Context(), in, args) })
		},
	}
	addConfigFlag(command, &o.configPath)
	o.addStoreFlag(command)
	return command
}

func (o *options) withStore(ctx context.Context, work func(*config.Config, store.Store) error) error {
	file, err := o.loadConfig(ctx)
	if err != nil {
		return err
	}
	opened, err := o.openStore(ctx, file, sandbox.Config{})
	if err != nil {
		return err
	}
	defer closeStore(opened)
	return work(file, opened)
}

type jsonSession struct {
	Name    string    `json:"name"`
	Status  string    `json:"status"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Bytes   int64     `json:"bytes"`
}

func toJSONSession(info store.Info) jsonSession {
	return jsonSession{info.Name, durable.StatusOf(info), info.Created.UTC(), info.Updated.UTC(), info.Bytes}
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

const minutes = "2006-01-02 15:04"

func listSessions(ctx context.Context, in store.Store, asJSON bool) error {
	infos, err := in.List(ctx)
	if err != nil {
		return err
	}
	listed := make([]jsonSession, len(infos))
	for i, info := range infos {
		listed[i] = toJSONSession(info)
	}
	if asJSON {
		return printJSON(listed)
	}
	if len(listed) == 0 {
		fmt.Fprintln(os.Stderr, "There are no sessions. `sandboa run --session NAME` starts one.")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSTATUS\tUPDATED\tBYTES")
	for _, s := range listed {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", oneLine(s.Name), oneLine(s.Status), s.Updated.Local().Format(minutes), s.Bytes)
	}
	return table.Flush()
}

func showSession(ctx context.Context, in store.Store, name string, asJSON bool) error {
	stored, err := sandboa.Inspect(ctx, in, name)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(struct {
			jsonSession
			Scripts int               `json:"scripts"`
			Files   int               `json:"files"`
			Code    string            `json:"code,omitempty"`
			Pending []sandboa.Pending `json:"pending"`
		}{toJSONSession(stored.Info), stored.Scripts, stored.Files.Files, stored.Code, append([]sandboa.Pending{}, stored.Pending...)})
	}
	fmt.Printf("Session: %s\nStatus:  %s\nUpdated: %s\nScripts: %d\nFiles:   %d\nBytes:   %d\n",
		oneLine(name), oneLine(stored.Status), stored.Updated.Local().Format(minutes), stored.Scripts, stored.Files.Files, stored.Bytes)
	if stored.Code != "" {
		fmt.Print("Script:\n", block(stored.Code, 40))
	}
	if len(stored.Pending) > 0 {
		fmt.Println("Pending:")
		listPending(os.Stdout, stored.Pending)
	}
	return nil
}
