"""Locks, events and thread-local data for a session's one thread. No other thread can be started."""

from _thread import (  # type: ignore[attr-defined]
    TIMEOUT_MAX,
    RLock,
    _Held,
    _wait_in_vain,
    get_ident,
    get_native_id,
    start_new_thread,
)
from _thread import LockType as Lock
from _thread import _local as local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BoundedSemaphore", "Condition", "Event", "Lock", "RLock", "Semaphore", "TIMEOUT_MAX", "Thread", "Timer"]
__all__ += ["ThreadError", "active_count", "current_thread", "enumerate", "get_ident", "get_native_id", "local"]
__all__ += ["main_thread"]

ThreadError = RuntimeError


class Event:
    """A flag that can be waited for."""

    def __init__(self) -> None:
        self._is_set = False

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        return self._is_set or _wait_in_vain(timeout)


class Semaphore(_Held):
    """A count of permits."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = self._most = value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not blocking and timeout is not None:
            raise ValueError("can't specify timeout for non-blocking acquire")
        if not self._value:
            return _wait_in_vain(timeout if blocking else 0)
        self._value -= 1
        return True

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        if isinstance(self, BoundedSemaphore) and self._value + n > self._most:
            raise ValueError("Semaphore released too many times")
        self._value += n


class BoundedSemaphore(Semaphore):
    """A semaphore that never has more permits than it began with."""


class Condition(_Held):
    """A lock whose holder can wait to be notified."""

    def __init__(self, lock: Any = None) -> None:
        lock = RLock() if lock is None else lock
        self.acquire, self.release, self.locked = lock.acquire, lock.release, lock.locked

    def wait(self, timeout: float | None = None) -> bool:
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        return _wait_in_vain(timeout)

    def wait_for(self, predicate: Any, timeout: float | None = None) -> Any:
        return predicate() or self.wait(timeout) or predicate()

    def notify(self, n: int = 1) -> None:
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")

    def notify_all(self) -> None:
        self.notify()


class Thread:
    """Describes a thread. run() calls its target; start() raises RuntimeError."""

    _made = 0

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
        if not name:
            Thread._made += 1
            name = f"Thread-{Thread._made}" + (f" ({target.__name__})" if hasattr(target, "__name__") else "")
        self.name, self.daemon = str(name), bool(daemon)
        self.ident: int | None = None
        self.native_id: int | None = None
        self._target, self._args, self._kwargs = target, args, kwargs or {}

    def start(self) -> None:
        start_new_thread(self.run, ())

    def run(self) -> None:
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def join(self, timeout: float | None = None) -> None:
        raise RuntimeError("cannot join current thread" if self.ident else "cannot join thread before it is started")

    def is_alive(self) -> bool:
        return self.ident is not None

    def __repr__(self) -> str:
        state = f"started {self.ident}" if self.ident else "initial"
        return f"<{type(self).__name__}({self.name}, {state}{' daemon' if self.daemon else ''})>"


class Timer(Thread):
    """Describes a thread that would call a function later."""

    def __init__(self, interval: float, function: Any, args: Any = None, kwargs: Any = None) -> None:
        super().__init__()
        self.interval, self.function, self.args, self.kwargs = interval, function, args or [], kwargs or {}
        self.finished = Event()

    def cancel(self) -> None:
        self.finished.set()

    def run(self) -> None:
        if not self.finished.wait(self.interval):
            self.function(*self.args, **self.kwargs)
        self.finished.set()


class _MainThread(Thread):
    pass


_main = _MainThread(name="MainThread")
_main.ident = _main.native_id = get_ident()


def main_thread() -> Thread:
    return _main


current_thread = main_thread


def active_count() -> int:
    return 1


def enumerate() -> list[Thread]:
    return [_main]
