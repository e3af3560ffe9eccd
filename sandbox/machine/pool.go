package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/sandbox"
)

// PoolOptions configure a [Pool].
type PoolOptions struct {
	// Size is how many machines are kept ready. The default is 1.
	Size int
	// Imports are modules that each one's Python has loaded, so that a script's own import of them is instant.
	Imports []string
}

// Pool keeps machines running, so that a session or a snippet need not wait for one.
// Set it as the Pool of the [sandbox.Config] that it was made with. A machine that is
// taken is replaced in the background, and is never given to anybody else. When none
// is ready, or the configuration now asks for another kind, one is opened as usual.
//
// A pooled machine starts before its workspace is known, so the workspace's files
// are copied to it before each call and back after it.
type Pool struct{ pool *guest.Pool }

const maxPoolSize = 1000

// NewPool returns once the pool is full. ctx bounds that wait, not the pool's life. A config with no Type means "subprocess".
func NewPool(ctx context.Context, config sandbox.Config, options PoolOptions) (*Pool, error) {
	if options.Size < 0 || options.Size > maxPoolSize {
		return nil, fmt.Errorf("the pool's size is %d; it must be from 1 to %d", options.Size, maxPoolSize)
	}
	config, err := config.Resolve(sandbox.ForSnippets)
	if err != nil {
		return nil, err
	}
	open, registered := openers.Load(config.Type)
	if !registered {
		return nil, fmt.Errorf("a pool needs a machine, and none is registered as %q; import its package, or add one with machine.Register", config.Type)
	}
	if config.Keep {
		return nil, errors.New("a pool would leave its unused machines behind; turn autoCleanup on, or do without the pool")
	}
	pool, err := guest.NewPool(ctx, config, open.(guest.Opener), cmp.Or(options.Size, 1), options.Imports)
	if err != nil {
		return nil, fmt.Errorf("sandbox %s: %w", config.Type, err)
	}
	return &Pool{pool}, nil
}

// Take implements [sandbox.Pool].
func (p *Pool) Take(config sandbox.Config) sandbox.Machine { return p.pool.Take(config) }

// Close removes the machines that are waiting. Those that were taken stay with their owners.
func (p *Pool) Close() error { return p.pool.Close() }
