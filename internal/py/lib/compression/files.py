"""What bz2 and lzma share: a file of compressed streams, one after another."""

import builtins
import io

import _archive_writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PIECE = 64 * 1024


class _Streams(io.RawIOBase):
    """The content of a file. It unpacks only as much as is asked for, and ignores what follows the last stream."""

    def __init__(self, file: Any, new_decompressor: Callable[[], Any], damage: type[Exception]) -> None:
        self._file, self._new_decompressor, self._damage = file, new_decompressor, damage
        self._restart()

    def _restart(self) -> None:
        self._decompressor, self._position, self._at_end = self._new_decompressor(), 0, False

    def _next_stream(self, size: int) -> bytes:
        if packed := self._decompressor.unused_data or self._file.read(_PIECE):
            self._decompressor = self._new_decompressor()
            try:
                return self._decompressor.decompress(packed, size)
            except self._damage:
                pass
        self._at_end = True
        return b""

    def read(self, size: int = -1, /) -> bytes:
        if size < 0:
            return self.readall()
        data = b""
        while size and not data and not self._at_end:
            if self._decompressor.eof:
                data = self._next_stream(size)
            elif not self._decompressor.needs_input:
                data = self._decompressor.decompress(b"", size)
            elif packed := self._file.read(_PIECE):
                data = self._decompressor.decompress(packed, size)
            else:
                raise EOFError("Compressed file ended before the end-of-stream marker was reached")
        self._position += len(data)
        return data

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(16 * _PIECE), b""))

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = 0, /) -> int:
        while whence == 2 and self.read(_PIECE):
            pass
        goal = max(offset + (self._position if whence else 0), 0)
        if goal < self._position:
            self._file.seek(0)
            self._restart()
        while self.read(min(goal - self._position, _PIECE)):
            pass
        return self._position


class CompressedFile(io.BufferedIOBase):
    """The base of BZ2File and LZMAFile."""

    _file: Any = None
    _reader: Any = None
    _writer: Any = None
    _inner_writer: Any = None

    def _open(self, source: Any, mode: str, complaint: str) -> None:
        self._owns_file = isinstance(source, (str, bytes)) or hasattr(source, "__fspath__")
        if not (self._owns_file or hasattr(source, "read") or hasattr(source, "write")):
            raise TypeError(complaint)
        self._file = builtins.open(source, mode + "b") if self._owns_file else source
        self._mode = "rb" if mode == "r" else "wb"

    def _start_reading(self, new_decompressor: Callable[[], Any], damage: type[Exception]) -> None:
        _archive_writer.show(self._file, False)
        self._reader = io.BufferedReader(_Streams(self._file, new_decompressor, damage), _PIECE)

    def _start_writing(self, compressor: Any, appends: bool) -> None:
        self._written = 0
        self._writer, self._token = _archive_writer.create(self._file, appends)
        self._writer.start_streams(compressor)

    def _take_writer(self, writer: Any) -> Any:
        """Note an archive that is written into this file, and so must be finished first."""
        self._inner_writer = writer
        return self

    def close(self) -> None:
        """Finish the stream, and close the file if it was opened by its name."""
        if self._file is None:
            return
        try:
            for writer in (self._inner_writer, self._writer):
                if writer is not None:
                    writer.finish()
        finally:
            file, self._file, self._reader, self._writer = self._file, None, None, None
            if self._owns_file:
                file.close()

    @property
    def closed(self) -> bool:
        return self._file is None

    def _open_file(self) -> Any:
        if self._file is None:
            raise ValueError("I/O operation on closed file")
        return self._file

    @property
    def name(self) -> Any:
        return self._open_file().name

    @property
    def mode(self) -> str:
        return self._mode

    def fileno(self) -> int:
        return self._open_file().fileno()

    def readable(self) -> bool:
        self._open_file()
        return self._reader is not None

    def writable(self) -> bool:
        return not self.readable()

    def seekable(self) -> bool:
        return self.readable() and self._reader.seekable()

    def _content(self) -> Any:
        if self._reader is None:
            self._open_file()
            raise io.UnsupportedOperation("File not open for reading")
        return self._reader

    def peek(self, size: int = 0) -> bytes:
        return self._content().peek(size)

    def read(self, size: int | None = -1) -> bytes:
        return self._content().read(size)

    def read1(self, size: int = -1) -> bytes:
        return self._content().read1(size)

    def readinto(self, b: Any) -> int:
        return self._content().readinto(b)

    def readline(self, size: int | None = -1) -> bytes:
        return self._content().readline(size)

    def readlines(self, size: int = -1) -> list[bytes]:
        return self._content().readlines(size)

    def write(self, data: Any) -> int:
        if self._writer is None:
            self._open_file()
            raise io.UnsupportedOperation("File not open for writing")
        size = self._writer.write(data)
        self._written += size
        return size

    def seek(self, offset: int, whence: int = 0) -> int:
        """Move in the content. Moving back reads it again from the start."""
        if not self.readable():
            raise io.UnsupportedOperation("Seeking is only supported on files open for reading")
        if not self.seekable():
            raise io.UnsupportedOperation("The underlying file object does not support seeking")
        return self._reader.seek(offset, whence)

    def tell(self) -> int:
        return self._reader.tell() if self.readable() else self._written


def open_as(new_file: Callable[[str], Any], mode: str, encoding: Any, errors: Any, newline: Any) -> Any:
    """Return the binary file that new_file opens, or a text file around it if the mode has 't'."""
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in (("encoding", encoding), ("errors", errors), ("newline", newline)):
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument {name!r} not supported in binary mode")
    binary = new_file(mode.replace("t", ""))
    return io.TextIOWrapper(binary, encoding, errors, newline) if "t" in mode else binary


def unpack_all(data: Any, new_decompressor: Callable[[], Any], damage: type[Exception], cut: type[Exception]) -> bytes:
    """Return the content of all the streams in data. What follows the last is ignored."""
    parts: list[bytes] = []
    # Pieces keep the copying of unused data linear when there are many short streams.
    source, piece = io.BytesIO(data), b""
    while (piece := piece or source.read(_PIECE)) or not parts:
        decompressor = new_decompressor()
        try:
            stream = [decompressor.decompress(piece)]
            while not decompressor.eof and (piece := source.read(_PIECE)):
                stream.append(decompressor.decompress(piece))
        except damage:
            if not parts:
                raise
            break
        if not decompressor.eof:
            raise cut("Compressed data ended before the end-of-stream marker was reached")
        parts += stream
        piece = decompressor.unused_data
    return b"".join(parts)
