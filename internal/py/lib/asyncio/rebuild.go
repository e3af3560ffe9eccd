package asyncio

import "github.com/sandboa/sandboa/internal/py/object"

// A checkpoint holds coroutines, futures and tasks that have ended, since scripts leave many in their variables.

// Recipe implements object.Rebuildable.
func (c *Coroutine) Recipe(t *object.Thread) object.Recipe {
	if !c.ended {
		return object.Recipe{Refusal: "an unfinished coroutine"}
	}
	return object.Recipe{Name: "ended", Args: []object.Value{t.NewStr("coroutine"), t.NewStr(c.name), t.NewStr(c.name)}}
}

func (l *Loop) isSetUp() bool {
	return l.debug || l.exceptionHandler.Given() || l.taskFactory.Given() || l.Dict().Len() > 0
}

// Recipe implements object.Rebuildable.
func (l *Loop) Recipe(t *object.Thread) object.Recipe {
	s := schedulerOf(t)
	if l.Type().IsClass() || l.isSetUp() {
		return object.Recipe{Refusal: "an event loop that the script has set up"}
	}
	return object.Recipe{Name: "event_loop", Args: []object.Value{object.Bool(l == s.standard && !l.closed), object.Bool(l.closed)}}
}

// Recipe implements object.Rebuildable.
func (f *Future) Recipe(t *object.Thread) object.Recipe {
	if f.state == pending || f.Type().IsClass() {
		return object.Recipe{Refusal: "a task or future that has not ended"}
	}
	name, coroutine := object.None, object.None
	if k := f.task; k != nil {
		name, coroutine = k.name.Or(object.Int(k.number)), k.coroutine.Or(object.None)
	}
	return object.Recipe{
		Name: "future", Args: []object.Value{object.RefOrNone(f.loop), name, coroutine},
		State: []object.Value{object.Bool(f.state == cancelled), f.result.Or(object.None), object.RefOrNone(f.exception)},
	}
}

// Restore implements object.Restorable.
func (f *Future) Restore(_ *object.Thread, state []object.Value) error {
	if len(state) != 3 || f.state == pending {
		return object.ErrRecipe
	}
	wasCancelled, result, exception := state[0], state[1], state[2]
	if wasCancelled.Is(object.True) {
		f.state = cancelled
	}
	f.result = result
	if e, failed := exception.Object().(*object.Exception); failed {
		f.exception, f.traceback = e, e.Traceback
	}
	return nil
}

func makeFuture(t *object.Thread, a []object.Value) (object.Value, error) {
	s, name, coroutine := schedulerOf(t), a[1], a[2]
	loop, ok := a[0].Object().(*Loop)
	if !ok {
		loop = s.standardLoop()
	}
	if name.IsNone() {
		f := s.newFuture(loop)
		f.state, f.retrieved, f.result = finished, true, object.None
		return object.Ref(f), nil
	}
	k := s.blankTask(loop)
	k.state, k.retrieved, k.result, k.coroutine, k.context = finished, true, object.None, coroutine, s.contexts.Current().Copy(t)
	if name.IsSmallInt() {
		k.number = int(name.SmallInt())
	} else {
		k.name = name
	}
	return object.Ref(&k.Future), nil
}

func init() {
	object.RegisterSetting("the state of asyncio", object.Setting{
		Get: func(t *object.Thread) (object.Value, string) {
			switch s := schedulerOf(t); {
			case s.installed != nil && s.installed != s.standard:
				return object.Value{}, "a script has set an event loop"
			case s.standard != nil && s.standard.isSetUp():
				return object.Value{}, "a script has set up the event loop"
			case s.lastTask != 0:
				return object.Int(s.lastTask), ""
			}
			return object.Value{}, ""
		},
		Set: func(t *object.Thread, v object.Value) error {
			schedulerOf(t).lastTask = int(v.SmallInt())
			return nil
		},
	})
	object.RegisterMaker("future", 3, makeFuture)
	object.RegisterMaker("event_loop", 2, func(t *object.Thread, a []object.Value) (object.Value, error) {
		s, isStandard, isClosed := schedulerOf(t), a[0], a[1]
		if isStandard.Is(object.True) {
			return object.Ref(s.standardLoop()), nil
		}
		loop := s.newLoop()
		loop.closed = isClosed.Is(object.True)
		return object.Ref(loop), nil
	})
}
