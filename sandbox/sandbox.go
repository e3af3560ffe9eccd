// Package sandbox holds the contract between run_python and the places where
// code runs, and the registry that selects one by name.
//
// A sandbox only runs code. Stubs, the prompt, rendering, truncation and the
// gate on tool calls are written once, above it.
package sandbox

import (
	"context"
	"encoding/json"
	"io"

	"github.com/sandboa/sandboa/internal/protocol"
)

// Session is a Python session whose variables live from one call to the next.
type Session interface {
	// Run executes code with the request's host functions. A fault of the code,
	// or a limit that it reaches, is a Result; an error means that ctx ended or
	// the sandbox itself failed. Concurrent calls run one after another, in order.
	Run(ctx context.Context, request Request) (Result, error)
	// Describe says what the session is like and what it can do. It does not wait for a running call.
	Describe() Description
	// Close ends a running call and frees the session. Files in the workspace stay.
	Close() error
}

// Config selects a sandbox and sets it up. The zero value is the embedded interpreter with its defaults.
type Config struct {
	// Type is the name that the sandbox is registered under. The default is
	// "embedded" for a session and "subprocess" for a snippet: see [Config.Resolve].
	Type string
	// Workspace is the host directory that scripts see, read-write, as
	// /workspace. It is created when the sandbox opens, and sessions that name the same one
	// share it. A session that names none gets its own, which is kept, in WorkspaceRoot or else in .workspaces.
	Workspace string
	// WorkspaceOnDemand creates the workspace only when it is first needed.
	WorkspaceOnDemand bool
	// WorkspaceRoot, if set, is a directory that holds Workspace, and nothing but workspaces. Embedded sessions
	// share worker processes only if they have the same root, since a worker's jail lets it write nowhere else.
	WorkspaceRoot string
	// Used is what earlier sessions have added to the workspace. It counts against MaxDisk and MaxFiles.
	Used Usage
	// Mounts are further directories, all read-only.
	Mounts []Mount
	// PythonPath lists host directories of pure-Python modules that scripts may import.
	PythonPath []string
	// Packages are those that may be installed, by an import or by the tool install_packages, such as
	// "pandas<3", or "*" for all. With none, there is no such tool. The embedded sandbox takes only pure-Python ones.
	Packages []string
	// EscalateTo is the machine that an embedded session moves to, before a script that imports
	// what only a machine has: see [Config.OnMachine]. With Moved, the session opens there.
	EscalateTo *Config
	Moved      bool
	Limits     Limits
	// Settings is a JSON object of what only this type of sandbox knows, or
	// empty. Its factory decodes it, and refuses the keys that it does not know.
	Settings json.RawMessage

	// PersistFiles keeps a runner's working directory from one snippet to the next.
	// A runner with no Workspace has a temporary one.
	PersistFiles bool
	// Keep leaves a runner's or a machine's directory, container or pod for
	// inspection, and names it in the metadata (autoCleanup: false). Its processes still end.
	Keep bool
	// Metadata is copied into that of each [Execution].
	Metadata map[string]any
	// MaxOutput is the bytes that one call may print on a runner or a machine (10 MB); negative is no limit.
	MaxOutput int64

	// The rest is for machines, and the embedded sandbox refuses it. On a machine,
	// Limits default to a Timeout of 30 s, a
	// MaxMemory of 2 GB and no MaxDuration.

	// Image is the container's, where there is one. The default is python:3.12-slim.
	Image string
	// WorkingDir is where the guest sees the workspace. The default is /workspace.
	WorkingDir string
	// Env is the guest's environment. Nothing is inherited from the host.
	Env map[string]string
	// Network lets the guest reach whatever the machine can.
	Network bool
	// MaxProcesses counts processes and threads (256); negative is no limit.
	MaxProcesses int
	// TransferDirs are the host directories that upload_file and download_file may use. With none, there are no such tools.
	TransferDirs []string
	// Pool, if set, is asked for a machine before one is opened.
	Pool Pool
	// Progress, if set, gets a line of text now and then while the opening is slow, as when an image is pulled.
	Progress io.Writer
}

// Every sandbox takes the requests and gives the results that the interpreter does.
type (
	// Request is one piece of code to run, with its host functions and output writers.
	Request = protocol.Request
	// Result is what became of a Request.
	Result = protocol.Result
	// Exception describes an uncaught exception.
	Exception = protocol.Exception
	// Image is a picture that the code drew.
	Image = protocol.Image
	// Function is a Go function that scripts call as an async function.
	Function = protocol.Function
	// Param is a parameter of a Function.
	Param = protocol.Param
	// Mount shows scripts a read-only directory.
	Mount = protocol.Mount
	// Limits bound what scripts can use.
	Limits = protocol.Limits
	// Files is a session's workspace, as the host reads and writes it.
	Files = protocol.Files
	// Usage is an amount of disk: Bytes, and Files and directories.
	Usage = protocol.Usage
	// Journal keeps what a script gets from outside, so that it can be replayed.
	Journal = protocol.Journal
	// Divergence is the error of a replay that differs from its Journal.
	Divergence = protocol.Divergence
	// Checkpoints saves and loads a session's state.
	Checkpoints = protocol.Checkpoints
	// Checkpoint is that state.
	Checkpoint = protocol.Checkpoint
	// Omission is something that a Checkpoint could not carry.
	Omission = protocol.Omission
)
