"""quopri: the quoted-printable encoding of mail."""

from binascii import a2b_qp, b2a_qp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["decode", "decodestring", "encode", "encodestring"]


def encodestring(s: bytes, quotetabs: bool = False, header: bool = False) -> bytes:
    return b2a_qp(s, quotetabs=quotetabs, header=header)


def decodestring(s: bytes, header: bool = False) -> bytes:
    return a2b_qp(s, header=header)


def encode(input: Any, output: Any, quotetabs: bool, header: bool = False) -> None:
    output.write(encodestring(input.read(), quotetabs, header))


def decode(input: Any, output: Any, header: bool = False) -> None:
    output.write(decodestring(input.read(), header))
