// Package remote makes a [sandbox.Machine] of a container, pod or virtual machine
// that can do no more than run a process with its streams.
//
// Docker and Kubernetes cannot signal such a process, and take a tenth of a second
// to start one. So commands go through an agent in the guest (agent.py), which ends
// their process trees and is used again. An image without Python has a shell do
// that, for one command at a time.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

// Box is a running container, pod or virtual machine.
type Box interface {
	// Run runs a process as the guest's user, with the image's environment, and returns
	// its status. stdin may be nil; its end reaches the process, and Run does not wait for
	// it. When ctx ends Run returns, and the process need not end. An error means that
	// the process could not start or the streams broke.
	Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error)
	// Fate says why the box has ended, or nil if it is running. It is asked after a failure.
	Fate(ctx context.Context) error
	// Close removes the box, unless Config.Keep is set.
	Close() error
}

// Files is a Box that moves files by itself, as [sandbox.Machine] describes.
type Files interface {
	Put(ctx context.Context, path string, content io.Reader) error
	Get(ctx context.Context, path string) (io.ReadCloser, error)
}

// ErrOutOfMemory is the Fate of a box that was ended for the memory that it used.
var ErrOutOfMemory = errors.New("it ran out of memory")

// Options describe a box.
type Options struct {
	// Name says what the guest was made from, as in `the image "alpine"`.
	Name string
	// Info lacks only Mounts and Remote.
	Info sandbox.MachineInfo
	// OwnUser tells that nothing else runs as the guest's user, so that an rlimit can count its processes.
	OwnUser bool
	// Grant, if set, lets the guest write directories that it turns out not to be able to.
	Grant func(ctx context.Context, dirs []string) error
	// Staging, if set, gives the writable name of a mount point that is read-only.
	Staging func(mountPoint string) string
}

const (
	// endGrace is how long the guest has to end a process, before it is given up.
	endGrace = 10 * time.Second
	// fateTimeout bounds the question of why a box failed.
	fateTimeout = 15 * time.Second
)

// executor runs commands in a box. An error other than a refusal means that processes may be loose in it.
type executor interface {
	exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error)
	close()
}

// refusal is a command that did not start, in a box that is sound.
type refusal struct{ error }

func notFound(program string, options Options) error {
	return refusal{fmt.Errorf("%s has no program %q; choose one that does", options.Name, program)}
}

type machine struct {
	box      Box
	info     sandbox.MachineInfo
	executor executor

	life  context.Context // its cause is why the machine can run nothing more
	end   context.CancelCauseFunc
	inUse sync.RWMutex // shared by the running commands
	close func() error
}

// Open copies the mounts to a box, whose working directory and [MountPoints]
// must be there. It closes the box if it fails.
func Open(ctx context.Context, box Box, config sandbox.Config, options Options) (sandbox.Machine, error) {
	m := &machine{box: box, info: options.Info}
	m.info.Remote, m.info.Mounts = true, map[string]string{}
	m.life, m.end = context.WithCancelCause(context.Background())
	m.close = sync.OnceValue(func() error {
		m.end(python.ErrClosed)
		m.inUse.Lock()
		defer m.inUse.Unlock()
		if m.executor != nil {
			m.executor.close()
		}
		return box.Close()
	})
	err := m.connect(ctx, config, options)
	if err == nil {
		err = m.checkDirs(ctx, config, options)
	}
	if err == nil {
		err = m.fillMounts(ctx, config, options)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *machine) connect(ctx context.Context, config sandbox.Config, options Options) (err error) {
	if m.executor, err = openAgents(ctx, m.box, config, options); errors.Is(err, errNoPython) {
		m.executor, err = openShell(ctx, m.box, config, options)
	}
	if err != nil && ctx.Err() == nil {
		return m.explain(err)
	}
	return err
}

// explain prefers what has become of the box to the broken stream that showed it.
func (m *machine) explain(failure error) error {
	ctx, cancel := context.WithTimeout(context.Background(), fateTimeout)
	defer cancel()
	if fate := m.box.Fate(ctx); fate != nil {
		return fate
	}
	return failure
}

func (m *machine) Exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if err := m.Err(); err != nil {
		return sandbox.Exit{}, err
	}
	if len(command.Args) == 0 {
		return sandbox.Exit{}, errors.New("the command is empty")
	}
	env := map[string]string{"HOME": m.info.TempDir, "TMPDIR": m.info.TempDir, "USER": "sandbox"}
	maps.Copy(env, command.Env)
	if command.Env = env; command.Stdout == nil {
		command.Stdout = io.Discard
	}
	if command.Stderr == nil {
		command.Stderr = io.Discard
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.life, func() { cancel(m.Err()) })()

	exit, err := m.executor.exec(ctx, command)
	if _, refused := errors.AsType[refusal](err); err != nil && !refused && m.Err() == nil {
		if ctx.Err() == nil {
			err = m.explain(err)
		}
		m.end(err)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if errors.Is(err, ErrOutOfMemory) {
		return sandbox.Exit{Code: 137, Limit: sandbox.MemoryLimit}, nil
	}
	return exit, err
}

// Err tells why the machine can run nothing more.
func (m *machine) Err() error { return context.Cause(m.life) }

func (m *machine) Info() sandbox.MachineInfo { return m.info }

func (m *machine) Close() error { return m.close() }
