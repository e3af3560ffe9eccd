"""Binary data as text: Base16, Base32, Base64 and the Base85 family."""

import binascii

from _base64 import from_ascii85 as _from_ascii85
from _base64 import to_ascii85 as _to_ascii85

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

__all__ = [  # noqa: F822
    "encode", "decode", "encodebytes", "decodebytes", "b64encode", "b64decode", "b32encode", "b32decode",
    "b32hexencode", "b32hexdecode", "b16encode", "b16decode", "b85encode", "b85decode", "a85encode", "a85decode",
    "z85encode", "z85decode", "standard_b64encode", "standard_b64decode", "urlsafe_b64encode", "urlsafe_b64decode",
]  # fmt: skip

MAXLINESIZE = 76
MAXBINSIZE = 57
bytes_types = (bytes, bytearray)


def a85encode(b: bytes, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False) -> bytes:
    """Encode in Ascii85; adobe frames the result with <~ and ~>."""
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    text = opening + _to_ascii85(b, bool(foldspaces), bool(pad))
    if not wrapcol:
        return text + closing
    width = max(wrapcol, len(closing), 1)
    lines = [text[start : start + width] for start in range(0, len(text), width)]
    return b"\n".join(lines) + (b"\n" if adobe and len(lines[-1] + closing) > width else b"") + closing


def a85decode(
    b: bytes | str, *, foldspaces: bool = False, adobe: bool = False, ignorechars: bytes = b" \t\n\r\v"
) -> bytes:
    """Decode Ascii85."""
    return _from_ascii85(b, bool(foldspaces), bool(adobe), ignorechars)


def _single_bytes(data: Any) -> bytes:
    kind = type(data).__name__
    try:
        view = memoryview(data)
    except TypeError as error:
        raise TypeError(f"expected bytes-like object, not {kind}") from error
    if view.format not in "cbB":
        raise TypeError(f"expected single byte elements, not {view.format!r} from {kind}")
    if view.ndim != 1:
        raise TypeError(f"expected 1-D data, not {view.ndim}-D data from {kind}")
    return data if type(data) is bytes else view.tobytes()


def encodebytes(s: bytes) -> bytes:
    """Encode in Base64, in lines of 76 characters as MIME wants."""
    data = _single_bytes(s)
    return b"".join([binascii.b2a_base64(data[at : at + MAXBINSIZE]) for at in range(0, len(data), MAXBINSIZE)])


def decodebytes(s: bytes) -> bytes:
    """Decode lines of Base64."""
    return binascii.a2b_base64(_single_bytes(s))


def encode(input: BinaryIO, output: BinaryIO) -> None:
    """Write one file to another as lines of Base64."""
    if data := input.read():
        output.write(encodebytes(data))


def decode(input: BinaryIO, output: BinaryIO) -> None:
    """Write a file of Base64 lines to another, decoded."""
    while line := input.readline():
        output.write(binascii.a2b_base64(line))
