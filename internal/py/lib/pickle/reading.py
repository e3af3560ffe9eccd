"""Turn objects into bytes and back."""

import sys
from _pickle import (  # type: ignore[attr-defined]
    DEFAULT_PROTOCOL,
    HIGHEST_PROTOCOL,
    PickleError,
    Pickler,
    PicklingError,
    UnpicklingError,
    _follow,
)
from io import BytesIO
from struct import unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_PROTOCOL", "HIGHEST_PROTOCOL", "PickleError", "Pickler", "PicklingError", "Unpickler"]
__all__ += ["UnpicklingError", "dump", "dumps", "load", "loads"]


def _getattribute(obj: Any, dotted_path: list[str]) -> Any:
    return _follow(obj, ".".join(dotted_path))


# Protocols below 3 spell names as Python 2 did.
_OLD_MODULES = {"__builtin__": "builtins", "copy_reg": "copyreg", "exceptions": "builtins", "_codecs": "codecs"}
_OLD_BUILTINS = {"xrange": "range", "unicode": "str", "long": "int"}


class Unpickler:
    """Reads objects from a binary file."""

    def __init__(
        self, file: Any, *, fix_imports: bool = True, encoding: str = "ASCII", errors: str = "strict", buffers: Any = ()
    ) -> None:
        if not hasattr(file, "read") or not hasattr(file, "readline"):
            raise TypeError("file must have 'read' and 'readline' attributes")
        self._file, self._encoding = file, (encoding, errors)
        self.memo: dict[int, Any] = {}

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        if module_name == "__builtin__":
            global_name = _OLD_BUILTINS.get(global_name, global_name)
        module_name = _OLD_MODULES.get(module_name, module_name)
        __import__(module_name)
        return _follow(sys.modules[module_name], global_name)

    def persistent_load(self, pid: Any, /) -> Any:
        raise UnpicklingError(
            "A load persistent id instruction was encountered, but no persistent_load function was specified."
        )

    def load(self) -> Any:
        self._stack: list[Any] = []
        self._marks: list[int] = []
        read, push = self._file.read, self._stack.append
        while (opcode := read(1)) != b".":
            if opcode in _VALUES:
                push(_VALUES[opcode](self))
            elif opcode in _ACTIONS:
                _ACTIONS[opcode](self)
            elif isinstance(opcode, str):
                raise TypeError("a bytes-like object is required, not 'str'")
            elif opcode:
                raise UnpicklingError(f"invalid load key, {repr(opcode)[1:]}.")
            else:
                raise EOFError("Ran out of input")
        return self._pop()

    def _take(self, size: int) -> bytes:
        data = self._file.read(size)
        if len(data) != size:
            raise UnpicklingError("pickle data was truncated")
        return data

    def _number(self, width: int) -> int:
        return int.from_bytes(self._take(width), "little")

    def _sized(self, width: int) -> bytes:
        return self._take(self._number(width))

    def _line(self, encoding: str = "utf-8") -> str:
        line = self._file.readline()
        if not line.endswith(b"\n"):
            raise UnpicklingError("pickle data was truncated")
        return line[:-1].decode(encoding)

    def _old_string(self, data: bytes) -> Any:
        return data if self._encoding[0] == "bytes" else data.decode(*self._encoding)

    def _top(self) -> Any:
        if not self._stack:
            raise UnpicklingError("unpickling stack underflow")
        return self._stack[-1]

    def _pop(self) -> Any:
        self._top()
        return self._stack.pop()

    def _last(self, count: int) -> list[Any]:
        return [self._pop() for _ in range(count)][::-1]

    def _marked(self) -> list[Any]:
        if not self._marks:
            raise UnpicklingError("could not find MARK")
        start = self._marks.pop()
        items = self._stack[start:]
        del self._stack[start:]
        return items

    def _discard(self) -> None:
        if self._marks[-1:] == [len(self._stack)]:
            self._marks.pop()
        else:
            self._pop()

    def _remember(self, index: int) -> None:
        self.memo[index] = self._top()

    def _recall(self, index: int) -> Any:
        if index not in self.memo:
            raise UnpicklingError(f"Memo value not found at index {index}")
        return self.memo[index]

    def _check_protocol(self) -> None:
        if (protocol := self._number(1)) > HIGHEST_PROTOCOL:
            raise ValueError(f"unsupported pickle protocol: {protocol}")

    def _add(self, method: str, items: list[Any]) -> None:
        add = getattr(self._top(), method)
        for item in items:
            add(item)

    def _assign(self, items: list[Any]) -> None:
        target = self._top()
        for key, value in zip(items[::2], items[1::2], strict=True):
            target[key] = value

    def _set_state(self) -> None:
        state, target = self._pop(), self._top()
        if hasattr(target, "__setstate__"):
            target.__setstate__(state)
            return
        attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
        if attributes:
            target.__dict__.update(attributes)
        for name, value in (slots or {}).items():
            setattr(target, name, value)


def _new(cls: Any, args: Any, kwargs: Any = None) -> Any:
    return cls.__new__(cls, *args, **kwargs or {})


def _int_or_bool(text: str) -> int:
    return text == "01" if text in ("00", "01") else int(text)


def _paired(items: list[Any]) -> dict[Any, Any]:
    return dict(zip(items[::2], items[1::2], strict=True))


# The opcodes that push a value, and then the others.
_VALUES: dict[bytes, Any] = {
    b"N": lambda u: None,
    b"\x88": lambda u: True,
    b"\x89": lambda u: False,
    b"K": lambda u: u._take(1)[0],
    b"M": lambda u: u._number(2),
    b"J": lambda u: unpack("<i", u._take(4))[0],
    b"\x8a": lambda u: int.from_bytes(u._sized(1), "little", signed=True),
    b"\x8b": lambda u: int.from_bytes(u._sized(4), "little", signed=True),
    b"I": lambda u: _int_or_bool(u._line()),
    b"L": lambda u: int(u._line().removesuffix("L")),
    b"F": lambda u: float(u._line()),
    b"G": lambda u: unpack(">d", u._take(8))[0],
    b"\x8c": lambda u: u._sized(1).decode("utf-8", "surrogatepass"),
    b"X": lambda u: u._sized(4).decode("utf-8", "surrogatepass"),
    b"\x8d": lambda u: u._sized(8).decode("utf-8", "surrogatepass"),
    b"V": lambda u: u._line("raw-unicode-escape"),
    b"S": lambda u: u._old_string(u._line("unicode-escape")[1:-1].encode("latin-1")),
    b"U": lambda u: u._old_string(u._sized(1)),
    b"T": lambda u: u._old_string(u._sized(4)),
    b"C": lambda u: u._sized(1),
    b"B": lambda u: u._sized(4),
    b"\x8e": lambda u: u._sized(8),
    b"\x96": lambda u: bytearray(u._sized(8)),
    b")": lambda u: (),
    b"\x85": lambda u: (u._pop(),),
    b"\x86": lambda u: tuple(u._last(2)),
    b"\x87": lambda u: tuple(u._last(3)),
    b"t": lambda u: tuple(u._marked()),
    b"]": lambda u: [],
    b"l": lambda u: u._marked(),
    b"}": lambda u: {},
    b"d": lambda u: _paired(u._marked()),
    b"\x8f": lambda u: set(),
    b"\x91": lambda u: frozenset(u._marked()),
    b"2": lambda u: u._top(),
    b"h": lambda u: u._recall(u._take(1)[0]),
    b"j": lambda u: u._recall(u._number(4)),
    b"g": lambda u: u._recall(int(u._line())),
    b"c": lambda u: u.find_class(u._line(), u._line()),
    b"\x93": lambda u: u.find_class(*u._last(2)),
    b"R": lambda u: (lambda make, args: make(*args))(*u._last(2)),
    b"\x81": lambda u: _new(*u._last(2)),
    b"\x92": lambda u: _new(*u._last(3)),
    b"P": lambda u: u.persistent_load(u._line()),
    b"Q": lambda u: u.persistent_load(u._pop()),
}
_ACTIONS: dict[bytes, Any] = {
    b"\x80": Unpickler._check_protocol,
    b"\x95": lambda u: u._take(8),  # A frame's size only helps with buffering.
    b"(": lambda u: u._marks.append(len(u._stack)),
    b"0": Unpickler._discard,
    b"1": Unpickler._marked,
    b"\x94": lambda u: u._remember(len(u.memo)),
    b"q": lambda u: u._remember(u._number(1)),
    b"r": lambda u: u._remember(u._number(4)),
    b"p": lambda u: u._remember(int(u._line())),
    b"a": lambda u: u._add("append", [u._pop()]),
    b"e": lambda u: u._add("append", u._marked()),
    b"\x90": lambda u: u._add("add", u._marked()),
    b"s": lambda u: u._assign(u._last(2)),
    b"u": lambda u: u._assign(u._marked()),
    b"b": Unpickler._set_state,
}


def dump(obj: Any, file: Any, protocol: int | None = None, **options: Any) -> None:
    Pickler(file, protocol, **options).dump(obj)


def dumps(obj: Any, protocol: int | None = None, **options: Any) -> bytes:
    file = BytesIO()
    dump(obj, file, protocol, **options)
    return file.getvalue()


def load(file: Any, **options: Any) -> Any:
    return Unpickler(file, **options).load()


def loads(data: Any, /, **options: Any) -> Any:
    return load(BytesIO(data), **options)
