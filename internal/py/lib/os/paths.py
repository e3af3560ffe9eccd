"""The less used functions of os.path."""

import os
from posixpath import _way  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__name__ = "posixpath"

_MAX_LINKS = 40
_ELOOP = 40


class _AllowMissing:
    def __repr__(self) -> str:
        return "os.path.ALLOW_MISSING"


ALLOW_MISSING = _AllowMissing()


def _like(model: Any, text: str) -> Any:
    return os.fsencode(text) if isinstance(os.fspath(model), bytes) else text


def _check_same_type(paths: Iterable[Any]) -> None:
    if len({isinstance(os.fspath(path), bytes) for path in paths}) > 1:
        raise TypeError("Can't mix strings and bytes in path components")


def _names(path: Any) -> list[str]:
    return [name for name in os.fsdecode(path).split("/") if name not in ("", ".")]


def realpath(filename: Any, *, strict: Any = False) -> Any:
    """Return the absolute path with no links in it."""
    tolerated: Any = FileNotFoundError if strict is ALLOW_MISSING else () if strict else OSError
    ahead = _names(os.path.join(os.getcwd(), os.fsdecode(filename)))[::-1]
    path, links = "/", 0
    while ahead:
        name = ahead.pop()
        path = os.path.dirname(path) if name == ".." else os.path.join(path, name)
        try:
            if os.lstat(path).st_mode >> 12 == 0o12:
                if (links := links + 1) > _MAX_LINKS:
                    raise OSError(_ELOOP, os.strerror(_ELOOP), path)
                ahead += _names(os.readlink(path))[::-1]
                path = os.path.dirname(path)
        except tolerated:
            pass
    return _like(filename, path)


def commonprefix(m: Any) -> Any:
    """Return the longest start that all the sequences share."""
    if not m:
        return ""
    items = [item if isinstance(item, (list, tuple)) else os.fspath(item) for item in m]
    low, high = min(items), max(items)
    return low[: next((i for i in range(len(low)) if low[i] != high[i]), len(low))]


def commonpath(paths: Iterable[Any]) -> Any:
    """Return the deepest path that contains all the paths."""
    paths = list(paths)
    if not paths:
        raise ValueError("commonpath() arg is an empty sequence")
    _check_same_type(paths)
    if len({os.path.isabs(path) for path in paths}) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    shared = commonprefix([_names(path) for path in paths])
    return _like(paths[0], "/" * os.path.isabs(paths[0]) + "/".join(shared))


def relpath(path: Any, start: Any = None) -> Any:
    """Return the way to path from the directory start."""
    if not os.fspath(path):
        raise ValueError("no path specified")
    if start is not None and not type(path) is str is type(start):
        _check_same_type([path, start])
    return _way(os.path.abspath(path), os.path.abspath(start or "."))


def expanduser(path: Any) -> Any:
    """Replace a leading ~ by HOME, which is /workspace unless the script has set it."""
    first, slash, rest = os.fsdecode(path).partition("/")
    if first != "~":
        return os.fspath(path)
    return _like(path, os.environ.get("HOME", "/workspace").rstrip("/") + slash + rest or "/")


def expandvars(path: Any) -> Any:
    """Replace $name and ${name} by their values in os.environ, where they have one."""
    import re

    def lookup(found: Any) -> str:
        return os.environ.get(found[1] or found[2], found[0])

    return _like(path, re.sub(r"(?a)\$(?:(\w+)|\{([^}]*)\})", lookup, os.fsdecode(path)))


def samestat(s1: Any, s2: Any) -> bool:
    """Report whether two results of stat are of one file."""
    return (s1.st_dev, s1.st_ino) == (s2.st_dev, s2.st_ino)


def samefile(f1: Any, f2: Any) -> bool:
    """Report whether two paths lead to one file."""
    return samestat(os.stat(f1), os.stat(f2))


def sameopenfile(fp1: int, fp2: int) -> bool:
    """Report whether two descriptors are of one file."""
    return samestat(os.fstat(fp1), os.fstat(fp2))


def ismount(path: Any) -> bool:
    """Report whether a path is the top of a mount."""
    path = os.path.abspath(os.fsdecode(path))
    parent = os.path.dirname(path)
    return os.path.isdir(path) and (path == parent or os.lstat(path).st_dev != os.stat(parent).st_dev)


def isjunction(path: Any) -> bool:
    """Return False: only Windows has junctions."""
    os.fspath(path)
    return False


def isdevdrive(path: Any) -> bool:
    """Return False: only Windows has dev drives."""
    os.fspath(path)
    return False
