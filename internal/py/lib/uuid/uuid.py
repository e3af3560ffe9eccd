"""Universally unique identifiers, as in RFC 9562."""

from secrets import randbits as _random_bits
from time import time_ns as _time_ns

from _uuid_text import read_canonical as _read_canonical
from _uuid_text import with_version as _with_version
from _uuid_text import write as _write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RESERVED_NCS = "reserved for NCS compatibility"
RFC_4122 = "specified in RFC 4122"
RESERVED_MICROSOFT = "reserved for Microsoft compatibility"
RESERVED_FUTURE = "reserved for future definition"

# UUID's parameters and attributes hide the built-in names.
_Int = int
_Bytes = bytes

_LIMIT = 1 << 128
_ALL_BUT_VERSION = _LIMIT - 1 ^ (0xF << 76 | 0b11 << 62)
_VERSION_BITS = tuple(version << 76 | 0b10 << 62 for version in range(9))
_set_slot = object.__setattr__
_FIELD_BITS = (32, 16, 16, 8, 8, 48)
_TICKS_BEFORE_1970 = 122_192_928_000_000_000  # of 100 ns, since the Gregorian calendar began


def _swap_order(raw: bytes) -> bytes:
    return raw[:4][::-1] + raw[4:6][::-1] + raw[6:8][::-1] + raw[8:]


def _from_bytes(name: str, raw: bytes) -> int:
    if len(raw) != 16:
        raise ValueError(f"{name} is not a 16-char string")
    return int.from_bytes(_swap_order(raw) if name == "bytes_le" else raw)


def _from_hex(text: str) -> int:
    digits = text.replace("urn:", "").replace("uuid:", "").strip("{}").replace("-", "")
    if len(digits) != 32:
        raise ValueError("badly formed hexadecimal UUID string")
    return int(digits, 16)


def _from_fields(fields: tuple[int, ...]) -> int:
    if len(fields) != len(_FIELD_BITS):
        raise ValueError("fields is not a 6-tuple")
    number = 0
    for position, (field, bits) in enumerate(zip(fields, _FIELD_BITS, strict=True), 1):
        if not 0 <= field < 1 << bits:
            raise ValueError(f"field {position} out of range (need {'an' if bits == 8 else 'a'} {bits}-bit value)")
        number = number << bits | field
    return number


def _field(shift: int, bits: int) -> Any:
    return property(lambda self: self.int >> shift & (1 << bits) - 1)


def _comparison(holds: Any) -> Any:
    return lambda self, other: holds(self.int, other.int) if isinstance(other, UUID) else NotImplemented


class UUID:
    """A 128-bit identifier, made from one of hex, bytes, bytes_le, fields or int."""

    __slots__ = ("int", "_safety", "__weakref__")
    int: _Int
    _safety: Any

    def __init__(
        self,
        hex: Any = None,
        bytes: Any = None,
        bytes_le: Any = None,
        fields: Any = None,
        int: Any = None,
        version: _Int | None = None,
        *,
        is_safe: Any = None,
    ) -> None:
        if bytes is bytes_le is fields is int is version is is_safe is None and (number := _read_canonical(hex)):
            _set_slot(self, "int", number)
            _set_slot(self, "_safety", None)
            return
        if (hex is None) + (bytes is None) + (bytes_le is None) + (fields is None) + (int is None) != 4:
            raise TypeError("one of the hex, bytes, bytes_le, fields, or int arguments must be given")
        if hex is not None:
            int = _read_canonical(hex) or _from_hex(hex)
        elif fields is not None:
            int = _from_fields(fields)
        elif int is None:
            int = _from_bytes("bytes_le", bytes_le) if bytes is None else _from_bytes("bytes", bytes)
        if not 0 <= int < _LIMIT:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None:
            if not 1 <= version <= 8:
                raise ValueError("illegal version number")
            int = int & _ALL_BUT_VERSION | _VERSION_BITS[version]
        _set_slot(self, "int", int)
        _set_slot(self, "_safety", None if is_safe is None else is_safe.value)

    time_low = _field(96, 32)
    time_mid = _field(80, 16)
    time_hi_version = _field(64, 16)
    clock_seq_hi_variant = _field(56, 8)
    clock_seq_low = _field(48, 8)
    clock_seq = _field(48, 14)
    node = _field(0, 48)

    @property
    def fields(self) -> tuple[_Int, ...]:
        return (self.time_low, self.time_mid, self.time_hi_version,
                self.clock_seq_hi_variant, self.clock_seq_low, self.node)  # fmt: skip

    @property
    def bytes(self) -> _Bytes:
        return self.int.to_bytes(16)

    @property
    def bytes_le(self) -> _Bytes:
        return _swap_order(self.bytes)

    @property
    def hex(self) -> str:
        return _write(self.int, False)

    @property
    def urn(self) -> str:
        return f"urn:uuid:{self}"

    @property
    def time(self) -> _Int:
        first, rest = self.int >> 80, self.time_hi_version & 0xFFF
        if self.version == 7:
            return first
        return first << 12 | rest if self.version == 6 else rest << 48 | self.time_mid << 32 | self.time_low

    @property
    def variant(self) -> str:
        code = self.clock_seq_hi_variant >> 5
        return RESERVED_NCS if code < 4 else RFC_4122 if code < 6 else (RESERVED_MICROSOFT, RESERVED_FUTURE)[code - 6]

    @property
    def version(self) -> _Int | None:
        return self.time_hi_version >> 12 if self.variant == RFC_4122 else None

    @property
    def is_safe(self) -> Any:
        from _uuid_safety import SafeUUID

        return SafeUUID(self._safety)

    __eq__ = _comparison(_Int.__eq__)
    __lt__ = _comparison(_Int.__lt__)
    __le__ = _comparison(_Int.__le__)
    __gt__ = _comparison(_Int.__gt__)
    __ge__ = _comparison(_Int.__ge__)

    def __hash__(self) -> _Int:
        return hash(self.int)

    def __int__(self) -> _Int:
        return self.int

    def __str__(self) -> str:
        return _write(self.int, True)

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    def __setattr__(self, name: str, value: Any) -> None:
        raise TypeError("UUID objects are immutable")

    def __getstate__(self) -> dict[str, Any]:
        return {"int": self.int} if self._safety is None else {"int": self.int, "is_safe": self._safety}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _set_slot(self, "int", state["int"])
        _set_slot(self, "_safety", state.get("is_safe"))


NIL = UUID(int=0)
MAX = UUID(int=(1 << 128) - 1)
NAMESPACE_DNS, NAMESPACE_URL, NAMESPACE_OID, NAMESPACE_X500 = (
    UUID(f"6ba7b81{digit}-9dad-11d1-80b4-00c04fd430c8") for digit in "0124"
)

_node = 0
_latest = {1: 0, 6: 0, 7: 0}


def getnode() -> int:
    """Return a random stand-in for a hardware address, the same throughout the session."""
    global _node
    _node = _node or _random_bits(48) | 1 << 40
    return _node


def _increasing(version: int, stamp: int) -> int:
    _latest[version] = max(stamp, _latest[version] + 1)
    return _latest[version]


def _from_clock(version: int, node: int | None, clock_seq: int | None) -> UUID:
    ticks = _increasing(version, _time_ns() // 100 + _TICKS_BEFORE_1970)
    if version == 1:
        times = ticks & 0xFFFFFFFF, ticks >> 32 & 0xFFFF, ticks >> 48 & 0xFFF
    else:
        times = ticks >> 28 & 0xFFFFFFFF, ticks >> 12 & 0xFFFF, ticks & 0xFFF
    sequence = _random_bits(14) if clock_seq is None else clock_seq & 0x3FFF
    return UUID(fields=(*times, *divmod(sequence, 256), getnode() if node is None else node), version=version)


def _stamped(source: bytes | int, version: int) -> UUID:
    """Make a UUID of a version from a number, or from the start of a digest."""
    made = object.__new__(UUID)
    _set_slot(made, "int", _with_version(source, version))
    _set_slot(made, "_safety", None)
    return made


def _from_name(version: int, algorithm: str, namespace: UUID, name: str | bytes) -> UUID:
    import hashlib

    digest = hashlib.new(algorithm, namespace.bytes + (name.encode() if isinstance(name, str) else name)).digest()
    return _stamped(digest, version)


def uuid1(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """Make a UUID from the time and a node."""
    return _from_clock(1, node, clock_seq)


def uuid3(namespace: UUID, name: str | bytes) -> UUID:
    """Make a UUID from the MD5 hash of a name."""
    return _from_name(3, "md5", namespace, name)


def uuid4() -> UUID:
    """Make a random UUID."""
    return _stamped(_random_bits(128), 4)


def uuid5(namespace: UUID, name: str | bytes) -> UUID:
    """Make a UUID from the SHA-1 hash of a name."""
    return _from_name(5, "sha1", namespace, name)


def uuid6(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """Like uuid1, but sorting by time."""
    return _from_clock(6, node if node is None else node & (1 << 48) - 1, clock_seq)


def uuid7() -> UUID:
    """Make a UUID from the Unix time in milliseconds, a counter and random bits. Later ones sort after earlier ones."""
    stamp = _increasing(7, _time_ns() // 1_000_000 << 42 | _random_bits(41))
    return _custom(7, stamp >> 42, stamp >> 30, stamp << 32 | _random_bits(32))


def uuid8(a: int | None = None, b: int | None = None, c: int | None = None) -> UUID:
    """Make a UUID from blocks of 48, 12 and 62 bits, which are random where they are not given."""
    return _custom(8, *(_random_bits(62) if block is None else block for block in (a, b, c)))


def _custom(version: int, a: int, b: int, c: int) -> UUID:
    return UUID(int=a % (1 << 48) << 80 | b % (1 << 12) << 64 | c % (1 << 62), version=version)
