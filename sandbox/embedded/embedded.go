// Package embedded registers the Go interpreter as the sandbox "embedded". It
// runs inside the caller's process and needs nothing installed.
//
// The root package imports it; a program that uses [sandbox.Open] alone imports it for its effect.
package embedded

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

func init() {
	sandbox.Register("embedded", openSession)
	sandbox.RegisterRunner("embedded", openRunner)
}

const useMachine = `use a machine, such as "subprocess"`

// checkConfig refuses what only a machine can do.
func checkConfig(config *sandbox.Config) error {
	err := config.Refuse(useMachine, sandbox.SettingImage, sandbox.SettingWorkingDir, sandbox.SettingEnv, sandbox.SettingNetwork,
		sandbox.SettingMaxProcesses, sandbox.SettingPackages, sandbox.SettingTransferDirs, sandbox.SettingPool)
	if err != nil {
		return err
	}
	return config.DecodeSettings(nil)
}

func openSession(_ context.Context, config sandbox.Config) (sandbox.Session, error) {
	if err := checkConfig(&config); err != nil {
		return nil, err
	}
	if err := config.Refuse("a session's answer is capped by MaxOutputChars, and its held output by its memory limit", sandbox.SettingMaxOutput); err != nil {
		return nil, err
	}
	return open(optionsOf(&config))
}

func optionsOf(config *sandbox.Config) python.Options {
	return python.Options{
		Workspace: workdir.Absolute(config.Workspace), Mounts: config.Mounts, PythonPath: config.PythonPath,
		Limits: config.Limits, DiskUsed: config.Used.Bytes, FilesUsed: config.Used.Files,
	}
}

type session struct {
	*python.Session
	options python.Options

	describe    sync.Once
	description *sandbox.Description
}

func open(options python.Options) (sandbox.Session, error) {
	interpreter, err := python.NewSession(options)
	if err != nil {
		return nil, err
	}
	return &session{Session: interpreter, options: options}, nil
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
			Sibling: func(context.Context) (sandbox.Session, error) { return open(s.options) },
		}
		for _, mount := range s.options.Mounts {
			if _, err := os.Stat(mount.Dir); mount.FS != nil || err == nil {
				d.ReadOnly = append(d.ReadOnly, mount.Path)
			}
		}
		s.description = d
	})
	return *s.description
}
