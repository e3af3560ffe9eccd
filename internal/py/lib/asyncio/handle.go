package asyncio

import (
	"container/heap"

	"github.com/sandboa/sandboa/internal/py/lib/contextvars"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	handleType      = object.NewType("asyncio.events.Handle", nil, 0)
	timerHandleType = object.NewType("asyncio.events.TimerHandle", handleType, 0)
)

// Handle is a scheduled callback, or the timer of a sleep.
type Handle struct {
	object.Header
	cancelled bool
	loop      *Loop
	callback  object.Value
	args      *object.Tuple
	context   *contextvars.Context
	// sleeper is resolved in place of a callback.
	sleeper *Future

	when float64
	// serial numbers the timers, and is 0 for other handles.
	serial int
	// position is one more than the index among the timers, or 0.
	position int
}

const handleSize = 96

func contextArgument(v object.Value) (*contextvars.Context, error) {
	context, ok := v.Object().(*contextvars.Context)
	if !ok && v.Given() {
		return nil, object.TypeErrorf("context must be a contextvars.Context, not %s", v.TypeName())
	}
	return context, nil
}

func (s *scheduler) newHandle(loop *Loop, callback, contextValue object.Value, args []object.Value) (*Handle, error) {
	context, err := contextArgument(contextValue)
	if context == nil {
		context = s.contexts.Current().Copy(s.t)
	}
	const tupleAndQueueSize = 80
	s.t.Note(handleSize + tupleAndQueueSize + len(args)*object.ValueSize)
	return &Handle{loop: loop, callback: callback, args: object.TupleOf(args...), context: context}, err
}

func (s *scheduler) setTimer(h *Handle, when float64) {
	s.lastTimer++
	h.when, h.serial = when, s.lastTimer
	heap.Push(&s.timers, h)
}

// Type implements object.Object.
func (h *Handle) Type() *object.Type {
	if h.serial != 0 {
		return timerHandleType
	}
	return handleType
}

// Walk implements object.Object.
func (h *Handle) Walk(w *object.Walker) {
	w.Add(handleSize)
	w.Value(h.callback)
	object.Visit(w, h.loop)
	object.Visit(w, h.args)
	object.Visit(w, h.context)
	object.Visit(w, h.sleeper)
}

func (h *Handle) visit(w *object.Walker) { w.Object(h) }

func (h *Handle) release(s *scheduler) { h.cancel(s) }

func (h *Handle) cancel(s *scheduler) {
	h.cancelled, h.callback, h.args, h.sleeper = true, object.None, object.EmptyTuple, nil
	if h.position > 0 {
		heap.Remove(&s.timers, h.position-1)
	}
}

func (h *Handle) react(s *scheduler, cause *Future) (err error) {
	switch {
	case h.cancelled || h.loop.closed && cause == nil:
		return nil
	case h.sleeper != nil:
		h.sleeper.resolve(s, object.None)
		return nil
	}
	t := s.t
	t.Keep(object.Ref(h))
	outerTask, outerContext := s.current, s.contexts.Switch(h.context)
	s.current = nil
	if cause != nil {
		_, err = t.Call(h.callback, object.Ref(cause))
	} else {
		_, err = t.Call(h.callback, h.args.Items...)
	}
	s.current = outerTask
	s.contexts.Switch(outerContext)
	if err == nil || endsLoop(err) {
		return err
	}
	return h.loop.report(t, "Exception in callback "+h.describeCall(t), object.Catch(err), "handle", object.Ref(h))
}

func defineHandle(d *object.TypeDef) {
	d.Method("cancel(self, /)", method(func(s *scheduler, h *Handle, _ []object.Value) (object.Value, error) {
		h.cancel(s)
		return object.None, nil
	}))
	d.Method("cancelled(self, /)", reader(func(h *Handle) object.Value { return object.Bool(h.cancelled) }))
	d.Method("get_context(self, /)", reader(func(h *Handle) object.Value { return object.RefOrNone(h.context) }))
	d.Method("__repr__(self, /)", method(func(s *scheduler, h *Handle, _ []object.Value) (object.Value, error) {
		return s.t.NewStr(h.describe(s.t)), nil
	}))
}

func defineTimerHandle(d *object.TypeDef) {
	d.Method("when(self, /)", reader(func(h *Handle) object.Value { return object.Float(h.when) }))
}
