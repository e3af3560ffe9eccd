// Package guest is all that is written once above a [sandbox.Machine]: one-shot
// commands with their limits, the stateful Python worker and its host side, and
// the installation of packages. It trusts nothing that a machine sends back.
package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// Machine is a machine with its configuration. It is a [sandbox.Runner].
type Machine struct {
	sandbox.Machine
	Config   sandbox.Config
	snippets atomic.Int64
}

// Open fills in the defaults, and opens a machine.
func Open(ctx context.Context, config sandbox.Config, open func(context.Context, sandbox.Config) (sandbox.Machine, error)) (*Machine, error) {
	config.Image, config.WorkingDir = cmp.Or(config.Image, "python:3.12-slim"), cmp.Or(config.WorkingDir, "/workspace")
	config.MaxProcesses, config.MaxOutput = cmp.Or(config.MaxProcesses, 256), cmp.Or(config.MaxOutput, DefaultMaxOutput)
	l := &config.Limits
	l.Timeout, l.MaxMemory, l.MaxDisk = cmp.Or(l.Timeout, DefaultTimeout), cmp.Or(l.MaxMemory, 2e9), cmp.Or(l.MaxDisk, 1e9)
	l.MaxFiles, l.MaxOpenFiles = cmp.Or(l.MaxFiles, 100_000), cmp.Or(l.MaxOpenFiles, 1024)
	l.MaxCalls, l.MaxParallelCalls = cmp.Or(l.MaxCalls, 100_000), cmp.Or(l.MaxParallelCalls, 32)
	l.MaxResultBytes, l.MaxSourceBytes = cmp.Or(l.MaxResultBytes, 64e6), cmp.Or(l.MaxSourceBytes, 10e6)
	config.Mounts = slices.Clip(config.Mounts)
	for i, dir := range config.PythonPath {
		config.Mounts = append(config.Mounts, sandbox.Mount{Path: libraryPlace(i), Dir: dir})
	}
	for name, value := range config.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, fmt.Errorf("env: %q is not a valid variable", name)
		}
	}
	if err := fixTransferDirs(&config); err != nil {
		return nil, err
	}
	machine, err := open(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Machine{Machine: machine, Config: config}, nil
}

// The defaults of every runner.
const (
	DefaultTimeout   = 30 * time.Second
	DefaultMaxOutput = 10e6
)

func libraryPlace(index int) string { return "/site-packages/" + strconv.Itoa(index+1) }

func (m *Machine) packagesDir() string { return path.Join(m.Info().TempDir, ".packages") }

// importPath lists where Python finds modules beside its own.
func (m *Machine) importPath() []string {
	dirs := []string{m.packagesDir()}
	for i := range m.Config.PythonPath {
		if dir := m.Info().Mounts[libraryPlace(i)]; dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (m *Machine) env() map[string]string {
	env := map[string]string{
		"LANG": "C.UTF-8", "MPLBACKEND": "Agg", "PYTHONPATH": strings.Join(append(m.importPath(), m.Info().WorkingDir), ":"),
		"PYTHONUNBUFFERED":     "1", // a process that is killed loses its buffers
		"OPENBLAS_NUM_THREADS": "4", // one for each core of a large host would pass the limit on processes
	}
	maps.Copy(env, m.Config.Env)
	return env
}

// Execute runs a snippet.
func (m *Machine) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	var command sandbox.Command
	// From a file, a program has source lines in its tracebacks, and cannot read itself as input.
	stored := func(program, extension string) error {
		name := path.Join(m.Info().TempDir, fmt.Sprintf("snippet%d.%s", m.snippets.Add(1), extension))
		command.Args = []string{program, name}
		return m.Put(ctx, name, strings.NewReader(snippet.Code))
	}
	var err error
	switch snippet.Language {
	case "python", "python3", "py":
		err = stored("python3", "py")
	case "bash", "sh":
		err = stored(snippet.Language, "sh")
	case "javascript", "node", "js": // from its input, Node looks for modules in the working directory
		command.Args, command.Stdin = []string{"node", "-"}, strings.NewReader(snippet.Code)
	default:
		err = fmt.Errorf("unknown language %q; use python, bash, sh, javascript or node", snippet.Language)
	}
	if err != nil {
		return sandbox.Execution{}, err
	}
	command.Stdout, command.Stderr = snippet.Stdout, snippet.Stderr
	return m.Run(ctx, command, m.Config.Limits.Timeout)
}

// Run runs a command under a timeout and the limit on output.
func (m *Machine) Run(ctx context.Context, command sandbox.Command, timeout time.Duration) (sandbox.Execution, error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if timeout > 0 {
		defer time.AfterFunc(timeout, func() { stop(LimitError(sandbox.TimeLimit)) }).Stop()
	}
	output := NewOutput(command.Stdout, command.Stderr, m.Config.MaxOutput, stop)
	command.Stdout, command.Stderr, command.Env = output.Stdout(), output.Stderr(), m.env()
	exit, err := m.exec(limited, command)
	if limit, reached := errors.AsType[LimitError](context.Cause(limited)); reached {
		exit, err = sandbox.Exit{Limit: sandbox.Limit(limit)}, nil
	}
	config := m.Config
	config.Limits.Timeout = timeout
	execution := output.Execution(exit, config)
	maps.Copy(execution.Metadata, m.Info().Metadata)
	return execution, err
}

// endGrace is how long a machine may take to end a process.
const endGrace = 15 * time.Second

// exec closes the machine as the last resort, if it does not end a process when told to.
func (m *Machine) exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	returned := make(chan struct{})
	defer close(returned)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-returned:
		case <-time.After(endGrace):
			_ = m.Close()
		}
	})()
	return m.Exec(ctx, command)
}

// Resolve returns the guest's absolute name for a path that may be relative to the working directory.
func (m *Machine) Resolve(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(m.Info().WorkingDir, name)
}
