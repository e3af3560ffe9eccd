package durable

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// A chat's entries, which lie beside its session's.
const (
	chatKey  = "chat"
	replyKey = "chat/reply"
)

func messageKey(i int) string    { return fmt.Sprintf("chat/message/%d", i) }
func chatAnswerKey(i int) string { return fmt.Sprintf("chat/answer/%d", i) }

type chatHead struct {
	Version int `json:"version"`
	// Revision changes whenever the history does.
	Revision string `json:"revision"`
	Messages int    `json:"messages"`
	// Status is Running or Suspended in the middle of a turn, and otherwise Idle.
	Status string `json:"status"`
	// Calls are those of the model's last reply, until all are answered and join the history with it.
	Calls []*ChatCall     `json:"calls,omitempty"`
	Setup json.RawMessage `json:"setup,omitempty"`
}

func (get getter) chat(ctx context.Context) (h chatHead, err error) {
	err = get.decode(ctx, chatKey, &h)
	if h.Version > version {
		return chatHead{}, newer(h.Version)
	}
	if err == nil && (h.Messages < 0 || slices.Contains(h.Calls, nil)) {
		err = damaged(chatKey, errors.New("it is not a chat"))
	}
	for i := 0; err == nil && i < len(h.Calls); i++ {
		h.Calls[i].index = i
	}
	h.Version = version
	return h, err
}

func (h *chatHead) inTurn() bool { return h.Status == Running || h.Status == Suspended }

func (h *chatHead) pending() (pending []Pending) {
	for _, c := range h.Calls {
		if c.State == asking || c.State == later {
			pending = append(pending, c.Pending)
		}
	}
	return pending
}

func (s *Stored) addChat(ctx context.Context, get getter) error {
	h, err := get.chat(ctx)
	if err == nil && h.inTurn() {
		s.Chat, s.Setup, s.Pending = true, h.Setup, append(s.Pending, h.pending()...)
		s.Status = StatusOf(store.Info{Status: h.Status, Held: s.Held})
	}
	return err
}

// forkedChat gives the calls that wait for an approval ids of their own.
func forkedChat(ctx context.Context, get getter) ([]store.Entry, error) {
	h, err := get.chat(ctx)
	if err != nil || len(h.Calls) == 0 {
		return nil, err
	}
	for _, c := range h.Calls {
		if c.State == asking || c.State == stopped {
			c.ID = ids.New("call")
		}
	}
	return []store.Entry{jsonEntry(chatKey, &h)}, nil
}

// Chat keeps a conversation in the entries of a session. It knows messages only as bytes.
// Between Begin and End it holds the lease, so that no other process takes a turn in the middle of this one.
type Chat struct {
	In    store.Store
	Name  string
	Setup json.RawMessage
	// Gate is given what the user has allowed, and what it is allowed anew is stored.
	Gate *tool.Gate

	lease store.Lease
	stop  context.CancelCauseFunc
	// scriptDecisions are for the calls of the script that is suspended.
	scriptDecisions []Decision

	lock    sync.Mutex // the calls of a reply write in parallel
	head    chatHead
	digests []string // of the stored messages
	failure error
}

// Begin takes the lease, and returns a context that ends if the chat can no longer be stored.
// If the history is not as this Chat last saw it, load is given the stored one.
func (c *Chat) Begin(ctx context.Context, load func(messages [][]byte) error) (_ context.Context, err error) {
	switch {
	case c.In == nil || c.Name == "":
		return nil, errors.New("a durable chat needs both a Store and a Name")
	case len(c.Setup) > 0 && !json.Valid(c.Setup):
		return nil, errors.New("the chat's Setup is not JSON")
	}
	if c.lease, err = acquire(ctx, c.In, c.Name, true); err != nil {
		return nil, err
	}
	ctx, c.stop = context.WithCancelCause(ctx)
	go func(lost <-chan struct{}, stop context.CancelCauseFunc, err error) {
		select {
		case <-lost:
			stop(err)
		case <-ctx.Done():
		}
	}(c.lease.Lost(), c.stop, about(c.Name, store.ErrLeaseLost))
	if err := c.load(ctx, load); err != nil {
		c.head = chatHead{}
		c.End()
		return nil, about(c.Name, err)
	}
	return ctx, nil
}

func (c *Chat) load(ctx context.Context, load func(messages [][]byte) error) error {
	get := getter(c.lease.Get)
	if _, err := get.head(ctx); err != nil {
		return err
	}
	h, err := get.chat(ctx)
	if err != nil {
		return err
	}
	current := c.failure == nil && h.Revision != "" && h.Revision == c.head.Revision
	c.head, c.failure, c.scriptDecisions = h, nil, nil
	if err := loadAllowances(ctx, c.lease, c.Gate); err != nil || current {
		return err
	}
	var messages [][]byte
	c.digests = nil
	for i := range h.Messages {
		message, err := get.required(ctx, messageKey(i))
		if err != nil {
			return err
		}
		messages, c.digests = append(messages, message), append(c.digests, digest(message))
	}
	return load(messages)
}

// End lets others use the chat.
func (c *Chat) End() {
	c.stop(nil)
	release(c.lease, c.Name)
}

func release(lease store.Lease, name string) {
	if err := lease.Release(); err != nil {
		slog.Warn("a session's lease was not released, and will run out", "session", name, "error", err)
	}
}

// commit makes a change to the head, and writes it with the entries that the change returns. After one failure it writes nothing more.
func (c *Chat) commit(ctx context.Context, alter func() store.Change) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.failure != nil {
		return c.failure
	}
	change := alter()
	change.Put, change.Status = append(change.Put, jsonEntry(chatKey, &c.head), allowancesEntry(c.Gate)), cmp.Or(change.Status, c.head.Status)
	// A run that is cancelled must still store what it has done.
	if err := c.lease.Commit(context.WithoutCancel(ctx), change); err != nil {
		c.failure = about(c.Name, fmt.Errorf("it could not be stored: %w", err))
		c.stop(c.failure)
	}
	return c.failure
}

// Status is Suspended or Running in the middle of a turn, and otherwise Idle.
func (c *Chat) Status() string { return cmp.Or(c.head.Status, Idle) }

// Save stores the history and the status. With closing, the history now has the calls that were open, or they are given up.
func (c *Chat) Save(ctx context.Context, messages [][]byte, status string, closing bool) error {
	session, err := getter(c.lease.Get).head(context.WithoutCancel(ctx))
	if err != nil {
		return about(c.Name, err)
	}
	return c.commit(ctx, func() (change store.Change) {
		digests := make([]string, len(messages))
		for i, message := range messages {
			if digests[i] = digest(message); i >= len(c.digests) || digests[i] != c.digests[i] {
				change.Put = append(change.Put, store.Entry{Key: messageKey(i), Value: message})
			}
		}
		for i := len(messages); i < len(c.digests); i++ {
			change.Delete = append(change.Delete, messageKey(i))
		}
		if !slices.Equal(digests, c.digests) {
			c.head.Revision = rand.Text()[:16]
		}
		if closing && len(c.head.Calls) > 0 {
			change.Delete = append(change.Delete, replyKey)
			for i := range c.head.Calls {
				change.Delete = append(change.Delete, chatAnswerKey(i))
			}
			c.head.Calls = nil
		}
		switch status {
		case Running:
			c.head.Setup = c.Setup
		case Idle:
			change.Status = session.status()
		}
		c.digests, c.head.Messages, c.head.Status = digests, len(messages), status
		return change
	})
}

// Held returns the store for the chat's session, whose turns share the chat's lease.
func (c *Chat) Held() store.Store { return heldStore{c.In, c.Name, heldLease{c.lease}} }

type heldStore struct {
	store.Store
	name  string
	lease heldLease
}

func (s heldStore) File() string { return store.FileOf(s.Store) }

func (s heldStore) Acquire(ctx context.Context, name string, create bool) (store.Lease, error) {
	if name != s.name {
		return s.Store.Acquire(ctx, name, create)
	}
	return s.lease, nil
}

// heldLease leaves the status and the release to the chat.
type heldLease struct{ store.Lease }

func (l heldLease) Release() error { return nil }

func (l heldLease) Commit(ctx context.Context, change store.Change) error {
	change.Status = ""
	return l.Lease.Commit(ctx, change)
}
