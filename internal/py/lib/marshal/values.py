"""Plain values as bytes, in the format that CPython reads and writes."""

import struct
from io import BytesIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["dump", "dumps", "load", "loads", "version"]

version = 5

_SINGLETONS: dict[bytes, Any] = {b"N": None, b"F": False, b"T": True, b".": ..., b"S": StopIteration}
_CONTAINERS: dict[type, bytes] = {tuple: b"(", list: b"[", set: b"<", frozenset: b">"}
_SHARED, _DIGIT_BITS = 0x80, 15
_END = object()


def _count(n: int) -> bytes:
    return n.to_bytes(4, "little", signed=True)


def _write(value: Any, out: list[bytes], shared: dict[int, int]) -> None:
    kind = type(value)
    if value is None or kind is bool or value is ... or value is StopIteration:
        out += [code for code, known in _SINGLETONS.items() if known is value]
    elif kind is int and -(2**31) <= value < 2**31:
        out += b"i", _count(value)
    elif kind is int:
        bits = f"{abs(value):b}"
        digits = [int(bits[max(end - _DIGIT_BITS, 0) : end], 2) for end in range(len(bits), 0, -_DIGIT_BITS)]
        out += b"l", _count(len(digits) if value > 0 else -len(digits)), struct.pack(f"<{len(digits)}H", *digits)
    elif kind is float:
        out += b"g", struct.pack("<d", value)
    elif kind is complex:
        out += b"y", struct.pack("<dd", value.real, value.imag)
    elif kind is str or isinstance(value, (bytes, bytearray, memoryview)):
        data = value.encode("utf-8", "surrogatepass") if kind is str else bytes(value)
        out += b"u" if kind is str else b"s", _count(len(data)), data
    elif kind is slice:
        out.append(b":")
        for part in value.start, value.stop, value.step:
            _write(part, out, shared)
    elif kind is dict or kind in _CONTAINERS:
        _write_container(value, out, shared)
    elif kind is type(_write.__code__):
        raise ValueError("unmarshallable object: this interpreter does not store code; keep its source")
    else:
        raise ValueError("unmarshallable object")


def _write_container(value: Any, out: list[bytes], shared: dict[int, int]) -> None:
    if id(value) in shared:
        out += b"r", _count(shared[id(value)])
        return
    kind = type(value)
    code = _CONTAINERS.get(kind, b"{")[0]
    if kind in (dict, list, set):
        shared[id(value)], code = len(shared), code | _SHARED
    out += bytes([code]), b"" if kind is dict else _count(len(value))
    for item in [part for pair in value.items() for part in pair] if kind is dict else value:
        _write(item, out, shared)
    out.append(b"0" if kind is dict else b"")


class _Reader:
    def __init__(self, file: Any) -> None:
        self.file = file
        self.shared: list[Any] = []

    def take(self, size: int) -> bytes:
        if size < 0:
            raise ValueError("bad marshal data (size out of range)")
        data = self.file.read(size)
        if len(data) < size:
            raise EOFError("marshal data too short")
        return data

    def count(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def value(self, may_end: bool = False) -> Any:
        first = self.file.read(1)
        if not first:
            raise EOFError("EOF read where object expected")
        code, place = bytes([first[0] & ~_SHARED]), len(self.shared)
        if code == b"0" and not may_end:
            raise TypeError("NULL object in marshal data for object")
        made: Any = {} if code == b"{" else [] if code == b"[" else _END
        if first[0] & _SHARED:
            self.shared.append(made)  # before its items, which may refer to it
        if code == b"{":
            while (key := self.value(True)) is not _END:
                made[key] = self.value()
        elif code == b"[":
            made += self.items(self.count())
        elif code != b"0":
            made = self.whole(code)
        if first[0] & _SHARED:
            self.shared[place] = made
        return made

    def items(self, count: int) -> list[Any]:
        return [self.value() for _ in range(count)]

    def whole(self, code: bytes) -> Any:
        match code:
            case b"i":
                return self.count()
            case b"l":
                count = self.count()
                digits = [f"{digit:015b}" for (digit,) in struct.iter_unpack("<H", self.take(2 * abs(count)))]
                return int("0" + "".join(reversed(digits)), 2) * (-1 if count < 0 else 1)
            case b"g":
                return struct.unpack("<d", self.take(8))[0]
            case b"y":
                return complex(*struct.unpack("<dd", self.take(16)))
            case b"f":
                return float(self.take(self.take(1)[0]))
            case b"x":
                return complex(self.whole(b"f"), self.whole(b"f"))
            case b"s":
                return self.take(self.count())
            case b"u" | b"t" | b"a" | b"A":
                return self.take(self.count()).decode("utf-8", "surrogatepass")
            case b"z" | b"Z":
                return self.take(self.take(1)[0]).decode("latin-1")
            case b")":
                return tuple(self.items(self.take(1)[0]))
            case b"(" | b"<" | b">":
                return {b"(": tuple, b"<": set, b">": frozenset}[code](self.items(self.count()))
            case b":":
                return slice(*self.items(3))
            case b"r":
                if not 0 <= (place := self.count()) < len(self.shared) or self.shared[place] is _END:
                    raise ValueError("bad marshal data (invalid reference)")
                return self.shared[place]
            case b"c":
                raise ValueError("bad marshal data (this interpreter cannot run CPython's bytecode)")
        if code not in _SINGLETONS:
            raise ValueError("bad marshal data (unknown type code)")
        return _SINGLETONS[code]


def dumps(value: Any, version: int = version, /, *, allow_code: bool = True) -> bytes:
    out: list[bytes] = []
    _write(value, out, {})
    return b"".join(out)


def dump(value: Any, file: Any, version: int = version, /, *, allow_code: bool = True) -> int:
    return file.write(dumps(value))


def load(file: Any, /, *, allow_code: bool = True) -> Any:
    return _Reader(file).value()


def loads(bytes: Any, /, *, allow_code: bool = True) -> Any:
    return load(BytesIO(memoryview(bytes)))
