package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

const everyCall = "all"

type resumeFlags struct {
	options
	approve, deny, results []string
	abandon, asJSON        bool
}

func resumeCommand() *cobra.Command {
	var f resumeFlags
	command := &cobra.Command{
		Use:   "resume NAME [--approve ID]... [--deny ID]...",
		Short: "Go on with a script or a chat that is suspended or was killed",
		Long: "Go on with a script or a chat that is suspended or was killed, and exit as run does.\n\n" +
			"It exits 75 while calls are still pending. An ID of all stands for every pending call that no other flag names.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			f.durable.name = args[0]
			return f.resume(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.approve, "approve", nil, "let the pending call of this `ID` run, or all of them (repeatable)")
	flags.StringArrayVar(&f.deny, "deny", nil, "make the pending call of this `ID` raise PermissionError, or all of them (repeatable)")
	flags.StringArrayVar(&f.results, "result", nil, "give a call the result that it waits for, as `ID=JSON` (repeatable)")
	flags.BoolVar(&f.abandon, "abandon", false, "give the script up, and keep the variables as they were before it")
	flags.BoolVar(&f.asJSON, "json", false, "print one object, as run --json does")
	f.addFlags(command)
	f.addStoreFlag(command)
	for _, other := range []string{"approve", "deny", "result", "json"} {
		command.MarkFlagsMutuallyExclusive("abandon", other)
	}
	return command
}

func (f *resumeFlags) resume(ctx context.Context) error {
	var stored sandboa.Stored
	err := f.withStore(ctx, func(file *config.Config, in store.Store) (err error) {
		if stored, err = sandboa.Inspect(ctx, in, f.durable.name); err != nil {
			return err
		}
		return f.recall(file, stored.Setup)
	})
	if err != nil {
		return err
	}
	decisions, err := f.decisions(stored.Pending)
	if err != nil {
		return err
	}
	if stored.Status == sandboa.Idle && len(decisions) == 0 {
		fmt.Fprintln(os.Stderr, "sandboa: there is nothing to resume, since the session's last script has ended")
		if stored.ScriptID == "" || f.abandon {
			return nil
		}
	}
	if stored.Chat {
		return f.resumeChat(ctx, decisions)
	}
	return f.withSession(ctx, func(_ *setup, session *sandboa.Session) error {
		if f.abandon {
			return abandon(ctx, session)
		}
		resume := f.durably(func(ctx context.Context, request sandbox.Request) (sandboa.Result, error) {
			return session.Resume(ctx, sandboa.Resumption{Decisions: decisions, Stdout: request.Stdout, Stderr: request.Stderr})
		})
		if f.asJSON {
			return runToJSON(ctx, resume, sandbox.Request{})
		}
		return console.RunScript(ctx, runner(resume), sandbox.Request{})
	})
}

func (f *resumeFlags) resumeChat(ctx context.Context, decisions []sandboa.Decision) error {
	if f.asJSON {
		return errors.New("the session is in the middle of a chat's turn, and a chat has no --json")
	}
	return f.withConversation(ctx, false, func(c *conversation) error {
		if f.abandon {
			return c.chat.Abandon(ctx)
		}
		return c.turn(ctx, agent.Input{Decisions: decisions})
	})
}

func abandon(ctx context.Context, session *sandboa.Session) error {
	calls, err := session.Abandon(ctx)
	if len(calls) > 0 {
		fmt.Fprintln(os.Stderr, "sandboa: the script had made these calls, which are not undone:")
	}
	for _, call := range calls {
		fmt.Fprintln(os.Stderr, oneLine(fmt.Sprintf("  %s  %s (%s)", call.ID, call.Tool, call.Status)))
	}
	return err
}

// recall takes, for each flag that is not given, the one that the script was started with.
// It does so only from a file of the user's: what a shared database says must not choose this host's commands and directories.
func (f *resumeFlags) recall(file *config.Config, setup json.RawMessage) error {
	location, err := f.storeLocation(file)
	var with startedWith
	if err != nil || store.KindOf(location) != store.Paths || json.Unmarshal(setup, &with) != nil {
		return err
	}
	if f.configPath == "" && with.Config != "" && with.Config != absolute(file.Path) && !f.abandon {
		if with.Found {
			return fmt.Errorf("the script was started with the tools and rules of %s; resume it in that folder, or name a configuration with --config", with.Config)
		}
		f.configPath, f.durable.location = with.Config, location
	}
	f.model = with.Model
	flags, limits := &f.sandbox, &f.sandbox.Limits
	flags.Type, flags.Workspace = cmp.Or(flags.Type, with.Sandbox), cmp.Or(flags.Workspace, with.Workspace)
	if flags.Mounts == nil {
		for _, path := range slices.Sorted(maps.Keys(with.Mounts)) {
			flags.Mounts = append(flags.Mounts, sandbox.Mount{Path: path, Dir: with.Mounts[path]})
		}
	}
	if flags.PythonPath == nil {
		flags.PythonPath = with.PythonPath
	}
	limits.MaxDuration, limits.Timeout = cmp.Or(limits.MaxDuration, time.Duration(with.Limits[0])), cmp.Or(limits.Timeout, time.Duration(with.Limits[1]))
	limits.MaxMemory, limits.MaxDisk = cmp.Or(limits.MaxMemory, with.Limits[2]), cmp.Or(limits.MaxDisk, with.Limits[3])
	return nil
}

// decisions spells all out as the ids that are pending now, so it never covers a call that the script makes later.
func (f *resumeFlags) decisions(pending []sandboa.Pending) (decisions []sandboa.Decision, err error) {
	approvesAll, deniesAll := slices.Contains(f.approve, everyCall), slices.Contains(f.deny, everyCall)
	if approvesAll && deniesAll {
		return nil, errors.New("--approve all and --deny all contradict each other")
	}
	for _, id := range f.approve {
		decisions = append(decisions, sandboa.Approve(id))
	}
	for _, id := range f.deny {
		decisions = append(decisions, sandboa.Deny(id))
	}
	for _, text := range f.results {
		id, result, _ := strings.Cut(text, "=")
		if !json.Valid([]byte(result)) {
			return nil, fmt.Errorf(`--result %s: write it as ID=JSON, such as 'ID="yes"'`, text)
		}
		decisions = append(decisions, sandboa.Supply(id, json.RawMessage(result)))
	}
	decisions = slices.DeleteFunc(decisions, func(d sandboa.Decision) bool { return d.ID == everyCall })
	named := map[string]bool{}
	for _, d := range decisions {
		named[d.ID] = true
	}
	for _, p := range pending {
		switch {
		case named[p.ID]:
		case deniesAll:
			decisions = append(decisions, sandboa.Deny(p.ID))
		case approvesAll && !p.NeedsResult:
			decisions = append(decisions, sandboa.Approve(p.ID))
		}
	}
	return decisions, nil
}
