package vm

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	asyncSendType  = object.NewType("async_generator_asend", nil, 0)
	asyncThrowType = object.NewType("async_generator_athrow", nil, 0)
)

func init() {
	object.AsyncGeneratorType.Define(defineAsyncGenerator)
	for _, typ := range [...]*object.Type{asyncSendType, asyncThrowType} {
		typ.Define(func(d *object.TypeDef) {
			d.Resumable()
			d.Method("__await__(self, /)", object.ReturnSelf)
		})
	}
}

type asyncGenerator struct {
	suspended
	// busy is set from when a step starts until the body yields or ends.
	busy bool
	// listed is set while the generator is in machine.asyncGenerators.
	listed bool
}

func (*asyncGenerator) Type() *object.Type { return object.AsyncGeneratorType }

// TakeAsyncGenerators returns the async generators that have started, not
// ended, and may have clean-up to run, and forgets them. An event loop closes them when it ends.
func TakeAsyncGenerators(t *thread) (open []value) {
	m := machineOf(t)
	for _, g := range m.asyncGenerators {
		if g.listed = false; g.frame != nil {
			open = append(open, object.Ref(g))
		}
	}
	m.asyncGenerators = nil
	return open
}

func (m *machine) listAsyncGenerator(g *asyncGenerator) {
	if len(m.asyncGenerators) == cap(m.asyncGenerators) {
		live := slices.DeleteFunc(m.asyncGenerators, func(g *asyncGenerator) bool { return g.frame == nil })
		m.asyncGenerators = slices.Grow(live, len(live)+1)
	}
	g.listed, m.asyncGenerators = true, append(m.asyncGenerators, g)
}

// closeSoon has the running event loop, if there is one, close an abandoned generator in a task of its own.
func (g *asyncGenerator) closeSoon(t *thread) error {
	asyncio := t.Modules.GetName("asyncio")
	if asyncio.Absent() {
		return nil
	}
	loop, err := t.CallMethod(asyncio, t.MakeStr("get_running_loop"))
	if object.Matches(err, object.RuntimeError) {
		return nil
	} else if err != nil {
		return err
	}
	createTask, err := t.GetAttr(loop, t.MakeStr("create_task"))
	if err == nil {
		_, err = t.CallMethod(loop, t.MakeStr("call_soon"), createTask, g.step(t, object.None, object.NewException(object.GeneratorExit), true))
	}
	return err
}

// asyncStep is the awaitable of one asend, athrow or aclose.
type asyncStep struct {
	object.Header
	started, ended, closes bool
	generator              *asyncGenerator
	sent                   value
	thrown                 *object.Exception
}

func (g *asyncGenerator) step(t *thread, sent value, thrown *object.Exception, closes bool) value {
	t.Note(48)
	return object.Ref(&asyncStep{generator: g, sent: sent, thrown: thrown, closes: closes})
}

func (s *asyncStep) Type() *object.Type {
	if s.thrown != nil {
		return asyncThrowType
	}
	return asyncSendType
}

func (s *asyncStep) Walk(w *object.Walker) {
	w.Add(48)
	w.Value(s.sent)
	object.Visit(w, s.generator)
	object.Visit(w, s.thrown)
}

func (s *asyncStep) Await(*thread) (object.Resumable, error) { return s, nil }

func (s *asyncStep) refusal() error {
	methods, caller := "__anext__()/asend()", ""
	if s.thrown != nil {
		methods, caller = "aclose()/athrow()", "athrow(): "
	}
	if s.closes {
		caller = "aclose(): "
	}
	if s.ended {
		return object.RuntimeErrorf("cannot reuse already awaited %s", methods)
	}
	s.ended = true
	return object.RuntimeErrorf("%sasynchronous generator is already running", caller)
}

func (s *asyncStep) Resume(t *thread, sent value, thrown error) (value, bool, error) {
	g := s.generator
	if s.ended && object.Matches(thrown, object.GeneratorExit) {
		return value{}, false, thrown
	}
	if s.ended || !s.started && g.busy {
		return value{}, false, s.refusal()
	}
	if !s.started && thrown == nil {
		if s.thrown != nil && g.frame == nil {
			s.ended = true
			return object.None, true, nil
		}
		if s.thrown != nil {
			thrown = s.thrown
		} else if sent.IsNone() {
			sent = s.sent
		}
	}
	s.started, g.busy = true, true
	result, done, err := g.resume(t, sent, thrown)
	if err == nil && !done && g.delegate().Present() {
		return result, false, nil // the body is awaiting, not yielding
	}
	s.ended, g.busy = true, false
	if g.frame != nil && !g.listed && g.frame.note().Handler >= 0 {
		machineOf(t).listAsyncGenerator(g)
	}
	switch {
	case s.closes && (done || object.Matches(err, object.GeneratorExit)):
		return object.None, true, nil
	case err != nil:
		return value{}, false, err
	case s.closes:
		return value{}, false, object.RuntimeErrorf("async generator ignored GeneratorExit")
	case done:
		return value{}, false, object.NewException(object.StopAsyncIteration)
	}
	return result, true, nil
}

func defineAsyncGenerator(d *object.TypeDef) {
	defineSuspended(d, "ag", "await")
	d.Getter("ag_running", func(_ *thread, self value) (value, error) {
		return object.Bool(object.Self[*asyncGenerator](self).busy), nil
	})
	d.Method("__aiter__(self, /)", object.ReturnSelf)
	d.Method("__anext__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*asyncGenerator](a[0]).step(t, object.None, nil, false), nil
	})
	d.Method("asend(self, value, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*asyncGenerator](a[0]).step(t, a[1], nil, false), nil
	})
	d.Method("athrow(self, type, value=None, traceback=None, /)", func(t *thread, a []value) (value, error) {
		e, err := t.ThrownException(a[1], a[2], a[3])
		if err != nil {
			return value{}, err
		}
		return object.Self[*asyncGenerator](a[0]).step(t, object.None, e, false), nil
	})
	d.Method("aclose(self, /)", func(t *thread, a []value) (value, error) {
		return object.Self[*asyncGenerator](a[0]).step(t, object.None, object.NewException(object.GeneratorExit), true), nil
	})
}

func getAsyncIter(t *thread, iterable value) (value, error) {
	it, err := t.CallSpecial(iterable, object.NameAIter)
	switch {
	case err != nil:
		return value{}, err
	case it.Absent():
		return value{}, object.TypeErrorf("'async for' requires an object with __aiter__ method, got %s", iterable.TypeName())
	case t.Lookup(it.Type(), object.NameANext).Absent():
		return value{}, object.TypeErrorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", it.TypeName())
	}
	return it, nil
}

func getAsyncNext(t *thread, it value) (value, error) {
	if g, ok := it.Object().(*asyncGenerator); ok {
		return g.step(t, object.None, nil, false), nil
	}
	next, err := t.CallSpecial(it, object.NameANext)
	switch {
	case err != nil:
		return value{}, err
	case next.Absent():
		return value{}, object.TypeErrorf("'async for' requires an iterator with __anext__ method, got %s", it.TypeName())
	}
	awaitable, err := t.Await(next)
	if e := object.Catch(err); e != nil {
		err = object.Errorf(object.TypeError, "'async for' received an invalid object from __anext__: %s", next.TypeName()).From(e)
	}
	return awaitable, err
}
