// Package earlyrun starts a plain `sandboa run`, one with no flags and no configuration,
// from an init function. Only the sandboa binary imports it.
//
// The clients of the models, MCP, Docker and Kubernetes take longer to initialise than a
// short script takes to run. Go initialises packages in the order of their paths, each once
// its imports are done. The slow ones all wait for regexp or net/http, and this waits for
// nothing that sorts as late, so it comes first. If it did not, it would only be slower.
package earlyrun

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/console"
	"github.com/sandboa/sandboa/python"
)

// The defaults of package config, which is too heavy to import.
const configFile, workspace = "sandboa.json", ".workspace"

// headStart is how long a script runs before tuning the collector is worth its cost.
const headStart = 2 * time.Millisecond

func init() {
	if len(os.Args) < 3 || os.Args[1] != "run" {
		return
	}
	args, inline := os.Args[2:], false
	if len(args) > 1 && args[0] == "-c" {
		args, inline = args[1:], true
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" }) || !isUnconfigured() {
		return
	}
	console.Running = true
	go func() { console.Exit(run(args, inline)) }()
	time.Sleep(headStart)
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		// The clients are never initialised, unless the heap grows so large that main must bound it.
		collector.PaceWhileSmall()
	}
}

// isUnconfigured leaves a workspace that is a link to package config, which checks where it leads.
func isUnconfigured() bool {
	_, err := os.Lstat(configFile)
	info, missing := os.Lstat(workspace)
	return errors.Is(err, fs.ErrNotExist) && (errors.Is(missing, fs.ErrNotExist) || missing == nil && info.Mode().Type() == fs.ModeDir)
}

func run(args []string, inline bool) (err error) {
	request := console.InlineScript(args[0], args[1:])
	if !inline {
		if request, err = console.ReadScript(args); err != nil {
			return err
		}
	}
	session, err := python.NewSession(python.Options{Workspace: workspace})
	if err != nil {
		return err
	}
	defer session.Close()
	return console.RunScript(context.Background(), session.Run, request)
}
