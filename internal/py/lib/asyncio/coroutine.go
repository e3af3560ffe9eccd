package asyncio

import (
	"fmt"
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var coroutineType = object.NewType("coroutine", nil, 0)

// Body is the work of a native coroutine.
type Body interface {
	object.Walkable
	// Start runs when the coroutine is first resumed. The coroutine then awaits
	// the future, or for nil lets the other tasks have one turn.
	Start(t *object.Thread) (*Future, error)
}

// Coroutine is a coroutine written in Go, which awaits one future and returns its result.
type Coroutine struct {
	object.Header
	started, ended bool

	name   string
	body   Body
	future *Future
	// result replaces the future's, if it is present.
	result object.Value
}

// NewCoroutine makes a coroutine that does nothing until it is awaited or made into a task.
func NewCoroutine(t *object.Thread, name string, body Body) *Coroutine {
	t.Note(128)
	return &Coroutine{name: name, body: body}
}

// Touched reports whether the coroutine has been awaited, cancelled or closed.
func (c *Coroutine) Touched() bool { return c.started }

// Type implements object.Object.
func (*Coroutine) Type() *object.Type { return coroutineType }

// Walk implements object.Object.
func (c *Coroutine) Walk(w *object.Walker) {
	w.Add(128)
	w.Value(c.result)
	object.Visit(w, c.future)
	if c.body != nil {
		c.body.Walk(w)
	}
}

// Await implements object.Awaitable.
func (c *Coroutine) Await(*object.Thread) (object.Resumable, error) {
	if c.started && !c.ended {
		return nil, object.RuntimeErrorf("coroutine is being awaited already")
	}
	return c, nil
}

// Resume implements object.Resumable.
func (c *Coroutine) Resume(t *object.Thread, _ object.Value, thrown error) (v object.Value, done bool, err error) {
	switch {
	case c.ended && !object.Matches(thrown, object.GeneratorExit):
		return v, false, object.RuntimeErrorf("cannot reuse already awaited coroutine")
	case thrown != nil:
		if c.future != nil && c.future.source != nil {
			c.future.markCancelled(schedulerOf(t), object.None)
		}
		c.started, err = true, thrown
	case !c.started:
		c.started = true
		if c.future, err = c.body.Start(t); c.future == nil && err == nil {
			return object.None, false, nil
		}
	}
	v = object.None
	if err == nil && c.future != nil {
		if v, done, err = c.future.poll(); err == nil && !done {
			return v, false, nil
		}
	}
	v = c.result.Or(v)
	c.ended, c.body, c.future, c.result = true, nil, nil, object.Value{}
	return v, err == nil, err
}

func defineCoroutine(d *object.TypeDef) {
	d.Sendable()
	d.Method("__await__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		t.Note(16)
		return object.Ref(&coroutineIterator{coroutine: object.Self[*Coroutine](a[0])}), nil
	})
	for _, name := range [...]string{"__name__", "__qualname__"} {
		d.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return t.NewStr(object.Self[*Coroutine](self).name), nil
		})
	}
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.NewStr(fmt.Sprintf("<coroutine object %s at %#x>", object.Self[*Coroutine](a[0]).name, t.ID(a[0]))), nil
	})
}

var coroutineIteratorType = object.NewType("coroutine_wrapper", nil, 0)

type coroutineIterator struct {
	object.Header
	coroutine *Coroutine
}

func (*coroutineIterator) Type() *object.Type { return coroutineIteratorType }

func (it *coroutineIterator) Walk(w *object.Walker) {
	w.Add(16)
	w.Object(it.coroutine)
}

func (it *coroutineIterator) Resume(t *object.Thread, sent object.Value, thrown error) (object.Value, bool, error) {
	return it.coroutine.Resume(t, sent, thrown)
}

// nap is the body of sleep.
type nap struct{ delay object.Value }

func sleep(t *object.Thread, a []object.Value) (object.Value, error) {
	c := NewCoroutine(t, "sleep", &nap{a[0]})
	c.result = a[1]
	return object.Ref(c), nil
}

func (n *nap) Walk(w *object.Walker) { w.Value(n.delay) }

func (n *nap) Start(t *object.Thread) (*Future, error) {
	if instant, err := t.Holds(op.Le, n.delay, object.Int(0)); instant || err != nil {
		return nil, err
	}
	s := schedulerOf(t)
	loop, err := s.runningLoop()
	if err != nil {
		return nil, err
	}
	delay, err := t.ToFloat(n.delay)
	if err != nil {
		return nil, err
	}
	if math.IsNaN(delay) {
		return nil, object.ValueErrorf("Invalid delay: NaN (not a number)")
	}
	f := s.newFuture(loop)
	t.Note(handleSize)
	timer := &Handle{loop: loop, sleeper: f}
	s.setTimer(timer, s.now()+delay)
	f.source = timer
	return f, nil
}
