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
