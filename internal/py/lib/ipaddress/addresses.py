"""The single addresses of ipaddress."""

from _ipaddress_dotted import read_dotted, write_dotted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "ipaddress"


class AddressValueError(ValueError):
    """An address is not valid."""


class NetmaskValueError(ValueError):
    """A mask or prefix length is not valid."""


# IANA's registries of special-purpose addresses.
_BLOCKS = {
    (4, "private"): """0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
        192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4""",
    (4, "public anyway"): "192.0.0.9/32 192.0.0.10/32",
    (4, "shared"): "100.64.0.0/10",
    (4, "multicast"): "224.0.0.0/4",
    (4, "reserved"): "240.0.0.0/4",
    (4, "loopback"): "127.0.0.0/8",
    (4, "link_local"): "169.254.0.0/16",
    (4, "unspecified"): "0.0.0.0/32",
    (6, "private"): """::1/128 ::/128 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16
        3fff::/20 fc00::/7 fe80::/10""",
    (6, "public anyway"): "2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28",
    (6, "multicast"): "ff00::/8",
    (6, "reserved"): "::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9",
    (6, "loopback"): "::1/128",
    (6, "link_local"): "fe80::/10",
    (6, "site_local"): "fec0::/10",
    (6, "unspecified"): "::/128",
}
_spans: dict[tuple[int, str], list[range]] = {}


def spans(family: Any, kind: str) -> list[range]:
    key = family.version, kind
    if key not in _spans:
        blocks = [block.split("/") for block in _BLOCKS.get(key, "").split()]
        starts = [(family._parse(start), family.max_prefixlen - int(length)) for start, length in blocks]
        _spans[key] = [range(start, start + (1 << free)) for start, free in starts]
    return _spans[key]


class Ordered:
    """Comparison by _key, within one kind of object, and one version of IP."""

    __slots__ = ()
    version: Any
    _kind: Any
    _key: Any

    def __eq__(self, other: Any) -> Any:
        if type(other) is not type(self) and getattr(other, "_kind", None) != self._kind:
            return NotImplemented
        return self.version == other.version and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _order(self, other: Any, method: str) -> Any:
        if getattr(other, "_kind", None) != self._kind:
            return NotImplemented
        if self.version != other.version:
            raise TypeError(f"{self} and {other} are not of the same version")
        return getattr(self._key(), method)(other._key())

    def __lt__(self, other: Any) -> Any:
        return self._key() < other._key() if type(other) is type(self) else self._order(other, "__lt__")

    def __le__(self, other: Any) -> Any:
        return self._order(other, "__le__")

    def __gt__(self, other: Any) -> Any:
        return self._order(other, "__gt__")

    def __ge__(self, other: Any) -> Any:
        return self._order(other, "__ge__")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> Any:
        return type(self), (str(self),)

    compressed = property(str)


def _in_block(kind: str) -> Any:
    return property(lambda self: self._is(kind))


class _BaseAddress(Ordered):
    __slots__ = ("_ip", "_scope")
    _kind = "address"
    max_prefixlen: Any
    _parse: Any

    def __init__(self, address: Any) -> None:
        bits, self._scope = self.max_prefixlen, ""
        if bits == 32 and (number := read_dotted(address)) is not None:
            self._ip = number
        elif isinstance(address, int):
            if not 0 <= address < 1 << bits:
                bound = "< 0" if address < 0 else f">= 2**{bits}"
                raise AddressValueError(f"{address} ({bound}) is not permitted as an IPv{self.version} address")
            self._ip = address
        elif isinstance(address, bytes):
            if len(address) != bits // 8:
                size = f"len {len(address)} != {bits // 8}"
                raise AddressValueError(f"{address!r} ({size}) is not permitted as an IPv{self.version} address")
            self._ip = int.from_bytes(address)
        else:
            text = str(address)
            if "/" in text:
                raise AddressValueError(f"Unexpected '/' in {address!r}")
            if "%" in text and self.version == 6:
                text, _, self._scope = text.partition("%")
                if not self._scope or "%" in self._scope:
                    raise AddressValueError(f'Invalid IPv6 address: "{address!r}"')
            if not text:
                raise AddressValueError("Address cannot be empty")
            try:
                self._ip = self._parse(text)
            except ValueError as fault:
                raise AddressValueError(f"{fault} in {text!r}") from None

    def _key(self) -> Any:
        return self._ip, self._scope

    def __int__(self) -> int:
        return self._ip

    def __add__(self, other: Any) -> Any:
        return type(self)(self._ip + other) if isinstance(other, int) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return type(self)(self._ip - other) if isinstance(other, int) else NotImplemented

    def __format__(self, fmt: str) -> str:
        if fmt[-1:] in ("", "s"):
            return format(str(self), fmt)
        if fmt.removeprefix("#").removeprefix("_") not in ("b", "n", "x", "X"):
            return object.__format__(self, fmt)
        base = fmt[-1].replace("n", "b" if self.version == 4 else "x")
        digits = self.max_prefixlen // (1 if base == "b" else 4)
        width = digits + (digits // 4 - 1) * ("_" in fmt) + 2 * ("#" in fmt)
        return format(self._ip, f"{'#' * ('#' in fmt)}0{width}{'_' * ('_' in fmt)}{base}")

    @property
    def packed(self) -> bytes:
        return self._ip.to_bytes(self.max_prefixlen // 8)

    def _is(self, kind: str) -> bool:
        judged: Any = self
        if self.version == 6:
            judged = judged.ipv4_mapped or self
        number = judged._ip
        for span in spans(judged, kind):
            if number in span:
                return True
        return False

    is_private = property(lambda self: self._is("private") and not self._is("public anyway"))
    is_global = property(lambda self: not self.is_private and not self._is("shared"))
    is_multicast, is_reserved, is_loopback = _in_block("multicast"), _in_block("reserved"), _in_block("loopback")
    is_link_local, is_unspecified = _in_block("link_local"), _in_block("unspecified")


class IPv4Address(_BaseAddress):
    """An IPv4 address, from its text, its number or its four bytes."""

    __slots__ = ()
    version, max_prefixlen = 4, 32

    @staticmethod
    def _parse(text: str) -> int:
        if (number := read_dotted(text)) is not None:
            return number
        if text.count(".") != 3:
            raise ValueError("Expected 4 octets")
        for part in text.split("."):
            if not part:
                raise ValueError("Empty octet not permitted")
            if not (part.isdigit() and part.isascii()):
                raise ValueError(f"Only decimal digits permitted in {part!r}")
            if len(part) > 3:
                raise ValueError(f"At most 3 characters permitted in {part!r}")
            if part[0] == "0" and part != "0":
                raise ValueError(f"Leading zeros are not permitted in {part!r}")
            if int(part) > 255:
                raise ValueError(f"Octet {part} (> 255) not permitted")
        return read_dotted("".join(text))  # it was an instance of a subclass of str

    def __str__(self) -> str:
        return write_dotted(self._ip)

    exploded = property(str)
    reverse_pointer = property(lambda self: ".".join(map(str, self.packed[::-1])) + ".in-addr.arpa")
    ipv6_mapped = property(lambda self: IPv6Address(0xFFFF << 32 | self._ip))


def _hextet(part: str) -> int:
    if part.strip("0123456789abcdefABCDEF"):
        raise ValueError(f"Only hex digits permitted in {part!r}")
    if len(part) > 4:
        raise ValueError(f"At most 4 characters permitted in {part!r}")
    return int(part, 16)


class IPv6Address(_BaseAddress):
    """An IPv6 address, from its text, its number or its sixteen bytes."""

    __slots__ = ()
    version, max_prefixlen = 6, 128

    @staticmethod
    def _parse(text: str) -> int:
        if text.count(":") < 2:
            raise ValueError("At least 3 parts expected")
        if "." in (last := text.rpartition(":")[2]):
            text = text.removesuffix(last) + IPv4Address(last).packed.hex(":", 2)
        if text.count(":") > 8:
            raise ValueError("At most 8 colons permitted")
        before, gap, after = text.partition("::")
        if "::" in ":" + after:
            raise ValueError("At most one '::' permitted")
        left, right = (side.split(":") if side else [] for side in (before, after))
        omitted = 8 - len(left) - len(right)
        if omitted and not gap:
            raise ValueError("Exactly 8 parts expected without '::'")
        for end, side in ("Leading", left[:1]), ("Trailing", (right if gap else left)[-1:]):
            if side == [""]:
                raise ValueError(f"{end} ':' only permitted as part of '::'")
        if gap and omitted < 1:
            raise ValueError("Expected at most 7 other parts with '::'")
        return sum(_hextet(part) << 112 - 16 * n for n, part in enumerate(left + ["0"] * omitted + right))

    def __str__(self) -> str:
        text = "".join(f":{self._ip >> shift & 0xFFFF:x}" for shift in range(112, -1, -16)) + ":"
        zeros = next((run for n in range(8, 1, -1) if (run := ":0" * n + ":") in text), None)
        if self.ipv4_mapped:
            text = f"::ffff:{self.ipv4_mapped}"
        elif zeros:
            before, _, after = text.partition(zeros)
            text = before[1:] + "::" + after[:-1]
        else:
            text = text[1:-1]
        return f"{text}%{self._scope}" if self._scope else text

    @property
    def exploded(self) -> str:
        text = self.packed.hex(":", 2)
        return f"{text[:30]}{self.ipv4_mapped}" if self.ipv4_mapped else text

    @property
    def teredo(self) -> Any:
        return (IPv4Address(self.packed[4:8]), IPv4Address(~self._ip % 2**32)) if self._ip >> 96 == 0x20010000 else None

    scope_id = property(lambda self: self._scope or None)
    reverse_pointer = property(lambda self: ".".join(self.packed.hex()[::-1]) + ".ip6.arpa")
    ipv4_mapped = property(lambda self: IPv4Address(self._ip % 2**32) if self._ip >> 32 == 0xFFFF else None)
    sixtofour = property(lambda self: IPv4Address(self.packed[2:6]) if self._ip >> 112 == 0x2002 else None)
    is_site_local = _in_block("site_local")
