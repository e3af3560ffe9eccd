package object

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Thread is one session: its budget, its host, and all of its mutable state.
// It is used by one goroutine at a time.
type Thread struct {
	budget.Budget
	Host   Host
	Engine Engine

	// Modules is sys.modules, and Builtins the namespace of the builtins module.
	Modules  *Dict
	Builtins *Dict
	// ClassEpoch changes whenever a class does, which invalidates every cached lookup.
	ClassEpoch uint32
	// RecursionLimit is the deepest nesting of Python frames.
	RecursionLimit int
	// MaxIntDigits is the longest int that converts to or from decimal text; 0 for any.
	MaxIntDigits int

	kept      []Value // reachable only from running native code
	arguments []Value // a stack of the arguments of running native calls
	states    []state
	inRepr    []Object
	spare     [2][]byte // the buffers of finished Builders: for the next one, and for one within it
	classes   []*Type   // every live class that the session has made, in order

	subclasses subclassIndex
	packedText strings.Builder
	spareTuple *Tuple
	// spareList has been reclaimed, and scratchList is lent out by borrowList. Both are empty.
	spareList, scratchList *List
	keysShown              int // counts the times that a dict or set has passed a key to __eq__

	big         *bigScratch
	shapes      *shapeCache
	lookups     lookupCache
	coldLookups int
	recent      *recentStrs
	hashes      *tupleHashes
	coldStrs    int
	classSerial uint32
	frozenIDs   map[Object]uint32
	lastID      uint32
	lastMark    uint32
	// abandonedWalks counts the memory walks in a row that a cancellation has cut short.
	abandonedWalks int
}

// Engine is what the object model needs from the virtual machine above it.
type Engine interface {
	// Import returns the module with an absolute, dotted name, loading it if need be.
	Import(name string) (Value, error)
	// Handling returns the exception that the running code is handling, or nil.
	Handling() *Exception
	// Globals returns the globals of the innermost Python frame, or nil.
	Globals() *Dict
	// Variables yields the named variables of the innermost frames, and their globals, until yield returns false.
	Variables(yield func([]Value) bool)
	// Walk visits what the running frames hold.
	Walk(w *Walker)
	// PerThread exchanges the running frames.
	PerThread
	// Watch has __del__ called on a new object once the script has dropped it.
	Watch(o Object)
}

// NewThread returns a session with no modules and no engine.
func NewThread(host Host, limits budget.Limits) *Thread {
	t := &Thread{Host: host, Modules: new(Dict), RecursionLimit: 1000, MaxIntDigits: 4300, ClassEpoch: 1}
	t.Init(limits, t.measure)
	return t
}

// Import returns the module with an absolute, dotted name.
func (t *Thread) Import(name string) (Value, error) { return t.Engine.Import(name) }

// ImportFrom returns one attribute of a module.
func (t *Thread) ImportFrom(module, name string) (Value, error) {
	m, err := t.Import(module)
	if err != nil {
		return Value{}, err
	}
	return t.GetAttr(m, t.MakeStr(name))
}

// Warn issues a warning at the running line. It fails if a filter makes the warning an error.
func (t *Thread) Warn(category *Type, message string) error {
	fn, err := t.ImportFrom("warnings", "warn")
	if err == nil {
		_, err = t.Call(fn, t.NewStr(message), Ref(category))
	}
	return err
}

// Keep makes v count as live until the running native function returns. The
// containers that a Thread constructs are kept already.
func (t *Thread) Keep(v Value) {
	if len(t.kept) == cap(t.kept) {
		t.Note(len(t.kept) * ValueSize)
	}
	t.kept = append(t.kept, v)
}

// Scope marks what has been kept and reserved so far.
type Scope struct {
	kept     int
	reserved int64
}

// OpenScope starts a stretch of native code with temporaries of its own. Every
// native call and iterator step has one; a long loop may open one a round.
func (t *Thread) OpenScope() Scope { return Scope{len(t.kept), t.Reserved()} }

// CloseScope drops what was kept and reserved since s was opened.
func (t *Thread) CloseScope(s Scope) {
	t.ReleaseTo(s.reserved)
	for n := len(t.kept); n > s.kept; n-- {
		t.kept[n-1].ref = nil
		t.kept = t.kept[:n-1]
	}
}

// CloseScopeKeeping is CloseScope, except that n of the bytes reserved in the
// scope stay so: the growth of a Builder that outlives it.
func (t *Thread) CloseScopeKeeping(s Scope, n int) {
	s.reserved += int64(n)
	t.CloseScope(s)
}

// ResetScopes drops every temporary, between two calls of the session.
func (t *Thread) ResetScopes() {
	t.kept, t.arguments, t.inRepr, t.recent, t.hashes, t.spareTuple = nil, nil, nil, nil, nil, nil
}

// ForgetCaches starts a call as it would start in a session that was loaded from a checkpoint, so that both take the same steps.
func (t *Thread) ForgetCaches() {
	t.ClassEpoch++
	t.coldLookups, t.coldStrs, t.spare = 0, 0, [2][]byte{}
}

// pushArguments returns n absent values that stay valid until popArguments.
func (t *Thread) pushArguments(n int) []Value {
	top := len(t.arguments)
	if top+n > cap(t.arguments) {
		grown := make([]Value, top, 2*top+n+16)
		copy(grown, t.arguments)
		t.Note(cap(grown) * ValueSize)
		t.arguments = grown
	}
	t.arguments = t.arguments[:top+n]
	return t.arguments[top : top+n : top+n]
}

func (t *Thread) popArguments(n int) {
	top := len(t.arguments) - n
	for i := top; i < len(t.arguments); i++ {
		t.arguments[i].Unbind()
	}
	t.arguments = t.arguments[:top]
}

// Walkable is per-session state that holds memory.
type Walkable interface{ Walk(w *Walker) }

type state struct {
	value     Walkable
	perThread PerThread
}

// State returns the session's one T, zero at first. A native module keeps its mutable state there.
func State[T any, P interface {
	*T
	Walkable
}](t *Thread) P {
	for _, s := range t.states {
		if p, ok := s.value.(P); ok {
			return p
		}
	}
	p := P(new(T))
	perThread, _ := Walkable(p).(PerThread)
	t.states = append(t.states, state{p, perThread})
	return p
}

// StateIfAny is State, but returns nil if nothing has asked for it yet.
func StateIfAny[T any, P interface {
	*T
	Walkable
}](t *Thread) P {
	for _, s := range t.states {
		if p, ok := s.value.(P); ok {
			return p
		}
	}
	return nil
}
