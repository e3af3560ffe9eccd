"""Futures, and the executors that make them."""

from builtins import TimeoutError as TimeoutError
from collections import deque, namedtuple
from time import monotonic

import _scheduler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

__all__ = [  # noqa: F822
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


def _deadline(timeout: float | None) -> float | None:
    return None if timeout is None else monotonic() + timeout


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else deadline - monotonic()


class _Watch:
    """Collects some futures in the order in which they end, within a `with`."""

    def __init__(self, futures: Iterable[Future]) -> None:
        self.futures = list(dict.fromkeys(futures))
        self.ended = deque(future for future in self.futures if future.done())
        self.line: list[int] = []

    def __enter__(self) -> Self:
        for future in self.futures:
            future._watches.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        for future in self.futures:
            future._watches.remove(self)

    def next(self, deadline: float | None) -> Future | None:
        if not self.ended:
            _scheduler.wait(self.line, _left(deadline))
        return self.ended.popleft() if self.ended else None


class Future:
    """The outcome of a call."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self) -> None:
        self._state = "PENDING"
        self._result: Any = None
        self._exception: Any = None
        self._callbacks: list[Any] = []
        self._watches: list[_Watch] = []
        self._line: list[int] = []

    def cancelled(self) -> bool:
        return self._state == "CANCELLED"

    def running(self) -> bool:
        return self._state == "RUNNING"

    def done(self) -> bool:
        return self._state in ("CANCELLED", "FINISHED")

    def cancel(self) -> bool:
        if self._state == "PENDING":
            self._settle("CANCELLED")
        return self.cancelled()

    def set_running_or_notify_cancel(self) -> bool:
        if self._state == "PENDING":
            self._state = "RUNNING"
        elif not self.cancelled():
            raise RuntimeError("Future in unexpected state")
        return self.running()

    def set_result(self, result: Any) -> None:
        self._settle("FINISHED", result=result)

    def set_exception(self, exception: BaseException | None) -> None:
        self._settle("FINISHED", exception=exception)

    def _settle(self, state: str, result: Any = None, exception: Any = None) -> None:
        if self.done():
            raise InvalidStateError(f"{self._state}: {self!r}")
        self._state, self._result, self._exception = state, result, exception
        _scheduler.wake(self._line, len(self._line))
        for watch in self._watches:
            watch.ended.append(self)
            _scheduler.wake(watch.line, 1)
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
        if not self.done():
            _scheduler.wait(self._line, timeout)
        if self.cancelled():
            raise CancelledError
        if not self.done():
            raise TimeoutError
        return self._exception

    def result(self, timeout: float | None = None) -> Any:
        if self.exception(timeout) is not None:
            raise self._exception
        return self._result

    def __repr__(self) -> str:
        state = self._state.lower()
        if self._exception is not None:
            state += f" raised {type(self._exception).__name__}"
        elif state == "finished":
            state += f" returned {type(self._result).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={state}>"


def as_completed(fs: Iterable[Future], timeout: float | None = None) -> Iterator[Future]:
    """Yield each future once, when it has ended."""
    deadline = _deadline(timeout)
    with _Watch(fs) as watch:
        total = len(watch.futures)
        for taken in range(total):
            if (future := watch.next(deadline)) is None:
                raise TimeoutError(f"{total - taken} (of {total}) futures unfinished")
            yield future


def wait(fs: Iterable[Future], timeout: float | None = None, return_when: str = ALL_COMPLETED) -> Any:
    """Wait for futures, and return the set of those that are done and the set of the others."""
    if return_when not in (ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION):
        raise ValueError(f"Invalid return condition: {return_when!r}")
    deadline = _deadline(timeout)
    with _Watch(fs) as watch:
        for _ in watch.futures:
            future = watch.next(deadline)
            if future is None or return_when == FIRST_COMPLETED:
                break
            if return_when == FIRST_EXCEPTION and future._exception is not None:
                break
    done = {future for future in watch.futures if future.done()}
    return DoneAndNotDoneFutures(done, set(watch.futures) - done)


class Executor:
    """The base of executors. A subclass defines submit()."""

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future:
        raise NotImplementedError

    def map(
        self, fn: Any, *iterables: Any, timeout: float | None = None, chunksize: int = 1, buffersize: int | None = None
    ) -> Iterator[Any]:
        """Submit the calls now, or buffersize of them ahead of the reader, and return an iterator of their results."""
        from itertools import islice

        if buffersize is not None and not isinstance(buffersize, int):
            raise TypeError("buffersize must be an integer or None")
        if buffersize is not None and buffersize < 1:
            raise ValueError("buffersize must be None or > 0")
        deadline = _deadline(timeout)
        unsubmitted = (self.submit(fn, *args) for args in zip(*iterables, strict=False))
        ahead = deque(islice(unsubmitted, buffersize))

        def results() -> Iterator[Any]:
            try:
                while ahead:
                    ahead.extend(islice(unsubmitted, 1))
                    ahead[0].exception(_left(deadline))
                    yield ahead.popleft().result()
            finally:
                for future in ahead:
                    future.cancel()

        return results()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Refuse further calls."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)
