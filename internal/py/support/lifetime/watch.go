package lifetime

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	entrySize = 96
	// A collection is due when the watched objects have doubled, and grown by minEntries
	// and by one for each liveBytesPerEntry of the session. So its cost is linear in the script's.
	minEntries, liveBytesPerEntry = 256, 512
	// cheapWalk is the size of a session that takes a few milliseconds to walk.
	cheapWalk = 8 << 20
	// reapAllowance is the bytes that Reap may walk in one call, at no less than minWalk a time.
	reapAllowance, minWalk = 128 << 20, 64 << 10
	// maxCollections bounds those in a row: a finalizer can drop more objects, or make them.
	maxCollections = 8
)

// Finalizer is a native object that has something to do when it is dropped, as an instance has in __del__.
type Finalizer interface {
	object.Object
	// Ended reports whether it has nothing left to do. It never goes back to false.
	Ended() bool
	// Finalize returns only what stops the script.
	Finalize(t *object.Thread) error
}

// entry is an object whose dropping has an effect.
type entry struct {
	target    object.Object
	finalizes bool
	links     []*Link
}

// Watchlist holds objects without keeping them alive. Only Collect finalizes them,
// and only the script's own progress decides when that is called.
type Watchlist struct {
	// mayHaveRevived is set once a __del__ has run. It may have kept its object, which a checkpoint must not watch again.
	mayHaveRevived bool

	t       *object.Thread
	entries []entry
	// linked gives the index of each entry that has links.
	linked map[object.Object]int

	// collecting is set for the walk that Collect makes, which moves what it does not reach to dropped.
	collecting, finalizing bool
	dropped                []entry

	// These describe the last collection. live is 0 before the first.
	kept          int
	live, charged int64
	// walked is what Reap has used of its allowance.
	walked int64
}

// Watched returns the session's watchlist.
func Watched(t *object.Thread) *Watchlist {
	l := object.State[Watchlist](t)
	l.t = t
	return l
}

// Rebase makes the moments of collections depend on the session's size now, and not on what earlier calls did.
func (l *Watchlist) Rebase(live int64) {
	l.kept, l.live, l.charged, l.walked = 0, live, l.t.Charged(), 0
}

// Walk implements object.Walkable.
func (l *Watchlist) Walk(w *object.Walker) {
	w.Add(entrySize * (len(l.entries) + len(l.dropped)))
	visit(w, l.dropped)
}

func visit(w *object.Walker, entries []entry) {
	for _, e := range entries {
		w.Object(e.target)
		object.Visit(w, e.links...)
	}
}

// Add has a new object finalized once the script has dropped it.
func (l *Watchlist) Add(o object.Object) {
	// Most generators end in the order of a stack, and so never add up.
	for n := len(l.entries); n > 0 && l.entries[n-1].isSpent(); n-- {
		l.entries[n-1], l.entries = entry{}, l.entries[:n-1]
	}
	l.entries = append(l.entries, entry{target: o, finalizes: true})
	l.grew()
}

func (e *entry) isSpent() bool {
	if len(e.links) > 0 {
		return false
	}
	native, ok := e.target.(Finalizer)
	return !e.finalizes || ok && native.Ended()
}

func (l *Watchlist) grew() {
	l.t.Note(entrySize)
	if len(l.entries) > 2*l.kept+minEntries+int(l.live/liveBytesPerEntry) {
		l.t.Interrupt(budget.Garbage, true)
	}
}

// Walked implements object.Watcher.
func (l *Watchlist) Walked(w *object.Walker) {
	reachable := w.Drain()
	if l.collecting {
		l.separate(w)
		return
	}
	// The memory limit does not count what is only waiting for its finalizer, so long as the script lets that run.
	visit(w, l.entries)
	waiting := w.Drain() - reachable
	if waiting > minWalk && !l.t.SparesGarbage(reachable, waiting) && l.t.Interruptions()&budget.Garbage == 0 && !l.finalizing {
		w.Forgive(min(waiting, l.t.Limits().Memory))
		l.t.Interrupt(budget.Garbage, true)
	}
}

// separate moves the entries that the walk has not reached to dropped. Those that no other
// dropped object holds come first, as they would if references were counted.
func (l *Watchlist) separate(w *object.Walker) {
	var unreached []entry
	kept := l.entries[:0]
	for _, e := range l.entries {
		e.links = slices.DeleteFunc(e.links, func(k *Link) bool { return k.forgetUnlessReached(w) })
		switch {
		case e.isSpent():
		case w.Reached(e.target):
			kept = append(kept, e)
		default:
			unreached = append(unreached, e)
		}
	}
	clear(l.entries[len(kept):])
	l.entries, l.linked = kept, nil
	for _, e := range unreached {
		if !w.Reached(e.target) {
			e.target.Walk(w)
			w.Drain()
		}
	}
	for _, held := range [...]bool{false, true} {
		for _, e := range unreached {
			if w.Reached(e.target) == held {
				l.dropped = append(l.dropped, e)
			}
		}
	}
	visit(w, l.dropped)
	w.Drain()
}

// Collect finalizes the objects that the script has dropped, and returns their number. It returns only what stops the script.
func (l *Watchlist) Collect() (found int, err error) {
	l.t.Interrupt(budget.Garbage, false)
	if l.finalizing {
		return 0, nil
	}
	l.finalizing = true
	defer func() { l.finalizing = false }()
	for range maxCollections {
		if !l.hasWork() {
			break
		}
		l.collecting = true
		l.live = l.t.Weigh()
		l.collecting = false
		l.kept, l.charged, l.walked = len(l.entries), l.t.Charged(), l.walked+max(l.live, minWalk)
		n := len(l.dropped)
		found += n
		if err := l.finalizeDropped(); err != nil || n == 0 {
			return found, err
		}
	}
	return found, nil
}

func (l *Watchlist) hasWork() bool {
	if len(l.dropped) > 0 || slices.ContainsFunc(l.entries, func(e entry) bool { return !e.isSpent() }) {
		return true
	}
	l.entries, l.linked, l.kept = nil, nil, 0
	return false
}

func (l *Watchlist) finalizeDropped() error {
	for _, e := range l.dropped {
		for _, k := range e.links {
			k.target = nil
		}
	}
	l.t.Owe(1 << 20) // a walk is slow, so look at the clock next
	for len(l.dropped) > 0 {
		e := l.dropped[0]
		l.dropped[0], l.dropped = entry{}, l.dropped[1:]
		if err := e.finalize(l.t); err != nil {
			return err
		}
	}
	l.dropped = nil
	return l.t.Stopped()
}

func (e *entry) finalize(t *object.Thread) error {
	if e.awaitsDel() {
		Watched(t).mayHaveRevived = true
	}
	defer t.CloseScope(t.OpenScope())
	self := object.Ref(e.target)
	t.Keep(self)
	for _, k := range e.links {
		t.Keep(object.Ref(k))
	}
	var err error
	if native, ok := e.target.(Finalizer); ok && e.finalizes {
		err = native.Finalize(t)
	} else if e.finalizes {
		_, err = t.CallSpecial(self, object.NameDel)
		err = Ignore(t, err, "Exception ignored while calling deallocator", t.Lookup(self.Type(), object.NameDel))
	}
	for _, k := range slices.Backward(e.links) {
		if err == nil {
			err = k.notify(t)
		}
	}
	return err
}

// Reap is Collect between two statements, for as long as the call's allowance lasts. It reports whether it found anything.
// If onlyIfCheap is set, it does nothing in a session that may have grown large.
func (l *Watchlist) Reap(onlyIfCheap bool) (found bool, err error) {
	if !l.MayReap() || onlyIfCheap && l.live+l.t.Charged()-l.charged > cheapWalk {
		return false, nil
	}
	n, err := l.Collect()
	return n > 0, err
}

// MayReap reports whether Reap could find anything.
func (l *Watchlist) MayReap() bool {
	return len(l.entries) > 0 && l.walked < reapAllowance && !l.finalizing
}

// finalizeAll treats every watched object as dropped, for the end of a program. Weak references are left alone.
func (l *Watchlist) finalizeAll() error {
	for _, e := range l.entries {
		if e.finalizes {
			l.dropped = append(l.dropped, entry{target: e.target, finalizes: true})
		}
	}
	l.entries, l.linked, l.finalizing = nil, nil, true
	defer func() { l.finalizing = false }()
	return l.finalizeDropped()
}

// Ignore reports an exception that nobody can catch, as sys.unraisablehook does. It returns only what stops the script.
func Ignore(t *object.Thread, err error, message string, culprit object.Value) error {
	e := object.Catch(err)
	if e == nil {
		return err
	}
	defer t.CloseScope(t.OpenScope())
	t.Keep(object.Ref(e))
	// If even this fails, nobody is left to tell.
	if report, err := t.ImportFrom("_unraisable", "report"); err == nil {
		_, _ = t.Call(report, object.Ref(e), t.NewStr(message), culprit.Or(object.None))
	}
	return t.Halted()
}
