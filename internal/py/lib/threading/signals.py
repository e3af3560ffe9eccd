"""The objects by which threads wait for each other."""

from _thread import RLock
from time import monotonic

from _scheduler import wait, wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__name__ = "threading"


def _title(self: object) -> str:
    return f"{type(self).__module__}.{type(self).__qualname__} at {id(self):#x}"


class Event:
    """A flag that can be waited for."""

    def __init__(self) -> None:
        self._flag = False
        self._line: list[int] = []

    def is_set(self) -> bool:
        return self._flag

    isSet = is_set

    def set(self) -> None:
        self._flag = True
        wake(self._line, len(self._line))

    def clear(self) -> None:
        self._flag = False

    def wait(self, timeout: float | None = None) -> bool:
        return self._flag or wait(self._line, timeout)

    def __repr__(self) -> str:
        return f"<{_title(self)}: {'set' if self._flag else 'unset'}>"


class Semaphore:
    """A count of permits."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = value
        self._line: list[int] = []

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not blocking and timeout is not None:
            raise ValueError("can't specify timeout for non-blocking acquire")
        if not self._value:
            return wait(self._line, timeout if blocking else 0)
        self._value -= 1
        return True

    __enter__ = acquire

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        while n and self._line and wake(self._line, 1):
            n -= 1
        self._value += n

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __repr__(self) -> str:
        return f"<{_title(self)}: value={self._value}>"


class BoundedSemaphore(Semaphore):
    """A semaphore that never has more permits than it began with."""

    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._initial_value = value

    def release(self, n: int = 1) -> None:
        if self._value + n > self._initial_value:
            raise ValueError("Semaphore released too many times")
        super().release(n)

    def __repr__(self) -> str:
        return f"<{_title(self)}: value={self._value}/{self._initial_value}>"


class Condition:
    """A lock whose holder can wait to be notified."""

    def __init__(self, lock: Any = None) -> None:
        self._lock: Any = RLock() if lock is None else lock
        self.acquire, self.release = self._lock.acquire, self._lock.release
        self._waiters: list[int] = []

    def locked(self) -> bool:
        return self._lock.locked()

    def __enter__(self) -> bool:
        return self._lock.__enter__()

    def __exit__(self, *exception: object) -> None:
        self._lock.__exit__(*exception)

    def _is_owned(self) -> bool:
        return getattr(self._lock, "_is_owned", self.locked)()

    def wait(self, timeout: float | None = None) -> bool:
        if not self._is_owned():
            raise RuntimeError("cannot wait on un-acquired lock")
        saved = getattr(self._lock, "_release_save", self.release)()
        try:
            return wait(self._waiters, timeout)
        finally:
            if saved is None:
                self.acquire()
            else:
                self._lock._acquire_restore(saved)

    def wait_for(self, predicate: Callable[[], Any], timeout: float | None = None) -> Any:
        deadline = None if timeout is None else monotonic() + timeout
        while not (result := predicate()) and (timeout is None or timeout > 0):
            self.wait(timeout)
            timeout = None if deadline is None else deadline - monotonic()
        return result

    def notify(self, n: int = 1) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot notify on un-acquired lock")
        wake(self._waiters, n)

    def notify_all(self) -> None:
        self.notify(len(self._waiters))

    notifyAll = notify_all

    def __repr__(self) -> str:
        return f"<Condition({self._lock}, {len(self._waiters)})>"


class BrokenBarrierError(RuntimeError):
    """The barrier was aborted or reset, or a wait for it ran out of time."""


class _Gathering:
    """The threads that are to pass a barrier together."""

    def __init__(self) -> None:
        self.line: list[int] = []
        self.size = 0
        self.passed = False

    def end(self, passed: bool) -> None:
        self.passed = passed
        wake(self.line, len(self.line))


class Barrier:
    """Holds threads back until a number of them have come."""

    def __init__(self, parties: int, action: Callable[[], object] | None = None, timeout: float | None = None) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self._parties, self._action, self._timeout = parties, action, timeout
        self._gathering, self._broken = _Gathering(), False

    parties = property(lambda self: self._parties)
    n_waiting = property(lambda self: self._gathering.size)
    broken = property(lambda self: self._broken)

    def wait(self, timeout: float | None = None) -> int:
        """Wait for the others, and return the number of those that came earlier."""
        if self._broken:
            raise BrokenBarrierError
        gathering = self._gathering
        place = gathering.size
        gathering.size += 1
        if gathering.size >= self._parties:
            self._let_through(gathering)
        elif not wait(gathering.line, self._timeout if timeout is None else timeout) and not gathering.passed:
            self.abort()
        if not gathering.passed:
            raise BrokenBarrierError
        return place

    def _let_through(self, gathering: _Gathering) -> None:
        self._gathering = _Gathering()
        try:
            if self._action:
                self._action()
        except BaseException:
            gathering.end(False)
            self.abort()
            raise
        gathering.end(not self._broken)

    def reset(self) -> None:
        self._gathering.end(False)
        self._gathering, self._broken = _Gathering(), False

    def abort(self) -> None:
        self._gathering.end(False)
        self._gathering, self._broken = _Gathering(), True

    def __repr__(self) -> str:
        state = "broken" if self._broken else f"waiters={self.n_waiting}/{self._parties}"
        return f"<{_title(self)}: {state}>"
