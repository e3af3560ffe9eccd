"""Abstract base classes for containers, iterators and callables."""

# ruff: noqa: B024, B027
# mypy: disable-error-code="empty-body"

from _abc import match_as_mapping, match_as_sequence
from abc import ABCMeta, abstractmethod
from array import array as _array
from collections import deque as _deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Awaitable", "Coroutine", "AsyncIterable", "AsyncIterator", "AsyncGenerator", "Hashable", "Iterable", "Iterator",
    "Generator", "Reversible", "Sized", "Container", "Callable", "Collection", "Set", "MutableSet", "Mapping",
    "MutableMapping", "MappingView", "KeysView", "ItemsView", "ValuesView", "Sequence", "MutableSequence",
    "ByteString", "Buffer",
]  # fmt: skip

_Alias: Any = type(list[int])
_generic: Any = classmethod(_Alias)
_plain_set: Any = staticmethod(set)
_ABSENT = object()
_CLOSED = GeneratorExit, StopIteration
_CLOSED_ASYNC = GeneratorExit, StopAsyncIteration
_SHAPES: dict[type, tuple[str, ...]] = {}


def _defines(candidate: type, name: str) -> bool:
    for base in candidate.__mro__:
        member = vars(base).get(name, _ABSENT)
        if member is not _ABSENT:
            return member is not None
    return False


def _has_shape(cls: type, candidate: type) -> Any:
    if cls not in _SHAPES:
        return NotImplemented
    for name in _SHAPES[cls]:
        if not _defines(candidate, name):
            return NotImplemented
    return True


_shape_hook: Any = classmethod(_has_shape)


def _recognised_by(*methods: str) -> Any:
    """Make every class that has these methods a subclass of the decorated one."""

    def decorate(cls: Any) -> Any:
        _SHAPES[cls] = methods
        cls.__subclasshook__ = _shape_hook
        return cls

    return decorate


def _thrown(kind: Any, value: Any, traceback: Any) -> Any:
    if value is None and traceback is None:
        return kind
    return (kind() if value is None else value).with_traceback(traceback)


def _close(target: Any, noun: str) -> None:
    try:
        target.throw(GeneratorExit)
    except _CLOSED:
        return
    raise RuntimeError(f"{noun} ignored GeneratorExit")


@_recognised_by("__hash__")
class Hashable(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __hash__(self) -> int:
        return 0


@_recognised_by("__await__")
class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _generic

    @abstractmethod
    def __await__(self) -> Any:
        yield


@_recognised_by("__await__", "send", "throw", "close")
class Coroutine(Awaitable):
    __slots__ = ()

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _thrown(typ, val, tb)

    def close(self) -> None:
        _close(self, "coroutine")


@_recognised_by("__aiter__")
class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _generic

    @abstractmethod
    def __aiter__(self) -> Any: ...


@_recognised_by("__aiter__", "__anext__")
class AsyncIterator(AsyncIterable):
    __slots__ = ()

    @abstractmethod
    async def __anext__(self) -> Any:
        raise StopAsyncIteration

    def __aiter__(self) -> Any:
        return self


@_recognised_by("__aiter__", "__anext__", "asend", "athrow", "aclose")
class AsyncGenerator(AsyncIterator):
    __slots__ = ()

    @abstractmethod
    async def asend(self, value: Any) -> Any:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _thrown(typ, val, tb)

    async def __anext__(self) -> Any:
        return await self.asend(None)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except _CLOSED_ASYNC:
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


@_recognised_by("__iter__")
class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _generic

    @abstractmethod
    def __iter__(self) -> Any:
        yield from ()


@_recognised_by("__iter__", "__next__")
class Iterator(Iterable):
    __slots__ = ()

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


@_recognised_by("__iter__", "__reversed__")
class Reversible(Iterable):
    __slots__ = ()

    @abstractmethod
    def __reversed__(self) -> Any:
        yield from ()


@_recognised_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    __slots__ = ()

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _thrown(typ, val, tb)

    def __next__(self) -> Any:
        return self.send(None)

    def close(self) -> None:
        _close(self, "generator")


@_recognised_by("__len__")
class Sized(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __len__(self) -> int:
        return 0


@_recognised_by("__contains__")
class Container(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _generic

    @abstractmethod
    def __contains__(self, x: Any) -> bool:
        return False


@_recognised_by("__len__", "__iter__", "__contains__")
class Collection(Sized, Iterable, Container):
    __slots__ = ()


@_recognised_by("__buffer__")
class Buffer(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __buffer__(self, flags: int, /) -> memoryview:
        raise NotImplementedError


@_recognised_by("__call__")
class Callable(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False

    def __class_getitem__(cls, item: Any) -> Any:
        from _typing_forms import _AbstractCallableAlias

        return _AbstractCallableAlias(cls, item)


def _within(small: Any, large: Any) -> bool:
    return len(small) <= len(large) and all(item in large for item in small)


class Set(Collection):
    """A set, given __contains__, __iter__ and __len__. Results are built by _from_iterable."""

    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def __as_set(self, items: Any) -> Any:
        return items if isinstance(items, Set) else self._from_iterable(items)

    def __le__(self, other: Any) -> Any:
        return _within(self, other) if isinstance(other, Set) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return _within(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and self.__ge__(other) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __and__(self, other: Any) -> Any:
        return self._from_iterable(x for x in other if x in self) if isinstance(other, Iterable) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            return self._from_iterable(x for side in (self, other) for x in side)
        return NotImplemented

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            excluded = self.__as_set(other)
            return self._from_iterable(x for x in self if x not in excluded)
        return NotImplemented

    def __rsub__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            return self._from_iterable(x for x in self.__as_set(other) if x not in self)
        return NotImplemented

    def __xor__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            theirs = self.__as_set(other)
            return (self - theirs) | (theirs - self)
        return NotImplemented

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def _hash(self) -> int:
        return hash(frozenset(self))


class MutableSet(Set):
    """A set that can change, given add and discard too."""

    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value in self:
            return self.discard(value)
        raise KeyError(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        _drain(self.pop, KeyError)

    def __ior__(self, it: Any) -> Any:
        for item in it:
            self.add(item)
        return self

    def __iand__(self, it: Any) -> Any:
        return MutableSet.__isub__(self, self - it)

    def __isub__(self, it: Any) -> Any:
        for item in list(it) if it is self else it:
            self.discard(item)
        return self

    def __ixor__(self, it: Any) -> Any:
        for item in list(it if isinstance(it, Set) else self._from_iterable(it)):
            (self.discard if item in self else self.add)(item)
        return self


def _drain(pop: Any, when_empty: type[Exception]) -> None:
    while True:
        try:
            pop()
        except when_empty:
            return


def _lookup(mapping: Any, key: Any, default: Any = _ABSENT) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return default


@match_as_mapping
class Mapping(Collection):
    """A mapping, given __getitem__, __iter__ and __len__."""

    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        return _lookup(self, key, default)

    def __contains__(self, key: Any) -> bool:
        return _lookup(self, key) is not _ABSENT

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def __eq__(self, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MutableMapping(Mapping):
    """A mapping that can change, given __setitem__ and __delitem__ too."""

    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = self[key] if default is _ABSENT else _lookup(self, key)
        if value is _ABSENT:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        _drain(self.popitem, KeyError)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        pairs = other
        if hasattr(other, "keys"):
            pairs = ((key, other[key]) for key in (other if isinstance(other, Mapping) else other.keys()))
        for source in pairs, kwds.items():
            for key, value in source:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = _lookup(self, key)
        if value is _ABSENT:
            self[key] = value = default
        return value


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = _generic

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _plain_set

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return (key for key in self._mapping)


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _plain_set

    def __contains__(self, item: Any) -> bool:
        key, value = item
        found = _lookup(self._mapping, key)
        return found is not _ABSENT and value in (found,)

    def __iter__(self) -> Any:
        mapping = self._mapping
        return ((key, mapping[key]) for key in mapping)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value: Any) -> bool:
        return value in ValuesView.__iter__(self)

    def __iter__(self) -> Any:
        mapping = self._mapping
        return (mapping[key] for key in mapping)


def _items_from(sequence: Any, position: int, stop: Any = None) -> Any:
    while stop is None or position < stop:
        try:
            item = sequence[position]
        except IndexError:
            return
        yield item
        position += 1


@match_as_sequence
class Sequence(Reversible, Collection):
    """A sequence, given __getitem__ and __len__."""

    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _items_from(self, 0)

    def __reversed__(self) -> Any:
        return (self[position] for position in range(len(self) - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def index(self, value: Any, start: int = 0, stop: Any = None) -> int:
        if start < 0 or stop is not None and stop < 0:
            start, stop, _ = slice(start, stop).indices(len(self))
        for position, item in enumerate(_items_from(self, start, stop), start):
            if item is value or item == value:
                return position
        raise ValueError

    def count(self, value: Any) -> int:
        return len([None for item in self if item is value or item == value])


class ByteString(Sequence):
    __slots__ = ()


class MutableSequence(Sequence):
    """A sequence that can change, given __setitem__, __delitem__ and insert too."""

    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for item in list(self) if values is self else values:
            self.append(item)

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self

    def pop(self, index: int = -1) -> Any:
        item = self[index]
        del self[index]
        return item

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        _drain(self.pop, IndexError)

    def reverse(self) -> None:
        low, high = 0, len(self) - 1
        while low < high:
            self[low], self[high] = self[high], self[low]
            low, high = low + 1, high - 1


def _register(cls: Any, *types: type) -> None:
    for native in types:
        cls.register(native)


_register(Set, frozenset)
_register(MutableSet, set)
_register(Mapping, type(vars(object)))
_register(MutableMapping, dict)
_register(KeysView, type({}.keys()))
_register(ValuesView, type({}.values()))
_register(ItemsView, type({}.items()))
_register(Sequence, tuple, str, bytes, range, memoryview)
_register(ByteString, bytes, bytearray)
_register(MutableSequence, list, bytearray, _deque, _array)
_register(Buffer, bytes, bytearray, memoryview, _array)
del ABCMeta, abstractmethod, match_as_mapping, match_as_sequence
