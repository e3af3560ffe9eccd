"""Write objects in pickle's protocols 4 and 5."""

import re
import sys
from copyreg import dispatch_table
from itertools import batched
from struct import pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

HIGHEST_PROTOCOL = DEFAULT_PROTOCOL = 5
_BATCH = 1000
_FUNCTION = type(lambda: None)
_UNNAMED_TYPES = {type(value): (type, (value,)) for value in (None, ..., NotImplemented)}


class PickleError(Exception):
    """A failure to write or read a pickle."""


class PicklingError(PickleError):
    """An object cannot be written."""


class UnpicklingError(PickleError):
    """The data is not a pickle."""


def _sized(data: Any, short: bytes, medium: bytes, long: bytes) -> bytes:
    size = len(data)
    if size < 256:
        return short + bytes((size,)) + data
    return medium + pack("<I", size) + data if size < 1 << 32 else long + pack("<Q", size) + data


def _integer(number: int) -> bytes:
    if 0 <= number < 1 << 16:
        return pack("<cB", b"K", number) if number < 256 else pack("<cH", b"M", number)
    if -(1 << 31) <= number < 1 << 31:
        return pack("<ci", b"J", number)
    size = max(number, ~number).bit_length() // 8 + 1
    return _sized(number.to_bytes(size, "little", signed=True), b"\x8a", b"\x8b", b"")


_SCALARS: dict[type, Any] = {
    int: _integer,
    float: lambda number: pack(">cd", b"G", number),
    bool: lambda truth: b"\x88" if truth else b"\x89",
    type(None): lambda none: b"N",
}
_STRINGS: dict[type, Any] = {
    str: lambda text: _sized(text.encode("utf-8", "surrogatepass"), b"\x8c", b"X", b"\x8d"),
    bytes: lambda data: _sized(data, b"C", b"B", b"\x8e"),
}


def _follow(owner: Any, path: str) -> Any:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


class Pickler:
    """Writes objects to a binary file. An object that was written before is only referred to."""

    def __init__(
        self, file: Any, protocol: int | None = None, fix_imports: bool = True, buffer_callback: Any = None
    ) -> None:
        if protocol is not None and protocol > HIGHEST_PROTOCOL:
            raise ValueError(f"pickle protocol must be <= {HIGHEST_PROTOCOL}")
        if not hasattr(file, "write"):
            raise TypeError("file must have a 'write' attribute")
        self._file, self._protocol = file, DEFAULT_PROTOCOL if protocol is None or protocol < 0 else max(protocol, 4)
        self.memo: dict[int, tuple[int, Any]] = {}

    def clear_memo(self) -> None:
        self.memo.clear()

    def persistent_id(self, obj: Any) -> Any:
        return None

    def dump(self, obj: Any) -> None:
        body = bytearray()
        self._write = write = body.extend
        substitutes = getattr(self.persistent_id, "__func__", None) is not Pickler.persistent_id
        # A container's writer yields its parts in place of recursing, so depth is no limit.
        writers: list[Iterator[Any]] = [iter((obj,))]
        key = None
        while writers:
            for part in writers[-1]:
                if key is not None:  # The part is that key, which has no substitute itself.
                    key = None
                elif substitutes and (key := self.persistent_id(part)) is not None:
                    writers.append(self._persistent(key))
                    break
                kind = type(part)
                if kind in _SCALARS:
                    write(_SCALARS[kind](part))
                elif id(part) in self.memo:
                    self._recall(part)
                elif kind in _STRINGS:
                    write(_STRINGS[kind](part))
                    self._remember(part)
                else:
                    writers.append(_CONTAINERS.get(kind, Pickler._instance)(self, part))
                    break
            else:
                writers.pop()
        write(b".")
        frame = pack("<cQ", b"\x95", len(body)) if len(body) >= 4 else b""
        self._file.write(bytes((0x80, self._protocol)) + frame + body)

    def _remember(self, obj: Any) -> None:
        self.memo[id(obj)] = len(self.memo), obj
        self._write(b"\x94")

    def _recall(self, obj: Any) -> None:
        index = self.memo[id(obj)][0]
        self._write(pack("<cB", b"h", index) if index < 256 else pack("<cI", b"j", index))

    def _built(self, obj: Any) -> None:
        """Follow the making of an object from its parts, one of which may have led back to it and made it already."""
        if id(obj) in self.memo:
            self._write(b"0")
            self._recall(obj)
        else:
            self._remember(obj)

    def _persistent(self, key: Any) -> Iterator[Any]:
        yield key
        self._write(b"Q")

    def _fill(self, items: Any, one: bytes, many: bytes, pairs: bool = False) -> Iterator[Any]:
        for batch in batched(items, _BATCH, strict=False):
            alone = one and len(batch) == 1
            self._write(b"" if alone else b"(")
            yield from [part for pair in batch for part in pair] if pairs else batch
            self._write(one if alone else many)

    def _list(self, obj: Any) -> Iterator[Any]:
        self._write(b"]")
        self._remember(obj)
        return self._fill(obj, b"a", b"e")

    def _dict(self, obj: Any) -> Iterator[Any]:
        self._write(b"}")
        self._remember(obj)
        return self._fill(obj.items(), b"s", b"u", pairs=True)

    def _set(self, obj: Any) -> Iterator[Any]:
        self._write(b"\x8f")
        self._remember(obj)
        return self._fill(obj, b"", b"\x90")

    def _frozenset(self, obj: Any) -> Iterator[Any]:
        self._write(b"(")
        yield from obj
        self._write(b"\x91")
        self._built(obj)

    def _tuple(self, obj: Any) -> Iterator[Any]:
        self._write(b"(" if len(obj) > 3 else b"")
        yield from obj
        self._write((b")", b"\x85", b"\x86", b"\x87", b"t")[min(len(obj), 4)])
        if obj:
            self._built(obj)

    def _bytearray(self, obj: Any) -> Iterator[Any]:
        if self._protocol < 5:
            yield from self._rebuild(obj, bytearray, (bytes(obj),))
        else:
            self._write(pack("<cQ", b"\x96", len(obj)) + obj)
            self._remember(obj)

    def _instance(self, obj: Any) -> Iterator[Any]:
        kind = type(obj)
        recipe = self.reducer_override(obj) if hasattr(self, "reducer_override") else NotImplemented
        if recipe is NotImplemented:
            if reducer := getattr(self, "dispatch_table", dispatch_table).get(kind):
                recipe = reducer(obj)
            elif kind is re.Pattern:
                recipe = re.compile, (obj.pattern, obj.flags)
            elif isinstance(obj, type) or kind is _FUNCTION:
                recipe = _UNNAMED_TYPES.get(obj, obj.__qualname__)
            else:
                recipe = obj.__reduce_ex__(self._protocol)
        if isinstance(recipe, str):
            return self._named(obj, recipe)
        if not isinstance(recipe, tuple):
            raise PicklingError(f"__reduce__ must return a string or tuple, not {type(recipe).__name__}")
        if not 2 <= len(recipe) <= 6:
            raise PicklingError("tuple returned by __reduce__ must contain 2 through 6 elements")
        return self._rebuild(obj, *recipe)

    def _named(self, obj: Any, name: str) -> Iterator[Any]:
        if "<locals>" in name.split("."):
            raise PicklingError(f"Can't pickle local object {obj!r}")
        module = getattr(obj, "__module__", None) or "builtins"
        try:
            __import__(module)
            found = _follow(sys.modules[module], name)
        except ImportError as error:
            raise PicklingError(f"Can't pickle {obj!r}: {error}") from None
        except AttributeError:
            raise PicklingError(f"Can't pickle {obj!r}: it's not found as {module}.{name}") from None
        if found is not obj:
            raise PicklingError(f"Can't pickle {obj!r}: it's not the same object as {module}.{name}")
        yield from (module, name)
        self._write(b"\x93")
        self._remember(obj)

    def _rebuild(
        self,
        obj: Any,
        make: Any,
        args: Any,
        state: Any = None,
        items: Any = None,
        pairs: Any = None,
        setter: Any = None,
    ) -> Iterator[Any]:
        if not callable(make):
            raise PicklingError(
                f"first item of the tuple returned by __reduce__ must be callable, not {type(make).__name__}"
            )
        if not isinstance(args, tuple):
            raise PicklingError(
                f"second item of the tuple returned by __reduce__ must be a tuple, not {type(args).__name__}"
            )
        match getattr(make, "__name__", ""):
            case "__newobj__":
                parts, opcode = (args[0], args[1:]), b"\x81"
            case "__newobj_ex__":
                parts, opcode = args, b"\x92"
            case _:
                parts, opcode = (make, args), b"R"
        yield from parts
        self._write(opcode)
        self._built(obj)
        yield from self._fill(items or (), b"a", b"e")
        yield from self._fill(pairs or (), b"s", b"u", pairs=True)
        if state is not None:
            yield from (setter, obj, state) if setter else (state,)
            self._write(b"\x86R0" if setter else b"b")


_CONTAINERS = {kind: getattr(Pickler, "_" + kind.__name__) for kind in (list, dict, set, frozenset, tuple, bytearray)}
