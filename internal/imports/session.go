// Package imports gives a script the modules that it imports, before its first line runs. It installs
// those that are allowed, and moves a session from the interpreter to a machine for those that only a machine has.
package imports

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/sandbox"
)

// Wrap returns a session that does so for inner, which was opened with config, or if config.Moved with config.OnMachine().
// Where config allows neither, it returns inner itself.
func Wrap(inner sandbox.Session, config *sandbox.Config) sandbox.Session {
	if len(config.Packages) == 0 && config.EscalateTo == nil {
		return inner
	}
	s := &session{config: *config}
	s.turns.Init()
	s.current.Store(newPlace(inner, config.Moved && config.EscalateTo != nil))
	return s
}

type session struct {
	config  sandbox.Config
	current atomic.Pointer[place]

	// The call whose turn it is alone uses the fields below.
	turns    calls.Turns
	hasState bool
	// untold are the warnings that wait for the next result.
	untold []string
	// nowhere has the modules that the machine has been found to lack too.
	nowhere map[string]bool
}

// A place is a sandbox in which the session is, or is about to be.
type place struct {
	sandbox.Session
	moved bool
	// present has the modules that a machine has been found to have.
	present map[string]bool
}

func newPlace(inner sandbox.Session, moved bool) *place {
	return &place{inner, moved, map[string]bool{}}
}

func (s *session) mayMove() bool { return s.config.EscalateTo != nil && !s.current.Load().moved }

// Run implements [sandbox.Session].
func (s *session) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	filename := request.Filename
	ctx, err := s.turns.Take(ctx, &request)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer s.turns.Release(nil)
	if !request.Prepared && request.Journal == nil {
		if err := s.provide(ctx, &request); err != nil {
			return sandbox.Result{}, err
		}
	}
	here := s.current.Load()
	if !here.moved { // a machine would count from 1 again, and reuse the names of the scripts before the move
		request.Filename = filename
	}
	request.Prepared, s.hasState = true, true
	result, err := here.Run(ctx, request)
	if result.Reset || err != nil {
		clear(here.present) // the machine may have been replaced
	}
	result.Warnings, s.untold = slices.Concat(s.untold, result.Warnings, s.adviseOn(ctx, &request, result.Error)), nil
	return result, err
}

// inTurn does some work between scripts.
func (s *session) inTurn(ctx context.Context, work func(context.Context) error) error {
	ctx, err := s.turns.TakeAside(ctx)
	if err != nil {
		return err
	}
	defer s.turns.Release(nil)
	return work(ctx)
}

// Describe implements [sandbox.Session].
func (s *session) Describe() sandbox.Description {
	here := s.current.Load()
	d := here.Describe()
	d.Prepare = func(ctx context.Context, request sandbox.Request) error {
		return s.inTurn(ctx, func(ctx context.Context) error { return s.provide(ctx, &request) })
	}
	if d.Sibling != nil {
		d.Sibling = s.sibling
	}
	if s.config.EscalateTo == nil {
		return d
	}
	// The abilities follow the session, and are the same in both places: the move gives the model no further tool.
	d.Shell, d.TransferDirs, d.Files = nil, nil, files{s}
	if d.Moved = here.moved; !d.Moved {
		d.MovesTo = s.config.EscalateTo.Type
	}
	if d.Checkpoints != nil {
		d.Checkpoints = checkpoints{s}
	}
	if d.Installable = s.config.OnMachine().Packages; len(d.Installable) > 0 {
		d.Install, d.Installed = s.install, func() []string { return s.current.Load().installed() }
	}
	return d
}

func (p *place) installed() []string {
	if installed := p.Describe().Installed; installed != nil {
		return installed()
	}
	return nil
}

func (s *session) sibling(ctx context.Context) (sandbox.Session, error) {
	here, config := s.current.Load(), s.config
	open := here.Describe().Sibling
	if open == nil {
		return nil, errors.New("the machine cannot open a second session")
	}
	inner, err := open(ctx)
	if err != nil {
		return nil, err
	}
	config.Moved = here.moved
	return Wrap(inner, &config), nil
}

// install moves the session for packages that only the machine may have, or can run.
func (s *session) install(ctx context.Context, requirements []string) (installed []string, err error) {
	order, err := packages.Allowed(s.config.OnMachine().Packages).Check(requirements)
	if err != nil {
		return nil, err
	}
	installIn := func(p *place) error {
		install := p.Describe().Install
		if install == nil {
			return errors.New("the machine cannot install packages")
		}
		installed, err = install(ctx, requirements)
		return err
	}
	here, allowedHere := s.current.Load(), true
	for _, wanted := range order.Wanted {
		allowedHere = allowedHere && packages.Allowed(s.config.Packages).Has(wanted.Name)
	}
	if here.moved || allowedHere {
		if err := installIn(here); here.moved || !errors.Is(err, packages.ErrCompiled) {
			return installed, err
		}
	}
	err = s.inTurn(ctx, func(inTurn context.Context) error {
		if ctx = inTurn; !s.mayMove() {
			return installIn(s.current.Load())
		}
		return s.move(ctx, func(machine *place) (string, error) {
			if err := s.bringPackages(ctx, machine); err != nil {
				return "", err
			}
			return "to install packages", installIn(machine)
		})
	})
	return installed, err
}

// Close implements [sandbox.Session].
func (s *session) Close() error {
	// The sandbox is closed first, since it may know better than a context how to end a running call.
	first := s.current.Load()
	err := first.Close()
	return errors.Join(err, s.turns.Close(func() error {
		if last := s.current.Load(); last != first {
			return last.Close()
		}
		return nil
	}))
}

type files struct{ session *session }

func (f files) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return f.session.current.Load().Describe().Files.ReadFile(ctx, name)
}

func (f files) WriteFile(ctx context.Context, name string, data []byte) error {
	return f.session.current.Load().Describe().Files.WriteFile(ctx, name, data)
}

type checkpoints struct{ session *session }

func (c checkpoints) Save(ctx context.Context) (saved sandbox.Checkpoint, err error) {
	err = c.session.inTurn(ctx, func(ctx context.Context) (err error) {
		saved, err = c.session.current.Load().Describe().Checkpoints.Save(ctx)
		return err
	})
	return saved, err
}

func (c checkpoints) Load(ctx context.Context, parts [][]byte) (omitted []sandbox.Omission, err error) {
	err = c.session.inTurn(ctx, func(ctx context.Context) (err error) {
		c.session.hasState = true
		omitted, err = c.session.current.Load().Describe().Checkpoints.Load(ctx, parts)
		return err
	})
	return omitted, err
}
