"""IPv4 and IPv6 addresses, networks and interfaces."""

from _ipaddress import AddressValueError, IPv4Address, IPv6Address, NetmaskValueError
from _ipaddress import Ordered as _Ordered
from _ipaddress import spans as _spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

IPV4LENGTH, IPV6LENGTH = 32, 128


def _address_and_mask(value: Any) -> Any:
    if isinstance(value, (int, bytes)):
        return value, None
    parts = value if isinstance(value, tuple) else str(value).split("/")
    if len(parts) > 2:
        raise AddressValueError(f"Only one '/' permitted in {value!r}")
    return parts if len(parts) == 2 else (*parts, None)[:2]


def _at_both_ends(name: str) -> Any:
    return property(lambda self: getattr(self.network_address, name) and getattr(self.broadcast_address, name))


class _BaseNetwork(_Ordered):
    _kind = "network"
    _address: Any
    max_prefixlen: Any

    def __init__(self, address: Any, strict: bool = True) -> None:
        start, mask = _address_and_mask(address)
        self.network_address, self.prefixlen = self._address(start), self._length_of(mask)
        self.num_addresses = 1 << self.max_prefixlen - self.prefixlen
        number = self.network_address._ip
        if host := number % self.num_addresses:
            if strict:
                raise ValueError(f"{self} has host bits set")
            self.network_address = self._address(number - host)
        self._first = number - host
        self._last = self._first + self.num_addresses - 1

    def _length_of(self, mask: Any) -> int:
        if mask is None:
            return self.max_prefixlen
        if isinstance(mask, int) or mask.isascii() and mask.isdigit():
            if 0 <= int(mask) <= self.max_prefixlen:
                return int(mask)
        elif self.version == 4:
            try:
                number = int(IPv4Address(mask))
            except AddressValueError:
                number = 2  # like neither kind of mask
            for host_part in number ^ 0xFFFFFFFF, number:
                if not host_part & host_part + 1:
                    return 32 - host_part.bit_length()
        raise NetmaskValueError(f"{mask!r} is not a valid netmask")

    def _key(self) -> Any:
        return self._first, self.prefixlen, self.network_address._scope

    def __str__(self) -> str:
        return f"{self.network_address}/{self.prefixlen}"

    def __iter__(self) -> Iterator[Any]:
        return (self._address(number) for number in range(self._first, self._last + 1))

    def __getitem__(self, n: int) -> Any:
        if not -self.num_addresses <= n < self.num_addresses:
            raise IndexError("address out of range")
        return self._address(self._first + n % self.num_addresses)

    def __contains__(self, other: Any) -> bool:
        return other.version == self.version and other._kind == "address" and self._first <= other._ip <= self._last

    broadcast_address = property(lambda self: self._address(self._last))
    hostmask = property(lambda self: self._address(self.num_addresses - 1))
    netmask = property(lambda self: self._address((1 << self.max_prefixlen) - self.num_addresses))
    exploded = property(lambda self: f"{self.network_address.exploded}/{self.prefixlen}")
    with_prefixlen = property(str)
    with_netmask = property(lambda self: f"{self.network_address}/{self.netmask}")
    with_hostmask = property(lambda self: f"{self.network_address}/{self.hostmask}")
    is_multicast, is_reserved, is_loopback = map(_at_both_ends, ("is_multicast", "is_reserved", "is_loopback"))
    is_link_local, is_unspecified = map(_at_both_ends, ("is_link_local", "is_unspecified"))
    is_global = property(lambda self: not self.is_private and not self._within("shared"))

    def _within(self, kind: str) -> bool:
        return any(self._first in span and self._last in span for span in _spans(self._address, kind))

    @property
    def is_private(self) -> bool:
        public = _spans(self._address, "public anyway")
        return self._within("private") and not any(self._first in span or self._last in span for span in public)

    def hosts(self) -> Iterator[Any]:
        """Iterate the usable addresses: all but the network's own and, in IPv4, the broadcast address."""
        if self.num_addresses <= 2:
            return iter(self)
        return (self._address(number) for number in range(self._first + 1, self._last + (self.version == 6)))

    def overlaps(self, other: Any) -> bool:
        return self.version == other.version and self._first <= other._last and other._first <= self._last

    def subnet_of(self, other: Any) -> bool:
        if getattr(other, "_kind", None) != "network":
            raise TypeError(f"Unable to test subnet containment between {self} and {other}")
        return self._order(other, "__ge__") and self._last <= other._last

    def supernet_of(self, other: Any) -> bool:
        return _BaseNetwork.subnet_of(other, self)

    def compare_networks(self, other: Any) -> int:
        if self.version != other.version:
            raise TypeError(f"{self} and {other} are not of the same type")
        return (self > other) - (self < other)

    def subnets(self, prefixlen_diff: int = 1, new_prefix: int | None = None) -> Iterator[Any]:
        """Iterate the equal parts that have a longer prefix."""
        length = self.prefixlen + prefixlen_diff if new_prefix is None else new_prefix
        if self.num_addresses == 1:
            length = self.prefixlen
        elif length < self.prefixlen:
            raise ValueError("prefix length diff must be > 0" if new_prefix is None else "new prefix must be longer")
        elif new_prefix is not None and prefixlen_diff != 1:
            raise ValueError("cannot set prefixlen_diff and new_prefix")
        elif length > self.max_prefixlen:
            raise ValueError(f"prefix length diff {length} is invalid for netblock {self}")
        for start in range(self._first, self._last + 1, 1 << self.max_prefixlen - length):
            yield type(self)((start, length))

    def supernet(self, prefixlen_diff: int = 1, new_prefix: int | None = None) -> Any:
        """Return the network around this one that has a shorter prefix."""
        length = self.prefixlen - prefixlen_diff if new_prefix is None else new_prefix
        if not self.prefixlen:
            return self
        if new_prefix is not None and length > self.prefixlen:
            raise ValueError("new prefix must be shorter")
        if new_prefix is not None and prefixlen_diff != 1:
            raise ValueError("cannot set prefixlen_diff and new_prefix")
        if length < 0:
            difference = self.prefixlen - length
            raise ValueError(f"current prefixlen is {self.prefixlen}, cannot have a prefixlen_diff of {difference}")
        return type(self)((self._first, length), strict=False)

    def address_exclude(self, other: Any) -> Iterator[Any]:
        """Iterate the networks that are left when one is taken out, the largest first."""
        if other._kind != "network":
            raise TypeError(f"{other} is not a network object")
        if not other.subnet_of(self):
            raise ValueError(f"{other} not contained in {self}")
        for length in range(self.prefixlen + 1, other.prefixlen + 1):
            yield type(self)((other._first ^ 1 << self.max_prefixlen - length, length), strict=False)


class IPv4Network(_BaseNetwork):
    """A block of IPv4 addresses, such as '10.0.0.0/8'. Unless strict, host bits are cleared."""

    version, max_prefixlen, _address = 4, 32, IPv4Address


class IPv6Network(_BaseNetwork):
    """A block of IPv6 addresses, such as '2001:db8::/32'. Unless strict, host bits are cleared."""

    version, max_prefixlen, _address = 6, 128, IPv6Address
    is_site_local = _at_both_ends("is_site_local")


class _Interface:
    _network: Any

    def __init__(self: Any, address: Any) -> None:
        host, mask = _address_and_mask(address)
        self.ip = self._network._address(host)
        self._ip, self._scope, self.network = self.ip._ip, self.ip._scope, self._network((host, mask), strict=False)
        self.netmask, self.hostmask = self.network.netmask, self.network.hostmask

    def _key(self: Any) -> Any:
        return self.network._first, self._scope, self.network.prefixlen, self._ip

    def __str__(self) -> str:
        return f"{self.ip}/{self.network.prefixlen}"

    with_prefixlen = property(str)
    with_netmask = property(lambda self: f"{self.ip}/{self.netmask}")
    with_hostmask = property(lambda self: f"{self.ip}/{self.hostmask}")
    exploded = property(lambda self: f"{self.ip.exploded}/{self.network.prefixlen}")


class IPv4Interface(_Interface, IPv4Address):
    """An IPv4 address with the network that it is on."""

    _network = IPv4Network


class IPv6Interface(_Interface, IPv6Address):
    """An IPv6 address with the network that it is on."""

    _network = IPv6Network


def _either(what: str, classes: Any, address: Any, *options: Any) -> Any:
    for candidate in classes:
        try:
            return candidate(address, *options)
        except AddressValueError, NetmaskValueError:
            continue
    raise ValueError(f"{address!r} does not appear to be an IPv4 or IPv6 {what}")


def ip_address(address: Any) -> Any:
    """Return an IPv4Address or an IPv6Address."""
    try:
        return IPv4Address(address)
    except AddressValueError:
        pass
    return _either("address", (IPv6Address,), address)


def ip_network(address: Any, strict: bool = True) -> Any:
    """Return an IPv4Network or an IPv6Network."""
    return _either("network", (IPv4Network, IPv6Network), address, strict)


def ip_interface(address: Any) -> Any:
    """Return an IPv4Interface or an IPv6Interface."""
    return _either("interface", (IPv4Interface, IPv6Interface), address)


def _packed(address: int, version: int, size: int) -> bytes:
    if not 0 <= address < 256**size:
        raise ValueError(f"Address negative or too large for IPv{version}")
    return address.to_bytes(size)


def v4_int_to_packed(address: int) -> bytes:
    return _packed(address, 4, 4)


def v6_int_to_packed(address: int) -> bytes:
    return _packed(address, 6, 16)


def _covering(version: int, first: int, last: int) -> Iterator[Any]:
    network = IPv4Network if version == 4 else IPv6Network
    while first <= last:
        size = min(first & -first or last + 1, last - first + 1)
        yield network((first, network.max_prefixlen - size.bit_length() + 1))
        first += 1 << size.bit_length() - 1


def summarize_address_range(first: Any, last: Any) -> Iterator[Any]:
    """Iterate the fewest networks that cover exactly the addresses from first to last."""
    if not all(getattr(end, "_kind", None) == "address" for end in (first, last)):
        raise TypeError("first and last must be IP addresses, not networks")
    if first > last:
        raise ValueError("last IP address must be greater than first")
    yield from _covering(first.version, int(first), int(last))


def collapse_addresses(addresses: Any) -> Iterator[Any]:
    """Iterate the fewest networks that cover exactly the given addresses and networks."""
    networks = sorted(item if item._kind == "network" else ip_network(getattr(item, "ip", item)) for item in addresses)
    runs: list[list[int]] = []
    for network in networks:
        if not runs or network._first > runs[-1][1] + 1:
            runs.append([network._first, network._last])
        runs[-1][1] = max(runs[-1][1], network._last)
    return (network for first, last in runs for network in _covering(networks[0].version, first, last))


def get_mixed_type_key(obj: Any) -> Any:
    """A key for sorting addresses and networks together."""
    if isinstance(obj, _BaseNetwork):
        return obj.version, obj.network_address, obj.netmask
    return (obj.version, obj) if isinstance(obj, _Ordered) else NotImplemented
