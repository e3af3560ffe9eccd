package durable

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/store"
)

// patience is how long a turn waits for another process's to end.
const patience = 5 * time.Second

// Turn is one use of a session, during which nobody else changes it.
type Turn struct {
	// Notes is JSON that the layer above keeps with the session. It is stored with the next script.
	Notes json.RawMessage

	session *Session
	lease   store.Lease
	get     getter
	head    head
	blobs   blobs
	// files is the listing in the blob filesOf.
	files   []file
	filesOf string
	// warnings are for the next script's result.
	warnings []string
	// stopped ends when the turn can no longer write: its lease is lost, its store has failed or its session is closed.
	stopped context.Context
	stop    context.CancelCauseFunc
	run     atomic.Pointer[run]
}

// acquire takes a session's lease, waiting a little if it is held.
func acquire(ctx context.Context, in store.Store, name string, create bool) (store.Lease, error) {
	giveUp := time.Now().Add(patience)
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		lease, err := in.Acquire(ctx, name, create)
		if !errors.Is(err, store.ErrHeld) || time.Now().After(giveUp) {
			return lease, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Begin waits for the session. Unless create is set, one that is not stored is an error. End the turn.
func (s *Session) Begin(ctx context.Context, create bool) (*Turn, error) {
	if err := s.takeTurn(ctx); err != nil {
		return nil, err
	}
	lease, err := acquire(ctx, s.store, s.name, create)
	if err != nil {
		<-s.turn
		return nil, err
	}
	t := &Turn{session: s, lease: lease, get: lease.Get, blobs: blobs{lease: lease}}
	t.stopped, t.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	go t.watch()
	if t.head, err = t.get.head(ctx); err != nil {
		t.End()
		return nil, s.about(err)
	}
	if s.revision != t.head.Revision && (s.used || s.filesReady) {
		t.forget()
	}
	s.revision, t.Notes = t.head.Revision, t.head.Notes
	return t, nil
}

func (t *Turn) watch() {
	select {
	case <-t.lease.Lost():
		t.stop(t.session.about(store.ErrLeaseLost))
	case <-t.session.closed:
		t.stop(protocol.ErrClosed)
	case <-t.stopped.Done():
	}
}

// within returns a context that also ends when the turn stops.
func (t *Turn) within(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	detach := context.AfterFunc(t.stopped, func() { cancel(context.Cause(t.stopped)) })
	return ctx, func() {
		detach()
		cancel(nil)
	}
}

// End lets others use the session.
func (t *Turn) End() {
	if t.stopped.Err() != nil { // the sandbox may be ahead of the store
		t.forget()
	}
	t.stop(errors.New("the script has ended"))
	release(t.lease, t.session.name)
	<-t.session.turn
}

func (t *Turn) forget() {
	if err := t.session.forget(); err != nil {
		slog.Warn("a session's sandbox was not freed", "session", t.session.name, "error", err)
	}
}

func (t *Turn) warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// commit writes a change. After one failure the turn writes nothing more, since it cannot know what the store has.
func (t *Turn) commit(change store.Change) error {
	if t.stopped.Err() != nil {
		return context.Cause(t.stopped)
	}
	if err := t.lease.Commit(t.stopped, change); err != nil {
		t.stop(t.session.about(fmt.Errorf("it could not be stored: %w", err)))
		return context.Cause(t.stopped)
	}
	return nil
}

// commitHead writes the head and the new blobs along with a change.
func (t *Turn) commitHead(change store.Change) error {
	t.head.Revision = rand.Text()[:16]
	change.Put = append(append(change.Put, t.blobs.take()...), jsonEntry(headKey, &t.head))
	change.Status = t.head.status()
	if err := t.commit(change); err != nil {
		return err
	}
	t.session.revision = t.head.Revision
	return nil
}

// commitAndTidy is commitHead that also removes whatever the head no longer needs.
func (t *Turn) commitAndTidy(change store.Change) error {
	needed, err := t.needed()
	var keys []string
	if err == nil {
		keys, err = t.lease.Keys(t.stopped, "")
	}
	if err != nil {
		t.stop(t.session.about(err))
		return context.Cause(t.stopped)
	}
	change.Put = slices.DeleteFunc(append(change.Put, t.blobs.take()...), func(e store.Entry) bool { return !needed(e.Key) })
	change.Delete = append(change.Delete, slices.DeleteFunc(keys, needed)...)
	t.blobs.stored = nil
	return t.commitHead(change)
}

// needed keeps every key that is not this package's, since a chat has entries in its session too.
func (t *Turn) needed() (func(key string) bool, error) {
	h := &t.head
	files, err := t.listedFiles()
	if err != nil {
		return nil, err
	}
	kept := map[string]bool{blobPrefix + h.Files: true}
	for _, file := range files {
		for _, blob := range file.Content {
			kept[blobPrefix+blob] = true
		}
	}
	for _, c := range []*checkpoint{h.Base, h.Newest} {
		for i := 0; c != nil && i < len(c.Parts); i++ {
			kept[blobPrefix+c.Parts[i]] = true
		}
	}
	for _, script := range h.Replay {
		kept[scriptKey(script)] = true
	}
	status := h.status()
	if status != Idle {
		kept[scriptKey(h.Scripts)] = true
	}
	return func(key string) bool {
		switch rest, isJournal := strings.CutPrefix(key, journalPrefix); {
		case isJournal:
			script, _, _ := strings.Cut(rest, "/")
			return kept[scriptPrefix+script]
		case strings.HasPrefix(key, blobPrefix), strings.HasPrefix(key, scriptPrefix):
			return kept[key]
		case strings.HasPrefix(key, callPrefix), key == shownKey, key == pendingKey:
			return status != Idle
		case strings.HasPrefix(key, answerPrefix): // a script that is suspended has taken every answer into its journal
			return status == Running
		}
		return true
	}, nil
}
