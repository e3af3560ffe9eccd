// Package guest is all that is written once above a [sandbox.Machine]: one-shot
// commands with their limits, the stateful Python worker and its host side, the
// installation of packages, the replacement of a lost machine, and the warm pool.
// It trusts nothing that a machine sends back.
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

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
)

// Machine is a machine with its configuration. It is a [sandbox.Runner].
type Machine struct {
	Config   sandbox.Config
	snippets atomic.Int64
	// installing holds a token during an installation.
	installing chan struct{}

	current atomic.Pointer[instance]
	reopen  func(context.Context) (sandbox.Machine, error)
	pooled  bool                   // it was opened without its workspace
	warm    atomic.Pointer[worker] // started by a pool, for the first session
	busy    chan struct{}          // holds a token while files are copied or the instance is replaced
	life    context.Context
	end     context.CancelFunc
}

// Opener opens a machine of one type.
type Opener = func(context.Context, sandbox.Config) (sandbox.Machine, error)

// Open fills in the defaults, and takes a machine from the configuration's pool or opens one.
func Open(ctx context.Context, config sandbox.Config, open Opener) (*Machine, error) {
	config, err := withDefaults(config)
	if err != nil {
		return nil, err
	}
	var taken sandbox.Machine
	if config.Pool != nil {
		taken = config.Pool.Take(config)
	}
	if taken == nil {
		return start(ctx, config, open)
	}
	m, ours := taken.(*Machine)
	if !ours {
		m = newMachine(machineOnly(config), open)
		m.adopt(taken)
	}
	m.Config, m.pooled = config, true
	m.mirrorWorkspace(m.current.Load()) // the instance stays, since the warm worker belongs to it
	return m, nil
}

func newMachine(config sandbox.Config, open Opener) *Machine {
	m := &Machine{Config: config, busy: make(chan struct{}, 1), installing: make(chan struct{}, 1)}
	m.reopen = func(ctx context.Context) (sandbox.Machine, error) { return open(ctx, config) }
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

func start(ctx context.Context, config sandbox.Config, open Opener) (*Machine, error) {
	m := newMachine(config, open)
	machine, err := m.reopen(ctx)
	if err != nil {
		return nil, err
	}
	m.adopt(machine)
	return m, nil
}

// StopWarmWorker frees what a pool started, in a machine that will have no session.
func (m *Machine) StopWarmWorker() {
	if w := m.warm.Swap(nil); w != nil {
		w.stop(protocol.ErrClosed)
	}
}

func withDefaults(config sandbox.Config) (sandbox.Config, error) {
	config.Image, config.WorkingDir = cmp.Or(config.Image, sandbox.DefaultImage), cmp.Or(config.WorkingDir, sandbox.DefaultWorkingDir)
	config.MaxProcesses, config.MaxOutput = cmp.Or(config.MaxProcesses, 256), cmp.Or(config.MaxOutput, DefaultMaxOutput)
	l := &config.Limits
	l.Timeout, l.MaxMemory, l.MaxDuration = cmp.Or(l.Timeout, DefaultTimeout), cmp.Or(l.MaxMemory, 2e9), cmp.Or(l.MaxDuration, -1)
	*l = l.WithDefaults()
	config.Workspace = workdir.Absolute(config.Workspace)
	if err := config.Refuse("a machine's memory is bounded by its own MaxMemory", sandbox.SettingMemoryPool); err != nil {
		return config, err
	}
	if err := cmp.Or(config.Refuse("only the embedded sandbox moves", sandbox.SettingEscalateTo), packages.Allowed(config.Packages).Validate()); err != nil {
		return config, err
	}
	config.Mounts = slices.Clip(config.Mounts)
	for i, dir := range config.PythonPath {
		config.Mounts = append(config.Mounts, sandbox.Mount{Path: libraryPlace(i), Dir: dir})
	}
	for name, value := range config.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return config, fmt.Errorf("env: %q is not a valid variable", name)
		}
	}
	err := fixTransferDirs(&config)
	return config, err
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

// programs says what runs each language.
var programs = map[string]string{
	"python": "python3", "python3": "python3", "py": "python3",
	"bash": "bash", "sh": "sh",
	"javascript": "node", "node": "node", "js": "node",
}

// CheckLanguage refuses a language that no machine runs.
func CheckLanguage(language string) error {
	if programs[language] == "" {
		return fmt.Errorf("unknown language %q; use python, bash, sh, javascript or node", language)
	}
	return nil
}

// Execute runs a snippet.
func (m *Machine) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	command := sandbox.Command{Stdout: snippet.Stdout, Stderr: snippet.Stderr}
	// From a file, a program has source lines in its tracebacks, and cannot read itself as input.
	file := path.Join(m.Info().TempDir, fmt.Sprint("snippet", m.snippets.Add(1)))
	switch program := programs[snippet.Language]; program {
	case "python3":
		command.Args = []string{"python3", file + ".py"}
	case "bash", "sh":
		command.Args = []string{program, file + ".sh"}
	case "node": // from its input, Node looks for modules in the working directory
		command.Args, command.Stdin = []string{"node", "-"}, strings.NewReader(snippet.Code)
	default:
		return sandbox.Execution{}, CheckLanguage(snippet.Language)
	}
	i, err := m.prepare(ctx)
	if err != nil {
		return sandbox.Execution{}, err
	}
	if command.Stdin == nil {
		if err := i.Put(ctx, command.Args[1], strings.NewReader(snippet.Code)); err != nil {
			i.tell()
			return sandbox.Execution{}, err
		}
	}
	return m.run(ctx, i, command, m.Config.Limits.Timeout)
}

// Run runs a command under a timeout and the limit on output.
func (m *Machine) Run(ctx context.Context, command sandbox.Command, timeout time.Duration) (sandbox.Execution, error) {
	i, err := m.prepare(ctx)
	if err != nil {
		return sandbox.Execution{}, err
	}
	return m.run(ctx, i, command, timeout)
}

func (m *Machine) run(ctx context.Context, i *instance, command sandbox.Command, timeout time.Duration) (sandbox.Execution, error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if timeout > 0 {
		defer time.AfterFunc(timeout, func() { stop(LimitError(sandbox.TimeLimit)) }).Stop()
	}
	output := NewOutput(command.Stdout, command.Stderr, m.Config.MaxOutput, stop)
	command.Stdout, command.Stderr, command.Env = output.Stdout(), output.Stderr(), m.env()
	exit, err := i.exec(limited, command)
	if limit, reached := errors.AsType[LimitError](context.Cause(limited)); reached {
		exit, err = sandbox.Exit{Limit: sandbox.Limit(limit)}, nil
	}
	if err := m.settle(ctx, i, nil); err != nil {
		output.Warn(err.Error())
	}
	if warning := m.newLinks(i); warning != "" {
		output.Warn(warning)
	}
	config := m.Config
	config.Limits.Timeout = timeout
	execution := output.Execution(exit, config)
	execution.Success = execution.Success && err == nil
	maps.Copy(execution.Metadata, i.Info().Metadata)
	return execution, err
}

// Resolve returns the guest's absolute name for a path that may be relative to the working directory.
func (m *Machine) Resolve(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(m.Info().WorkingDir, name)
}
