package object

import "context"

// Header is embedded in every object. It holds the mark of the last memory
// walk, and the object's identity once id() or hash() has asked for it.
type Header struct {
	state uint32
}

const (
	markBits = 3
	markMask = 1<<markBits - 1
	// frozenMark is on objects that all sessions share. Nothing ever writes to them.
	frozenMark = markMask
)

func (h *Header) header() *Header { return h }

// Freeze declares an object shared by all sessions. It must never change again.
func (h *Header) Freeze() { h.state = frozenMark }

// Frozen reports whether the object is shared by all sessions.
func (h *Header) Frozen() bool { return h.state == frozenMark }

// Walker adds up the memory that a session can reach, each object once, without recursion.
type Walker struct {
	pending []Object
	bytes   int64
	mark    uint32
}

// Add counts one allocation of n bytes, rounded up as Go's allocator does.
func (w *Walker) Add(n int) { w.bytes += int64(n+n>>4+7) &^ 7 }

// First marks h, and reports whether this walk meets it for the first time.
func (w *Walker) First(h *Header) bool {
	if mark := h.state & markMask; mark == w.mark || mark == frozenMark || w.mark == frozenMark {
		return false
	}
	h.state = h.state&^markMask | w.mark
	return true
}

// Value visits values that an object holds in its own fields. They may be absent.
func (w *Walker) Value(values ...Value) {
	for i := range values {
		switch o := values[i].ref.(type) {
		case nil, intTag, wordTag, floatTag, boolTag, noneTag:
		case *Str:
			if w.First(&o.Header) {
				o.Walk(w)
			}
		default:
			w.Object(o)
		}
	}
}

// Items counts a slice's array and visits its values.
func (w *Walker) Items(values []Value) {
	w.Add(cap(values) * ValueSize)
	w.Value(values...)
}

// Object visits an object held in an interface, which may be nil. For pointers, use Visit.
func (w *Walker) Object(o Object) {
	if o != nil && w.First(o.header()) {
		w.pending = append(w.pending, o)
	}
}

// Visit visits objects held by pointers, which may be nil.
func Visit[P Pointer](w *Walker, pointers ...P) {
	var null P
	for _, p := range pointers {
		if p != null {
			w.Object(p)
		}
	}
}

// Watcher is session state that refers to objects without keeping them alive.
type Watcher interface {
	// Walked is called when a walk has met all that the session can reach. Before it
	// returns, it must visit or forget each of its objects that was not reached, and Drain.
	Walked(w *Walker)
}

// Reached reports whether this walk has met o, or has no need to.
func (w *Walker) Reached(o Object) bool {
	mark := o.header().state & markMask
	return mark == w.mark || mark == frozenMark
}

// Drain walks all that can be reached from the objects visited so far, and returns the bytes counted in all.
func (w *Walker) Drain() int64 {
	for n := len(w.pending); n > 0; n = len(w.pending) {
		o := w.pending[n-1]
		w.pending = w.pending[:n-1]
		o.Walk(w)
	}
	return w.bytes
}

// Forgive takes bytes off the count.
func (w *Walker) Forgive(bytes int64) { w.bytes -= bytes }

// measure returns the bytes that the session can reach, and drops the caches that hold garbage.
func (t *Thread) measure(ctx context.Context) int64 {
	t.lastMark = t.lastMark%(frozenMark-1) + 1
	w := &Walker{mark: t.lastMark}
	t.shapes, t.lookups, t.recent, t.hashes, t.big, t.spareTuple = nil, nil, nil, nil, nil, nil
	Visit(w, t.Modules, t.Builtins)
	w.Items(t.kept)
	w.Items(t.arguments)
	for _, s := range t.states {
		s.value.Walk(w)
	}
	if t.Engine != nil {
		t.Engine.Walk(w)
	}
	if !t.finishWalk(ctx, w) {
		return w.bytes
	}
	t.abandonedWalks = 0
	for _, s := range t.states {
		if watcher, ok := s.value.(Watcher); ok {
			watcher.Walked(w)
		}
	}
	classes := t.classes
	t.forgetDeadClasses()
	if len(t.classes) == len(classes) || !t.MeasuresByChance() {
		return w.bytes
	}
	// __subclasses__ shows dead classes.
	live := w.bytes
	Visit(w, classes...)
	if !t.finishWalk(ctx, w) || !t.SparesGarbage(live, w.bytes-live) {
		return live
	}
	t.classes = classes
	return w.bytes
}

// finishWalk visits all that is pending, and reports false if it gave up because ctx had ended.
func (t *Thread) finishWalk(ctx context.Context, w *Walker) bool {
	for n, visited := len(w.pending), 1; n > 0; n, visited = len(w.pending), visited+1 {
		// An abandoned walk leaves old marks behind, so one must finish before the marks come round again.
		if visited%4096 == 0 && ctx.Err() != nil && t.abandonedWalks < frozenMark-3 {
			t.abandonedWalks++
			return false
		}
		o := w.pending[n-1]
		w.pending = w.pending[:n-1]
		o.Walk(w)
	}
	return true
}

// identity numbers objects in the order in which they are asked, so that no result depends on an address.
func (t *Thread) identity(o Object) uint32 {
	h := o.header()
	if h.Frozen() {
		id, ok := t.frozenIDs[o]
		if !ok {
			if t.frozenIDs == nil {
				t.frozenIDs = map[Object]uint32{}
			}
			id = t.newIdentity()
			t.frozenIDs[o] = id
		}
		return id
	}
	if h.state>>markBits == 0 {
		h.state |= t.newIdentity() << markBits
	}
	return h.state >> markBits
}

func (t *Thread) newIdentity() uint32 {
	t.lastID = t.lastID%(1<<(32-markBits)-1) + 1
	return t.lastID
}

// ID returns id(v).
func (t *Thread) ID(v Value) int64 {
	const heapStart = 0x7f00_0000_0000
	switch v.ref.(type) {
	case intTag:
		return int64(mix(v.bits, hashSeed)>>5)<<4 | 1
	case wordTag:
		return int64(mix(v.bits, hashSeed)>>5)<<4 | 3
	case floatTag:
		return int64(mix(v.bits, hashSeed)>>5)<<4 | 2
	case boolTag:
		return heapStart - 32 + int64(v.bits)*16
	}
	return heapStart + int64(t.identity(v.ref))*16
}

// SizeOf returns the bytes that v itself takes, without the objects that it refers to.
func SizeOf(v Value) int {
	// With no mark of its own, the walker enters nothing.
	w := Walker{mark: frozenMark}
	v.ref.Walk(&w)
	return max(int(w.bytes), ValueSize)
}

// Identities returns how many objects have been given an id.
func (t *Thread) Identities() uint32 { return t.lastID }

// SkipIdentities makes that count at least n, so that new objects get the ids that they had in an earlier run.
func (t *Thread) SkipIdentities(n uint32) { t.lastID = max(t.lastID, n) }
