"""The registry of encodings and error handlers, and the base classes of codecs."""

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any, Self

    type Converter = Callable[..., tuple[Any, int]]
    type Handler = Callable[[Any], tuple[Any, int]]

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = BOM32_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = BOM32_BE = b"\xfe\xff"
BOM_UTF32 = BOM_UTF32_LE = BOM64_LE = b"\xff\xfe\0\0"
BOM_UTF32_BE = BOM64_BE = b"\0\0\xfe\xff"


class CodecInfo(tuple):
    """The functions and classes of one encoding."""

    name: Any
    encode: Any
    decode: Any
    streamreader: Any
    streamwriter: Any
    incrementalencoder: Any
    incrementaldecoder: Any
    _is_text_encoding = True

    def __new__(
        cls,
        encode: Converter,
        decode: Converter,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: str | None = None,
        *,
        _is_text_encoding: bool | None = None,
    ) -> Self:
        info = super().__new__(cls, (encode, decode, streamreader, streamwriter))
        info.encode, info.decode, info.streamreader, info.streamwriter = info
        info.incrementalencoder, info.incrementaldecoder, info.name = incrementalencoder, incrementaldecoder, name
        info._is_text_encoding = _is_text_encoding is not False
        return info

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        kind = type(self)
        return f"<{kind.__module__}.{kind.__qualname__} object for encoding {self.name} at {id(self):#x}>"


_searches: list[Callable[[str], Any]] = []
_found: dict[str, Any] = {}
_handlers: dict[str, Handler] = {}


def register(search_function: Callable[[str], Any], /) -> None:
    """Add a function that returns the CodecInfo for a name, or None."""
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _searches.append(search_function)


def unregister(search_function: Callable[[str], Any], /) -> None:
    """Undo register."""
    if search_function in _searches:
        _searches.remove(search_function)
        _found.clear()


def _search(encoding: str) -> Any:
    import _codecs_builtin

    try:
        return _codecs_builtin.find(encoding)
    except LookupError:
        for search in _searches:
            if (info := search(encoding.lower().replace(" ", "_").replace("-", "_"))) is not None:
                if not isinstance(info, tuple) or len(info) != 4:
                    raise TypeError("codec search functions must return 4-tuples") from None
                return info
        raise


def lookup(encoding: str, /) -> CodecInfo:
    """Return the codec with a name, or raise LookupError."""
    if not isinstance(encoding, str):
        raise TypeError(f"lookup() argument must be str, not {'None' if encoding is None else type(encoding).__name__}")
    if encoding not in _found:
        _found[encoding] = _search(encoding)
    return _found[encoding]


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Encode with any codec, including those such as hex that are not for text."""
    return lookup(encoding)[0](obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Decode with any codec, including those such as hex that are not for text."""
    return lookup(encoding)[1](obj, errors)[0]


def _convert_text(verb: str, wanted: type, obj: Any, encoding: str, errors: str) -> Any:
    if not getattr(lookup(encoding), "_is_text_encoding", True):
        raise LookupError(f"{encoding!r} is not a text encoding; use codecs.{verb}() to handle arbitrary codecs")
    result = (encode if wanted is bytes else decode)(obj, encoding, errors)
    if not isinstance(result, wanted):
        raise TypeError(
            f"{encoding!r} {verb}r returned {type(result).__name__!r} instead of {wanted.__name__!r}; "
            f"use codecs.{verb}() to {verb} to arbitrary types"
        )
    return result


def _encode_text(text: str, encoding: str, errors: str) -> bytes:
    """Serve str.encode for an encoding that is not native."""
    return _convert_text("encode", bytes, text, encoding, errors)


def _decode_text(data: bytes, encoding: str, errors: str) -> str:
    """Serve bytes.decode for an encoding that is not native."""
    return _convert_text("decode", str, data, encoding, errors)


def register_error(errors: str, handler: Handler, /) -> None:
    """Name a function that takes a UnicodeError, and returns a replacement and the index to go on from."""
    if not callable(handler):
        raise TypeError("handler must be callable")
    _handlers[errors] = handler


def lookup_error(name: str, /) -> Handler:
    """Return the error handler with a name."""
    import _codecs_builtin

    if handler := _handlers.get(name) or _codecs_builtin.HANDLERS.get(name):
        return handler
    raise LookupError(f"unknown error handler name {name!r}")


_ON_DEMAND = """
    strict_errors ignore_errors replace_errors backslashreplace_errors namereplace_errors xmlcharrefreplace_errors
    charmap_build charmap_decode charmap_encode
    ascii_encode ascii_decode latin_1_encode latin_1_decode escape_encode escape_decode utf_8_encode utf_8_decode
    unicode_escape_encode unicode_escape_decode raw_unicode_escape_encode raw_unicode_escape_decode
    utf_16_encode utf_16_decode utf_16_le_encode utf_16_le_decode utf_16_be_encode utf_16_be_decode
    utf_32_encode utf_32_decode utf_32_le_encode utf_32_le_decode utf_32_be_encode utf_32_be_decode
""".split()


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'codecs' has no attribute {name!r}")
    import _codecs_builtin

    return globals().setdefault(name, _codecs_builtin.function_named(name))


def __dir__() -> list[str]:
    return sorted({*globals(), *_ON_DEMAND})


def getencoder(encoding: str) -> Converter:
    return lookup(encoding).encode


def getdecoder(encoding: str) -> Converter:
    return lookup(encoding).decode


def getreader(encoding: str) -> type[StreamReader]:
    return lookup(encoding).streamreader


def getwriter(encoding: str) -> type[StreamWriter]:
    return lookup(encoding).streamwriter


def getincrementalencoder(encoding: str) -> type[IncrementalEncoder]:
    if factory := lookup(encoding).incrementalencoder:
        return factory
    raise LookupError(encoding)


def getincrementaldecoder(encoding: str) -> type[IncrementalDecoder]:
    if factory := lookup(encoding).incrementaldecoder:
        return factory
    raise LookupError(encoding)


def _convert_each(convert: Callable[..., Any], pieces: Iterable[Any], nothing: Any) -> Iterator[Any]:
    yield from filter(None, map(convert, pieces))
    if last := convert(nothing, True):
        yield last


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict", **kwargs: Any) -> Iterator[bytes]:
    """Encode a text that comes in pieces."""
    yield from _convert_each(getincrementalencoder(encoding)(errors, **kwargs).encode, iterator, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict", **kwargs: Any) -> Iterator[str]:
    """Decode bytes that come in pieces."""
    yield from _convert_each(getincrementaldecoder(encoding)(errors, **kwargs).decode, iterator, b"")


def make_identity_dict(rng: Iterable[int]) -> dict[int, int]:
    return {code: code for code in rng}


def make_encoding_map(decoding_map: Mapping[Any, Any]) -> dict[Any, Any]:
    """Invert a mapping; a value that occurs twice maps to None."""
    inverse: dict[Any, Any] = {}
    for code, char in decoding_map.items():
        inverse[char] = None if char in inverse else code
    return inverse


class Codec:
    """The base of stateless codecs, whose methods return (output, length consumed)."""

    def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError


class _Incremental:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def reset(self) -> None:
        """Forget the input so far."""

    def setstate(self, state: Any) -> None:
        """Return to what getstate reported."""


class IncrementalEncoder(_Incremental):
    """The base of encoders that take their input in pieces."""

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> Any:
        return 0


class IncrementalDecoder(_Incremental):
    """The base of decoders that take their input in pieces."""

    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> tuple[bytes, int]:
        return b"", 0


class BufferedIncrementalEncoder(IncrementalEncoder):
    """Holds the input that a subclass's _buffer_encode did not consume."""

    buffer = ""
    _buffer_encode: Converter

    def encode(self, input: Any, final: bool = False) -> Any:
        text = self.buffer + input
        output, consumed = self._buffer_encode(text, self.errors, final)
        self.buffer = text[consumed:]
        return output

    def reset(self) -> None:
        self.buffer = ""

    def getstate(self) -> Any:
        return self.buffer or 0

    def setstate(self, state: Any) -> None:
        self.buffer = state or ""


class BufferedIncrementalDecoder(IncrementalDecoder):
    """Holds the input that a subclass's _buffer_decode did not consume."""

    buffer = b""
    _buffer_decode: Converter

    def decode(self, input: Any, final: bool = False) -> Any:
        data = self.buffer + input
        output, consumed = self._buffer_decode(data, self.errors, final)
        self.buffer = data[consumed:]
        return output

    def reset(self) -> None:
        self.buffer = b""

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, 0

    def setstate(self, state: Any) -> None:
        self.buffer = state[0]


class _AroundStream:
    """Passes whatever it lacks on to its stream."""

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors
        self.reset()

    def reset(self) -> None:
        """Forget the codec's state."""

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "stream"), name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stream.close()


class StreamWriter(_AroundStream, Codec):
    """Encodes what is written to a binary stream."""

    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Iterable[str]) -> None:
        self.write("".join(list))

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if (offset, whence) == (0, 0):
            self.reset()


class StreamReader(_AroundStream, Codec):
    """Decodes what is read from a binary stream."""

    charbuffertype: Any = str

    def reset(self) -> None:
        self.bytebuffer, self.charbuffer = b"", self.charbuffertype()

    def _fetch(self, size: int) -> bool:
        fresh = self.stream.read() if size < 0 else self.stream.read(size)
        if data := self.bytebuffer + fresh:
            text, consumed = self.decode(data, self.errors)
            self.bytebuffer = data[consumed:]
            self.charbuffer += text
        return bool(fresh)

    def _take(self, count: int) -> Any:
        text, self.charbuffer = self.charbuffer[:count], self.charbuffer[count:]
        return text

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> Any:
        """Return up to chars characters, reading size bytes at a time."""
        wanted = size if chars < 0 else chars
        while (wanted < 0 or len(self.charbuffer) < wanted) and self._fetch(size):
            pass
        return self._take(len(self.charbuffer) if wanted < 0 else wanted)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        # Only the start of a second line proves that the first has its whole line break.
        step = 128
        while len(lines := self.charbuffer.splitlines(True)) < 2 and self._fetch(step):
            step *= 2
        length = len(lines[0]) if lines else 0
        line = self._take(min(length, size) if size and size > 0 else length)
        return line if keepends or not line else line.splitlines()[0]

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> list[Any]:
        return self.read().splitlines(keepends)

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration


class StreamReaderWriter(_AroundStream):
    """A reader and a writer on one stream."""

    encoding = "unknown"

    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)
        super().__init__(stream, errors)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def read(self, size: int = -1) -> Any:
        return self.reader.read(size)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readline(size, keepends)

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> list[Any]:
        return self.read().splitlines(keepends)

    def write(self, data: Any) -> None:
        self.writer.write(data)

    def writelines(self, list: Iterable[Any]) -> None:
        for line in list:
            self.write(line)

    def seek(self, offset: int, whence: int = 0) -> None:
        self.writer.seek(offset, whence)
        self.reader.reset()

    __iter__, __next__ = vars(StreamReader)["__iter__"], vars(StreamReader)["__next__"]


class StreamRecoder(StreamReaderWriter):
    """Reads and writes bytes of one encoding, on a stream that holds another."""

    data_encoding = file_encoding = "unknown"

    def __init__(
        self, stream: Any, encode: Converter, decode: Converter, Reader: Any, Writer: Any, errors: str = "strict"
    ) -> None:
        super().__init__(stream, Reader, Writer, errors)
        self.encode, self.decode = encode, decode

    def read(self, size: int = -1) -> Any:
        return self.encode(super().read(size), self.errors)[0]

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        line = super().readline(size, keepends)
        return self.encode(line, self.errors)[0] if line else b""

    def write(self, data: Any) -> None:
        super().write(self.decode(data, self.errors)[0])


def EncodedFile(
    file: Any, data_encoding: str, file_encoding: str | None = None, errors: str = "strict"
) -> StreamRecoder:
    """Wrap a file in file_encoding, so that it reads and writes bytes in data_encoding."""
    file_encoding = file_encoding or data_encoding
    outer, inner = lookup(data_encoding), lookup(file_encoding)
    recoder = StreamRecoder(file, outer.encode, outer.decode, inner.streamreader, inner.streamwriter, errors)
    recoder.data_encoding, recoder.file_encoding = data_encoding, file_encoding
    return recoder


def open(
    filename: Any, mode: str = "r", encoding: str | None = None, errors: str = "strict", buffering: int = -1
) -> Any:
    """Open a file whose text is converted, but whose line breaks are not."""
    if encoding is None:
        return builtins.open(filename, mode, buffering)
    info = lookup(encoding)
    file = builtins.open(filename, mode.replace("b", "") + "b", buffering)
    wrapped = StreamReaderWriter(file, info.streamreader, info.streamwriter, errors)
    wrapped.encoding = encoding
    return wrapped
