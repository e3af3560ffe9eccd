package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/gateway"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/sandbox/machine"
	"github.com/sandboa/sandboa/tool"
)

// setup is what the configuration and the flags come to. Every command that runs code or lists tools starts from it.
type setup struct {
	config *config.Config
	// python has the tools, with their callers set, and the sandbox. Its Gate is each session's own.
	python sandboa.Options
	// closers release what the tools hold.
	closers []func()

	servers    *gateway.Client
	forGateway bool
	apis       apis
	log        *slog.Logger
	warned     sync.Map // the text of each warning that has been given
}

// sandboxNeed says whether a command has a use for a sandbox when the REPL is switched off.
type sandboxNeed bool

const (
	always      sandboxNeed = true
	withTheREPL sandboxNeed = false
)

func (o *options) load(ctx context.Context, need sandboxNeed) (*setup, error) {
	s, err := o.start(ctx, need, slog.New(warningHandler{}))
	if err != nil {
		return nil, err
	}
	if s.python.Tools, err = s.currentTools(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// start is load without the wait for the MCP servers, and so without their tools.
func (o *options) start(ctx context.Context, need sandboxNeed, logger *slog.Logger) (*setup, error) {
	file, err := o.loadConfig(ctx)
	if err != nil {
		return nil, err
	}
	warn(file.Warnings...)
	s := &setup{config: file, forGateway: o.forGateway, python: sandboa.Options{HideTools: !file.REPL.ExposeTools, MaxOutputChars: file.REPL.MaxOutputChars}}
	if need == always || file.REPL.Enabled {
		selected, err := file.Select(o.sandbox.Type)
		if err != nil {
			return nil, err
		}
		s.python.Sandbox = o.override(selected)
		if err := file.CheckWorkspace(s.python.Sandbox); err != nil {
			return nil, err
		}
	}
	s.startAPIs(ctx, logger)
	return s, s.startServers(logger)
}

// loadConfig gives a project only to a file that is named. One that is found was trusted for its own folder.
func (o *options) loadConfig(ctx context.Context) (*config.Config, error) {
	if o.configPath != "" {
		return config.LoadForProject(o.configPath, o.project)
	}
	return loadConfig(ctx, "")
}

// startPool is for the commands that open many sessions.
func (s *setup) startPool(ctx context.Context) error {
	for _, entry := range s.config.Sandboxes {
		if entry.Type == s.python.Sandbox.Type && entry.PoolSize > 0 {
			pool, err := machine.NewPool(ctx, s.python.Sandbox, machine.PoolOptions{Size: entry.PoolSize, Imports: entry.PoolImports})
			if err != nil {
				return err
			}
			s.python.Sandbox.Pool = pool
			s.closers = append(s.closers, func() {
				if err := pool.Close(); err != nil {
					s.log.Warn("the pool was not emptied", "error", err)
				}
			})
		}
	}
	return nil
}

// builtInTools are offered beside those that the configuration names.
var builtInTools []*tool.Tool

// gate returns a new gate with the configured rules. approve is nil where nobody can be asked.
func (s *setup) gate(approve tool.Approver) *tool.Gate {
	return &tool.Gate{Rules: s.config.Rules, Approve: approve, ApproveInScripts: s.config.REPL.ApproveInScripts}
}

func (s *setup) open(ctx context.Context, gate *tool.Gate) (*sandboa.Session, error) {
	options := s.python
	options.Gate = gate
	return sandboa.New(ctx, options)
}

func (s *setup) close() {
	for _, release := range s.closers {
		release()
	}
}

// withSession runs a command that needs one session.
func (o *options) withSession(ctx context.Context, use func(*setup, *sandboa.Session) error) error {
	s, err := o.load(ctx, always)
	if err != nil {
		return err
	}
	defer s.close()
	collector.Bound(s.python.Sandbox.Limits.MaxMemory)
	if err := o.makeDurable(ctx, s); err != nil {
		return err
	}
	gate := s.gate(askApproval)
	if s.python.Store != nil && !(gate.ApproveInScripts && term.IsTerminal(int(os.Stdin.Fd()))) { // nobody is there, so scripts wait in the store
		gate.Approve = nil
	}
	gate.CannotAsk = "in " + cmp.Or(s.config.Path, config.DefaultFile) + `, set repl.approve_in_scripts to true to be asked, ` +
		`or give the tool a rule with the action "allow" and no rule that asks`
	session, err := s.open(ctx, gate)
	if err != nil {
		return err
	}
	defer func() {
		if err := session.Close(); err != nil {
			warn(err.Error())
		}
	}()
	return use(s, session)
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "sandboa: warning:", printable(warning))
	}
}
