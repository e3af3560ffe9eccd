// Package config reads, checks and rewrites sandboa.json.
//
// The file is JSON with comments and trailing commas, in UTF-8 or UTF-16. Keys
// are snake_case or camelCase, and an unknown one is an error. Relative paths
// are relative to the file, and ${NAME} reads the environment.
package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/sandboa/sandboa/tool"
)

// DefaultFile is the file that is looked for in the current directory.
const DefaultFile = "sandboa.json"

// Config is a checked configuration, with the file's paths made absolute.
type Config struct {
	// Path is the file that was read, as it was named, or empty if there is none.
	Path string
	REPL REPL
	// Sandboxes are in file order. With no such section there is one, embedded.
	Sandboxes []Sandbox
	Tools     Tools
	Rules     []tool.Rule
	// Servers are the MCP servers that are not disabled, in file order.
	Servers []Server
	Model   Model
	Agent   Agent
	// Warnings tell of settings that were accepted and have no effect.
	Warnings []string

	foreign bool     // the switches are those of agent_configuration
	guarded []string // the files that no script may change
}

// REPL is the section that sets up run_python.
type REPL struct {
	// Enabled gives the model run_python and its prompt section.
	Enabled bool
	// Sandbox names where code runs. Empty means the first that is enabled.
	Sandbox        string
	ExposeTools    bool
	MaxOutputChars int
	// ApproveInScripts lets a script wait for the user's approval of a call.
	ApproveInScripts bool
}

// Model says which model the agent uses.
type Model struct {
	// Provider is "openai", which covers every compatible server, or "anthropic".
	Provider  string
	Name      string
	BaseURL   string
	APIKey    string
	MaxTokens int
	// Err names an environment variable that the section needs and that is not set.
	Err error
}

// Agent is the section that sets up the agent's loop.
type Agent struct {
	Instructions string
	// MaxSteps is the most model calls in one run. Zero means the agent's default.
	MaxSteps int
}

// Load reads a file. With an empty path it reads [DefaultFile], and returns the
// defaults if there is none. An error names the file, the line and the remedy.
func Load(path string) (*Config, error) {
	d, err := readDocument(cmp.Or(path, DefaultFile))
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		c := defaults()
		c.Sandboxes = []Sandbox{newSandbox(embedded, ".", true)}
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	return d.decode()
}

func defaults() *Config {
	return &Config{
		REPL:    REPL{Enabled: true, ExposeTools: true, MaxOutputChars: 20000},
		Model:   Model{Provider: "openai"},
		guarded: []string{absolute(DefaultFile)},
	}
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
