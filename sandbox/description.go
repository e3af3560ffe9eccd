package sandbox

import (
	"context"
	"io"
)

// Description says what a session is like and what it can do. The prompt is built
// from it. Its abilities are values, so a wrapper that embeds a [Session] keeps them all.
// A field that is zero is left out of the prompt.
type Description struct {
	// Python is the version of the language, such as 3.14.
	Python string
	// Modules lists the standard modules, where the sandbox has only some of them.
	Modules []string
	// Packages are the other libraries that code can import.
	Packages []string
	// Network reports whether code can reach one.
	Network bool
	// MovesTo names the machine that the session moves to, if code imports what only a machine has.
	// Moved reports that it has done so. It then runs on CPython, though it has no Shell.
	MovesTo string
	Moved   bool

	// Workspace is the host's directory that holds the session's files. It may not exist until a file is written.
	Workspace string
	// WorkingDir and TempDir are where code finds the workspace and its temporary files.
	WorkingDir, TempDir string
	// ReadOnly lists where code finds the mounts.
	ReadOnly []string
	// Ephemeral reports that the workspace is deleted when the session ends.
	Ephemeral bool

	// Limits, MaxOutput and MaxProcesses are those in force. One that is not positive is no limit.
	Limits       Limits
	MaxOutput    int64
	MaxProcesses int

	// Isolation tells an operator what stands between the code and the host. It is not in the prompt.
	Isolation string
	// Notes is Markdown for the model, about anything else.
	Notes string

	// The rest are abilities. Each is nil where the session lacks it.

	// Files reads and writes the workspace from the host.
	Files Files
	// Shell runs other programs, beside the session's Python.
	Shell Shell
	// TransferDirs are the host's directories that may be copied from and to, through the Shell.
	TransferDirs []string
	// Install installs packages by their requirements, such as pandas<3, and returns
	// what it installed. Installable lists those that may be asked for, or "*" for all.
	Install     func(ctx context.Context, requirements []string) ([]string, error)
	Installable []string
	// Installed returns what has been installed, as pinned requirements that Install takes again in another session.
	Installed func() []string
	// Prepare does now what Run would do first for a request's imports: it installs packages, or moves
	// the session, which changes its description. What there is to tell of that is in the next result's warnings.
	Prepare func(ctx context.Context, request Request) error
	// Checkpoints saves the session's variables, and loads them in another.
	Checkpoints Checkpoints
	// Replays reports that a request may have a Journal.
	Replays bool
	// Sibling opens another session with the same files and packages, and with variables of its own.
	Sibling func(ctx context.Context) (Session, error)
}

// Shell is a session's machine, under the session's limits. A path may be relative to the working directory.
type Shell interface {
	// Execute runs a whole program.
	Execute(ctx context.Context, snippet Snippet) (Execution, error)
	// Run runs a command, in the session's environment.
	Run(ctx context.Context, command Command) (Execution, error)
	// Put writes a file under the working or the temporary directory, and makes its parents.
	Put(ctx context.Context, path string, content io.Reader) error
	// Get opens a regular file. If there is none, the error is an [io/fs.ErrNotExist].
	Get(ctx context.Context, path string) (io.ReadCloser, error)
	// Info describes the machine.
	Info() MachineInfo
}
