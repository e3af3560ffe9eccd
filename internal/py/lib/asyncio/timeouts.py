"""Deadlines, which end a block of a task by cancelling it."""

from asyncio import CancelledError, current_task, ensure_future, get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Future, Handle, Task
    from collections.abc import Awaitable
    from typing import Any, Self


class Timeout:
    """An asynchronous context manager that raises TimeoutError if its block outlasts a deadline."""

    _task: Task[Any]

    def __init__(self, when: float | None) -> None:
        self._deadline = when
        self._phase = "created"
        self._alarm: Handle | None = None

    def __repr__(self) -> str:
        if self._phase != "active":
            return f"<Timeout [{self._phase}]>"
        return f"<Timeout [active] when={self._deadline and round(self._deadline, 3)}>"

    def when(self) -> float | None:
        """Return the deadline, on the loop's clock."""
        return self._deadline

    def expired(self) -> bool:
        """Tell whether the deadline passed while the block ran."""
        return self._phase.startswith("expir")

    def reschedule(self, when: float | None) -> None:
        """Move the deadline, or remove it with None."""
        if self._phase == "created":
            raise RuntimeError("Timeout has not been entered")
        if self._phase != "active":
            raise RuntimeError(f"Cannot change state of {self._phase} Timeout")
        self._disarm()
        self._deadline = when
        if when is not None:
            loop = get_running_loop()
            self._alarm = loop.call_soon(self._ring) if when <= loop.time() else loop.call_at(when, self._ring)

    def _disarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _ring(self) -> None:
        self._phase = "expiring"
        self._task.cancel()

    async def __aenter__(self) -> Self:
        if self._phase != "created":
            raise RuntimeError("Timeout has already been entered")
        if (task := current_task()) is None:
            raise RuntimeError("Timeout should be used inside a task")
        self._task, self._earlier_cancels, self._phase = task, task.cancelling(), "active"
        self.reschedule(self._deadline)
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._disarm()
        if self._phase != "expiring":
            self._phase = "finished"
            return
        self._phase = "expired"
        cancelled_by_others = self._task.uncancel() > self._earlier_cancels
        if cancelled_by_others or error is None:
            return
        if isinstance(error, CancelledError):
            raise TimeoutError from error
        for each in (error, *(error.exceptions if isinstance(error, ExceptionGroup) else ())):
            _blame_deadline(each)


def _blame_deadline(error: BaseException) -> None:
    """Put a TimeoutError between an error raised during the cancellation and the cancellation."""
    link: BaseException | None = error
    while link is not None and not isinstance(link.__context__, CancelledError):
        link = link.__context__
    if link is not None:
        between = TimeoutError()
        between.__cause__ = between.__context__ = link.__context__
        link.__context__ = between


def timeout_at(when: float | None) -> Timeout:
    """Limit a block to a time on the loop's clock."""
    return Timeout(when)


def timeout(delay: float | None) -> Timeout:
    """Limit a block to a number of seconds."""
    now = get_running_loop().time()
    return Timeout(None if delay is None else now + delay)


async def wait_for(fut: Awaitable[Any], timeout: float | None) -> Any:
    """Await fut, but cancel it and raise TimeoutError if that takes more than timeout seconds."""
    if timeout is not None and timeout <= 0:
        return await _now_or_never(ensure_future(fut))
    async with Timeout(None if timeout is None else get_running_loop().time() + timeout):
        return await fut


async def _now_or_never(future: Future[Any]) -> Any:
    if future.done():
        return future.result()
    ended = get_running_loop().create_future()
    future.add_done_callback(lambda _: None if ended.done() else ended.set_result(None))
    future.cancel()
    await ended
    try:
        return future.result()
    except CancelledError as cancellation:
        raise TimeoutError from cancellation
