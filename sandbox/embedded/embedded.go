// Package embedded registers the Go interpreter as the sandbox "embedded". It needs
// nothing installed, and runs inside the caller's process or, with [InWorkers], in worker processes.
//
// The root package imports it; a program that uses [sandbox.Open] alone imports it for its effect.
package embedded

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/internal/imports"
	_ "github.com/sandboa/sandboa/internal/machine/local" // its jail confines the workers
	"github.com/sandboa/sandboa/internal/packages/wheels"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/internal/worker"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

func init() {
	sandbox.Register("embedded", openSession)
	sandbox.RegisterRunner("embedded", openRunner)
}

const useMachine = `use a machine, such as "subprocess"`

// The values of the setting "isolation".
const inProcess, inWorkers = "none", "process"

// InWorkers returns the [sandbox.Config.Settings] that run the interpreter in worker
// processes, as "isolation": "process" does. A worker is this program's own binary, started again.
func InWorkers() json.RawMessage { return json.RawMessage(`{"isolation": "` + inWorkers + `"}`) }

// setup is a configuration that has been checked.
type setup struct {
	options       python.Options
	workspaceRoot string
	isolation     string
	site          *wheels.Site // nil if nothing may be installed
}

// newSetup refuses what only a machine can do.
func newSetup(config *sandbox.Config) (setup, error) {
	s := setup{isolation: inProcess, workspaceRoot: config.WorkspaceRoot, options: python.Options{
		Workspace: workdir.Absolute(config.Workspace), Mounts: config.Mounts, PythonPath: config.PythonPath,
		Limits: config.Limits, DiskUsed: config.Used.Bytes, FilesUsed: config.Used.Files,
	}}
	err := config.Refuse(useMachine, sandbox.SettingImage, sandbox.SettingWorkingDir, sandbox.SettingEnv, sandbox.SettingNetwork,
		sandbox.SettingMaxProcesses, sandbox.SettingTransferDirs, sandbox.SettingPool)
	if err != nil || len(config.Settings) == 0 {
		return s, cmp.Or(err, readEscalation(config, nil))
	}
	var machine json.RawMessage
	isolation := inProcess
	if err := config.DecodeSettings(map[string]any{"isolation": &isolation, "escalateTo": &machine}); err != nil {
		return s, err
	}
	if isolation != inProcess && isolation != inWorkers {
		return s, fmt.Errorf("isolation is %q; it must be %q or %q", isolation, inProcess, inWorkers)
	}
	s.isolation = isolation
	return s, readEscalation(config, machine)
}

func openSession(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
	s, err := newSetup(&config)
	if err == nil {
		err = config.Refuse("a session's answer is capped by MaxOutputChars, and its held output by its memory limit", sandbox.SettingMaxOutput)
	}
	if err != nil {
		return nil, err
	}
	return s.openFor(ctx, &config)
}

// openFor opens a session with the packages and the machine that a configuration allows.
func (s setup) openFor(ctx context.Context, config *sandbox.Config) (opened sandbox.Session, err error) {
	switch {
	case config.Moved && config.EscalateTo != nil:
		opened, err = sandbox.Open(ctx, config.OnMachine())
	case len(config.Packages) > 0:
		if s.site, err = wheels.NewSite(config.Packages); err != nil {
			return nil, err
		}
		defer s.site.Close() // the session has a share of its own
		s.options.PythonPath = append(slices.Clip(s.options.PythonPath), s.site.Dir)
		fallthrough
	default:
		opened, err = s.open(ctx)
	}
	if err != nil {
		return nil, err
	}
	return imports.Wrap(opened, config), nil
}

// interpreter is one in this process, or in a worker.
type interpreter interface {
	Run(context.Context, sandbox.Request) (sandbox.Result, error)
	sandbox.Checkpoints
	Limits() sandbox.Limits
	Close() error
}

type session struct {
	interpreter
	setup

	leaveSite   sync.Once
	describe    sync.Once
	description *sandbox.Description
}

func (s setup) open(ctx context.Context) (_ sandbox.Session, err error) {
	opened := &session{setup: s}
	if s.isolation == inWorkers {
		var sites []string
		if s.site != nil {
			sites = append(sites, filepath.Dir(s.site.Dir))
		}
		opened.interpreter, err = worker.Open(ctx, s.options, cmp.Or(s.workspaceRoot, s.options.Workspace), sites...)
	} else {
		opened.interpreter, err = python.NewSession(s.options)
	}
	if err != nil {
		return nil, err
	}
	if s.site != nil {
		s.site.Share()
	}
	return opened, nil
}

// Close implements [sandbox.Session].
func (s *session) Close() error {
	err := s.interpreter.Close()
	if s.site != nil {
		s.leaveSite.Do(func() { err = errors.Join(err, s.site.Close()) })
	}
	return err
}

func (s setup) describeIsolation() string {
	switch {
	case s.isolation == inProcess:
		return "the interpreter, in the host's own process"
	case worker.JailKind() == "":
		return "the interpreter, in a worker process that has no jail"
	}
	return "the interpreter, in a worker process that is jailed by " + worker.JailKind()
}

var modules = sync.OnceValue(python.Modules)

// Describe implements [sandbox.Session].
func (s *session) Describe() sandbox.Description {
	s.describe.Do(func() {
		limits := s.Limits()
		d := &sandbox.Description{
			Python: "3.14", Modules: slices.Clip(modules()), Packages: workdir.Importable(s.options.PythonPath),
			Workspace: s.options.Workspace, WorkingDir: "/workspace", TempDir: "/tmp", Limits: limits,
			Files:   &workdir.Files{Dir: s.options.Workspace, SeenAs: "/workspace", Limits: &limits},
			Sibling: s.open, Isolation: s.describeIsolation(), Replays: true, Checkpoints: s.interpreter,
		}
		for _, mount := range s.options.Mounts {
			if _, err := os.Stat(mount.Dir); mount.FS != nil || err == nil {
				d.ReadOnly = append(d.ReadOnly, mount.Path)
			}
		}
		s.description = d
	})
	d := *s.description
	if s.site != nil {
		d.Install, d.Installable, d.Installed = s.site.Install, s.site.Allowed, s.site.Installed
		d.Packages = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Packages, s.site.Modules()))))
	}
	return d
}
