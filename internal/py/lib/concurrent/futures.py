"""Executors for a session's one thread: submit() runs the call, and returns a future that is already done."""

from builtins import TimeoutError as TimeoutError
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

__all__ = [
    *("ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION", "as_completed", "wait", "Future"),
    *("BrokenExecutor", "CancelledError", "InvalidStateError", "TimeoutError"),
    *("Executor", "ProcessPoolExecutor", "ThreadPoolExecutor"),
]

ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION = "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION"

DoneAndNotDoneFutures = namedtuple("DoneAndNotDoneFutures", "done not_done")


class CancelledError(Exception):
    """The future was cancelled."""


class InvalidStateError(Exception):
    """The future already has an outcome."""


class BrokenExecutor(RuntimeError):
    """The executor's initializer failed."""


def _wait_in_vain(timeout: float | None) -> None:
    import _thread

    _thread._wait_in_vain(timeout)  # type: ignore[attr-defined]


class Future:
    """The outcome of a call."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self) -> None:
        self._state = "pending"
        self._result: Any = None
        self._exception: Any = None
        self._callbacks: list[Any] = []

    def cancelled(self) -> bool:
        return self._state == "cancelled"

    def running(self) -> bool:
        return self._state == "running"

    def done(self) -> bool:
        return self._state in ("cancelled", "finished")

    def cancel(self) -> bool:
        if self._state == "pending":
            self._settle("cancelled")
        return self.cancelled()

    def set_running_or_notify_cancel(self) -> bool:
        if self._state == "pending":
            self._state = "running"
        elif not self.cancelled():
            raise RuntimeError("Future in unexpected state")
        return self.running()

    def set_result(self, result: Any) -> None:
        self._settle("finished", result=result)

    def set_exception(self, exception: BaseException | None) -> None:
        self._settle("finished", exception=exception)

    def _settle(self, state: str, result: Any = None, exception: Any = None) -> None:
        if self.done():
            raise InvalidStateError(f"{self._state.upper()}: {self!r}")
        self._state, self._result, self._exception = state, result, exception
        while self._callbacks:
            self.add_done_callback(self._callbacks.pop(0))

    def add_done_callback(self, fn: Any) -> None:
        if not self.done():
            self._callbacks.append(fn)
            return
        try:
            fn(self)
        except Exception:
            import logging

            logging.getLogger(__name__).exception("exception calling callback for %r", self)

    def exception(self, timeout: float | None = None) -> Any:
        if self.cancelled():
            raise CancelledError
        if not self.done():
            _wait_in_vain(timeout)
            raise TimeoutError
        return self._exception

    def result(self, timeout: float | None = None) -> Any:
        if self.exception(timeout) is not None:
            raise self._exception
        return self._result

    def __repr__(self) -> str:
        state = self._state
        if self._exception is not None:
            state += f" raised {type(self._exception).__name__}"
        elif state == "finished":
            state += f" returned {type(self._result).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={state}>"


def as_completed(fs: Iterable[Future], timeout: float | None = None) -> Iterator[Future]:
    """Yield each future once, in the order given."""
    waiting = list(dict.fromkeys(fs))
    total = len(waiting)
    while waiting:
        late = []
        for future in waiting:
            if future.done():
                yield future
            else:
                late.append(future)
        if len(late) == len(waiting):
            _wait_in_vain(timeout)
            raise TimeoutError(f"{len(late)} (of {total}) futures unfinished")
        waiting = late


def wait(fs: Iterable[Future], timeout: float | None = None, return_when: str = ALL_COMPLETED) -> Any:
    """Return the set of the futures that are done, and the set of the others."""
    futures = set(fs)
    done = {future for future in futures if future.done()}
    enough = {FIRST_COMPLETED: done, FIRST_EXCEPTION: any(future._exception is not None for future in done)}
    if done != futures and not enough.get(return_when):
        _wait_in_vain(timeout)
    return DoneAndNotDoneFutures(done, futures - done)


class Executor:
    """The base of executors. A subclass defines submit()."""

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future:
        raise NotImplementedError

    def map(
        self, fn: Any, *iterables: Any, timeout: float | None = None, chunksize: int = 1, buffersize: int | None = None
    ) -> Iterator[Any]:
        """Submit the calls now, or buffersize of them ahead of the reader, and return an iterator of their results."""
        from collections import deque
        from itertools import islice

        if buffersize is not None and buffersize < 1:
            raise ValueError("buffersize must be None or > 0")
        unsubmitted = (self.submit(fn, *args) for args in zip(*iterables, strict=False))
        ahead = deque(islice(unsubmitted, buffersize))

        def results() -> Iterator[Any]:
            while ahead:
                ahead.extend(islice(unsubmitted, 1))
                yield ahead.popleft().result(timeout)

        return results()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Refuse further calls."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)


class _InlineExecutor(Executor):
    def __init__(self, max_workers: int | None, initializer: Any, initargs: Any) -> None:
        if max_workers is not None and max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._max_workers, self._initializer, self._initargs = max_workers or 1, initializer, initargs
        self._is_open = True

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future:
        if not self._is_open:
            raise RuntimeError("cannot schedule new futures after shutdown")
        future = Future()
        try:
            self._initialize()
            result = fn(*args, **kwargs)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)
        return future

    def _initialize(self) -> None:
        if self._initializer is not None:
            try:
                self._initializer(*self._initargs)
            except Exception as error:
                raise BrokenExecutor("the initializer failed, so the pool is not usable") from error
            self._initializer = None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_open = False


class ThreadPoolExecutor(_InlineExecutor):
    """Runs calls one at a time. To run tool calls in parallel, use asyncio.gather."""

    def __init__(
        self, max_workers: int | None = None, thread_name_prefix: str = "", initializer: Any = None, initargs: Any = ()
    ) -> None:
        super().__init__(max_workers, initializer, initargs)


class ProcessPoolExecutor(_InlineExecutor):
    """Runs calls one at a time, in this session: they share its variables."""

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        super().__init__(max_workers, initializer, initargs)
