package sandbox

import (
	"context"
	"io"
)

// Machine is an isolated place with real programs and a file system. Sessions,
// runners, timeouts, output caps and workspace tools are written once above it:
// package machine registers one as all of them. It is safe for concurrent use.
//
// A machine that can be lost, as a pod can be evicted, also has a method
// Err() error, which from then on says why. It is then replaced by a new one.
type Machine interface {
	// Exec runs a process in the working directory, and returns once it has ended
	// and its output is written. Its descendants end with it, and all end when ctx
	// does. Exec does not wait for Stdin to be used up. An error means that the
	// process could not start, that ctx ended or that the machine failed.
	Exec(ctx context.Context, command Command) (Exit, error)
	// Put writes a file under the working or the temporary directory, and makes
	// its parents. The path is absolute, as the guest sees it.
	Put(ctx context.Context, path string, content io.Reader) error
	// Get opens a regular file. If there is none, the error is an [io/fs.ErrNotExist].
	// Neither Get nor Put follows a link out of the machine.
	Get(ctx context.Context, path string) (io.ReadCloser, error)
	// Info returns the same each time.
	Info() MachineInfo
	// Close ends every process, and removes the machine unless Config.Keep is set.
	Close() error
}

// Pool supplies machines that are already running. Package machine has one.
type Pool interface {
	// Take returns an unused machine that was opened with config, but for its workspace, or nil if it has none.
	Take(config Config) Machine
}

// Command is a process to run on a [Machine].
type Command struct {
	// Args start with a program on the guest's PATH, such as python3 or sh.
	Args []string
	// Env is the process's environment, on top of the machine's own PATH and HOME.
	Env map[string]string
	// The streams carry bytes as they come, with no terminal. Any may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Exit says why a process ended.
type Exit struct {
	// Code is its status, or 128 plus the number of the signal that ended it.
	Code int
	// Limit is the one that ended it, if any did.
	Limit Limit
}

// Limit names a limit that ended a process.
type Limit string

// The limits. A Machine enforces all but the first two.
const (
	TimeLimit    Limit = "timeout"
	OutputLimit  Limit = "output"
	MemoryLimit  Limit = "memory"
	ProcessLimit Limit = "processes"
	DiskLimit    Limit = "disk"
	CPULimit     Limit = "cpu"
)

// MachineInfo describes a [Machine].
type MachineInfo struct {
	// WorkingDir and TempDir are writable, and keep their files until Close.
	WorkingDir, TempDir string
	// Mounts gives, for the Path of each mount that exists, where the guest finds it.
	Mounts map[string]string
	// Remote reports that the guest cannot see Config.Workspace. Its files are then copied to
	// WorkingDir before each call and back after it, with the guest's sh, find and tar.
	Remote bool
	// Network reports whether the guest can reach one.
	Network bool
	// Metadata joins that of each [Execution]: the protections in force, and
	// with Config.Keep the name of what is left.
	Metadata map[string]any
	// Advice tells the operator how to get the protections that are missing.
	Advice []string
}
