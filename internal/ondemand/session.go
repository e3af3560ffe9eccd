package ondemand

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sandboa/sandboa/sandbox"
)

// Session is a [sandbox.Session] that opens the one it stands for when that is first used.
type Session struct {
	Opening
	description sandbox.Description
}

// New returns a session that is described like another of the same configuration, and that has opened nothing.
func New(like sandbox.Description, open Opener) *Session {
	s := &Session{Opening: Opening{Opener: open}, description: like}
	d := &s.description
	if d.Files != nil {
		d.Files = files{s}
	}
	if d.Shell != nil {
		d.Shell = shell{s, like.Shell.Info()}
	}
	if d.Install != nil {
		d.Install = s.install
	}
	if d.Checkpoints != nil {
		d.Checkpoints = checkpoints{s}
	}
	if d.Installed != nil {
		d.Installed = s.installed
	}
	if d.Prepare != nil {
		d.Prepare = s.prepare
	}
	if d.Sibling != nil {
		d.Sibling = s.sibling
	}
	return s
}

// Open returns the session that s stands for, or an error that a model can act on.
func (s *Session) Open(ctx context.Context) (sandbox.Session, error) {
	session, err := s.Get(ctx)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the sandbox did not open, so nothing was run: %w", err)
	}
	return session, err
}

// Run implements [sandbox.Session].
func (s *Session) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	session, err := s.Open(ctx)
	if err != nil {
		return sandbox.Result{}, err
	}
	return session.Run(ctx, request)
}

// Describe implements [sandbox.Session].
func (s *Session) Describe() sandbox.Description { return s.description }

var errUnlike = errors.New("the sandbox that opened lacks an ability that it was described with")

// opened returns the description of the session that s stands for.
func (s *Session) opened(ctx context.Context) (sandbox.Description, error) {
	session, err := s.Open(ctx)
	if err != nil {
		return sandbox.Description{}, err
	}
	d, like := session.Describe(), &s.description
	if d.Files == nil && like.Files != nil || d.Shell == nil && like.Shell != nil ||
		d.Install == nil && like.Install != nil || d.Sibling == nil && like.Sibling != nil || d.Checkpoints == nil && like.Checkpoints != nil {
		return d, errUnlike
	}
	return d, nil
}

func (s *Session) install(ctx context.Context, requirements []string) ([]string, error) {
	d, err := s.opened(ctx)
	if err != nil {
		return nil, err
	}
	return d.Install(ctx, requirements)
}

func (s *Session) installed() []string {
	if session := s.Opened(); session != nil {
		if installed := session.Describe().Installed; installed != nil {
			return installed()
		}
	}
	return nil
}

func (s *Session) prepare(ctx context.Context, request sandbox.Request) error {
	d, err := s.opened(ctx)
	if err != nil || d.Prepare == nil {
		return err
	}
	return d.Prepare(ctx, request)
}

func (s *Session) sibling(ctx context.Context) (sandbox.Session, error) {
	d, err := s.opened(ctx)
	if err != nil {
		return nil, err
	}
	return d.Sibling(ctx)
}

type checkpoints struct{ session *Session }

func (c checkpoints) Save(ctx context.Context) (sandbox.Checkpoint, error) {
	d, err := c.session.opened(ctx)
	if err != nil {
		return sandbox.Checkpoint{}, err
	}
	return d.Checkpoints.Save(ctx)
}

func (c checkpoints) Load(ctx context.Context, parts [][]byte) ([]sandbox.Omission, error) {
	d, err := c.session.opened(ctx)
	if err != nil {
		return nil, err
	}
	return d.Checkpoints.Load(ctx, parts)
}

type files struct{ session *Session }

func (f files) ReadFile(ctx context.Context, name string) ([]byte, error) {
	d, err := f.session.opened(ctx)
	if err != nil {
		return nil, err
	}
	return d.Files.ReadFile(ctx, name)
}

func (f files) WriteFile(ctx context.Context, name string, data []byte) error {
	d, err := f.session.opened(ctx)
	if err != nil {
		return err
	}
	return d.Files.WriteFile(ctx, name, data)
}

type shell struct {
	session *Session
	like    sandbox.MachineInfo
}

func (s shell) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	d, err := s.session.opened(ctx)
	if err != nil {
		return sandbox.Execution{}, err
	}
	return d.Shell.Execute(ctx, snippet)
}

func (s shell) Run(ctx context.Context, command sandbox.Command) (sandbox.Execution, error) {
	d, err := s.session.opened(ctx)
	if err != nil {
		return sandbox.Execution{}, err
	}
	return d.Shell.Run(ctx, command)
}

func (s shell) Put(ctx context.Context, name string, content io.Reader) error {
	d, err := s.session.opened(ctx)
	if err != nil {
		return err
	}
	return d.Shell.Put(ctx, name, content)
}

func (s shell) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	d, err := s.session.opened(ctx)
	if err != nil {
		return nil, err
	}
	return d.Shell.Get(ctx, name)
}

func (s shell) Info() sandbox.MachineInfo {
	if session := s.session.Opened(); session != nil {
		if shell := session.Describe().Shell; shell != nil {
			return shell.Info()
		}
	}
	return s.like
}
