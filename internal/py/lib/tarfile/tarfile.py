"""Tar archives, plain or compressed. One that is read is held in memory. Members are written at once, as pax."""

import builtins
import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["CompressionError", "FilterError", "ReadError", "TarError", "TarFile", "TarInfo", "is_tarfile", "open"]
__all__ += ["DEFAULT_FORMAT", "OutsideDestinationError", "PAX_FORMAT", "SpecialFileError"]

DEFAULT_FORMAT = PAX_FORMAT = 2
REGTYPE, AREGTYPE, LNKTYPE, SYMTYPE, DIRTYPE = b"0", b"\0", b"1", b"2", b"5"
CHRTYPE, BLKTYPE, FIFOTYPE, CONTTYPE = b"3", b"4", b"6", b"7"
BLOCKSIZE, RECORDSIZE = 512, 10240

# The offset and width of each field of a header, and the name of the pax record that overrides it.
_TEXTS = {
    "name": (0, 100, "path"),
    "linkname": (157, 100, "linkpath"),
    "uname": (265, 32, "uname"),
    "gname": (297, 32, "gname"),
}
_NUMBERS = {"mode": (100, 8), "uid": (108, 8), "gid": (116, 8), "size": (124, 12), "mtime": (136, 12)}
_CHECKSUM = slice(148, 156)
_PIECE = 256 * 1024
# The module of each compression, and how its data starts.
_MODULES = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
_SIGNATURES = {"gz": (b"\x1f\x8b",), "bz2": (b"BZh",), "xz": (b"\xfd7zXZ", b"\x5d\x00\x00")}
_SIGNATURES["zst"] = (b"\x28\xb5\x2f\xfd",)


class TarError(Exception):
    """The base of this module's errors."""


class ReadError(TarError):
    """The data is not a sound archive."""


class CompressionError(TarError):
    """The compression is not supported."""


class FilterError(TarError):
    """A member was refused for extraction."""


class OutsideDestinationError(FilterError):
    """A member would be extracted outside the destination."""


class SpecialFileError(FilterError):
    """A member is neither a file nor a directory."""


class TarInfo:
    """Describes one member of an archive."""

    def __init__(self, name: str = "") -> None:
        self.name, self.type, self.mode = name, REGTYPE, 0o644
        self.linkname = self.uname = self.gname = ""
        self.uid = self.gid = self.size = self.offset_data = 0
        self.mtime: float = 0
        self.pax_headers: dict[str, str] = {}

    @property
    def path(self) -> str:
        return self.name

    def isfile(self) -> bool:
        return self.type in (REGTYPE, AREGTYPE, CONTTYPE)

    isreg = isfile

    def isdir(self) -> bool:
        return self.type == DIRTYPE

    def issym(self) -> bool:
        return self.type == SYMTYPE

    def islnk(self) -> bool:
        return self.type == LNKTYPE

    def ischr(self) -> bool:
        return self.type == CHRTYPE

    def isblk(self) -> bool:
        return self.type == BLKTYPE

    def isfifo(self) -> bool:
        return self.type == FIFOTYPE

    def isdev(self) -> bool:
        return self.type in (CHRTYPE, BLKTYPE, FIFOTYPE)

    def __repr__(self) -> str:
        return f"<TarInfo {self.name!r} at {id(self):#x}>"


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("utf-8", "surrogateescape")


def _number(field: bytes) -> int:
    return int.from_bytes(field[1:]) if field[0] == 0x80 else int(_text(field).strip() or "0", 8)


def _checksum(header: bytes | bytearray) -> int:
    return sum(header) - sum(header[_CHECKSUM]) + 8 * ord(" ")


def _padded(data: bytes | bytearray, unit: int = BLOCKSIZE) -> bytes:
    return bytes(data) + bytes(-len(data) % unit)


def _parse_header(header: bytes) -> TarInfo:
    if len(header) < BLOCKSIZE:
        raise ReadError("truncated header")
    if _number(header[_CHECKSUM]) != _checksum(header):
        raise ReadError("bad checksum")
    info = TarInfo()
    for field, (start, width, _) in _TEXTS.items():
        setattr(info, field, _text(header[start : start + width]))
    for field, (start, width) in _NUMBERS.items():
        setattr(info, field, _number(header[start : start + width]))
    info.type = header[156:157]
    if header[257:263] == b"ustar\0" and (prefix := _text(header[345:500])):
        info.name = f"{prefix}/{info.name}"
    return info


def _parse_records(data: bytes) -> Iterator[tuple[str, str]]:
    start = 0
    while start < len(data) and data[start]:
        space = data.index(b" ", start)
        start += int(data[start:space])
        if start <= space:
            raise ValueError
        key, _, value = _text(data[space + 1 : start - 1]).partition("=")
        yield key, value


def _parse_members(data: bytes) -> Iterator[TarInfo]:
    position = 0
    shared: dict[str, str] = {}
    records: dict[str, str] = {}
    while any(header := data[position : position + BLOCKSIZE]):
        info = _parse_header(header)
        position = info.offset_data = position + BLOCKSIZE
        if info.type in b"xg":
            (records if info.type == b"x" else shared).update(_parse_records(data[position : position + info.size]))
        elif info.type in b"LK":
            records["path" if info.type == b"L" else "linkpath"] = _text(data[position : position + info.size])
        elif info.type == b"S" or any(key.startswith("GNU.sparse") for key in records):
            raise ReadError("sparse files are not supported in this sandbox")
        else:
            info.pax_headers, records = shared | records, {}
            for field, (_, _, key) in _TEXTS.items():
                setattr(info, field, info.pax_headers.get(key, getattr(info, field)))
            for field in _NUMBERS:
                if field in info.pax_headers:
                    setattr(info, field, (float if field == "mtime" else int)(info.pax_headers[field]))
            if info.isdir():
                info.name = info.name.rstrip("/")
            yield info
            if info.isdir() or info.islnk() or info.issym():
                continue
        if not 0 <= info.size <= len(data) - position:
            raise ReadError("unexpected end of data")
        position += info.size + -info.size % BLOCKSIZE


def _record(key: str, value: str) -> bytes:
    body = f" {key}={value}\n".encode("utf-8", "surrogateescape")
    # The length counts its own digits.
    return b"%d%s" % (len(body) + len(str(len(body) + len(str(len(body))))), body)


def _headers(info: TarInfo) -> bytes:
    """Return a member's header, after a pax header if some of its fields do not fit."""
    header, records = bytearray(BLOCKSIZE), dict(info.pax_headers)
    for field, (start, width, key) in _TEXTS.items():
        text = getattr(info, field)
        if field == "name" and info.isdir() and not text.endswith("/"):
            text += "/"
        records.pop(key, None)
        if len(text) > width or not text.isascii():
            records[key] = text
        header[start : start + width] = text.encode("ascii", "replace")[:width].ljust(width, b"\0")
    for field, (start, width) in _NUMBERS.items():
        number = info.mode & 0o7777 if field == "mode" else getattr(info, field)
        fits = 0 <= round(number) < 8 ** (width - 1)
        records.pop(field, None)
        if not fits or isinstance(number, float):
            records[field] = str(number)
        header[start : start + width] = b"%0*o\0" % (width - 1, round(number) if fits else 0)
    header[156:157], header[257:265] = info.type, b"ustar\x0000"
    header[_CHECKSUM] = b"%06o\0 " % _checksum(header)
    if not records:
        return bytes(header)
    body = b"".join(_record(key, value) for key, value in records.items())
    extension = TarInfo("././@PaxHeader")
    extension.type, extension.size, extension.mode = b"x", len(body), 0
    return _headers(extension) + _padded(body) + header


def _unsupported(compression: str) -> CompressionError:
    return CompressionError(f"unknown compression type {compression!r}: this sandbox has 'gz', 'bz2' and 'xz'")


def _unpacked(data: bytes, compression: str) -> bytes:
    # A plain archive starts with a member's name, which may look like a signature.
    if compression == "*" and data[257:262] != b"ustar":
        compression = next((name for name, start in _SIGNATURES.items() if data.startswith(start)), "")
    if compression == "zst":
        raise _unsupported(compression)
    if compression in _MODULES:
        module = __import__(_MODULES[compression])
        try:
            data = module.decompress(data)
        except (OSError, EOFError, ValueError, getattr(module, "LZMAError", OSError)) as error:
            kind = {"gz": "a gzip", "bz2": "a bzip2", "xz": "an lzma"}[compression]
            raise ReadError(f"not {kind} file") from error
    if not data:
        raise ReadError("empty file")
    return data


class TarFile:
    """An archive. The mode is r, w or x, and may end in :gz, :bz2 or :xz."""

    def __init__(
        self,
        name: Any = None,
        mode: str = "r",
        fileobj: Any = None,
        format: Any = None,
        *,
        compresslevel: int = 9,
        preset: int | None = None,
    ) -> None:
        if format not in (None, PAX_FORMAT):
            raise ValueError("this sandbox writes tar archives only in PAX_FORMAT")
        self.mode, separator, compression = mode.replace("|", ":").partition(":")
        if self.mode not in ("r", "w", "x"):
            raise ValueError("mode must be 'r', 'w' or 'x': this sandbox cannot append to a tar archive")
        if compression not in ("", "*", "tar", *_MODULES):
            raise _unsupported(compression)
        if not name and fileobj is None:
            raise ValueError("nothing to open")
        self.name = os.path.abspath(name) if name else None
        self.closed, self._position = False, 0
        self._owns_file = fileobj is None
        self._data, self._written = b"", 0
        self.members: list[TarInfo] = []
        self.fileobj = builtins.open(name, self.mode + "b") if fileobj is None else fileobj
        if self.mode == "r":
            try:
                self._data = _unpacked(self.fileobj.read(), compression if separator else "*")
                self.members = list(_parse_members(self._data))
            except ValueError:
                raise ReadError("invalid header") from None
            finally:
                self._release_file()
        else:
            self._sink = self.fileobj
            if compression == "gz":
                self._sink = __import__("gzip").GzipFile(name, "wb", compresslevel, self.fileobj)
            elif compression == "bz2":
                self._sink = __import__("bz2").BZ2File(self.fileobj, "wb", compresslevel=compresslevel)
            elif compression == "xz":
                self._sink = __import__("lzma").LZMAFile(self.fileobj, "wb", preset=preset)

    @classmethod
    def open(cls, name: Any = None, mode: str = "r", fileobj: Any = None, bufsize: int = 0, **options: Any) -> Any:
        return cls(name, mode, fileobj, **options)

    def _release_file(self) -> None:
        if self._owns_file:
            self.fileobj.close()

    def _require(self, modes: str) -> None:
        if self.closed:
            raise OSError("TarFile is closed")
        if self.mode not in modes:
            raise OSError(f"bad operation for mode {self.mode!r}")

    def close(self) -> None:
        if self.closed or self.mode == "r":
            self.closed = True
            return
        self.closed = True
        try:
            self._write(bytes(2 * BLOCKSIZE + -(self._written + 2 * BLOCKSIZE) % RECORDSIZE))
            if self._sink is not self.fileobj:
                self._sink.close()
        finally:
            self._release_file()

    def _write(self, data: bytes) -> None:
        self._sink.write(data)
        self._written += len(data)

    def __enter__(self) -> TarFile:
        self._require("rwx")
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[TarInfo]:
        return iter(self.members)

    def next(self) -> TarInfo | None:
        self._require("r")
        self._position += 1
        return self.members[self._position - 1] if self._position <= len(self.members) else None

    def getmembers(self) -> list[TarInfo]:
        self._require("rwx")
        return self.members

    def getnames(self) -> list[str]:
        return [member.name for member in self.getmembers()]

    def getmember(self, name: str) -> TarInfo:
        for member in reversed(self.getmembers()):
            if member.name == name.rstrip("/"):
                return member
        raise KeyError(f"filename {name!r} not found")

    def extractfile(self, member: Any) -> Any:
        """Return a binary file of a member's contents, or None if it has none."""
        self._require("r")
        info = self.getmember(member) if isinstance(member, str) else member
        if info.islnk() or info.issym():
            base = os.path.dirname(info.name) if info.issym() else ""
            target = os.path.normpath(os.path.join(base, info.linkname))
            for other in reversed(self.members):
                if other is not info and os.path.normpath(other.name) == target:
                    return self.extractfile(other)
            raise KeyError(f"linkname {target!r} not found")
        return io.BytesIO(self._data[info.offset_data : info.offset_data + info.size]) if info.isfile() else None

    def extract(self, member: Any, path: Any = "", *, filter: Any = None) -> None:
        """Write a member under path. Whatever the filter, nothing is written outside it."""
        self._require("r")
        info = self.getmember(member) if isinstance(member, str) else member
        if callable(filter) and (info := filter(info, os.fspath(path))) is None:
            return
        root = os.path.abspath(path)
        target = os.path.abspath(os.path.join(root, info.name.lstrip("/")))
        if os.path.commonpath([root, target]) != root:
            raise OutsideDestinationError(
                f"{info.name!r} would be extracted to {target!r}, which is outside the destination"
            )
        if info.isdir():
            os.makedirs(target, exist_ok=True)
        elif info.isfile() or info.islnk():
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with builtins.open(target, "wb") as file:
                file.write(self.extractfile(info).read())
            os.utime(target, (info.mtime, info.mtime))
        elif info.issym():
            raise SpecialFileError(f"{info.name!r} is a link, which this sandbox cannot make; use extractfile()")
        else:
            raise SpecialFileError(f"{info.name!r} is a special file")

    def extractall(self, path: Any = ".", members: Any = None, *, filter: Any = None) -> None:
        for member in self if members is None else members:
            self.extract(member, path, filter=filter)

    def gettarinfo(self, name: Any, arcname: Any = None) -> TarInfo:
        """Describe a file or a directory."""
        status, info = os.stat(name), TarInfo(os.fspath(name if arcname is None else arcname).lstrip("/"))
        info.mode, info.mtime = status.st_mode, status.st_mtime
        info.type, info.size = (DIRTYPE, 0) if os.path.isdir(name) else (REGTYPE, status.st_size)
        return info

    def add(self, name: Any, arcname: Any = None, recursive: bool = True, *, filter: Any = None) -> None:
        """Add a file, or a directory and its contents. The filter may change a TarInfo, or return None to skip it."""
        self._require("wx")
        if os.path.abspath(name) == self.name:
            return
        info = self.gettarinfo(name, arcname)
        if filter is not None and (info := filter(info)) is None:
            return
        if info.isfile():
            with builtins.open(name, "rb") as file:
                self.addfile(info, file)
            return
        self.addfile(info)
        for entry in sorted(os.listdir(name)) if recursive else ():
            inside = os.path.join(name if arcname is None else arcname, entry)
            self.add(os.path.join(name, entry), inside, filter=filter)

    def addfile(self, tarinfo: TarInfo, fileobj: Any = None) -> None:
        """Add a member, with tarinfo.size bytes from fileobj."""
        self._require("wx")
        if fileobj is None and tarinfo.isfile() and tarinfo.size:
            raise ValueError("fileobj not provided for non zero-size regular file")
        self._write(_headers(tarinfo))
        left = 0 if fileobj is None else tarinfo.size
        while left:
            piece = fileobj.read(min(left, _PIECE))
            if not piece:
                raise OSError("unexpected end of data")
            self._write(piece)
            left -= len(piece)
        self._write(bytes(-self._written % BLOCKSIZE))
        added = TarInfo()
        vars(added).update(vars(tarinfo))
        self.members.append(added)


open = TarFile.open


def is_tarfile(name: Any) -> bool:
    """Report whether a path or a binary file holds an archive that can be read."""
    start = name.tell() if hasattr(name, "read") else None
    try:
        (open(name) if start is None else open(fileobj=name)).close()
    except TarError:
        return False
    finally:
        if start is not None:
            name.seek(start)
    return True
