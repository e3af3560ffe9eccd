"""The rarely used parts of the event loop, and its work with threads."""

import asyncio
import contextvars

from _asyncio_core import close_generators, may_nest, shut_down

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Task
    from collections.abc import Awaitable, Callable, Coroutine
    from concurrent import futures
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


def run_in_executor(loop: Any, executor: Any, func: Callable[..., Any], *args: object) -> Any:
    """Have an executor, or for None the loop's own pool of threads, call func."""
    if loop.is_closed():
        raise RuntimeError("Event loop is closed")
    if executor is None:
        if not hasattr(loop, "_default_executor"):
            from concurrent.futures import ThreadPoolExecutor

            loop._default_executor = ThreadPoolExecutor(thread_name_prefix="asyncio")
        executor = loop._default_executor
    return wrap_future(executor.submit(func, *args), loop=loop)


def set_default_executor(loop: Any, executor: object) -> None:
    from concurrent.futures import ThreadPoolExecutor

    if not isinstance(executor, ThreadPoolExecutor):
        raise TypeError("executor must be ThreadPoolExecutor instance")
    loop._default_executor = executor


async def shutdown_default_executor(loop: Any, timeout: float | None) -> None:
    """Wait for the calls that the loop's own pool is making. The loop goes on meanwhile, since they may need it."""
    if (executor := getattr(loop, "_default_executor", None)) is not None:
        executor.shutdown(wait=False)
        if unfinished := executor._unfinished():
            copies = [wrap_future(future, loop=loop) for future in unfinished]
            await asyncio.wait([asyncio.gather(*copies, return_exceptions=True)], timeout=timeout)


async def shutdown_asyncgens(loop: AbstractEventLoop) -> None:
    """Close the asynchronous generators that are still suspended."""
    await asyncio.gather(*close_generators(), return_exceptions=True)


async def to_thread(func: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    """Call func in another thread, with the current context variables, and return its result."""
    context = contextvars.copy_context()
    return await run_in_executor(asyncio.get_running_loop(), None, lambda: context.run(func, *args, **kwargs))


def _copy_outcome(source: Any, target: Any) -> None:
    if target.done():
        return
    if source.cancelled():
        target.cancel()
    elif (error := source.exception()) is None:
        target.set_result(source.result())
    elif isinstance(error, StopIteration):
        failure = RuntimeError("StopIteration interacts badly with generators and cannot be raised into a Future")
        failure.__cause__ = error
        target.set_exception(failure)
    else:
        target.set_exception(error)


def _call_if_open(loop: AbstractEventLoop, callback: Callable[..., object], *args: object) -> None:
    if not loop.is_closed():
        loop.call_soon_threadsafe(callback, *args)


def wrap_future(future: object, *, loop: AbstractEventLoop | None = None) -> Any:
    """Return an asyncio future that gets the outcome of a concurrent.futures one."""
    if asyncio.isfuture(future):
        return future
    from concurrent import futures

    if not isinstance(future, futures.Future):
        raise TypeError(f"concurrent.futures.Future is expected, got {future!r}")
    home = loop or asyncio.get_event_loop()
    outcome = home.create_future()
    outcome.add_done_callback(lambda _: outcome.cancelled() and future.cancel())
    future.add_done_callback(lambda _: _call_if_open(home, _copy_outcome, future, outcome))
    return outcome


def run_coroutine_threadsafe(coro: Coroutine[Any, Any, Any], loop: AbstractEventLoop) -> futures.Future[Any]:
    """Run a coroutine in a loop of another thread, and return a concurrent.futures future for its outcome."""
    if not asyncio.iscoroutine(coro):
        raise TypeError("A coroutine object is required")
    from concurrent import futures

    outcome: futures.Future[Any] = futures.Future()

    def start() -> None:
        task = loop.create_task(coro)
        task.add_done_callback(lambda _: _copy_outcome(task, outcome))
        outcome.add_done_callback(lambda _: _call_if_open(loop, task.cancel) if outcome.cancelled() else None)

    loop.call_soon_threadsafe(start)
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
