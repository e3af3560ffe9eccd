"""Reading and writing zip files."""

import io
import os
import shutil
import time
import zlib

import _archive_writer
import _zipfile_records as _records
from _zipfile_records import (
    ZIP_BZIP2,
    ZIP_DEFLATED,
    ZIP_LZMA,
    ZIP_STORED,
    ZIP_ZSTANDARD,
    BadZipFile,
    LargeZipFile,
    ZipInfo,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = [
    "BadZipFile",
    "BadZipfile",
    "LargeZipFile",
    "Path",  # noqa: F822
    "ZIP_BZIP2",
    "ZIP_DEFLATED",
    "ZIP_LZMA",
    "ZIP_STORED",
    "ZIP_ZSTANDARD",
    "ZipFile",
    "ZipInfo",
    "error",
    "is_zipfile",
]

error = BadZipfile = BadZipFile

_PIECE = 64 * 1024
_RAW_DEFLATE = -15


def _check_method(method: int) -> None:
    if method not in (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA):
        failure = NotImplementedError("That compression method is not supported")
        failure.add_note("This sandbox has ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2 and ZIP_LZMA.")
        raise failure


def is_zipfile(filename: Any) -> bool:
    """Report whether a path or a file object holds a zip file."""
    try:
        if not hasattr(filename, "read"):
            with open(filename, "rb") as file:
                return is_zipfile(file)
        _archive_writer.show(filename, False)
        position = filename.tell()
        try:
            start, size, _, _ = _records.find_directory(filename)
            filename.seek(start)
            return size == 0 or filename.read(4) == _records.CENTRAL_SIGNATURE
        finally:
            filename.seek(position)
    except OSError, BadZipFile:
        return False


class _Unpacker(io.RawIOBase):
    """The content of a member. It inflates only as much as is asked for, however well that was packed."""

    mode = "rb"

    def __init__(self, archive: ZipFile, info: ZipInfo, start: int) -> None:
        self.name = info.filename
        self._archive = archive
        self._info = info
        self._start = start
        self._restart()
        archive._users += 1

    def _restart(self) -> None:
        self._consumed = self._produced = self._checksum = 0
        method = self._info.compress_type
        self._inflater: Any = zlib.decompressobj(_RAW_DEFLATE) if method == ZIP_DEFLATED else None
        if method in (ZIP_BZIP2, ZIP_LZMA):
            import _zipfile_methods

            self._inflater = _zipfile_methods.start_unpacking(method, self._packed)

    def _packed(self, size: int) -> bytes:
        self._archive._file.seek(self._start + self._consumed)
        data = self._archive._file.read(min(size, self._info.compress_size - self._consumed))
        self._consumed += len(data)
        return data

    def _unpacked(self, size: int) -> bytes:
        if self._inflater is None:
            return self._packed(size)
        if self._info.compress_type != ZIP_DEFLATED:
            while not self._inflater.eof:
                starved = self._inflater.needs_input
                packed = self._packed(_PIECE) if starved else b""
                if (data := self._inflater.decompress(packed, size)) or starved and not packed:
                    return data
            return b""
        while True:
            packed = self._inflater.unconsumed_tail or self._packed(_PIECE)
            data = self._inflater.decompress(packed, size)
            if data or not packed or self._inflater.eof:
                return data

    def read(self, size: int = -1, /) -> bytes:
        if size < 0:
            return self.readall()
        size = min(size, self._info.file_size - self._produced)
        if size == 0:
            return b""
        data = self._unpacked(size)
        self._produced += len(data)
        self._checksum = zlib.crc32(data, self._checksum)
        if (not data or self._produced == self._info.file_size) and self._checksum != self._info.CRC:
            raise BadZipFile(f"Bad CRC-32 for file {self.name!r}")
        return data

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        goal = max(offset + (0, self._produced, self._info.file_size)[whence], 0)
        if goal < self._produced:
            self._restart()
        while self.read(min(goal - self._produced, _PIECE)):
            pass
        return self._produced

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._archive._release()


class ZipExtFile(io.BufferedReader):
    """A member that is open for reading."""

    def __repr__(self) -> str:
        return "<zipfile.ZipExtFile [closed]>" if self.closed else f"<zipfile.ZipExtFile name={self.name!r}>"


class _ZipWriteFile(io.BufferedIOBase):
    """A member that is open for writing."""

    mode = "wb"

    def __init__(self, archive: ZipFile, info: ZipInfo) -> None:
        self.name = info.filename
        self._archive = archive
        self._token = archive._begin_member(info, by_handle=True)
        self._number = archive._members_begun

    def _is_current(self) -> bool:
        return self._archive._open_member is not None and self._archive._members_begun == self._number

    def _take_writer(self, writer: Any) -> Any:
        """Note an archive that is written into this member, and so must be finished first."""
        self._archive._inner_writer = writer
        return self

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        if not self._is_current():
            raise ValueError(f"Can't write to {self.name!r}: the ZIP file was used while this writing handle was open.")
        return self._archive._write(data)

    def close(self) -> None:
        try:
            if self._is_current():
                self._archive._end_member()
        finally:
            super().close()


class ZipFile:
    """A zip file, opened to read ("r"), write ("w", "x") or append ("a")."""

    def __init__(
        self,
        file: Any,
        mode: str = "r",
        compression: int = ZIP_STORED,
        allowZip64: bool = True,
        compresslevel: int | None = None,
        *,
        strict_timestamps: bool = True,
        metadata_encoding: str | None = None,
    ) -> None:
        if mode not in ("r", "w", "x", "a"):
            raise ValueError("ZipFile requires mode 'r', 'w', 'x', or 'a'")
        if metadata_encoding and mode != "r":
            raise ValueError("metadata_encoding is only supported for reading files")
        _check_method(compression)
        self.mode = mode
        self.compression = compression
        self.compresslevel = compresslevel
        self.metadata_encoding = metadata_encoding
        self.filelist: list[ZipInfo] = []
        self.NameToInfo: dict[str, ZipInfo] = {}
        self.pwd: bytes | None = None
        self._comment = b""
        self._allow_many = allowZip64
        self._strict_timestamps = strict_timestamps
        # An archive that is appended to has no writer until it is changed.
        self._writer: Any = None
        self._open_member: ZipInfo | None = None
        self._packer: Any = None
        self._by_handle = False
        self._members_begun = self._listed = 0
        self._inner_writer: Any = None
        # The file stays open for the archive and for each member that is being read.
        self._users = 1
        self._owns_file = isinstance(file, str) or hasattr(file, "__fspath__")
        if self._owns_file:
            update = "r+b" if os.path.exists(file) else "w+b"
            file = open(file, {"r": "rb", "w": "w+b", "x": "x+b", "a": update}[mode])
        self.fp = self._file = file
        self.filename = getattr(file, "name", None)
        try:
            self._start()
        except BaseException:
            self._release()
            raise

    def _start(self) -> None:
        self._seekable = True
        _archive_writer.show(self._file, self.mode != "r")
        if self.mode in "wx":
            try:
                self._end = self._file.tell()
                self._file.seek(self._end)
            except AttributeError, OSError:
                self._seekable, self._end = False, 0
            self._start_writer()
        elif not self._read_directory():
            self._start_writer()

    def _read_directory(self) -> bool:
        """Report whether the file has one. If it need not, the archive starts at the file's end."""
        try:
            end, size, shift, comment = _records.find_directory(self._file)
        except BadZipFile:
            if self.mode == "r":
                raise
            end, size, shift, comment = self._file.tell(), -1, 0, b""
        file_size = self._file.tell()
        self._file.seek(end)
        members = list(_records.parse_directory(self._file.read(max(size, 0)), shift, self.metadata_encoding))
        self.filelist, self.NameToInfo = members, {info.filename: info for info in members}
        self._end, self._comment, self._size_read = end, comment, file_size
        return size >= 0

    def _directory(self) -> tuple[bytes, int, bytes]:
        return b"".join(map(_records.central_header, self.filelist)), len(self.filelist), self._comment

    def _start_writer(self) -> None:
        writer, self._token = _archive_writer.create(self._file, self.mode == "a" or bool(self.filelist))
        writer.start_zip(self._end, self._seekable, *self._directory())
        self._writer = writer

    def _prepare_to_change(self) -> None:
        """Make sure of a writer that knows of every member, also those that another ZipFile has added meanwhile."""
        if self._writer is not None and not self._writer.is_displaced():
            return
        _archive_writer.show(self._file, True)
        self._file.seek(0, os.SEEK_END)
        if self._writer is not None or self._file.tell() != self._size_read:
            self._writer = None
            self._read_directory()
        self._start_writer()

    def _begin_member(self, info: ZipInfo, by_handle: bool) -> Any:
        self._check_writable(info)
        info.CRC = info.file_size = info.compress_size = 0
        info.flag_bits = 0 if self._seekable else _records.SIZES_FOLLOW
        self._packer, self._by_handle = None, by_handle
        if info.compress_type in (ZIP_BZIP2, ZIP_LZMA):
            import _zipfile_methods

            # Such a member is not whole until its compressor has been flushed.
            self._packer, by_handle = _zipfile_methods.Packer(info.compress_type, info.compress_level), False
            version = 46 if info.compress_type == ZIP_BZIP2 else 63
            info.extract_version = max(info.extract_version, version)
            info.create_version = max(info.create_version, version)
            info.flag_bits |= _records.HAS_END_MARKER if info.compress_type == ZIP_LZMA else 0
        info.external_attr = info.external_attr or 0o600 << 16
        info.header_offset = self._writer.offset()
        level = -1 if info.compress_level is None else info.compress_level
        headers = _records.local_header(info), _records.central_header(info)
        self._writer.forget_member()
        self._members_begun += 1
        self._open_member = info
        return self._writer.begin_member(*headers, level if info.compress_type == ZIP_DEFLATED else None, by_handle)

    def _write(self, data: Any) -> int:
        if self._packer is None:
            return self._writer.write(data)
        # If this fails, the compressor has taken data that the file lacks, and the member cannot become whole.
        by_handle, self._by_handle = self._by_handle, False
        self._writer.write(self._packer.pack(data))
        self._by_handle = by_handle
        return memoryview(data).nbytes

    def _end_member(self, is_whole: bool = False) -> None:
        """List the open member, or drop it if it was cut short. If a limit stops this, it can be called again."""
        if self._inner_writer is not None:
            self._inner_writer.finish()
            self._inner_writer = None
        packer, self._packer = self._packer, None
        if packer is not None and (is_whole or self._by_handle):
            self._writer.write(packer.finish())
            self._writer.describe_member(packer.checksum, packer.size)
            is_whole = True
        info, sizes = self._open_member, self._writer.end_member(is_whole)
        if info is not None and sizes is not None:
            info.CRC, info.compress_size, info.file_size = sizes
            self.NameToInfo[info.filename] = info
            if self._listed != self._members_begun:
                self._listed = self._members_begun
                self.filelist.append(info)
        self._open_member = None

    def _end_dropped_member(self, complaint: str | None = None) -> None:
        """Close a writing handle that the script has dropped, as CPython would have. Complain of one that it holds."""
        if self._open_member is None:
            return
        if not self._writer.is_handle_held():
            self._end_member()
        elif complaint:
            raise ValueError(complaint)

    def _add(self, info: ZipInfo, pieces: Any) -> None:
        """Add a member whole, or not at all."""
        self._begin_member(info, by_handle=False)
        try:
            for piece in pieces:
                self._write(piece)
        except BaseException:
            self._end_member()
            raise
        self._end_member(is_whole=True)

    def _release(self) -> None:
        self._users -= 1
        if self._users == 0 and self._owns_file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self.close()

    def __repr__(self) -> str:
        source = f"filename={self.filename!r}" if self._owns_file else f"file={self.fp!r}"
        state = "[closed]" if self.fp is None else f"{source} mode={self.mode!r}"
        return f"<{type(self).__module__}.{type(self).__qualname__} {state}>"

    @property
    def comment(self) -> bytes:
        return self._comment

    @comment.setter
    def comment(self, comment: bytes) -> None:
        if not isinstance(comment, bytes):
            raise TypeError(f"comment: expected bytes, got {type(comment).__name__}")
        if self.mode != "r" and self.fp is not None:
            self._prepare_to_change()
            self._writer.set_directory(None, None, comment[: _records.MAX_16])
        self._comment = comment[: _records.MAX_16]

    def setpassword(self, pwd: bytes | None) -> None:
        self.pwd = pwd

    def namelist(self) -> list[str]:
        return [info.filename for info in self.infolist()]

    def infolist(self) -> list[ZipInfo]:
        self._end_dropped_member()
        return self.filelist

    def getinfo(self, name: str) -> ZipInfo:
        self._end_dropped_member()
        if name not in self.NameToInfo:
            raise KeyError(f"There is no item named {name!r} in the archive")
        return self.NameToInfo[name]

    def printdir(self, file: Any = None) -> None:
        print(f"{'File Name':46} {'Modified    ':>19} {'Size':>12}", file=file)
        for info in self.infolist():
            moment = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
            print(f"{info.filename:46} {moment} {info.file_size:12}", file=file)

    def testzip(self) -> str | None:
        """Return the name of the first damaged member, or None."""
        for info in self.infolist():
            try:
                with self.open(info) as member:
                    while member.read(_PIECE):
                        pass
            except BadZipFile:
                return info.filename
        return None

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self.open(name, "r", pwd) as member:
            return member.read()

    def open(self, name: Any, mode: str = "r", pwd: bytes | None = None, *, force_zip64: bool = False) -> Any:
        """Return a binary file object for a member."""
        if mode not in ("r", "w"):
            raise ValueError('open() requires mode "r" or "w"')
        if self.fp is None:
            raise ValueError("Attempt to use ZIP archive that was already closed")
        if mode == "r":
            return self._open_to_read(name if isinstance(name, ZipInfo) else self.getinfo(name))
        return _ZipWriteFile(self, name if isinstance(name, ZipInfo) else self._new_info(name))

    def _open_to_read(self, info: ZipInfo) -> ZipExtFile:
        self._end_dropped_member(
            "Can't read from the ZIP file while there is an open writing handle on it. "
            "Close the writing handle before trying to read."
        )
        if info.flag_bits & _records.ENCRYPTED:
            raise NotImplementedError(f"File {info.filename!r} is encrypted, and this sandbox cannot decrypt it")
        _check_method(info.compress_type)
        self._file.seek(info.header_offset)
        header = self._file.read(_records.LOCAL.size)
        if len(header) < _records.LOCAL.size:
            raise BadZipFile("Truncated file header")
        signature, *_, name_size, extra_size = _records.LOCAL.unpack(header)
        if signature != _records.LOCAL_SIGNATURE:
            raise BadZipFile("Bad magic number for file header")
        start = info.header_offset + len(header) + name_size + extra_size
        return ZipExtFile(_Unpacker(self, info, start), _PIECE)

    def _new_info(self, name: str) -> ZipInfo:
        info = ZipInfo(name, time.localtime()[:6])
        info.compress_type, info.compress_level = self.compression, self.compresslevel
        info.external_attr = 0o40775 << 16 | 0x10 if info.is_dir() else 0o600 << 16
        return info

    def _check_writable(self, info: ZipInfo) -> None:
        if self.fp is None:
            raise ValueError("Attempt to write to ZIP archive that was already closed")
        if self.mode == "r":
            raise ValueError("write() requires mode 'w', 'x', or 'a'")
        self._end_dropped_member("Can't write to ZIP archive while an open writing handle exists.")
        if len(self.filelist) >= _records.MAX_16 and not self._allow_many:
            raise LargeZipFile("Files count would require ZIP64 extensions")
        _check_method(info.compress_type)
        self._prepare_to_change()
        if info.filename in self.NameToInfo:
            import warnings

            warnings.warn(f"Duplicate name: {info.filename!r}", stacklevel=5)

    def write(self, filename: Any, arcname: Any = None, compress_type: Any = None, compresslevel: Any = None) -> None:
        """Add a file, or the entry of a directory."""
        info = ZipInfo.from_file(filename, arcname, strict_timestamps=self._strict_timestamps)
        if info.is_dir():
            return self.mkdir(info)
        info.compress_type = self.compression if compress_type is None else compress_type
        info.compress_level = self.compresslevel if compresslevel is None else compresslevel
        with open(filename, "rb") as source:
            self._add(info, iter(lambda: source.read(_PIECE), b""))

    def writestr(self, zinfo_or_arcname: Any, data: Any, compress_type: Any = None, compresslevel: Any = None) -> None:
        """Add a member from bytes, or from a str as UTF-8."""
        info = zinfo_or_arcname if isinstance(zinfo_or_arcname, ZipInfo) else self._new_info(zinfo_or_arcname)
        if compress_type is not None:
            info.compress_type = compress_type
        if compresslevel is not None:
            info.compress_level = compresslevel
        self._add(info, [data.encode() if isinstance(data, str) else data])

    def mkdir(self, zinfo_or_directory_name: Any, mode: int = 0o777) -> None:
        """Add the entry of a directory."""
        info = zinfo_or_directory_name
        if isinstance(info, str):
            info = ZipInfo(info.removesuffix("/") + "/")
            info.external_attr = (0o40000 | mode) << 16 | 0x10
        elif not isinstance(info, ZipInfo):
            raise TypeError("Expected type str or ZipInfo")
        elif not info.is_dir():
            raise ValueError("The given ZipInfo does not describe a directory")
        self._add(info, ())

    def extract(self, member: Any, path: Any = None, pwd: bytes | None = None) -> str:
        """Write a member under a directory, whatever its name says, and return its path."""
        info = member if isinstance(member, ZipInfo) else self.getinfo(member)
        names = [name for name in info.filename.split("/") if name not in ("", ".", "..")]
        if not names and not info.is_dir():
            raise ValueError("Empty filename.")
        target = os.path.normpath(os.path.join(os.getcwd() if path is None else path, *names))
        os.makedirs(target if info.is_dir() else os.path.dirname(target) or os.curdir, exist_ok=True)
        if not info.is_dir():
            with self.open(info, pwd=pwd) as source, open(target, "wb") as file:
                shutil.copyfileobj(source, file)
        return target

    def extractall(self, path: Any = None, members: Any = None, pwd: bytes | None = None) -> None:
        for member in self.namelist() if members is None else members:
            self.extract(member, path, pwd)

    def close(self) -> None:
        """Write the directory, if the archive was opened to write, and close it."""
        if self.fp is None:
            return
        self._end_dropped_member(
            "Can't close the ZIP file while there is an open writing handle on it. "
            "Close the writing handle before closing the zip."
        )
        try:
            # A displaced directory is complete, and may have been added to since.
            if self._writer is not None and not self._writer.is_displaced():
                self._writer.set_directory(*self._directory())  # the script may have changed a ZipInfo
                self._writer.finish()
                self._file.flush()
        finally:
            self.fp = None
            self._release()
