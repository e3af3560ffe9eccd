"""The containers of weakref."""

from collections import UserDict
from collections.abc import MutableSet
from weakref import _referable, ref  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "weakref"


class _Mapping(UserDict):
    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"


class WeakValueDictionary(_Mapping):
    """A mapping whose values can be referred to weakly."""

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = _referable(value)

    def valuerefs(self) -> list[Any]:
        return list(map(ref, self.values()))


class WeakKeyDictionary(_Mapping):
    """A mapping whose keys can be referred to weakly."""

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[_referable(key)] = value

    def keyrefs(self) -> list[Any]:
        return list(map(ref, self))


class WeakSet(MutableSet):
    """A set whose elements can be referred to weakly."""

    def __init__(self, data: Any = None) -> None:
        self.data = set(map(_referable, data or ()))

    def __contains__(self, item: object) -> bool:
        return item in self.data

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self.data))

    def __len__(self) -> int:
        return len(self.data)

    def add(self, value: Any) -> None:
        self.data.add(_referable(value))

    def discard(self, value: Any) -> None:
        self.data.discard(value)

    def pop(self) -> Any:
        if not self.data:
            raise KeyError("pop from empty WeakSet")
        return self.data.pop()

    def clear(self) -> None:
        self.data.clear()

    def update(self, other: Any) -> None:
        self.data.update(map(_referable, other))

    def copy(self) -> Any:
        return type(self)(self)

    def issubset(self, other: Any) -> bool:
        return self.data.issubset(other)

    def issuperset(self, other: Any) -> bool:
        return self.data.issuperset(other)

    union, intersection, difference = MutableSet.__or__, MutableSet.__and__, MutableSet.__sub__
    symmetric_difference, difference_update = MutableSet.__xor__, MutableSet.__isub__
    intersection_update, symmetric_difference_update = MutableSet.__iand__, MutableSet.__ixor__
