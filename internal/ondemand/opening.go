// Package ondemand opens sandboxes when they are first needed. Opening one can
// be slow, fail or cost money, so nobody waits on a lock for it, and a prompt
// can be written without it.
package ondemand

import (
	"context"
	"fmt"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
)

// Opener opens a session. ctx bounds the opening, not the session's life.
type Opener func(ctx context.Context) (sandbox.Session, error)

// Opening holds a session that opens with its first use. It is safe for concurrent use.
type Opening struct {
	Opener Opener

	lock   sync.Mutex
	latest *attempt // nil before the first, and after a failure
	closed bool
}

type attempt struct {
	cancel  context.CancelCauseFunc
	done    chan struct{}
	session sandbox.Session
	err     error
}

// Get waits for the session. An opening outlasts a caller who gives up, so that
// the next one does not start from nothing; one that failed is tried again.
func (s *Opening) Get(ctx context.Context) (sandbox.Session, error) {
	a, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	select {
	case <-a.done:
		return a.session, a.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Opened returns the session if it is open, and otherwise nil.
func (s *Opening) Opened() sandbox.Session {
	s.lock.Lock()
	a := s.latest
	s.lock.Unlock()
	if a == nil {
		return nil
	}
	select {
	case <-a.done:
		return a.session
	default:
		return nil
	}
}

func (s *Opening) start(ctx context.Context) (*attempt, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	switch {
	case s.closed:
		return nil, protocol.ErrClosed
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case s.latest == nil:
		s.latest = &attempt{done: make(chan struct{})}
		ctx, s.latest.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
		go s.try(ctx, s.latest)
	}
	return s.latest, nil
}

func (s *Opening) try(ctx context.Context, a *attempt) {
	defer close(a.done)
	defer func() {
		if cause := recover(); cause != nil {
			a.err = fmt.Errorf("the sandbox panicked: %v", cause)
		}
		if a.err != nil {
			s.lock.Lock()
			defer s.lock.Unlock()
			s.latest = nil
		}
	}()
	session, err := s.Opener(ctx)
	if err != nil {
		a.err = err
		return
	}
	a.session = session
}

// Close cancels an opening that is under way, and closes the session if there is one.
func (s *Opening) Close() error {
	s.lock.Lock()
	a := s.latest
	s.latest, s.closed = nil, true
	s.lock.Unlock()
	if a == nil {
		return nil
	}
	a.cancel(protocol.ErrClosed)
	if <-a.done; a.err != nil {
		return nil
	}
	return a.session.Close()
}
