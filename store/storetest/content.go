package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/store"
)

func checkEntries(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	f.fails("Acquire without create", errorOf(s.Acquire(ctx, "s", false)), store.ErrNotFound)
	f.fails("Get of no session", errorOf(s.Get(ctx, "s", "a")), store.ErrNotFound)
	l, other := f.acquire(s, "s"), f.acquire(s, "S")
	f.holds(l, nil)
	f.must(l.Commit(ctx, put("a", "1", "b", "2", "c", "3")))
	f.must(other.Commit(ctx, put("b", "other")))

	change := put("a", "first", "c", "put after its deletion", "a", "last", "", "no key")
	change.Put = append(change.Put, store.Entry{Key: "empty"})
	change.Delete = []string{"b", "c", "never there", "b"}
	f.must(l.Commit(ctx, change))
	f.must(l.Commit(ctx, store.Change{}))
	f.holds(l, map[string]string{"a": "last", "c": "put after its deletion", "": "no key", "empty": ""})
	f.holds(other, map[string]string{"b": "other"})
	f.fails("Get of a deleted entry", errorOf(l.Get(ctx, "b")), store.ErrNotFound)

	reader := f.open(longLease)
	f.fails("Get of a deleted entry, with no lease", errorOf(reader.Get(ctx, "s", "b")), store.ErrNotFound)
	if value, err := reader.Get(ctx, "s", "a"); err != nil || string(value) != "last" {
		f.Errorf("Get with no lease gave %q, %v", value, err)
	}
}

func checkKeys(f *fixture) {
	l := f.acquire(f.open(longLease), "s")
	random := rand.New(rand.NewPCG(1, 2))
	longest := make([]byte, store.MaxKey)
	for i := range longest {
		longest[i] = byte('!' + random.IntN(90))
	}
	all := []string{"a", "B", "a/1", "a/10", "a/2", "a0", "a%", "a_", `a\`, "a/é", "a/\U0010ffff", "é", "'; --", "{a,b}", string(longest)}
	for _, key := range all {
		f.must(l.Commit(f.Context(), put(key, key)))
	}
	slices.Sort(all)
	for _, prefix := range []string{"", "a", "a/", "a%", "a_", `a\`, "b", "é", "\xc3", "a/\U0010ffff", "z"} {
		want := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !strings.HasPrefix(key, prefix) })
		if got, err := l.Keys(f.Context(), prefix); err != nil || !slices.Equal(got, want) {
			f.Errorf("Keys(%q) = %.20q, %v; want %.20q", prefix, got, err, want)
		}
	}
}

func checkLargeChange(f *fixture) {
	s := f.open(longLease)
	l := f.acquire(s, "s")
	want := map[string]string{"large": pattern(9 << 20)}
	for i := range 500 {
		want[fmt.Sprint(i)] = pattern(i * 40)
	}
	var change store.Change
	for key, value := range want {
		change.Put = append(change.Put, store.Entry{Key: key, Value: []byte(value)})
	}
	f.must(l.Commit(f.Context(), change))
	f.must(l.Fork(f.Context(), "copy", store.Change{}))
	f.holds(f.acquire(s, "copy"), want)
}

func checkBadInput(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	l := f.acquire(s, "s")
	for _, name := range []string{"", "a\x00b", "a\nb", "\xff", strings.Repeat("n", store.MaxName+1)} {
		f.fails("Acquire of a bad name", errorOf(s.Acquire(ctx, name, true)), nil)
		f.fails("Fork to a bad name", l.Fork(ctx, name, store.Change{}), nil)
	}
	for _, key := range []string{"a\x00b", "\xff", strings.Repeat("k", store.MaxKey+1)} {
		f.fails("Commit of a bad key", l.Commit(ctx, put("good", "1", key, "2")), nil)
	}
	f.holds(l, nil)
	for _, name := range []string{"../../x", `'); DROP TABLE sessions; --`, "%", "名前 é", strings.Repeat("n", store.MaxName)} {
		f.must(f.acquire(s, name).Commit(ctx, put("a", "1")))
		if info := f.info(s, name); info.Name != name {
			f.Errorf("the name %q came back as %q", name, info.Name)
		}
	}
}

func (f *fixture) lists(s store.Store, want ...string) {
	f.Helper()
	infos, err := s.List(f.Context())
	f.must(err)
	var got []string
	for _, info := range infos {
		got = append(got, info.Name)
	}
	if !slices.Equal(got, want) {
		f.Errorf("List gave %q, want %q", got, want)
	}
}

func checkInfo(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	f.lists(s)
	f.fails("Info of no session", errorOf(s.Info(ctx, "b")), store.ErrNotFound)
	l := f.acquire(s, "b")
	fresh := f.info(s, "b")
	if !fresh.Held || fresh.Bytes != 0 || fresh.Status != "" || time.Since(fresh.Created).Abs() > time.Hour {
		f.Errorf("a new session is %+v", fresh)
	}
	time.Sleep(20 * time.Millisecond)
	f.must(l.Commit(ctx, store.Change{Status: "suspended"}))
	f.must(l.Commit(ctx, put("x", "123", "y", pattern(100_000))))
	f.must(l.Release())
	used := f.info(s, "b")
	if used.Held || used.Bytes != 100_003 || used.Status != "suspended" || !used.Created.Equal(fresh.Created) || !used.Updated.After(fresh.Updated) {
		f.Errorf("a session that was %+v is now %+v", fresh, used)
	}
	f.must(f.acquire(s, "b").Release())
	if read := f.info(s, "b"); !read.Updated.Equal(used.Updated) {
		f.Error("taking the lease counted as a change")
	}
	for _, name := range []string{"é", "a", "C"} {
		f.acquire(s, name)
	}
	f.lists(s, "C", "a", "b", "é")
}

func checkFork(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	l := f.acquire(s, "s")
	f.must(l.Commit(ctx, put("kept", "1", "approval", "yes", "id", "old")))
	f.must(l.Commit(ctx, store.Change{Status: "idle"}))
	change := put("id", "new")
	change.Delete = []string{"approval"}
	f.must(l.Fork(ctx, "copy", change))
	if info := f.info(s, "copy"); info.Held || info.Status != "idle" {
		f.Errorf("the fork is %+v", info)
	}
	for _, name := range []string{"copy", "s"} {
		f.fails("Fork onto "+name, l.Fork(ctx, name, put("kept", "overwritten")), store.ErrExists)
	}
	fork := f.acquire(s, "copy")
	f.must(fork.Commit(ctx, put("own", "2")))
	f.holds(l, map[string]string{"kept": "1", "approval": "yes", "id": "old"})
	f.must(l.Delete(ctx))
	f.holds(fork, map[string]string{"kept": "1", "id": "new", "own": "2"})
}

func checkDelete(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	l := f.acquire(s, "s")
	f.must(l.Commit(ctx, put("a", "1")))
	f.must(l.Delete(ctx))
	f.lists(s)
	again := f.acquire(s, "s")
	f.refusesAll(l, nil)
	f.must(l.Release())
	f.holds(again, nil)
	if !f.info(s, "s").Held {
		f.Error("the lease of a deleted session released its successor")
	}
}

func checkExpire(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	held, touched := f.acquire(s, "held"), f.acquire(s, "touched")
	f.must(held.Commit(ctx, put("a", "1")))
	f.must(held.Fork(ctx, "idle", store.Change{}))
	if n, err := s.Expire(ctx, time.Hour); n != 0 || err != nil {
		f.Errorf("Expire of an hour gave %d, %v", n, err)
	}
	time.Sleep(600 * time.Millisecond)
	start := time.Now()
	f.must(touched.Commit(ctx, put("a", "1")))
	f.must(touched.Release())
	if n, err := s.Expire(ctx, time.Since(start)+300*time.Millisecond); n != 1 || err != nil {
		f.Errorf("Expire gave %d, %v; want 1", n, err)
	}
	f.lists(s, "held", "touched")
	f.holds(f.acquire(s, "idle"), nil)
	f.holds(held, map[string]string{"a": "1"})
}

func checkDamaged(f *fixture) {
	const value = "the value that will be damaged"
	ctx, s := f.Context(), f.open(longLease)
	f.must(f.acquire(s, "s").Commit(ctx, put("a", value)))
	f.must(s.Close())
	f.Damage(f.T, f.location, []byte(value))
	before := f.Dump(f.T, f.location)

	s, err := f.Open(ctx, f.location, longLease)
	if err == nil {
		f.fails("Get with no lease", errorOf(s.Get(ctx, "s", "a")), store.ErrDamaged)
		var l store.Lease
		if l, err = s.Acquire(ctx, "s", false); err == nil {
			_, err = l.Get(ctx, "a")
		}
		f.must(s.Close())
	}
	f.fails("reading a damaged entry", err, store.ErrDamaged)
	if !bytes.Equal(f.Dump(f.T, f.location), before) {
		f.Error("the damaged store was changed")
	}
}

func checkNewer(f *fixture) {
	ctx, s := f.Context(), f.open(longLease)
	l := f.acquire(s, "s")
	f.must(l.Commit(ctx, put("a", "1")))
	f.must(l.Fork(ctx, "idle", store.Change{}))
	f.MakeNewer(f.T, f.location)
	before := f.Dump(f.T, f.location)

	f.refusesAll(l, store.ErrNewer)
	f.fails("Acquire", errorOf(s.Acquire(ctx, "idle", false)), store.ErrNewer)
	f.fails("Acquire with create", errorOf(s.Acquire(ctx, "new", true)), store.ErrNewer)
	f.fails("Get", errorOf(s.Get(ctx, "s", "a")), store.ErrNewer)
	f.fails("List", errorOf(s.List(ctx)), store.ErrNewer)
	f.fails("Expire", errorOf(s.Expire(ctx, 0)), store.ErrNewer)
	if err := s.Close(); err != nil && !errors.Is(err, store.ErrNewer) {
		f.Error(err)
	}
	f.fails("Open", errorOf(f.Open(ctx, f.location, longLease)), store.ErrNewer)
	if !bytes.Equal(f.Dump(f.T, f.location), before) {
		f.Error("the newer store was changed")
	}
}
