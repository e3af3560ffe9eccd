package vm

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

func (m *machine) jumpBack(f *frame, in *compile.Instr) error {
	err := m.t.Tick()
	if err == nil && m.t.Interruptions() != 0 {
		err = m.interrupt(f, false)
	}
	return f.jumpIf(in, true, err)
}

// interrupt runs other threads and finalizers, before a round of a loop or a call. The standard
// library relies on being left alone: its code is atomic until it blocks or calls the script's.
func (m *machine) interrupt(f *frame, isCall bool) error {
	if f.code.IsLibrary() {
		return nil
	}
	if m.t.Interruptions()&budget.Garbage != 0 {
		if _, err := m.watched().Collect(); err != nil {
			return err
		}
	}
	if m.t.Interruptions()&budget.OtherThreads == 0 {
		return nil
	}
	if m.threads == nil {
		m.threads = threads.Of(m.t)
	}
	if (!isCall || m.threads.CountCall()) && m.threads.CountRound(isCall) {
		return m.threads.Preempt(m.isImporting())
	}
	return nil
}

func (m *machine) isImporting() bool {
	m.t.Owe(m.depth / 8)
	for f := m.frame; f != nil && f.back != nil; f = f.back {
		if !f.code.IsFunction && f.globals != f.back.globals && f.globals.GetStr(object.NameFile).Present() {
			return true
		}
	}
	return false
}

// parkedFrames is the engine's part of a Python thread that is not running.
type parkedFrames struct {
	frame           *frame
	depth           int
	asyncGenerators []*asyncGenerator
}

func (p *parkedFrames) Walk(w *object.Walker) {
	for f := p.frame; f != nil; f = f.back {
		f.walk(w)
	}
	object.Visit(w, p.asyncGenerators...)
}

// Exchange implements object.Engine.
func (m *machine) Exchange(incoming object.Walkable) object.Walkable {
	p, ok := incoming.(*parkedFrames)
	if !ok {
		p = new(parkedFrames)
	}
	m.frame, m.depth, m.asyncGenerators, *p = p.frame, p.depth, p.asyncGenerators, parkedFrames{m.frame, m.depth, m.asyncGenerators}
	m.firstStoppedAt, m.stoppedAt = cmp.Or(m.firstStoppedAt, m.stoppedAt), nil
	return p
}

func (m *machine) watched() *lifetime.Watchlist {
	if m.watchlist == nil {
		m.watchlist = lifetime.Watched(m.t)
	}
	return m.watchlist
}

// Watch implements object.Engine.
func (m *machine) Watch(o object.Object) { m.watched().Add(o) }

// A Reap instruction counts its effort in operand B, and turns into a jump to the next one when
// it has spent reapPatience without finding anything. Only a script's own code has any, and that is never shared.
const reapPatience, vainWalk = 128, 16

func (m *machine) reap(f *frame, in *compile.Instr) error {
	effort, found, err := int32(1), false, error(nil)
	if m.watched().MayReap() {
		effort = vainWalk
		found, err = m.watchlist.Reap(in.X != 0)
	}
	in.B += effort
	if found {
		in.B = 0
	} else if self := &f.instrs[f.pc-1]; in.B >= reapPatience {
		self.Instr, self.target = compile.Instr{Op: compile.Jump, C: int32(f.pc)}, self.next
	}
	return err
}

func guardsYield(code *compile.Code) bool {
	if code.Kind != compile.Generator || len(code.Handlers) == 0 {
		return false
	}
	for i, in := range code.Instrs {
		if (in.Op == compile.Yield || in.Op == compile.Delegate) && code.Notes[i].Handler >= 0 {
			return true
		}
	}
	return false
}

// Ended implements lifetime.Finalizer.
func (g *generator) Ended() bool { return g.frame == nil }

// Finalize implements lifetime.Finalizer.
func (g *generator) Finalize(t *thread) error {
	if g.frame == nil || g.running {
		return nil
	}
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	_, done, err := g.resume(t, object.None, object.NewException(object.GeneratorExit))
	switch {
	case object.Matches(err, object.GeneratorExit):
		return nil
	case err == nil && !done:
		err = object.RuntimeErrorf("generator ignored GeneratorExit")
	}
	return lifetime.Ignore(t, err, "Exception ignored while closing generator", object.Ref(g))
}
