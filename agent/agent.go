// Package agent is a loop that lets a model call tools, and run Python that calls them.
//
// It links no model: use the packages openai and anthropic beneath it, or
// implement [Model]. A program with a loop of its own needs only the root package.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const (
	defaultMaxSteps = 25
	// defaultMaxResultChars is for an agent with no scripts. It is higher than theirs, since nothing can fetch what is cut.
	defaultMaxResultChars = 25000
)

// ErrStepLimit says that a run used all its model calls without reaching an answer. The chat can go on.
var ErrStepLimit = errors.New("the step limit was reached")

// Options configure an Agent. A chat needs Model; the rest is optional.
type Options struct {
	Model Model
	// Instructions open the system prompt.
	Instructions string
	Tools        []*tool.Tool
	// MoreTools, if set, is asked before each model call for tools that come and go, such as those of MCP servers.
	MoreTools func(ctx context.Context) ([]*tool.Tool, error)
	// Code turns code execution on, and gives the model run_python, or
	// execute_python if it is Structured. Its zero value is the embedded
	// interpreter; a machine adds its workspace tools, such as bash. Leave its
	// Tools and Gate unset: scripts get the agent's.
	Code *sandboa.Options
	// Sandbox is where [Agent.ExecuteCode] runs. With no Type it is "subprocess".
	Sandbox *sandbox.Config
	// Rules, Approve and ApproveInScripts make each chat's [tool.Gate].
	Rules            []tool.Rule
	Approve          tool.Approver
	ApproveInScripts bool
	// MaxSteps is the most model calls in one run. The default is 25.
	MaxSteps int
	// MaxResultChars caps what the model reads of a tool that it calls directly.
	// The default is the cap on a script's answer, or with no code execution 25000.
	MaxResultChars int
}

// Agent makes chats. It is safe for concurrent use.
type Agent struct {
	options   Options
	executor  sandboa.Executor
	described atomic.Pointer[sandbox.Description] // the sandbox of the chats that name no workspace
}

// New checks the options and returns an agent. It opens no sandbox.
func New(options Options) (*Agent, error) {
	switch {
	case options.MaxResultChars < 0:
		return nil, fmt.Errorf("MaxResultChars is %d; it must be positive, or zero for the default", options.MaxResultChars)
	case options.MaxSteps < 0:
		return nil, fmt.Errorf("MaxSteps is %d; it must be positive, or zero for the default", options.MaxSteps)
	case options.Code != nil && (len(options.Code.Tools) > 0 || options.Code.Gate != nil):
		return nil, errors.New("set Tools and Rules on the agent, not in its Code; a tool's Callers can keep it for Python alone")
	case options.Code != nil && (options.Code.Store != nil || options.Code.Name != ""):
		return nil, errors.New("set Store and Name in each chat's ChatOptions, not in the agent's Code")
	}
	if err := checkTools(options.Tools); err != nil {
		return nil, err
	}
	if err := stub.CheckDistinct(options.Tools); err != nil {
		return nil, err
	}
	if options.Code != nil {
		options.Code = new(*options.Code)
	}
	if options.Sandbox != nil {
		options.Sandbox = new(*options.Sandbox)
	}
	options.Tools, options.Rules = slices.Clone(options.Tools), slices.Clone(options.Rules)
	options.MaxSteps = cmp.Or(options.MaxSteps, defaultMaxSteps)
	return &Agent{options: options, executor: sandboa.Executor{Sandbox: options.Sandbox}}, nil
}

func checkTools(tools []*tool.Tool) (err error) {
	for _, t := range tools {
		err = errors.Join(err, t.Check())
	}
	return err
}
