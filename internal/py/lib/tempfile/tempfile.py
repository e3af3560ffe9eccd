"""Temporary files and directories, in the session's own /tmp."""

import io
import os
from types import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

__all__ = [
    "NamedTemporaryFile",
    "SpooledTemporaryFile",
    "TMP_MAX",
    "TemporaryDirectory",
    "TemporaryFile",
    "gettempdir",
    "gettempdirb",
    "gettempprefix",
    "gettempprefixb",
    "mkdtemp",
    "mkstemp",
    "mktemp",
    "tempdir",
]

TMP_MAX = 20
template = "tmp"
tempdir: Any = None

_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789_"


def gettempdir() -> str:
    return os.fsdecode("/tmp" if tempdir is None else tempdir)


def gettempdirb() -> bytes:
    return os.fsencode(gettempdir())


def gettempprefix() -> str:
    return template


def gettempprefixb() -> bytes:
    return os.fsencode(template)


def _create(make: Any, suffix: Any, prefix: Any, dir: Any) -> tuple[Any, Any]:
    """Call make with random paths until one is new. Return its result, and that path."""
    kinds = {isinstance(os.fspath(part), bytes) for part in (suffix, prefix, dir) if part is not None}
    if len(kinds) > 1:
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    folder = os.path.abspath(os.fsdecode(gettempdir() if dir is None else dir))
    start = os.path.join(folder, os.fsdecode(template if prefix is None else prefix))
    for _ in range(TMP_MAX):
        text = start + "".join([_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(8)]) + os.fsdecode(suffix or "")
        path = os.fsencode(text) if True in kinds else text
        if not os.path.lexists(path):
            return make(path), path
    raise FileExistsError(17, "No usable temporary file name found")


def mkstemp(suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False) -> tuple[int, Any]:
    """Make a file, and return its open descriptor and its path."""
    return _create(lambda path: os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), suffix, prefix, dir)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    """Make a directory, and return its path."""
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


def mktemp(suffix: str = "", prefix: str = template, dir: Any = None) -> str:
    """Return a path at which there is nothing."""
    return _create(lambda path: None, suffix, prefix, dir)[1]


def _open_new(suffix: Any, prefix: Any, dir: Any, *options: Any) -> tuple[Any, Any]:
    descriptor, path = mkstemp(suffix, prefix, dir)
    try:
        # Until open has succeeded, only this function closes the descriptor.
        open(descriptor, *options, closefd=False)  # type: ignore[call-overload]
    except BaseException:
        os.close(descriptor)
        os.unlink(path)
        raise
    return open(path, *options, opener=lambda path, flags: descriptor), path  # type: ignore[call-overload]


def TemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    *,
    errors: Any = None,
) -> Any:
    """Return an open file that has no name."""
    file, path = _open_new(suffix, prefix, dir, mode, buffering, encoding, errors, newline)
    os.unlink(path)
    binary = getattr(file, "buffer", file)
    getattr(binary, "raw", binary).name = file.fileno()
    return file


class _TemporaryFileWrapper:
    """An open file that deletes itself."""

    def __init__(self, file: Any, name: Any, delete: bool = True, delete_on_close: bool = True) -> None:
        self.file = file
        self.name = name
        self._delete = delete
        self._delete_on_close = delete_on_close

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self)["file"], name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.file)

    def __enter__(self) -> Self:
        self.file.__enter__()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._delete_on_close = True
        self.close()

    def close(self) -> None:
        try:
            self.file.close()
        finally:
            if self._delete and self._delete_on_close and os.path.lexists(self.name):
                self._delete = False
                os.unlink(self.name)


def NamedTemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    delete: bool = True,
    *,
    errors: Any = None,
    delete_on_close: bool = True,
) -> _TemporaryFileWrapper:
    """Return an open file whose path is its name attribute."""
    file, path = _open_new(suffix, prefix, dir, mode, buffering, encoding, errors, newline)
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def _delegated(name: str) -> Any:
    return property(lambda self: getattr(self._file, name))


class SpooledTemporaryFile(io.IOBase):
    """A temporary file that stays in memory until it is larger than max_size."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(
        self,
        max_size: int = 0,
        mode: str = "w+b",
        buffering: int = -1,
        encoding: Any = None,
        newline: Any = None,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        *,
        errors: Any = None,
    ) -> None:
        self._memory = io.BytesIO()
        self._file: Any = self._memory if "b" in mode else io.TextIOWrapper(self._memory, encoding, errors, newline)
        self._max_size = max_size
        self._rolled = False
        self._make_file = lambda: TemporaryFile(mode, buffering, encoding, newline, suffix, prefix, dir, errors=errors)
        self.mode = mode

    read, read1, readline, readlines = map(_delegated, ("read", "read1", "readline", "readlines"))
    readinto, readinto1, detach, isatty = map(_delegated, ("readinto", "readinto1", "detach", "isatty"))
    readable, writable, seekable, flush = map(_delegated, ("readable", "writable", "seekable", "flush"))
    encoding, errors, newlines = map(_delegated, ("encoding", "errors", "newlines"))
    closed, seek, tell = map(_delegated, ("closed", "seek", "tell"))

    @property
    def name(self) -> Any:
        return self._file.name if self._rolled else None

    def rollover(self) -> None:
        if not self._rolled:
            position = self._file.tell()
            self._file, self._rolled = self._make_file(), True
            getattr(self._file, "buffer", self._file).write(self._memory.getvalue())
            self._file.seek(position)
            self._memory.close()

    def _take_writer(self, writer: Any) -> Any:
        """Return a file for an archive to be written to directly, so that it can be completed before it is read."""
        try:
            self.rollover()
        except OSError:
            self._max_size = 0  # there is no disk to move to
        return self._file

    def fileno(self) -> int:
        self.rollover()
        return self._file.fileno()

    def write(self, s: Any) -> int:
        count = self._file.write(s)
        if not self._rolled and 0 < self._max_size < self._memory.tell():
            self.rollover()
        return count

    def truncate(self, size: int | None = None) -> int:
        if size is not None and size > self._max_size:
            self.rollover()
        return self._file.truncate(size)

    def close(self) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._file)


class TemporaryDirectory:
    """A directory that is deleted, with all that is in it, at the end of a with statement."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(
        self,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        ignore_cleanup_errors: bool = False,
        *,
        delete: bool = True,
    ) -> None:
        self.name = mkdtemp(suffix, prefix, dir)
        self._ignore_errors = ignore_cleanup_errors
        self._delete = delete

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *failure: Any) -> None:
        if self._delete:
            self.cleanup()

    def cleanup(self) -> None:
        import shutil

        if os.path.lexists(self.name):
            shutil.rmtree(self.name, self._ignore_errors)
