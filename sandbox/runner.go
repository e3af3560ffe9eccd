package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
)

// Runner executes snippets that share files, and nothing else. It is safe for concurrent use.
type Runner interface {
	// Execute runs one snippet. A fault of the code, or a limit that it reaches, is
	// an Execution; an error means that ctx ended or the code could not be started.
	Execute(ctx context.Context, snippet Snippet) (Execution, error)
	// Close ends what is running and frees the runner.
	Close() error
}

// Snippet is a whole program.
type Snippet struct {
	Code string
	// Language is python, bash, sh, javascript or node, or whatever else the runner knows.
	Language string
	// Stdout and Stderr receive output as it comes. Where one is nil, the Execution holds it.
	Stdout, Stderr io.Writer
}

// Execution is what became of a [Snippet].
type Execution struct {
	Success  bool   `json:"success"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exitCode"`
	// Metadata has "sandboxType", the machine's own entries and those of
	// Config.Metadata, and "limit" if a [Limit] ended the code.
	Metadata map[string]any `json:"metadata"`
}

// RunnerFactory opens a runner. ctx bounds the opening, not the runner's life.
type RunnerFactory func(ctx context.Context, config Config) (Runner, error)

var (
	runners        = map[string]RunnerFactory{}
	languageChecks = map[string]func(language string) error{}
)

// RegisterRunner makes a runner available under a name. Call it from an init
// function. It panics if the name is empty or taken.
func RegisterRunner(name string, factory RunnerFactory) {
	registryLock.Lock()
	defer registryLock.Unlock()
	if name == "" || factory == nil {
		panic("sandbox.RegisterRunner needs a name and a factory")
	}
	if runners[name] != nil {
		panic(fmt.Sprintf("runner %q is registered twice", name))
	}
	runners[name] = factory
}

// RegisterLanguageCheck lets the runner of that name refuse a language, in lower case, before
// anything is opened for it. Call it from an init function. A runner without one is given every language.
func RegisterLanguageCheck(name string, check func(language string) error) {
	registryLock.Lock()
	defer registryLock.Unlock()
	languageChecks[name] = check
}

// RunnerNames returns the names of the registered runners, sorted.
func RunnerNames() []string {
	registryLock.RLock()
	defer registryLock.RUnlock()
	return slices.Sorted(maps.Keys(runners))
}

// NewRunner returns a runner of the type that config names, "subprocess" by
// default. Each snippet gets a new sandbox, unless config.PersistFiles is set.
func NewRunner(config Config) (Runner, error) {
	config, err := config.Resolve(ForSnippets)
	if err != nil {
		return nil, err
	}
	registryLock.RLock()
	factory, checkLanguage := runners[config.Type], languageChecks[config.Type]
	registryLock.RUnlock()
	if factory == nil {
		return nil, fmt.Errorf("no runner is registered for the sandbox type %q (available: %s); import its package, "+
			"or add one with sandbox.RegisterRunner or machine.Register", config.Type, cmp.Or(strings.Join(RunnerNames(), ", "), "none"))
	}
	if err := config.createWorkspace(); err != nil {
		return nil, err
	}
	r := &lazyRunner{config: config, factory: factory, checkLanguage: checkLanguage, opening: make(chan struct{}, 1)}
	r.life, r.end = context.WithCancel(context.Background())
	return r, nil
}

// lazyRunner opens a registered runner when a snippet needs one.
type lazyRunner struct {
	config  Config
	factory RunnerFactory
	life    context.Context
	end     context.CancelFunc

	checkLanguage func(string) error // may be nil

	inUse   sync.RWMutex  // shared by the running calls
	opening chan struct{} // holds a token while kept is looked at or opened
	kept    Runner
}

func (r *lazyRunner) Execute(ctx context.Context, snippet Snippet) (execution Execution, err error) {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	if r.life.Err() != nil {
		return execution, protocol.ErrClosed
	}
	snippet.Language = strings.ToLower(cmp.Or(snippet.Language, "python"))
	if r.checkLanguage != nil {
		if err := r.checkLanguage(snippet.Language); err != nil {
			return execution, err
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(protocol.ErrClosed) })()
	runner, err := r.open(ctx)
	if err != nil {
		return execution, fmt.Errorf("sandbox %s: %w", r.config.Type, err)
	}
	if !r.config.PersistFiles {
		defer func() { err = errors.Join(err, runner.Close()) }()
	}
	execution, err = runner.Execute(ctx, snippet)
	metadata := map[string]any{}
	maps.Copy(metadata, r.config.Metadata)
	maps.Copy(metadata, execution.Metadata)
	metadata["sandboxType"] = r.config.Type
	execution.Metadata = metadata
	return execution, err
}

func (r *lazyRunner) open(ctx context.Context) (Runner, error) {
	if !r.config.PersistFiles {
		return r.factory(ctx, r.config)
	}
	select {
	case r.opening <- struct{}{}:
		defer func() { <-r.opening }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if r.kept == nil {
		runner, err := r.factory(ctx, r.config)
		if err != nil {
			return nil, err
		}
		r.kept = runner
	}
	return r.kept, nil
}

func (r *lazyRunner) Close() error {
	r.end()
	r.inUse.Lock()
	defer r.inUse.Unlock()
	kept := r.kept
	if r.kept = nil; kept == nil {
		return nil
	}
	return kept.Close()
}
