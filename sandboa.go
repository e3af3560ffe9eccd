// Package sandboa lets an LLM agent write a program instead of calling one tool
// at a time. It turns Go tools into async functions of a sandboxed Python
// session, and gives the model one tool, run_python, with the prompt section
// that explains it. Large results stay in variables; only what a script prints
// reaches the model.
package sandboa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded" // the default sandbox
	"github.com/sandboa/sandboa/tool"
)

const (
	defaultMaxOutputChars = 20000
	defaultMaxStubChars   = 20000
)

// Options configure a Session. The zero value is a plain Python session in the embedded interpreter.
type Options struct {
	// Tools become async functions, except those that do not allow [tool.Sandbox].
	Tools []*tool.Tool
	// Gate holds the rules and the user's approvals. Pass the model's own calls
	// through the same one. The default has no rules.
	Gate *tool.Gate
	// Structured gives the model execute_python, which answers in JSON, in place of run_python.
	Structured bool
	// HideTools leaves a plain Python session, whatever tools it is given (expose_tools: false).
	HideTools bool
	// MaxOutputChars caps one answer, in characters. The default is 20000.
	MaxOutputChars int
	// MaxStubChars is the size of stubs past which the prompt has a short index
	// in their place, and the model uses search_tools and help. The default is 20000.
	MaxStubChars int
	// Sandbox selects where code runs, and sets its files and limits.
	Sandbox sandbox.Config
	// Session, if set, is used in place of Sandbox, and is left open by Close.
	Session sandbox.Session
}

// Session is a Python session with the tools that its scripts can call.
// Variables, functions and imports live until it is closed. It is safe for
// concurrent use: calls run one after another, in order.
type Session struct {
	sandbox    sandbox.Session
	gate       *tool.Gate
	structured bool
	hideTools  bool
	maxChars   int
	maxStubs   int
	stubs      *stub.Set
	find       func(context.Context) *ondemand.Sandbox // the one that a call runs in
	machine    *sandbox.Config                         // nil unless the sandbox is one
	release    func() error
}

// New opens a session. ctx bounds the opening, not the session's life.
func New(ctx context.Context, options Options) (*Session, error) {
	if options.MaxOutputChars < 0 {
		return nil, fmt.Errorf("MaxOutputChars is %d; it must be positive, or zero for the default", options.MaxOutputChars)
	}
	if options.MaxStubChars < 0 {
		return nil, fmt.Errorf("MaxStubChars is %d; it must be positive, or zero for the default", options.MaxStubChars)
	}
	s, err := (&Session{
		sandbox:    options.Session,
		structured: options.Structured,
		hideTools:  options.HideTools,
		maxChars:   cmp.Or(options.MaxOutputChars, defaultMaxOutputChars),
		maxStubs:   cmp.Or(options.MaxStubChars, defaultMaxStubChars),
	}).WithGate(options.Gate).WithTools(options.Tools...)
	if err == nil {
		err = s.attach(ctx, options.Sandbox)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// attach opens the sandbox, unless the session was lent one.
func (s *Session) attach(ctx context.Context, config sandbox.Config) (err error) {
	if proxy, ok := s.sandbox.(*ondemand.Proxy); ok {
		s.find, s.machine, s.release = proxy.Find, proxy.Machine, proxy.Close
		return nil
	}
	borrowed := s.sandbox != nil
	open := func(ctx context.Context) (sandbox.Session, error) {
		if borrowed {
			return nil, errors.New("a Python tool needs Options.Sandbox, or an Options.Session that is on a machine")
		}
		return sandbox.Open(ctx, config)
	}
	if !borrowed {
		if s.sandbox, err = open(ctx); err != nil {
			return err
		}
	}
	if session, ok := s.sandbox.(*guest.Session); ok {
		s.machine = &session.Machine.Config
	}
	own := ondemand.New(func(context.Context) (sandbox.Session, error) { return s.sandbox, nil }, open)
	s.find, s.release = func(context.Context) *ondemand.Sandbox { return own }, own.Tools.Close
	if !borrowed {
		s.release = func() error { return errors.Join(s.sandbox.Close(), own.Tools.Close()) }
	}
	return nil
}

// WithTools returns a view of the same session, with the same variables, whose
// scripts and prompt have these tools and no others. A function that a script
// saved earlier works only if its tool is among them. Closing any view closes all.
func (s *Session) WithTools(tools ...*tool.Tool) (*Session, error) {
	view := *s
	view.stubs = new(stub.Set)
	var err error
	for _, t := range tools {
		err = errors.Join(err, t.Check())
	}
	if err == nil && !s.hideTools && len(tools) > 0 {
		others := slices.DeleteFunc(slices.Clone(tools), func(t *tool.Tool) bool {
			return t.Source == "" && (t.Name == runPython || t.Name == executePython)
		})
		view.stubs, err = stub.New(others, reserved)
	}
	if err != nil {
		return nil, err
	}
	return &view, nil
}

// WithGate returns a view of the same session whose scripts' calls pass another gate.
func (s *Session) WithGate(gate *tool.Gate) *Session {
	view := *s
	if view.gate = gate; gate == nil {
		view.gate = new(tool.Gate)
	}
	return &view
}

// reserved reports whether ordinary code needs a name, so that no tool may take it.
func reserved(name string) bool {
	return interp.Reserved(name) || name == hostcall.ToolError.Name || name == runPython || name == executePython || name == searchTools
}

// Close ends a running script and frees the session. Files in the workspace stay.
func (s *Session) Close() error { return s.release() }
