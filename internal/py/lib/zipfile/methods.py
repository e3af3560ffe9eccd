"""Members that are compressed with bzip2 or LZMA."""

import zlib

from _zipfile_records import ZIP_BZIP2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An LZMA member starts with the version of the SDK that defined it, and the length of its properties.
_LZMA_PREFIX = b"\x09\x04\x05\x00"
_LZMA_HEADER_SIZE = len(_LZMA_PREFIX) + 5


class Packer:
    """Compresses a member, and keeps what the directory says of its content."""

    def __init__(self, method: int, level: int | None) -> None:
        self.checksum = self.size = 0
        self._compressor: Any
        if method == ZIP_BZIP2:
            import bz2

            self._header, self._compressor = b"", bz2.BZ2Compressor(9 if level is None else level)
        else:
            import lzma

            spec = {"id": lzma.FILTER_LZMA1}
            self._header = _LZMA_PREFIX + lzma._encode_filter_properties(spec)  # type: ignore[attr-defined]
            self._compressor = lzma.LZMACompressor(lzma.FORMAT_RAW, filters=[spec])

    def pack(self, data: Any) -> bytes:
        packed, self._header = self._header + self._compressor.compress(data), b""
        self.checksum = zlib.crc32(data, self.checksum)
        self.size += memoryview(data).nbytes
        return packed

    def finish(self) -> bytes:
        return self._header + self._compressor.flush()


def start_unpacking(method: int, read: Any) -> Any:
    """Return a decompressor for what follows the header, which it reads."""
    if method == ZIP_BZIP2:
        import bz2

        return bz2.BZ2Decompressor()
    import lzma

    properties = read(_LZMA_HEADER_SIZE)[len(_LZMA_PREFIX) :]
    spec = lzma._decode_filter_properties(lzma.FILTER_LZMA1, properties)  # type: ignore[attr-defined]
    return lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[spec])
