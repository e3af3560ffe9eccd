package ondemand

import (
	"context"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/sandbox"
)

// Sandbox is the session in which scripts run, and the one apart, with the same files, for tools that are written in Python.
type Sandbox struct {
	Scripts, Tools Session
}

// New returns a sandbox that open opens. Where that is not a machine, another opens the tools' session.
func New(open, another Opener) *Sandbox {
	s := new(Sandbox)
	s.Scripts.open = open
	s.Tools.open = func(ctx context.Context) (sandbox.Session, error) {
		scripts, err := s.Scripts.Get(ctx)
		if err != nil {
			return nil, err
		}
		if machine, ok := scripts.(*guest.Session); ok {
			return machine.Sibling(), nil
		}
		return another(ctx)
	}
	return s
}

// Open returns the scripts' session, or an error that a model can act on.
func (s *Sandbox) Open(ctx context.Context) (sandbox.Session, error) {
	session, err := s.Scripts.Get(ctx)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the sandbox did not open, so nothing was run: %w", err)
	}
	return session, err
}

// Close ends what is running or opening, and frees both sessions.
func (s *Sandbox) Close() error { return errors.Join(s.Scripts.Close(), s.Tools.Close()) }
