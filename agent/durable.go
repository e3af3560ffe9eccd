package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

var errNotDurable = errors.New("the chat is not durable: it has no ChatOptions.Store")

// Sync makes a durable chat agree with its store, without a run. After [Chat.SetHistory] it stores
// that history, and otherwise it loads the stored one. It returns the calls that the chat waits for.
func (c *Chat) Sync(ctx context.Context) ([]sandboa.Pending, error) {
	if c.stored == nil {
		return nil, errNotDurable
	}
	ctx, end, err := c.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	return c.stored.Pending(ctx)
}

// Abandon ends a durable chat's turn that is suspended or was interrupted. No more of its
// calls are made, and the history tells the model what had become of each.
func (c *Chat) Abandon(ctx context.Context) error {
	if c.stored == nil {
		return errNotDurable
	}
	ctx, end, err := c.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer end()
	return c.giveUpCalls(ctx)
}

// hold takes the chat's lease, and brings its history and the store's together.
func (c *Chat) hold(ctx context.Context) (context.Context, error) {
	ctx, err := c.stored.Begin(ctx, c.load)
	if err != nil {
		return nil, err
	}
	c.lock.Lock()
	replaced := c.replaced
	c.lock.Unlock()
	if !replaced {
		return ctx, nil
	}
	if _, _, err = c.stored.AbandonScript(ctx); err == nil {
		err = c.store(ctx, durable.Idle, true)
	}
	if err != nil {
		c.stored.End()
	}
	return ctx, err
}

func (c *Chat) load(stored [][]byte) error {
	history := make([]Message, len(stored))
	for i, data := range stored {
		if json.Unmarshal(data, &history[i]) != nil {
			return fmt.Errorf("%w: message %d of the chat cannot be read", store.ErrDamaged, i+1)
		}
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.replaced {
		c.history, c.cuts = history, nil
		c.edition++
	}
	return nil
}

// save stores the history, and leaves any open calls open.
func (c *Chat) save(ctx context.Context, status string) error { return c.store(ctx, status, false) }

func (c *Chat) store(ctx context.Context, status string, closesCalls bool) (err error) {
	c.lock.Lock()
	history, edition := slices.Clone(c.history), c.edition
	c.lock.Unlock()
	encoded := make([][]byte, len(history))
	for i, message := range history {
		if encoded[i], err = json.Marshal(message); err != nil {
			return fmt.Errorf("message %d of the chat cannot be stored: %w", i+1, err)
		}
	}
	if err := c.stored.Save(ctx, encoded, status, closesCalls); err != nil {
		return err
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.replaced = c.replaced && c.edition != edition
	return nil
}

// admit says why a run cannot start in the chat as it stands, or makes way for it.
func (c *Chat) admit(ctx context.Context, hasText bool, decisions []sandboa.Decision) error {
	switch {
	case !hasText:
		return c.stored.Decide(ctx, decisions)
	case len(decisions) > 0:
		return errors.New("Input.Text and Input.Decisions are both set; let the turn that waits end before the next message")
	case c.stored.Status() == durable.Suspended:
		return fmt.Errorf("session %q: %w", c.stored.Name, sandboa.ErrSuspended)
	case c.hasOpenCalls():
		return c.giveUpCalls(ctx)
	}
	return nil
}

// rest stores how a run has ended, and returns what it waits for. If calls are open and none is pending, the turn stays interrupted.
func (c *Chat) rest(ctx context.Context, failure error) ([]sandboa.Pending, error) {
	pending, err := c.stored.Pending(ctx)
	status := durable.Idle
	if len(pending) > 0 {
		status = durable.Suspended
	} else if c.hasOpenCalls() {
		status = durable.Running
	}
	if err == nil {
		err = c.save(ctx, status)
	}
	if err != nil && !errors.Is(failure, err) {
		return nil, errors.Join(failure, err)
	}
	return pending, failure
}

func (c *Chat) hasOpenCalls() bool { return c.stored != nil && len(c.stored.Calls()) > 0 }

// openReply is the model's reply, as it is stored while its calls are open.
type openReply struct {
	Message   Message `json:"message"`
	Truncated bool    `json:"truncated,omitempty"`
}

func (c *Chat) openCalls(ctx context.Context, response Response) error {
	reply, err := json.Marshal(openReply{response.Message, response.Truncated})
	if err != nil {
		return fmt.Errorf("the model's reply cannot be stored: %w", err)
	}
	return c.stored.Open(ctx, reply, len(response.Message.Calls))
}

func (c *Chat) openReply(ctx context.Context) (Response, error) {
	var reply openReply
	err := c.stored.Reply(ctx, &reply)
	if err == nil && len(reply.Message.Calls) != len(c.stored.Calls()) {
		err = fmt.Errorf("session %q: %w: the model's last reply does not fit its calls", c.stored.Name, store.ErrDamaged)
	}
	return Response{Message: reply.Message, Truncated: reply.Truncated}, err
}

// closeCalls adds a reply and its answers to the history, unless a call is still open. One that only waits is no error.
func (c *Chat) closeCalls(ctx context.Context, reply Message, answers []Message, failures []error) error {
	if errors.Join(failures...) != nil {
		return errors.Join(slices.DeleteFunc(failures, func(err error) bool { return errors.Is(err, tool.ErrLater) })...)
	}
	c.record(append([]Message{reply}, answers...)...)
	return c.store(ctx, durable.Running, true)
}

func (c *Chat) giveUpCalls(ctx context.Context) error {
	if !c.hasOpenCalls() {
		return c.save(ctx, durable.Idle)
	}
	reply, err := c.openReply(ctx)
	if err != nil {
		return err
	}
	sender, whatItDid, err := c.stored.AbandonScript(ctx)
	if err != nil {
		return err
	}
	messages := []Message{reply.Message}
	for i, call := range c.stored.Calls() {
		answer := failed(reply.Message.Calls[i], errors.New("the turn was given up, and this call was not made"))
		switch {
		case call.Answered():
			answer = Message{}
			if err := c.stored.Answer(ctx, call, &answer); err != nil {
				return err
			}
		case call == sender:
			answer.Text = "Error: " + whatItDid
		case call.WentOut():
			answer.Text = "Error: the turn was given up after this call had gone out, so it may or may not have had its effect"
		}
		messages = append(messages, answer)
	}
	c.record(messages...)
	return c.store(ctx, durable.Idle, true)
}
