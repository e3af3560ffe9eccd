"""Binary data as text: Base16, Base32, Base64 and the Base85 family."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

__all__ = [
    "encode", "decode", "encodebytes", "decodebytes", "b64encode", "b64decode", "b32encode", "b32decode",
    "b32hexencode", "b32hexdecode", "b16encode", "b16decode", "b85encode", "b85decode", "a85encode", "a85decode",
    "z85encode", "z85decode", "standard_b64encode", "standard_b64decode", "urlsafe_b64encode", "urlsafe_b64decode",
]  # fmt: skip

MAXLINESIZE = 76
MAXBINSIZE = 57
bytes_types = (bytes, bytearray)

_DIGITS = b"0123456789"
_UPPER = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE32 = _UPPER + b"234567"
_BASE32_HEX = _DIGITS + _UPPER[:22]
_BASE85 = _DIGITS + _UPPER + _UPPER.lower() + b"!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = _DIGITS + _UPPER.lower() + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#"
_ASCII85 = bytes(range(33, 118))
_TO_URL_SAFE, _FROM_URL_SAFE = bytes.maketrans(b"+/", b"-_"), bytes.maketrans(b"-_", b"+/")


def _binary(data: Any) -> bytes:
    return data if type(data) is bytes else bytes(memoryview(data))


def _encoded(text: Any) -> bytes:
    if isinstance(text, str):
        if not text.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return text.encode()
    try:
        return _binary(text)
    except TypeError:
        kind = type(text).__name__
        raise TypeError(f"argument should be a bytes-like object or ASCII string, not {kind!r}") from None


def b64encode(s: bytes, altchars: bytes | None = None) -> bytes:
    """Encode in Base64; altchars stand for + and /."""
    text = binascii.b2a_base64(s, newline=False)
    if altchars is None:
        return text
    assert len(altchars) == 2, repr(altchars)
    return text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: bytes | str, altchars: bytes | str | None = None, validate: bool = False) -> bytes:
    """Decode Base64, skipping foreign characters unless validate is set."""
    text = s if type(s) is bytes else _encoded(s)
    if altchars is not None:
        pair = _encoded(altchars)
        assert len(pair) == 2, repr(pair)
        text = text.translate(bytes.maketrans(pair, b"+/"))
    return binascii.a2b_base64(text, strict_mode=True) if validate else binascii.a2b_base64(text)


def standard_b64encode(s: bytes) -> bytes:
    """Encode in Base64 with + and /."""
    return b64encode(s)


def standard_b64decode(s: bytes | str) -> bytes:
    """Decode Base64 with + and /."""
    return b64decode(s)


def urlsafe_b64encode(s: bytes) -> bytes:
    """Encode in Base64 with - and _."""
    return binascii.b2a_base64(s, newline=False).translate(_TO_URL_SAFE)


def urlsafe_b64decode(s: bytes | str) -> bytes:
    """Decode Base64 with - and _."""
    return binascii.a2b_base64(_encoded(s).translate(_FROM_URL_SAFE))


def _to_base32(data: bytes, alphabet: bytes) -> bytes:
    out = bytearray()
    for start in range(0, len(data), 5):
        group = int.from_bytes(data[start : start + 5].ljust(5, b"\0"))
        out += bytes([alphabet[group >> shift & 31] for shift in range(35, -1, -5)])
    return bytes(out[: (len(data) * 8 + 4) // 5].ljust(len(out), b"="))


def _from_base32(text: bytes, alphabet: bytes, casefold: bool) -> bytes:
    if len(text) % 8:
        raise binascii.Error("Incorrect padding")
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if digits.translate(None, alphabet):
        raise binascii.Error("Non-base32 digit found")
    if len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    size, spare_bits = divmod(5 * len(digits), 8)
    number = int(b"0" + digits.translate(bytes.maketrans(alphabet, _BASE32_HEX)), 32)
    return (number >> spare_bits).to_bytes(size)


def b32encode(s: bytes) -> bytes:
    """Encode in Base32."""
    return _to_base32(_binary(s), _BASE32)


def b32decode(s: bytes | str, casefold: bool = False, map01: bytes | str | None = None) -> bytes:
    """Decode Base32. With map01, the digit 0 is read as O, and 1 as that letter."""
    text = _encoded(s)
    if map01 is not None:
        letter = _encoded(map01)
        assert len(letter) == 1, repr(letter)
        text = text.replace(b"0", b"O").replace(b"1", letter)
    return _from_base32(text, _BASE32, casefold)


def b32hexencode(s: bytes) -> bytes:
    """Encode in Base32 with the digits 0 to V."""
    return _to_base32(_binary(s), _BASE32_HEX)


def b32hexdecode(s: bytes | str, casefold: bool = False) -> bytes:
    """Decode Base32 with the digits 0 to V."""
    return _from_base32(_encoded(s), _BASE32_HEX, casefold)


def b16encode(s: bytes) -> bytes:
    """Encode in upper-case hexadecimal."""
    return binascii.b2a_hex(s).upper()


def b16decode(s: bytes | str, casefold: bool = False) -> bytes:
    """Decode hexadecimal, which must be upper-case unless casefold is set."""
    text = _encoded(s)
    if (text.upper() if casefold else text).translate(None, _BASE32_HEX[:16]):
        raise binascii.Error("Non-base16 digit found")
    return binascii.a2b_hex(text)


def _to_base85(data: bytes, alphabet: bytes, pad: bool, short_forms: dict[bytes, bytes]) -> bytes:
    if pad:
        data += bytes(-len(data) % 4)
    out = bytearray()
    for start in range(0, len(data), 4):
        group = data[start : start + 4]
        if group in short_forms:
            out += short_forms[group]
        else:
            number = int.from_bytes(group.ljust(4, b"\0"))
            out += bytes([alphabet[number // 85**power % 85] for power in range(4, 3 - len(group), -1)])
    return bytes(out)


def _group_from_base85(digits: list[int], overflow: str) -> bytes:
    number = 0
    for digit in digits + [84] * (5 - len(digits)):
        number = number * 85 + digit
    if number >> 32:
        raise ValueError(overflow)
    return number.to_bytes(4)[: len(digits) - 1]


def _from_base85(text: bytes, alphabet: bytes, name: str) -> bytes:
    out = bytearray()
    for start in range(0, len(text), 5):
        digits = [alphabet.find(char) for char in text[start : start + 5]]
        if -1 in digits:
            raise ValueError(f"bad {name} character at position {start + digits.index(-1)}")
        out += _group_from_base85(digits, f"{name} overflow in hunk starting at byte {start}")
    return bytes(out)


def b85encode(b: bytes, pad: bool = False) -> bytes:
    """Encode in the Base85 of git."""
    return _to_base85(_binary(b), _BASE85, pad, {})


def b85decode(b: bytes | str) -> bytes:
    """Decode the Base85 of git."""
    return _from_base85(_encoded(b), _BASE85, "base85")


def z85encode(s: bytes) -> bytes:
    """Encode in the Base85 of ZeroMQ."""
    return _to_base85(_binary(s), _Z85, False, {})


def z85decode(s: bytes | str) -> bytes:
    """Decode the Base85 of ZeroMQ."""
    return _from_base85(_encoded(s), _Z85, "z85")


def a85encode(b: bytes, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False) -> bytes:
    """Encode in Ascii85; adobe frames the result with <~ and ~>."""
    short_forms = {bytes(4): b"z", b"    ": b"y"} if foldspaces else {bytes(4): b"z"}
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    text = opening + _to_base85(_binary(b), _ASCII85, pad, short_forms)
    if not wrapcol:
        return text + closing
    width = max(wrapcol, len(closing), 1)
    lines = [text[start : start + width] for start in range(0, len(text), width)]
    return b"\n".join(lines) + (b"\n" if adobe and len(lines[-1] + closing) > width else b"") + closing


def a85decode(
    b: bytes | str, *, foldspaces: bool = False, adobe: bool = False, ignorechars: bytes = b" \t\n\r\v"
) -> bytes:
    """Decode Ascii85."""
    text = _encoded(b)
    if adobe:
        if not text.endswith(b"~>"):
            raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[2 if text.startswith(b"<~") else 0 : -2]
    short_forms = {"z": bytes(4), "y": b"    "} if foldspaces else {"z": bytes(4)}
    out = bytearray()
    digits: list[int] = []
    for char in text:
        if 33 <= char < 118:
            digits.append(char - 33)
            if len(digits) == 5:
                out += _group_from_base85(digits, "Ascii85 overflow")
                digits = []
        elif chr(char) in short_forms:
            if digits:
                raise ValueError(f"{char:c} inside Ascii85 5-tuple")
            out += short_forms[chr(char)]
        elif char not in ignorechars:
            raise ValueError(f"Non-Ascii85 digit found: {char:c}")
    if digits:
        out += _group_from_base85(digits, "Ascii85 overflow")
    return bytes(out)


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
    return _binary(data)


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
