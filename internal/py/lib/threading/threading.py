"""Threads. One runs at a time, until it waits or has had its turn."""

import _thread
import sys
from _thread import TIMEOUT_MAX, RLock, get_ident, get_native_id, stack_size
from _thread import LockType as Lock
from _thread import _local as local
from contextvars import Context

import _scheduler
from _thread_signals import Barrier, BoundedSemaphore, BrokenBarrierError, Condition, Event, Semaphore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BoundedSemaphore", "Condition", "Event", "Lock", "RLock", "Semaphore", "TIMEOUT_MAX", "Thread", "Timer"]
__all__ += ["ThreadError", "active_count", "current_thread", "enumerate", "get_ident", "get_native_id", "local"]
__all__ += ["main_thread", "Barrier", "BrokenBarrierError", "ExceptHookArgs", "excepthook", "stack_size"]
__all__ += ["getprofile", "gettrace", "setprofile", "settrace", "setprofile_all_threads", "settrace_all_threads"]

ThreadError = RuntimeError

# A limit ends threads without running their code, so this may hold some that are dead.
_active: dict[int, Thread] = {}
_named = 0


def _new_name(kind: str) -> str:
    global _named
    _named += 1
    return f"{kind}-{_named}"


class ExceptHookArgs(tuple):
    """What excepthook is told."""

    exc_type = property(lambda self: self[0])
    exc_value = property(lambda self: self[1])
    exc_traceback = property(lambda self: self[2])
    thread = property(lambda self: self[3])


def excepthook(args: Any, /) -> None:
    """Print the exception that has ended a thread."""
    if args.exc_type is not SystemExit and sys.stderr is not None:
        import traceback

        print(f"Exception in thread {args.thread.name if args.thread else get_ident()}:", file=sys.stderr)
        traceback.print_exception(args.exc_type, args.exc_value, args.exc_traceback)


__excepthook__ = excepthook


class Thread:
    """A thread, which start() begins. It calls the target, or a subclass's run()."""

    _initialized = False

    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: Any = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: bool | None = None,
        context: Any = None,
    ) -> None:
        assert group is None, "group argument must be None for now"
        if not name:
            name = _new_name("Thread") + (f" ({target.__name__})" if hasattr(target, "__name__") else "")
        self._name, self._daemonic = str(name), current_thread().daemon if daemon is None else daemon
        self._target, self._args, self._kwargs, self._context = target, args, kwargs or {}, context
        self._ident: int | None = None
        self._started = Event()
        self._joiners: list[int] = []
        self._initialized = True

    def _check_initialized(self) -> None:
        if not self._initialized:
            raise RuntimeError("thread.__init__() not called")

    ident = native_id = property(lambda self: self._ident)

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: object) -> None:
        self._name = str(name)

    @property
    def daemon(self) -> bool:
        return self._daemonic

    @daemon.setter
    def daemon(self, daemonic: bool) -> None:
        self._check_initialized()
        if self._ident is not None:
            raise RuntimeError("cannot set daemon status of active thread")
        self._daemonic = daemonic

    getName, setName, isDaemon, setDaemon = name.fget, name.fset, daemon.fget, daemon.fset  # type: ignore[attr-defined]

    def start(self) -> None:
        self._check_initialized()
        if self._ident is not None:
            raise RuntimeError("threads can only be started once")
        self._launch()

    def _launch(self) -> None:
        """Start the thread or, if it has run before, have it go on under the same identifier."""
        self._ident = _scheduler.start(self._bootstrap, self._name, bool(self._daemonic), self._ident)

    def _bootstrap(self) -> None:
        self._ident = ident = get_ident()
        _active[ident] = self
        self._started.set()
        if self._context is None:
            self._context = Context()
        try:
            self._context.run(self.run)
        except BaseException as error:
            excepthook(ExceptHookArgs((type(error), error, error.__traceback__, self)))
        finally:
            _active.pop(ident, None)
            _scheduler.wake(self._joiners, len(self._joiners))
            self._forget_locals()

    def _forget_locals(self) -> None:
        _thread._forget_locals(self._ident)  # type: ignore[attr-defined]
        self._context = None

    def run(self) -> None:
        """Call the target. A subclass may do something else."""
        target, args, kwargs = self._target, self._args, self._kwargs
        self._target, self._args, self._kwargs = None, (), {}
        if target is not None:
            target(*args, **kwargs)

    def join(self, timeout: float | None = None) -> None:
        """Wait until the thread has ended, or for timeout seconds."""
        self._check_initialized()
        if self._ident is None:
            raise RuntimeError("cannot join thread before it is started")
        if self._ident == get_ident():
            raise RuntimeError("cannot join current thread")
        if _scheduler.is_alive(self._ident):
            _scheduler.wait(self._joiners, timeout)

    def is_alive(self) -> bool:
        return _scheduler.is_alive(self._ident)

    def __repr__(self) -> str:
        state = "initial" if self._ident is None else "started" if self.is_alive() else "stopped"
        details = (" daemon" if self._daemonic else "") + (f" {self._ident}" if self._ident else "")
        return f"<{type(self).__name__}({self._name}, {state}{details})>"


class Timer(Thread):
    """A thread that calls a function after some seconds, unless it is cancelled first."""

    def __init__(self, interval: float, function: Any, args: Any = None, kwargs: Any = None) -> None:
        super().__init__()
        self.interval, self.function, self.args, self.kwargs = interval, function, args or [], kwargs or {}
        self.finished = Event()

    def cancel(self) -> None:
        self.finished.set()

    def run(self) -> None:
        self.finished.wait(self.interval)
        if not self.finished.is_set():
            self.function(*self.args, **self.kwargs)
        self.finished.set()


class _MainThread(Thread):
    def is_alive(self) -> bool:
        return not _scheduler.is_joining()

    def join(self, timeout: float | None = None) -> None:
        """Wait until the code of the running call has ended."""
        if get_ident() == self._ident:
            raise RuntimeError("cannot join current thread")
        if self.is_alive():
            _scheduler.wait(_scheduler.main_joiners(), timeout)


class _DummyThread(Thread):
    """Stands for a thread that _thread has started."""


_main = _active[1] = _MainThread(name="MainThread", daemon=False)
_main._ident = 1
_main._started.set()


def main_thread() -> Thread:
    return _main


def current_thread() -> Thread:
    ident = get_ident()
    if ident not in _active:
        _active[ident] = _DummyThread(name=_new_name("Dummy"), daemon=True)
        _active[ident]._ident = ident
    return _active[ident]


def enumerate() -> list[Thread]:
    """Return the threads that are alive."""
    for ident in [ident for ident in _active if not _scheduler.is_alive(ident)]:
        del _active[ident]
    return list(_active.values())


def active_count() -> int:
    return len(enumerate())


currentThread, activeCount = current_thread, active_count


def gettrace() -> None:
    """Return None: nothing is ever traced or profiled."""


def settrace(func: Any) -> None:
    if func is not None:
        sys.settrace(func)


getprofile = gettrace
setprofile = settrace_all_threads = setprofile_all_threads = settrace
