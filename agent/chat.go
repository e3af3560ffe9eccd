package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// ChatOptions configure a Chat.
type ChatOptions struct {
	// Workspace is the host's directory for this chat's /workspace, in place of the one that the
	// agent's Code names. If neither names one, the chat gets its own: see [Chat.Workspace].
	Workspace string
	// Approve asks this chat's user, in place of the agent's Approve.
	Approve tool.Approver
	// Store and Name make the chat durable: any process that gives the same two goes on with its history, its variables and
	// what its user has allowed. A call that needs an approval which nobody present can give suspends the run: see [Result.Pending].
	// If no workspace is named, the chat's files are stored too.
	Store store.Store
	Name  string
	// Setup is JSON that a durable chat stores with each turn, for the process that resumes it: see [sandboa.Stored].
	Setup json.RawMessage
}

// Chat is a conversation: its history, and what its user has allowed. It is
// safe for concurrent use; runs take turns.
type Chat struct {
	agent     *Options
	workspace string
	gate      *tool.Gate
	sandbox   *chatSandbox // nil unless its runs open their own
	names     sandboa.Names
	standIns  *standIns
	turn      chan struct{} // holds a token during a run
	stored    *durable.Chat // nil unless it is durable

	lock    sync.Mutex
	history []Message
	cuts    cuts
	edition int // counts the replacements of history
	// replaced reports that SetHistory has been called, and the store does not know yet.
	replaced bool
}

// NewChat starts an empty conversation.
func (a *Agent) NewChat(options ChatOptions) *Chat {
	c := &Chat{agent: &a.options, workspace: options.Workspace, standIns: new(standIns), turn: make(chan struct{}, 1)}
	if options.Approve == nil {
		options.Approve = a.options.Approve
	}
	c.gate = &tool.Gate{Approve: c.standIns.approver(options.Approve), ApproveInScripts: a.options.ApproveInScripts}
	for _, rule := range a.options.Rules {
		c.gate.Rules = append(c.gate.Rules, ruleOnOriginals{rule, c.standIns})
	}
	if len(a.options.Rules) > 0 {
		c.gate.Rules = append(c.gate.Rules, tool.RuleFuncs{Tool: c.keepHidden})
	}
	if options.Store != nil || options.Name != "" {
		c.stored = &durable.Chat{In: options.Store, Name: options.Name, Setup: options.Setup, Gate: c.gate}
	} else if code := a.options.Code; code != nil && code.Session == nil {
		c.sandbox = a.newChatSandbox(options.Workspace)
	}
	return c
}

// Workspace returns the host's directory that holds the chat's files, or nothing if code
// execution is off. It is kept: to restore a chat, give it to [ChatOptions.Workspace].
// One that nobody named is created when a file is first written to it. A durable chat has none unless one is named.
func (c *Chat) Workspace() string {
	switch code := c.agent.Code; {
	case code == nil:
		return ""
	case code.Session != nil:
		return code.Session.Describe().Workspace
	case c.stored != nil:
		return cmp.Or(c.workspace, code.Sandbox.Workspace)
	}
	return c.sandbox.config.Workspace
}

// Input starts a run.
type Input struct {
	// Text is the user's message. If it is empty, the run goes on from the history, as after an error.
	Text string
	// Decisions settle calls that a durable chat waits for, in place of a Text. If one of them is refused, none is taken.
	Decisions []sandboa.Decision
	// OnEvent is told what happens, as it does, one event at a time and never after the run.
	// If it panics, the calls under way are finished and recorded, and then Run panics.
	OnEvent func(Event)
	// Session, if set, is where this run's code executes, with the agent's tools
	// and rules. It is left open, so its variables outlive the run. It has a
	// workspace already, so the chat must not name one.
	Session *sandboa.Session
}

// Result is the outcome of a run. After an error it holds what happened until then.
type Result struct {
	// Text is the model's answer.
	Text string
	// Truncated reports that the answer reached the model's limit on length.
	Truncated bool
	// Pending lists the calls that a durable chat waits for. If there are any, the model has not answered: go on with [Input.Decisions].
	Pending []sandboa.Pending
	// Steps is the number of model calls.
	Steps int
	Usage Usage
}

// Run gives the model a message, and carries out its tool calls until it answers.
//
// With code execution on, it has a sandbox of its own, which is closed however it
// ends: the next run has empty variables and the same files. After any error
// the history is kept, with an answer to every call, so the chat can go on.
//
// A durable chat keeps its variables. While it is suspended, a Text is refused with [sandboa.ErrSuspended]. If its
// process stopped in the middle of a turn, an empty Input goes on with that turn, and a Text gives up the calls that were open.
func (c *Chat) Run(ctx context.Context, input Input) (result Result, err error) {
	if err := c.check(input); err != nil {
		return result, err
	}
	ctx, end, err := c.takeTurn(ctx)
	if err != nil {
		return result, err
	}
	defer end()
	hasText := strings.TrimSpace(input.Text) != ""
	if c.stored != nil {
		if err := c.admit(ctx, hasText, input.Decisions); err != nil {
			return result, err
		}
	}
	history := c.History()
	if !hasText && !c.hasOpenCalls() && (len(history) == 0 || history[len(history)-1].Role == RoleAssistant) {
		return result, errors.New("the message is empty")
	}

	r := &run{chat: c, opened: input.Session}
	ctx, span := telemetry.StartRun(ctx)
	defer func() { r.endSpan(ctx, span, result, err) }()
	r.events = observe.New(input.OnEvent, func(cause any) { r.listenerPanic.CompareAndSwap(nil, &cause) })
	defer r.events.End(errors.New("the run ended before the call did"))
	if hasText {
		c.record(Message{Role: RoleUser, Text: input.Text})
	}
	if c.stored != nil {
		if err := c.save(ctx, durable.Running); err != nil {
			return result, err
		}
		defer func() { result.Pending, err = c.rest(ctx, err) }()
	}
	if c.agent.Code != nil && r.opened == nil {
		defer func() {
			if failure := r.closeSandbox(); failure != nil {
				err = errors.Join(err, failure)
			}
		}()
		if err := r.prepareSandbox(ctx); err != nil {
			return result, err
		}
	}
	return r.loop(context.WithValue(ctx, sessionKey{}, r.opened))
}

// takeTurn waits for the run before. A durable chat is then held, and is as its store has it.
func (c *Chat) takeTurn(ctx context.Context) (_ context.Context, end func(), err error) {
	if ctx.Value(c) != nil {
		return nil, nil, errors.New("a tool cannot start a run in the chat that is waiting for it")
	}
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	select {
	case c.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	if c.stored == nil {
		return ctx, func() { <-c.turn }, nil
	}
	if ctx, err = c.hold(ctx); err != nil {
		<-c.turn
		return nil, nil, err
	}
	return ctx, func() {
		c.stored.End()
		<-c.turn
	}, nil
}

func (c *Chat) check(input Input) error {
	switch code := c.agent.Code; {
	case c.agent.Model == nil:
		return errors.New("the agent has no Model, which a chat needs")
	case c.stored == nil && len(input.Decisions) > 0:
		return errors.New("Input.Decisions are for a durable chat, and this one has no ChatOptions.Store")
	case c.stored != nil && (input.Session != nil || code != nil && code.Session != nil):
		return errors.New("a durable chat opens its own sandbox, so it takes no Input.Session and no Code.Session")
	case c.workspace != "" && input.Session != nil:
		return errors.New("ChatOptions.Workspace and Input.Session are both set, and the session has a workspace of its own; give only one")
	case c.workspace != "" && code != nil && code.Session != nil:
		return errors.New("ChatOptions.Workspace and the agent's Code.Session are both set, and the session has a workspace of its own; give only one")
	}
	return nil
}

type sessionKey struct{}

// SessionFrom returns the sandbox of the run that called a tool or a rule, or
// nil if code execution is off. A tool that a script called cannot run code in
// it, since the session is waiting for that tool.
func SessionFrom(ctx context.Context) *sandboa.Session {
	session, _ := ctx.Value(sessionKey{}).(*sandboa.Session)
	return session
}

// History returns a copy of the messages so far. Those of a durable chat are as of its last run, or of [Chat.Sync].
func (c *Chat) History() []Message {
	c.lock.Lock()
	defer c.lock.Unlock()
	return slices.Clone(c.history)
}

// SetHistory replaces the messages, to restore a chat or to shorten it. What the user has allowed stays.
// A durable chat stores them with its next run, or with [Chat.Sync], and gives up any calls that were open.
func (c *Chat) SetHistory(messages []Message) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.history, c.cuts = slices.Clone(messages), nil
	c.edition++
	c.replaced = true
}

// Allow records that the user has allowed, for this chat, a tool that asks first.
func (c *Chat) Allow(t *tool.Tool) { c.gate.AllowForChat(t) }

func (c *Chat) record(messages ...Message) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.history = append(c.history, messages...)
}
