package guest

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
)

// Session is a stateful Python session on a machine.
type Session struct {
	Machine   *Machine
	isSibling bool // it leaves the machine open
	greeting  greeting
	libraries func() []string
	files     sandbox.Files
	workers   calls.Workers

	turns calls.Turns
	// Only the call whose turn it is uses these.
	worker *worker
	asides uint32 // the saves and loads so far
}

// OpenSession starts Python, and returns a session that closes the machine when it is closed. So does an error.
func (m *Machine) OpenSession(ctx context.Context) (sandbox.Session, error) {
	s := m.newSession()
	if err := s.ensureWorker(ctx, m.current.Load()); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	s.greeting = s.worker.greeting
	return s, nil
}

// newSession returns a session whose worker starts with the first call.
func (m *Machine) newSession() *Session {
	s := &Session{Machine: m, libraries: sync.OnceValue(m.libraries)}
	s.files = hostFiles{&workdir.Files{Dir: m.Config.Workspace, SeenAs: m.Info().WorkingDir, Limits: &m.Config.Limits}, m}
	s.turns.Init()
	return s
}

// sibling returns another session with the same files and packages.
func (s *Session) sibling() *Session {
	sibling := s.Machine.newSession()
	sibling.isSibling, sibling.greeting = true, s.greeting
	return sibling
}

// Run implements [sandbox.Session].
func (s *Session) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	functions, err := calls.Index(request.Functions)
	if err != nil {
		return sandbox.Result{}, err
	}
	ctx, err = s.turns.Take(ctx, &request)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer s.turns.Release(nil)
	config := s.Machine.Config
	if refused := calls.CheckSource(request.Code, &config.Limits); refused != nil {
		return *refused, nil
	}
	var lost []string
	for {
		if s.worker != nil && s.worker.host.loss() != nil {
			s.worker.stop(s.worker.host.loss())
			s.worker.host.tell()
			lost, s.worker = []string{"before this call, " + s.worker.exception(config).Message, machineLost}, nil
		}
		i, err := s.Machine.prepare(ctx)
		fresh := s.worker == nil
		if err == nil {
			err = s.ensureWorker(ctx, i)
		}
		if err != nil {
			return sandbox.Result{Reset: len(lost) > 0}, err
		}
		c := &call{
			machine: s.Machine, worker: s.worker, config: config, functions: functions, workers: &s.workers,
			output: NewOutput(request.Stdout, request.Stderr, config.MaxOutput, s.turns.Stop),
		}
		result, err := s.attempt(ctx, c, &request)
		if result.Reset {
			s.worker = nil
		}
		if err := s.Machine.settle(ctx, c.worker.host, c.digest); err != nil {
			result.Warnings = append(result.Warnings, err.Error())
		}
		if warning := s.Machine.newLinks(c.worker.host); warning != "" {
			result.Warnings = append(result.Warnings, warning)
		}
		if c.worker.host.loss() != nil && result.Reset && context.Cause(ctx) != protocol.ErrClosed {
			result.Warnings = append(result.Warnings, machineLost)
		}
		// A worker that died while idle has not seen the code, so a new one can run it.
		// With a lost machine, the word that it had may have been lost too.
		if result.Reset && !c.accepted && !fresh && !c.interrupted && c.worker.host.loss() == nil {
			lost = append([]string{"before this call, " + c.worker.exception(config).Message}, result.Warnings...)
			continue
		}
		result.Warnings, result.Reset = append(lost, result.Warnings...), result.Reset || len(lost) > 0
		return result, err
	}
}

const machineLost = "the sandbox is replaced by a new one: the workspace is as the last whole call left it, and temporary files and installed packages are gone."

func (s *Session) attempt(ctx context.Context, c *call, request *sandbox.Request) (sandbox.Result, error) {
	if timeout := c.config.Limits.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, timeout, LimitError(sandbox.TimeLimit))
		defer stop()
	}
	return c.run(ctx, uint32(s.turns.Count()), request)
}

func (s *Session) ensureWorker(ctx context.Context, i *instance) error {
	if s.worker != nil {
		return nil
	}
	if warm := s.Machine.warm.Swap(nil); warm != nil && !warm.hasEnded() {
		s.worker, warm.used = warm, false // the pool's imports have left no variables
		return nil
	}
	defer i.tell()
	ctx, cancel := context.WithTimeoutCause(ctx, 4*endGrace, errors.New("Python did not start within a minute"))
	defer cancel()
	w := s.Machine.startWorker(i)
	select {
	case f := <-w.frames:
		if f.Kind == protocol.FrameReady {
			w.greeting = readGreeting(f.Payload)
			s.worker = w
			return nil
		}
		if w.stop(protocol.ErrFrame); w.err != nil && w.err != protocol.ErrFrame {
			return w.err
		}
		return errors.New("Python did not start: " + w.exception(s.Machine.Config).Message)
	case <-ctx.Done():
		w.stop(context.Cause(ctx))
		return context.Cause(ctx)
	}
}

// exitGrace is how long a worker may take to finish what scripts have left open.
const exitGrace = 5 * time.Second

// exit ends the worker as a program ends, so that files and archives which are still open are completed.
func (s *Session) exit() error {
	w := s.worker
	if w == nil {
		return nil
	}
	s.worker = nil
	defer w.stop(protocol.ErrClosed)
	if s.turns.Count() == 0 || w.hasEnded() || w.host.loss() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), exitGrace, protocol.ErrClosed)
	defer cancel()
	c := &call{machine: s.Machine, worker: w, config: s.Machine.Config, workers: &s.workers, exits: true}
	c.output = NewOutput(io.Discard, io.Discard, -1, nil)
	_, late := c.run(ctx, uint32(s.turns.Count()+1), &sandbox.Request{Filename: "<exit>", DiscardValue: true})
	if late != nil {
		late = errors.New("Python took too long to finish what the script left open")
	}
	return errors.Join(late, s.Machine.settle(context.Background(), w.host, c.digest))
}

// Close implements [sandbox.Session].
func (s *Session) Close() error {
	err := s.turns.Close(func() error {
		err := s.exit()
		if s.isSibling {
			return err
		}
		return errors.Join(err, s.Machine.Close())
	})
	return errors.Join(err, s.workers.Wait())
}
