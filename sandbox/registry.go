package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Factory opens a session. ctx bounds the opening, not the session's life.
type Factory func(ctx context.Context, config Config) (Session, error)

var (
	registryLock sync.RWMutex
	registry     = map[string]Factory{}
)

// Register makes a sandbox available under a name. Call it from an init
// function, as SQL drivers do. It panics if the name is empty or taken.
func Register(name string, factory Factory) {
	registryLock.Lock()
	defer registryLock.Unlock()
	if name == "" || factory == nil {
		panic("sandbox.Register needs a name and a factory")
	}
	if registry[name] != nil {
		panic(fmt.Sprintf("sandbox %q is registered twice", name))
	}
	registry[name] = factory
}

// Names returns the registered names, sorted.
func Names() []string {
	registryLock.RLock()
	defer registryLock.RUnlock()
	return slices.Sorted(maps.Keys(registry))
}

// Open starts a session in the sandbox that config names, with its defaults filled in.
func Open(ctx context.Context, config Config) (Session, error) {
	config, err := config.Resolve(ForSessions)
	if err != nil {
		return nil, err
	}
	registryLock.RLock()
	factory := registry[config.Type]
	registryLock.RUnlock()
	if factory == nil {
		return nil, fmt.Errorf("no sandbox is registered as %q (available: %s); import its package, or add one with sandbox.Register",
			config.Type, cmp.Or(strings.Join(Names(), ", "), "none"))
	}
	if err := config.createWorkspace(); err != nil {
		return nil, err
	}
	session, err := factory(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("sandbox %s: %w", config.Type, err)
	}
	return session, nil
}
