package sqlite3

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// CPython resets a cursor's statement, and closes a connection, when the script drops it. Here a walk over
// the session's memory finds those, whenever they stand in the way of a statement or take up much room.

// session is the module's state in one session.
type session struct {
	adapters, converters *object.Dict
	// adaptsPlainTypes is set once a type that SQLite stores by itself has an adapter.
	adaptsPlainTypes bool
	printsTracebacks bool

	// watched are the engines that have files, and so must be closed even if they are dropped.
	watched []*engine
	files   []*sharedFile
	images  int
	// watchedMemory is what the watched engines took after the last walk, and live what the session did.
	watchedMemory int
	live          int64
	releasing     bool
}

func (s *session) Walk(w *object.Walker) {
	object.Visit(w, s.adapters, s.converters)
	object.Visit(w, s.watched...)
	for _, f := range s.files {
		w.Add(f.content.memory() + len(f.index.regions)*regionSize)
	}
}

// lifeline is what an engine knows of the objects that use it.
type lifeline struct {
	// token is the connection's. Like reached, it is marked when a walk meets the connection.
	token                    *lifetime.Token
	reached                  bool
	needsWatching, isWatched bool
	// survivors and survivorsMemory are the unfinished statements and the bytes in use after the last walk.
	survivors, survivorsMemory int
}

// Call closes the engine. It is what runs when the connection has been dropped.
func (e *engine) Call(*thread, []value, []*object.Str) (value, error) { return object.None, e.close() }

func (e *engine) watch() error {
	e.needsWatching = false
	if e.isWatched || e.lib == nil {
		return nil
	}
	e.isWatched, e.session.watched = true, append(e.session.watched, e)
	return e.token.OnDrop(e.t, object.Ref(e))
}

func (e *engine) unwatch() {
	if e.isWatched {
		e.isWatched = false
		e.token.Cancel()
		e.session.watched = slices.DeleteFunc(e.session.watched, func(other *engine) bool { return other == e })
	}
}

func (s *session) memoryOfWatched() (total int) {
	for _, e := range s.watched {
		total += cap(e.memory)
	}
	return total
}

// makeRoomForEngine keeps the dropped connections from taking much more memory than those in use.
func (s *session) makeRoomForEngine(t *thread) {
	const slack = 8 << 20
	held := s.memoryOfWatched()
	s.watchedMemory = min(s.watchedMemory, held)
	if held > s.watchedMemory+s.watchedMemory/2+slack {
		s.releaseDropped(t, nil)
	}
}

// openCount returns the number of statements and blobs that hold locks.
func (e *engine) openCount() int { return len(e.unfinished) + len(e.blobs) }

// tidy goes before each statement. SQLite's work grows with the number of unfinished statements, and
// that of a walk with the session, so the two are balanced by a square root.
func (e *engine) tidy() {
	count := e.openCount()
	if count == 0 {
		e.survivors, e.survivorsMemory = 0, e.allocated()
		return
	}
	e.survivors = min(e.survivors, count)
	many := count > 2*e.survivors+32+int(math.Sqrt(float64(e.session.live)))/16
	large := count > e.survivors && e.allocated() > e.survivorsMemory+e.survivorsMemory/8+4<<20
	// An interruption lasts until no statement is unfinished.
	interrupted := e.isOpen() && e.lib.Xsqlite3_is_interrupted(e.db) != 0
	if many || large || interrupted || e.mayReadOldData() || e.unfinishedWriters > 0 || len(e.blobs) > 0 && count > e.survivors {
		e.session.releaseDropped(e.t, e)
	}
}

// releaseDropped resets the statements of dropped cursors and closes dropped connections, and reports whether
// there were any. It leaves alone the engines that are running, but for current, which must be between two C calls.
func (s *session) releaseDropped(t *thread, current *engine) (found bool) {
	engines := slices.DeleteFunc(slices.Clone(s.watched), func(e *engine) bool { return e.depth > 0 || e == current })
	if current != nil {
		engines = append(engines, current)
	}
	if s.releasing || len(engines) == 0 {
		return false
	}
	s.releasing = true
	defer func() { s.releasing = false }()
	for _, e := range engines {
		e.reached = e == current
		for _, st := range e.unfinished {
			st.reached = st.running
		}
		for _, b := range e.blobs {
			b.reached = false
		}
	}
	s.live = t.Live()
	t.Owe(1 << 20) // a walk is slow, so look at the clock next
	for _, e := range engines {
		// Failures belong to nobody, and the budget's come again at the next step.
		if !e.reached {
			found = true
			_ = e.close()
			continue
		}
		for _, st := range slices.Backward(slices.Clone(e.unfinished)) {
			if !st.reached && st.isUnfinished {
				found, st.abandoned = true, true
				_ = e.finish(st)
			}
		}
		for _, b := range slices.Clone(e.blobs) {
			if !b.reached {
				found = true
				_ = e.closeBlob(b)
			}
		}
		e.survivors, e.survivorsMemory = e.openCount(), e.allocated()
	}
	s.watchedMemory = s.memoryOfWatched()
	return found
}
