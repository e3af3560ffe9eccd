"""Waiting for some of several futures."""

from asyncio import (
    ALL_COMPLETED,
    FIRST_COMPLETED,
    FIRST_EXCEPTION,
    ensure_future,
    get_event_loop,
    get_running_loop,
    iscoroutine,
    isfuture,
)

from _asyncio_core import has_failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Future, Queue
    from collections.abc import Awaitable, Coroutine, Iterable
    from typing import Any, Self


async def wait(
    fs: Iterable[Future[Any]], *, timeout: float | None = None, return_when: str = ALL_COMPLETED
) -> tuple[set[Future[Any]], set[Future[Any]]]:
    """Wait for tasks or futures, and return the sets (done, pending). Nothing is cancelled or raised."""
    if isfuture(fs) or iscoroutine(fs):
        raise TypeError(f"expect a list of futures, not {type(fs).__name__}")
    futures = dict.fromkeys(fs)
    if not futures:
        raise ValueError("Set of Tasks/Futures is empty.")
    if return_when not in (ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION):
        raise ValueError(f"Invalid return_when value: {return_when}")
    if any(map(iscoroutine, futures)):
        raise TypeError("Passing coroutines is forbidden, use tasks explicitly.")

    loop = get_running_loop()
    enough = loop.create_future()
    outstanding = len(futures)

    def wake() -> None:
        if not enough.done():
            enough.set_result(None)

    def count(future: Future[Any]) -> None:
        nonlocal outstanding
        outstanding -= 1
        if not outstanding or return_when == FIRST_COMPLETED or (return_when == FIRST_EXCEPTION and has_failed(future)):
            wake()

    alarm = None if timeout is None else loop.call_later(timeout, wake)
    for future in futures:
        future.add_done_callback(count)
    try:
        await enough
    finally:
        if alarm:
            alarm.cancel()
        for future in futures:
            future.remove_done_callback(count)
    return {f for f in futures if f.done()}, {f for f in futures if not f.done()}


class as_completed:
    """Iterates awaitables in the order in which they end.

    `for` gives coroutines that return the next result; `async for` gives the ended futures themselves.
    """

    def __init__(self, fs: Iterable[Awaitable[Any]], *, timeout: float | None = None) -> None:
        from asyncio import Queue

        if isfuture(fs) or iscoroutine(fs) or hasattr(fs, "__await__"):
            raise TypeError(f"expects an iterable of awaitables, not {type(fs).__name__}")
        # None stands for a future that the timeout overtook.
        self._ended: Queue[Future[Any] | None] = Queue()
        self._running = dict.fromkeys(map(ensure_future, dict.fromkeys(fs)))
        self._unclaimed = len(self._running)
        for future in self._running:
            future.add_done_callback(self._arrive)
        self._alarm = None
        if self._running and timeout is not None:
            self._alarm = get_event_loop().call_later(timeout, self._give_up)

    def _arrive(self, future: Future[Any]) -> None:
        if future in self._running:
            del self._running[future]
            self._ended.put_nowait(future)
        if self._alarm and not self._running:
            self._alarm.cancel()

    def _give_up(self) -> None:
        while self._running:
            self._running.popitem()[0].remove_done_callback(self._arrive)
            self._ended.put_nowait(None)

    def _claim(self, end: type[Exception]) -> None:
        if not self._unclaimed:
            raise end
        self._unclaimed -= 1

    async def _next_future(self) -> Future[Any]:
        if (future := await self._ended.get()) is None:
            raise TimeoutError
        return future

    async def _next_result(self) -> Any:
        return (await self._next_future()).result()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Coroutine[Any, Any, Any]:
        self._claim(StopIteration)
        return self._next_result()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Future[Any]:
        self._claim(StopAsyncIteration)
        return await self._next_future()


def shield(arg: Awaitable[Any]) -> Future[Any]:
    """Return a future with arg's outcome that can be cancelled without cancelling arg."""
    protected = ensure_future(arg)
    if protected.done():
        return protected
    front = protected.get_loop().create_future()

    def relay(_: object) -> None:
        if front.done():
            return
        if protected.cancelled():
            front.cancel()
        elif (error := protected.exception()) is not None:
            front.set_exception(error)
        else:
            front.set_result(protected.result())

    protected.add_done_callback(relay)
    front.add_done_callback(lambda _: protected.remove_done_callback(relay))
    return front
