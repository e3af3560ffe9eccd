package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/tool"
)

// ChatOptions configure a Chat.
type ChatOptions struct {
	// Workspace is this chat's own /workspace. By default an agent's chats share one.
	Workspace string
	// Approve asks this chat's user, in place of the agent's Approve.
	Approve tool.Approver
}

// Chat is a conversation: its history, and what its user has allowed. It is
// safe for concurrent use; runs take turns.
type Chat struct {
	agent     *Options
	workspace string
	gate      *tool.Gate
	profile   *atomic.Pointer[ondemand.Profile] // nil inside until a sandbox has been opened
	turn      chan struct{}                     // holds a token during a run

	lock    sync.Mutex
	history []Message
}

// NewChat starts an empty conversation.
func (a *Agent) NewChat(options ChatOptions) *Chat {
	c := &Chat{agent: &a.options, workspace: options.Workspace, profile: &a.profile, turn: make(chan struct{}, 1)}
	if c.workspace != "" {
		c.profile = new(atomic.Pointer[ondemand.Profile])
	}
	c.gate = &tool.Gate{Approve: options.Approve, ApproveInScripts: a.options.ApproveInScripts, Observe: c.observe}
	if options.Approve == nil {
		c.gate.Approve = a.options.Approve
	}
	if len(a.options.Rules) > 0 {
		c.gate.Rules = append(slices.Clip(a.options.Rules), tool.RuleFuncs{Tool: c.keepHidden})
	}
	return c
}

// Input starts a run.
type Input struct {
	// Text is the user's message. If it is empty, the run goes on from the history, as after an error.
	Text string
	// OnEvent is told what happens, as it does, one event at a time and never after the run.
	OnEvent func(Event)
	// Session, if set, is where this run's code executes, with the agent's tools
	// and rules. It is left open, so its variables outlive the run.
	Session *sandboa.Session
}

// Result is the outcome of a run. After an error it holds what happened until then.
type Result struct {
	// Text is the model's answer.
	Text string
	// Truncated reports that the answer reached the model's limit on length.
	Truncated bool
	// Steps is the number of model calls.
	Steps int
	Usage Usage
}

// Run gives the model a message, and carries out its tool calls until it answers.
//
// With code execution on, it has a sandbox of its own, which is closed however it
// ends: the next run has empty variables and the same files. After any error
// the history is kept, with an answer to every call, so the chat can go on.
func (c *Chat) Run(ctx context.Context, input Input) (result Result, err error) {
	if ctx.Value(c) != nil {
		return result, errors.New("a tool cannot start a run in the chat that is waiting for it")
	}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	hasText := strings.TrimSpace(input.Text) != ""
	if history := c.History(); !hasText && (len(history) == 0 || history[len(history)-1].Role == RoleAssistant) {
		return result, errors.New("the message is empty")
	}

	r := &run{chat: c, events: events{deliver: input.OnEvent}, opened: input.Session}
	defer r.events.end()
	if hasText {
		c.record(Message{Role: RoleUser, Text: input.Text})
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

type sessionKey struct{}

// SessionFrom returns the sandbox of the run that called a tool or a rule, or
// nil if code execution is off. A tool that a script called cannot run code in
// it, since the session is waiting for that tool.
func SessionFrom(ctx context.Context) *sandboa.Session {
	session, _ := ctx.Value(sessionKey{}).(*sandboa.Session)
	return session
}

// History returns a copy of the messages so far.
func (c *Chat) History() []Message {
	c.lock.Lock()
	defer c.lock.Unlock()
	return slices.Clone(c.history)
}

// SetHistory replaces the messages, to restore a chat or to shorten it. What the user has allowed stays.
func (c *Chat) SetHistory(messages []Message) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.history = slices.Clone(messages)
}

// Allow records that the user has allowed, for this chat, a tool that asks first.
func (c *Chat) Allow(t *tool.Tool) { c.gate.AllowForChat(t) }

func (c *Chat) record(messages ...Message) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.history = append(c.history, messages...)
}
