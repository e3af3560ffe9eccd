package sandboa

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sandboa/sandboa/internal/precheck"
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

// Executor runs snippets for one owner, such as an agent. A sandbox with
// PersistFiles keeps its files between that owner's calls, until Close. It is
// safe for concurrent use.
type Executor struct {
	// Sandbox is where a call runs unless it names another. It may be nil.
	Sandbox *sandbox.Config

	lock    sync.Mutex
	runners map[string]sandbox.Runner
	closed  bool
}

// ExecuteCode is as the function [ExecuteCode], with a default sandbox.
func (e *Executor) ExecuteCode(ctx context.Context, code string, options CodeOptions) (sandbox.Execution, error) {
	runner, err := e.runner(options.RunIn)
	if err != nil {
		return sandbox.Execution{}, err
	}
	var warnings []SecurityWarning
	if !options.SkipSecurityCheck {
		for _, warning := range precheck.Scan(code, options.Language) {
			warnings = append(warnings, SecurityWarning(warning))
		}
	}
	execution, err := runner.Execute(ctx, sandbox.Snippet{Code: code, Language: options.Language, Stdout: options.Stdout, Stderr: options.Stderr})
	if len(warnings) > 0 && execution.Metadata != nil {
		execution.Metadata["securityWarnings"] = warnings
	}
	return execution, err
}

func (e *Executor) runner(config *sandbox.Config) (sandbox.Runner, error) {
	if config == nil {
		config = e.Sandbox
	}
	if config == nil {
		return nil, errors.New("no sandbox is configured; name one on the call, as in CodeOptions{RunIn: &sandbox.Config{Type: \"subprocess\"}}, " +
			"or give the agent or the Executor one for every call")
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.closed {
		return nil, python.ErrClosed
	}
	// Equal configurations share a runner, and so their files.
	key := fmt.Sprintf("%#v", *config)
	if e.runners[key] == nil {
		runner, err := sandbox.NewRunner(*config)
		if err != nil {
			return nil, err
		}
		if e.runners == nil {
			e.runners = map[string]sandbox.Runner{}
		}
		e.runners[key] = runner
	}
	return e.runners[key], nil
}

// Close ends the running snippets, and removes the files that were kept between calls.
func (e *Executor) Close() (err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	for _, runner := range e.runners {
		err = errors.Join(err, runner.Close())
	}
	e.runners, e.closed = nil, true
	return err
}
