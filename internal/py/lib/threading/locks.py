"""Threads, locks and thread-local data at their simplest."""

import _scheduler
from _scheduler import get_ident, wait, wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

error = RuntimeError
TIMEOUT_MAX = 9223372036.0
get_native_id = get_ident
_count = _scheduler.count

# For each thread but the main one, the tables of the thread-local objects that it has used.
_tables_used: dict[int, list[dict[int, Any]]] = {}
_stack_size = 0


def _forget_locals(ident: int) -> None:
    for table in _tables_used.pop(ident, ()):
        table.pop(ident, None)


def start_new_thread(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any] | None = None, /) -> int:
    """Call a function in a new thread, which nothing waits for, and return its identifier."""
    if not callable(function):
        raise TypeError("first arg must be callable")
    if not isinstance(args, tuple):
        raise TypeError("2nd arg must be a tuple")

    def run() -> None:
        try:
            function(*args, **kwargs or {})
        except SystemExit:
            pass
        except BaseException as failure:
            from _unraisable import report

            report(failure, "Exception ignored in thread started by", function)
        _forget_locals(get_ident())

    return _scheduler.start(run, "", True, None)


def exit() -> NoReturn:
    raise SystemExit


def stack_size(size: int = 0, /) -> int:
    """Set the size, which changes nothing here, and return the one before."""
    global _stack_size
    if size and size < 32768:
        raise ValueError(f"size not valid: {size} bytes")
    before, _stack_size = _stack_size, size
    return before


def _patience(blocking: bool, timeout: float) -> float | None:
    if timeout == -1:
        return None if blocking else 0
    if not blocking:
        raise ValueError("can't specify a timeout for a non-blocking call")
    if timeout < 0:
        raise ValueError("timeout value must be a non-negative number")
    return timeout


def _refuse_to_pickle(self: object) -> NoReturn:
    raise TypeError(f"cannot pickle '_thread.{type(self).__name__}' object")


# Releasing a lock gives it straight to the thread that has waited longest, so that none can starve.
class lock:
    """A lock that can be held once."""

    __slots__ = ("_held", "_line", "__weakref__")
    __reduce__ = _refuse_to_pickle

    def __init__(self) -> None:
        self._held = False
        self._line: list[int] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        patience = None if blocking is True and timeout == -1 else _patience(blocking, timeout)
        if self._held:
            return wait(self._line, patience)
        self._held = True
        return True

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = wake(self._line, 1) != 0 if self._line else False

    def __enter__(self) -> bool:
        if self._held:
            return wait(self._line, None)
        self._held = True
        return True

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._held

    acquire_lock, release_lock, locked_lock = acquire, release, locked

    def __repr__(self) -> str:
        return f"<{'locked' if self._held else 'unlocked'} _thread.lock object at {id(self):#x}>"


class RLock:
    """A lock that its holder can acquire again."""

    __slots__ = ("_owner", "_depth", "_line", "__weakref__")
    __reduce__ = _refuse_to_pickle

    def __init__(self) -> None:
        self._owner = self._depth = 0
        self._line: list[int] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        patience = None if blocking is True and timeout == -1 else _patience(blocking, timeout)
        ident = get_ident()
        if self._depth and self._owner != ident:
            return wait(self._line, patience)
        self._owner = ident
        self._depth += 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if self._owner != get_ident():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1
        if not self._depth:
            self._owner = wake(self._line, 1) if self._line else 0
            self._depth = 1 if self._owner else 0

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._depth > 0

    def _is_owned(self) -> bool:
        return self._owner == get_ident()

    def _recursion_count(self) -> int:
        return self._depth if self._is_owned() else 0

    def _release_save(self) -> tuple[int, int]:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        saved, self._depth = (self._depth, self._owner), 1
        self.release()
        return saved

    def _acquire_restore(self, saved: tuple[int, int]) -> None:
        self.acquire()
        self._depth, self._owner = saved

    def __repr__(self) -> str:
        state = "locked" if self._depth else "unlocked"
        return f"<{state} _thread.RLock object owner={self._owner} count={self._depth} at {id(self):#x}>"


_get, _set = object.__getattribute__, object.__setattr__


def _show_own_attributes(local: Any) -> None:
    """Make the running thread's attributes the object's __dict__. A thread's first use calls __init__."""
    ident, table = get_ident(), _get(local, "_local__table")
    if ident in table:
        _set(local, "__dict__", table[ident])
        return
    _set(local, "__dict__", _add_attributes(table))
    args, kwargs = _get(local, "_local__arguments")
    try:
        type(local).__init__(local, *args, **kwargs)
    except BaseException:
        del table[ident]
        raise
    _set(local, "__dict__", table[ident])


def _add_attributes(table: dict[int, Any]) -> dict[str, Any]:
    ident = get_ident()
    if ident != 1:
        _tables_used.setdefault(ident, []).append(table)
    return table.setdefault(ident, {})


class _local:
    """Attributes of which each thread has its own."""

    __slots__ = ("_local__table", "_local__arguments", "__dict__", "__weakref__")
    __reduce__ = _refuse_to_pickle

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        self = object.__new__(cls)
        table: dict[int, Any] = {}
        _set(self, "_local__table", table)
        _set(self, "_local__arguments", (args, kwargs))
        _set(self, "__dict__", _add_attributes(table))
        return self

    def __getattribute__(self, name: str) -> Any:
        _show_own_attributes(self)
        return _get(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "__dict__":
            raise AttributeError(f"'{type(self).__name__}' object attribute '__dict__' is read-only")
        _show_own_attributes(self)
        _set(self, name, value)

    def __delattr__(self, name: str) -> None:
        if name == "__dict__":
            raise AttributeError(f"'{type(self).__name__}' object attribute '__dict__' is read-only")
        _show_own_attributes(self)
        object.__delattr__(self, name)


LockType = allocate_lock = lock
