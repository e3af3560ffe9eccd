package storetest

import (
	"testing"

	"github.com/sandboa/sandboa/store"
)

// sample is what every golden store holds, so it must never change.
func sample() map[string]string {
	return map[string]string{"text": "héllo", "empty": "", "dir/名前": "1", "bytes": pattern(5000)}
}

// WriteSample fills an empty store, to be kept as a golden one that every later release must read.
func WriteSample(t *testing.T, s store.Store) {
	f := &fixture{T: t}
	l := f.acquire(s, "first")
	for key, value := range sample() {
		f.must(l.Commit(t.Context(), put(key, value)))
	}
	f.must(l.Fork(t.Context(), "fork é", store.Change{Delete: []string{"bytes"}, Status: "suspended"}))
	f.must(l.Release())
}

// CheckSample checks that a store holds what [WriteSample] wrote, in whatever release, and that it takes more.
func CheckSample(t *testing.T, s store.Store) {
	f := &fixture{T: t}
	f.lists(s, "first", "fork é")
	if info := f.info(s, "fork é"); info.Status != "suspended" || info.Bytes != 7 || info.Held || info.Created.Year() < 2025 {
		t.Errorf("the fork is %+v", info)
	}
	l, want := f.acquire(s, "first"), sample()
	f.holds(l, want)
	want["text"] = "changed"
	f.must(l.Fork(t.Context(), "later", put("text", "changed")))
	f.holds(f.acquire(s, "later"), want)
}

func checkSampleSurvives(f *fixture) {
	s := f.open(longLease)
	WriteSample(f.T, s)
	f.must(s.Close())
	CheckSample(f.T, f.open(longLease))
}
