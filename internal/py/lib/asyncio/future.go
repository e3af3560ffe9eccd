package asyncio

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	futureType  = object.NewType("_asyncio.Future", nil, object.Subclassable|object.HasDict)
	awaiterType = object.NewType("_asyncio.FutureIter", nil, 0)

	// CancelledError is asyncio.CancelledError.
	CancelledError    = object.NewExceptionType("asyncio.exceptions.CancelledError", object.BaseException)
	invalidStateError = object.NewExceptionType("asyncio.exceptions.InvalidStateError", object.ExceptionType)

	nameCancel = object.StaticStr("cancel")
)

type futureState uint8

const (
	pending futureState = iota
	cancelled
	finished
)

func (s futureState) String() string { return [...]string{"pending", "cancelled", "finished"}[s] }

// Future is an asyncio.Future, or the part of a Task that is one.
type Future struct {
	object.Instance
	state futureState
	// awaited is set while an await, rather than a bare yield, is passing the future up to a task.
	awaited   bool
	retrieved bool
	// cancelling is set while a cancellation is passing through, to end one that goes in a circle.
	cancelling bool

	loop *Loop
	// result is the message of a cancellation, when there is one.
	result object.Value
	// exception is, for a cancelled task, the CancelledError that ended it.
	exception *object.Exception
	traceback *object.Traceback
	reactions []reaction
	room      [1]reaction

	task *task
	// source is what will complete a pending future, if that is a timer, a host call or a gather.
	source source
}

type source interface {
	visit(w *object.Walker)
	// release gives up what the source holds, once the future has ended.
	release(s *scheduler)
}

const futureSize = 192

func (s *scheduler) newFuture(loop *Loop) *Future {
	s.t.Note(futureSize)
	f := &Future{loop: loop}
	f.SetType(futureType)
	return f
}

// Walk implements object.Object.
func (f *Future) Walk(w *object.Walker) {
	f.Instance.Walk(w)
	w.Add(futureSize - 64 + 16*cap(f.reactions))
	w.Value(f.result)
	object.Visit(w, f.loop)
	object.Visit(w, f.exception)
	object.Visit(w, f.traceback)
	for _, r := range f.reactions {
		r.visit(w)
	}
	if f.source != nil {
		f.source.visit(w)
	}
	if f.task != nil {
		f.task.walk(w)
	}
}

// whenDone schedules r once the future has ended.
func (f *Future) whenDone(s *scheduler, r reaction) {
	switch {
	case f.state != pending:
		s.enqueue(r, f)
	case f.reactions == nil:
		f.reactions = append(f.room[:0], r)
	default:
		s.t.Note(32)
		f.reactions = append(f.reactions, r)
	}
}

func (f *Future) forget(s *scheduler, r reaction) {
	s.t.Owe(len(f.reactions))
	f.reactions = slices.DeleteFunc(f.reactions, func(other reaction) bool { return other == r })
}

func (f *Future) end(s *scheduler, state futureState) {
	f.state = state
	if f.task != nil {
		f.task.unlink(s)
	}
	if f.source != nil {
		f.source.release(s)
		f.source = nil
	}
	for _, r := range f.reactions {
		s.enqueue(r, f)
	}
	f.reactions, f.room[0] = nil, nil
}

func (f *Future) resolve(s *scheduler, result object.Value) {
	f.result = result
	f.end(s, finished)
}

func (f *Future) reject(s *scheduler, e *object.Exception) {
	f.result, f.exception, f.traceback = object.Value{}, e, e.Traceback
	if f.retrieved = e.Type().IsSubtype(CancelledError); !f.retrieved {
		s.recordFailure(f)
	}
	f.end(s, finished)
}

func (f *Future) markCancelled(s *scheduler, message object.Value) {
	f.result = message
	f.end(s, cancelled)
}

// cancel asks the future to end, and reports whether it had not ended yet.
func (f *Future) cancel(s *scheduler, message object.Value) (accepted bool, err error) {
	f.retrieved = true
	if f.state != pending || f.cancelling {
		return false, nil
	}
	if err := s.t.Enter(); err != nil {
		return false, err
	}
	f.cancelling = true
	if g, ok := f.source.(*gathering); ok {
		accepted, err = g.cancelChildren(s, message)
	} else if accepted = true; f.task != nil {
		err = f.task.requestCancel(s, message)
	} else {
		f.markCancelled(s, message)
	}
	f.cancelling = false
	s.t.Leave()
	return accepted, err
}

// callCancel is cancel, by way of a subclass's method if there is one.
func (f *Future) callCancel(s *scheduler, message object.Value) (bool, error) {
	if !f.Type().IsClass() {
		return f.cancel(s, message)
	}
	accepted, err := s.t.CallMethod(object.Ref(f), nameCancel, message)
	if err != nil {
		return false, err
	}
	return s.t.Truth(accepted)
}

// cancelledError returns the exception that reports the cancellation.
func (f *Future) cancelledError() *object.Exception {
	if e := f.exception; e != nil && f.state == cancelled {
		f.exception = nil
		return e
	}
	if f.state != finished && f.result.Given() {
		return object.NewException(CancelledError, f.result)
	}
	return object.NewException(CancelledError)
}

// failure returns what an ended future raises, or nil.
func (f *Future) failure() *object.Exception {
	if f.state == cancelled {
		return f.cancelledError()
	}
	f.retrieved = true
	return f.exception
}

// outcome is result().
func (f *Future) outcome() (object.Value, error) {
	if f.state == pending {
		return object.Value{}, object.Errorf(invalidStateError, "Result is not set.")
	}
	e := f.failure()
	if e == nil {
		return f.result, nil
	}
	if f.state == finished {
		e.Traceback = f.traceback
	}
	return object.Value{}, e
}

// Await implements object.Awaitable.
func (f *Future) Await(t *object.Thread) (object.Resumable, error) {
	if f.Type().IsClass() && !t.Inherits(f.Type(), object.NameAwait, futureType) {
		return nil, nil //nolint:nilnil // asks for a call of __await__
	}
	t.Note(16)
	return &awaiter{future: f}, nil
}

// awaiter is the iterator of one await of a future.
type awaiter struct {
	object.Header
	future *Future
}

func (*awaiter) Type() *object.Type { return awaiterType }

func (a *awaiter) Walk(w *object.Walker) {
	w.Add(16)
	object.Visit(w, a.future)
}

func (a *awaiter) Resume(_ *object.Thread, _ object.Value, thrown error) (object.Value, bool, error) {
	if thrown != nil {
		return object.Value{}, false, thrown
	}
	return a.future.poll()
}

// poll is one step of an await: it yields a pending future to the task, or gives its outcome.
func (f *Future) poll() (v object.Value, done bool, err error) {
	if f.state != pending {
		v, err = f.outcome()
		return v, err == nil, err
	}
	if f.awaited {
		return v, false, object.RuntimeErrorf("await wasn't used with future")
	}
	f.awaited = true
	return object.Ref(f), false, nil
}
