package durable_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
	"github.com/sandboa/sandboa/tool"
)

type order struct {
	ID int `json:"id"`
}

// shopTools are lookup, which may be repeated; notify; refund, which asks first; and survey, whose result comes later.
func shopTools(happen func(name string, order int, callID string)) []*tool.Tool {
	define := func(name string, result func(order) (any, error)) *tool.Tool {
		return tool.New(name, "", func(ctx context.Context, in order) (any, error) {
			happen(name, in.ID, tool.CallFrom(ctx).ID)
			return result(in)
		})
	}
	lookup := define("lookup", func(in order) (any, error) { return map[string]int{"total": in.ID * 10}, nil })
	lookup.Idempotent = true
	refund := define("refund", func(in order) (any, error) { return fmt.Sprint("refunded ", in.ID), nil })
	refund.Default = tool.Verdict{Action: tool.Ask, Reason: "it pays money"}
	return []*tool.Tool{
		lookup, refund,
		define("notify", func(in order) (any, error) { return fmt.Sprint("notified ", in.ID), nil }),
		define("survey", func(order) (any, error) { return nil, tool.ErrLater }),
	}
}

// shop uses one stored session as a row of processes would: each step opens it afresh.
type shop struct {
	t       *testing.T
	options sandboa.Options
	rules   []tool.Rule

	lock    *sync.Mutex
	effects *[]string
}

func openStore(t testing.TB, path string) store.Store {
	t.Helper()
	in, err := sqlite.Open(context.Background(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Close() })
	return in
}

func newShop(t *testing.T) *shop {
	return shopIn(t, openStore(t, filepath.Join(t.TempDir(), "sessions.db")))
}

func shopIn(t *testing.T, in store.Store) *shop {
	s := &shop{t: t, lock: new(sync.Mutex), effects: new([]string)}
	s.options = sandboa.Options{Store: in, Name: "s", Tools: shopTools(func(name string, order int, _ string) {
		s.lock.Lock()
		defer s.lock.Unlock()
		*s.effects = append(*s.effects, fmt.Sprint(name, order))
	})}
	return s
}

func (s *shop) named(name string) *shop {
	other := *s
	other.options.Name = name
	return &other
}

func (s *shop) open() *sandboa.Session {
	s.t.Helper()
	options := s.options
	options.Gate = &tool.Gate{Rules: s.rules}
	session, err := sandboa.New(s.t.Context(), options)
	if err != nil {
		s.t.Fatal(err)
	}
	return session
}

func (s *shop) execute(code string) (sandboa.Result, error) {
	s.t.Helper()
	session := s.open()
	defer session.Close()
	return session.Execute(s.t.Context(), sandbox.Request{Code: code})
}

func (s *shop) resume(decisions ...sandboa.Decision) (sandboa.Result, error) {
	s.t.Helper()
	session := s.open()
	defer session.Close()
	return session.Resume(s.t.Context(), sandboa.Resumption{Decisions: decisions})
}

// prints returns a check that a script has ended well with this output.
func (s *shop) prints(want string) func(sandboa.Result, error) {
	return func(result sandboa.Result, err error) {
		s.t.Helper()
		if err != nil || result.Error != nil || result.Suspended || result.Stdout != want || len(result.Warnings) > 0 {
			s.t.Errorf("got %q, %v, %v, suspended %v, warnings %q; want %q", result.Stdout, result.Error, err, result.Suspended, result.Warnings, want)
		}
	}
}

// waits returns a check that a script is suspended after this output, with these calls pending. It gives their ids.
func (s *shop) waits(output, calls string) func(sandboa.Result, error) []string {
	return func(result sandboa.Result, err error) (ids []string) {
		s.t.Helper()
		var got []string
		for _, p := range result.Pending {
			var in order
			_ = json.Unmarshal(p.Arguments, &in)
			got, ids = append(got, fmt.Sprint(p.Tool, in.ID)), append(ids, p.ID)
		}
		if err != nil || !result.Suspended || result.Stdout != output || strings.Join(got, " ") != calls {
			s.t.Fatalf("got %q, %v, %v, pending %s; want %q and %s", result.Stdout, result.Error, err, got, output, calls)
		}
		return ids
	}
}

func (s *shop) refuses(want error) func(sandboa.Result, error) {
	return func(_ sandboa.Result, err error) {
		s.t.Helper()
		if !errors.Is(err, want) {
			s.t.Errorf("got %v, want %v", err, want)
		}
	}
}

// did checks all the effects so far, in any order.
func (s *shop) did(want string) {
	s.t.Helper()
	s.lock.Lock()
	defer s.lock.Unlock()
	if got := strings.Join(slices.Sorted(slices.Values(*s.effects)), " "); got != want {
		s.t.Errorf("the effects are %q, want %q", got, want)
	}
}

func (s *shop) stored() sandboa.Stored {
	s.t.Helper()
	stored, err := sandboa.Inspect(s.t.Context(), s.options.Store, s.options.Name)
	if err != nil {
		s.t.Fatal(err)
	}
	return stored
}

// tamper changes the session's entries behind its back.
func (s *shop) tamper(change func(store.Lease) store.Change) {
	s.t.Helper()
	lease, err := s.options.Store.Acquire(s.t.Context(), s.options.Name, false)
	if err == nil {
		err = errors.Join(lease.Commit(s.t.Context(), change(lease)), lease.Release())
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// watched is a store whose every commit goes through a function.
type watched struct {
	store.Store
	commit func(change store.Change, write func() error) error
}

func (w watched) Acquire(ctx context.Context, name string, create bool) (store.Lease, error) {
	lease, err := w.Store.Acquire(ctx, name, create)
	return watchedLease{lease, w}, err
}

type watchedLease struct {
	store.Lease
	by watched
}

func (l watchedLease) Commit(ctx context.Context, change store.Change) error {
	return l.by.commit(change, func() error { return l.Lease.Commit(ctx, change) })
}

func contains(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%.1000q lacks %q", fmt.Sprint(got), want)
		}
	}
}
