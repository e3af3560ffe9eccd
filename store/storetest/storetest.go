// Package storetest is the suite that every store passes.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"testing"
	"time"

	"github.com/sandboa/sandboa/store"
)

// Subject is a kind of store.
type Subject struct {
	// New returns a location where there is no store yet.
	New func(t *testing.T) string
	// Open opens the store at a location, with leases of the given length.
	Open func(ctx context.Context, location string, lease time.Duration) (store.Store, error)

	// The rest reach behind a closed store's back.

	// Damage changes a byte of a stored value, which is short and occurs once.
	Damage func(t *testing.T, location string, value []byte)
	// MakeNewer marks the store as having a later format. It is also used on an open store.
	MakeNewer func(t *testing.T, location string)
	// Dump returns all that is stored, apart from who has held which lease.
	Dump func(t *testing.T, location string) []byte
}

// Run checks a kind of store. Call it first in a top-level test, which it runs again in other processes, to kill and freeze them.
func Run(t *testing.T, subject Subject) {
	if location := os.Getenv(locationVariable); location != "" {
		actAsHolder(t, subject, location)
		return
	}
	for _, check := range []struct {
		name string
		run  func(*fixture)
	}{
		{"Entries", checkEntries},
		{"Keys", checkKeys},
		{"LargeChange", checkLargeChange},
		{"BadInput", checkBadInput},
		{"Info", checkInfo},
		{"Fork", checkFork},
		{"Delete", checkDelete},
		{"Expire", checkExpire},
		{"Sample", checkSampleSurvives},
		{"Damaged", checkDamaged},
		{"Newer", checkNewer},
		{"Release", checkRelease},
		{"Close", checkClose},
		{"Cancellation", checkCancellation},
		{"OpenedTogether", checkOpenedTogether},
		{"Contention", checkContention},
		{"Renewal", checkRenewal},
		{"ManySessions", checkManySessions},
		{"KilledHolder", checkKilledHolder},
		{"FrozenHolder", checkFrozenHolder},
	} {
		t.Run(check.name, func(sub *testing.T) {
			check.run(&fixture{T: sub, Subject: subject, location: subject.New(sub), topLevel: t.Name()})
		})
	}
}

const (
	longLease  = time.Hour
	shortLease = 400 * time.Millisecond
	// patience bounds a wait for what must happen, on a busy machine.
	patience = 30 * time.Second
)

// A fixture is one check, with its own store.
type fixture struct {
	*testing.T
	Subject
	location, topLevel string
}

func (f *fixture) open(lease time.Duration) store.Store {
	f.Helper()
	s, err := f.Open(f.Context(), f.location, lease)
	f.must(err)
	f.Cleanup(func() { _ = s.Close() })
	return s
}

func (f *fixture) acquire(s store.Store, name string) store.Lease {
	f.Helper()
	l, err := s.Acquire(f.Context(), name, true)
	f.must(err)
	return l
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// fails wants an error, and unless want is nil, that one.
func (f *fixture) fails(what string, err, want error) {
	f.Helper()
	if err == nil || want != nil && !errors.Is(err, want) {
		f.Errorf("%s: got the error %v, want %v", what, err, want)
	}
}

func (f *fixture) info(s store.Store, name string) store.Info {
	f.Helper()
	info, err := s.Info(f.Context(), name)
	f.must(err)
	return info
}

// holds wants a session to have exactly these entries.
func (f *fixture) holds(l store.Lease, want map[string]string) {
	f.Helper()
	keys, err := l.Keys(f.Context(), "")
	f.must(err)
	got := map[string]string{}
	for _, key := range keys {
		value, err := l.Get(f.Context(), key)
		f.must(err)
		got[key] = string(value)
	}
	if !maps.Equal(got, want) {
		f.Errorf("the session holds %.60q, want %.60q", got, want)
	}
}

// refusesAll wants every use of a lease to fail.
func (f *fixture) refusesAll(l store.Lease, want error) {
	f.Helper()
	ctx := f.Context()
	f.fails("Commit", l.Commit(ctx, put("late", "x")), want)
	f.fails("Fork", l.Fork(ctx, "late", store.Change{}), want)
	f.fails("Delete", l.Delete(ctx), want)
	f.fails("Get", errorOf(l.Get(ctx, "a")), want)
	f.fails("Keys", errorOf(l.Keys(ctx, "")), want)
}

func errorOf[T any](_ T, err error) error { return err }

// put makes a change of keys and values in turn.
func put(pairs ...string) (change store.Change) {
	for i := 0; i < len(pairs); i += 2 {
		change.Put = append(change.Put, store.Entry{Key: pairs[i], Value: []byte(pairs[i+1])})
	}
	return change
}

// pattern returns bytes of every value, in a cycle that no page or piece divides.
func pattern(size int) string {
	cycle := make([]byte, 257)
	for i := range cycle {
		cycle[i] = byte(i)
	}
	return string(bytes.Repeat(cycle, size/len(cycle)+1)[:size])
}
