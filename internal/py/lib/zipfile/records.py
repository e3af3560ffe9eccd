"""The records of the zip format: the header of each member, and the directory at the end."""

import os
import stat
import time
from struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "zipfile"

ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA, ZIP_ZSTANDARD = 0, 8, 12, 14, 93
METHOD_NAMES = {ZIP_STORED: "store", ZIP_DEFLATED: "deflate", ZIP_BZIP2: "bzip2", ZIP_LZMA: "lzma", 93: "zstd"}

# The bits of flag_bits.
ENCRYPTED, HAS_END_MARKER, SIZES_FOLLOW, UTF8_NAME = 0x1, 0x2, 0x8, 0x800

# A field at its maximum has its real value in a 64-bit record.
MAX_16, MAX_32 = 0xFFFF, 0xFFFFFFFF

# Each record starts with its signature.
LOCAL, LOCAL_SIGNATURE = Struct("<4s2B4H3L2H"), b"PK\3\4"
CENTRAL, CENTRAL_SIGNATURE = Struct("<4s4B4H3L5H2L"), b"PK\1\2"
END, END_SIGNATURE = Struct("<4s4H2LH"), b"PK\5\6"
END64 = Struct("<4sQ2H2L4Q")
LOCATOR, LOCATOR_SIGNATURE = Struct("<4sLQL"), b"PK\6\7"


class BadZipFile(Exception):
    """The data is not a sound zip file."""


class LargeZipFile(Exception):
    """The archive would be too large to write."""


class ZipInfo:
    """The description of one member."""

    def __init__(self, filename: str = "NoName", date_time: Any = (1980, 1, 1, 0, 0, 0)) -> None:
        if date_time[0] < 1980:
            raise ValueError("ZIP does not support timestamps before 1980")
        self.orig_filename = filename
        self.filename = filename.partition("\0")[0]
        self.date_time = date_time
        self.compress_type = ZIP_STORED
        self.compress_level: int | None = None
        self.comment = self.extra = b""
        self.create_system = 3
        self.create_version = self.extract_version = 20
        self.reserved = self.flag_bits = self.volume = self.internal_attr = self.external_attr = 0
        self.compress_size = self.file_size = self.CRC = self.header_offset = 0

    @classmethod
    def from_file(cls, filename: Any, arcname: Any = None, *, strict_timestamps: bool = True) -> ZipInfo:
        status = os.stat(filename)
        moment = time.localtime(status.st_mtime)[:6]
        if not strict_timestamps:
            moment = max((1980, 1, 1, 0, 0, 0), min(moment, (2107, 12, 31, 23, 59, 59)))
        is_directory = stat.S_ISDIR(status.st_mode)
        info = cls(os.path.normpath(filename if arcname is None else arcname).lstrip("/") + "/" * is_directory, moment)
        info.external_attr = status.st_mode << 16 | 0x10 * is_directory
        info.file_size = 0 if is_directory else status.st_size
        return info

    def is_dir(self) -> bool:
        return self.filename.endswith("/")

    def __repr__(self) -> str:
        is_compressed = self.compress_type != ZIP_STORED
        fields = [f"filename={self.filename!r}"]
        if is_compressed:
            fields.append(f"compress_type={METHOD_NAMES.get(self.compress_type, self.compress_type)}")
        if self.external_attr >> 16:
            fields.append(f"filemode={stat.filemode(self.external_attr >> 16)!r}")
        if self.external_attr & MAX_16:
            fields.append(f"external_attr={self.external_attr & MAX_16:#x}")
        if self.file_size or not self.is_dir():
            fields.append(f"file_size={self.file_size}")
        if (self.compress_size or not self.is_dir()) and (is_compressed or self.compress_size != self.file_size):
            fields.append(f"compress_size={self.compress_size}")
        return f"<{type(self).__name__} {' '.join(fields)}>"


def _shared_fields(info: ZipInfo, name: bytes) -> tuple[int, ...]:
    """Return the run of fields that both headers of a member have."""
    if max(info.file_size, info.compress_size, info.header_offset) >= MAX_32:
        raise LargeZipFile("this sandbox cannot write zip files of 4 GB or more")
    year, month, day, hour, minute, second = info.date_time
    flags = info.flag_bits | (0 if name.isascii() else UTF8_NAME)
    moment = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
    sizes = info.compress_size, info.file_size, len(name), len(info.extra)
    return info.extract_version, info.reserved, flags, info.compress_type, *moment, info.CRC, *sizes


def local_header(info: ZipInfo) -> bytes:
    name = info.filename.encode()
    return LOCAL.pack(LOCAL_SIGNATURE, *_shared_fields(info, name)) + name + info.extra


def central_header(info: ZipInfo) -> bytes:
    """Return a member's entry in the directory."""
    name = info.filename.encode()
    fields = info.create_version, info.create_system, *_shared_fields(info, name), len(info.comment), 0
    record = CENTRAL.pack(CENTRAL_SIGNATURE, *fields, info.internal_attr, info.external_attr, info.header_offset)
    return record + name + info.extra + info.comment


def find_directory(file: Any) -> tuple[int, int, int, bytes]:
    """Return the directory's offset and size, the size of what precedes the archive, and the comment."""
    file.seek(0, os.SEEK_END)
    tail_start = max(file.tell() - MAX_16 - END.size - LOCATOR.size - END64.size, 0)
    file.seek(tail_start)
    tail = file.read()
    end = tail.rfind(END_SIGNATURE, 0, max(len(tail) - END.size + len(END_SIGNATURE), 0))
    if end < 0:
        raise BadZipFile("File is not a zip file")
    *_, size, claimed, comment_size = END.unpack_from(tail, end)
    comment = tail[end + END.size :][:comment_size]
    end64 = end - LOCATOR.size - END64.size
    if end64 >= 0 and tail.startswith(LOCATOR_SIGNATURE, end - LOCATOR.size):
        end = end64
        *_, size, claimed = END64.unpack_from(tail, end)
    start = tail_start + end - size
    if start < 0:
        raise BadZipFile("Bad offset for central directory")
    return start, size, start - claimed, comment


def _widen(info: ZipInfo) -> None:
    """Fill in the fields that did not fit 32 bits."""
    extra = info.extra
    while len(extra) >= 4:
        kind, size = int.from_bytes(extra[:2], "little"), int.from_bytes(extra[2:4], "little")
        body, extra = extra[4 : 4 + size], extra[4 + size :]
        for field in ("file_size", "compress_size", "header_offset") if kind == 1 else ():
            if getattr(info, field) == MAX_32:
                setattr(info, field, int.from_bytes(body[:8], "little"))
                body = body[8:]


def parse_directory(data: bytes, shift: int, encoding: str | None) -> Iterator[ZipInfo]:
    position = 0
    while position < len(data):
        if len(data) - position < CENTRAL.size:
            raise BadZipFile("Truncated central directory")
        if not data.startswith(CENTRAL_SIGNATURE, position):
            raise BadZipFile("Bad magic number for central directory")
        fields = CENTRAL.unpack_from(data, position)
        position += CENTRAL.size
        texts = []
        for size in fields[12:15]:
            texts.append(data[position : position + size])
            position += size
        clock, date = fields[7:9]
        moment = 1980 + (date >> 9), date >> 5 & 15, date & 31, clock >> 11, clock >> 5 & 63, (clock & 31) * 2
        info = ZipInfo(texts[0].decode("utf-8" if fields[5] & UTF8_NAME else encoding or "cp437"), moment)
        info.extra, info.comment = texts[1:]
        info.create_version, info.create_system, info.extract_version, info.reserved = fields[1:5]
        info.flag_bits, info.compress_type = fields[5:7]
        info.CRC, info.compress_size, info.file_size = fields[9:12]
        info.volume, info.internal_attr, info.external_attr, info.header_offset = fields[15:]
        _widen(info)
        info.header_offset += shift
        yield info
