"""Read and write gzip data (RFC 1952)."""

import builtins
import io
import struct
import zlib

import _archive_writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["BadGzipFile", "GzipFile", "open", "compress", "decompress"]

FTEXT, FHCRC, FEXTRA, FNAME, FCOMMENT = 1, 2, 4, 8, 16
READ, WRITE = "rb", "wb"
READ_BUFFER_SIZE = 128 * 1024

_MAGIC = b"\x1f\x8b"
_TRUNCATED = "Compressed file ended before the end-of-stream marker was reached"


class BadGzipFile(OSError):
    """The data is not gzip, or is damaged."""


def _header(level: int, mtime: float | None, name: bytes = b"") -> bytes:
    if mtime is None:
        import time

        mtime = time.time()
    effort, unknown_system = {9: 2, 1: 4}.get(level, 0), 255
    fixed = struct.pack("<2sBBLBB", _MAGIC, zlib.DEFLATED, FNAME if name else 0, int(mtime), effort, unknown_system)
    return fixed + name + b"\0" if name else fixed


def _trailer(crc: int, size: int) -> bytes:
    return struct.pack("<LL", crc, size & 0xFFFFFFFF)


class _Members:
    """Decompresses one member after another from a read function."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self.read = read
        self.input = bytearray()
        self.inflater: Any = None
        self.crc = self.size = 0
        self.mtime: int | None = None

    def has(self, size: int) -> bool:
        while len(self.input) < size and (more := self.read(io.DEFAULT_BUFFER_SIZE)):
            self.input += more
        return len(self.input) >= size

    def take(self, size: int) -> bytes:
        if not self.has(size):
            raise EOFError(_TRUNCATED)
        taken = bytes(self.input[:size])
        del self.input[:size]
        return taken

    def begin(self) -> None:
        self.has(2)
        if self.input[:2] != _MAGIC:
            raise BadGzipFile(f"Not a gzipped file ({bytes(self.input[:2])!r})")
        method, flags, self.mtime = struct.unpack("<2xBBL2x", self.take(10))
        if method != zlib.DEFLATED:
            raise BadGzipFile("Unknown compression method")
        if flags & FEXTRA:
            self.take(int.from_bytes(self.take(2), "little"))
        for flag in (FNAME, FCOMMENT):
            while flags & flag and self.take(1) != b"\0":
                pass
        if flags & FHCRC:
            self.take(2)
        self.inflater, self.crc, self.size = zlib.decompressobj(-zlib.MAX_WBITS), 0, 0

    def end(self, describe_crc: bool) -> None:
        crc, size = struct.unpack("<LL", self.take(8))
        if crc != self.crc:
            raise BadGzipFile("CRC check failed" + (f" {crc:#x} != {self.crc:#x}" if describe_crc else ""))
        if size != self.size & 0xFFFFFFFF:
            raise BadGzipFile("Incorrect length of data produced")
        self.inflater = None
        while self.has(1) and self.input[0] == 0:
            self.input = self.input.lstrip(b"\0")

    def next_block(self, describe_crc: bool = True) -> bytes:
        """Return some more of the data, or nothing at its end."""
        while self.has(1) or self.inflater:
            if not self.inflater:
                self.begin()
            elif self.inflater.eof:
                self.end(describe_crc)
            else:
                starved = not self.input
                # What a member leaves over is copied, so a short one is offered little.
                offered = self.input[: 512 + self.size]
                block = self.inflater.decompress(offered, READ_BUFFER_SIZE)
                del self.input[: len(offered) - len(self.inflater.unconsumed_tail or self.inflater.unused_data)]
                if block:
                    self.crc, self.size = zlib.crc32(block, self.crc), self.size + len(block)
                    return block
                if starved:
                    raise EOFError(_TRUNCATED)
        return b""


class GzipFile(io.BufferedIOBase):
    """A binary file that is compressed or decompressed on the way."""

    myfileobj = fileobj = None
    _inner_writer: Any = None

    def __init__(
        self,
        filename: Any = None,
        mode: str | None = None,
        compresslevel: int = 9,
        fileobj: Any = None,
        mtime: float | None = None,
    ) -> None:
        if mode and (mode[0] not in "rwax" or "t" in mode or "U" in mode):
            raise ValueError(f"Invalid mode: {mode!r}")
        if fileobj is None:
            fileobj = self.myfileobj = builtins.open(filename, (mode or "r").replace("b", "") + "b")
        if filename is None:
            filename = getattr(fileobj, "name", "")
        name = filename.__fspath__() if hasattr(filename, "__fspath__") else filename
        self.name = name if isinstance(name, (str, bytes)) else ""
        self.mode = READ if str(mode or getattr(fileobj, "mode", "rb")).startswith("r") else WRITE
        self._file = fileobj
        self._start_reading()
        if self.mode == WRITE:
            appends = str(mode or fileobj.mode).startswith("a")
            self._writer, self._token = _archive_writer.create(fileobj, appends)
            self._writer.start_gzip(_header(compresslevel, mtime, self._stored_name()), compresslevel)
        self.fileobj = fileobj

    def _take_writer(self, writer: Any) -> Any:
        """Note an archive that is written into this one, and so must be finished first."""
        self._inner_writer = writer
        return self

    def _stored_name(self) -> bytes:
        name = self.name.decode("latin-1") if isinstance(self.name, bytes) else self.name
        try:
            return name.rpartition("/")[2].removesuffix(".gz").encode("latin-1")
        except UnicodeEncodeError:
            return b""

    def _start_reading(self) -> None:
        self._members = _Members(lambda size: self._file.read(size))
        self._block, self._used, self._position = b"", 0, 0

    def __repr__(self) -> str:
        return f"<gzip {repr(self.fileobj)[1:-1]} {id(self):#x}>"

    @property
    def mtime(self) -> int | None:
        """The time in the latest header that has been read."""
        return self._members.mtime

    @property
    def closed(self) -> bool:
        return self.fileobj is None

    def _require(self, mode: str, method: str) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        if mode != self.mode:
            bad_descriptor = 9
            raise OSError(
                bad_descriptor, f"{method}() on {'read' if self.mode == READ else 'write'}-only GzipFile object"
            )

    def readable(self) -> bool:
        return self.mode == READ

    def writable(self) -> bool:
        return self.mode == WRITE

    def seekable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def write(self, data: Any) -> int:
        self._require(WRITE, "write")
        size = self._writer.write(data)
        self._position += size
        return size

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        self._require(self.mode, "flush")
        if self.mode == WRITE:
            if zlib_mode != zlib.Z_NO_FLUSH:
                self._writer.flush(zlib_mode == zlib.Z_FULL_FLUSH)
            self._file.flush()

    def close(self) -> None:
        if self.closed:
            return
        try:
            if self._inner_writer is not None:
                self._inner_writer.finish()
            if self.mode == WRITE:
                self._writer.finish()
        finally:
            self.fileobj = None
            if self.myfileobj is not None:
                self.myfileobj = None
                self._file.close()

    def _refill(self) -> None:
        if self._used == len(self._block):
            self._block, self._used = self._members.next_block(), 0

    def _gather(self, size: int | None, one_line: bool) -> bytes:
        left = 1 << 62 if size is None or size < 0 else size
        parts = []
        while left:
            self._refill()
            stop = self._used + left
            if one_line:
                stop = self._block.find(b"\n", self._used, stop) + 1 or stop
            part = self._block[self._used : stop]
            parts.append(part)
            self._used += len(part)
            self._position += len(part)
            left -= len(part)
            if not part or one_line and part.endswith(b"\n"):
                break
        return b"".join(parts)

    def read(self, size: int | None = -1) -> bytes:
        self._require(READ, "read")
        return self._gather(size, one_line=False)

    def read1(self, size: int = -1) -> bytes:
        self._require(READ, "read1")
        self._refill()
        ready = len(self._block) - self._used
        return self._gather(ready if size < 0 else min(size, ready), one_line=False)

    def readline(self, size: int | None = -1) -> bytes:
        self._require(READ, "readline")
        return self._gather(size, one_line=True)

    def peek(self, n: int) -> bytes:
        self._require(READ, "peek")
        self._refill()
        return self._block[self._used :]

    def tell(self) -> int:
        self._require(self.mode, "tell")
        return self._position

    def rewind(self) -> None:
        """Go back to the start, when reading."""
        if self.mode != READ:
            raise OSError("Can't rewind in write mode")
        self._file.seek(0)
        self._start_reading()

    def seek(self, offset: int, whence: int = 0) -> int:
        self._require(self.mode, "seek")
        if whence == 2 and self.mode == WRITE:
            raise ValueError("Seek from end not supported")
        if whence not in (0, 1, 2):
            raise ValueError(f"whence value {whence} unsupported")
        while whence == 2 and self.read1():
            pass
        target = max(offset + (self._position if whence else 0), 0)
        if target < self._position:
            if self.mode == WRITE:
                raise OSError("Negative seek in write mode")
            self.rewind()
        while step := min(target - self._position, READ_BUFFER_SIZE):
            if not (self.read(step) if self.mode == READ else self.write(bytes(step))):
                break
        return self._position


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Open a gzip file by its path, or around a file object. A mode with 't' gives text."""
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in (("encoding", encoding), ("errors", errors), ("newline", newline)):
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument {name!r} not supported in binary mode")
    is_path = isinstance(filename, (str, bytes)) or hasattr(filename, "__fspath__")
    if not (is_path or hasattr(filename, "read") or hasattr(filename, "write")):
        raise TypeError("filename must be a str or bytes object, or a file")
    path, fileobj = (filename, None) if is_path else (None, filename)
    binary: Any = GzipFile(path, mode.replace("t", ""), compresslevel, fileobj)
    return io.TextIOWrapper(binary, encoding, errors, newline) if "t" in mode else binary


def compress(data: bytes, compresslevel: int = 9, *, mtime: float | None = 0) -> bytes:
    """Return data as one gzip member."""
    body = zlib.compress(data, compresslevel, -zlib.MAX_WBITS)
    return _header(compresslevel, mtime) + body + _trailer(zlib.crc32(data), memoryview(data).nbytes)


def decompress(data: bytes) -> bytes:
    """Return the content of all the gzip members in data."""
    members = _Members(io.BytesIO(data).read)
    return b"".join(iter(lambda: members.next_block(describe_crc=False), b""))
