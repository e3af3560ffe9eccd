// Package asyncio is Python's asyncio module, and the way a session runs
// top-level await and waits for the host.
//
// Tasks are suspended frames that one scheduler resumes in CPython's order.
// The scheduler, futures, tasks, sleep and gather are Go; the rest is Python,
// compiled when a script first uses it.
package asyncio

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed locks.py
	locksSource string
	//go:embed queues.py
	queuesSource string
	//go:embed taskgroups.py
	taskGroupsSource string
	//go:embed timeouts.py
	timeoutsSource string
	//go:embed _waiting.py
	waitingSource string
	//go:embed _line.py
	lineSource string
	//go:embed _loop.py
	loopSource string
	//go:embed _connections.py
	connectionsSource string
)

const helpersModule = "asyncio._loop"

const (
	protocols  = "BaseProtocol BufferedProtocol DatagramProtocol Protocol SubprocessProtocol"
	transports = "BaseTransport DatagramTransport ReadTransport SubprocessTransport Transport WriteTransport"
	streams    = "IncompleteReadError LimitOverrunError StreamReader StreamReaderProtocol StreamWriter"
)

// pythonParts lists what each Python module adds to the package.
var pythonParts = [...]struct {
	name   string
	source *string
	names  string
}{
	{"asyncio.locks", &locksSource, "Lock Event Condition Semaphore BoundedSemaphore Barrier"},
	{"asyncio.queues", &queuesSource, "Queue PriorityQueue LifoQueue QueueEmpty QueueFull QueueShutDown"},
	{"asyncio.taskgroups", &taskGroupsSource, "TaskGroup"},
	{"asyncio.timeouts", &timeoutsSource, "Timeout timeout timeout_at wait_for"},
	{"asyncio._waiting", &waitingSource, "wait as_completed shield"},
	{"asyncio._connections", &connectionsSource, protocols + " " + transports + " " + streams + " AbstractServer Server"},
	{"asyncio._line", &lineSource, ""},
	{helpersModule, &loopSource, "Runner to_thread eager_task_factory create_eager_task_factory iscoroutinefunction wrap_future run_coroutine_threadsafe"},
}

// aliases lists CPython's submodules that only give other paths to the package's names.
var aliases = [...]struct{ name, names string }{
	{"coroutines", "iscoroutine iscoroutinefunction"},
	{"events", "AbstractEventLoop Handle TimerHandle get_event_loop set_event_loop new_event_loop get_running_loop"},
	{"exceptions", "CancelledError InvalidStateError TimeoutError BrokenBarrierError"},
	{"futures", "Future isfuture wrap_future"},
	{"protocols", protocols},
	{"transports", transports},
	{"streams", streams + " open_connection start_server"},
	{"base_events", "BaseEventLoop Server"},
	{"runners", "Runner run"},
	{"tasks", "Task create_task ensure_future current_task all_tasks sleep gather wait wait_for as_completed shield " +
		"FIRST_COMPLETED FIRST_EXCEPTION ALL_COMPLETED eager_task_factory create_eager_task_factory run_coroutine_threadsafe"},
	{"threads", "to_thread"},
}

var brokenBarrierError = object.NewExceptionType("asyncio.exceptions.BrokenBarrierError", object.RuntimeError)

func init() {
	futureType.Define(defineFuture)
	taskType.Define(defineTask)
	awaiterType.Define((*object.TypeDef).Resumable)
	coroutineType.Define(defineCoroutine)
	coroutineIteratorType.Define((*object.TypeDef).Resumable)
	handleType.Define(defineHandle)
	timerHandleType.Define(defineTimerHandle)
	loopType.Define(defineLoop)
	object.RegisterModule(&object.ModuleSpec{Name: "asyncio", Define: define}, &object.ModuleSpec{Name: "_asyncio_core", Define: defineInternals})
	// A script names these constants before it calls the function that explains why it cannot.
	object.RegisterModule(&object.ModuleSpec{Name: "asyncio.subprocess", Define: func(d *object.ModuleDef) {
		for i, name := range [...]string{"PIPE", "STDOUT", "DEVNULL"} {
			d.Value(name, object.Int(-1-i))
		}
		d.Forward("asyncio", "create_subprocess_exec", "create_subprocess_shell")
		d.Forward("asyncio._connections", "Process", "SubprocessStreamProtocol")
	}})
	for _, part := range pythonParts {
		object.RegisterModule(&object.ModuleSpec{Name: part.name, Source: *part.source})
	}
	for _, alias := range aliases {
		object.RegisterModule(&object.ModuleSpec{Name: "asyncio." + alias.name, Define: func(d *object.ModuleDef) {
			d.Forward("asyncio", strings.Fields(alias.names)...)
		}})
	}
}

func define(d *object.ModuleDef) {
	d.Doc("Run coroutines concurrently.")
	d.Type(futureType, taskType, handleType, timerHandleType, abstractLoopType, loopType)
	d.Type(CancelledError, invalidStateError, brokenBarrierError, object.TimeoutError)
	d.Value("BaseEventLoop", object.Ref(loopType))
	d.Value("SelectorEventLoop", object.Ref(loopType))
	for _, name := range [...]string{"FIRST_COMPLETED", "FIRST_EXCEPTION", "ALL_COMPLETED"} {
		d.Value(name, object.Ref(object.StaticStr(name)))
	}
	d.Func("run(main, *, debug=None, loop_factory=None)", function(run))
	d.Func("sleep(delay, result=None)", sleep)
	d.Func("gather(*coros_or_futures, return_exceptions=False)", function(gather))
	defineTaskFunctions(d)
	defineLoopFunctions(d)
	for _, name := range [...]string{
		"open_connection", "start_server", "open_unix_connection", "start_unix_server",
		"create_subprocess_exec", "create_subprocess_shell",
	} {
		d.Func(name+"(*args, **kwargs)", unavailable("asyncio."+name))
	}
	for _, part := range pythonParts {
		d.Forward(part.name, strings.Fields(part.names)...)
	}
	d.Submodules("locks", "queues", "subprocess", "taskgroups", "timeouts")
	for _, alias := range aliases {
		d.Submodules(alias.name)
	}
}

func unavailable(name string) object.Func {
	return func(*object.Thread, []object.Value) (object.Value, error) {
		return object.Value{}, object.Errorf(object.NotImplementedError,
			"%s is not available: this sandbox has no network, processes or signals. "+
				"Await one of the provided tools to reach outside it, and use asyncio.create_task for concurrency", name)
	}
}

func defineTaskFunctions(d *object.ModuleDef) {
	d.Func("create_task("+taskParameters, function(func(s *scheduler, a []object.Value) (object.Value, error) {
		loop, err := s.runningLoop()
		if err != nil {
			return object.Value{}, err
		}
		return loopCreateTask(s, loop, a)
	}))
	d.Func("ensure_future(coro_or_future, *, loop=None)", function(func(s *scheduler, a []object.Value) (object.Value, error) {
		loop, err := s.loopArgument(a[1])
		if err != nil {
			return object.Value{}, err
		}
		return futureResult(s.ensureFuture(loop, a[0]))
	}))
	d.Func("current_task(loop=None)", function(func(s *scheduler, a []object.Value) (object.Value, error) {
		if _, err := s.runningLoop(); err != nil && a[0].IsNone() {
			return object.Value{}, err
		}
		if s.current == nil {
			return object.None, nil
		}
		return object.Ref(&s.current.Future), nil
	}))
	d.Func("all_tasks(loop=None)", function(allTasks))
	d.Func("iscoroutine(obj)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.Bool(isCoroutine(t, a[0])), nil
	})
	d.Func("isfuture(obj)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Bool(a[0].IsInstance(futureType)), nil
	})
}

func allTasks(s *scheduler, a []object.Value) (object.Value, error) {
	loop, err := s.runningLoop()
	if a[0].Given() {
		loop, err = s.loopArgument(a[0])
	}
	if err != nil {
		return object.Value{}, err
	}
	set := s.t.NewSet(false)
	for _, k := range s.tasks(loop) {
		if err := set.Add(s.t, object.Ref(&k.Future)); err != nil {
			return object.Value{}, err
		}
	}
	return object.Ref(set), nil
}

func defineLoopFunctions(d *object.ModuleDef) {
	d.Func("get_running_loop()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		loop, err := s.runningLoop()
		return object.RefOrNone(loop), err
	}))
	d.Func("_get_running_loop()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		return object.RefOrNone(s.running), nil
	}))
	d.Func("get_event_loop()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		return object.Ref(s.eventLoop()), nil
	}))
	d.Func("new_event_loop()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		return object.Ref(s.newLoop()), nil
	}))
	d.Func("set_event_loop(loop)", function(func(s *scheduler, a []object.Value) (_ object.Value, err error) {
		if s.installed = nil; a[0].Given() {
			s.installed, err = s.loopArgument(a[0])
		}
		return object.None, err
	}))
}

// defineInternals gives the Python parts what the public functions do not.
func defineInternals(d *object.ModuleDef) {
	d.Func("may_nest()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		return object.Bool(s.mayNest()), nil
	}))
	// Unlike exception(), this does not count as retrieving it.
	d.Func("has_failed(future, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		f, ok := a[0].Object().(*Future)
		return object.Bool(ok && f.state == finished && f.exception != nil), nil
	})
	d.Func("close_generators()", function(func(s *scheduler, _ []object.Value) (object.Value, error) {
		var closers []object.Value
		for _, k := range s.closeGenerators(s.eventLoop()) {
			closers = append(closers, object.Ref(&k.Future))
		}
		return s.t.NewTuple(closers...), nil
	}))
	d.Func("shut_down(loop, /)", function(func(s *scheduler, a []object.Value) (object.Value, error) {
		loop, err := s.loopArgument(a[0])
		if err == nil {
			err = s.checkRunnable(loop)
		}
		if err != nil {
			return object.Value{}, err
		}
		return object.None, s.shutDown(loop)
	}))
}
