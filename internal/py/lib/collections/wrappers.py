"""The cold parts of collections: chiefly the classes that wrap other containers."""

import operator
from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from reprlib import recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

__name__ = "collections"


def _fields_signature(constructor: Any, fields: tuple[str, ...]) -> Any:
    """Return the signature of a named tuple's __new__."""
    from inspect import Parameter, Signature

    defaults = dict(zip(fields[::-1], (constructor.__defaults__ or ())[::-1], strict=False))
    annotate = getattr(constructor, "__annotate__", None)
    hints = annotate(1) if annotate else getattr(constructor, "__annotations__", {})
    kind, empty = Parameter.POSITIONAL_OR_KEYWORD, Parameter.empty
    return Signature(
        [
            Parameter(name, kind, default=defaults.get(name, empty), annotation=hints.get(name, empty))
            for name in ("_cls", *fields)
        ]
    )


def _twin(wrapper: Any) -> Any:
    """Copy a wrapper and its data without running __init__, whose parameters a subclass may change."""
    cls: Any = type(wrapper)
    twin = cls.__new__(cls)
    vars(twin).update(vars(wrapper), data=wrapper.data.copy())
    return twin


def _comparing(cls: Any) -> Any:
    """Give a wrapper the comparisons of its data."""

    def comparison(compare: Callable[[Any, Any], Any]) -> Any:
        return lambda self, other: compare(self.data, other.data if isinstance(other, cls) else other)

    for name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"):
        setattr(cls, name, comparison(getattr(operator, name)))
    return cls


class ChainMap(MutableMapping):
    """Several mappings seen as one. Reads search them in order, and writes go to the first."""

    def __init__(self, *maps: Any) -> None:
        self.maps = [*maps] if maps else [{}]

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None, /) -> Self:
        return cls(dict.fromkeys(iterable, value))

    @property
    def parents(self) -> Self:
        return type(self)(*self.maps[1:])

    def new_child(self, m: Any = None, **kwargs: Any) -> Self:
        child = {} if m is None else m
        if kwargs:
            child.update(kwargs)
        return type(self)(child, *self.maps)

    def copy(self) -> Self:
        first, *rest = self.maps
        return type(self)(first.copy(), *rest)

    __copy__ = copy

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        return default

    def __contains__(self, key: object) -> bool:
        return any(key in layer for layer in self.maps)

    def __iter__(self) -> Iterator[Any]:
        return iter({key: None for layer in self.maps[::-1] for key in layer})

    def __len__(self) -> int:
        return len({key for layer in self.maps for key in layer})

    def __bool__(self) -> bool:
        return any(self.maps)

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(list(self.maps))[1:-1]})"

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        try:
            del self.maps[0][key]
        except KeyError:
            raise _not_in_first(key) from None

    def pop(self, key: Any, *args: Any) -> Any:
        try:
            return self.maps[0].pop(key, *args)
        except KeyError:
            raise _not_in_first(key) from None

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def __ior__(self, other: Any) -> Self:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return ChainMap.__ior__(self.copy(), other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return type(self)({key: layer[key] for layer in (other, *self.maps[::-1]) for key in layer})


def _not_in_first(key: Any) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")


class UserDict(MutableMapping):
    """A mapping that keeps its entries in the dict `data`, for subclassing."""

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data: Any = {}
        for source in (dict, kwargs or None):
            if source is not None:
                self.update(source)

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Self:
        result = cls()
        for key in iterable:
            result[key] = value
        return result

    def __getitem__(self, key: Any) -> Any:
        if key in self.data:
            return self.data[key]
        missing = getattr(type(self), "__missing__", None)
        if missing is None:
            raise KeyError(key)
        return missing(self, key)

    def get(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        return default

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: object) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def __or__(self, other: Any) -> Any:
        entries = other.data if isinstance(other, UserDict) else other
        return type(self)(self.data | entries) if isinstance(entries, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        entries = other.data if isinstance(other, UserDict) else other
        return type(self)(entries | self.data) if isinstance(entries, dict) else NotImplemented

    def __ior__(self, other: Any) -> Self:
        self.data |= other.data if isinstance(other, UserDict) else other
        return self

    __copy__ = _twin

    def copy(self) -> Any:
        # A subclass sees every entry arrive through its own __setitem__.
        twin = _twin(self)
        twin.data = {}
        twin.update(self)
        return twin


def _list_of(items: Any) -> Any:
    return items.data if isinstance(items, UserList) else items


@_comparing
class UserList(MutableSequence):
    """A sequence that keeps its items in the list `data`, for subclassing."""

    __hash__: Any = None

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_list_of(initlist))

    def __repr__(self) -> str:
        return repr(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: object) -> bool:
        return item in self.data

    def __getitem__(self, i: Any) -> Any:
        found = self.data[i]
        return type(self)(found) if isinstance(i, slice) else found

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item

    def __delitem__(self, i: Any) -> None:
        del self.data[i]

    def __add__(self, other: Any) -> Self:
        return type(self)(self.data + list(_list_of(other)))

    def __radd__(self, other: Any) -> Self:
        return type(self)(list(_list_of(other)) + self.data)

    def __iadd__(self, other: Any) -> Self:
        self.data += list(_list_of(other))
        return self

    def __mul__(self, n: int) -> Self:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __imul__(self, n: int) -> Self:
        self.data *= n
        return self

    __copy__ = _twin

    def copy(self) -> Self:
        return type(self)(self)

    def append(self, item: Any) -> None:
        self.data.append(item)

    def extend(self, other: Any) -> None:
        self.data.extend(_list_of(other))

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def pop(self, i: int = -1) -> Any:
        return self.data.pop(i)

    def remove(self, item: Any) -> None:
        self.data.remove(item)

    def clear(self) -> None:
        self.data.clear()

    def count(self, item: Any) -> int:
        return self.data.count(item)

    def index(self, item: Any, *args: Any) -> int:
        return self.data.index(item, *args)

    def reverse(self) -> None:
        self.data.reverse()

    def sort(self, /, *args: Any, **kwds: Any) -> None:
        self.data.sort(*args, **kwds)


def _text_of(text: Any) -> Any:
    return text.data if isinstance(text, UserString) else text


@_comparing
class UserString(Sequence):
    """A sequence that keeps its text in the str `data`, for subclassing."""

    maketrans = str.maketrans

    def __init__(self, seq: object) -> None:
        self.data: str = seq if isinstance(seq, str) else str(_text_of(seq))

    def __str__(self) -> str:
        return str(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __getnewargs__(self) -> tuple[str]:
        return (self.data,)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, char: object) -> bool:
        return _text_of(char) in self.data

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __add__(self, other: object) -> Self:
        return type(self)(self.data + str(_text_of(other)))

    def __radd__(self, other: object) -> Self:
        return type(self)(str(_text_of(other)) + self.data)

    def __mul__(self, n: int) -> Self:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __mod__(self, args: Any) -> Self:
        return type(self)(self.data % args)

    def __rmod__(self, template: object) -> Self:
        return type(self)(str(template) % self)

    def encode(self, encoding: str | None = "utf-8", errors: str | None = "strict") -> bytes:
        return self.data.encode(encoding or "utf-8", errors or "strict")


def _add_str_methods(names: str, *, rewrap: bool) -> None:
    def forward(name: str) -> Any:
        def method(self: UserString, /, *args: Any, **kwargs: Any) -> Any:
            result = getattr(self.data, name)(*map(_text_of, args), **kwargs)
            return type(self)(result) if rewrap else result

        method.__name__, method.__qualname__ = name, f"UserString.{name}"
        return method

    for name in names.split():
        setattr(UserString, name, forward(name))


_add_str_methods(
    """capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix replace rjust rstrip strip
    swapcase title translate upper zfill""",
    rewrap=True,
)
_add_str_methods(
    """count endswith find format format_map index isalnum isalpha isascii isdecimal isdigit isidentifier islower
    isnumeric isprintable isspace istitle isupper join partition rfind rindex rpartition rsplit split splitlines
    startswith""",
    rewrap=False,
)
