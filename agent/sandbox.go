package agent

import (
	"cmp"
	"context"
	"errors"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/sandbox"
)

// prepareSandbox gives the run its session. The first run opens a sandbox at
// once, to describe it to the model; later ones wait until it is used.
func (r *run) prepareSandbox(ctx context.Context) (err error) {
	c := r.chat
	options := *c.agent.Code
	if options.Session == nil {
		config := options.Sandbox
		config.Workspace = cmp.Or(c.workspace, config.Workspace)
		open := func(ctx context.Context) (sandbox.Session, error) { return sandbox.Open(ctx, config) }
		r.own = ondemand.New(func(ctx context.Context) (sandbox.Session, error) {
			session, err := open(ctx)
			if err == nil {
				c.profile.Store(new(ondemand.ProfileOf(session)))
			}
			return session, err
		}, open)
		if c.profile.Load() == nil {
			if _, err := r.own.Scripts.Get(ctx); err != nil {
				return err
			}
		}
		options.Session = &ondemand.Proxy{Profile: *c.profile.Load(), Find: func(context.Context) *ondemand.Sandbox { return r.own }}
	}
	r.opened, err = sandboa.New(ctx, options)
	return err
}

func (r *run) closeSandbox() (err error) {
	if r.opened != nil {
		err = r.opened.Close()
	}
	if r.own != nil {
		err = errors.Join(err, r.own.Close())
	}
	return err
}
