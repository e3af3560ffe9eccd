package storetest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/store"
)

func checkRelease(f *fixture) {
	ctx, s, other := f.Context(), f.open(longLease), f.open(longLease)
	l := f.acquire(s, "s")
	f.fails("Acquire by the same store", errorOf(s.Acquire(ctx, "s", true)), store.ErrHeld)
	f.fails("Acquire by another", errorOf(other.Acquire(ctx, "s", false)), store.ErrHeld)
	f.must(l.Release())
	f.refusesAll(l, nil)
	next := f.acquire(other, "s")
	f.must(l.Release())
	f.fails("Acquire after a second Release", errorOf(s.Acquire(ctx, "s", false)), store.ErrHeld)
	f.holds(next, nil)
}

func checkClose(f *fixture) {
	ctx, s, other := f.Context(), f.open(longLease), f.open(longLease)
	l := f.acquire(s, "s")
	f.must(s.Close())
	f.holds(f.acquire(other, "s"), nil)
	f.refusesAll(l, nil)
	f.fails("Acquire", errorOf(s.Acquire(ctx, "new", true)), nil)
	f.fails("List", errorOf(s.List(ctx)), nil)
	f.must(l.Release())
	f.must(s.Close())
}

// checkCancellation wants a cancelled change to be wholly made or not at all, as its error says.
func checkCancellation(f *fixture) {
	l := f.acquire(f.open(longLease), "s")
	cancelled, cancel := context.WithCancel(f.Context())
	cancel()
	f.fails("Commit", l.Commit(cancelled, put("a", "1")), context.Canceled)
	var want map[string]string
	for i := range 8 {
		value := fmt.Sprint(i, pattern(i%2*(3<<20)))
		ctx, cancel := context.WithTimeout(f.Context(), 100*time.Microsecond<<i)
		err := l.Commit(ctx, put("a", value, "b", value))
		cancel()
		if err == nil {
			want = map[string]string{"a": value, "b": value}
		} else {
			f.fails("Commit", err, context.DeadlineExceeded)
		}
		f.holds(l, want)
	}
}

func checkOpenedTogether(f *fixture) {
	var all sync.WaitGroup
	var winners atomic.Int32
	for range 6 {
		all.Go(func() {
			s, err := f.Open(f.Context(), f.location, longLease)
			if err == nil {
				f.Cleanup(func() { _ = s.Close() })
				_, err = s.Acquire(f.Context(), "s", true)
			}
			if err == nil {
				winners.Add(1)
			} else {
				f.fails("opening and acquiring", err, store.ErrHeld)
			}
		})
	}
	all.Wait()
	if n := winners.Load(); n != 1 {
		f.Errorf("%d took the lease", n)
	}
}

// await acquires a session as soon as it is free.
func await(ctx context.Context, s store.Store, name string) (store.Lease, error) {
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		l, err := s.Acquire(ctx, name, true)
		if !errors.Is(err, store.ErrHeld) || time.Since(start) > patience {
			return l, err
		}
	}
}

func checkContention(f *fixture) {
	const workers, turns = 6, 10
	ctx, stores := f.Context(), []store.Store{f.open(longLease), f.open(longLease), f.open(longLease)}
	addOne := func(s store.Store) error {
		l, err := await(ctx, s, "s")
		if err != nil {
			return err
		}
		keys, err := l.Keys(ctx, "")
		if err == nil {
			err = l.Commit(ctx, put(fmt.Sprint(len(keys)), "x"))
		}
		return errors.Join(err, l.Release())
	}
	var all sync.WaitGroup
	for worker := range workers {
		all.Go(func() {
			for range turns {
				if err := addOne(stores[worker%len(stores)]); err != nil {
					f.Error(err)
					return
				}
			}
		})
	}
	all.Wait()
	if n := f.info(stores[0], "s").Bytes; n != workers*turns {
		f.Errorf("%d of %d turns were counted", n, workers*turns)
	}
}

func checkRenewal(f *fixture) {
	const length = 2 * time.Second // a shorter one is missed by a busy machine
	other := f.open(length)
	l := f.acquire(f.open(length), "s")
	time.Sleep(length * 5 / 4)
	f.fails("Acquire of a renewed lease", errorOf(other.Acquire(f.Context(), "s", false)), store.ErrHeld)
	f.must(l.Commit(f.Context(), put("a", "1")))
}

func checkManySessions(f *fixture) {
	const sessions, held, slack = 2000, 100, 20
	ctx, s := f.Context(), f.open(longLease)
	before := runtime.NumGoroutine()
	for i := range sessions {
		if l := f.acquire(s, fmt.Sprint(i)); i >= held {
			f.must(l.Release())
		}
	}
	if more := runtime.NumGoroutine() - before; more > slack {
		f.Errorf("%d sessions, of which %d are held, have %d goroutines", sessions, held, more)
	}
	time.Sleep(20 * time.Millisecond)
	if n, err := s.Expire(ctx, 0); n != sessions-held || err != nil {
		f.Errorf("Expire gave %d, %v; want %d", n, err, sessions-held)
	}
}
