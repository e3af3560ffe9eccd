// Package durable keeps a session in a store, so that any process can go on with it.
//
// A [Session] wraps a sandbox that is only a cache: the store has the truth. Each use is a [Turn], which
// takes the session's lease, brings the sandbox up to date if another process has been there, and
// writes what happens before it has any effect outside. docs/formats.md describes what is stored.
package durable

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// Session is a [sandbox.Session] that outlives its process. Between turns it holds no lease.
type Session struct {
	store  store.Store
	name   string
	config sandbox.Config
	open   sandbox.Factory
	own    *ownFiles // nil if the user named the workspace

	turn   chan struct{} // holds a token during a turn
	closed chan struct{}
	close  sync.Once

	// Only the holder of the turn uses these.
	revision                   string
	filesReady, variablesReady bool
	used                       bool // the sandbox is no longer as it was opened

	lock        sync.Mutex
	inner       sandbox.Session // nil when it has been put away
	siblings    []*sandbox.Session
	description sandbox.Description
	pins        []string

	// inScript is held for reading by whatever uses the sandbox beside a running script, as its tools do.
	inScript sync.RWMutex
	running  *run
}

// Open opens the session of that name, which is stored when it is first used. If config names
// no workspace, the session has files of its own. It also returns the session's [Turn.Notes].
func Open(ctx context.Context, in store.Store, name string, config sandbox.Config, open sandbox.Factory) (*Session, []byte, error) {
	if err := store.CheckName(name); err != nil {
		return nil, nil, err
	}
	s := &Session{store: in, name: name, config: config, open: open, turn: make(chan struct{}, 1), closed: make(chan struct{})}
	h, err := unleased(in, name).head(ctx)
	if err != nil {
		return nil, nil, s.about(err)
	}
	if config.Workspace == "" {
		if s.own, err = newOwnFiles(); err != nil {
			return nil, nil, err
		}
		s.config.Workspace, s.config.WorkspaceRoot, s.config.WorkspaceOnDemand = s.own.dir, s.own.root, true
	}
	if err = checkApart(in, &config); err == nil {
		_, err = s.sandbox(ctx, &h)
	}
	if d := &s.description; err == nil && d.Checkpoints == nil && !d.Replays {
		err = errors.New("this sandbox cannot save its variables, so its session cannot be durable")
	}
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	return s, h.Notes, nil
}

func (s *Session) about(err error) error { return about(s.name, err) }

// about names the session in an error, unless the store has done so.
func about(name string, err error) error {
	if err == nil || strings.HasPrefix(err.Error(), fmt.Sprintf("session %q: ", name)) {
		return err
	}
	return fmt.Errorf("session %q: %w", name, err)
}

// sandbox returns the sandbox, opening one if need be.
func (s *Session) sandbox(ctx context.Context, h *head) (sandbox.Session, error) {
	if s.own != nil && !s.used && s.config.Used != h.usage() { // its quota must count the files that are stored
		_ = s.closeSandbox() // it has done nothing
		s.config.Used = h.usage()
	}
	if !s.used && s.config.Moved != h.Moved {
		_ = s.closeSandbox() // it has done nothing
	}
	s.config.Moved = h.Moved
	s.notePackages(h)
	if inner := s.opened(); inner != nil {
		return inner, nil
	}
	inner, err := s.open(ctx, s.config)
	if err != nil {
		return nil, err
	}
	description := inner.Describe()
	s.lock.Lock()
	defer s.lock.Unlock()
	s.inner, s.description = inner, description
	return inner, nil
}

func (s *Session) opened() sandbox.Session {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.inner
}

func (s *Session) closeSandbox() (err error) {
	s.lock.Lock()
	var sessions []sandbox.Session
	for _, sibling := range s.siblings {
		sessions, *sibling = append(sessions, *sibling), nil
	}
	if s.inner != nil {
		sessions = append(sessions, s.inner)
		s.description = s.wrapAbilities(s.description) // or it would keep the sandbox's memory
	}
	s.inner, s.siblings = nil, nil
	s.lock.Unlock()
	for _, session := range sessions {
		err = errors.Join(err, session.Close())
	}
	return err
}

// forget drops all that this process holds of the session. The next turn finds it in the store.
func (s *Session) forget() error {
	err := s.closeSandbox()
	if s.own != nil {
		err = errors.Join(err, s.own.clear())
	}
	s.used, s.filesReady, s.variablesReady = false, false, false
	return err
}

// Run implements [sandbox.Session].
func (s *Session) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	t, err := s.Begin(ctx, true)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer t.End()
	outcome, err := t.Run(ctx, request, Script{})
	return outcome.Result, err
}

// Suspends reports whether a script can wait in the store for an approval. On a machine it cannot.
func (s *Session) Suspends() bool { return s.describeSandbox().Replays }

func (s *Session) describeSandbox() sandbox.Description {
	s.lock.Lock()
	inner, description := s.inner, s.description
	s.lock.Unlock()
	if inner != nil {
		return inner.Describe()
	}
	return description
}

// Describe implements [sandbox.Session].
func (s *Session) Describe() sandbox.Description {
	d := s.wrapAbilities(s.describeSandbox())
	d.Checkpoints, d.Replays = nil, false // they would go round the store
	return d
}

// Inspect describes the session as it is stored.
func (s *Session) Inspect(ctx context.Context) (Stored, error) { return Inspect(ctx, s.store, s.name) }

// Close frees what this process holds. A script that is running is left as a crash would leave it, to be resumed.
func (s *Session) Close() (err error) {
	s.close.Do(func() {
		close(s.closed)
		s.turn <- struct{}{} // never given back
		err = s.forget()
		if s.own != nil {
			err = errors.Join(err, s.own.release())
		}
	})
	return err
}

func (s *Session) takeTurn(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case s.turn <- struct{}{}:
	case <-s.closed:
		return protocol.ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case <-s.closed:
		<-s.turn
		return protocol.ErrClosed
	default:
		return nil
	}
}
