package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// suspended is a frame that runs in steps: the core of generators, coroutines and async generators.
type suspended struct {
	object.Header
	running bool
	// loopOwned is set if the generator went straight from its call into a for loop.
	loopOwned bool
	// isLent is set for a generator expression that is reused after the call that it was made for.
	isLent bool
	call   uint16 // see unawaited
	// frame is nil once the body has ended.
	frame    *frame
	code     *Code
	function *Function
	// names holds __name__ and __qualname__ once they have been assigned.
	names *[2]value
}

type (
	generator struct{ suspended }
	coroutine struct{ suspended }
)

const suspendedSize = 48

var kindNames = [...]string{compile.Generator: "generator", compile.Coroutine: "coroutine", compile.AsyncGenerator: "async generator"}

func (m *machine) newSuspended(f *frame) value {
	m.t.Note(suspendedSize)
	f.back = nil
	s := suspended{frame: f, code: f.code, function: f.function}
	switch f.code.Kind {
	case compile.Coroutine:
		c := &coroutine{s}
		m.unawaited.made(c)
		return object.Ref(c)
	case compile.AsyncGenerator:
		return object.Ref(&asyncGenerator{suspended: s})
	default:
		g := &generator{s}
		if f.code.guardsYield {
			m.Watch(g)
		}
		return object.Ref(g)
	}
}

func (*generator) Type() *object.Type { return object.GeneratorType }
func (*coroutine) Type() *object.Type { return object.CoroutineType }

func (s *suspended) core() *suspended { return s }

func (s *suspended) Walk(w *object.Walker) {
	w.Add(suspendedSize)
	object.Visit(w, s.code)
	object.Visit(w, s.function)
	if s.names != nil {
		w.Value(s.names[:]...)
	}
	if s.frame != nil {
		s.frame.walk(w)
	}
}

// delegate returns the iterator that the body is waiting for in `yield from` or `await`, or absent.
func (s *suspended) delegate() value {
	if f := s.frame; f != nil && f.pc > 0 {
		if in := f.current(); in.Op == compile.Delegate {
			return f.regs[in.B]
		}
	}
	return value{}
}

func (s *suspended) resume(t *thread, sent value, thrown error) (result value, done bool, err error) {
	f := s.frame
	if f == nil || s.running || f.pc == 0 && thrown == nil && !sent.IsNone() {
		return s.refuse(thrown)
	}
	m := machineOf(t)
	if err := m.push(f); err != nil {
		return value{}, false, err
	}
	s.running = true
	yielded := false
	if f.pc > 0 {
		in := f.current()
		if in.Op == compile.Delegate {
			sent, done, thrown = t.Resume(f.regs[in.B], sent, thrown)
			result, yielded = sent, !done && thrown == nil
		}
		if !yielded && thrown == nil {
			f.regs[in.A] = sent
		}
	} else {
		m.unawaited.started(s)
	}
	if !yielded {
		result, yielded, err = m.run(f, s.chained(t, thrown))
	}
	if m.pop(f); yielded {
		s.running, f.back = false, nil
		return result, false, nil
	}
	if err = s.finish(err); err != nil {
		return value{}, false, err
	}
	return result, true, nil
}

// finish records that the body has ended, perhaps with an error.
func (s *suspended) finish(err error) error {
	s.frame.release()
	s.running, s.frame = false, nil
	if err != nil {
		return s.escaped(err)
	}
	return nil
}

// chained gives an exception that is thrown in the context of the body alone, not of whoever throws it.
func (s *suspended) chained(t *thread, thrown error) error {
	if thrown == nil {
		return nil
	}
	e := object.Catch(thrown)
	if e == nil {
		return thrown
	}
	var context *object.Exception
	if r := s.frame.note().Handling; r >= 0 && (!e.Chained || e.Context == nil) {
		context, _ = s.frame.regs[r].Object().(*object.Exception)
	}
	return e.During(t, context)
}

func (s *suspended) refuse(thrown error) (value, bool, error) {
	kind := kindNames[s.code.Kind]
	switch {
	case s.running:
		return value{}, false, object.ValueErrorf("%s already executing", kind)
	case s.frame != nil:
		return value{}, false, object.TypeErrorf("can't send non-None value to a just-started %s", kind)
	case s.code.Kind == compile.Coroutine && !object.Matches(thrown, object.GeneratorExit):
		return value{}, false, object.RuntimeErrorf("cannot reuse already awaited coroutine")
	}
	return object.None, thrown == nil, thrown
}

// escaped keeps an exception of the body from passing for the end of the iteration.
func (s *suspended) escaped(err error) error {
	e, stop := object.Catch(err), object.StopIteration
	if s.code.Kind == compile.AsyncGenerator && object.Matches(err, object.StopAsyncIteration) {
		stop = object.StopAsyncIteration
	}
	if !object.Matches(err, stop) {
		return err
	}
	wrapper := object.Errorf(object.RuntimeError, "%s raised %s", kindNames[s.code.Kind], stop.Name).From(e)
	wrapper.Context, wrapper.Chained = e, true
	return wrapper
}

func (g *generator) Resume(t *thread, sent value, thrown error) (value, bool, error) {
	return g.resume(t, sent, thrown)
}

func (g *generator) Next(t *thread) (value, error) {
	if m := machineOf(t); g.isAfterYield() && m.depth < t.RecursionLimit || g.prepareNext(m) {
		f := g.frame
		m.depth++
		g.running, f.back, m.frame = true, m.frame, f
		v, yielded, err := m.run(f, nil)
		if m.pop(f); yielded {
			g.running, f.back = false, nil
			return v, nil
		}
		return value{}, g.finish(err)
	}
	v, done, err := g.resume(t, object.None, nil)
	if done {
		return value{}, nil
	}
	return v, err
}

// Sink implements object.Feeder.
func (g *generator) Sink() *object.Sink {
	if g.frame == nil || g.running {
		return nil
	}
	return &g.frame.sink
}

// Await accepts a generator that types.coroutine has marked.
func (g *generator) Await(*thread) (object.Resumable, error) {
	if g.function.makesAwaitables() {
		return g, nil
	}
	return nil, nil //nolint:nilnil // Thread.Await then raises the usual error
}

// makesAwaitables looks for the attribute that types.coroutine sets.
func (fn *Function) makesAwaitables() bool {
	return fn.details != nil && fn.details.dict != nil && fn.details.dict.GetName("_is_generator_coroutine").Present()
}

func (c *coroutine) Resume(t *thread, sent value, thrown error) (value, bool, error) {
	return c.resume(t, sent, thrown)
}

func (c *coroutine) Await(*thread) (object.Resumable, error) {
	if !c.running && c.delegate().Present() {
		return nil, object.RuntimeErrorf("coroutine is being awaited already")
	}
	return c, nil
}

func getYieldFrom(t *thread, iterable value) (value, error) {
	if _, ok := iterable.Object().(*coroutine); ok {
		if machineOf(t).frame.function.makesAwaitables() {
			return iterable, nil
		}
		return value{}, object.TypeErrorf("cannot 'yield from' a coroutine object in a non-coroutine generator")
	}
	it, err := t.Iter(iterable)
	if err != nil {
		return value{}, err
	}
	return object.IteratorValue(it), nil
}

func canAwait(t *thread, v value) bool {
	g, isGenerator := v.Object().(*generator)
	return isGenerator && g.function.makesAwaitables() || t.Lookup(v.Type(), object.NameAwait).Present()
}

func awaitableOf(t *thread, v value, source uint8) (value, error) {
	if source != compile.AwaitExpression && !canAwait(t, v) {
		method := map[uint8]string{compile.AwaitEnter: "__aenter__", compile.AwaitExit: "__aexit__"}[source]
		return value{}, object.TypeErrorf("'async with' received an object from %s that does not implement __await__: %s", method, v.TypeName())
	}
	return t.Await(v)
}
