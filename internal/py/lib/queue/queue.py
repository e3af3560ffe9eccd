"""Queues with the interface of those for threads. A session has one thread, so nothing can end a wait."""

from collections import deque
from heapq import heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

__all__ = ["Empty", "Full", "ShutDown", "Queue", "PriorityQueue", "LifoQueue", "SimpleQueue"]


class Empty(Exception):
    """There is no item to get."""


class Full(Exception):
    """There is no room for an item."""


class ShutDown(Exception):
    """The queue has been shut down."""


def _check_timeout(block: bool, timeout: float | None) -> None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")


def _never_ends(wait: str) -> RuntimeError:
    return RuntimeError(f"{wait} would block for ever, as there are no other threads; use asyncio.Queue between tasks")


def _give_up(wait: str, block: bool, timeout: float | None, failure: type[Exception]) -> NoReturn:
    if block and timeout is None:
        raise _never_ends(wait)
    if block and timeout:
        from time import sleep

        sleep(timeout)
    raise failure


class Queue:
    """A first-in, first-out queue of at most maxsize items, or of any number if that is not positive."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self.unfinished_tasks = 0
        self.is_shutdown = False
        self._init(maxsize)

    # Subclasses override these four to store their items differently.
    def _init(self, maxsize: int) -> None:
        self.queue: Any = deque()

    def _qsize(self) -> int:
        return len(self.queue)

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def qsize(self) -> int:
        return self._qsize()

    def empty(self) -> bool:
        return self._qsize() == 0

    def full(self) -> bool:
        return self.maxsize > 0 and self._qsize() >= self.maxsize

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        if self.is_shutdown:
            raise ShutDown
        if self.maxsize > 0:
            _check_timeout(block, timeout)
            if self.full():
                _give_up("put() on a full queue", block, timeout, Full)
        self._put(item)
        self.unfinished_tasks += 1

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        _check_timeout(block, timeout)
        if self._qsize():
            return self._get()
        if self.is_shutdown:
            raise ShutDown
        _give_up("get() on an empty queue", block, timeout, Empty)

    def put_nowait(self, item: Any) -> None:
        self.put(item, False)

    def get_nowait(self) -> Any:
        return self.get(False)

    def task_done(self) -> None:
        if self.unfinished_tasks < 1:
            raise ValueError("task_done() called too many times")
        self.unfinished_tasks -= 1

    def join(self) -> None:
        if self.unfinished_tasks:
            raise _never_ends("join() with unfinished tasks")

    def shutdown(self, immediate: bool = False) -> None:
        self.is_shutdown = True
        while immediate and self._qsize():
            self._get()
            self.unfinished_tasks = max(self.unfinished_tasks - 1, 0)


class LifoQueue(Queue):
    """A queue that gives the newest item first."""

    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue(Queue):
    """A queue that gives the least item first."""

    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _put(self, item: Any) -> None:
        heappush(self.queue, item)

    def _get(self) -> Any:
        return heappop(self.queue)


class SimpleQueue:
    """A first-in, first-out queue with no limit and no counting of tasks."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self) -> None:
        self._items = Queue()

    def qsize(self) -> int:
        return self._items.qsize()

    def empty(self) -> bool:
        return self._items.empty()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        self._items.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        return self._items.get(block, timeout)

    def put_nowait(self, item: Any) -> None:
        self._items.put(item)

    def get_nowait(self) -> Any:
        return self._items.get(False)
