package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/python"
)

// Session is as a [python.Session], in a worker.
type Session struct {
	options python.Options
	key     key
	workers calls.Workers

	// The call whose turn it is alone uses the fields below.
	turns   calls.Turns
	process *process // nil after a loss
	id      uint32
	box     *mailbox
	copies  string // holds the files of the mounts that are not directories
	// unsent opens the session in its worker. It goes with the first request, so until then there is nothing to lose.
	unsent      []byte
	hasExitWork bool
	asides      uint32 // the saves and loads so far
}

// Open returns a session once its worker has started. root is the directory that holds the workspace, or is it:
// the sessions of one root share workers, whose jail lets them write only there.
//
// A library in one of the directories libraryRoots is shown to the worker with all of that directory, so that it needs no worker of its own.
func Open(ctx context.Context, options python.Options, root string, libraryRoots ...string) (*Session, error) {
	checked, err := python.NewSession(options) // it opens nothing
	if err != nil {
		return nil, err
	}
	options.Limits = checked.Limits()
	s := &Session{options: options}
	s.turns.Init()
	if err := s.locate(root, libraryRoots); err != nil {
		return nil, err
	}
	if err := s.join(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Limits returns the limits in force.
func (s *Session) Limits() python.Limits { return s.options.Limits }

// locate finds the directories that the worker must be shown. Its jail has them at the
// host's own paths, and holds no link that leads to one, so the session is given those paths.
func (s *Session) locate(root string, libraryRoots []string) error {
	o := &s.options
	root, o.Workspace = workdir.Absolute(root), workdir.Absolute(o.Workspace)
	below, err := filepath.Rel(root, o.Workspace)
	if err != nil || !filepath.IsLocal(below) {
		return fmt.Errorf("the workspace %s is not in its root, %s", o.Workspace, root)
	}
	if s.key.workspaces, err = resolveRoot(root); err != nil {
		return err
	}
	o.Workspace = filepath.Join(s.key.workspaces, below)

	var readOnly []string
	show := func(dir *string) {
		*dir = workdir.Absolute(*dir)
		if resolved, err := filepath.EvalSymlinks(*dir); err == nil { // one that is missing is skipped
			*dir, readOnly = resolved, append(readOnly, resolved)
		}
	}
	o.Mounts, o.PythonPath = slices.Clone(o.Mounts), slices.Clone(o.PythonPath)
	for i := range o.Mounts {
		if o.Mounts[i].FS == nil {
			show(&o.Mounts[i].Dir)
		}
	}
	for i := range o.PythonPath {
		if parent, name := filepath.Dir(o.PythonPath[i]), filepath.Base(o.PythonPath[i]); slices.Contains(libraryRoots, parent) {
			show(&parent)
			o.PythonPath[i] = filepath.Join(parent, name)
		} else {
			show(&o.PythonPath[i])
		}
	}
	slices.Sort(readOnly)
	s.key.readOnly, s.key.maxMemory = strings.Join(slices.Compact(readOnly), "\x00"), o.Limits.MaxMemory
	s.key.shared = o.Limits.MemoryPool
	return nil
}

func resolveRoot(root string) (string, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if err := workdir.Make(root); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}

// join finds the session a worker.
func (s *Session) join(ctx context.Context) (err error) {
	// One that is killed while it starts has cost nothing but time.
	for range 3 {
		s.box = &mailbox{limit: mailboxLimit(&s.options.Limits), arrived: make(chan struct{}, 1)}
		s.process, s.id = place(s.key, s.box)
		select {
		case <-s.process.ready:
			if err := s.prepareOpening(); err != nil {
				s.leave()
				return err
			}
			return nil
		case <-s.process.ended:
			err = fmt.Errorf("its worker process was lost as it started: %w", s.process.loss)
			s.leave()
		case <-ctx.Done():
			s.leave()
			return context.Cause(ctx)
		}
	}
	return err
}

// mailboxLimit is more than an honest worker sends for one request before the host takes any of it.
func mailboxLimit(limits *python.Limits) int64 {
	if limits.MaxMemory < 0 {
		return math.MaxInt64
	}
	return 2*min(limits.MaxMemory, 1<<60) + 4*protocol.MaxFrameBytes
}

func (s *Session) prepareOpening() (err error) {
	o := opening{
		Workspace: s.options.Workspace, Mounts: slices.Clone(s.options.Mounts), PythonPath: s.options.PythonPath,
		Limits: encodeLimits(s.options.Limits), Used: protocol.Usage{Bytes: s.options.DiskUsed, Files: s.options.FilesUsed},
	}
	for i, mount := range o.Mounts {
		if mount.FS == nil {
			continue
		}
		if s.copies == "" {
			if s.copies, err = os.MkdirTemp(s.process.tempDir(), "mounts-"); err != nil {
				return err
			}
		}
		o.Mounts[i] = python.Mount{Path: mount.Path, Dir: filepath.Join(s.copies, fmt.Sprint(i))}
		if err := os.CopyFS(o.Mounts[i].Dir, mount.FS); err != nil {
			return fmt.Errorf("mount %s: %w", mount.Path, err)
		}
	}
	s.unsent, err = json.Marshal(o)
	return err
}

// encodedLimits is some limits, without their pool, and their JSON.
type encodedLimits struct {
	limits python.Limits
	text   json.RawMessage
}

var lastLimits atomic.Pointer[encodedLimits]

func encodeLimits(limits python.Limits) json.RawMessage {
	limits.MemoryPool = nil
	if last := lastLimits.Load(); last != nil && last.limits == limits {
		return last.text
	}
	text, _ := json.Marshal(limits) // it has only numbers
	lastLimits.Store(&encodedLimits{limits, text})
	return text
}

func (s *Session) leave() {
	if s.copies != "" {
		_ = os.RemoveAll(s.copies) // it goes with the worker in any case
	}
	s.process.leave(s.id)
	s.process, s.box, s.copies, s.unsent = nil, nil, "", nil
}

// Run is as [python.Session.Run]. The loss of the worker is an exception in the result.
func (s *Session) Run(ctx context.Context, request python.Request) (python.Result, error) {
	functions, err := calls.Index(request.Functions)
	if err != nil {
		return python.Result{}, err
	}
	ctx, err = s.turns.Take(ctx, &request)
	if err != nil {
		return python.Result{}, err
	}
	defer s.turns.Release(nil)
	if refused := calls.CheckSource(request.Code, &s.options.Limits); refused != nil {
		return *refused, nil
	}
	if s.process != nil && s.process.hasEnded() {
		loss, hadVariables := s.process.loss, s.unsent == nil
		s.leave()
		if hadVariables { // the code would find them missing only after it had done part of its work
			return lost(python.Result{}, "before this call, so the code was not run", loss), nil
		}
	}
	if s.process == nil {
		if err := s.join(ctx); err != nil {
			return python.Result{}, err
		}
	}
	return s.run(ctx, &request, functions)
}

func lost(result python.Result, when string, cause error) python.Result {
	e := &python.Exception{Type: "SystemError", Message: fmt.Sprintf("the session's worker process was lost %s (%v); the next call gets a new one", when, cause)}
	e.Traceback = e.Error() + "\n"
	return python.Result{Stdout: result.Stdout, Stderr: result.Stderr, Images: result.Images, Error: e, ExitCode: 1, Reset: true}
}

// Close is as [python.Session.Close].
func (s *Session) Close() error {
	err := s.turns.Close(func() error {
		if s.process == nil {
			return nil
		}
		defer s.leave()
		if s.unsent != nil {
			return nil
		}
		return s.closeInWorker()
	})
	return errors.Join(err, s.workers.Wait())
}

// closeInWorker waits only if the worker has files to finish.
func (s *Session) closeInWorker() error {
	p := s.process
	defer time.AfterFunc(2*grace(), func() { p.abandon(errStuck) }).Stop()
	if !s.hasExitWork {
		p.sendSoon(s.id, protocol.Frame{Kind: protocol.FrameClose})
		return nil
	}
	p.send(s.id, protocol.Frame{Kind: protocol.FrameClose, ID: closeAwaited})
	for {
		select {
		case <-s.box.arrived:
		case <-p.ended:
			return nil // the files are as the last call left them
		}
		for _, f := range s.box.take() {
			switch {
			case f.Kind != protocol.FrameClosed:
			case len(f.Payload) > 0:
				return errors.New(wire.Clip(string(f.Payload), 2000))
			default:
				return nil
			}
		}
	}
}
