"""The rarely used parts of the event loop, and running without threads."""

import asyncio
import contextvars

from _asyncio_core import close_generators, may_nest, shut_down

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future, Task
    from collections.abc import Awaitable, Callable, Coroutine
    from typing import Any, Self


async def await_it(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def default_exception_handler(loop: AbstractEventLoop, context: dict[str, Any]) -> None:
    import logging

    lines = [context.get("message") or "Unhandled exception in event loop"]
    lines += [f"{key}: {context[key]!r}" for key in sorted(context.keys() - {"message", "exception"})]
    logging.getLogger("asyncio").error("\n".join(lines), exc_info=context.get("exception"))


def call_exception_handler(loop: AbstractEventLoop, context: dict[str, Any]) -> None:
    handler = loop.get_exception_handler() or default_exception_handler
    try:
        handler(loop, context)
    except Exception as error:
        if handler is default_exception_handler:
            raise
        details = {"message": "Unhandled error in exception handler", "exception": error, "context": context}
        default_exception_handler(loop, details)


def run_in_executor(loop: AbstractEventLoop, executor: object, func: Callable[..., Any], *args: object) -> Future[Any]:
    """Call func from the loop's next turn, since there is no other thread to call it from."""
    outcome = loop.create_future()

    def work() -> None:
        if outcome.done():
            return
        try:
            result = func(*args)
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(result)

    loop.call_soon(work)
    return outcome


def set_default_executor(loop: AbstractEventLoop, executor: object) -> None:
    """Accept any executor: none is ever used."""


async def shutdown_default_executor(loop: AbstractEventLoop, timeout: float | None) -> None:
    """Return at once: no executor is ever used."""


async def shutdown_asyncgens(loop: AbstractEventLoop) -> None:
    """Close the asynchronous generators that are still suspended."""
    await asyncio.gather(*close_generators(), return_exceptions=True)


async def to_thread(func: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    """Call func and return its result. Other tasks do not run meanwhile."""
    return await run_in_executor(asyncio.get_running_loop(), None, lambda: func(*args, **kwargs))


def wrap_future(future: object, *, loop: AbstractEventLoop | None = None) -> object:
    """Return an asyncio future that gets the outcome of a concurrent.futures one."""
    if asyncio.isfuture(future):
        return future
    from concurrent import futures

    if not isinstance(future, futures.Future):
        raise TypeError(f"concurrent.futures.Future is expected, got {future!r}")
    outcome = (loop or asyncio.get_event_loop()).create_future()

    def pass_on(source: futures.Future[Any]) -> None:
        if source.cancelled() or outcome.done():
            outcome.cancel()
        elif (error := source.exception()) is not None:
            outcome.set_exception(error)
        else:
            outcome.set_result(source.result())

    future.add_done_callback(pass_on)
    outcome.add_done_callback(lambda _: future.cancel())
    return outcome


def iscoroutinefunction(func: object) -> bool:
    """Tell whether calling func returns a coroutine."""
    import inspect

    return func is asyncio.sleep or inspect.iscoroutinefunction(func)


def create_eager_task_factory(custom_task_constructor: Callable[..., Task[Any]]) -> Callable[..., Task[Any]]:
    """Return a task factory whose tasks start at once, not in the loop's next turn."""

    def start_eagerly(loop: AbstractEventLoop, coro: Coroutine[Any, Any, Any], **options: object) -> Task[Any]:
        return custom_task_constructor(coro, loop=loop, **({"eager_start": True} | options))

    return start_eagerly


eager_task_factory = create_eager_task_factory(asyncio.Task)


class Runner:
    """Runs several coroutines, one after another, in one loop and one context."""

    __module__ = "asyncio.runners"

    def __init__(
        self, *, debug: bool | None = None, loop_factory: Callable[[], AbstractEventLoop] | None = None
    ) -> None:
        self._make_loop = loop_factory or asyncio.new_event_loop
        self._debug = bool(debug)
        self._open: tuple[AbstractEventLoop, contextvars.Context] | None = None

    def _resources(self) -> tuple[AbstractEventLoop, contextvars.Context]:
        if self._open is None:
            self._open = self._make_loop(), contextvars.copy_context()
            self._open[0].set_debug(self._debug)
        if self._open[0].is_closed():
            raise RuntimeError("Runner is closed")
        return self._open

    def __enter__(self) -> Self:
        self._resources()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def get_loop(self) -> AbstractEventLoop:
        """Return the runner's loop."""
        return self._resources()[0]

    def run(self, coro: Awaitable[Any], *, context: contextvars.Context | None = None) -> Any:
        """Run a coroutine to its end, and return its result."""
        if not may_nest():
            raise RuntimeError("Runner.run() cannot be called from a running event loop")
        loop, shared = self._resources()
        if asyncio.iscoroutine(coro):
            coro = loop.create_task(coro, context=shared if context is None else context)
        return loop.run_until_complete(coro)

    def close(self) -> None:
        """Cancel the tasks that are left, and close the loop."""
        if self._open is not None and not self._open[0].is_closed():
            shut_down(self._open[0])
