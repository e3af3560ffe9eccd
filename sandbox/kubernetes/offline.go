package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// A pod is offline only if a NetworkPolicy says so and the cluster's network plugin obeys it. Neither check
// is enough alone: a cluster accepts policies that nothing enforces, and a probe also fails when only its target is shut.

// confirmOffline returns how long after its start a new offline pod may still have a network.
func (c *cluster) confirmOffline(ctx context.Context, config sandbox.Config, s settings) (lag time.Duration, err error) {
	// Other nodes and runtimes may have another network.
	key := fmt.Sprintf("%q", []any{c.config.Host, c.namespace, s.runtimeClass, s.nodeSelector})
	known, _ := enforcements.LoadOrStore(key, newEnforcement())
	lag, err = known.(*enforcement).confirm(ctx, func() (time.Duration, error) { return c.probe(ctx, config, s) })
	if err == nil {
		err = c.checkPolicies(ctx, podLabels(s, offline))
	}
	switch {
	case err == nil:
		return lag, nil
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	}
	return 0, fmt.Errorf(`cannot make sure that a pod in the namespace %q has no network ("network": true does without that): %w`, c.namespace, err)
}

var errReached = errors.New("an offline pod reached another pod; apply the NetworkPolicy in deploy/sandboxes.yaml, " +
	"and use a network plugin that enforces policies, such as Calico or Cilium")

var enforcements sync.Map // an *enforcement for each place where pods run

// enforcement is what this process has learnt about whether policies are enforced.
type enforcement struct {
	turn      chan struct{} // its holder alone uses the rest
	confirmed bool
	lag       time.Duration
	reachedAt time.Time
}

func newEnforcement() *enforcement { return &enforcement{turn: make(chan struct{}, 1)} }

// confirm probes until one probe succeeds. A network that is found open is not probed again
// for a while, to spare those who waited their turn. Any other failure is forgotten.
func (e *enforcement) confirm(ctx context.Context, probe func() (time.Duration, error)) (time.Duration, error) {
	const refuseFor = 30 * time.Second
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
	switch {
	case e.confirmed:
		return e.lag, nil
	case time.Since(e.reachedAt) < refuseFor:
		return 0, errReached
	}
	lag, err := probe()
	if errors.Is(err, errReached) {
		e.reachedAt = time.Now()
	}
	e.confirmed, e.lag = err == nil, lag
	return lag, err
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
