package asyncio

import (
	"errors"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// mayNest reports whether the running code may start a loop: outside any, or at the top level.
func (s *scheduler) mayNest() bool {
	return s.running == nil || s.current != nil && s.current == s.main
}

func (s *scheduler) checkRunnable(loop *Loop) error {
	switch {
	case loop.closed:
		return errClosed()
	case s.mayNest() && !s.runsElsewhere(loop):
		return nil
	case loop.lane.running == loop:
		return object.RuntimeErrorf("This event loop is already running")
	}
	return object.RuntimeErrorf("Cannot run the event loop while another loop is running")
}

// inLoop calls work with loop as the running one.
func (s *scheduler) inLoop(loop *Loop, work func() error) error {
	outerLoop, outerTask := s.running, s.current
	s.t.Keep(object.Ref(loop))
	s.adopt(loop)
	s.running, s.current = loop, nil
	err := work()
	s.running, s.current, loop.stopping = outerLoop, outerTask, false
	return err
}

// latch is a reaction that records that it has run.
type latch struct {
	loop *Loop
	open bool
}

func (l *latch) react(*scheduler, *Future) error { l.open = true; return nil }
func (*latch) visit(*object.Walker)              {}

func (s *scheduler) runUntilComplete(loop *Loop, f *Future) (object.Value, error) {
	s.t.Keep(object.Ref(f))
	done := &latch{loop: loop}
	f.whenDone(s, done)
	err := s.inLoop(loop, func() error {
		for !done.open {
			err := s.iterate(loop.deadline())
			if errors.Is(err, errDeadlock) && f.task != nil && f.task.waiter != nil {
				// Raised inside the task, it has a traceback that shows what the task waits for.
				f.task.interrupt(s, object.Catch(err))
			} else if err != nil || loop.stopping {
				return err
			}
		}
		return nil
	})
	if err == nil && f.state == pending {
		err = object.RuntimeErrorf("Event loop stopped before Future completed.")
	}
	if err != nil {
		f.forget(s, done)
		return object.Value{}, err
	}
	return f.outcome()
}

func (s *scheduler) runForever(loop *Loop) error {
	return s.inLoop(loop, func() error {
		for {
			if err := s.iterate(loop.deadline()); err != nil || loop.stopping {
				return err
			}
		}
	})
}

// windDown cancels the tasks of a loop, or of all loops for nil, and waits until the deadline for them to end.
func (s *scheduler) windDown(loop *Loop, deadline float64) error {
	tasks := s.tasks(loop)
	for _, k := range tasks {
		s.adopt(k.loop)
		if _, err := k.callCancel(s, object.None); stopOnly(err) != nil {
			return err
		}
		k.retrieved = false
	}
	if err := s.waitForAll(tasks, deadline); err != nil {
		return err
	}
	if loop != nil {
		if err := s.waitForAll(s.closeGenerators(loop), deadline); err != nil {
			return err
		}
	}
	// CPython's own shutdown takes this many turns, in which the last callbacks run.
	const lastTurns = 4
	for i := 0; i < lastTurns && s.next < len(s.ready); i++ {
		if err := s.iterate(noWaiting); err != nil {
			return err
		}
	}
	return nil
}

func (s *scheduler) waitForAll(tasks []*task, deadline float64) error {
	for _, k := range tasks {
		for k.state == pending && (deadline == noDeadline || s.now() < deadline) {
			if err := s.iterate(deadline); errors.Is(err, errDeadlock) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// closeGenerators starts a task that closes each suspended async generator.
func (s *scheduler) closeGenerators(loop *Loop) (closers []*task) {
	for _, generator := range vm.TakeAsyncGenerators(s.t) {
		if step, err := s.t.CallMethod(generator, nameAsyncClose); err == nil {
			closers = append(closers, s.spawn(loop, step))
		}
	}
	return closers
}

var nameAsyncClose = object.StaticStr("aclose")

// shutDown ends a loop as asyncio.run does.
func (s *scheduler) shutDown(loop *Loop) error {
	err := s.inLoop(loop, func() error { return s.windDown(loop, noDeadline) })
	if err == nil && loop.Dict().GetName("_default_executor").Present() {
		var joining object.Value
		if joining, err = callHelper(s.t, "shutdown_default_executor", object.Ref(loop), object.None); err == nil {
			_, err = s.runUntilComplete(loop, &s.spawn(loop, joining).Future)
		}
	}
	loop.close(s)
	return err
}

func run(s *scheduler, a []object.Value) (object.Value, error) {
	t := s.t
	if !s.mayNest() {
		return object.Value{}, object.RuntimeErrorf("asyncio.run() cannot be called from a running event loop")
	}
	loop := s.newLoop()
	if a[2].Given() {
		made, err := t.Call(a[2])
		if err == nil {
			loop, err = s.loopArgument(made)
		}
		if err != nil {
			return object.Value{}, err
		}
	}
	vm.TakeAsyncGenerators(t) // those that were started earlier are not this loop's to close
	loop.debug = a[1].Is(object.True)
	f, err := s.ensureFuture(loop, a[0])
	if err != nil {
		return object.Value{}, err
	}
	result, err := s.runUntilComplete(loop, f)
	if stopOnly(err) != nil {
		return result, err
	}
	if cleanupErr := s.shutDown(loop); cleanupErr != nil {
		return object.Value{}, cleanupErr
	}
	return result, err
}
