package asyncio

import (
	"fmt"
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	abstractLoopType = object.NewType("asyncio.events.AbstractEventLoop", nil, object.HasDict)
	loopType         = object.NewType("asyncio.EventLoop", abstractLoopType, object.HasDict)
)

// Loop is an event loop: a group of the scheduler's tasks and callbacks that end together.
type Loop struct {
	object.Instance
	// lane is that of the thread which runs the loop, or else made it.
	lane                          *lane
	closed, stopping, debug       bool
	exceptionHandler, taskFactory object.Value
}

// Walk implements object.Object.
func (l *Loop) Walk(w *object.Walker) {
	l.Instance.Walk(w)
	w.Add(64)
	w.Object(l.lane)
	w.Value(l.exceptionHandler, l.taskFactory)
}

func errClosed() error { return object.RuntimeErrorf("Event loop is closed") }

func (s *scheduler) newLoop() *Loop {
	s.t.Note(128)
	l := &Loop{lane: s.lane, exceptionHandler: object.None, taskFactory: object.None}
	l.SetType(loopType)
	return l
}

func (s *scheduler) standardLoop() *Loop {
	if s.standard == nil || s.standard.closed {
		s.standard = s.newLoop()
	}
	return s.standard
}

// eventLoop is get_event_loop.
func (s *scheduler) eventLoop() *Loop {
	switch {
	case s.running != nil:
		return s.running
	case s.installed != nil && !s.installed.closed:
		return s.installed
	}
	return s.standardLoop()
}

func (s *scheduler) runningLoop() (*Loop, error) {
	if s.running == nil {
		return nil, object.RuntimeErrorf("no running event loop")
	}
	return s.running, nil
}

// loopArgument converts a parameter for which None means the current loop.
func (s *scheduler) loopArgument(v object.Value) (*Loop, error) {
	if !v.Given() {
		return s.eventLoop(), nil
	}
	l, ok := v.Object().(*Loop)
	if !ok {
		return nil, object.TypeErrorf("loop must be an instance of AbstractEventLoop or None, not '%s'", v.TypeName())
	}
	return l, nil
}

func (l *Loop) deadline() float64 {
	if l.stopping {
		return noWaiting
	}
	return noDeadline
}

func (l *Loop) close(s *scheduler) {
	s.abandon(l)
	l.closed = true
}

// report passes an exception that has nowhere else to go to the loop's handler.
func (l *Loop) report(t *object.Thread, message string, e *object.Exception, role string, subject object.Value) (err error) {
	details := t.NewDict()
	values := [...]object.Value{t.NewStr(message), object.Ref(e), subject}
	for i, key := range [...]string{"message", "exception", role} {
		if err = details.SetName(t, key, values[i]); err != nil {
			return err
		}
	}
	_, err = callHelper(t, "call_exception_handler", object.Ref(l), object.Ref(details))
	return err
}

func callHelper(t *object.Thread, name string, args ...object.Value) (object.Value, error) {
	helper, err := t.ImportFrom(helpersModule, name)
	if err != nil {
		return helper, err
	}
	return t.Call(helper, args...)
}

// createTask makes a task, through the loop's factory if it has one. extra is a dict or absent.
func (l *Loop) createTask(s *scheduler, coroutine object.Value, o taskOptions, extra object.Value) (*Future, error) {
	t := s.t
	if l.taskFactory.IsNone() && extra.Absent() {
		k := s.blankTask(l)
		return &k.Future, k.start(s, coroutine, o)
	}
	keywords := t.NewDict()
	if extra.Present() {
		keywords = object.Self[*object.Dict](extra)
	}
	values := [...]object.Value{o.name, o.context, o.eager}
	for i, key := range [...]string{"name", "context", "eager_start"} {
		if values[i].Given() {
			if err := keywords.SetName(t, key, values[i]); err != nil {
				return nil, err
			}
		}
	}
	factory, args := l.taskFactory, []object.Value{object.Ref(l), coroutine}
	if factory.IsNone() {
		factory, args = object.Ref(taskType), args[1:]
	}
	made, err := t.CallWith(factory, args, object.Ref(keywords))
	f, ok := made.Object().(*Future)
	if err == nil && !ok {
		err = object.TypeErrorf("the task factory returned %s, not a Task", made.TypeName())
	}
	return f, err
}

func (s *scheduler) ensureFuture(loop *Loop, v object.Value) (_ *Future, err error) {
	if f, ok := v.Object().(*Future); ok {
		return f, nil
	}
	if !isCoroutine(s.t, v) {
		if s.t.Lookup(v.Type(), object.NameAwait).Absent() {
			return nil, object.TypeErrorf("An asyncio.Future, a coroutine or an awaitable is required")
		}
		if v, err = callHelper(s.t, "await_it", v); err != nil {
			return nil, err
		}
	}
	return loop.createTask(s, v, taskOptions{}, object.Value{})
}

func futureResult(f *Future, err error) (object.Value, error) {
	if err != nil {
		return object.Value{}, err
	}
	return object.Ref(f), nil
}

const taskParameters = "coro, *, name=None, context=None, eager_start=None, **kwargs)"

func loopCreateTask(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
	return futureResult(l.createTask(s, a[0], taskOptions{a[1], a[2], a[3]}, a[4]))
}

func defineLoop(d *object.TypeDef) {
	d.New("(cls, /)", function(func(s *scheduler, _ []object.Value) (object.Value, error) { return object.Ref(s.newLoop()), nil }))
	defineLoopRunning(d)
	defineLoopScheduling(d)
	d.Method("get_debug(self, /)", reader(func(l *Loop) object.Value { return object.Bool(l.debug) }))
	d.Method("set_debug(self, enabled)", method(func(s *scheduler, l *Loop, a []object.Value) (_ object.Value, err error) {
		l.debug, err = s.t.Truth(a[0])
		return object.None, err
	}))
	defineHook(d, "exception_handler", "handler", func(l *Loop) *object.Value { return &l.exceptionHandler })
	defineHook(d, "task_factory", "factory", func(l *Loop) *object.Value { return &l.taskFactory })
	for _, signature := range [...]string{
		"call_exception_handler(self, context)", "default_exception_handler(self, context)",
		"run_in_executor(self, executor, func, *args)", "set_default_executor(self, executor)",
		"shutdown_default_executor(self, timeout=None)", "shutdown_asyncgens(self)",
	} {
		var b *object.Builtin
		b = d.Method(signature, func(t *object.Thread, a []object.Value) (object.Value, error) { return callHelper(t, b.Name, a...) })
	}
	for _, name := range [...]string{
		"create_connection", "create_server", "create_datagram_endpoint", "create_unix_connection", "create_unix_server",
		"getaddrinfo", "getnameinfo", "sock_accept", "sock_connect", "sock_recv", "sock_sendall", "add_reader", "add_writer",
		"connect_read_pipe", "connect_write_pipe", "subprocess_exec", "subprocess_shell", "add_signal_handler",
	} {
		d.Method(name+"(self, /, *args, **kwargs)", unavailable("loop."+name))
	}
	d.Method("__repr__(self, /)", method(func(s *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		word := func(b bool) string { return s.t.Describe(object.Bool(b)) }
		return s.t.NewASCII(fmt.Sprintf("<EventLoop running=%s closed=%s debug=%s>", word(l.lane.running == l), word(l.closed), word(l.debug))), nil
	}))
}

func defineHook(d *object.TypeDef, name, parameter string, field func(*Loop) *object.Value) {
	d.Method("get_"+name+"(self, /)", reader(func(l *Loop) object.Value { return *field(l) }))
	d.Method("set_"+name+"(self, "+parameter+")", method(func(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
		if a[0].Given() && !s.t.IsCallable(a[0]) {
			return object.Value{}, object.TypeErrorf("A callable object or None is expected, got %s", s.t.Describe(a[0]))
		}
		*field(l) = a[0]
		return object.None, nil
	}))
}

func defineLoopRunning(d *object.TypeDef) {
	d.Method("run_until_complete(self, future)", method(func(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
		if err := s.checkRunnable(l); err != nil {
			return object.Value{}, err
		}
		f, err := s.ensureFuture(l, a[0])
		if err != nil {
			return object.Value{}, err
		}
		return s.runUntilComplete(l, f)
	}))
	d.Method("run_forever(self, /)", method(func(s *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		if err := s.checkRunnable(l); err != nil {
			return object.Value{}, err
		}
		return object.None, s.runForever(l)
	}))
	d.Method("stop(self, /)", method(func(_ *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		l.stopping = true
		return object.None, nil
	}))
	d.Method("close(self, /)", method(func(s *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		switch {
		case s.running == l && !s.mayNest() || s.runsElsewhere(l):
			return object.Value{}, object.RuntimeErrorf("Cannot close a running event loop")
		case s.main == nil || s.main.loop != l: // top-level code goes on after it closes the loop that it was given
			l.close(s)
		}
		return object.None, nil
	}))
	d.Method("is_closed(self, /)", reader(func(l *Loop) object.Value { return object.Bool(l.closed) }))
	d.Method("is_running(self, /)", method(func(s *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		return object.Bool(l.lane.running == l), nil
	}))
}

func defineLoopScheduling(d *object.TypeDef) {
	d.Method("time(self, /)", function(func(s *scheduler, _ []object.Value) (object.Value, error) { return object.Float(s.now()), nil }))
	d.Method("create_future(self, /)", method(func(s *scheduler, l *Loop, _ []object.Value) (object.Value, error) {
		return object.Ref(s.newFuture(l)), nil
	}))
	d.Method("create_task(self, "+taskParameters, method(loopCreateTask))
	for _, name := range [...]string{"call_soon", "call_soon_threadsafe"} {
		d.Method(name+"(self, callback, *args, context=None)", method(func(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
			h, err := l.handleFor(s, a)
			if err != nil {
				return object.Value{}, err
			}
			s.enqueue(h, nil)
			return object.Ref(h), nil
		}))
	}
	d.Method("call_later(self, delay, callback, *args, context=None)", method(func(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
		return l.callAt(s, s.now(), "delay must not be None", a)
	}))
	d.Method("call_at(self, when, callback, *args, context=None)", method(func(s *scheduler, l *Loop, a []object.Value) (object.Value, error) {
		return l.callAt(s, 0, "when cannot be None", a)
	}))
}

// handleFor takes a callback, a context, and the callback's arguments.
func (l *Loop) handleFor(s *scheduler, a []object.Value) (*Handle, error) {
	if l.closed {
		return nil, errClosed()
	}
	return s.newHandle(l, a[0], a[1], a[2:])
}

func (l *Loop) callAt(s *scheduler, origin float64, ifNone string, a []object.Value) (object.Value, error) {
	if a[0].IsNone() {
		return object.Value{}, object.TypeErrorf("%s", ifNone)
	}
	offset, err := s.t.ToFloat(a[0])
	if err != nil {
		return object.Value{}, err
	}
	if math.IsNaN(offset) {
		return object.Value{}, object.ValueErrorf("Invalid delay: NaN (not a number)")
	}
	h, err := l.handleFor(s, a[1:])
	if err != nil {
		return object.Value{}, err
	}
	s.setTimer(h, origin+offset)
	return object.Ref(h), nil
}
