// Package earlyrun carries out a `sandboa run` that needs only the embedded interpreter
// from an init function, and exits. Only the sandboa binary imports it.
//
// The clients of the models, MCP, Docker and Kubernetes take longer to initialise than
// such a run takes in all. Go initialises packages in the order of their paths, each once
// its imports are done. All of those clients import net/http, which waits for packages under
// vendor/, and nothing here does, so this comes first. If it did not, it would only be slower.
package earlyrun

import (
	"context"
	"errors"
	"os"
	"reflect"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/internal/runcmd"
)

// errLeft leaves the command to package cli. Nothing has been read or printed yet.
var errLeft = errors.New("the command needs the whole program")

func init() {
	if len(os.Args) < 3 || os.Args[1] != "run" {
		return
	}
	outcome := make(chan error)
	go func() { outcome <- run(os.Args[2:]) }() // this goroutine is tied to its thread, which makes every wait slow
	if err := <-outcome; err != errLeft {
		runcmd.Exit(err)
	}
}

func run(args []string) error {
	var flags runcmd.Flags
	var file *config.Config
	var options sandboa.Options
	command := runcmd.New(&flags, func(ctx context.Context, use func(*sandboa.Session) error) error {
		options.Sandbox = flags.Override(options.Sandbox)
		if err := file.CheckWorkspace(options.Sandbox); err != nil {
			return err
		}
		runcmd.TuneCollector()
		runcmd.BoundCollector(options.Sandbox.Limits)
		session, err := sandboa.New(ctx, options)
		if err != nil {
			return err
		}
		defer session.Close()
		return use(session)
	})
	if command.ParseFlags(args) != nil { // --help too
		return errLeft
	}
	file, err := config.Load(flags.ConfigPath)
	if err != nil || len(file.Warnings) > 0 || len(file.Servers) > 0 || !reflect.ValueOf(file.Tools).IsZero() {
		return errLeft
	}
	options.HideTools, options.MaxOutputChars = !file.REPL.ExposeTools, file.REPL.MaxOutputChars
	if options.Sandbox, err = file.Select(flags.Sandbox.Type); err != nil || options.Sandbox.Type != "embedded" {
		return errLeft
	}
	command.SetContext(context.Background())
	return command.RunE(command, command.Flags().Args())
}
