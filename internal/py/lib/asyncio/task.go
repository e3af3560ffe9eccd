package asyncio

import (
	"strconv"

	"github.com/sandboa/sandboa/internal/py/lib/contextvars"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	taskType = object.NewType("_asyncio.Task", futureType, object.Subclassable)

	nameSend  = object.StaticStr("send")
	nameThrow = object.StaticStr("throw")
)

// task drives a coroutine. To Python it is the Future that it embeds.
type task struct {
	Future
	coroutine object.Value
	context   *contextvars.Context
	// name is absent for a task that goes by its number.
	name   object.Value
	number int

	waiter *Future
	// interruption is raised in the coroutine at its next step.
	interruption   *object.Exception
	mustCancel     bool
	stepping       bool
	topLevel       bool
	cancelRequests int

	older, newer *task
}

const taskExtraSize = 112

func (s *scheduler) blankTask(loop *Loop) *task {
	s.t.Note(futureSize + taskExtraSize)
	k := &task{coroutine: object.None}
	k.loop, k.task = loop, k
	k.SetType(taskType)
	return k
}

// spawn makes a task of a coroutine, to start in the next turn.
func (s *scheduler) spawn(loop *Loop, coroutine object.Value) *task {
	k := s.blankTask(loop)
	k.begin(s, coroutine, s.contexts.Current().Copy(s.t))
	s.enqueue(k, nil)
	return k
}

func (k *task) begin(s *scheduler, coroutine object.Value, context *contextvars.Context) {
	k.coroutine, k.context = coroutine, context
	if k.name.Absent() && k.number == 0 {
		s.lastTask++
		k.number = s.lastTask
	}
	if k.older = s.newest; k.older != nil {
		k.older.newer = k
	}
	s.newest = k
}

func (k *task) unlink(s *scheduler) {
	if k.older != nil {
		k.older.newer = k.newer
	}
	if k.newer != nil {
		k.newer.older = k.older
	} else if s.newest == k {
		s.newest = k.older
	}
	k.older, k.newer, k.waiter = nil, nil, nil
}

func (k *task) visit(w *object.Walker) { w.Object(&k.Future) }

func (k *task) walk(w *object.Walker) {
	w.Add(taskExtraSize)
	w.Value(k.coroutine, k.name)
	object.Visit(w, k.context)
	object.Visit(w, k.waiter)
	object.Visit(w, k.interruption)
}

func (k *task) nameValue(t *object.Thread) object.Value {
	if k.name.Present() {
		return k.name
	}
	return t.NewASCII("Task-" + strconv.Itoa(k.number))
}

func (k *task) requestCancel(s *scheduler, message object.Value) error {
	k.cancelRequests++
	if k.waiter != nil {
		if accepted, err := k.waiter.callCancel(s, message); accepted || err != nil {
			return err
		}
	}
	if k.state == pending {
		k.mustCancel, k.result = true, message
	}
	return nil
}

// interrupt makes a waiting task stop waiting, and raises e in it.
func (k *task) interrupt(s *scheduler, e *object.Exception) {
	if k.waiter != nil {
		k.waiter.forget(s, k)
	}
	k.waiter, k.interruption = nil, e
	s.enqueue(k, nil)
}

// react runs the coroutine up to its next suspension.
func (k *task) react(s *scheduler, cause *Future) error {
	if k.state != pending || k.stepping {
		return nil
	}
	thrown := k.wakeError(cause)
	k.waiter, k.interruption, k.mustCancel = nil, nil, false

	outerTask, outerContext := s.current, s.contexts.Switch(k.context)
	s.current, k.stepping = k, true
	v, done, err := advance(s.t, k.coroutine, thrown)
	s.current, k.stepping = outerTask, false
	s.contexts.Switch(outerContext)

	switch {
	case k.state != pending:
		// Its loop was closed under it.
		return stopOnly(err)
	case err != nil:
		return k.fail(s, err)
	case !done:
		return k.suspend(s, v)
	case k.mustCancel:
		k.markCancelled(s, k.result)
	default:
		k.resolve(s, v)
	}
	return nil
}

// wakeError returns what to raise in the coroutine, or nil to let it go on.
func (k *task) wakeError(cause *Future) (thrown error) {
	if cause != nil {
		_, thrown = cause.outcome()
	} else if k.interruption != nil {
		thrown = k.interruption
	}
	if k.mustCancel && !object.Matches(thrown, CancelledError) {
		return k.cancelledError()
	}
	return thrown
}

func advance(t *object.Thread, coroutine object.Value, thrown error) (v object.Value, done bool, err error) {
	if _, native := coroutine.Object().(object.Resumable); native || thrown != nil {
		return t.Resume(coroutine, object.None, thrown)
	}
	v, err = t.CallMethod(coroutine, nameSend, object.None)
	if object.Matches(err, object.StopIteration) {
		return object.Catch(err).Field("value").Or(object.None), true, nil
	}
	return v, false, err
}

// stopOnly drops a Python exception, and passes on the end of the call.
func stopOnly(err error) error {
	if object.Catch(err) != nil {
		return nil
	}
	return err
}

// endsLoop reports whether an error passes through tasks and callbacks, out of the loop itself.
func endsLoop(err error) bool {
	return stopOnly(err) != nil || object.Matches(err, object.SystemExit) || object.Matches(err, object.KeyboardInterrupt)
}

func (k *task) fail(s *scheduler, err error) error {
	e := object.Catch(err)
	switch {
	case e == nil:
		return err
	case e.Type().IsSubtype(CancelledError):
		k.exception = e
		k.markCancelled(s, object.None)
		return nil
	}
	if k.reject(s, e); endsLoop(e) {
		k.retrieved = true
		return e
	}
	return nil
}

// suspend makes the task wait for what its coroutine yielded.
func (k *task) suspend(s *scheduler, yielded object.Value) error {
	t, self := s.t, object.Ref(&k.Future)
	f, isFuture := yielded.Object().(*Future)
	switch {
	case yielded.IsNone():
		s.enqueue(k, nil)
	case !isFuture:
		k.interrupt(s, object.Errorf(object.RuntimeError, "Task got bad yield: %s", t.Describe(yielded)))
	case !f.awaited:
		k.interrupt(s, object.Errorf(object.RuntimeError, "yield was used instead of yield from in task %s with %s",
			t.Describe(self), t.Describe(yielded)))
	case f == &k.Future:
		f.awaited = false
		k.interrupt(s, object.Errorf(object.RuntimeError, "Task cannot await on itself: %s", t.Describe(self)))
	default:
		f.awaited, k.waiter = false, f
		if f.whenDone(s, k); k.mustCancel {
			accepted, err := f.callCancel(s, k.result)
			k.mustCancel = !accepted
			return err
		}
	}
	return nil
}

func isCoroutine(t *object.Thread, v object.Value) bool {
	typ := v.Type()
	return typ == object.CoroutineType || typ == coroutineType ||
		t.Lookup(typ, object.NameAwait).Present() && t.Lookup(typ, nameSend).Present() && t.Lookup(typ, nameThrow).Present()
}

// taskOptions are the keywords of create_task. Any may be absent or None.
type taskOptions struct{ name, context, eager object.Value }

// start is Task.__init__.
func (k *task) start(s *scheduler, coroutine object.Value, o taskOptions) error {
	t := s.t
	if !isCoroutine(t, coroutine) {
		return object.TypeErrorf("a coroutine was expected, got %s", t.Describe(coroutine))
	}
	context, err := contextArgument(o.context)
	if err != nil {
		return err
	}
	if context == nil {
		context = s.contexts.Current().Copy(t)
	}
	if o.name.Given() {
		if err := k.rename(t, o.name); err != nil {
			return err
		}
	}
	eager, err := t.Truth(o.eager.Or(object.False))
	switch {
	case err != nil:
		return err
	case k.context != nil || k.state != pending:
		return object.RuntimeErrorf("the task has been started already")
	case k.loop.closed:
		return errClosed()
	}
	if k.begin(s, coroutine, context); eager && s.running != nil {
		return k.react(s, nil)
	}
	s.enqueue(k, nil)
	return nil
}

func (k *task) rename(t *object.Thread, name object.Value) error {
	text, err := t.Str(name)
	if err == nil {
		k.name = object.Ref(text)
	}
	return err
}

func defineTask(d *object.TypeDef) {
	d.Doc("A coroutine that runs alongside others.")
	d.New("(cls, /, *args, **kwargs)", function(func(s *scheduler, a []object.Value) (object.Value, error) {
		k := s.blankTask(s.eventLoop())
		k.SetType(object.Self[*object.Type](a[0]))
		return object.Ref(&k.Future), nil
	}))
	d.Method("__init__(self, coro, *, loop=None, name=None, context=None, eager_start=False)",
		method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
			loop, err := s.loopArgument(a[1])
			if err != nil {
				return object.Value{}, err
			}
			f.loop = loop
			return object.None, f.task.start(s, a[0], taskOptions{a[2], a[3], a[4]})
		}))
	d.Method("get_coro(self, /)", reader(func(f *Future) object.Value { return f.task.coroutine }))
	d.Method("get_context(self, /)", reader(func(f *Future) object.Value { return object.RefOrNone(f.task.context) }))
	d.Method("get_name(self, /)", method(func(s *scheduler, f *Future, _ []object.Value) (object.Value, error) {
		return f.task.nameValue(s.t), nil
	}))
	d.Method("set_name(self, value, /)", method(func(s *scheduler, f *Future, a []object.Value) (object.Value, error) {
		return object.None, f.task.rename(s.t, a[0])
	}))
	d.Method("cancelling(self, /)", reader(func(f *Future) object.Value { return object.Int(f.task.cancelRequests) }))
	d.Method("uncancel(self, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		k := object.Self[*Future](a[0]).task
		if k.cancelRequests > 0 {
			k.cancelRequests--
			k.mustCancel = k.mustCancel && k.cancelRequests > 0
		}
		return object.Int(k.cancelRequests), nil
	})
}
