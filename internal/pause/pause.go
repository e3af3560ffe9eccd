// Package pause has timeouts that stand still while a person is being waited for.
package pause

import (
	"context"
	"sync"
	"time"
)

type clockKey struct{}

type clock struct {
	outer *clock

	lock    sync.Mutex
	timer   *time.Timer
	left    time.Duration // as of started
	started time.Time
	holds   int
	over    bool
}

// WithTimeout is like [context.WithTimeoutCause], except that [Hold] stops the
// clock. The context therefore has no deadline of its own.
func WithTimeout(parent context.Context, timeout time.Duration, cause error) (context.Context, context.CancelFunc) {
	c := &clock{left: timeout, started: time.Now()}
	c.outer, _ = parent.Value(clockKey{}).(*clock)
	ctx, cancel := context.WithCancelCause(context.WithValue(parent, clockKey{}, c))
	c.timer = time.AfterFunc(timeout, func() { cancel(cause) })
	return ctx, func() {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.over = true
		c.timer.Stop()
		cancel(nil)
	}
}

// Hold stops every timeout above ctx until release is called. Holds may overlap.
func Hold(ctx context.Context) (release func()) {
	innermost, _ := ctx.Value(clockKey{}).(*clock)
	innermost.addHolds(1)
	return func() { innermost.addHolds(-1) }
}

func (c *clock) addHolds(n int) {
	for ; c != nil; c = c.outer {
		c.lock.Lock()
		if c.holds == 0 {
			c.timer.Stop()
			c.left -= time.Since(c.started)
		}
		if c.holds += n; c.holds == 0 && !c.over {
			c.started = time.Now()
			c.timer.Reset(c.left)
		}
		c.lock.Unlock()
	}
}
