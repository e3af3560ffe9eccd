package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	_ "github.com/sandboa/sandboa/store/postgres" // the stores register themselves
	_ "github.com/sandboa/sandboa/store/sqlite"
)

// durableFlags name a durable session and its store.
type durableFlags struct {
	name, location string
}

// setLocation leaves the checks to the store, since a flag's error would show a password.
func (f *durableFlags) setLocation(location string) error {
	if f.location = location; location == "" {
		return errors.New("give a file's path or a postgres:// URL")
	}
	return nil
}

func (o *options) addStoreFlag(command *cobra.Command) {
	command.Flags().Func("store", "where sessions are kept: a file, or a postgres:// `URL` (default: a file in your state directory)", o.durable.setLocation)
}

func (o *options) addSessionFlags(command *cobra.Command) {
	command.Flags().Func("session", "continue the durable session of this `NAME`, or start it", func(name string) error {
		o.durable.name = name
		return store.CheckName(name)
	})
	o.addStoreFlag(command)
}

// storeLocation returns the store that the flag names, or else the configuration, or else the default.
func (o *options) storeLocation(file *config.Config) (string, error) {
	switch {
	case o.durable.location != "":
		return o.durable.location, nil
	case file.Sessions.Store != "" || file.Sessions.Err != nil:
		return file.Sessions.Store, file.Sessions.Err
	}
	return config.DefaultStore()
}

// openStore also deletes the sessions that sessions.keep has let expire.
func (o *options) openStore(ctx context.Context, file *config.Config, reach sandbox.Config) (store.Store, error) {
	location, err := o.storeLocation(file)
	if err == nil {
		err = config.CheckStore(location, reach)
	}
	if err != nil {
		return nil, err
	}
	opened, err := store.Open(ctx, location)
	if err == nil && file.Sessions.Keep > 0 {
		if _, err = opened.Expire(ctx, file.Sessions.Keep); err != nil {
			err = errors.Join(err, opened.Close())
		}
	}
	return opened, err
}

func closeStore(opened store.Store) {
	if err := opened.Close(); err != nil {
		warn(err.Error())
	}
}

// makeDurable gives the setup its store and its session's name, if the flags name a session.
func (o *options) makeDurable(ctx context.Context, s *setup) (err error) {
	if o.durable.name == "" && o.durable.location != "" {
		return errors.New("--store needs --session, which names the session to keep there")
	} else if o.durable.name == "" {
		return nil
	}
	python := &s.python
	opened, err := o.openStore(ctx, s.config, python.Sandbox)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { closeStore(opened) })
	if python.Sandbox.WorkspaceOnDemand { // nobody named it, so the session has files of its own
		python.Sandbox.Workspace = ""
	}
	python.Store, python.Name = opened, o.durable.name
	python.Setup, err = json.Marshal(o.startedWith(s.config))
	return err
}

// startedWith is the flags that a script was started with, so that resuming it needs none of them.
type startedWith struct {
	Config string `json:"config,omitempty"`
	// Found reports that Config was not named, and so may be used only where it is found and trusted.
	Found      bool              `json:"found,omitempty"`
	Model      string            `json:"model,omitempty"`
	Sandbox    string            `json:"sandbox,omitempty"`
	Workspace  string            `json:"workspace,omitempty"`
	Mounts     map[string]string `json:"mounts,omitempty"`
	PythonPath []string          `json:"python_path,omitempty"`
	// Limits are those of --max-duration, --timeout, --max-memory and --max-disk.
	Limits [4]int64 `json:"limits,omitzero"`
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

func (o *options) startedWith(file *config.Config) startedWith {
	flags, limits := &o.sandbox, &o.sandbox.Limits
	with := startedWith{
		Config: absolute(file.Path), Found: o.configPath == "" && file.Path != "", Model: o.model, Sandbox: flags.Type, Workspace: absolute(flags.Workspace),
		Mounts: map[string]string{}, Limits: [4]int64{int64(limits.MaxDuration), int64(limits.Timeout), limits.MaxMemory, limits.MaxDisk},
	}
	for _, mount := range flags.Mounts {
		with.Mounts[mount.Path] = absolute(mount.Dir)
	}
	for _, dir := range flags.PythonPath {
		with.PythonPath = append(with.PythonPath, absolute(dir))
	}
	return with
}

// commandFor spells a command of `sandboa sessions` for this session. A URL is left out, since it may hold a password.
func (o *options) commandFor(verb string) string {
	words := []string{"sandboa sessions", verb, shellWord(o.durable.name)}
	if strings.HasPrefix(o.durable.name, "-") {
		words[2] = "NAME"
	}
	if o.configPath != "" {
		words = append(words, "--config", shellWord(o.configPath))
	}
	if location := o.durable.location; store.KindOf(location) != store.Paths {
		words = append(words, "--store URL")
	} else if location != "" {
		words = append(words, "--store", shellWord(location))
	}
	return strings.Join(words, " ")
}

func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./:@") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// execution is a way to run a request in a session: as a new script, or by resuming the last.
type execution func(context.Context, sandbox.Request) (sandboa.Result, error)

// durably adapts an execution to a durable session, if there is one.
func (o *options) durably(execute execution) execution {
	if o.durable.name == "" {
		return execute
	}
	return func(ctx context.Context, request sandbox.Request) (sandboa.Result, error) {
		// The session records text as shown when it has written it, so none may wait in a buffer.
		request.Stdout, request.Stderr = console.Unbuffered(request.Stdout), console.Unbuffered(request.Stderr)
		result, err := execute(ctx, request)
		if result.Suspended {
			o.reportPending(cmp.Or[io.Writer](request.Stderr, os.Stderr), result.Pending)
		}
		return result, o.explain(err)
	}
}

func (o *options) explain(err error) error {
	switch is := func(target error) bool { return errors.Is(err, target) }; {
	case o.durable.name == "":
	case is(sandboa.ErrSuspended):
		return console.Refusal{Err: fmt.Errorf("%w. `%s` lists what it waits for", err, o.commandFor("show"))}
	case is(sandboa.ErrInterrupted):
		return console.Refusal{Err: fmt.Errorf("%w. `%s` goes on with it, or with --abandon gives it up", err, o.commandFor("resume"))}
	case slices.ContainsFunc([]error{sandboa.ErrNotPending, store.ErrHeld, store.ErrNotFound, store.ErrDamaged, store.ErrNewer}, is):
		return console.Refusal{Err: err}
	}
	return err
}

func (o *options) reportPending(to io.Writer, pending []sandboa.Pending) {
	fmt.Fprintln(to, "sandboa: the session is suspended, and waits for:")
	listPending(to, pending)
	advice := "--approve ID, or --deny ID"
	if !slices.ContainsFunc(pending, func(p sandboa.Pending) bool { return !p.NeedsResult }) {
		advice = "--result ID=JSON"
	}
	fmt.Fprintf(to, "Go on with: %s %s\n", oneLine(o.commandFor("resume")), advice)
}

// listPending shows each call whole, since the user answers for all of it.
func listPending(to io.Writer, pending []sandboa.Pending) {
	for _, p := range pending {
		line := fmt.Sprintf("  %s  %s %s", p.ID, strings.TrimPrefix(p.Source+"/"+p.Tool, "/"), compact(p.Arguments))
		if p.NeedsResult {
			line += " (it has run, and waits for its result)"
		} else if p.Reason != "" {
			line += " (" + p.Reason + ")"
		}
		fmt.Fprintln(to, oneLine(line))
	}
}
