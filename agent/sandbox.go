package agent

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
)

// chatSandbox is what a chat's sandboxes, one for each run, have in common.
type chatSandbox struct {
	config sandbox.Config // resolved, so it names the chat's workspace
	err    error          // of resolving it
	// like describes a sandbox of this kind, once one has been opened.
	like *atomic.Pointer[sandbox.Description]
	// used is what the chat's runs have added to the workspace. Only the run whose turn it is uses it.
	used sandbox.Usage
	// installed is what they have installed, and moved reports that it needed a machine.
	installed []string
	moved     bool
}

func (a *Agent) newChatSandbox(workspace string) *chatSandbox {
	s := &chatSandbox{config: a.options.Code.Sandbox, like: &a.described}
	if workspace != "" { // its first run opens a sandbox, so that a bad path fails then
		s.config.Workspace, s.config.WorkspaceOnDemand = workspace, false
		s.like = new(atomic.Pointer[sandbox.Description])
	}
	s.config, s.err = s.config.Resolve(sandbox.ForSessions)
	s.config.Workspace = workdir.Absolute(s.config.Workspace)
	return s
}

// forRun returns a run's sandbox. The first is opened at once, to describe it to the model; later ones wait until they are used.
func (s *chatSandbox) forRun(ctx context.Context) (sandbox.Session, error) {
	if s.err != nil {
		return nil, s.err
	}
	like := s.like.Load()
	if like == nil {
		return s.open(ctx)
	}
	description := *like
	description.Workspace, description.Packages = s.config.Workspace, slices.Clip(description.Packages)
	for _, pin := range s.installed {
		description.Packages = append(description.Packages, packages.NameOf(pin))
	}
	return ondemand.New(description, s.open), nil
}

func (s *chatSandbox) open(ctx context.Context) (sandbox.Session, error) {
	before := workdir.Measure(s.config.Workspace)
	// What has been deleted between the runs is given back.
	s.used = sandbox.Usage{Bytes: min(s.used.Bytes, before.Bytes), Files: min(s.used.Files, before.Files)}
	config := s.config
	config.Used, config.Moved = s.used, config.Moved || s.moved
	session, err := sandbox.Open(ctx, config)
	if err != nil {
		return nil, err
	}
	d := session.Describe()
	if !s.moved { // other chats are described like it
		s.like.Store(&d)
	}
	// What cannot be had now is installed when a script imports it, which also says why if that fails.
	_, _ = packages.Allowed(d.Installable).Restore(ctx, d.Install, s.installed)
	return metered{session, s, before}, nil
}

// metered adds what its session has written and installed to what the chat has.
type metered struct {
	sandbox.Session
	chat   *chatSandbox
	before sandbox.Usage
}

func (m metered) Close() error {
	if d := m.Describe(); d.Installed != nil && len(d.Installed()) > 0 {
		m.chat.installed, m.chat.moved = d.Installed(), d.Moved
	}
	err := m.Session.Close()
	after, used := workdir.Measure(m.chat.config.Workspace), &m.chat.used
	used.Bytes = max(0, used.Bytes+after.Bytes-m.before.Bytes)
	used.Files = max(0, used.Files+after.Files-m.before.Files)
	return err
}

// prepareSandbox gives the run a session of its own.
func (r *run) prepareSandbox(ctx context.Context) (err error) {
	options := *r.chat.agent.Code
	options.Names = &r.chat.names
	if stored := r.chat.stored; stored != nil {
		options.Store, options.Name, options.Setup = stored.Held(), stored.Name, stored.Setup
		if r.chat.workspace != "" {
			options.Sandbox.Workspace, options.Sandbox.WorkspaceOnDemand = r.chat.workspace, false
		}
	} else if options.Session == nil {
		if r.own, err = r.chat.sandbox.forRun(ctx); err != nil {
			return err
		}
		options.Session = r.own
	}
	r.opened, err = sandboa.New(ctx, options)
	return err
}

func (r *run) closeSandbox() (err error) {
	if r.own != nil {
		err = r.own.Close()
	}
	if r.opened != nil {
		err = errors.Join(err, r.opened.Close())
	}
	return err
}
