"""The codecs and error handlers that come with the codecs module."""

import codecs

import _codecs_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UNKNOWN_ORDER, _LITTLE_ENDIAN, _BIG_ENDIAN = 0, -1, 1


class _Encoder(codecs.IncrementalEncoder):
    codec: str
    state = 0

    def encode(self, input: str, final: bool = False) -> bytes:
        output, self.state = native.encode(self.codec, self.errors, input, self.state, bool(final))
        return output

    def reset(self) -> None:
        self.state = 0

    def getstate(self) -> int:
        return self.state >> 1 if self.state else {"utf-8-sig": 1, "utf-16": 2, "utf-32": 2}.get(self.codec, 0)

    def setstate(self, state: int | str) -> None:
        self.state = 0 if state and self.codec.startswith("utf") else int(state) << 1 | 1


class _Decoding:
    """Remembers the byte order, or what the escape sequences have chosen, from one piece to the next."""

    codec: str
    order = _UNKNOWN_ORDER

    def _buffer_decode(self, input: Any, errors: str, final: bool) -> tuple[str, int]:
        text, consumed, self.order = native.decode(self.codec, errors, input, bool(final), self.order, False)
        return text, consumed


class _Decoder(_Decoding, codecs.BufferedIncrementalDecoder):
    def _orders(self) -> tuple[int, ...] | range:
        """Return the order that each number in a state stands for."""
        if self.codec in ("utf-16", "utf-32"):
            return _LITTLE_ENDIAN, _BIG_ENDIAN, _UNKNOWN_ORDER
        return (_LITTLE_ENDIAN, _UNKNOWN_ORDER) if self.codec == "utf-8-sig" else range(1 << 16)

    def reset(self) -> None:
        self.buffer, self.order = b"", _UNKNOWN_ORDER

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, self._orders().index(self.order)

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, self.order = state[0], self._orders()[state[1]]


class _Reader(_Decoding, codecs.StreamReader):
    def decode(self, input: bytes, errors: str = "strict") -> tuple[str, int]:
        return self._buffer_decode(input, errors, False)

    def reset(self) -> None:
        super().reset()
        self.order = _UNKNOWN_ORDER


class _Writer(codecs.StreamWriter):
    codec: str
    state = 0

    def encode(self, input: str, errors: str = "strict") -> tuple[bytes, int]:
        output, self.state = native.encode(self.codec, errors, input, self.state, False)
        return output, len(input)

    def reset(self) -> None:
        self.state &= ~1  # a byte order mark is due again, but an escape sequence still holds


def _text_codec(name: str, final_by_default: bool = True) -> codecs.CodecInfo:
    def encode(input: str, errors: str | None = None) -> tuple[bytes, int]:
        return native.encode(name, errors, input, 0, True)[0], len(input)

    def decode(input: Any, errors: str | None = None, final: bool = final_by_default) -> tuple[str, int]:
        return native.decode(name, errors, input, bool(final), _UNKNOWN_ORDER, True)[:2]

    def bound(title: str, base: type) -> Any:
        return type(title, (base,), {"codec": name, "__module__": "encodings." + name.replace("-", "_")})

    reader, writer = bound("StreamReader", _Reader), bound("StreamWriter", _Writer)
    encoder, decoder = bound("IncrementalEncoder", _Encoder), bound("IncrementalDecoder", _Decoder)
    return codecs.CodecInfo(encode, decode, reader, writer, encoder, decoder, name)


def _rotate(text: str) -> str:
    letters = "abcdefghijklmnopqrstuvwxyz"
    rotated = letters[13:] + letters[:13]
    return str.translate(text, str.maketrans(letters + letters.upper(), rotated + rotated.upper()))


def _to_utf7(text: str) -> bytes:
    import base64
    import re

    def shifted(run: Any) -> str:
        if run[0] == "+":
            return "+-"
        digits = base64.b64encode(run[0].encode("utf-16-be", "surrogatepass")).decode().rstrip("=")
        return (
            "+" + digits + "-" * bool(re.match(r"[A-Za-z0-9/-]|$", text[run.end() : run.end() + 1].replace("\n", " ")))
        )

    return re.sub(r"\+|[^\t\n\r -*,-\[\]-}]+(?:\+[^\t\n\r -*,-\[\]-}]*)*", shifted, text).encode()


def _from_utf7(data: Any) -> str:
    import base64
    import re

    def unshifted(run: Any) -> str:
        try:
            units = base64.b64decode(run[1] + "==")
            return "+" if run[0] == "+-" else units.decode("utf-16-be", "surrogatepass")
        except ValueError:
            raise UnicodeDecodeError("utf7", bytes(data), *run.span(), "partial character in shift sequence") from None  # type: ignore[call-arg]

    return re.sub(r"\+([A-Za-z0-9+/]*)-?", unshifted, bytes(data).decode("ascii"))


def _transform(name: str) -> codecs.CodecInfo:
    """Make a codec from two functions. Given pieces, it converts everything at the end."""
    import base64
    import binascii
    import zlib

    import _codecs_domains as domains

    directions: dict[str, tuple[Any, Any]] = {
        "hex": (binascii.b2a_hex, binascii.a2b_hex),
        "base64": (base64.encodebytes, base64.decodebytes),
        "quopri": (lambda data: binascii.b2a_qp(data, quotetabs=True), binascii.a2b_qp),
        "zlib": (zlib.compress, zlib.decompress),
        "rot-13": (_rotate, _rotate),
        "utf-7": (_to_utf7, _from_utf7),
        "idna": (domains.to_idna, domains.from_idna),
        "punycode": (domains.to_punycode, domains.from_punycode),
    }
    is_text = name in ("idna", "punycode", "utf-7")
    forward, backward = directions[name]

    class Transform(codecs.Codec):
        def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
            return forward(input), len(input)

        def decode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
            return backward(input), len(input)

    class IncrementalEncoder(codecs.IncrementalEncoder):
        held: Any = None

        def encode(self, input: Any, final: bool = False) -> Any:
            return _at_end(self, forward, input, final) or ("" if name == "rot-13" else b"")

    class IncrementalDecoder(codecs.IncrementalDecoder):
        held: Any = None

        def decode(self, input: Any, final: bool = False) -> Any:
            return _at_end(self, backward, input, final) or ("" if is_text or name == "rot-13" else b"")

    reader: Any = type("StreamReader", (Transform, codecs.StreamReader), {"charbuffertype": str if is_text else bytes})
    writer: Any = type("StreamWriter", (Transform, codecs.StreamWriter), {})
    whole: Any = Transform()
    return codecs.CodecInfo(
        whole.encode,
        whole.decode,
        reader,
        writer,
        IncrementalEncoder,
        IncrementalDecoder,
        name,
        _is_text_encoding=is_text,
    )


def _at_end(holder: Any, convert: Callable[[Any], Any], piece: Any, final: bool) -> Any:
    everything = piece if not holder.held else holder.held + piece if piece else holder.held
    holder.held = None if final else everything
    return convert(everything) if final else None


_TRANSFORMS = {
    "hex": "hex", "base64": "base64", "quopri": "quopri", "quotedprintable": "quopri", "zlib": "zlib", "zip": "zlib",
    "rot13": "rot-13", "idna": "idna", "punycode": "punycode", "utf7": "utf-7", "u7": "utf-7",
}  # fmt: skip
_made: dict[str, codecs.CodecInfo] = {}


# Encodings that can be looked up but not used. chardet, which requests and bs4 import, looks each one up.
_ONLY_NAMED = "euc_jis_2004 euc_jisx0213 iso2022_jp_2004 iso2022_jp_3 johab shift_jis_2004 shift_jisx0213".split()


def _only_named(name: str) -> codecs.CodecInfo:
    def refuse(*args: Any, **kwargs: Any) -> Any:
        native.canonical_name(name)  # which raises LookupError, with advice

    return codecs.CodecInfo(refuse, refuse, refuse, refuse, refuse, refuse, name)


def find(encoding: str) -> codecs.CodecInfo:
    """Return a built-in codec, or raise LookupError."""
    transform = _TRANSFORMS.get("".join(filter(str.isalnum, encoding.lower())).removesuffix("codec"))
    if (name := encoding.lower().replace("-", "_")) in _ONLY_NAMED:
        return _only_named(name)
    name = transform or native.canonical_name(encoding)
    if name not in _made:
        _made[name] = _transform(name) if transform else _text_codec(name)
    return _made[name]


def _strict(error: BaseException) -> Any:
    if not isinstance(error, BaseException):
        raise TypeError("codec must pass exception instance")
    raise error


def _handler(name: str) -> Callable[[Any], tuple[Any, int]]:
    """Make the function form of a native handler, by running it on the offending part alone."""

    def handle(error: Any) -> tuple[Any, int]:
        encodes_only = name in ("xmlcharrefreplace", "namereplace")
        if not isinstance(error, UnicodeEncodeError if encodes_only else (UnicodeEncodeError, UnicodeDecodeError)):
            raise TypeError(f"don't know how to handle {type(error).__name__} in error callback")
        failure: Any = error
        part = failure.object[failure.start : failure.end]
        if name == "ignore":
            return "", failure.end
        if name == "replace":
            return "?" * len(part) if isinstance(part, str) else "\ufffd", failure.end
        if name == "backslashreplace" and not isinstance(part, str):
            return "".join([f"\\x{byte:02x}" for byte in part]), failure.end
        try:
            if name == "surrogatepass" and not isinstance(part, str):
                size = len("\ud800".encode(failure.encoding, name))
                return failure.object[failure.start :][:size].decode(failure.encoding, name), failure.start + size
            if not isinstance(part, str):
                return part.decode("ascii", name), failure.end
            output = part.encode(failure.encoding if name == "surrogatepass" else "ascii", name)
        except UnicodeError:
            raise failure from None
        return output if name.startswith("surrogate") else output.decode(), failure.end

    return handle


HANDLERS = {"strict": _strict} | {
    name: _handler(name)
    for name in "ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape surrogatepass".split()
}


def _escape_encode(data: bytes, errors: str | None = None) -> tuple[bytes, int]:
    return data.decode("latin-1").encode("unicode-escape").replace(b"'", b"\\'"), len(data)


def _escape_decode(data: bytes | str, errors: str | None = None) -> tuple[bytes, int]:
    raw = data.encode() if isinstance(data, str) else bytes(data)
    # Bytes have no \u, \U or \N escapes, so those backslashes are doubled.
    parts = raw.split(b"\\\\")
    for letter in (b"\\u", b"\\U", b"\\N"):
        parts = [part.replace(letter, b"\\" + letter) for part in parts]
    text = b"\\\\".join(parts).decode("unicode-escape", errors or "strict")
    return bytes([ord(char) & 0xFF for char in text]), len(raw)


def _by_table(input: Any, errors: str | None, convert: Any, failure: Any) -> Any:
    """Yield what convert makes of each item, or where that is None, what the error handler does."""
    at = 0
    while at < len(input):
        if (made := convert(input[at])) is None:
            error = failure("charmap", input, at, at + 1, "character maps to <undefined>")
            made, at = codecs.lookup_error(errors or "strict")(error)
        else:
            at += 1
        yield made


def _entry(table: Any, key: int) -> Any:
    try:
        return table[key]
    except LookupError:
        return None


def _charmap_decode(data: Any, errors: str | None = None, mapping: Any = None) -> tuple[str, int]:
    def convert(byte: int) -> Any:
        found = byte if mapping is None else _entry(mapping, byte)
        return None if found in ("\ufffe", 0xFFFE) else chr(found) if isinstance(found, int) else found

    return "".join(_by_table(bytes(data), errors, convert, UnicodeDecodeError)), len(data)


def _charmap_encode(text: str, errors: str | None = None, mapping: Any = None) -> tuple[bytes, int]:
    def convert(character: str) -> Any:
        found = _entry(range(256) if mapping is None else mapping, ord(character))
        return bytes([found]) if isinstance(found, int) else found

    parts = _by_table(text, errors, convert, UnicodeEncodeError)
    return b"".join([_charmap_encode(p, None, mapping)[0] if isinstance(p, str) else p for p in parts]), len(text)


def _charmap_build(table: str) -> dict[int, int]:
    return {ord(character): byte for byte, character in enumerate(table) if character != "\ufffe"}


def function_named(name: str) -> Any:
    """Return the function behind a name such as replace_errors or utf_8_decode."""
    stem, _, kind = name.rpartition("_")
    if kind == "errors":
        return HANDLERS[stem]
    if stem == "charmap":
        return globals()["_" + name]
    if stem == "escape":
        return _escape_encode if kind == "encode" else _escape_decode
    return getattr(_text_codec(native.canonical_name(stem), not stem.startswith("utf")), kind)
