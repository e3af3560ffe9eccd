// Package vm runs bytecode. Frames are on the heap: a call from Python to
// Python does not recurse in Go, and a generator is a frame that is put aside.
package vm

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

// Short names for what nearly every line here uses.
type (
	thread = object.Thread
	value  = object.Value
)

// machine is one session's engine.
type machine struct {
	t *thread
	// frame is the innermost running frame, and depth the number of them.
	frame *frame
	depth int
	// passing is the item that goes with errSuspended.
	passing value
	// stoppedAt records the frames that the last budget.Stop unwound.
	stoppedAt *object.Traceback
	// firstStoppedAt is that of the thread which met the Stop first, if that has given way to another.
	firstStoppedAt *object.Traceback
	// asyncGenerators have started, not finished, and may have clean-up to run.
	asyncGenerators []*asyncGenerator
	unawaited       unawaited
	spareEntries    *object.DictIterator
	// provide, if set, may add a name that was not found to the built-ins, and reports whether it has.
	provide func(name string) bool
	// These are nil until they are first needed.
	threads   *threads.Scheduler
	watchlist *lifetime.Watchlist
	// shortText is where buildShort works.
	shortText [maxPlainLiteral + maxPlainFields*maxPlainValue]byte
}

// Attach gives a thread its engine.
func Attach(t *thread) { t.Engine = &machine{t: t} }

func machineOf(t *thread) *machine { return t.Engine.(*machine) }

// StopTraceback returns where the script was when the budget stopped it, and forgets that.
func StopTraceback(t *thread) *object.Traceback {
	m := machineOf(t)
	tb := cmp.Or(m.firstStoppedAt, m.stoppedAt)
	m.stoppedAt, m.firstStoppedAt = nil, nil
	return tb
}

// OnMissingName sets a function, or nil, that may add a name which was not found to the built-ins, and reports whether it has.
func OnMissingName(t *thread, provide func(name string) bool) { machineOf(t).provide = provide }

// Position returns the innermost running line that is not the standard library's, or 0 if there is none.
func Position(t *thread) (filename string, line int) {
	for f := machineOf(t).frame; f != nil; f = f.back {
		if !f.code.IsLibrary() {
			return f.code.Filename(), int(f.note().Line)
		}
	}
	return "", 0
}

// Walk implements object.Engine.
func (m *machine) Walk(w *object.Walker) {
	for f := m.frame; f != nil; f = f.back {
		f.walk(w)
	}
	object.Visit(w, m.asyncGenerators...)
	object.Visit(w, m.unawaited.codes...)
}

// Variables implements object.Engine.
func (m *machine) Variables(yield func([]value) bool) {
	const maxFrames = 32
	var globals *object.Dict
	for f, n := m.frame, 0; f != nil && n < maxFrames; f, n = f.back, n+1 {
		if !yield(f.regs[:f.code.Locals]) {
			return
		}
		if f.globals != globals && !f.code.IsLibrary() {
			globals = f.globals
			if !yield(globals.Slots()) {
				return
			}
		}
	}
}

// Globals implements object.Engine.
func (m *machine) Globals() *object.Dict {
	if m.frame == nil {
		return nil
	}
	return m.frame.globals
}

// Handling implements object.Engine. The compiler has noted, for each instruction, which register holds it.
func (m *machine) Handling() *object.Exception {
	m.t.Owe(m.depth / 8)
	for f := m.frame; f != nil; f = f.back {
		if len(f.code.Handlers) == 0 {
			continue
		}
		if r := f.note().Handling; r >= 0 {
			e, _ := f.regs[r].Object().(*object.Exception)
			return e
		}
	}
	return nil
}

// frame is one call of a Code.
type frame struct {
	object.Header
	// isEntry is set if Go code is waiting for the result, rather than the frame before.
	isEntry bool
	// hasNamespace is set if rare has one.
	hasNamespace bool
	// pc is the next instruction. It is up to date whenever anything but the dispatch loop runs.
	pc       int
	instrs   []instruction
	regs     []value
	code     *Code
	globals  *object.Dict
	function *Function
	back     *frame
	// instance is set in an __init__ that runs for a call of the class, which returns that instead.
	instance object.Object
	// generator is set while a for loop, `yield from` or `await` in the frame before is running this one.
	generator *suspended
	rare      *rareFrameState
	// sink is set while native code takes the generator's items in bulk.
	sink object.Sink
}

// rareFrameState is what an ordinary call does without.
type rareFrameState struct {
	// namespace holds the names of a class body, or of exec with its own locals.
	namespace value
	view      *FrameView
}

const frameSize = 168

// current returns the instruction that a frame is executing, or has stopped at.
func (f *frame) current() *compile.Instr { return &f.instrs[f.pc-1].Instr }

func (f *frame) note() *compile.Note { return &f.code.Notes[max(f.pc-1, 0)] }

func (f *frame) namespace() value {
	if f.rare == nil {
		return value{}
	}
	return f.rare.namespace
}

// walk also clears the registers that hold garbage, so that Go frees what is not counted.
func (f *frame) walk(w *object.Walker) {
	if !w.First(&f.Header) {
		return
	}
	for i := int(f.note().Live); i < len(f.regs); i++ {
		if !f.regs[i].IsShared() { // a running native call may have its defaults here
			f.regs[i].Unbind()
		}
	}
	w.Add(frameSize)
	w.Items(f.regs)
	w.Value(f.namespace())
	object.Visit(w, f.function)
	object.Visit(w, f.code)
	w.Object(f.instance)
}

// newFrame returns a frame whose variables, other than the positional parameters, are unbound.
func (m *machine) newFrame(fn *Function) *frame {
	f := fn.code.spare
	if f == nil {
		f = m.allocateFrame(fn.code)
	}
	fn.code.spare = f.back
	f.function, f.globals = fn, fn.globals
	return f
}

func (m *machine) allocateFrame(code *Code) *frame {
	if code.sites == nil {
		code.prepare(m.t)
	}
	m.t.Note(frameSize + code.Registers*object.ValueSize)
	var f *frame
	switch n := code.Registers; {
	case n <= 6:
		block := new(frameWith[[6]value])
		f, block.regs = &block.frame, block.room[:n]
	case n <= 10:
		block := new(frameWith[[10]value])
		f, block.regs = &block.frame, block.room[:n]
	case n <= 14:
		block := new(frameWith[[14]value])
		f, block.regs = &block.frame, block.room[:n]
	default:
		f = &frame{regs: make([]value, n)}
	}
	f.code, f.instrs = code, code.instrs
	return f
}

type frameWith[Room any] struct {
	frame
	room Room
}

// release puts a finished frame aside for the next call of its code, unless a frame object shows its variables.
func (f *frame) release() {
	f.instance, f.isEntry = nil, false
	if f.rare != nil && f.rare.view != nil {
		f.rare.view.finished, f.back = true, nil
		return
	}
	f.rare, f.hasNamespace = nil, false
	f.putAside()
}

func (f *frame) putAside() {
	// The other registers keep their garbage until they are used, or a memory walk drops the frame.
	code := f.code
	for i := code.firstCleared; i < code.endCleared; i++ {
		f.regs[i].Unbind()
	}
	f.pc = 0
	f.back, code.spare = code.spare, f
}

// push makes f the running frame.
func (m *machine) push(f *frame) error {
	if m.depth >= m.t.RecursionLimit {
		return object.Errorf(object.RecursionError, "maximum recursion depth exceeded")
	}
	m.depth++
	f.back, m.frame = m.frame, f
	return nil
}

// pushSpare is newFrame and push, for the first of a function's spare frames.
func (m *machine) pushSpare(fn *Function, f *frame) {
	if f.function != fn {
		f.function, f.globals = fn, fn.globals
	}
	m.depth++
	fn.code.spare, f.back, m.frame = f.back, m.frame, f
}

func (m *machine) pop(f *frame) {
	m.depth--
	m.frame = f.back
}

// Depth returns the number of running Python frames.
func Depth(t *thread) int { return machineOf(t).depth }

// Run runs the code of a module, or of exec. locals is a mapping, or absent
// for globals. Code with top-level await gives a coroutine.
func Run(t *thread, code *Code, globals *object.Dict, locals value) (value, error) {
	return machineOf(t).runBody(&Function{code: code, globals: globals}, locals)
}

func (m *machine) runBody(fn *Function, namespace value) (value, error) {
	f := m.newFrame(fn)
	if namespace.Present() && !namespace.Is(object.Ref(fn.globals)) {
		f.rare, f.hasNamespace = &rareFrameState{namespace: namespace}, true
	}
	if err := m.t.Enter(); err != nil {
		return value{}, err
	}
	defer m.t.Leave()
	return m.start(f)
}

// start runs a frame whose arguments are in place, or wraps it if it is a generator's.
func (m *machine) start(f *frame) (value, error) {
	if f.code.Kind != compile.Plain {
		return m.newSuspended(f), nil
	}
	if err := m.push(f); err != nil {
		return value{}, err
	}
	result, _, err := m.run(f, nil)
	m.pop(f)
	f.release()
	return result, err
}
