"""Paths that reach files."""

import io
import os

from _pathlib_pure import PurePath, PurePosixPath, UnsupportedOperation, _plain_classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

__name__ = "pathlib"

_EXDEV, _EINVAL = 18, 22


class PathInfo:
    """What kind of file a path was when it was first asked."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._kinds: dict[bool, int] = {}

    def _kind(self, follow: bool) -> int:
        if follow not in self._kinds:
            try:
                self._kinds[follow] = os.stat(self._path, follow_symlinks=follow).st_mode >> 12
            except OSError, ValueError:
                self._kinds[follow] = 0
        return self._kinds[follow]

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind(follow_symlinks) != 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind(follow_symlinks) == 0o04

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind(follow_symlinks) == 0o10

    def is_symlink(self) -> bool:
        return self._kind(False) == 0o12

    def __repr__(self) -> str:
        return "<PosixPath.info>"


def _refusal(reason: str, source: Any, target: Any) -> OSError:
    return OSError(_EINVAL, reason, str(source), None, str(target))


class Path(PurePath):
    """A path with methods that read and change files."""

    __slots__ = ("_info",)

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(PosixPath if cls is Path else cls)

    @classmethod
    def cwd(cls) -> Self:
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Self:
        return cls(os.path.expanduser("~"))

    @classmethod
    def from_uri(cls, uri: str) -> Self:
        from urllib.parse import unquote_to_bytes, urlsplit

        address = urlsplit(uri)
        if address.scheme != "file":
            raise ValueError("URL is missing a 'file:' scheme")
        if address.netloc not in ("", "localhost"):
            raise ValueError("file:// scheme is supported only on localhost")
        if not address.path.startswith("/"):
            raise ValueError(f"URI is not absolute: {uri!r}")
        return cls(os.fsdecode(unquote_to_bytes(address.path)))

    def absolute(self) -> Self:
        return self if self.is_absolute() else self.with_segments(os.getcwd(), self)

    def resolve(self, strict: bool = False) -> Self:
        return self.with_segments(os.path.realpath(self, strict=strict))

    def expanduser(self) -> Self:
        expanded = os.path.expanduser(self)
        if expanded.startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(expanded)

    def readlink(self) -> Self:
        return self.with_segments(os.readlink(self))

    @property
    def info(self) -> PathInfo:
        if not hasattr(self, "_info"):
            self._info = PathInfo(str(self))
        return self._info

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        return os.stat(self, follow_symlinks=follow_symlinks)

    def lstat(self) -> Any:
        return os.lstat(self)

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.exists(self) if follow_symlinks else os.path.lexists(self)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self) and (follow_symlinks or not os.path.islink(self))

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self) and (follow_symlinks or not os.path.islink(self))

    def is_symlink(self) -> bool:
        return os.path.islink(self)

    def is_mount(self) -> bool:
        return os.path.ismount(self)

    def is_junction(self) -> bool:
        return False

    def is_fifo(self) -> bool:
        return PathInfo(str(self))._kind(True) == 0o01

    def is_char_device(self) -> bool:
        return PathInfo(str(self))._kind(True) == 0o02

    def is_block_device(self) -> bool:
        return PathInfo(str(self))._kind(True) == 0o06

    def is_socket(self) -> bool:
        return PathInfo(str(self))._kind(True) == 0o14

    def samefile(self, other_path: Any) -> bool:
        return os.path.samefile(self, other_path)

    def open(
        self, mode: str = "r", buffering: int = -1, encoding: Any = None, errors: Any = None, newline: Any = None
    ) -> Any:
        return io.open(self, mode, buffering, encoding, errors, newline)  # noqa: UP020

    def read_bytes(self) -> bytes:
        with self.open("rb", buffering=0) as file:
            return file.read()

    def read_text(self, encoding: Any = None, errors: Any = None, newline: Any = None) -> str:
        with self.open("r", encoding=encoding, errors=errors, newline=newline) as file:
            return file.read()

    def write_bytes(self, data: Any) -> int:
        memoryview(data)  # fail before the file is emptied
        with self.open("wb") as file:
            return file.write(data)

    def write_text(self, data: str, encoding: Any = None, errors: Any = None, newline: Any = None) -> int:
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with self.open("w", encoding=encoding, errors=errors, newline=newline) as file:
            return file.write(data)

    def iterdir(self) -> Iterator[Self]:
        names = os.listdir(self)
        return self._below(names)

    def _below(self, paths: Any) -> Iterator[Self]:
        if type(self) in _plain_classes:
            return (self / path for path in paths)
        return (self.with_segments(self, path) for path in paths)

    def glob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Iterator[Self]:
        """Yield the paths under this one that match a pattern, in which ** stands for any directories."""
        from glob import _Search  # type: ignore[attr-defined]

        parsed = self.with_segments(pattern)
        if parsed.anchor:
            raise NotImplementedError("Non-relative patterns are unsupported")
        parts = parsed._names()
        if not parts:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        if os.fspath(pattern).endswith("/"):
            parts.append("")
        search = _Search(str(self), recursive=True, hidden=True, links=recurse_symlinks, cased=case_sensitive)
        found = search.matches("", parts)
        if parts.count("**") > 1:
            found = dict.fromkeys(found)
        return self._below(found)

    def rglob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Iterator[Self]:
        """Yield the paths at any depth under this one that match a pattern."""
        return self.glob(os.path.join("**", pattern), case_sensitive=case_sensitive, recurse_symlinks=recurse_symlinks)

    def walk(self, top_down: bool = True, on_error: Any = None, follow_symlinks: bool = False) -> Iterator[Any]:
        """Yield (directory, subdirectory names, file names) for every directory under this one."""
        from _os_trees import _walk

        for directory, folders, files in _walk(self, top_down, on_error, follow_symlinks, not follow_symlinks):
            yield self.with_segments(directory), folders, files

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        if exist_ok and self.exists():
            os.utime(self)
        else:
            os.close(os.open(self, os.O_WRONLY | os.O_CREAT | (0 if exist_ok else os.O_EXCL), mode))

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        if parents:
            os.makedirs(self, mode, exist_ok)
        elif not (exist_ok and self.is_dir()):
            os.mkdir(self, mode)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            os.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rmdir(self) -> None:
        os.rmdir(self)

    def rename(self, target: Any) -> Self:
        os.rename(self, target)
        return self._as_path(target)

    def replace(self, target: Any) -> Self:
        os.replace(self, target)
        return self._as_path(target)

    def _check_distinct(self, target: Any) -> None:
        if self.exists() and os.path.exists(target) and self.samefile(target):
            raise _refusal("Source and target are the same file", self, target)

    def copy(self, target: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False) -> Self:
        """Copy this file or tree, and return the new path."""
        import shutil

        target = self._as_path(target)
        if target == self:
            raise _refusal("Source and target are the same path", self, target)
        if target.is_relative_to(self):
            raise _refusal("Source path is a parent of target path", self, target)
        if self.is_dir(follow_symlinks=follow_symlinks):
            children = list(self.iterdir())
            target.mkdir()
            for child in children:
                child.copy_into(target, follow_symlinks=follow_symlinks, preserve_metadata=preserve_metadata)
        else:
            self._check_distinct(target)
            shutil.copyfile(self, target, follow_symlinks=follow_symlinks)
        if preserve_metadata:
            shutil.copystat(self, target)
        return target

    def _inside(self, directory: Any) -> Self:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self._as_path(directory) / self.name

    def copy_into(self, target_dir: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False) -> Self:
        """Copy this file or tree into a directory, and return the new path."""
        return self.copy(self._inside(target_dir), follow_symlinks=follow_symlinks, preserve_metadata=preserve_metadata)

    def move(self, target: Any) -> Self:
        """Move this file or tree, and return the new path."""
        import shutil

        self._check_distinct(target)
        try:
            return self.replace(target)
        except OSError as error:
            if error.errno != _EXDEV:
                raise
        moved = self.copy(target, follow_symlinks=False, preserve_metadata=True)
        if self.is_dir(follow_symlinks=False):
            shutil.rmtree(self)
        else:
            self.unlink()
        return moved

    def move_into(self, target_dir: Any) -> Self:
        """Move this file or tree into a directory, and return the new path."""
        return self.move(self._inside(target_dir))

    def chmod(self, mode: int, *, follow_symlinks: bool = True) -> None:
        os.chmod(self, mode)

    def lchmod(self, mode: int) -> None:
        os.chmod(self, mode)

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        os.symlink(target, self)

    def hardlink_to(self, target: Any) -> None:
        os.link(target, self)

    def owner(self, *, follow_symlinks: bool = True) -> str:
        raise UnsupportedOperation(f"{type(self).__name__}.owner() is unsupported: this sandbox has no users")

    def group(self, *, follow_symlinks: bool = True) -> str:
        raise UnsupportedOperation(f"{type(self).__name__}.group() is unsupported: this sandbox has no groups")


class PosixPath(Path, PurePosixPath):
    """The paths of the sandbox."""

    __slots__ = ()


_plain_classes.add(PosixPath)
