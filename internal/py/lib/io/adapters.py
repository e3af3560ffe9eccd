"""The rarely used classes of the io module."""

import io
from abc import ABCMeta, abstractmethod
from types import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _offers(cls: type, method: str) -> Any:
    return True if getattr(cls, method, None) is not None else NotImplemented


class Reader(metaclass=ABCMeta):
    """Anything with a read method."""

    __module__ = "io"
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    @abstractmethod
    def read(self, size: Any = ..., /) -> Any: ...

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return _offers(other, "read") if cls is Reader else NotImplemented


class Writer(metaclass=ABCMeta):
    """Anything with a write method."""

    __module__ = "io"
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    @abstractmethod
    def write(self, data: Any, /) -> int: ...

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return _offers(other, "write") if cls is Writer else NotImplemented


class BufferedRWPair(io.BufferedIOBase):
    """One stream that reads from one raw stream and writes to another."""

    __module__ = "_io"

    def __init__(self, reader: Any, writer: Any, buffer_size: int = io.DEFAULT_BUFFER_SIZE, /) -> None:
        self._source = io.BufferedReader(reader, buffer_size)
        self._sink = io.BufferedWriter(writer, buffer_size)

    def read(self, size: int | None = -1, /) -> bytes:
        return self._source.read(size)

    def read1(self, size: int = -1, /) -> bytes:
        return self._source.read1(size)

    def peek(self, size: int = 0, /) -> bytes:
        return self._source.peek(size)

    def write(self, data: Any, /) -> int:
        return self._sink.write(data)

    def flush(self) -> None:
        self._sink.flush()

    def readable(self) -> bool:
        return self._source.readable()

    def writable(self) -> bool:
        return self._sink.writable()

    def close(self) -> None:
        with self._source:
            self._sink.close()

    @property
    def closed(self) -> bool:
        return self._sink.closed


class IncrementalNewlineDecoder:
    """Wraps a decoder so that it never splits a CR LF, and optionally turns every line ending into LF."""

    __module__ = "_io"

    def __init__(self, decoder: Any, translate: bool, errors: str = "strict") -> None:
        self._decoder = decoder
        self._translate = translate
        self._held = ""
        self._endings: set[str] = set()

    def decode(self, input: Any, final: bool = False) -> str:
        text = self._held + (input if self._decoder is None else self._decoder.decode(input, final))
        self._held = "\r" if text.endswith("\r") and not final else ""
        text = text.removesuffix(self._held)
        unpaired = text.replace("\r\n", "")
        self._endings.update(ending for ending in "\r\n" if ending in unpaired)
        if unpaired != text:
            self._endings.add("\r\n")
        return text.replace("\r\n", "\n").replace("\r", "\n") if self._translate else text

    def getstate(self) -> tuple[bytes, int]:
        pending, flags = (b"", 0) if self._decoder is None else self._decoder.getstate()
        return pending, flags * 2 + len(self._held)

    def setstate(self, state: tuple[bytes, int], /) -> None:
        self._held = "\r" * (state[1] % 2)
        if self._decoder is not None:
            self._decoder.setstate((state[0], state[1] // 2))

    def reset(self) -> None:
        self._held = ""
        self._endings.clear()
        if self._decoder is not None:
            self._decoder.reset()

    @property
    def newlines(self) -> Any:
        met = tuple(ending for ending in ("\r", "\n", "\r\n") if ending in self._endings)
        return met[0] if len(met) == 1 else met or None
