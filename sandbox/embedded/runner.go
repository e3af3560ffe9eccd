package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/sandbox"
)

// runner runs each snippet in a new session, on one workspace.
type runner struct {
	config    sandbox.Config
	setup     setup
	temporary *scratch.Dir // holds the workspace, unless the configuration names one
}

func openRunner(_ context.Context, config sandbox.Config) (_ sandbox.Runner, err error) {
	config.Limits.Timeout = cmp.Or(config.Limits.Timeout, guest.DefaultTimeout)
	config.MaxOutput = cmp.Or(config.MaxOutput, guest.DefaultMaxOutput)
	r := &runner{config: config}
	if r.setup, err = newSetup(&r.config); err != nil {
		return nil, err
	}
	if config.Workspace != "" {
		return r, nil
	}
	if r.temporary, err = scratch.Temp(config.Keep); err != nil {
		return nil, err
	}
	r.config.Workspace = filepath.Join(r.temporary.Path, "workspace")
	r.setup.options.Workspace, r.setup.workspaceRoot = r.config.Workspace, ""
	if err := os.Mkdir(r.config.Workspace, 0o777); err != nil {
		return nil, errors.Join(err, r.temporary.Remove())
	}
	return r, nil
}

func (r *runner) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	if snippet.Language != "python" {
		return sandbox.Execution{}, fmt.Errorf(`the embedded sandbox runs only python; for %s, use a machine, such as "subprocess"`, snippet.Language)
	}
	session, err := r.setup.openFor(ctx, &r.config)
	if err != nil {
		return sandbox.Execution{}, err
	}
	defer session.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := guest.NewOutput(snippet.Stdout, snippet.Stderr, r.config.MaxOutput, stop)
	result, err := session.Run(ctx, sandbox.Request{Code: snippet.Code, Filename: "<snippet>", Stdout: output.Stdout(), Stderr: output.Stderr(), DiscardValue: true, Last: true})
	exit := sandbox.Exit{Code: result.ExitCode}
	if e := result.Error; e != nil {
		_, _ = io.WriteString(output.Stderr(), e.Traceback)
		if e.Type == "ModuleNotFoundError" {
			for _, why := range result.Warnings {
				output.Warn(why)
			}
		}
		exit.Limit = limitBehind(e, result.Reset)
	}
	if limit, reached := errors.AsType[guest.LimitError](context.Cause(ctx)); reached {
		exit.Limit, err = sandbox.Limit(limit), nil
	}
	config := r.config
	config.Limits = session.Describe().Limits
	execution := output.Execution(exit, config)
	if r.config.Keep {
		execution.Metadata["directory"] = r.config.Workspace
	}
	return execution, err
}

func limitBehind(e *sandbox.Exception, reset bool) sandbox.Limit {
	switch {
	case e.Type == "MemoryError":
		return sandbox.MemoryLimit
	case e.Type == "TimeoutError" && reset:
		return sandbox.CPULimit
	case e.Type == "TimeoutError" && strings.HasPrefix(e.Message, "the call took longer"):
		return sandbox.TimeLimit
	}
	return ""
}

func (r *runner) Close() error {
	if r.temporary != nil && !r.config.Keep {
		return r.temporary.Remove()
	}
	return nil
}
