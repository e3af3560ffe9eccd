"""Read and write bzip2 data."""

from _bz2 import BZ2Compressor, BZ2Decompressor

import _compressed_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BZ2File", "BZ2Compressor", "BZ2Decompressor", "open", "compress", "decompress"]


class BZ2File(_compressed_files.CompressedFile):
    """A binary file that is compressed or decompressed on the way."""

    def __init__(self, filename: Any, mode: str = "r", *, compresslevel: int = 9) -> None:
        compressor = BZ2Compressor(compresslevel)
        if mode not in ("", "r", "rb", "w", "wb", "x", "xb", "a", "ab"):
            raise ValueError(f"Invalid mode: {mode!r}")
        mode = mode[:1] or "r"
        self._open(filename, mode, "filename must be a str, bytes, file or PathLike object")
        if mode == "r":
            self._start_reading(BZ2Decompressor, OSError)
        else:
            self._start_writing(compressor, mode == "a")


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Open a bzip2 file by its path, or around a file object. A mode with 't' gives text."""
    return _compressed_files.open_as(
        lambda mode: BZ2File(filename, mode, compresslevel=compresslevel), mode, encoding, errors, newline
    )


def compress(data: bytes, compresslevel: int = 9) -> bytes:
    """Return data as one bzip2 stream."""
    compressor = BZ2Compressor(compresslevel)
    return compressor.compress(data) + compressor.flush()


def decompress(data: bytes) -> bytes:
    """Return the content of all the bzip2 streams in data."""
    return _compressed_files.unpack_all(data, BZ2Decompressor, OSError, ValueError) if data else b""
