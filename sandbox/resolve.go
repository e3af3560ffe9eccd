package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/workdir"
)

// Use is what a [Config] is for. It decides the defaults.
type Use uint8

const (
	// ForSessions is for [Open]. The default type is "embedded", and the default workspace is a new one that is kept.
	ForSessions Use = iota
	// ForSnippets is for [NewRunner]. The default type is "subprocess", and the default workspace is a temporary one.
	ForSnippets
)

// CanonicalName returns the name that a type of sandbox is registered under. "monty" is another name for "embedded".
func CanonicalName(name string) string {
	if name == "monty" {
		return "embedded"
	}
	return name
}

// Resolve returns the configuration with its Type and its Workspace settled, and with the
// keys that every machine has moved from Settings to their fields. Every factory is given such a
// one. Resolving it again changes nothing, so sessions that are opened from the result share a workspace.
func (c Config) Resolve(use Use) (Config, error) {
	if len(c.Settings) > 0 { // decoding them moves the whole Config to the heap
		var err error
		if c, err = c.Normalize(); err != nil {
			return c, err
		}
	}
	if use == ForSnippets {
		c.Type = cmp.Or(c.Type, "subprocess")
	}
	c.Type = CanonicalName(cmp.Or(c.Type, "embedded"))
	if use == ForSessions && c.Workspace == "" {
		c.WorkspaceRoot = workdir.Absolute(cmp.Or(c.WorkspaceRoot, workdir.Parent))
		c.Workspace, c.WorkspaceOnDemand = c.WorkspaceRoot+string(os.PathSeparator)+ids.New("ws"), true
	}
	return c, nil
}

// createWorkspace makes a bad path fail now, and not at the script's first write.
func (c *Config) createWorkspace() error {
	if c.Workspace == "" || c.WorkspaceOnDemand {
		return nil
	}
	if err := os.MkdirAll(c.Workspace, 0o777); err != nil {
		return fmt.Errorf("the workspace %s cannot be created: %w", c.Workspace, err)
	}
	return nil
}

// Setting is a field of [Config] that some sandboxes cannot honour.
type Setting string

// The settings, named by their keys in sandboa.json where they have one.
const (
	SettingImage        Setting = "image"
	SettingWorkingDir   Setting = "working_dir"
	SettingEnv          Setting = "env"
	SettingNetwork      Setting = "network"
	SettingMaxProcesses Setting = "max_processes"
	SettingMaxOutput    Setting = "max_output_bytes"
	SettingPackages     Setting = "install_packages"
	SettingEscalateTo   Setting = "escalate_to"
	SettingTransferDirs Setting = "transfer_directories"
	SettingPool         Setting = "Pool"
	SettingMemoryPool   Setting = "Limits.MemoryPool"
)

// The defaults of machines.
const (
	DefaultImage      = "python:3.12-slim"
	DefaultWorkingDir = "/workspace"
)

// Refuse is for factories. It returns an error that names those of the settings which ask
// for something, so that none is silently ignored. advice says what to do in their place.
func (c *Config) Refuse(advice string, settings ...Setting) error {
	var given []string
	for _, setting := range settings {
		if c.has(setting) {
			given = append(given, string(setting))
		}
	}
	if given == nil {
		return nil
	}
	return fmt.Errorf("it cannot honour %s; %s", strings.Join(given, ", "), advice)
}

func (c *Config) has(setting Setting) bool {
	switch setting {
	case SettingImage:
		return c.Image != "" && c.Image != DefaultImage
	case SettingWorkingDir:
		return c.WorkingDir != "" && c.WorkingDir != DefaultWorkingDir
	case SettingEnv:
		return len(c.Env) > 0
	case SettingNetwork:
		return c.Network
	case SettingMaxProcesses:
		return c.MaxProcesses > 0
	case SettingMaxOutput:
		return c.MaxOutput > 0
	case SettingPackages:
		return len(c.Packages) > 0
	case SettingEscalateTo:
		return c.EscalateTo != nil
	case SettingTransferDirs:
		return len(c.TransferDirs) > 0
	case SettingPool:
		return c.Pool != nil
	case SettingMemoryPool:
		return c.Limits.MemoryPool != nil
	}
	return false
}
