// Package sandboa lets an LLM agent write a program instead of calling one tool
// at a time. It turns Go tools into async functions of a sandboxed Python
// session, and gives the model one tool, run_python, with the prompt section
// that explains it. Large results stay in variables; only what a script prints
// reaches the model.
package sandboa

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/toolspec/preflight"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded" // the default sandbox
	"github.com/sandboa/sandboa/store"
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
	// Sandbox selects where code runs, and sets its files and limits. With no
	// Workspace, the session gets a directory of its own: see [Session.Workspace].
	Sandbox sandbox.Config
	// Session, if set, is used in place of Sandbox, and is left open by Close.
	Session sandbox.Session
	// Open, if set, opens the sandbox in place of [sandbox.Open], as one that wraps it might.
	Open sandbox.Factory
	// Store and Name make the session durable: any process that gives the same two goes on with its variables, and a
	// script that needs an approval which nobody present can give is suspended. With no Workspace, its files are stored too.
	Store store.Store
	Name  string
	// Setup is JSON that a durable session stores with each script, for the process that resumes it: see [Stored].
	Setup json.RawMessage
	// OnEvent is told what scripts do, as they do it. If it panics, that is logged, and the script goes on.
	OnEvent func(event.Event)
	// Names, if set, is shared with other sessions of one conversation, so that a name means the same tool in all.
	Names *Names
	// Shapes, if set, is shared with other sessions of one user, so that each knows what the others have seen tools return.
	Shapes *Shapes
}

// Names remembers which tool each name has meant, so that no name moves to another. The zero value is ready to use.
type Names = stub.Names

// Session is a Python session with the tools that its scripts can call.
// Variables, functions and imports live until it is closed. It is safe for
// concurrent use: calls run one after another, in order.
type Session struct {
	*shared
	gate       *tool.Gate
	structured bool
	hideTools  bool
	maxChars   int
	maxStubs   int
	stubs      *stub.Set
	listeners  []*observe.Stream

	shapesInPrompt map[toolID]string
}

// shared is what the views of a session have in common.
type shared struct {
	id       string
	sandbox  sandbox.Session
	borrowed bool
	durable  *durable.Session // the same as sandbox, or nil
	setup    json.RawMessage
	names    *Names
	shapes   *Shapes
	unheard  unheard
	history  preflight.History
	// toolSession is where tools that are written in Python run, apart from the scripts.
	toolSession ondemand.Opening
}

// New opens a session. ctx bounds the opening, not the session's life.
func New(ctx context.Context, options Options) (*Session, error) {
	if options.MaxOutputChars < 0 {
		return nil, fmt.Errorf("MaxOutputChars is %d; it must be positive, or zero for the default", options.MaxOutputChars)
	}
	if options.MaxStubChars < 0 {
		return nil, fmt.Errorf("MaxStubChars is %d; it must be positive, or zero for the default", options.MaxStubChars)
	}
	if err := checkDurable(&options); err != nil {
		return nil, err
	}
	s := &Session{
		shared:     &shared{id: ids.New("session"), sandbox: options.Session, borrowed: options.Session != nil, names: options.Names},
		gate:       options.Gate,
		structured: options.Structured,
		hideTools:  options.HideTools,
		maxChars:   cmp.Or(options.MaxOutputChars, defaultMaxOutputChars),
		maxStubs:   cmp.Or(options.MaxStubChars, defaultMaxStubChars),
	}
	if s.gate == nil {
		s.gate = new(tool.Gate)
	}
	if s.names == nil {
		s.names = new(Names)
	}
	s.shapes = options.Shapes
	if s.shapes == nil {
		s.shapes = new(Shapes)
	}
	open := options.Open
	if open == nil {
		open = sandbox.Open
	}
	if options.Store != nil { // before the tools are named, since its names stay with the tools that they have meant
		if err := s.openDurable(ctx, &options, open); err != nil {
			return nil, err
		}
	}
	view, err := s.WithEvents(options.OnEvent).WithTools(options.Tools...)
	if err == nil && s.sandbox == nil {
		s.sandbox, err = open(ctx, options.Sandbox)
	}
	if err != nil && s.durable != nil {
		err = errors.Join(err, s.durable.Close())
	}
	if err != nil {
		return nil, err
	}
	s.toolSession.Opener = s.openSibling
	return view, nil
}

func (s *shared) openSibling(ctx context.Context) (sandbox.Session, error) {
	open := s.sandbox.Describe().Sibling
	if open == nil {
		return nil, errors.New("this sandbox cannot run a tool that is written in Python: its description has no Sibling")
	}
	return open(ctx)
}

// ID returns the id that the session's events carry.
func (s *Session) ID() string { return s.id }

// Workspace returns the host's directory that scripts see as /workspace. It outlives
// the session. One that nobody named is created when a file is first written to it.
// A durable session's own files are in its store, and this is only a copy that comes and goes: use [Session.Files].
func (s *Session) Workspace() string { return s.sandbox.Describe().Workspace }

// Files reads and writes the workspace, on any sandbox. A tool gets the same from [tool.CallFrom].
func (s *Session) Files() tool.Files { return sessionFiles{s.shared} }

// MaxOutputChars returns the cap on one answer.
func (s *Session) MaxOutputChars() int { return s.maxChars }

// WithEvents returns a view of the same session whose scripts' events also go to listener.
func (s *Session) WithEvents(listener func(event.Event)) *Session {
	if listener == nil {
		return s
	}
	view := *s
	view.listeners = append(slices.Clip(s.listeners), observe.New(listener, observe.LogPanic(nil)))
	return &view
}

func (s *Session) send(e event.Event) {
	e.SessionID = s.id
	for _, listener := range s.listeners {
		listener.Send(e)
	}
}

// WithToolsOf returns a view of the same session that has another's tools, under
// the same names. It spares a server the making of the same stubs for each of its sessions.
func (s *Session) WithToolsOf(other *Session) *Session {
	view := *s
	view.stubs = other.stubs
	return &view
}

// WithTools returns a view of the same session, with the same variables, whose
// scripts and prompt have these tools and no others. A function that a script
// saved earlier works only if its tool is among them, and a name that has
// meant one tool is never given to another. Closing any view closes all.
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
		view.stubs, err = stub.New(others, s.names, reserved)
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
// A durable session stays in its store, and a script that was running can be resumed.
func (s *Session) Close() (err error) {
	if !s.borrowed {
		err = s.sandbox.Close()
	}
	return errors.Join(err, s.toolSession.Close())
}
