"""Queues that pass items between threads."""

from _thread import allocate_lock
from collections import deque
from heapq import heappop, heappush
from time import monotonic

from _scheduler import wait, wake
from _thread_signals import Condition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Empty", "Full", "ShutDown", "Queue", "PriorityQueue", "LifoQueue", "SimpleQueue"]


class Empty(Exception):
    """There is no item to get."""


class Full(Exception):
    """There is no room for an item."""


class ShutDown(Exception):
    """The queue has been shut down."""


def _deadline(block: bool, timeout: float | None) -> float | None:
    if not block:
        return 0
    if timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")
    return None if timeout is None else monotonic() + timeout


def _wait(condition: Any, deadline: float | None, failure: type[Exception]) -> None:
    left = deadline and deadline - monotonic()
    if left is not None and left <= 0:
        raise failure
    wait(condition._waiters, left)


def _wake_all(*conditions: Any) -> None:
    for condition in conditions:
        wake(condition._waiters, len(condition._waiters))


class Queue:
    """A first-in, first-out queue of at most maxsize items, or of any number if that is not positive."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self.unfinished_tasks = 0
        self.is_shutdown = False
        # No thread interrupts this module's code, so it only waits for the mutex while the script holds that.
        self.mutex: Any = allocate_lock()
        self.not_empty, self.not_full, self.all_tasks_done = (Condition(self.mutex) for _ in range(3))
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

    def _await_mutex(self) -> None:
        with self.mutex:
            pass

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        if self.mutex._held:
            self._await_mutex()
        if self.maxsize > 0:
            deadline = _deadline(block, timeout)
            while not self.is_shutdown and self._qsize() >= self.maxsize:
                _wait(self.not_full, deadline, Full)
                self._await_mutex()
        if self.is_shutdown:
            raise ShutDown
        self._put(item)
        self.unfinished_tasks += 1
        if self.not_empty._waiters:
            wake(self.not_empty._waiters, 1)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if self.mutex._held:
            self._await_mutex()
        deadline = None if block and timeout is None else _deadline(block, timeout)
        while not self._qsize():
            if self.is_shutdown:
                raise ShutDown
            _wait(self.not_empty, deadline, Empty)
            self._await_mutex()
        item = self._get()
        if self.not_full._waiters:
            wake(self.not_full._waiters, 1)
        return item

    def put_nowait(self, item: Any) -> None:
        self.put(item, False)

    def get_nowait(self) -> Any:
        return self.get(False)

    def task_done(self) -> None:
        if self.unfinished_tasks < 1:
            raise ValueError("task_done() called too many times")
        self.unfinished_tasks -= 1
        if not self.unfinished_tasks:
            _wake_all(self.all_tasks_done)

    def join(self) -> None:
        while self.unfinished_tasks:
            wait(self.all_tasks_done._waiters, None)

    def shutdown(self, immediate: bool = False) -> None:
        self.is_shutdown = True
        while immediate and self._qsize():
            self._get()
            self.unfinished_tasks = max(self.unfinished_tasks - 1, 0)
        _wake_all(self.not_empty, self.not_full, self.all_tasks_done)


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
