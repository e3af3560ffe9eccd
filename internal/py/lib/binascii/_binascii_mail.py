"""Quoted-printable and uuencoding, for binascii."""

import binascii

_HEX_DIGITS = b"0123456789ABCDEFabcdef"
_LINE_LIMIT = 76


def _ascii(data: bytes | str) -> bytes:
    if not isinstance(data, str):
        return bytes(memoryview(data))
    if not data.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return data.encode()


def a2b_qp(data: bytes | str, header: bool = False) -> bytes:
    """Decode quoted-printable data."""
    data = _ascii(data)
    out = bytearray()
    at = 0
    while True:
        sign = data.find(b"=", at)
        plain = data[at:] if sign < 0 else data[at:sign]
        out += plain.replace(b"_", b" ") if header else plain
        code = data[sign + 1 : sign + 3]
        if sign < 0 or not code:
            return bytes(out)
        if code[0] in b"\r\n":
            at = data.find(b"\n", sign) + 1 or len(data)
        elif len(code) == 2 and not code.strip(_HEX_DIGITS):
            out.append(int(code, 16))
            at = sign + 3
        else:
            out += b"="
            at = sign + (2 if code[:1] == b"=" else 1)


def b2a_qp(data: bytes, quotetabs: bool = False, istext: bool = True, header: bool = False) -> bytes:
    """Encode data as quoted-printable."""
    data = bytes(memoryview(data))
    newline = b"\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else b"\n"
    out = bytearray()
    column = 0
    for at, byte in enumerate(data):
        following = data[at + 1 : at + 2]
        if istext and byte == 13 and following == b"\n":
            continue
        if istext and byte == 10:
            if out[-1:] in (b" ", b"\t"):
                out[-1:] = b"=%02X" % out[-1]
            out += newline
            column = 0
            continue
        if byte in b" \t":
            quoted = quotetabs or not following
        elif byte == 46:
            quoted = column == 0 and following in (b"", b"\n", b"\r", b"\0")
        else:
            quoted = not (32 < byte < 127 or istext and byte == 13) or byte == 61 or header and byte == 95
        piece = b"=%02X" % byte if quoted else b"_" if header and byte == 32 else bytes([byte])
        if column + len(piece) >= _LINE_LIMIT and (quoted or following not in (b"", b"\n")):
            out += b"=" + newline
            column = 0
        out += piece
        column += len(piece)
    return bytes(out)


def b2a_uu(data: bytes, /, *, backtick: bool = False) -> bytes:
    """Uuencode one line."""
    data = bytes(memoryview(data))
    if len(data) > 45:
        raise binascii.Error("At most 45 bytes at once")
    padded = data + bytes(-len(data) % 3)
    bits = int.from_bytes(padded)
    digits = [len(data), *(bits >> shift & 63 for shift in range(8 * len(padded) - 6, -1, -6))]
    line = bytes(32 + digit for digit in digits) + b"\n"
    return line.replace(b" ", b"`") if backtick else line


def a2b_uu(data: bytes | str, /) -> bytes:
    """Decode one uuencoded line."""
    data = _ascii(data) or b"\0"
    size = (data[0] - 32) & 63
    count = (size * 8 + 5) // 6
    bits = 0
    for char in data[1 : 1 + count].replace(b"\r", b" ").replace(b"\n", b" ").ljust(count):
        if not 32 <= char <= 96:
            raise binascii.Error("Illegal char")
        bits = bits << 6 | (char - 32) & 63
    if data[1 + count :].strip(b" `\r\n"):
        raise binascii.Error("Trailing garbage")
    return (bits >> (6 * count - 8 * size)).to_bytes(size)
