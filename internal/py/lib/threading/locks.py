"""Locks for a session's one thread. A wait that only another thread could end raises RuntimeError."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

error = RuntimeError
TIMEOUT_MAX = 9223372036.0


def get_ident() -> int:
    return 1


get_native_id = get_ident


def start_new_thread(*args: Any) -> NoReturn:
    raise RuntimeError(
        "can't start new thread: this sandbox has no threads. "
        "Call the function directly, or use asyncio.gather to run tool calls in parallel"
    )


def _wait_in_vain(timeout: float | None) -> bool:
    if timeout is None:
        raise RuntimeError("this wait would never end, as there are no other threads; use asyncio between tasks")
    if timeout > 0:
        from time import sleep

        sleep(timeout)
    return False


def _patience(blocking: bool, timeout: float) -> float | None:
    if timeout == -1:
        return None if blocking else 0
    if not blocking:
        raise ValueError("can't specify a timeout for a non-blocking call")
    if timeout < 0:
        raise ValueError("timeout value must be a non-negative number")
    return timeout


class _Held:
    """What `with` acquires and releases."""

    __slots__ = ()
    acquire: Any
    release: Any

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle '_thread.{type(self).__name__}' object")


class lock(_Held):
    """A lock that can be held once."""

    __slots__ = ("_depth",)

    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        patience = _patience(blocking, timeout)
        if self._depth:
            return _wait_in_vain(patience)
        self._depth = 1
        return True

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("release unlocked lock")
        self._depth = 0

    def locked(self) -> bool:
        return self._depth > 0

    def __repr__(self) -> str:
        return f"<{'locked' if self._depth else 'unlocked'} _thread.lock object at {id(self):#x}>"


class RLock(_Held):
    """A lock that its holder can acquire again."""

    __slots__ = ("_depth",)

    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        _patience(blocking, timeout)
        self._depth += 1
        return True

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1

    def locked(self) -> bool:
        return self._depth > 0

    def __repr__(self) -> str:
        state, owner = ("locked", get_ident()) if self._depth else ("unlocked", 0)
        return f"<{state} _thread.RLock object owner={owner} count={self._depth} at {id(self):#x}>"


class _local:
    """Attributes of the current thread."""


LockType = allocate_lock = lock
