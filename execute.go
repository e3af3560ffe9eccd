package sandboa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/internal/machine/precheck"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/subprocess" // the default machine
)

// CodeOptions are the options of one call of [ExecuteCode].
type CodeOptions struct {
	// Language is python (the default), bash, sh, javascript or node.
	Language string
	// SkipSecurityCheck leaves out the static pre-check (checkSecurity: false).
	SkipSecurityCheck bool
	// RunIn is the sandbox for this call, in place of the agent's. A Config with
	// no Type means "subprocess"; [sandbox.ParseConfig] reads one from JSON.
	RunIn *sandbox.Config
	// Stdout and Stderr receive output as it comes. Where one is nil, the result holds it.
	Stdout, Stderr io.Writer
}

// SecurityWarning is a finding of the static pre-check. It never stops a run.
type SecurityWarning struct {
	// Pattern names what was found, such as os.system.
	Pattern string `json:"pattern"`
	Message string `json:"message"`
	// Severity is medium, high or critical.
	Severity string `json:"severity"`
	Line     int    `json:"line"`
}

// ExecuteCode runs one snippet in a new sandbox, which options.RunIn names. A
// fault of the code, or a limit that it reaches, is a result. The pre-check's
// findings, if any, are a slice of [SecurityWarning] in the metadata, under "securityWarnings".
func ExecuteCode(ctx context.Context, code string, options CodeOptions) (sandbox.Execution, error) {
	var executor Executor
	execution, err := executor.ExecuteCode(ctx, code, options)
	return execution, errors.Join(err, executor.Close())
}

// Executor runs snippets for one owner, such as an agent. With PersistFiles, that
// owner's calls whose configurations are equal share their files, until Close. It
// is safe for concurrent use, and must not be copied after its first use.
type Executor struct {
	// Sandbox is where a call runs unless it names another. It may be nil.
	Sandbox *sandbox.Config

	lock    sync.Mutex
	runners map[any]sandbox.Runner // by the identity of a configuration that keeps files, or else by the running call
	closed  bool
}

// ExecuteCode is as the function [ExecuteCode], with a default sandbox.
func (e *Executor) ExecuteCode(ctx context.Context, code string, options CodeOptions) (sandbox.Execution, error) {
	given := cmp.Or(options.RunIn, e.Sandbox)
	if given == nil {
		return sandbox.Execution{}, errors.New("no sandbox is configured; name one on the call, as in CodeOptions{RunIn: &sandbox.Config{Type: \"subprocess\"}}, " +
			"or give the agent or the Executor one for every call")
	}
	config, err := given.Resolve(sandbox.ForSnippets)
	if err != nil {
		return sandbox.Execution{}, err
	}
	var key any = &config
	if config.PersistFiles {
		key = identity(config)
	} else {
		defer e.forget(key)
	}
	runner, err := e.runner(key, config)
	if err != nil {
		return sandbox.Execution{}, err
	}
	var warnings []SecurityWarning
	if !options.SkipSecurityCheck {
		for _, warning := range precheck.Scan(code, options.Language) {
			warnings = append(warnings, SecurityWarning(warning))
		}
	}
	ctx, span := telemetry.StartSnippet(ctx, config.Type, code)
	execution, err := runner.Execute(ctx, sandbox.Snippet{Code: code, Language: options.Language, Stdout: options.Stdout, Stderr: options.Stderr})
	span.EndScript(ctx, execution.ExitCode, snippetFault(execution), err)
	if len(warnings) > 0 && execution.Metadata != nil {
		execution.Metadata["securityWarnings"] = warnings
	}
	return execution, err
}

// identity is the same for configurations that differ only in spelling, or in how their sandbox comes to be open.
func identity(c sandbox.Config) string {
	c.Pool, c.Progress = nil, nil
	for _, field := range reflect.ValueOf(&c).Elem().Fields() {
		if kind := field.Kind(); (kind == reflect.Map || kind == reflect.Slice) && field.Len() == 0 && field.CanSet() {
			field.SetZero()
		}
	}
	return fmt.Sprintf("%#v", c)
}

// runner opens nothing: a runner does that when a snippet needs it.
func (e *Executor) runner(key any, config sandbox.Config) (sandbox.Runner, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.closed {
		return nil, python.ErrClosed
	}
	if e.runners[key] == nil {
		runner, err := sandbox.NewRunner(config)
		if err != nil {
			return nil, err
		}
		if e.runners == nil {
			e.runners = map[any]sandbox.Runner{}
		}
		e.runners[key] = runner
	}
	return e.runners[key], nil
}

// forget drops a runner that keeps no files, and so holds nothing once its snippet has ended.
func (e *Executor) forget(key any) {
	e.lock.Lock()
	defer e.lock.Unlock()
	delete(e.runners, key)
}

// Close ends the running snippets, and removes the files that were kept between calls.
func (e *Executor) Close() error {
	e.lock.Lock()
	runners := slices.Collect(maps.Values(e.runners))
	e.runners, e.closed = nil, true
	e.lock.Unlock()
	var closing sync.WaitGroup
	failures := make([]error, len(runners))
	for i, runner := range runners {
		closing.Go(func() { failures[i] = runner.Close() })
	}
	closing.Wait()
	return errors.Join(failures...)
}
