package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// A for loop, `yield from` and `await` run a generator or coroutine inline: its
// frame goes on top of theirs, as in a call, and Go does not recurse.

// isAfterYield reports whether the body waits at a yield whose result it does not use.
func (s *suspended) isAfterYield() bool {
	return !s.running && s.frame != nil && s.frame.pc > 0 && s.frame.current().X == compile.Discarded
}

// prepareNext readies the frame to run as if None were sent, and reports false where resume is needed.
func (s *suspended) prepareNext(m *machine) bool {
	f := s.frame
	switch {
	case f == nil || s.running || m.depth >= m.t.RecursionLimit:
		return false
	case f.pc == 0:
		m.unawaited.started(s)
	case f.current().Op == compile.Delegate:
		f.pc-- // it asks for the next item again
	default:
		f.regs[f.current().A] = object.None
	}
	return true
}

func (m *machine) enterInline(s *suspended) {
	f := s.frame
	m.depth++
	s.running, f.isEntry = true, false
	f.generator, f.back, m.frame = s, m.frame, f
}

func (m *machine) leaveInline(f *frame) {
	m.pop(f)
	f.generator.running, f.generator, f.back = false, nil, nil
}

// endInline pops an inline frame that has returned or failed.
func (m *machine) endInline(f *frame, err error) error {
	s := f.generator
	m.pop(f)
	f.generator = nil
	return s.finish(err)
}

func (m *machine) yield(f *frame, in *compile.Instr) error {
	item := &f.regs[in.IndexB()]
	if in.X == compile.Discarded && f.sink.Kind != object.SinkNothing && f.sink.Take(item) {
		return nil
	}
	return m.passOut(f, *item)
}

// passOut suspends f and the frames that delegate to it, and hands the item to the loop or the Go code that asked.
func (m *machine) passOut(f *frame, item value) error {
	for !f.isEntry {
		asker := f.back
		m.leaveInline(f)
		if in := asker.current(); in.Op != compile.Delegate {
			return asker.nextRound(m.t, in, item)
		}
		f = asker
	}
	m.passing = item
	return errSuspended
}

// delegate takes one step of `yield from` or `await`.
func (m *machine) delegate(f *frame, in *compile.Instr) error {
	var inner *suspended
	switch o := f.regs[in.B].Object().(type) {
	case *generator:
		inner = &o.suspended
	case *coroutine:
		inner = &o.suspended
	}
	if inner != nil && !m.t.Due() && inner.prepareNext(m) {
		m.enterInline(inner)
		return nil
	}
	item, done, err := m.t.Resume(f.regs[in.B], object.None, nil)
	if done || err != nil {
		return f.set(in.A, item, err)
	}
	return m.passOut(f, item)
}
