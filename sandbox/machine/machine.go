// Package machine turns a [sandbox.Machine] into a whole sandbox: a stateful
// Python session with host tools, a runner for ExecuteCode, and workspace tools.
// It also keeps machines of any type ready, in a [Pool].
package machine

import (
	"context"
	"sync"

	"github.com/sandboa/sandboa/internal/imports"
	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/sandbox"
)

var openers sync.Map // a guest.Opener for each name

// Register makes a machine available under a name, to [sandbox.Open] and to
// [sandbox.NewRunner]. Call it from an init function; it panics if the name is taken.
//
// open gets a configuration whose defaults are filled in. It decodes its own keys
// with [sandbox.Config.DecodeSettings]. ctx bounds the opening, not the machine's
// life. The guest needs sh, and CPython 3.9 or newer as python3.
func Register(name string, open func(ctx context.Context, config sandbox.Config) (sandbox.Machine, error)) {
	sandbox.Register(name, func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		m, err := guest.Open(ctx, config, open)
		if err != nil {
			return nil, err
		}
		session, err := m.OpenSession(ctx)
		if err != nil {
			return nil, err
		}
		return imports.Wrap(session, &config), nil
	})
	sandbox.RegisterRunner(name, func(ctx context.Context, config sandbox.Config) (sandbox.Runner, error) {
		m, err := guest.Open(ctx, config, open)
		if err != nil {
			return nil, err
		}
		m.StopWarmWorker()
		return m, nil
	})
	sandbox.RegisterLanguageCheck(name, guest.CheckLanguage)
	openers.Store(name, open)
}
