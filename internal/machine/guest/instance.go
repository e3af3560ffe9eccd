package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
)

// instance is one of the machines that have stood behind a [Machine]. A lost one is replaced.
type instance struct {
	sandbox.Machine
	abandoned atomic.Bool // it was closed because it would not end a process
	told      atomic.Bool // a caller has heard of its loss
	installed atomic.Pointer[installation]

	// Machine.busy guards these.
	mirror     *mirror.Mirror // nil where the guest sees the workspace itself, or there is none
	dirty      bool           // the guest may have files that the host lacks
	digest     *string        // the worker's summary of the files, while it is known to match the host
	interim    *string        // the summary for which they were last copied in the middle of a script
	halfPushed bool           // a copy to the guest failed, so what the guest has may be half a file
}

// loss says why the instance can run nothing more.
func (i *instance) loss() error {
	if i.abandoned.Load() {
		return errors.New("it did not end a process when it was told to")
	}
	if mortal, ok := i.Machine.(interface{ Err() error }); ok {
		return mortal.Err()
	}
	return nil
}

// endGrace is how long a machine may take to end a process.
const endGrace = 15 * time.Second

// exec closes the machine as the last resort, if it does not end a process when told to.
func (i *instance) exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	returned := make(chan struct{})
	defer close(returned)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-returned:
		case <-time.After(endGrace):
			i.abandoned.Store(true)
			_ = i.Close()
		}
	})()
	return i.Exec(ctx, command)
}

// tell records that a result, which the caller is about to get, has shown the loss.
func (i *instance) tell() { i.told.Store(i.loss() != nil) }

func (m *Machine) lock(ctx context.Context) error {
	select {
	case m.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (m *Machine) unlock() { <-m.busy }

// adopt makes a machine the current one.
func (m *Machine) adopt(machine sandbox.Machine) *instance {
	i := &instance{Machine: machine, digest: new("")}
	m.mirrorWorkspace(i)
	m.current.Store(i)
	return i
}

func (m *Machine) mirrorWorkspace(i *instance) {
	if workspace := m.Config.Workspace; workspace != "" && (m.pooled || i.Info().Remote) {
		i.mirror = mirror.New(i.Machine, workspace, m.Config.Limits)
	}
}

// prepare returns a live instance that has the host's files. Each use ends with [Machine.settle].
func (m *Machine) prepare(ctx context.Context) (*instance, error) {
	if err := m.lock(ctx); err != nil {
		return nil, err
	}
	defer m.unlock()
	if m.life.Err() != nil {
		return nil, protocol.ErrClosed
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.life, func() { cancel(protocol.ErrClosed) })()
	i := m.current.Load()
	if loss := i.loss(); loss != nil {
		if !i.told.Swap(true) {
			return nil, fmt.Errorf("%w; the next call gets a new sandbox", loss)
		}
		_ = i.Close() // one that cannot be removed ends by itself
		machine, err := m.reopen(ctx)
		if err != nil {
			return nil, fmt.Errorf("the sandbox was lost (%w), and could not be replaced: %w", loss, err)
		}
		i = m.adopt(machine)
	}
	if i.mirror == nil {
		return i, nil
	}
	if err := i.push(ctx); err != nil {
		i.tell()
		return nil, err
	}
	return i, nil
}

func (i *instance) push(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, copyTimeout, errCopyTimeout)
	defer cancel()
	changed, err := i.mirror.Push(ctx)
	if changed {
		i.digest, i.interim = nil, nil
	}
	i.halfPushed = err != nil && (changed || i.halfPushed)
	if err != nil {
		return fmt.Errorf("the workspace could not be copied to the sandbox: %w", err)
	}
	return nil
}

func (i *instance) installation() installation {
	if installed := i.installed.Load(); installed != nil {
		return *installed
	}
	return installation{}
}

const copyTimeout = 5 * time.Minute

var errCopyTimeout = errors.New("it took more than five minutes")

// settle gives the host the files that the guest has changed, unless digest shows that there are none.
// If ctx has ended, that is left to the next call or to Close.
func (m *Machine) settle(ctx context.Context, i *instance, digest *string) error {
	defer i.tell()
	if i.mirror == nil || i.loss() != nil {
		return nil
	}
	m.busy <- struct{}{}
	defer m.unlock()
	i.interim = nil
	if same(digest, i.digest) {
		return nil
	}
	if i.dirty, i.digest = true, nil; ctx.Err() != nil || m.life.Err() != nil {
		return nil
	}
	err := i.pull(ctx)
	if err == nil {
		i.digest = digest
	}
	return err
}

func (i *instance) pull(ctx context.Context) error {
	if i.halfPushed {
		if err := i.push(ctx); err != nil {
			i.dirty = true
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, copyTimeout, errCopyTimeout)
	defer cancel()
	err := i.mirror.Pull(ctx)
	if i.dirty = err != nil; err != nil {
		return fmt.Errorf("the working directory could not be copied to the host: %w", err)
	}
	return nil
}

// Exec implements [sandbox.Machine].
func (m *Machine) Exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	i, err := m.prepare(ctx)
	if err != nil {
		return sandbox.Exit{}, err
	}
	exit, err := i.exec(ctx, command)
	return exit, errors.Join(err, m.settle(ctx, i, nil))
}

// Put implements [sandbox.Machine].
func (m *Machine) Put(ctx context.Context, name string, content io.Reader) error {
	i, err := m.prepare(ctx)
	if err != nil {
		return err
	}
	defer i.tell()
	if err := i.Put(ctx, name, content); err != nil || !strings.HasPrefix(name, i.Info().WorkingDir+"/") {
		return err
	}
	return m.settle(ctx, i, nil)
}

// Get implements [sandbox.Machine].
func (m *Machine) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	i, err := m.prepare(ctx)
	if err != nil {
		return nil, err
	}
	defer i.tell()
	return i.Get(ctx, name)
}

// Info implements [sandbox.Machine]. Only its metadata changes when the machine is replaced.
func (m *Machine) Info() sandbox.MachineInfo { return m.current.Load().Info() }

// Close implements [sandbox.Machine].
func (m *Machine) Close() (err error) {
	m.end()
	m.busy <- struct{}{}
	defer m.unlock()
	m.StopWarmWorker()
	i := m.current.Load()
	if i.dirty && i.loss() == nil {
		err = i.pull(context.Background())
	}
	i.dirty = false
	return errors.Join(err, i.Close())
}
