"""The names of socket, and its conversions of addresses. Nothing can be connected."""

from enum import IntEnum, IntFlag

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_names = globals()
_refusal.enumeration(_names, IntEnum, "AddressFamily", "UNSPEC UNIX INET INET6=10", "AF_")
_refusal.enumeration(_names, IntEnum, "SocketKind", "STREAM=1 DGRAM RAW RDM SEQPACKET", "SOCK_")
_refusal.enumeration(_names, IntFlag, "MsgFlag", "OOB=1 PEEK TRUNC=32 DONTWAIT=64 WAITALL=256", "MSG_")
_refusal.enumeration(
    _names, IntFlag, "AddressInfo", "PASSIVE=1 CANONNAME NUMERICHOST=4 V4MAPPED=8 ALL=16 ADDRCONFIG=32", "AI_"
)
_names.update(
    _refusal.numbers("""SOL_SOCKET=1 SOL_TCP=6 SOMAXCONN=4096 SO_REUSEADDR=2 SO_TYPE SO_ERROR SO_BROADCAST=6 SO_SNDBUF
    SO_RCVBUF SO_KEEPALIVE SO_LINGER=13 SO_REUSEPORT=15 IPPROTO_IP=0 IPPROTO_ICMP IPPROTO_TCP=6 IPPROTO_UDP=17
    IPPROTO_IPV6=41 IPV6_V6ONLY=26 TCP_NODELAY=1 TCP_KEEPIDLE=4 TCP_KEEPINTVL TCP_KEEPCNT SHUT_RD=0 SHUT_WR SHUT_RDWR
    INADDR_ANY=0 AI_NUMERICSERV=1024 NI_NUMERICHOST=1 NI_NUMERICSERV NI_NOFQDN=4 NI_NAMEREQD=8 NI_DGRAM=16
    EAI_SYSTEM=-11 EAI_SERVICE=-8 EAI_FAMILY=-6 EAI_NODATA EAI_FAIL EAI_AGAIN EAI_NONAME EAI_BADFLAGS""")
)
_refusal.errors(_names, OSError, "gaierror herror")
_refusal.classes(_names, _refusal.NETWORK, "socket", "__init__ accept bind close connect listen recv send sendall")
_refusal.classes(_names, _refusal.NETWORK, "SocketIO")
_refusal.functions(
    _names,
    _refusal.NETWORK,
    """create_connection create_server fromfd getaddrinfo gethostbyaddr gethostbyname gethostbyname_ex getnameinfo
    getprotobyname getservbyname getservbyport if_indextoname if_nameindex if_nametoindex socketpair""",
)

SocketType = _names["socket"]
error, timeout = OSError, TimeoutError
has_ipv6 = False
_GLOBAL_DEFAULT_TIMEOUT = object()
_timeout = None


def getdefaulttimeout() -> float | None:
    return _timeout


def setdefaulttimeout(timeout: float | None, /) -> None:
    global _timeout
    _timeout = None if timeout is None else float(timeout)


def gethostname() -> str:
    return "sandbox"


def getfqdn(name: str = "") -> str:
    return name or gethostname()


def htons(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(2), "little")


def htonl(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(4), "little")


ntohs, ntohl = htons, htonl


def _address_class(family: int) -> Any:
    import ipaddress

    if family not in (2, 10):
        raise OSError(97, "Address family not supported by protocol")
    return ipaddress.IPv4Address if family == 2 else ipaddress.IPv6Address


def inet_pton(family: int, text: str, /) -> bytes:
    try:
        return _address_class(family)(text.replace("%", " ")).packed
    except ValueError:
        raise OSError("illegal IP address string passed to inet_pton") from None


def inet_ntop(family: int, packed: bytes, /) -> str:
    try:
        return str(_address_class(family)(bytes(packed)))
    except ValueError:
        raise ValueError("invalid length of packed IP address string") from None


def inet_aton(text: str, /) -> bytes:
    """Read one to four numbers in C's notation, of which the last fills the remaining bytes."""
    try:
        parts = [part if part.isalnum() and part.isascii() else "" for part in text.split(" ")[0].split(".")]
        *leading, last = [int(p, 16 if p[:2].lower() == "0x" else 8 if p[:1] == "0" else 10) for p in parts]
        if len(leading) < 4:
            return bytes(leading) + last.to_bytes(4 - len(leading))
    except ValueError, OverflowError:
        pass
    raise OSError("illegal IP address string passed to inet_aton")


def inet_ntoa(packed: bytes, /) -> str:
    if len(packed) != 4:
        raise OSError("packed IP wrong length")
    return ".".join(map(str, bytes(packed)))
