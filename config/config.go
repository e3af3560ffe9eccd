// Package config reads, checks and rewrites sandboa.json.
//
// The file is JSON with comments and trailing commas. Keys are snake_case or
// camelCase, and an unknown one is an error. Relative paths are relative to the
// file, and ${NAME} reads the environment.
//
// A file that is found in the current directory may have come with a download,
// so it is used only if it is harmless or the user has trusted it: see [Inspect].
package config

import (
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
	// Rules are those of the rules section, and those that the servers' disabledTools and autoApprove stand for.
	Rules []tool.Rule
	// Servers are the MCP servers that are not disabled, in file order.
	Servers []Server
	// APIs are those of the openapi section that are not disabled, in file order.
	APIs     []API
	Sessions Sessions
	Model    Model
	Agent    Agent
	// Warnings tell of settings that were accepted and have no effect.
	Warnings []string

	zeta    bool     // the switches are those of agent_configuration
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
	// API is "responses" or "chat", for the provider "openai". Empty means Responses at OpenAI's own address, and Chat at any other.
	API string
	// ReasoningEffort is none, minimal, low, medium, high, xhigh or max. Empty leaves it to the model.
	ReasoningEffort string
	// Err names an environment variable that the section needs and that is not set.
	Err error
}

// Agent is the section that sets up the agent's loop.
type Agent struct {
	Instructions string
	// MaxSteps is the most model calls in one run. Zero means the agent's default.
	MaxSteps int
}

// Load reads a file. An error names the file, the line and the remedy.
//
// To name a file is to trust it. With an empty path it looks for [DefaultFile], and returns
// the defaults if there is none. If what it finds needs trust that the user has not
// given, the error is an [UntrustedError].
func Load(path string) (*Config, error) {
	if path != "" {
		return LoadForProject(path, "")
	}
	d, err := findDocument(DefaultFile)
	if err != nil {
		return nil, err
	}
	review, err := d.review()
	if err != nil {
		return nil, err
	}
	if !review.Trusted {
		if _, err := d.decodeSealed(); err != nil { // a slip of the hand is better news than a demand for trust
			return nil, err
		}
		return nil, &UntrustedError{review}
	}
	if d.absent {
		c := defaults()
		c.Sandboxes = []Sandbox{newSandbox(embedded, ".")}
		return c, nil
	}
	return d.decode()
}

// LoadForProject is [Load] for a named file, with ${workspaceFolder} standing for the
// folder that an MCP client has open. Relative paths are still relative to the file.
func LoadForProject(path, project string) (*Config, error) {
	d, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	if project != "" {
		d.clientProject = absolute(project)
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
