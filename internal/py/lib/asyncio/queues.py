"""Queues that pass items from task to task."""

from asyncio._line import Line
from collections import deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QueueEmpty(Exception):
    """Raised by get_nowait when there is no item."""


class QueueFull(Exception):
    """Raised by put_nowait when there is no room."""


class QueueShutDown(Exception):
    """Raised by put and get once the queue has been shut down."""


class Queue:
    """First in, first out. With a maxsize above 0, put waits while the queue is full."""

    _queue: Any

    def __init__(self, maxsize: int = 0) -> None:
        self._capacity = maxsize
        self._unfinished_tasks = 0
        self._closed = False
        self._consumers, self._producers, self._joiners = Line(), Line(), Line()
        self._init(maxsize)

    def __class_getitem__(cls, item: object) -> object:
        alias: Any = type(list[int])
        return alias(cls, item)

    # Subclasses change the order of the items by overriding these three.

    def _init(self, maxsize: int) -> None:
        self._queue = deque()

    def _put(self, item: Any) -> None:
        self._queue.append(item)

    def _get(self) -> Any:
        return self._queue.popleft()

    def _facts(self) -> str:
        optional = {
            f"_queue={list(self._queue)!r}": self._queue,
            f"_getters[{len(self._consumers)}]": self._consumers,
            f"_putters[{len(self._producers)}]": self._producers,
            f"tasks={self._unfinished_tasks}": self._unfinished_tasks,
            "shutdown": self._closed,
        }
        return " ".join([f"maxsize={self._capacity!r}", *(fact for fact, shown in optional.items() if shown)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x} {self._facts()}>"

    def __str__(self) -> str:
        return f"<{type(self).__name__} {self._facts()}>"

    @property
    def maxsize(self) -> int:
        """The most items that the queue holds, or 0 for any number."""
        return self._capacity

    def qsize(self) -> int:
        """Return the number of items."""
        return len(self._queue)

    def empty(self) -> bool:
        """Tell whether there is no item."""
        return not self._queue

    def full(self) -> bool:
        """Tell whether there is no room."""
        return 0 < self._capacity <= self.qsize()

    def put_nowait(self, item: Any) -> None:
        """Add an item, or raise QueueFull."""
        if self._closed or self.full():
            raise QueueShutDown if self._closed else QueueFull
        self._put(item)
        self._unfinished_tasks += 1
        self._consumers.wake()

    def get_nowait(self) -> Any:
        """Remove and return an item, or raise QueueEmpty."""
        if self.empty():
            raise QueueShutDown if self._closed else QueueEmpty
        item = self._get()
        self._producers.wake()
        return item

    async def put(self, item: Any) -> None:
        """Wait for room, and add an item."""
        while self.full() and not self._closed:
            await self._producers.join(lambda: self.full() or self._producers.wake())
        self.put_nowait(item)

    async def get(self) -> Any:
        """Wait for an item, and remove and return it."""
        while self.empty() and not self._closed:
            await self._consumers.join(lambda: self.empty() or self._consumers.wake())
        return self.get_nowait()

    def task_done(self) -> None:
        """Record that the work on one item is over."""
        if self._unfinished_tasks <= 0:
            raise ValueError("task_done() called too many times")
        self._unfinished_tasks -= 1
        if not self._unfinished_tasks:
            self._joiners.wake_all()

    async def join(self) -> None:
        """Wait until task_done has been called for every item."""
        if self._unfinished_tasks:
            await self._joiners.join()

    def shutdown(self, immediate: bool = False) -> None:
        """Refuse new items. With immediate, drop those that are queued too."""
        self._closed = True
        while immediate and not self.empty():
            self._get()
            if self._unfinished_tasks:
                self.task_done()
        self._consumers.wake_all()
        self._producers.wake_all()


class LifoQueue(Queue):
    """A queue that gives the newest item first."""

    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _get(self) -> Any:
        return self._queue.pop()


class PriorityQueue(Queue):
    """A queue that gives the smallest item first."""

    def _init(self, maxsize: int) -> None:
        import heapq

        self._queue, self._heapq = [], heapq

    def _put(self, item: Any) -> None:
        self._heapq.heappush(self._queue, item)

    def _get(self) -> Any:
        return self._heapq.heappop(self._queue)
