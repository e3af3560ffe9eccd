"""Read and write xz and lzma data."""

from _lzma import *  # noqa: F403
from _lzma import (  # type: ignore[attr-defined]  # noqa: F401
    FORMAT_AUTO,
    FORMAT_XZ,
    LZMACompressor,
    LZMADecompressor,
    LZMAError,
    _decode_filter_properties,
    _encode_filter_properties,
)

import _compressed_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """
CHECK_NONE CHECK_CRC32 CHECK_CRC64 CHECK_SHA256 CHECK_ID_MAX CHECK_UNKNOWN
FILTER_LZMA1 FILTER_LZMA2 FILTER_DELTA FILTER_X86 FILTER_IA64 FILTER_ARM FILTER_ARMTHUMB FILTER_POWERPC FILTER_SPARC
FORMAT_AUTO FORMAT_XZ FORMAT_ALONE FORMAT_RAW MF_HC3 MF_HC4 MF_BT2 MF_BT3 MF_BT4 MODE_FAST MODE_NORMAL
PRESET_DEFAULT PRESET_EXTREME LZMACompressor LZMADecompressor LZMAFile LZMAError
open compress decompress is_check_supported
""".split()


class LZMAFile(_compressed_files.CompressedFile):
    """A binary file that is compressed or decompressed on the way."""

    def __init__(
        self,
        filename: Any = None,
        mode: str = "r",
        *,
        format: int | None = None,
        check: int = -1,
        preset: int | None = None,
        filters: Any = None,
    ) -> None:
        if mode not in ("r", "rb", "w", "wb", "x", "xb", "a", "ab"):
            raise ValueError(f"Invalid mode: {mode!r}")
        complaint = "filename must be a str, bytes, file or PathLike object"
        if mode[0] != "r":
            compressor = LZMACompressor(FORMAT_XZ if format is None else format, check, preset, filters)
            self._open(filename, mode[0], complaint)
            self._start_writing(compressor, mode[0] == "a")
            return
        for given, what in ((check != -1, "an integrity check"), (preset is not None, "a preset compression level")):
            if given:
                raise ValueError(f"Cannot specify {what} when opening a file for reading")
        self._open(filename, "r", complaint)
        self._start_reading(
            lambda: LZMADecompressor(FORMAT_AUTO if format is None else format, None, filters), LZMAError
        )


def open(
    filename: Any,
    mode: str = "rb",
    *,
    format: int | None = None,
    check: int = -1,
    preset: int | None = None,
    filters: Any = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Open a compressed file by its path, or around a file object. A mode with 't' gives text."""

    def new_file(mode: str) -> LZMAFile:
        return LZMAFile(filename, mode, format=format, check=check, preset=preset, filters=filters)

    return _compressed_files.open_as(new_file, mode, encoding, errors, newline)


def compress(
    data: bytes, format: int = FORMAT_XZ, check: int = -1, preset: int | None = None, filters: Any = None
) -> bytes:
    """Return data as one stream."""
    compressor = LZMACompressor(format, check, preset, filters)
    return compressor.compress(data) + compressor.flush()


def decompress(data: bytes, format: int = FORMAT_AUTO, memlimit: int | None = None, filters: Any = None) -> bytes:
    """Return the content of all the streams in data."""
    return _compressed_files.unpack_all(data, lambda: LZMADecompressor(format, memlimit, filters), LZMAError, LZMAError)
