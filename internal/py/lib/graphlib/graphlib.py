"""Topological ordering of graphs."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Iterator, Mapping
    from typing import Any

__all__ = ["TopologicalSorter", "CycleError"]


class CycleError(ValueError):
    """A graph has a cycle. The second argument lists its nodes, with the first repeated at the end."""


class TopologicalSorter:
    """Hands out the nodes of a graph, each after all of its predecessors."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, graph: Mapping[Hashable, Iterable[Hashable]] | None = None) -> None:
        self._followers: dict[Hashable, list[Hashable]] = {}
        self._blockers: dict[Hashable, int] = {}
        self._prepared = False
        self._ready: list[Hashable] = []
        # Each node that has been handed out, and whether it is done.
        self._issued: dict[Hashable, bool] = {}
        self._unfinished = 0
        for node, predecessors in () if graph is None else graph.items():
            self.add(node, *predecessors)

    def add(self, node: Hashable, *predecessors: Hashable) -> None:
        if self._prepared:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        self._followers.setdefault(node, [])
        self._blockers[node] = self._blockers.get(node, 0) + len(predecessors)
        for predecessor in predecessors:
            self._followers.setdefault(predecessor, []).append(node)

    def prepare(self) -> None:
        if self._issued:
            raise ValueError("cannot prepare() after starting sort")
        self._prepared = True
        self._ready = [node for node in self._followers if not self._blockers.get(node)]
        if cycle := self._some_cycle():
            raise CycleError("nodes are in a cycle", cycle)

    def _some_cycle(self) -> list[Hashable]:
        cleared: set[Hashable] = set()
        path: dict[Hashable, None] = {}
        choices: list[Iterator[Hashable]] = [iter(self._followers)]
        while True:
            for node in choices[-1]:
                if node in path:
                    nodes = list(path)
                    return [*nodes[nodes.index(node) :], node]
                if node not in cleared:
                    path[node] = None
                    choices.append(iter(self._followers[node]))
                    break
            else:
                if not path:
                    return []
                cleared.add(path.popitem()[0])
                choices.pop()

    def _require_prepared(self) -> None:
        if not self._prepared:
            raise ValueError("prepare() must be called first")

    def get_ready(self) -> tuple[Hashable, ...]:
        self._require_prepared()
        batch, self._ready = tuple(self._ready), []
        self._issued.update(dict.fromkeys(batch, False))
        self._unfinished += len(batch)
        return batch

    def is_active(self) -> bool:
        self._require_prepared()
        return bool(self._unfinished or self._ready)

    def __bool__(self) -> bool:
        return self.is_active()

    def done(self, *nodes: Hashable) -> None:
        self._require_prepared()
        for node in nodes:
            if node not in self._followers:
                raise ValueError(f"node {node!r} was not added using add()")
            if node not in self._issued:
                raise ValueError(f"node {node!r} was not passed out (still not ready)")
            if self._issued[node]:
                raise ValueError(f"node {node!r} was already marked done")
            self._issued[node] = True
            self._unfinished -= 1
            for follower in self._followers[node]:
                self._blockers[follower] -= 1
                if not self._blockers[follower]:
                    self._ready.append(follower)

    def static_order(self) -> Iterator[Hashable]:
        self.prepare()
        while batch := self.get_ready():
            yield from batch
            self.done(*batch)
