package worker

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
)

// Launch is a worker that is to be started.
type Launch struct {
	// Args follow the path of the host's own binary, and Env is its whole environment.
	Args, Env []string
	// Workspaces and Temp are the only directories that it needs to write, and ReadOnly those that it needs to read.
	Workspaces, Temp string
	ReadOnly         []string
	// MaxMemory is for the kernel to hold, or zero.
	MaxMemory     int64
	Stdin, Stdout *os.File
	Stderr        io.Writer
}

// Exit says how a worker ended.
type Exit struct {
	Status      int
	OutOfMemory bool
}

// Jail confines workers. Package local sets it where there can be one.
var Jail interface {
	// Kind names the jail that works on this host, or nothing.
	Kind() string
	// Run runs a worker until it ends, or ctx does.
	Run(ctx context.Context, launch Launch) (Exit, error)
}

// JailKind names the jail that workers run in, or nothing.
func JailKind() string {
	if Jail == nil {
		return ""
	}
	return Jail.Kind()
}

// environment has nothing of the host's but what Windows needs to start a program.
func environment(temp string) []string {
	env := []string{"TMPDIR=" + temp, "GOMAXPROCS=" + strconv.Itoa(runtime.GOMAXPROCS(0))}
	if runtime.GOOS == "windows" {
		env = append(env, "TMP="+temp, "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	}
	return env
}

func (l Launch) run(ctx context.Context) (Exit, error) {
	if JailKind() != "" {
		return Jail.Run(ctx, l)
	}
	program, err := os.Executable()
	if runtime.GOOS == "linux" {
		program = "/proc/self/exe" // it is this version, even if an upgrade has replaced the file
	}
	if err != nil {
		return Exit{}, err
	}
	command := exec.CommandContext(ctx, program, l.Args...)
	command.Env, command.Dir, command.Stdin, command.Stdout, command.Stderr = l.Env, l.Temp, l.Stdin, l.Stdout, l.Stderr
	err = command.Run()
	if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		return Exit{Status: ended.ExitCode()}, nil
	}
	return Exit{}, err
}
