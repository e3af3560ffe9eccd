"""heapq.merge."""

import heapq

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

__name__ = "heapq"


def merge(*iterables: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False) -> Iterator[Any]:
    """Yield several sorted iterables as one sorted stream. Equal items come in the order of their sources."""
    push, pop = (heapq.heappush_max, heapq.heappop_max) if reverse else (heapq.heappush, heapq.heappop)
    heads: list[tuple[Any, int, Any, Iterator[Any]]] = []

    def queue_next(source: Iterator[Any], rank: int) -> None:
        for item in source:
            push(heads, (item if key is None else key(item), rank, item, source))
            return

    for position, iterable in enumerate(iterables):
        queue_next(iter(iterable), -position if reverse else position)
    while heads:
        _, rank, item, source = pop(heads)
        yield item
        if heads:
            queue_next(source, rank)
        else:
            yield from source


def _siftdown(heap: Any, startpos: int, pos: int) -> None:
    """Move an item towards the top, but not above startpos. Indexed heaps in packages use this and _siftup."""
    item = heap[pos]
    while pos > startpos and item < heap[parent := (pos - 1) // 2]:
        heap[pos], pos = heap[parent], parent
    heap[pos] = item


def _siftup(heap: Any, pos: int) -> None:
    item, start = heap[pos], pos
    while (child := 2 * pos + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[pos], pos = heap[child], child
    heap[pos] = item
    _siftdown(heap, start, pos)
