package guest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

// Session is a stateful Python session on a machine. Its worker starts with the first call.
type Session struct {
	Machine *Machine
	sibling bool

	life context.Context
	end  context.CancelFunc

	// turn holds a token while a call runs; that call alone uses the fields below it.
	turn   chan struct{}
	worker *worker
	calls  uint32
}

// NewSession returns a session that closes the machine when it is closed.
func (m *Machine) NewSession() *Session {
	s := &Session{Machine: m, turn: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Sibling returns another session with the same files and packages. Closing it leaves the machine open.
func (s *Session) Sibling() *Session {
	sibling := s.Machine.NewSession()
	sibling.sibling = true
	return sibling
}

// Run implements [sandbox.Session].
func (s *Session) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	functions, err := index(request.Functions)
	if err != nil {
		return sandbox.Result{}, err
	}
	if ctx.Err() != nil {
		return sandbox.Result{}, context.Cause(ctx)
	}
	if ctx.Value(s) != nil && ctx.Done() != nil {
		return sandbox.Result{}, errors.New("a host function cannot run code in the session that is waiting for it")
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return sandbox.Result{}, context.Cause(ctx)
	}
	if s.life.Err() != nil {
		return sandbox.Result{}, python.ErrClosed
	}
	config := s.Machine.Config
	if limit := config.Limits.MaxSourceBytes; limit > 0 && len(request.Code) > limit {
		message := fmt.Sprintf("the code is %d bytes, over the limit of %d; keep data in files", len(request.Code), limit)
		return sandbox.Result{Error: &sandbox.Exception{Type: "SyntaxError", Message: message, Syntax: true}, ExitCode: 1}, nil
	}
	ctx, stop := context.WithCancelCause(context.WithValue(ctx, s, true))
	defer stop(fmt.Errorf("the script ended: %w", context.Canceled))
	defer context.AfterFunc(s.life, func() { stop(python.ErrClosed) })()

	if s.calls++; request.Filename == "" {
		request.Filename = fmt.Sprintf("<call %d>", s.calls)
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
		c := newCall(s.worker, config, functions, NewOutput(request.Stdout, request.Stderr, config.MaxOutput, stop))
		result, err := s.attempt(ctx, c, &request)
		if result.Reset {
			s.worker = nil
		}
		if err := s.Machine.settle(ctx, c.worker.host, c.digest); err != nil {
			result.Warnings = append(result.Warnings, err.Error())
		}
		if c.worker.host.loss() != nil && result.Reset && s.life.Err() == nil {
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
	return c.run(ctx, s.calls, request)
}

func (s *Session) ensureWorker(ctx context.Context, i *instance) error {
	if s.worker != nil {
		return nil
	}
	if warm := s.Machine.warm.Swap(nil); warm != nil && !warm.hasEnded() {
		s.worker = warm
		return nil
	}
	defer i.tell()
	ctx, cancel := context.WithTimeoutCause(ctx, 4*endGrace, errors.New("Python did not start within a minute"))
	defer cancel()
	w := s.Machine.startWorker(i)
	select {
	case f := <-w.frames:
		if f.kind == frameReady {
			s.worker = w
			return nil
		}
		if w.stop(errProtocol); w.err != nil && w.err != errProtocol {
			return w.err
		}
		return errors.New("Python did not start: " + w.exception(s.Machine.Config).Message)
	case <-ctx.Done():
		w.stop(context.Cause(ctx))
		return context.Cause(ctx)
	}
}

func index(functions []sandbox.Function) (map[string]*sandbox.Function, error) {
	byName := make(map[string]*sandbox.Function, len(functions))
	for i, f := range functions {
		if f.Name == "" || f.Call == nil || byName[f.Name] != nil {
			return nil, fmt.Errorf("host function %q needs a name of its own and a Call", f.Name)
		}
		byName[f.Name] = &functions[i]
	}
	return byName, nil
}

// Describe implements [sandbox.Session].
func (s *Session) Describe() string {
	info, config := s.Machine.Info(), s.Machine.Config
	var text strings.Builder
	text.WriteString("The sandbox runs real CPython (3.9 or newer), with its standard library, and can start other programs.")
	if !info.Network {
		text.WriteString(" It has no network.")
	}
	fmt.Fprintf(&text, "\n\n- Files: %q is the working directory. It is writable, and Python files in it can be imported. %q is writable too, but ends with the session.",
		info.WorkingDir, info.TempDir)
	var mounts []string
	for _, name := range slices.Sorted(maps.Keys(info.Mounts)) {
		mounts = append(mounts, strconv.Quote(info.Mounts[name]))
	}
	if len(mounts) > 0 {
		fmt.Fprintf(&text, " Read-only: %s.", strings.Join(mounts, ", "))
	}
	text.WriteString("\n- Figures: matplotlib figures that are open when a call ends are taken as images, and closed. Use `savefig` in the same call to keep one as a file.\n")
	var limits []string
	if timeout := config.Limits.Timeout; timeout > 0 {
		limits = append(limits, fmt.Sprintf("%g s for one call", timeout.Seconds()))
	}
	add := func(amount int64, unit float64, what string) {
		if amount > 0 {
			limits = append(limits, fmt.Sprint(strconv.FormatFloat(float64(amount)/unit, 'f', -1, 64), " ", what))
		}
	}
	add(int64(config.Limits.MaxDuration), 1e9, "s of CPU time for each process")
	add(config.Limits.MaxMemory, 1e6, "MB of memory")
	add(config.Limits.MaxDisk, 1e6, "MB of new files")
	add(config.MaxOutput, 1e6, "MB of output")
	add(int64(config.MaxProcesses), 1, "processes and threads")
	add(int64(config.Limits.MaxCalls), 1, "tool calls in one call")
	add(int64(config.Limits.MaxParallelCalls), 1, "tool calls at once (more wait their turn)")
	if len(limits) > 0 {
		fmt.Fprintf(&text, "- Limits: %s.\n", strings.Join(limits, "; "))
	}
	return text.String()
}

// Close implements [sandbox.Session].
func (s *Session) Close() error {
	s.end()
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.worker != nil {
		s.worker.stop(python.ErrClosed)
		s.worker = nil
	}
	if s.sibling {
		return nil
	}
	return s.Machine.Close()
}
