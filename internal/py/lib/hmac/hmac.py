"""Message authentication codes from a key and a hash (RFC 2104)."""

import hashlib as _hashlib
from _hashlib import compare_digest as compare_digest
from _hashlib import finish_hmac as _finish  # type: ignore[attr-defined]
from _hashlib import start_hmac as _start  # type: ignore[attr-defined]
from _hashlib import whole_hmac as _whole  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

digest_size = None
trans_36 = bytes([byte ^ 0x36 for byte in range(256)])
trans_5C = bytes([byte ^ 0x5C for byte in range(256)])


class HMAC:
    """A running HMAC, with the methods of a hashlib object."""

    blocksize = 64

    def __init__(self, key: bytes, msg: bytes | None = None, digestmod: Any = "") -> None:
        if started := _start(key, msg, digestmod):
            self._of_message, self._of_digest, self.digest_size, self.block_size = started
            return
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        if isinstance(digestmod, str):
            blank = _hashlib.new(digestmod)
        else:
            blank = digestmod() if callable(digestmod) else digestmod.new()
        self.digest_size = blank.digest_size
        self.block_size = getattr(blank, "block_size", self.blocksize)
        self._of_message, self._of_digest = blank.copy(), blank.copy()
        if len(key) > self.block_size:
            blank.update(key)
            key = blank.digest()
        key = key.ljust(self.block_size, b"\0")
        self._of_message.update(key.translate(trans_36))
        self._of_digest.update(key.translate(trans_5C))
        if msg is not None:
            self.update(msg)

    @property
    def name(self) -> str:
        return "hmac-" + self._of_message.name

    def update(self, msg: bytes) -> None:
        """Add more of the message."""
        self._of_message.update(msg)

    def copy(self) -> HMAC:
        """Return an HMAC that continues independently."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _of_message=self._of_message.copy())
        return twin

    def digest(self) -> bytes:
        """Return the code of the message so far."""
        if code := _finish(self._of_message, self._of_digest):
            return code
        result = self._of_digest.copy()
        result.update(self._of_message.digest())
        return result.digest()

    def hexdigest(self) -> str:
        """Return the digest in hexadecimal."""
        return self.digest().hex()


def new(key: bytes, msg: bytes | None = None, digestmod: Any = "") -> HMAC:
    """Start an HMAC. digestmod is the name or the constructor of a hash."""
    return HMAC(key, msg, digestmod)


def digest(key: bytes, msg: bytes, digest: Any) -> bytes:
    """Return the HMAC of a whole message."""
    return _whole(key, msg, digest) or HMAC(bytes(memoryview(key)), msg, digest).digest()
