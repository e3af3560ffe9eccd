"""The executors. A worker with nothing to do is no thread: it goes on as the same one when there is work again."""

import threading
from collections import deque
from concurrent.futures import BrokenExecutor, Executor, Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "concurrent.futures.thread"

# What CPython chooses on a machine with four cores.
_THREADS, _PROCESSES = 8, 4
_pools_named = 0


class BrokenThreadPool(BrokenExecutor):
    """A worker's initializer failed."""


class BrokenProcessPool(BrokenExecutor):
    """A worker's initializer failed."""


class _Worker(threading.Thread):
    def __init__(self, pool: _Pool, name: str) -> None:
        super().__init__(name=name, daemon=False)
        self._pool, self._is_prepared = pool, False
        self.future: Future[Any] | None = None

    def run(self) -> None:
        pool = self._pool
        if not self._is_prepared:
            self._is_prepared = True
            pool._prepare_worker()
        while pool._jobs:
            self._do(*pool._jobs.popleft())
        del pool._busy[self]
        pool._resting.append(self)

    def _do(self, future: Future[Any], fn: Any, args: Any, kwargs: Any) -> None:
        if not future.set_running_or_notify_cancel():
            return
        self.future = future
        try:
            result = fn(*args, **kwargs)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)
        self.future = None

    def _forget_locals(self) -> None:
        if self._pool._shutdown:
            super()._forget_locals()  # type: ignore[misc]


class _Pool(Executor):
    BROKEN: type[BrokenExecutor]

    def __init__(self, max_workers: int, prefix: str, initializer: Any, initargs: Any) -> None:
        if max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._max_workers, self._thread_name_prefix = max_workers, prefix
        self._initializer, self._initargs = initializer, initargs
        self._jobs: deque[Any] = deque()
        self._threads: set[Any] = set()
        self._busy: dict[Any, None] = {}
        self._resting: deque[Any] = deque()
        self._shutdown, self._broken = False, ""

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._broken:
            raise self.BROKEN(self._broken)
        if self._shutdown:
            raise RuntimeError("cannot schedule new futures after shutdown")
        future: Future[Any] = Future()
        self._jobs.append((future, fn, args, kwargs))
        self._add_worker()
        return future

    def _add_worker(self) -> None:
        self._recover()
        if self._resting:
            worker = self._resting.popleft()
        elif len(self._threads) < self._max_workers:
            worker = _Worker(self, f"{self._thread_name_prefix}_{len(self._threads)}")
            self._threads.add(worker)
        else:
            return
        self._busy[worker] = None
        try:
            worker._launch()
        except RuntimeError, MemoryError:
            if worker in self._busy and not worker.is_alive():
                del self._busy[worker]
                self._resting.append(worker)
            raise

    def _recover(self) -> None:
        """Take back the workers that a limit has ended, which it does to all at once, and give up their work."""
        oldest = next(iter(self._busy), None)
        if oldest is None or oldest.ident is None or oldest.is_alive():
            return
        stopped, self._busy = list(self._busy), {}
        self._resting.extend(stopped)
        for worker in stopped:
            if worker.future is not None and not worker.future.done():
                worker.future.set_exception(self.BROKEN("the call was stopped while this was running"))

    def _prepare_worker(self) -> None:
        try:
            if self._initializer is not None:
                self._initializer(*self._initargs)
        except BaseException:
            import logging

            logging.getLogger("concurrent.futures").critical("Exception in initializer:", exc_info=True)
            self._broken = "A thread initializer failed, the thread pool is not usable anymore"
            while self._jobs:
                if not (future := self._jobs.popleft()[0]).done():
                    future.set_exception(self.BROKEN(self._broken))

    def _unfinished(self) -> list[Future[Any]]:
        return [worker.future for worker in self._busy if worker.future] + [job[0] for job in self._jobs]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._shutdown = True
        self._recover()
        while cancel_futures and self._jobs:
            self._jobs.popleft()[0].cancel()
        if self._jobs and not self._busy:
            self._add_worker()
        for worker in self._resting:
            worker._forget_locals()
        for worker in list(self._busy) if wait else ():
            worker.join()


class ThreadPoolExecutor(_Pool):
    """Runs calls in up to max_workers threads."""

    BROKEN = BrokenThreadPool

    def __init__(
        self, max_workers: int | None = None, thread_name_prefix: str = "", initializer: Any = None, initargs: Any = ()
    ) -> None:
        global _pools_named
        if not thread_name_prefix:
            thread_name_prefix = f"ThreadPoolExecutor-{_pools_named}"
            _pools_named += 1
        super().__init__(_THREADS if max_workers is None else max_workers, thread_name_prefix, initializer, initargs)


class ProcessPoolExecutor(_Pool):
    """Runs calls in threads, on copies of their arguments. Unlike processes, they share the global variables."""

    __module__ = "concurrent.futures.process"
    BROKEN = BrokenProcessPool

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        super().__init__(_PROCESSES if max_workers is None else max_workers, "Process", initializer, initargs)

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(_call_on_copies, fn, args, kwargs)


def _call_on_copies(*call: Any) -> Any:
    from copy import deepcopy

    fn, args, kwargs = deepcopy(call)
    return deepcopy(fn(*args, **kwargs))
