"""The containers of weakref. They iterate over copies, since an entry can vanish at any time."""

from collections.abc import Mapping, MutableMapping, MutableSet
from weakref import KeyedRef, ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__name__ = "weakref"


def _living(refs: Iterable[Any]) -> Iterator[Any]:
    return (obj for each in list(refs) if (obj := each()) is not None)


class _Mapping(MutableMapping):
    data: dict[Any, Any]

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.items())

    def keys(self) -> Any:
        return iter(self)

    def values(self) -> Any:
        return (value for _, value in self.items())

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self.items())  # type: ignore[call-arg]

    __copy__ = copy

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)().__ior__(other).__ior__(self) if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other.items() if isinstance(other, Mapping) else other)
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"


class WeakValueDictionary(_Mapping):
    """A mapping that loses an entry when its value is dropped."""

    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        self.data = {}
        self.update(other, **kwargs)

    def _remove(self, dead: Any) -> None:
        key = dead.key
        if self.data.get(key) is dead:
            del self.data[key]

    def __getitem__(self, key: Any) -> Any:
        if (value := self.data[key]()) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = KeyedRef(value, self._remove, key)

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def items(self) -> Any:
        return ((key, value) for key, each in list(self.data.items()) if (value := each()) is not None)

    def popitem(self) -> tuple[Any, Any]:
        while True:
            key, each = self.data.popitem()
            if (value := each()) is not None:
                return key, value

    def valuerefs(self) -> list[Any]:
        return list(self.data.values())

    def itervaluerefs(self) -> Iterator[Any]:
        return iter(self.valuerefs())

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy

        return type(self)((deepcopy(key, memo), value) for key, value in self.items())


class WeakKeyDictionary(_Mapping):
    """A mapping that loses an entry when its key is dropped."""

    def __init__(self, dict: Any = None) -> None:
        self.data = {}
        self.update(dict or ())

    def _remove(self, dead: Any) -> None:
        self.data.pop(dead, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, self._remove)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def __contains__(self, key: Any) -> bool:
        try:
            wanted = ref(key)
        except TypeError:
            return False
        return wanted in self.data

    def items(self) -> Any:
        return ((key, value) for each, value in list(self.data.items()) if (key := each()) is not None)

    def popitem(self) -> tuple[Any, Any]:
        while True:
            each, value = self.data.popitem()
            if (key := each()) is not None:
                return key, value

    def keyrefs(self) -> list[Any]:
        return list(self.data)

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy

        return type(self)((key, deepcopy(value, memo)) for key, value in self.items())


class WeakSet(MutableSet):
    """A set that loses an element when it is dropped."""

    def __init__(self, data: Any = None) -> None:
        self.data: set[Any] = set()
        self.update(data or ())

    def _remove(self, dead: Any) -> None:
        self.data.discard(dead)

    def __contains__(self, item: object) -> bool:
        try:
            wanted = ref(item)
        except TypeError:
            return False
        return wanted in self.data

    def __iter__(self) -> Iterator[Any]:
        return _living(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def add(self, item: Any) -> None:
        self.data.add(ref(item, self._remove))

    def discard(self, item: Any) -> None:
        self.data.discard(ref(item))

    def pop(self) -> Any:
        while self.data:
            if (item := self.data.pop()()) is not None:
                return item
        raise KeyError("pop from empty WeakSet")

    def clear(self) -> None:
        self.data.clear()

    def update(self, other: Any) -> None:
        for item in other:
            self.add(item)

    def copy(self) -> Any:
        return type(self)(self)

    def issubset(self, other: Any) -> bool:
        return set(self).issubset(other)

    def issuperset(self, other: Any) -> bool:
        return set(self).issuperset(other)

    def __reduce__(self) -> Any:
        return type(self), (list(self),)

    def __repr__(self) -> str:
        return repr(self.data)

    union, intersection, difference = MutableSet.__or__, MutableSet.__and__, MutableSet.__sub__
    symmetric_difference = MutableSet.__xor__

    def difference_update(self, other: Any) -> None:
        self -= other

    def intersection_update(self, other: Any) -> None:
        self &= other

    def symmetric_difference_update(self, other: Any) -> None:
        self ^= other
